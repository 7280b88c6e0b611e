//! Actions as menu items and buttons, each with its shortcut, and greyed where it does not apply.

use std::collections::HashMap;
use std::rc::Rc;

use eframe::egui::{self, Button, RichText};
use egui_material_icons::{MaterialIcon, icons};

use super::Workbench;
use super::action::Action;
use super::keymap::{Keymap, shortcut_text};
use super::request::Requests;
use crate::widgets;

struct ActionState {
    is_enabled: bool,
    is_on: bool,
    /// What it would act on, to follow its label.
    subject: Option<String>,
}

/// How every action stands during one frame.
pub struct Controls {
    keymap: Rc<Keymap>,
    /// The state of each action, by its name.
    states: HashMap<&'static str, ActionState>,
}

impl Controls {
    pub fn of(workbench: &Workbench) -> Self {
        let state = |action: Action| ActionState {
            is_enabled: (action.is_enabled)(workbench),
            is_on: action.is_on.is_some_and(|is_on| is_on(workbench)),
            subject: (action.subject)(workbench).map(str::to_owned),
        };
        let states = workbench.keymap.actions().map(|action| (action.name(), state(action))).collect();
        Self { keymap: workbench.keymap.clone(), states }
    }

    pub fn is_enabled(&self, action: Action) -> bool {
        self.states.get(action.name()).is_some_and(|state| state.is_enabled)
    }

    /// Whether the action is a switch that is on.
    pub fn is_on(&self, action: Action) -> bool {
        self.states.get(action.name()).is_some_and(|state| state.is_on)
    }

    /// The label of an action, followed by what it would act on.
    pub fn label(&self, action: Action) -> String {
        match self.states.get(action.name()).and_then(|state| state.subject.as_ref()) {
            Some(subject) => format!("{} {subject}", action.label()),
            None => action.label().to_owned(),
        }
    }

    /// The first shortcut of an action as this system writes it. It is empty if there is none.
    pub fn shortcut(&self, ctx: &egui::Context, action: Action) -> String {
        self.keymap.shortcuts(action).first().map(|shortcut| shortcut_text(ctx, shortcut)).unwrap_or_default()
    }

    /// What ends the row of an action in a list: a tick if it is on, and its shortcut.
    pub fn tick_and_shortcut(&self, ctx: &egui::Context, action: Action) -> String {
        let tick = if self.is_on(action) { icons::ICON_CHECK.codepoint } else { "" };
        format!("{tick}  {}", self.shortcut(ctx, action)).trim().to_owned()
    }

    /// Groups of menu items, with a line between them.
    pub fn items(&self, ui: &mut egui::Ui, groups: &[&[Action]], requests: &mut Requests) {
        ui.set_min_width(220.0);
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &action in *group {
                self.item(ui, action, requests);
            }
        }
    }

    fn item(&self, ui: &mut egui::Ui, action: Action, requests: &mut Requests) {
        let label = self.label(action);
        let shortcut = self.tick_and_shortcut(ui, action);
        let item = ui.add_enabled(self.is_enabled(action), Button::new(&label).shortcut_text(shortcut));
        if item.accessible_name(format!("{label} item")).clicked() {
            requests.push(action);
        }
    }

    /// A button with an icon, and with `text` after it unless that is empty.
    pub fn button(&self, ui: &mut egui::Ui, action: Action, icon: MaterialIcon, text: &str, requests: &mut Requests) {
        let icon = icon.rich_text().size(16.0);
        let is_on = self.is_on(action);
        let button = if text.is_empty() {
            Button::selectable(is_on, icon)
        } else {
            Button::selectable(is_on, (icon, RichText::new(text)))
        };
        self.add_button(ui, action, button, requests);
    }

    /// A button with no icon, which is flat unless its action is on.
    pub fn text_button(&self, ui: &mut egui::Ui, action: Action, text: &str, requests: &mut Requests) {
        self.add_button(ui, action, Button::selectable(self.is_on(action), text), requests);
    }

    fn add_button(&self, ui: &mut egui::Ui, action: Action, button: Button<'_>, requests: &mut Requests) {
        let tip = self.tooltip(ui, action);
        let response =
            ui.add_enabled(self.is_enabled(action), button).accessible_name(format!("{} button", action.label()));
        if response.on_hover_text(&tip).on_disabled_hover_text(&tip).clicked() {
            requests.push(action);
        }
    }

    /// The label of an action, followed by its shortcut.
    pub fn tooltip(&self, ctx: &egui::Context, action: Action) -> String {
        format!("{}   {}", self.label(action), self.shortcut(ctx, action)).trim_end().to_owned()
    }

    /// A menu or submenu that holds nothing but groups of items.
    pub fn menu(&self, ui: &mut egui::Ui, title: &str, groups: &[&[Action]], requests: &mut Requests) {
        widgets::menu(ui, title, |ui| self.items(ui, groups, requests));
    }
}
