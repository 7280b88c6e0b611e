//! The menus, with the tools and the play button beside them.

use eframe::egui::{self, Button, RichText};
use egui_material_icons::{MaterialIcon, icons};

use super::actions::Action;
use super::dock::Tab;
use super::{Editor, Request, Requests};

pub fn show(ui: &mut egui::Ui, editor: &Editor, requests: &mut Requests) {
    let mut bar = Bar { editor, requests };
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        bar.menus(ui);
        ui.separator();
        bar.button(ui, Action::SelectTool, icons::ICON_ARROW_SELECTOR_TOOL, true);
        bar.button(ui, Action::MoveTool, icons::ICON_OPEN_WITH, true);
        bar.button(ui, Action::RotateTool, icons::ICON_ROTATE_RIGHT, true);
        bar.button(ui, Action::ScaleTool, icons::ICON_OPEN_IN_FULL, true);
        ui.separator();
        bar.button(ui, Action::Undo, icons::ICON_UNDO, false);
        bar.button(ui, Action::Redo, icons::ICON_REDO, false);
        ui.separator();
        bar.button(ui, Action::ToggleGrid, icons::ICON_GRID_4X4, false);
        bar.button(ui, Action::ToggleAnimations, icons::ICON_ANIMATION, false);
        bar.button(ui, Action::ToggleQuality, icons::ICON_SUNNY, false);
        ui.separator();
        match editor.play() {
            None => bar.button(ui, Action::Play, icons::ICON_PLAY_ARROW, true),
            Some(_) => bar.button(ui, Action::Stop, icons::ICON_STOP, true),
        }
    });
}

struct Bar<'a> {
    editor: &'a Editor,
    requests: &'a mut Requests,
}

impl Bar<'_> {
    fn menus(&mut self, ui: &mut egui::Ui) {
        use Action::*;
        ui.menu_button("File", |ui| {
            self.items(ui, &[&[New, Open]]);
            ui.add_enabled_ui(!self.editor.settings.recent.is_empty(), |ui| {
                ui.menu_button("Recent", |ui| self.recent(ui))
            });
            self.items(ui, &[&[OpenSample], &[Save, SaveAs], &[ToggleOwnFileChooser], &[Quit]]);
        });
        ui.menu_button("Edit", |ui| self.items(ui, &[&[Undo, Redo], &[Delete, Cancel]]));
        ui.menu_button("View", |ui| {
            self.items(ui, &[&[Frame, FrameLocation], &[ToggleGrid, ToggleBorders, ToggleAnimations, ToggleQuality]]);
        });
        ui.menu_button("Play", |ui| self.items(ui, &[&[Play, PlayFromCursor, Stop]]));
        ui.menu_button("Window", |ui| {
            for tab in Tab::PANELS {
                if ui.checkbox(&mut self.editor.layout.is_open(tab), tab.title()).clicked() {
                    self.requests.push(Request::ToggleTab(tab));
                }
            }
            self.items(ui, &[&[], &[ResetLayout]]);
        });
        ui.menu_button("Help", |ui| self.items(ui, &[&[Help]]));
    }

    fn recent(&mut self, ui: &mut egui::Ui) {
        for path in &self.editor.settings.recent {
            if ui.add(Button::new(path.display().to_string()).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                self.requests.push(Request::Open(path.clone()));
            }
        }
    }

    /// Groups of items, with a line between them.
    fn items(&mut self, ui: &mut egui::Ui, groups: &[&[Action]]) {
        ui.set_min_width(220.0);
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &action in *group {
                let (label, shortcut) = (self.label(action), action.shortcut_text(ui));
                let response = match self.editor.is_on(action) {
                    Some(mut is_on) => ui.checkbox(
                        &mut is_on,
                        if shortcut.is_empty() { label } else { format!("{label}  ({shortcut})") },
                    ),
                    None => ui.add_enabled(self.editor.is_enabled(action), Button::new(label).shortcut_text(shortcut)),
                };
                if response.clicked() {
                    self.requests.push(action);
                }
            }
        }
    }

    fn button(&mut self, ui: &mut egui::Ui, action: Action, icon: MaterialIcon, shows_label: bool) {
        let (is_on, icon) = (self.editor.is_on(action) == Some(true), icon.rich_text().size(16.0));
        let button = match shows_label && ui.content_rect().width() > 1000.0 {
            true => Button::selectable(is_on, (icon, RichText::new(action.label()))),
            false => Button::selectable(is_on, icon),
        };
        let tip = format!("{}   {}", self.label(action), action.shortcut_text(ui));
        let response = ui
            .add_enabled(self.editor.is_enabled(action), button)
            .accessible_name(format!("{} button", action.label()));
        if response.on_hover_text(tip.trim_end()).clicked() {
            self.requests.push(action);
        }
    }

    fn label(&self, action: Action) -> String {
        let history = self.editor.document.history();
        let step = match action {
            Action::Undo => history.undo_label(),
            Action::Redo => history.redo_label(),
            _ => None,
        };
        step.map_or_else(|| action.label().to_owned(), |step| format!("{} {step}", action.label()))
    }
}
