//! Choosing a panorama, which is read and copied into the project in the background.

use editor_edit::commands::Command;
use editor_edit::commands::environment::SetEnvironment;
use editor_exchange::import::bring_panorama;
use editor_session::task::{Task, TaskHandle};
use engine_map::ZoneId;

use crate::file_chooser::Purpose;
use crate::workbench::{Feature, Workbench};

#[derive(Default)]
pub struct PanoramaImport(Option<Task<SetEnvironment>>);

impl Feature for PanoramaImport {
    fn reset(&mut self) {
        self.0 = None;
    }

    fn task(&self) -> Option<(&'static str, &TaskHandle)> {
        Some(("Reading the panorama", self.0.as_ref()?.handle()))
    }
}

pub fn choose(workbench: &mut Workbench, zone: ZoneId) {
    let near = workbench.users_root().map(std::path::Path::to_owned);
    workbench.choose_file_near(Purpose::Panorama, near, "", move |workbench, file| {
        let (import, session) = workbench.feature_and_session::<PanoramaImport>();
        let level = session.document().level().clone();
        import.0 = Some(Task::start(session.waker(), move || {
            Ok(SetEnvironment::panorama(zone, bring_panorama(&level, &file)?))
        }));
    });
}

pub fn finish_import(workbench: &mut Workbench) {
    if workbench.toolbox.is_dragging() {
        return;
    }
    match Task::take(&mut workbench.feature_mut::<PanoramaImport>().0) {
        None => {}
        Some(Err(error)) => workbench.notices.error(format!("The panorama was not used: {error:#}")),
        Some(Ok(edit)) => workbench.edit(Command::new(edit)),
    }
}
