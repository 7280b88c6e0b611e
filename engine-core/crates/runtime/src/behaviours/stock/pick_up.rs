//! Spins, and goes when the player comes within `Radius`, adding its `Worth` to their count of its type.

use engine_map::project::Collision;

use super::proximity::is_player_within;
use super::spin;
use crate::behaviours::spawning::Spawning;
use crate::world::{ActorBuilder, ActorId, Event, World};

pub const NAME: &str = "pick_up";

pub fn make(spawning: &Spawning<'_>, actor: ActorBuilder) -> ActorBuilder {
    let name = spawning.level.project.current_name(spawning.object.type_name()).to_string();
    let worth = spawning.number("Worth").unwrap_or(1.0);
    let radius = spawning.number("Radius").unwrap_or(1.2);
    let actor = spin::make(spawning, actor).with_root(|root| root.solid(Collision::None));
    actor.behaviour(move |me: ActorId, world: &mut World, _| {
        if is_player_within(world, me, radius) {
            world.add_to_count(&name, worth);
            world.send(Event::PickedUp { name: name.clone(), worth });
            world.destroy(me);
        }
    })
}
