//! What the player passes while a lift or a platform carries them, where the navmesh has no floor.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_map::ObjectId;
use glam::{DVec3, Vec3Swizzles};

use super::relevance::Relevance;
use crate::stature::BODY_HEIGHT;
use crate::volume::BoxIndex;
use crate::wiring::{Contact, Mark, Part, Role};

/// How many stretches a ride is tried in.
const STRETCHES: u32 = 200;

pub struct Rides(BTreeMap<ObjectId, Vec<Mark>>);

impl Rides {
    pub fn of(parts: &[Arc<Part>], relevance: &Relevance) -> Self {
        let is_passed = |part: &&Arc<Part>| {
            part.sensor.is_some() && matches!(part.role, Role::PickUp { .. } | Role::Trigger | Role::Checkpoint)
        };
        let passed = parts.iter().filter(is_passed).cloned().collect();
        let index = BoxIndex::new(passed, |part: &Arc<Part>| part.sensor.unwrap_or(part.body).bounds());
        let movers = parts.iter().filter(|part| part.role == Role::Mover);
        Self(movers.map(|mover| (mover.id, marks_along(mover, &index, relevance))).collect())
    }

    pub fn marks_of(&self, mover: ObjectId) -> &[Mark] {
        self.0.get(&mover).map_or(&[], Vec::as_slice)
    }
}

/// The sensors that a rider meets in the middle of a deck. What can do them no harm, they also step aside for.
fn marks_along(mover: &Part, index: &BoxIndex<Arc<Part>>, relevance: &Relevance) -> Vec<Mark> {
    let feet_at = |stretch: u32| {
        let pose = mover.device.pose(mover.home, f64::from(stretch) / f64::from(STRETCHES));
        mover.deck(false) + pose.location - mover.home.location
    };
    let deck = mover.body.bounds();
    let leeway = (deck.max - deck.min).xz().min_element() / 2.0;
    let ends = [0, STRETCHES].map(feet_at);
    let mut met = Vec::new();
    for stretch in 0..STRETCHES {
        let [from, to] = [stretch, stretch + 1].map(feet_at);
        let head = DVec3::Y * BODY_HEIGHT;
        for part in index.near(Bounds::around([from, to, from + head, to + head]).grown(leeway)) {
            let Some(sensor) = part.sensor else { continue };
            let aside = (sensor.centre() - from).with_y(0.0).clamp_length_max(leeway);
            let aside = if relevance.is_sprung_by_touch(part) { DVec3::ZERO } else { aside };
            // What is at an end is on the navmesh, and is met there.
            let is_at_an_end = ends.iter().any(|feet| sensor.meets_line(*feet, *feet + head));
            if !is_at_an_end && sensor.meets_line(from + aside, to + aside + head) {
                met.push(Mark { object: part.id, contact: Contact::Inside });
            }
        }
    }
    met.sort_unstable();
    met.dedup();
    met
}
