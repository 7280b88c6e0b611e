//! Spins, and goes when the player comes within `Radius`, adding its `Worth` to their count of its type.

use engine_map::Name;
use engine_map::project::Collision;

use super::definition::Stock;
use super::spin;
use crate::behaviours::property::{ANY, NOT_NEGATIVE, StockProperty};
use crate::behaviours::spawning::Spawning;
use crate::volume::Volume;
use crate::wiring::{Connections, Context, Device, Effect, Part, Role, Touch};
use crate::world::{ActorBuilder, ActorId, World};

const WORTH: StockProperty = StockProperty::number("Worth", 1.0, ANY, "How much it adds to the count of its type");
const RADIUS: StockProperty = StockProperty::number("Radius", 1.2, NOT_NEGATIVE, "How near the player must come");

pub const STOCK: Stock = Stock {
    events: &["taken"],
    properties: &[WORTH, RADIUS, spin::SPEED],
    goes_by_name: true,
    read,
    make,
    ..Stock::named("pick_up")
};

struct PickUp {
    count: Name,
    worth: f64,
}

fn read(spawning: &Spawning<'_>, _: &Connections, part: &mut Part) {
    let count = spawning.level.project.current_name(spawning.object.type_name()).clone();
    let worth = WORTH.amount(spawning);
    part.sensor = Some(Volume::sphere(part.home.location, RADIUS.amount(spawning)));
    part.role = Role::PickUp { count: count.clone(), worth };
    part.device = Box::new(PickUp { count, worth });
}

fn make(spawning: &Spawning<'_>, _: &Part, actor: ActorBuilder) -> ActorBuilder {
    let speed = spin::SPEED.amount(spawning);
    let actor = actor.with_root(|root| root.solid(Collision::None));
    actor.behaviour(move |me: ActorId, world: &mut World, seconds: f64| spin::turn(world, me, speed * seconds))
}

impl Device for PickUp {
    fn touch(&self, context: &mut Context<'_>, touch: Touch) {
        if touch != Touch::Leave {
            context.flags.is_gone = true;
            context.flags.was_taken = true;
            context.set_count(&self.count, context.count(&self.count) + self.worth);
            context.cause(Effect::PickedUp { count: self.count.clone(), worth: self.worth });
            context.fire("taken");
        }
    }
}
