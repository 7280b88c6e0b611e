//! Saving the selection as a prefab, and deleting a prefab.

use editor_edit::prefabs::Prefab;
use eframe::egui::Key;
use engine_map::syntax::name::same_word;

use crate::workspace::keys::ctrl;
use crate::workspace::{Action, Group, Note, Prompt, Request, Workspace};

pub const SAVE_PREFAB: Action = Action::new(Group::Edit, "SavePrefab", "Save as a prefab…", ask_for_name)
    .keys(&[ctrl(Key::G)])
    .enabled_when(Workspace::has_selection);

fn ask_for_name(workspace: &mut Workspace) {
    let prompt = Prompt::new("Save the selection as a prefab", "Save", |workspace, name| {
        workspace.session.save_prefab(name)?;
        super::reveal(workspace, name);
        Ok(None)
    });
    workspace.open_popup(prompt.field("Its name", "").warn_of_replacing(|document, name| {
        let is_taken = document.prefabs().iter().any(|prefab| same_word(&prefab.name, name));
        is_taken.then_some("There is a prefab of this name already")
    }));
}

/// Asks for a prefab to be deleted, once the user has confirmed that.
pub fn delete(prefab: &Prefab) -> Request {
    let file = prefab.file.clone();
    let note = Note::Plain(format!("{} goes for good. Objects placed from it stay.", file.display()));
    let prompt = Prompt::new("Delete the prefab?", "Delete", move |workspace, _| {
        workspace.session.delete_prefab(&file)?;
        workspace.toolbox.activate_default();
        Ok(None)
    });
    Request::run(|workspace| workspace.open_popup(prompt.note(note)))
}
