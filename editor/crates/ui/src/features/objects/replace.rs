//! Replacing the selection's type, and deleting the selection.

use editor_edit::commands::Command;
use editor_edit::palette;
use eframe::egui::Key;
use engine_map::Object;

use crate::workbench::keys::{ctrl, plain, shift};
use crate::workbench::{Action, Group, Picker, PickerItem, Registry, Request, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[REPLACE, DELETE]);
}

pub const REPLACE: Action = Action::new(Group::Edit, "Replace", "Replace the type…", choose_replacement)
    .found_by("swap mesh model")
    .keys(&[shift(Key::R)])
    .enabled_when(Workbench::has_selection);

pub const DELETE: Action = Action::new(Group::Edit, "Delete", "Delete", delete)
    .found_by("remove erase")
    .keys(&[plain(Key::Delete), plain(Key::Backspace)])
    .mac_keys(&[plain(Key::Backspace), ctrl(Key::Backspace), plain(Key::Delete)])
    .enabled_when(Workbench::has_selection)
    .removing_last_point();

fn delete(workbench: &mut Workbench) {
    match workbench.toolbox.deletion(workbench.document()) {
        Some(command) => workbench.edit(command),
        None => delete_selection(workbench),
    }
}

/// A terrain that is selected along with other objects stays. Alone, it gets the refusal.
pub fn delete_selection(workbench: &mut Workbench) {
    let mut objects = workbench.document().selected_objects();
    if objects.iter().any(|object| !object.is_terrain()) {
        objects.retain(|object| !object.is_terrain());
    }
    workbench.edit(Command::Remove(objects.iter().map(Object::id).collect()));
}

fn choose_replacement(workbench: &mut Workbench) {
    let document = workbench.document();
    let mut items = Vec::new();
    for (category, types) in palette::categories(document.level(), document.current_zone().map(|zone| zone.id())) {
        for model in types {
            let label = model.name.to_string();
            let selection = document.selection().clone();
            let replace = Request::run(move |workbench| {
                let targets = selection.iter().copied().collect();
                workbench.edit(Command::Replace { targets, type_name: model.name.clone(), model: Some(model) });
            });
            items.push(PickerItem::new(label, &category, replace));
        }
    }
    workbench.open_popup(Picker::new("Replace the selection with", items));
}
