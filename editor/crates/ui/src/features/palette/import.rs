//! Adding models as new types, while editing goes on.

use std::path::PathBuf;

use editor_edit::commands::{Command, TypeEdit};
use editor_edit::wording::counted;
use editor_exchange::import::{Imported, Importer};
use editor_session::task::{Task, TaskHandle};
use editor_session::tools::Placeable;
use editor_session::tools::place::PlaceTool;
use engine_map::Declaration;

use super::model_chooser;
use super::types::edit_type;
use crate::file_chooser::Purpose;
use crate::workspace::{Action, Feature, Group, Workspace};

pub const ADD_MODEL: Action =
    Action::new(Group::Types, "AddModel", "Add a model…", |workspace| choose_and_import(workspace, Purpose::Model));

pub const ADD_MODEL_FOLDER: Action =
    Action::new(Group::Types, "AddModelFolder", "Add a folder of models…", |workspace| {
        choose_and_import(workspace, Purpose::ModelFolder);
    });

#[derive(Default)]
pub struct Importing(Option<Task<Imported>>);

impl Feature for Importing {
    fn reset(&mut self) {
        self.0 = None;
    }

    fn task(&self) -> Option<(&'static str, &TaskHandle)> {
        Some(("Adding models", self.0.as_ref()?.handle()))
    }
}

fn choose_and_import(workspace: &mut Workspace, purpose: Purpose) {
    model_chooser::choose(workspace, purpose, None, "", |workspace, path| import_models(workspace, vec![path]));
}

/// Starts to bring in models, and the models in folders.
pub fn import_models(workspace: &mut Workspace, paths: Vec<PathBuf>) {
    let (importing, session) = workspace.feature_and_session::<Importing>();
    if importing.0.is_some() {
        return workspace.notices.warn("Models are still being added: try again when that is done");
    }
    let level = session.document().level().clone();
    importing.0 = Some(Task::start(session.waker(), move || Ok(Importer::new(&level)?.import(&level, &paths))));
}

/// Adds the types once their files are in, and no drag would be cut short by it.
pub fn finish_import(workspace: &mut Workspace) {
    if workspace.toolbox.is_dragging() {
        return;
    }
    let imported = match Task::take(&mut workspace.feature_mut::<Importing>().0) {
        None => return,
        Some(Ok(imported)) => imported,
        Some(Err(error)) => return workspace.notices.error(format!("Not added: {error:#}")),
    };
    workspace.notices.warn_of(imported.warnings);
    for failure in imported.failures.iter().chain(&imported.skipped) {
        workspace.notices.error(format!("Not added: {failure}"));
    }
    model_chooser::offer_to_copy(workspace, imported.withheld);
    let Some(first) = imported.types.first().map(|first| first.declaration.clone()) else { return };
    let count = imported.types.len();
    workspace.edit_then(Command::Types(TypeEdit::Add(imported.types)), move |workspace| {
        super::reveal(workspace, first.name.as_str());
        if count > 1 || !offer_to_scale(workspace, &first) {
            workspace.notices.info(format!("Added {} to the palette", counted(count, "type")));
        }
        if count == 1 {
            workspace.use_tool::<PlaceTool>(|tool| tool.pick(Placeable::Type(first)));
        }
    });
}

/// Says how large a new type is, since models come in all sorts of units. False if its model cannot be read.
fn offer_to_scale(workspace: &mut Workspace, new_type: &Declaration) -> bool {
    let Ok(model) = workspace.document().level().assets.model(&new_type.path) else { return false };
    let height = model.bounds().max.y - model.bounds().min.y;
    let below_origin = -model.bounds().min.y;
    let mut text = format!("Added {}, which is {height:.2} high", new_type.name);
    if below_origin > height / 4.0 {
        text += &format!(". Its origin goes on the ground, so {below_origin:.2} of that will be under it");
    }
    workspace.notices.offer(text, "Set its scale…", edit_type(new_type.name.clone()));
    true
}
