//! The Window menu: which panels are open, the theme, and the size of the interface.

use editor_session::settings::Theme;
use eframe::egui::{self, Key};

use super::workspaces;
use crate::dock::Tab;
use crate::theme;
use crate::workbench::keys::ctrl;
use crate::workbench::{Action, Controls, Group, Registry, Requests, Workbench};

const SCALE_STEP: f32 = 0.1;

pub fn register(registry: &mut Registry) {
    registry.add_actions(&PANELS);
    registry.add_actions(&[DARK_THEME, LIGHT_THEME, SYSTEM_THEME, ENLARGE, SHRINK, USUAL_SIZE]);
}

/// An action's handlers are plain functions, which cannot capture a tab.
macro_rules! panel {
    ($tab:ident, $search_words:literal) => {
        Action::new(Group::Panels, concat!("Panel", stringify!($tab)), Tab::$tab.title(), |workbench| {
            workbench.layout.toggle(Tab::$tab);
        })
        .found_by($search_words)
        .on_when(|workbench| workbench.layout.is_in_front(Tab::$tab))
    };
}

const PANELS: [Action; Tab::PANELS.len()] = [
    panel!(Palette, "window assets content browser library types"),
    panel!(Land, "window terrain landscape brush options"),
    panel!(Environment, "window world sky"),
    panel!(Outliner, "window scene tree hierarchy layers"),
    panel!(DrawList, "window objects order"),
    panel!(Inspector, "window details properties transform"),
    panel!(ZoneGraph, "window world map minimap tiles"),
    panel!(History, "window undo steps"),
    panel!(Problems, "window errors warnings"),
    panel!(Source, "window text"),
    panel!(Play, "window game"),
    panel!(Hosting, "window multiplayer chat players"),
    panel!(Review, "window notes feedback"),
    panel!(Debug, "window events"),
    panel!(Output, "window console log"),
    panel!(Changes, "window diff"),
    panel!(Conflicts, "window merge resolve"),
];

const DARK_THEME: Action =
    Action::new(Group::Window, "DarkTheme", "Dark theme", |workbench| workbench.settings.theme = Theme::Dark)
        .found_by("preferences settings")
        .on_when(|workbench| workbench.settings.theme == Theme::Dark);

const LIGHT_THEME: Action =
    Action::new(Group::Window, "LightTheme", "Light theme", |workbench| workbench.settings.theme = Theme::Light)
        .found_by("preferences settings")
        .on_when(|workbench| workbench.settings.theme == Theme::Light);

const SYSTEM_THEME: Action = Action::new(Group::Window, "SystemTheme", "The system's theme", |workbench| {
    workbench.settings.theme = Theme::System;
})
.on_when(|workbench| workbench.settings.theme == Theme::System);

const ENLARGE: Action = Action::new(Group::Window, "Enlarge", "Larger interface", |workbench| {
    set_scale(workbench, workbench.settings.interface_scale + SCALE_STEP);
})
.found_by("ui scale zoom font")
.keys(&[ctrl(Key::Equals), ctrl(Key::Plus)]);

const SHRINK: Action = Action::new(Group::Window, "Shrink", "Smaller interface", |workbench| {
    set_scale(workbench, workbench.settings.interface_scale - SCALE_STEP);
})
.found_by("ui scale zoom font")
.keys(&[ctrl(Key::Minus)]);

const USUAL_SIZE: Action =
    Action::new(Group::Window, "UsualSize", "Interface at 100%", |workbench| set_scale(workbench, 1.0))
        .found_by("ui scale reset")
        .keys(&[ctrl(Key::Num0)]);

fn set_scale(workbench: &mut Workbench, scale: f32) {
    workbench.settings.interface_scale = (theme::clamp_scale(scale) * 10.0).round() / 10.0;
}

pub fn menu(ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
    controls.items(ui, &[&workspaces::SWITCHES, &[workspaces::RESET], &[]], requests);
    controls.menu(ui, "Panels", &[&PANELS], requests);
    let themes = [DARK_THEME, LIGHT_THEME, SYSTEM_THEME];
    controls.items(ui, &[&[], &themes, &[ENLARGE, SHRINK, USUAL_SIZE]], requests);
}
