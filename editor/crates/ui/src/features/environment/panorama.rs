//! Choosing a panorama, which is read and copied into the project in the background.

use editor_edit::commands::Command;
use editor_edit::commands::environment::SetEnvironment;
use editor_exchange::import::bring_panorama;
use editor_session::task::{Task, TaskHandle};
use engine_map::ZoneId;
use engine_map::project::PropertyValue;

use crate::file_chooser::Purpose;
use crate::workspace::{Feature, Workspace};

#[derive(Default)]
pub struct Bringing(Option<Task<SetEnvironment>>);

impl Feature for Bringing {
    fn reset(&mut self) {
        self.0 = None;
    }

    fn task(&self) -> Option<(&'static str, &TaskHandle)> {
        Some(("Reading the panorama", self.0.as_ref()?.handle()))
    }
}

/// The edit that gives a zone's location a panorama, or with an empty path the computed sky.
pub fn set_panorama(zone: ZoneId, path: String) -> SetEnvironment {
    SetEnvironment { zone, values: vec![("panorama", PropertyValue::Text(path))] }
}

pub fn choose(workspace: &mut Workspace, zone: ZoneId) {
    let near = workspace.users_root().map(std::path::Path::to_owned);
    workspace.choose_file_near(Purpose::Panorama, near, "", move |workspace, file| {
        let (bringing, session) = workspace.feature_and_session::<Bringing>();
        let level = session.document().level().clone();
        bringing.0 = Some(Task::start(session.waker(), move || Ok(set_panorama(zone, bring_panorama(&level, &file)?))));
    });
}

pub fn finish_bringing(workspace: &mut Workspace) {
    if workspace.toolbox.is_dragging() {
        return;
    }
    match Task::take(&mut workspace.feature_mut::<Bringing>().0) {
        None => {}
        Some(Err(error)) => workspace.notices.error(format!("The panorama was not used: {error:#}")),
        Some(Ok(edit)) => workspace.edit(Command::new(edit)),
    }
}
