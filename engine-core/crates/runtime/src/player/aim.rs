//! What a player is looking at.

use engine_base::space::Bounds;
use engine_level::prelude::*;
use glam::DVec3;

use crate::physics::Solids;
use crate::world::World;

const FURTHEST: f64 = 400.0;
/// Solids are gathered for this many units of the way at a time.
const STRETCH: f64 = 8.0;
/// The ground is felt for at these steps.
const STEP: f64 = 0.125;

/// Where a line of sight meets the ground, from above or from a cave, or something solid.
pub fn spot_ahead(world: &World, eye: DVec3, direction: DVec3) -> Option<DVec3> {
    let is_under_ground = |point: DVec3| world.ground_height(point).map(|ground| ground > point.y);
    for stretch in 0..(FURTHEST / STRETCH) as u32 {
        let from = eye + direction * f64::from(stretch) * STRETCH;
        let area = Bounds::around([from, from + direction * STRETCH]).grown(STEP);
        let to_solid = world.within(area).cast(from, direction, |_| true).filter(|distance| *distance <= STRETCH);
        let crosses_ground = |distance: &f64| {
            let sides = [*distance - STEP, *distance].map(|own| is_under_ground(from + direction * own));
            matches!(sides, [Some(before), Some(after)] if before != after)
        };
        let to_ground = (1..=(STRETCH / STEP) as u32).map(|step| f64::from(step) * STEP).find(crosses_ground);
        if let Some(distance) = to_solid.into_iter().chain(to_ground).reduce(f64::min) {
            return Some(from + direction * distance);
        }
    }
    None
}
