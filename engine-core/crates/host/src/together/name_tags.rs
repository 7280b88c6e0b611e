//! The other players' names, above their heads.

use engine_runtime::Participant;
use glam::DVec3;

use super::colours::player_colour;
use crate::caption::tag;
use crate::world_painter::WorldPainter;

/// How far above a player's feet their name stands.
const HEIGHT: f64 = 2.05;
/// The distance at which a name begins to fade.
const CLEAR_WITHIN: f64 = 30.0;
/// The distance at which it is gone.
const SEEN_WITHIN: f64 = 120.0;

pub fn paint(world: &WorldPainter<'_>, participants: &[Participant]) {
    let distance = |other: &Participant| other.feet.distance(world.camera.eye);
    let mut others: Vec<_> = participants.iter().filter(|other| !other.is_own && other.is_in_same_world).collect();
    // The nearest is painted last, over the rest.
    others.sort_by(|one, other| distance(other).total_cmp(&distance(one)));
    for other in others {
        let opacity = ((SEEN_WITHIN - distance(other)) / (SEEN_WITHIN - CLEAR_WITHIN)).min(1.0) as f32;
        if opacity > 0.0
            && let Some(at) = world.project(other.feet + DVec3::Y * HEIGHT)
        {
            tag(world.painter, at, &other.name, player_colour(other.id), opacity);
        }
    }
}
