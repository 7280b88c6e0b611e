//! The command search: one list of every action, and of what the features add to it, such as types and bookmarks.

use eframe::egui::Key;

use crate::workbench::keys::ctrl_shift;
use crate::workbench::{Action, Controls, Group, Picker, PickerItem, Workbench};

pub const COMMANDS: Action =
    Action::new(Group::Help, "Commands", "Commands…", open).keys(&[ctrl_shift(Key::P)]).global();

fn open(workbench: &mut Workbench) {
    let controls = Controls::of(workbench);
    let mut items = Vec::new();
    for action in workbench.keymap.actions().filter(|action| *action != COMMANDS) {
        items.push(PickerItem {
            label: controls.label(action),
            group: action.group().title(),
            search_words: action.search_words(),
            shortcut: controls.tick_and_shortcut(&workbench.ctx, action),
            request: if controls.is_enabled(action) { Some(action.into()) } else { None },
        });
    }
    items.extend(workbench.registry.search_hooks.iter().flat_map(|hook| hook(workbench)));
    workbench.open_popup(Picker::new("Search commands", items));
}
