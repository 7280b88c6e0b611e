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
use crate::workbench::{Action, Group, Request, Workbench};

pub const EDIT_TYPE: Action = Action::new(Group::Types, "EditType", "Edit the type…", |workbench| {
    if let Some(name) = type_in_hand(workbench) {
        open_form(workbench, &name);
    }
})
.found_by("properties behaviour behavior collision collider lod")
.enabled_when(|workbench| type_in_hand(workbench).is_some());

pub const RELINK: Action = Action::new(Group::Types, "Relink", "Relink the model…", |workbench| {
    if let Some(name) = type_in_hand(workbench) {
        choose_new_model(workbench, &name);
    }
})
.found_by("missing mesh")
.enabled_when(|workbench| type_in_hand(workbench).is_some());

/// Asks for the form of a type to be opened.
pub fn edit_type(name: Name) -> Request {
    Request::run(move |workbench| open_form(workbench, &name))
}

/// Asks for another model to be chosen for a type.
pub fn relink(name: Name) -> Request {
    Request::run(move |workbench| choose_new_model(workbench, &name))
}

/// The type being placed, or else that of the first object selected.
pub(super) fn type_in_hand(workbench: &Workbench) -> Option<Name> {
    if let Some(Placeable::Type(model)) = workbench.toolbox.active::<PlaceTool>().and_then(PlaceTool::item) {
        return Some(model.name.clone());
    }
    let document = workbench.document();
    Some(document.shown().map.object(*document.selection().first()?)?.type_name().clone())
}

fn open_form(workbench: &mut Workbench, name: &Name) {
    match palette::editable(workbench.document().level(), name) {
        Some(object_type) => workbench.open_popup(TypeForm::new(object_type)),
        None => workbench.notices.warn(format!("`{name}` has no model, so there is no type to edit")),
    }
}

fn choose_new_model(workbench: &mut Workbench, name: &Name) {
    let level = workbench.document().level();
    let declared = workbench.document().current_zone().and_then(|zone| level.map.declaration(zone.id(), name));
    let Some(from) = declared.cloned().or_else(|| palette::lost_model(level, name)) else {
        return workbench.notices.warn(format!("`{name}` is built from its LimTex, and has no model"));
    };
    let title = format!("{}, in place of {}", from.name, last_part(&from.path));
    let near = workbench.users_root().and_then(|root| nearest_folder(root, &from.path));
    model_chooser::choose(workbench, Purpose::Model, near, &title, |workbench, file| {
        if let Some(brought) = model_chooser::bring(workbench, &file) {
            workbench.toolbox.activate_default();
            workbench.edit(Command::Types(TypeEdit::Relink { from, path: brought.path }));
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
