//! The list of keys and mouse buttons, where keys can also be changed.

use std::rc::Rc;

use eframe::egui::{self, Key, RichText};
use egui_material_icons::icons;

use crate::mac::key_names;
use crate::widgets;
use crate::workbench::keys::plain;
use crate::workbench::{Action, Group, Keymap, Popup, Request, Requests, Workbench, shortcut_text};

pub const KEYS: Action =
    Action::new(Group::Help, "Help", "Keys and mouse", |workbench| workbench.open_popup(KeysDialog::default()))
        .found_by("shortcuts hotkeys keymap bindings keyboard preferences settings")
        .keys(&[plain(Key::F1)])
        .global();

/// The places of the dialog's buttons.
const CLOSE: usize = 0;
const RESET_ALL: usize = 1;

/// What the mouse and the fixed keys do, and how. These cannot be changed.
const MOUSE: [(&str, &str); 29] = [
    ("Select", "Click"),
    ("Select what is behind", "Click again"),
    ("Add to the selection", "Ctrl or Shift + click"),
    ("Box select", "Drag from the ground"),
    ("Slide over the ground", "Drag an object"),
    ("Drag a copy", "Shift + drag the selection"),
    ("Invert snapping", "Hold Ctrl"),
    ("Place and turn", "Drag while placing"),
    ("Nudge ×10, or ×0.1", "Hold Shift, or Alt"),
    ("Lower, erase or free with a brush", "Ctrl + drag"),
    ("Smooth, while sculpting", "Shift + drag"),
    ("Finish a path", "Double click"),
    ("Draw a path freehand", "Drag"),
    ("Menu", "Right click"),
    ("Look around", "Hold the right button"),
    ("Fly, while looking", "W A S D, E up, Q down"),
    ("Fly faster", "Shift, or the wheel"),
    ("Orbit", "Middle button, or Alt + left"),
    ("Pan", "Shift + middle, or Shift + Alt + left"),
    ("Zoom to the cursor", "Wheel, or pinch"),
    ("Change a number", "Drag its X, Y or Z"),
    ("Calculate a number", "Type 90/4, or +=0.2"),
    ("Walk, in play", "W A S D, or the arrows"),
    ("Run, in play", "Shift"),
    ("Jump, in play", "Space"),
    ("Fly, in play", "F, then E up and Q down"),
    ("First or third person", "V, in play"),
    ("Figures, and limits, in play", "F3, and F4"),
    ("Look, in play", "Click, then move the mouse"),
];

/// What a Mac's trackpad does besides.
const TRACKPAD: [(&str, &str); 4] = [
    ("Orbit, on a trackpad", "Two fingers"),
    ("Pan, on a trackpad", "Shift + two fingers"),
    ("Turn the view", "Rotate two fingers"),
    ("The right button", "Control + click or drag"),
];

#[derive(Default)]
struct KeysDialog {
    search: String,
    /// The action that the next key is for.
    listening: Option<Action>,
    remark: String,
}

impl Popup for KeysDialog {
    fn show(&mut self, ctx: &egui::Context, workbench: &Workbench, requests: &mut Requests) -> bool {
        let mut keymap = Keymap::clone(&workbench.keymap);
        let stays_open = self.show_for(ctx, &mut keymap);
        if keymap != *workbench.keymap {
            requests.push(Request::immediate(move |workbench| {
                workbench.settings.keys = keymap.to_settings();
                workbench.keymap = Rc::new(keymap);
            }));
        }
        stays_open
    }
}

impl KeysDialog {
    /// Shows the dialog, which edits `keymap`. Returns false once it has been closed.
    fn show_for(&mut self, ctx: &egui::Context, keymap: &mut Keymap) -> bool {
        let was_listening = self.listening.is_some();
        self.listen(ctx, keymap);
        let modal = widgets::modal(ctx, "keys").show(ctx, |ui| {
            let height = (ui.content_rect().height() - 190.0).clamp(120.0, 620.0);
            ui.set_width((ui.content_rect().width() - 60.0).min(860.0));
            ui.heading(KEYS.label());
            ui.columns_const(|[left, right]| {
                egui::ScrollArea::vertical().id_salt("mouse").max_height(height).show(left, show_mouse);
                widgets::wide_field(right, &mut self.search, "Search actions and keys");
                let area = egui::ScrollArea::vertical().id_salt("keys").auto_shrink(false);
                area.min_scrolled_height(height - 28.0)
                    .max_height(height - 28.0)
                    .show(right, |ui| self.show_actions(ui, keymap));
            });
            match self.remark.as_str() {
                "" => ui.weak("Click a shortcut to change it"),
                remark => ui.colored_label(ui.visuals().warn_fg_color, remark),
            };
            widgets::dialog_buttons(ui, &["Close", "Reset all keys"])
        });
        if modal.inner == Some(RESET_ALL) {
            keymap.reset();
            self.listening = None;
            self.remark.clear();
        }
        modal.inner != Some(CLOSE) && (was_listening || !modal.should_close())
    }

