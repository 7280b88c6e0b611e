//! Replacing the selection's type, and deleting the selection.

use editor_edit::commands::Command;
use editor_edit::palette;
use eframe::egui::Key;
use engine_map::Object;

use crate::workspace::keys::{plain, shift};
use crate::workspace::{Action, Group, Picker, PickerItem, Registry, Request, Workspace};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[REPLACE, DELETE]);
}

pub const REPLACE: Action = Action::new(Group::Edit, "Replace", "Replace the type…", choose_replacement)
    .keys(&[shift(Key::R)])
    .enabled_when(Workspace::has_selection);

pub const DELETE: Action = Action::new(Group::Edit, "Delete", "Delete", delete)
    .keys(&[plain(Key::Delete), plain(Key::Backspace)])
    .enabled_when(Workspace::has_selection)
    .removing_last_point();

fn delete(workspace: &mut Workspace) {
    match workspace.toolbox.deletion(workspace.document()) {
        Some(command) => workspace.edit(command),
        None => delete_selection(workspace),
    }
}

/// A terrain that is selected along with other objects stays. Alone, it gets the refusal.
pub fn delete_selection(workspace: &mut Workspace) {
    let mut objects = workspace.document().selected_objects();
    if objects.iter().any(|object| !object.is_terrain()) {
        objects.retain(|object| !object.is_terrain());
    }
    workspace.edit(Command::Remove(objects.iter().map(Object::id).collect()));
}

fn choose_replacement(workspace: &mut Workspace) {
    let document = workspace.document();
    let mut items = Vec::new();
    for (category, types) in palette::categories(document.level(), document.current_zone().map(|zone| zone.id())) {
        for model in types {
            let label = model.name.to_string();
            let selection = document.selection().clone();
            let replace = Request::run(move |workspace| {
                let targets = selection.iter().copied().collect();
                workspace.edit(Command::Replace { targets, type_name: model.name.clone(), model: Some(model) });
            });
            items.push(PickerItem::new(label, &category, replace));
        }
    }
    workspace.open_popup(Picker::new("Replace the selection with", items));
}
