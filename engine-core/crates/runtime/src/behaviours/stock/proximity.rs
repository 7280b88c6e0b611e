//! How near the player is to an actor.

use crate::physics::BODY_HEIGHT;
use crate::world::{ActorId, World};

/// Whether any part of the player, from the feet to the head, is within some distance of an actor's origin.
pub fn is_player_within(world: &World, actor: ActorId, distance: f64) -> bool {
    let Some(to_feet) = world.towards_player(actor) else { return false };
    let nearest_height = 0.0_f64.clamp(to_feet.y, to_feet.y + BODY_HEIGHT);
    to_feet.with_y(nearest_height).length() <= distance
}
