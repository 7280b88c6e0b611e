//! The hour, sky and weather of the location in view, and the ways of looking at a scene.

mod panel;
mod panorama;

use editor_edit::commands::Command;
use editor_edit::commands::environment::SetEnvironment;
use editor_session::document::Document;
use editor_session::tools::CameraRig;
use eframe::egui::Key;
use engine_assets::LoadMode;
use engine_level::lighting::Lighting;
use engine_level::prelude::*;
use engine_map::look::{Environment, PRESETS};
use engine_render::ViewMode;

use crate::dock::Tab;
use crate::workbench::keys::alt;
use crate::workbench::{Action, Group, PickerItem, Registry, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[SHOW_PANEL, NEUTRAL_LIGHT, LAMP_ICONS]);
    registry.add_actions(VIEW_MODES);
    registry.add_feature::<panel::EnvironmentPanel>();
    registry.add_feature::<panorama::PanoramaImport>();
    registry.on_search(presets_to_search);
    registry.on_update(panorama::finish_import);
}

pub const SHOW_PANEL: Action =
    Action::new(Group::View, "ShowEnvironment", "Environment: hour, sky and fog", |workbench| {
        workbench.layout.reveal(Tab::Environment);
    })
    .found_by("lighting sun time of day weather hdri skybox exposure wind");

pub const NEUTRAL_LIGHT: Action = Action::new(Group::View, "ToggleNeutralLight", "Neutral light", |workbench| {
    workbench.settings.neutral_light ^= true
})
.found_by("daylight preview")
.keys(&[alt(Key::N)])
.on_when(|workbench| workbench.settings.neutral_light)
.keeps_gesture_when(|_| true);

pub const LAMP_ICONS: Action = Action::new(Group::View, "ToggleLampIcons", "Lamp icons", |workbench| {
    workbench.settings.tools.hides_lamp_icons ^= true;
})
.found_by("show overlay lights gizmos")
.on_when(|workbench| !workbench.settings.tools.hides_lamp_icons);

/// An action's handlers are plain functions, which cannot capture a mode.
macro_rules! view_mode {
    ($mode:ident, $label:literal, $key:ident, $search_words:literal) => {
        Action::new(Group::View, concat!("View", stringify!($mode)), $label, |workbench| {
            workbench.settings.view_mode = ViewMode::$mode;
        })
        .found_by($search_words)
        .keys(&[alt(Key::$key)])
        .on_when(|workbench| workbench.settings.view_mode == ViewMode::$mode)
    };
}

pub const VIEW_MODES: &[Action] = &[
    view_mode!(Lit, "Show lit", Num1, "view mode shaded"),
    view_mode!(Unlit, "Show unlit", Num2, "view mode albedo"),
    view_mode!(Wireframe, "Show wireframe", Num3, "view mode"),
    view_mode!(LightingOnly, "Show lighting only", Num4, "view mode"),
    view_mode!(Colliders, "Show colliders", Num5, "view mode collision physics"),
    view_mode!(LevelOfDetail, "Show levels of detail", Num6, "view mode lod impostor"),
];

/// An item for each preset, which gives it to the location in view.
fn presets_to_search(workbench: &Workbench) -> Vec<PickerItem> {
    let document = workbench.document();
    let Some(index) = location_in_view(document, &workbench.camera.rig) else { return Vec::new() };
    let map = &document.shown().map;
    let zone = map.zones()[map.locations().all()[index].zones().start].id();
    let mut items = Vec::new();
    for (name, make) in PRESETS {
        let edit = Command::new(SetEnvironment::to_all_of(zone, &make(Environment::default())));
        let item = PickerItem::new(format!("Light it for {name}"), "Environment", edit);
        items.push(PickerItem { search_words: "preset lighting weather time", ..item });
    }
    items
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
