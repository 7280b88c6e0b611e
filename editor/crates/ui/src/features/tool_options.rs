//! What the tools have in common: cancelling, snapping and the choice of axes.

use editor_session::document::SelectionChange;
use eframe::egui::{self, Key};
use egui_material_icons::icons;

use crate::workbench::keys::{alt, plain, shift};
use crate::workbench::{Action, Group, OptionStrip, Registry};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[
        CANCEL,
        SNAP,
        SNAP_TO_PIECES,
        SNAP_TO_VERTICES,
        SNAP_TO_SURFACES,
        ALONG_NORMAL,
        LOCAL_AXES,
        OWN_ORIGINS,
    ]);
}

/// A gesture in progress is cancelled before this is reached, as it is by any action of its group.
pub const CANCEL: Action = Action::new(Group::Edit, "Cancel", "Cancel, leave the group or deselect", |workbench| {
    if !workbench.toolbox.activate_default() {
        // With no group open, this selects nothing.
        workbench.session.change_selection(SelectionChange::Leave);
    }
})
.found_by("none escape")
.keys(&[plain(Key::Escape)]);

pub const SNAP: Action =
    Action::new(Group::Tools, "ToggleSnap", "Snap", |workbench| workbench.settings.tools.snap ^= true)
        .found_by("grid increment magnet snapping")
        .keys(&[plain(Key::S)])
        .on_when(|workbench| workbench.settings.tools.snap)
        .keeps_gesture_when(|_| true);

pub const SNAP_TO_PIECES: Action =
    Action::new(Group::Tools, "ToggleSnapToPieces", "Snap piece to piece", |workbench| {
        workbench.settings.tools.snap_to_pieces ^= true
    })
    .found_by("socket modular kit snapping")
    .keys(&[shift(Key::S)])
    .on_when(|workbench| workbench.settings.tools.snap_to_pieces)
    .keeps_gesture_when(|_| true);

pub const SNAP_TO_VERTICES: Action =
    Action::new(Group::Tools, "ToggleSnapToVertices", "Snap vertex to vertex", |workbench| {
        workbench.settings.tools.snap_to_vertices ^= true
    })
    .found_by("snapping")
    .keys(&[shift(Key::V)])
    .on_when(|workbench| workbench.settings.tools.snap_to_vertices);

pub const SNAP_TO_SURFACES: Action =
    Action::new(Group::Tools, "ToggleSnapToSurfaces", "Drag onto surfaces", |workbench| {
        workbench.settings.tools.snap_to_surfaces ^= true
    })
    .found_by("snap snapping face")
    .keys(&[alt(Key::S)])
    .on_when(|workbench| workbench.settings.tools.snap_to_surfaces)
    .keeps_gesture_when(|_| true);

pub const ALONG_NORMAL: Action = Action::new(Group::Tools, "ToggleAlongNormal", "Tilt with the surface", |workbench| {
    workbench.settings.tools.place_along_slope ^= true
})
.found_by("align normal slope")
.on_when(|workbench| workbench.settings.tools.place_along_slope)
.keeps_gesture_when(|_| true);

pub const LOCAL_AXES: Action = Action::new(Group::Tools, "ToggleLocalAxes", "Local axes", |workbench| {
    workbench.settings.tools.local_axes ^= true;
})
.found_by("world global space orientation")
.keys(&[plain(Key::T)])
.on_when(|workbench| workbench.settings.tools.local_axes);

pub const OWN_ORIGINS: Action =
    Action::new(Group::Tools, "ToggleOwnOrigins", "Each about its own origin", |workbench| {
        workbench.settings.tools.own_origins ^= true;
    })
    .found_by("individual origins pivot")
    .keys(&[plain(Key::O)])
    .on_when(|workbench| workbench.settings.tools.own_origins);

/// Draws the switch for snapping, and the step of the grid.
pub fn show_grid_snap(ui: &mut egui::Ui, strip: &mut OptionStrip<'_>) {
    strip.button(ui, SNAP, icons::ICON_GRID_ON, "Snap");
    OptionStrip::number(ui, &mut strip.options.grid_step, "Grid step", |field| field.range(0.001..=1e4).speed(0.05));
}

/// Draws the switches for snapping to what is in the map.
pub fn show_object_snap(ui: &mut egui::Ui, strip: &mut OptionStrip<'_>) {
    strip.button(ui, SNAP_TO_PIECES, icons::ICON_EXTENSION, "");
    strip.button(ui, SNAP_TO_VERTICES, icons::ICON_POLYLINE, "");
}

/// Draws the step that angles snap to.
pub fn show_angle_snap(ui: &mut egui::Ui, strip: &mut OptionStrip<'_>) {
    OptionStrip::number(ui, &mut strip.options.angle_step, "Angle step", |field| field.range(0.1..=180.0).suffix("°"));
}
