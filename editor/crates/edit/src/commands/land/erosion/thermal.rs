//! Thermal erosion: whatever is steeper than loose stones can lie slides down, and leaves scree.

use glam::{DVec2, IVec2};

use crate::commands::land::field::{Field, NEIGHBOURS};

/// The share of an excess that moves to one neighbour in a round. More would overshoot.
const RATE: f32 = 0.11;

/// `cell` is the size of a cell, and `degrees` the steepest slope that stays. No soil moves to or from a NaN.
pub fn erode(field: &mut Field, cell: DVec2, degrees: f64, rounds: u32) {
    let limits = NEIGHBOURS.map(|step| {
        let step = IVec2::from(step);
        (step, ((step.as_dvec2() * cell).length() * degrees.to_radians().tan()) as f32)
    });
    for _ in 0..rounds {
        *field = Field::from_fn(field.size(), |at| {
            let own = field.get(at.as_ivec2());
            let gain = |(step, limit): &(IVec2, f32)| {
                let rise = field.get(at.as_ivec2() + *step) - own;
                if rise.abs() > *limit { rise - limit.copysign(rise) } else { 0.0 }
            };
            own + limits.iter().map(gain).sum::<f32>() * RATE
        });
    }
}
