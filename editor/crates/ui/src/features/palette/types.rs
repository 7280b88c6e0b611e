//! Editing a type, and relinking its model.

use std::path::{Path, PathBuf};

use editor_edit::commands::{Command, TypeEdit};
use editor_edit::palette;
use editor_session::tools::Placeable;
use editor_session::tools::place::PlaceTool;
use engine_base::path_spelling::last_part;
use engine_map::Name;
use engine_map::syntax::name::same_word;

use super::model_chooser;
use super::type_form::TypeForm;
use crate::file_chooser::Purpose;
use crate::workspace::{Action, Group, Request, Workspace};

pub const EDIT_TYPE: Action = Action::new(Group::Types, "EditType", "Edit the type…", |workspace| {
    if let Some(name) = type_in_hand(workspace) {
        open_form(workspace, &name);
    }
})
.enabled_when(|workspace| type_in_hand(workspace).is_some());

pub const RELINK: Action = Action::new(Group::Types, "Relink", "Relink the model…", |workspace| {
    if let Some(name) = type_in_hand(workspace) {
        choose_new_model(workspace, &name);
    }
})
.enabled_when(|workspace| type_in_hand(workspace).is_some());

/// Asks for the form of a type to be opened.
pub fn edit_type(name: Name) -> Request {
    Request::run(move |workspace| open_form(workspace, &name))
}

/// Asks for another model to be chosen for a type.
pub fn relink(name: Name) -> Request {
    Request::run(move |workspace| choose_new_model(workspace, &name))
}

/// The type being placed, or else that of the first object selected.
pub(super) fn type_in_hand(workspace: &Workspace) -> Option<Name> {
    if let Some(Placeable::Type(model)) = workspace.toolbox.active::<PlaceTool>().and_then(PlaceTool::item) {
        return Some(model.name.clone());
    }
    let document = workspace.document();
    Some(document.shown().map.object(*document.selection().first()?)?.type_name().clone())
}

fn open_form(workspace: &mut Workspace, name: &Name) {
    match palette::editable(workspace.document().level(), name) {
        Some(object_type) => workspace.open_popup(TypeForm::new(object_type)),
        None => workspace.notices.warn(format!("`{name}` has no model, so there is no type to edit")),
    }
}

fn choose_new_model(workspace: &mut Workspace, name: &Name) {
    let level = workspace.document().level();
    let declared = workspace.document().current_zone().and_then(|zone| level.map.declaration(zone.id(), name));
    let Some(from) = declared.cloned().or_else(|| palette::lost_model(level, name)) else {
        return workspace.notices.warn(format!("`{name}` is built from its LimTex, and has no model"));
    };
    let title = format!("{}, in place of {}", from.name, last_part(&from.path));
    let near = workspace.users_root().and_then(|root| nearest_folder(root, &from.path));
    model_chooser::choose(workspace, Purpose::Model, near, &title, |workspace, file| {
        if let Some(brought) = model_chooser::bring(workspace, &file) {
            workspace.toolbox.activate_default();
            workspace.edit(Command::Types(TypeEdit::Relink { from, path: brought.path }));
        }
    });
}

/// As far towards a map's path as there are folders, in any letter case. `None` if there are none.
fn nearest_folder(root: &Path, written: &str) -> Option<PathBuf> {
    let mut nearest: Option<PathBuf> = None;
    for part in written.split(['\\', '/']) {
        let Ok(entries) = nearest.as_deref().unwrap_or(root).read_dir() else { break };
        let is_named = |path: &PathBuf| path.file_name().is_some_and(|name| same_word(&name.to_string_lossy(), part));
        match entries.flatten().map(|entry| entry.path()).find(|path| is_named(path) && path.is_dir()) {
            Some(folder) => nearest = Some(folder),
            None => break,
        }
    }
    nearest
}
