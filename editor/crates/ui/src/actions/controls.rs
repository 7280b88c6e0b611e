//! Actions as menu items and buttons, each with its shortcut, and greyed where it does not apply.

use std::sync::Arc;

use eframe::egui::{self, Button, RichText};
use egui_material_icons::{MaterialIcon, icons};

use super::{Action, Keymap};
use crate::Requests;

#[derive(Clone, Default)]
pub struct State {
    pub is_enabled: bool,
    /// `None` unless it is a switch.
    pub is_on: Option<bool>,
    /// What it would act on, to follow its label.
    pub subject: Option<String>,
}

/// How every action stands during one frame.
pub struct Controls {
    pub keymap: Arc<Keymap>,
    /// In the order of [`Action::ALL`].
    pub states: Vec<State>,
}

impl Controls {
    pub fn state(&self, action: Action) -> &State {
        &self.states[action as usize]
    }

    pub fn label(&self, action: Action) -> String {
        self.state(action)
            .subject
            .as_ref()
            .map_or_else(|| action.label().to_owned(), |it| format!("{} {it}", action.label()))
    }

    /// Its first shortcut as this system writes it, or nothing.
    pub fn shortcut(&self, ctx: &egui::Context, action: Action) -> String {
        self.keymap.shortcuts(action).first().map(|shortcut| super::shortcut_text(ctx, shortcut)).unwrap_or_default()
    }

    /// Groups of menu items, with a line between them.
    pub fn items(&self, ui: &mut egui::Ui, groups: &[&[Action]], requests: &mut Requests) {
        ui.set_min_width(220.0);
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &action in *group {
                let (state, label) = (self.state(action), self.label(action));
                let mut shortcut = self.shortcut(ui, action);
                if state.is_on == Some(true) {
                    shortcut = format!("{}  {shortcut}", icons::ICON_CHECK.codepoint).trim_end().to_owned();
                }
                let item = ui.add_enabled(state.is_enabled, Button::new(&label).shortcut_text(shortcut));
                if item.accessible_name(format!("{label} item")).clicked() {
                    requests.push(action);
                }
            }
        }
    }

    pub fn button(
        &self,
        ui: &mut egui::Ui,
        action: Action,
        (icon, text): (MaterialIcon, &str),
        requests: &mut Requests,
    ) {
        let (state, icon) = (self.state(action), icon.rich_text().size(16.0));
        let is_on = state.is_on == Some(true);
        let button = if text.is_empty() {
            Button::selectable(is_on, icon)
        } else {
            Button::selectable(is_on, (icon, RichText::new(text)))
        };
        let tip = format!("{}   {}", self.label(action), self.shortcut(ui, action));
        let response = ui.add_enabled(state.is_enabled, button).accessible_name(format!("{} button", action.label()));
        if response.on_hover_text(tip.trim_end()).on_disabled_hover_text(tip.trim_end()).clicked() {
            requests.push(action);
        }
    }

    /// What can be done with the selection, for a context menu.
    pub fn selection_menu(&self, ui: &mut egui::Ui, requests: &mut Requests) {
        use Action::*;
        let groups: [&[Action]; 3] = [
            &[Cut, Copy, Paste, Duplicate, Delete],
            &[Replace, SavePrefab, EditType],
            &[Frame, DropToGround, AlignToSlope, SelectType],
        ];
        self.items(ui, &groups, requests);
        ui.menu_button("Hide or lock", |ui| self.items(ui, &Self::VEILS, requests));
        ui.menu_button("Draw order", |ui| self.items(ui, &[&[ListFirst, ListEarlier, ListLater, ListLast]], requests));
    }

    /// What can be done with the current zone.
    pub fn zone_menu(&self, ui: &mut egui::Ui, requests: &mut Requests) {
        use Action::*;
        ui.menu_button("Add a zone", |ui| self.items(ui, &[&Action::NEW_ZONES], requests));
        let groups: [&[Action]; 3] = [
            &[DuplicateZone, RenumberZone, DeleteZone],
            &[LinkZone, UnlinkZone, LinkAll],
            &[StartLocation, RenameLocation, MoveToLocation, MergeLocation],
        ];
        self.items(ui, &groups, requests);
    }

    pub const VEILS: [&[Action]; 2] = [
        &[Action::Hide, Action::HideType, Action::Isolate, Action::IsolateType, Action::ShowAll],
        &[Action::Lock, Action::LockType, Action::UnlockAll],
    ];
}
