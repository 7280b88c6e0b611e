//! The Window menu: which panels are open, the theme, and the size of the interface.

use editor_session::settings::Theme;
use eframe::egui::{self, Key};
use egui_material_icons::icons;

use crate::dock::{Layout, Tab};
use crate::theme;
use crate::workbench::keys::ctrl;
use crate::workbench::{Action, Controls, Group, Registry, Requests, Workbench};

const SCALE_STEP: f32 = 0.1;

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[RESET_LAYOUT, DARK_THEME, LIGHT_THEME, SYSTEM_THEME, ENLARGE, SHRINK, USUAL_SIZE]);
}

const RESET_LAYOUT: Action =
    Action::new(Group::Window, "ResetLayout", "Reset layout", |workbench| workbench.layout = Layout::default());

const DARK_THEME: Action =
    Action::new(Group::Window, "DarkTheme", "Dark theme", |workbench| workbench.settings.theme = Theme::Dark)
        .on_when(|workbench| workbench.settings.theme == Theme::Dark);

const LIGHT_THEME: Action =
    Action::new(Group::Window, "LightTheme", "Light theme", |workbench| workbench.settings.theme = Theme::Light)
        .on_when(|workbench| workbench.settings.theme == Theme::Light);

const SYSTEM_THEME: Action = Action::new(Group::Window, "SystemTheme", "The system's theme", |workbench| {
    workbench.settings.theme = Theme::System;
})
.on_when(|workbench| workbench.settings.theme == Theme::System);

const ENLARGE: Action = Action::new(Group::Window, "Enlarge", "Larger interface", |workbench| {
    set_scale(workbench, workbench.settings.interface_scale + SCALE_STEP);
})
.keys(&[ctrl(Key::Equals), ctrl(Key::Plus)]);

const SHRINK: Action = Action::new(Group::Window, "Shrink", "Smaller interface", |workbench| {
    set_scale(workbench, workbench.settings.interface_scale - SCALE_STEP);
})
.keys(&[ctrl(Key::Minus)]);

const USUAL_SIZE: Action =
    Action::new(Group::Window, "UsualSize", "Interface at 100%", |workbench| set_scale(workbench, 1.0))
        .keys(&[ctrl(Key::Num0)]);

fn set_scale(workbench: &mut Workbench, scale: f32) {
    workbench.settings.interface_scale = (theme::clamp_scale(scale) * 10.0).round() / 10.0;
}

pub fn menu(ui: &mut egui::Ui, workbench: &Workbench, controls: &Controls, requests: &mut Requests) {
    for tab in Tab::PANELS {
        let tick = if workbench.layout.is_open(tab) { icons::ICON_CHECK.codepoint } else { "" };
        let item = ui.add(egui::Button::new(tab.title()).shortcut_text(tick));
        if item.accessible_name(format!("{} item", tab.title())).clicked() {
            requests.run(move |workbench| workbench.layout.toggle(tab));
        }
    }
    let themes = [DARK_THEME, LIGHT_THEME, SYSTEM_THEME];
    controls.items(ui, &[&[RESET_LAYOUT], &themes, &[ENLARGE, SHRINK, USUAL_SIZE]], requests);
}
