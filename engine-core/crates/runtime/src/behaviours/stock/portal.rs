//! Sends a player who comes within `Radius`, and has what it `Needs`, to a `Zone`, and there to `At`.

use engine_map::project::Project;
use engine_map::syntax::name::same_word;
use engine_map::syntax::number;
use engine_map::{Name, Object};
use glam::DVec2;

use super::definition::Stock;
use super::shared::{KEY, NEEDS, SPENDS};
use super::teleport;
use crate::behaviours::property::{NOT_NEGATIVE, StockProperty};
use crate::behaviours::spawning::{Spawning, property_values};
use crate::volume::Volume;
use crate::wiring::{Connections, Destination, Lock, Part, Role};
use crate::world::{ActorBuilder, ActorId, World};

const NAME: &str = "portal";
/// The property that says where a portal leads.
pub const DESTINATION: &str = "Zone";
const RADIUS: StockProperty = StockProperty::number("Radius", 1.0, NOT_NEGATIVE, "How near the player must come");

pub const STOCK: Stock = Stock {
    events: &["sent", Lock::REFUSED],
    actions: &["send"],
    properties: &[RADIUS, NEEDS, SPENDS, KEY],
    goes_by_name: true,
    read,
    make,
    ..Stock::named(NAME)
};

/// A portal has its destination loaded while the player is this near.
const PRELOAD_DISTANCE: f64 = 40.0;

fn read(spawning: &Spawning<'_>, _: &Connections, part: &mut Part) {
    let named = spawning.number(DESTINATION).and_then(zone_number);
    let Some(zone) = named.filter(|number| spawning.level.map.zone_numbered(*number).is_some()) else {
        return spawning.warn("its Zone is not the number of a zone");
    };
    let at = match spawning.numbers("At").as_deref() {
        None => None,
        Some(&[x, z]) => Some(DVec2::new(x, z)),
        Some(_) => {
            spawning.warn("its At must be an X and a Z");
            None
        }
    };
    part.sensor = Some(Volume::sphere(part.home.location, RADIUS.amount(spawning)));
    teleport::lead_to(spawning, part, Destination::InZone(zone, at));
}

fn make(_: &Spawning<'_>, part: &Part, actor: ActorBuilder) -> ActorBuilder {
    let Role::Transport(Destination::InZone(zone, _)) = part.role else { return actor };
    actor.behaviour(move |me: ActorId, world: &mut World, _| {
        if world.towards_player(me).is_some_and(|offset| offset.length() <= PRELOAD_DISTANCE) {
            world.expect_player_in(zone);
        }
    })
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
