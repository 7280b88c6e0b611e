//! The hour, sky and weather of the location in view, and the ways of looking at a scene.

mod panel;
mod panorama;

use editor_session::document::Document;
use editor_session::tools::CameraRig;
use eframe::egui::{self, Key};
use engine_assets::LoadMode;
use engine_level::lighting::Lighting;
use engine_level::prelude::*;
use engine_map::look::Environment;
use engine_render::ViewMode;

use crate::dock::Tab;
use crate::workbench::keys::alt;
use crate::workbench::{Action, Controls, Group, Registry, Requests};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[SHOW_PANEL, NEUTRAL_LIGHT, LAMP_ICONS]);
    registry.add_actions(VIEW_MODES);
    registry.add_feature::<panel::EnvironmentPanel>();
    registry.add_feature::<panorama::PanoramaImport>();
    registry.on_update(panorama::finish_import);
}

pub const SHOW_PANEL: Action =
    Action::new(Group::View, "ShowEnvironment", "Environment: hour, sky and fog", |workbench| {
        workbench.layout.reveal(Tab::Environment);
    });

const NEUTRAL_LIGHT: Action = Action::new(Group::View, "ToggleNeutralLight", "Neutral light", |workbench| {
    workbench.settings.neutral_light ^= true
})
.keys(&[alt(Key::N)])
.on_when(|workbench| workbench.settings.neutral_light)
.keeps_gesture_when(|_| true);

const LAMP_ICONS: Action = Action::new(Group::View, "ToggleLampIcons", "Lamp icons", |workbench| {
    workbench.settings.tools.hides_lamp_icons ^= true;
})
.on_when(|workbench| !workbench.settings.tools.hides_lamp_icons);

/// An action's handlers are plain functions, which cannot capture a mode.
macro_rules! view_mode {
    ($mode:ident, $label:literal, $key:ident) => {
        Action::new(Group::View, concat!("View", stringify!($mode)), $label, |workbench| {
            workbench.settings.view_mode = ViewMode::$mode;
        })
        .keys(&[alt(Key::$key)])
        .on_when(|workbench| workbench.settings.view_mode == ViewMode::$mode)
    };
}

const VIEW_MODES: &[Action] = &[
    view_mode!(Lit, "Show lit", Num1),
    view_mode!(Unlit, "Show unlit", Num2),
    view_mode!(Wireframe, "Show wireframe", Num3),
    view_mode!(LightingOnly, "Show lighting only", Num4),
    view_mode!(Colliders, "Show colliders", Num5),
    view_mode!(LevelOfDetail, "Show levels of detail", Num6),
];

/// This feature's part of the View menu.
pub fn menu(ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
    controls.items(ui, &[&[], &[SHOW_PANEL, NEUTRAL_LIGHT, LAMP_ICONS]], requests);
    controls.menu(ui, "View mode", &[VIEW_MODES], requests);
}

/// The index of the location whose environment the viewport shows, and the panel edits.
fn location_in_view(document: &Document, rig: &CameraRig) -> Option<usize> {
    let current = document.current_zone().map(|zone| zone.id());
    document.scene().location_seen(document.shown(), rig.camera().eye, rig.target(), current)
}

/// The lighting of the location in view, with any change that is being previewed.
pub fn lighting_in_view(document: &Document, rig: &CameraRig) -> Lighting {
    let level = document.shown();
    let location = location_in_view(document, rig).map(|index| &level.map.locations().all()[index]);
    let environment = location.map(|location| Environment::of(&level.map, location)).unwrap_or_default();
    Lighting::of(level, &environment, environment.hour, LoadMode::Background)
}
