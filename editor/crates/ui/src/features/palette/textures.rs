//! Pointing a type to a texture that its model lacks.

use editor_edit::commands::{Command, TypeEdit};
use editor_edit::palette;
use editor_exchange::import::textures;
use editor_session::task::{Task, TaskHandle};
use engine_assets::LoadMode;
use engine_base::path_spelling::last_part;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Declaration, Name};

use super::model_chooser;
use super::types::type_in_hand;
use crate::file_chooser::Purpose;
use crate::workbench::{Action, Feature, Group, Request, Workbench};

pub const FIND_TEXTURE: Action = Action::new(Group::Types, "FindTexture", "Find the missing texture…", |workbench| {
    if let Some(name) = type_in_hand(workbench) {
        choose_image(workbench, name);
    }
})
.enabled_when(|workbench| type_in_hand(workbench).is_some());

/// The search of the chosen image's folder for what other models lack.
#[derive(Default)]
pub struct Finding(Option<Task<TypeEdit>>);

impl Feature for Finding {
    fn reset(&mut self) {
        self.0 = None;
    }

    fn task(&self) -> Option<(&'static str, &TaskHandle)> {
        Some(("Looking for textures", self.0.as_ref()?.handle()))
    }
}

/// The first texture that a model lacks, once that is known.
pub fn first_missing(level: &Level, model: &Declaration, load_mode: LoadMode) -> Option<String> {
    let loaded = level.ask_model(model, load_mode)?.ok()?;
    textures::missing(&loaded, level.project.object_type(&model.name)).into_iter().next()
}

pub fn find_texture(name: Name) -> Request {
    Request::run(move |workbench| choose_image(workbench, name))
}

fn choose_image(workbench: &mut Workbench, name: Name) {
    let level = workbench.document().level();
    let listed = palette::editable(level, &name);
    let Some(texture) = listed.and_then(|listed| first_missing(level, &listed.declaration, LoadMode::Wait)) else {
        return workbench.notices.info(format!("No texture of `{name}` is missing"));
    };
    let title = format!("{} of {name}", last_part(&texture));
    model_chooser::choose(workbench, Purpose::Texture, None, &title, move |workbench, image| {
        let (finding, session) = workbench.feature_and_session::<Finding>();
        let level = session.document().level().clone();
        finding.0 =
            Some(Task::start(session.waker(), move || Ok(textures::find(&level, &name, Some(&texture), &image)?)));
    });
}

pub fn finish_finding(workbench: &mut Workbench) {
    if workbench.toolbox.is_dragging() {
        return;
    }
    match Task::take(&mut workbench.feature_mut::<Finding>().0) {
        None => {}
        Some(Err(error)) => workbench.notices.error(format!("No texture was changed: {error:#}")),
        Some(Ok(edit)) => {
            let count = if let TypeEdit::Update { types, .. } = &edit { types.len() } else { 0 };
            let text = format!("Found textures for {}", editor_edit::wording::counted(count, "type"));
            workbench.edit_then(Command::Types(edit), move |workbench| workbench.notices.info(text));
        }
    }
}
