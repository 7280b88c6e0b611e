//! The switches and steps that the tools go by.

use editor_edit::commands::tidy;
use serde::{Deserialize, Serialize};

use super::land_options::LandOptions;

/// The options of all tools. They are stored in the settings, so their names must not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolOptions {
    pub snap: bool,
    pub grid_step: f64,
    /// The step that turns snap to, in degrees.
    pub angle_step: f64,
    pub scale_step: f64,
    /// A piece of a kit clicks onto the pieces near it.
    pub snap_to_pieces: bool,
    pub snap_to_vertices: bool,
    /// Lamps then cannot be clicked either. Those that are selected keep their icons.
    pub hides_lamp_icons: bool,
    /// The same for markers, triggers, routes and the like.
    pub hides_gameplay_icons: bool,
    /// The wires, references and routes of the selection are drawn even so.
    pub hides_wires: bool,
    /// A dragged object goes onto whatever is under the pointer.
    pub snap_to_surfaces: bool,
    /// How far the work height steps.
    pub storey_height: f64,
    pub local_axes: bool,
    /// Several objects turn and scale each about its own origin, not about their middle.
    pub own_origins: bool,
    pub place_on_objects: bool,
    pub place_along_slope: bool,
    pub random_yaw: bool,
    pub random_scale: bool,
    /// The least and the greatest random scale.
    pub scale_range: [f64; 2],
    pub land: LandOptions,
}

impl Default for ToolOptions {
    fn default() -> Self {
        Self {
            snap: false,
            grid_step: 1.0,
            angle_step: 15.0,
            scale_step: 0.1,
            snap_to_pieces: true,
            snap_to_vertices: false,
            hides_lamp_icons: false,
            hides_gameplay_icons: false,
            hides_wires: true,
            snap_to_surfaces: false,
            storey_height: 4.0,
            local_axes: false,
            own_origins: false,
            place_on_objects: true,
            place_along_slope: false,
            random_yaw: false,
            random_scale: false,
            scale_range: [0.8, 1.25],
            land: LandOptions::default(),
        }
    }
}

impl ToolOptions {
    /// The steps that a gesture snaps to. Holding Ctrl inverts the switch.
    pub(crate) fn snapping(&self, is_inverted: bool) -> Snapping {
        let step = |step: f64| SnapStep(if self.snap != is_inverted { step } else { 0.0 });
        Snapping { grid: step(self.grid_step), angle: step(self.angle_step.to_radians()), scale: step(self.scale_step) }
    }

    /// How far an arrow key moves.
    pub fn nudge(&self) -> f64 {
        if self.snap { self.grid_step } else { 0.1 }
    }
}

/// The steps that one gesture snaps to.
#[derive(Clone, Copy)]
pub(crate) struct Snapping {
    pub grid: SnapStep,
    pub angle: SnapStep,
    pub scale: SnapStep,
}

/// A step to snap to. One that is no more than 0 does not snap.
#[derive(Clone, Copy)]
pub(crate) struct SnapStep(f64);

impl SnapStep {
    /// The nearest multiple of the step. `None` if it does not snap.
    pub fn nearest(self, value: f64) -> Option<f64> {
        if self.0 > 0.0 { Some((value / self.0).round() * self.0) } else { None }
    }

    /// Rounds a value to a step, or else to a twentieth of a unit.
    pub fn or_twentieth(self, value: f64) -> f64 {
        self.nearest(value).unwrap_or((value * 20.0).round() / 20.0)
    }

    /// Rounds a distance from `start` so that it ends on a step, or else so that it has no more than three decimals.
    pub fn distance(self, start: f64, by: f64) -> f64 {
        match self.nearest(start + by) {
            Some(end) => end - start,
            None => tidy(by),
        }
    }

    /// Rounds an angle to a step, or else to a tenth of a degree.
    pub fn angle(self, radians: f64) -> f64 {
        self.nearest(radians).unwrap_or(((radians.to_degrees() * 10.0).round() / 10.0).to_radians())
    }
}
