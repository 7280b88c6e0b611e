//! A tool's part of the interface: its buttons, its options above the viewport and its hints in the status bar.

use editor_session::document::Document;
use editor_session::tools::{Tool, ToolOptions, Toolbox};
use editor_session::workspace::Workspace;
use eframe::egui::{self, DragValue};
use egui_material_icons::MaterialIcon;

use super::action::Action;
use super::controls::Controls;
use super::request::Requests;
use crate::camera::EditorCamera;
use crate::widgets;

pub trait ToolUi: Tool {
    /// Draws the tool's options, in the strip above the viewport.
    fn show_options(&self, _ui: &mut egui::Ui, _strip: &mut OptionStrip<'_>) {}

    /// What the mouse and the keys would do now, each in the form "Drag: measure". Empty ones are left out.
    fn hints(&self, context: &HintContext<'_>) -> Vec<String>;
}

/// A button on the toolbar, whose action switches to a tool.
#[derive(Clone, Copy)]
pub struct ToolButton {
    pub action: Action,
    pub icon: MaterialIcon,
    /// One word, which stands under the icon.
    pub name: &'static str,
    /// The workspaces whose toolbars have it. Its key works in the others too.
    pub workspaces: &'static [Workspace],
}

/// Gives the active tool, if that is of the type that it was made for.
type ToolFinder = fn(&Toolbox) -> Option<&dyn ToolUi>;

/// The tools that have been registered.
#[derive(Default)]
pub struct Tools {
    finders: Vec<ToolFinder>,
    pub buttons: Vec<ToolButton>,
}

impl Tools {
    pub(super) fn add<T: ToolUi>(&mut self, buttons: &[ToolButton]) {
        self.finders.push(|toolbox| Some(toolbox.active::<T>()?));
        self.buttons.extend(buttons);
    }

    pub fn active<'a>(&self, toolbox: &'a Toolbox) -> Option<&'a dyn ToolUi> {
        self.finders.iter().find_map(|find| find(toolbox))
    }
}

/// What a tool draws its options with.
pub struct OptionStrip<'a> {
    /// A copy of the settings. Any change to it is asked for afterwards.
    pub options: ToolOptions,
    pub controls: &'a Controls,
    pub requests: &'a mut Requests,
}

impl OptionStrip<'_> {
    pub fn button(&mut self, ui: &mut egui::Ui, action: Action, icon: MaterialIcon, text: &str) {
        self.controls.button(ui, action, icon, text, self.requests);
    }

    /// A switch with no icon.
    pub fn switch(&mut self, ui: &mut egui::Ui, action: Action, text: &str) {
        self.controls.text_button(ui, action, text, self.requests);
    }

    /// A number field with no label, whose name is its tooltip.
    pub fn number(ui: &mut egui::Ui, value: &mut f64, name: &str, set_up: impl FnOnce(DragValue<'_>) -> DragValue<'_>) {
        ui.add(set_up(widgets::number(value))).accessible_name(name).on_hover_text(name);
    }
}

/// What a tool words its hints with.
pub struct HintContext<'a> {
    pub ctx: &'a egui::Context,
    pub document: &'a Document,
    pub options: &'a ToolOptions,
    pub camera: &'a EditorCamera,
    pub controls: &'a Controls,
}

impl HintContext<'_> {
    /// The keys of some actions and what they do, such as "X Y Z: one axis". It is empty if none has a key.
    pub fn keys(&self, actions: &[Action], effect: &str) -> String {
        let mut keys: Vec<_> = actions.iter().map(|action| self.controls.shortcut(self.ctx, *action)).collect();
        keys.retain(|key| !key.is_empty());
        // These signs would pass for punctuation.
        for key in &mut keys {
            match key.as_str() {
                "," => *key = "Comma".to_owned(),
                "." => *key = "Period".to_owned(),
                _ => {}
            }
        }
        if keys.is_empty() { String::new() } else { format!("{}: {effect}", keys.join(" ")) }
    }

    /// The same for what both the mouse and a key can do, such as "Double click or Enter: finish".
    pub fn mouse_or_key(&self, mouse: &str, action: Action, effect: &str) -> String {
        match self.keys(&[action], effect).as_str() {
            "" => format!("{mouse}: {effect}"),
            by_key => format!("{mouse} or {by_key}"),
        }
    }

    /// What Ctrl does to snapping.
    pub fn snap(&self) -> &'static str {
        if self.options.snap { "Ctrl: no snapping" } else { "Ctrl: snap to grid" }
    }

    pub fn list(&self, hints: &[&str]) -> Vec<String> {
        hints.iter().filter(|hint| !hint.is_empty()).map(|&hint| hint.to_owned()).collect()
    }
}
