//! Which of the things within the player's reach they are offered.

use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_map::ObjectId;
use glam::DVec3;

use crate::physics::Obstacles;
use crate::stature::CHEST_HEIGHT;
use crate::wiring::{REACH, is_in_sight};
use crate::world::{Senses, World};

/// How many units further something may be, for each radian that it is nearer to where the player looks.
const WEIGHT_OF_GAZE: f64 = 2.0;

/// The object that the player would use now. Nothing can be used through a wall.
pub fn offered(world: &World, senses: &Senses, feet: DVec3, gaze: DVec3) -> Option<ObjectId> {
    let chest = feet + DVec3::Y * CHEST_HEIGHT;
    let mut ranked = Vec::new();
    for usable in senses.within_reach.iter().filter(|usable| world.logic.flags(usable.object).is_active()) {
        let area = Bounds::around([chest]).grown(REACH);
        let others = Obstacles::of_objects(world, area, |object| object != Some(usable.object));
        if is_in_sight(usable.nearest, |direction| others.cast(chest, direction, |_| true)) {
            let angle = usable.middle.try_normalize().map_or(0.0, |direction| direction.angle_between(gaze));
            ranked.push((usable.nearest.length() + WEIGHT_OF_GAZE * angle, usable.object));
        }
    }
    ranked.into_iter().min_by(|left, right| left.0.total_cmp(&right.0).then(left.1.cmp(&right.1))).map(|(_, own)| own)
}
