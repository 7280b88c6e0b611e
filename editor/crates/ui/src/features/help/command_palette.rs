//! One searchable list of every action, panel, type, prefab and bookmark.

use eframe::egui::Key;

use crate::dock::Tab;
use crate::features::palette;
use crate::workspace::keys::ctrl_shift;
use crate::workspace::{Action, Controls, Group, Picker, PickerItem, Request, Workspace};

pub const COMMANDS: Action =
    Action::new(Group::Help, "Commands", "Commands…", open).keys(&[ctrl_shift(Key::P)]).global();

fn open(workspace: &mut Workspace) {
    let controls = Controls::of(workspace);
    let mut items = Vec::new();
    for action in workspace.keymap.actions().filter(|action| *action != COMMANDS) {
        items.push(PickerItem {
            label: controls.label(action),
            group: action.group().title(),
            shortcut: controls.shortcut(&workspace.ctx, action),
            request: if controls.is_enabled(action) { Some(action.into()) } else { None },
        });
    }
    for tab in Tab::PANELS {
        let toggle = Request::run(move |workspace| workspace.layout.toggle(tab));
        items.push(PickerItem::new(format!("Open or close the {} panel", tab.title()), "Window", toggle));
    }
    for item in palette::placeables(workspace.document()) {
        items.push(PickerItem::new(format!("Place {}", item.name()), "Palette", palette::pick(item)));
    }
    for (index, bookmark) in workspace.camera.bookmarks.iter().enumerate() {
        let go = Request::run(move |workspace| workspace.camera.go_to_bookmark(index));
        items.push(PickerItem::new(format!("Go to {}", bookmark.name), "Bookmarks", go));
    }
    workspace.open_popup(Picker::new("Search commands", items));
}
