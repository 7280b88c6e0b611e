//! What the viewport shows besides the map, and the menus of those switches.

use eframe::egui::{self, Key};
use engine_render::Quality;

use crate::features::{building, camera, environment, land, navmesh, wiring};
use crate::workbench::keys::plain;
use crate::workbench::{Action, Controls, Group, Registry, Requests, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[GRID, ZONE_BORDERS, CONTOURS, SLOPES, COVER, ANIMATIONS, HIGH_QUALITY]);
}

const GRID: Action = Action::new(Group::View, "ToggleGrid", "Grid", |workbench| workbench.settings.grid ^= true)
    .found_by("show overlay")
    .keys(&[plain(Key::G)])
    .on_when(|workbench| workbench.settings.grid)
    .keeps_gesture_when(|_| true);

const ZONE_BORDERS: Action =
    Action::new(Group::View, "ToggleBorders", "Zone borders", |workbench| workbench.settings.zone_borders ^= true)
        .found_by("show overlay bounds tiles")
        .on_when(|workbench| workbench.settings.zone_borders);

const CONTOURS: Action =
    Action::new(Group::View, "ToggleContours", "Contour lines", |workbench| workbench.settings.shows_contours ^= true)
        .found_by("show overlay height")
        .on_when(|workbench| workbench.settings.shows_contours);

const SLOPES: Action =
    Action::new(Group::View, "ToggleSlopes", "Slope colours", |workbench| workbench.settings.shows_slopes ^= true)
        .found_by("show overlay steepness colors")
        .on_when(|workbench| workbench.settings.shows_slopes);

const COVER: Action =
    Action::new(Group::View, "ToggleCover", "Ground cover", |workbench| workbench.settings.shows_cover ^= true)
        .found_by("show grass foliage")
        .on_when(|workbench| workbench.settings.shows_cover);

const ANIMATIONS: Action = Action::new(Group::View, "ToggleAnimations", "Play animations", |workbench| {
    workbench.settings.animations ^= true;
})
.found_by("realtime")
.on_when(|workbench| workbench.settings.animations);

const HIGH_QUALITY: Action =
    Action::new(Group::View, "ToggleQuality", "High quality: shadows, occlusion and bloom", |workbench| {
        workbench.settings.quality =
            Some(if workbench.quality() == Quality::High { Quality::Low } else { Quality::High });
    })
    .found_by("graphics performance ssao")
    .on_when(|workbench| workbench.quality() == Quality::High);

/// The View menu.
pub fn menu(ui: &mut egui::Ui, workbench: &Workbench, controls: &Controls, requests: &mut Requests) {
    camera::menu(ui, workbench, controls, requests);
    ui.separator();
    controls.menu(ui, "Storeys", building::STOREYS_MENU, requests);
    controls.items(ui, &[&[building::RULER, building::FIGURE, wiring::WIRE, environment::SHOW_PANEL], &[]], requests);
    controls.menu(ui, "Overlays", OVERLAYS, requests);
    show_looks(ui, controls, requests);
}

const OVERLAYS: &[&[Action]] = &[
    &[GRID, ZONE_BORDERS, CONTOURS, SLOPES],
    &[environment::LAMP_ICONS, wiring::GAMEPLAY_ICONS, wiring::WIRES],
    &[navmesh::NAVMESH, land::LIMITS_OVERLAY, land::REACH_OVERLAY],
];

/// The menu at the end of the toolbar.
pub fn show_all(ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
    controls.items(ui, OVERLAYS, requests);
    ui.separator();
    show_looks(ui, controls, requests);
}

fn show_looks(ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
    controls.menu(ui, "View mode", &[environment::VIEW_MODES], requests);
    controls.items(ui, &[&[environment::NEUTRAL_LIGHT, COVER, ANIMATIONS, HIGH_QUALITY]], requests);
}
