//! One searchable list of every action, panel, type, prefab and bookmark.

use eframe::egui::Key;

use crate::dock::Tab;
use crate::features::palette;
use crate::workbench::keys::ctrl_shift;
use crate::workbench::{Action, Controls, Group, Picker, PickerItem, Request, Workbench};

pub const COMMANDS: Action =
    Action::new(Group::Help, "Commands", "Commands…", open).keys(&[ctrl_shift(Key::P)]).global();

fn open(workbench: &mut Workbench) {
    let controls = Controls::of(workbench);
    let mut items = Vec::new();
    for action in workbench.keymap.actions().filter(|action| *action != COMMANDS) {
        items.push(PickerItem {
            label: controls.label(action),
            group: action.group().title(),
            shortcut: controls.shortcut(&workbench.ctx, action),
            request: if controls.is_enabled(action) { Some(action.into()) } else { None },
        });
    }
    for tab in Tab::PANELS {
        let toggle = Request::run(move |workbench| workbench.layout.toggle(tab));
        items.push(PickerItem::new(format!("Open or close the {} panel", tab.title()), "Window", toggle));
    }
    for item in palette::placeables(workbench.document()) {
        items.push(PickerItem::new(format!("Place {}", item.name()), "Palette", palette::pick(item)));
    }
    for (index, bookmark) in workbench.camera.bookmarks.iter().enumerate() {
        let go = Request::run(move |workbench| workbench.camera.go_to_bookmark(index));
        items.push(PickerItem::new(format!("Go to {}", bookmark.name), "Bookmarks", go));
    }
    workbench.open_popup(Picker::new("Search commands", items));
}
