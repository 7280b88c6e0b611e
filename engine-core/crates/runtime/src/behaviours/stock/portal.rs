//! Sends a player who comes within `Radius`, and has what it `Needs`, to a `Zone`, and there to `At`.

use engine_map::project::Project;
use engine_map::syntax::name::same_word;
use engine_map::syntax::number;
use engine_map::{Name, Object};
use glam::DVec2;

use super::lock::Lock;
use super::proximity::is_player_within;
use crate::behaviours::spawning::{Spawning, property_values};
use crate::world::{ActorBuilder, ActorId, Behaviour, World};

pub const NAME: &str = "portal";
/// The property that says where a portal leads.
pub const DESTINATION: &str = "Zone";

/// A portal has its destination loaded while the player is this near.
const PRELOAD_DISTANCE: f64 = 40.0;

struct Portal {
    zone: u32,
    /// The X and Z to arrive at, counted from that zone's centre.
    at: Option<DVec2>,
    lock: Lock,
    radius: f64,
    was_player_inside: bool,
}

pub fn make(spawning: &Spawning<'_>, actor: ActorBuilder) -> ActorBuilder {
    let named = spawning.number(DESTINATION).and_then(zone_number);
    let Some(zone) = named.filter(|number| spawning.level.map.zone_numbered(*number).is_some()) else {
        spawning.warn("its Zone is not the number of a zone");
        return actor;
    };
    let at = match spawning.numbers("At").as_deref() {
        None => None,
        Some(&[x, z]) => Some(DVec2::new(x, z)),
        Some(_) => {
            spawning.warn("its At must be an X and a Z");
            None
        }
    };
    let lock = Lock::of(spawning);
    let radius = spawning.number("Radius").unwrap_or(1.0);
    // One who arrives in a portal must step out of it before it works.
    actor.behaviour(Portal { zone, at, lock, radius, was_player_inside: true })
}

impl Behaviour for Portal {
    fn update(&mut self, me: ActorId, world: &mut World, _: f64) {
        if is_player_within(world, me, PRELOAD_DISTANCE) {
            world.expect_player_in(self.zone);
        }
        let is_player_inside = is_player_within(world, me, self.radius);
        if is_player_inside && !self.was_player_inside {
            match self.lock.refusal(world) {
                Some(refusal) => world.send(refusal),
                None => world.send_player_to(self.zone, self.at),
            }
        }
        self.was_player_inside = is_player_inside;
    }
}

/// Whether a type is named after this behaviour, or has it.
pub fn is_portal(project: &Project, type_name: &Name) -> bool {
    let behaviour = project.object_type(type_name).and_then(|listed| listed.behaviour.as_deref());
    same_word(project.current_name(type_name).as_str(), NAME) || behaviour.is_some_and(|name| same_word(name, NAME))
}

/// The number of the zone that an object leads to, if it is a stock portal that names one.
pub fn destination(project: &Project, object: Object<'_>) -> Option<u32> {
    if !is_portal(project, object.type_name()) {
        return None;
    }
    let values = property_values(project, &object, DESTINATION)?;
    zone_number(number::parse(values.first()?)?)
}

fn zone_number(number: f64) -> Option<u32> {
    let whole = number as u32;
    (f64::from(whole) == number).then_some(whole)
}
