//! What the objects have noticed of a player in one update.

use engine_map::ObjectId;
use glam::DVec3;

use crate::stature::{BODY_HEIGHT, CHEST_HEIGHT};
use crate::volume::Volume;
use crate::wiring::{Part, REACH};

/// Something that is near enough to be used.
pub struct Usable {
    pub object: ObjectId,
    /// From the player's chest to the nearest point of it, and to its middle.
    pub nearest: DVec3,
    pub middle: DVec3,
}

#[derive(Default)]
pub struct Senses {
    /// How far the player has come in this step.
    pub stride: DVec3,
    pub is_in_the_air: bool,
    /// Whether they were put where they are at once.
    pub has_appeared: bool,
    /// The objects whose sensors they are in.
    pub inside: Vec<ObjectId>,
    pub within_reach: Vec<Usable>,
    /// How far a platform has taken them.
    pub carried_by: DVec3,
    /// The platform that they are on, with where it was before that move.
    pub platform: Option<(ObjectId, DVec3)>,
}

impl Senses {
    /// Has a part notice a player whose feet are at some point, as seen from its home.
    pub fn notice(&mut self, part: &Part, feet: DVec3) {
        let chest = feet + DVec3::Y * CHEST_HEIGHT;
        // The way that they came counts too, or a runner could step over a thin trigger.
        let is_in = |sensor: &Volume| {
            let ran_through = || {
                sensor.meets_line(chest - self.stride, chest)
                    && !sensor.meets_line(chest - self.stride, chest - self.stride)
            };
            sensor.meets_line(feet, feet + DVec3::Y * BODY_HEIGHT) || ran_through()
        };
        if part.sensor.as_ref().is_some_and(is_in) {
            self.inside.push(part.id);
        }
        if part.prompt.is_some() {
            let nearest = part.body.nearest(chest) - chest;
            if nearest.length() <= REACH {
                self.within_reach.push(Usable { object: part.id, nearest, middle: part.body.centre() - chest });
            }
        }
    }
}