    /// Binds the next keystroke to the action that waits for one. Escape alone binds nothing.
    fn listen(&mut self, ctx: &egui::Context, keymap: &mut Keymap) {
        let Some(action) = self.listening else { return };
        let Some(keystroke) = ctx.input(|input| input.events.iter().find_map(Keymap::keystroke)) else { return };
        let shortcut = keystroke.shortcut;
        ctx.input_mut(|input| input.events.clear());
        self.listening = None;
        if shortcut.logical_key != Key::Escape || shortcut.modifiers.any() {
            self.bind(keymap, action, &[shortcut]);
        }
    }

    fn bind(&mut self, keymap: &mut Keymap, action: Action, shortcuts: &[egui::KeyboardShortcut]) {
        let losers: Vec<_> =
            keymap.bind(action, shortcuts).iter().map(|loser| format!("“{}”", loser.label())).collect();
        self.remark =
            if losers.is_empty() { String::new() } else { format!("That key was taken from {}", losers.join(" and ")) };
    }

    fn show_actions(&mut self, ui: &mut egui::Ui, keymap: &mut Keymap) {
        let search = self.search.trim().to_lowercase();
        let mut group = None;
        for action in keymap.actions().collect::<Vec<_>>() {
            let keys = keymap
                .shortcuts(action)
                .iter()
                .map(|shortcut| shortcut_text(ui, shortcut))
                .collect::<Vec<_>>()
                .join(" or ");
            if !format!("{} {keys} {}", action.label(), action.group().title()).to_lowercase().contains(&search) {
                continue;
            }
            if group.replace(action.group()) != Some(action.group()) {
                ui.add_space(4.0);
                ui.weak(action.group().title());
            }
            let layout = egui::Layout::right_to_left(egui::Align::Center);
            ui.allocate_ui_with_layout(egui::vec2(ui.available_width() - 12.0, 20.0), layout, |ui| {
                self.show_action(ui, keymap, action, &keys);
            });
        }
    }

    /// Shows one action's row, from right to left. `keys` is its shortcuts as text.
    fn show_action(&mut self, ui: &mut egui::Ui, keymap: &mut Keymap, action: Action, keys: &str) {
        let usual = action.usual_shortcuts(ui.os());
        let is_usual = keymap.shortcuts(action) == usual;
        let label = action.label();
        let (icon, name, shortcuts) = match is_usual {
            true => (icons::ICON_CLOSE, format!("Clear the key of {label}"), &[][..]),
            false => (icons::ICON_UNDO, format!("Reset the key of {label}"), usual),
        };
        let reset = ui.add_enabled_ui(!is_usual || !keys.is_empty(), |ui| widgets::icon_button(ui, icon, &name));
        if reset.inner.clicked() {
            self.bind(keymap, action, shortcuts);
        }
        let is_listening = self.listening == Some(action);
        let text = if is_listening { "Press a key, or Escape" } else { keys };
        let button =
            egui::Button::new(RichText::new(text).strong()).selected(is_listening).min_size(egui::vec2(160.0, 0.0));
        if ui.add(button).accessible_name(format!("Key of {label}")).clicked() {
            self.listening = (!is_listening).then_some(action);
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.add(egui::Label::new(label).truncate())
        });
    }
}

fn show_mouse(ui: &mut egui::Ui) {
    egui::Grid::new("mouse").striped(true).spacing([18.0, 4.0]).show(ui, |ui| {
        let trackpad = if ui.os().is_mac() { &TRACKPAD[..] } else { &[] };
        for &(what, how) in trackpad.iter().chain(&MOUSE) {
            ui.label(what);
            ui.strong(key_names(ui, how));
            ui.end_row();
        }
    });
}
