//! The properties that several behaviours have.

use engine_level::prelude::*;
use engine_map::Name;
use engine_map::project::Collision;
use engine_map::project::needs;
use engine_map::syntax::relation::NAME;

use crate::behaviours::property::StockProperty;
use crate::behaviours::spawning::Spawning;
use crate::stature::BODY_RADIUS;
use crate::volume::Volume;
use crate::wiring::{Key, Lock, Part, signals};

pub const STARTS_HIDDEN: StockProperty =
    StockProperty::flag(signals::STARTS_HIDDEN, false, "It is not there until a wire shows or spawns it");
pub const STARTS_DISABLED: StockProperty =
    StockProperty::flag("StartsDisabled", false, "It ignores the player, and fires no wires, until one enables it");
pub const PROMPT: StockProperty =
    StockProperty::text("Prompt", "", "What the player is offered, such as: Ring the bell");
pub const NEEDS: StockProperty =
    StockProperty::text(needs::NEEDS, "", "A count that the player must have, such as: coin 5");
pub const SPENDS: StockProperty = StockProperty::flag("Spends", false, "What it needs is used up, the first time");
pub const KEY: StockProperty = StockProperty::object("Key", "The one pick-up that the player must have taken");
pub const STARTS_STOPPED: StockProperty =
    StockProperty::flag("StartsStopped", false, "It waits for a wire to start it");
pub const SHAPE: StockProperty =
    StockProperty::choice("Shape", &["box", "sphere", "none"], "Where it notices the player. Its Scale is its size");

/// Reads `Needs`, `Spends` and `Key`.
pub fn lock(spawning: &Spawning<'_>) -> Lock {
    let values = spawning.values(NEEDS.name).unwrap_or_default();
    let (names, amounts) = needs::parts(&values);
    if names.len() > 1 || amounts.len() > names.len() {
        spawning.warn("its Needs must be one type, and how many");
    }
    let count = names.first().map(|name| spawning.level.project.current_name(&Name::new(name)).clone());
    let key = KEY.uid(spawning).map(|_| {
        let object = KEY.target(spawning);
        let name = object.map(|own| own.property(NAME).map_or(own.type_name().to_string(), |name| name.join("; ")));
        Key { object: object.map(|own| own.id()), name: name.unwrap_or("key".to_owned()) }
    });
    Lock {
        needs: count.map(|count| (count, amounts.first().copied().unwrap_or(1.0))),
        spends: SPENDS.is_set(spawning),
        key,
    }
}

/// What the player is offered: the object's own `Prompt`, or else the usual one.
pub fn prompt(spawning: &Spawning<'_>, usual: &str) -> Option<String> {
    Some(PROMPT.words(spawning)).filter(|own| !own.is_empty()).or(Some(usual.to_owned()))
}

/// Where an object with a `Shape` notices the player. A solid model's box is grown, since the player cannot enter that.
pub fn volume(spawning: &Spawning<'_>, part: &Part) -> Option<Volume> {
    let shape = SHAPE.words(spawning);
    let listed = spawning.level.project.object_type(spawning.object.type_name());
    let is_solid = listed.is_none_or(|listed| listed.collision != Collision::None);
    let volume = Volume::new(part.body.matrix(), shape == "sphere");
    match shape.as_str() {
        "none" => None,
        _ if spawning.level.is_built_in(&spawning.object) || !is_solid => Some(volume),
        _ => Some(volume.grown(BODY_RADIUS + 0.2)),
    }
}
