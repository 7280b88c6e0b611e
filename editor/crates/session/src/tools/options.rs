//! The switches and steps that the tools go by.

use serde::{Deserialize, Serialize};

use super::land_options::LandOptions;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolOptions {
    pub snap: bool,
    pub grid_step: f64,
    /// In degrees.
    pub angle_step: f64,
    pub scale_step: f64,
    pub local_axes: bool,
    /// Several objects turn and scale each about its own origin, not about their middle.
    pub own_origins: bool,
    pub place_on_objects: bool,
    pub place_along_slope: bool,
    pub random_yaw: bool,
    pub random_scale: bool,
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
    /// Holding Ctrl inverts the switch.
    pub fn snapping(&self, ctrl: bool) -> Snapping {
        let step = |step: f64| Step(if self.snap != ctrl { step } else { 0.0 });
        Snapping { grid: step(self.grid_step), angle: step(self.angle_step.to_radians()), scale: step(self.scale_step) }
    }

    /// How far an arrow key moves.
    pub fn nudge(&self) -> f64 {
        if self.snap { self.grid_step } else { 0.1 }
    }
}

#[derive(Clone, Copy)]
pub struct Snapping {
    pub grid: Step,
    pub angle: Step,
    pub scale: Step,
}

/// No more than 0 is no snapping.
#[derive(Clone, Copy)]
pub struct Step(f64);

impl Step {
    /// `None` if it does not snap.
    pub fn nearest(self, value: f64) -> Option<f64> {
        (self.0 > 0.0).then(|| (value / self.0).round() * self.0)
    }

    /// A distance from `start` that ends on a step, or else has no more than three decimals.
    pub fn distance(self, start: f64, by: f64) -> f64 {
        self.nearest(start + by).map_or(editor_edit::commands::tidy(by), |end| end - start)
    }

    /// Radians on a step, or else on a tenth of a degree.
    pub fn angle(self, radians: f64) -> f64 {
        self.nearest(radians).unwrap_or(((radians.to_degrees() * 10.0).round() / 10.0).to_radians())
    }
}
