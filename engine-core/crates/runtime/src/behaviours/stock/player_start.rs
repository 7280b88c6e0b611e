//! Marks where the player starts, and is not drawn in play.

use engine_level::Level;
use engine_map::syntax::name::same_word;
use engine_map::{Name, Object, Zone};

use super::definition::Stock;
use crate::wiring::Role;
use crate::world::Component;

const NAME: &str = "player_start";

pub const STOCK: Stock = Stock {
    goes_by_name: true,
    read: |_, _, part| part.role = Role::Absent,
    make: |_, _, actor| actor.with_root(|_| Component::empty()),
    ..Stock::named(NAME)
};

/// A zone's first object whose type has the behaviour `player_start`.
pub fn player_start<'a>(level: &Level, zone: &'a Zone) -> Option<Object<'a>> {
    let types: Vec<_> = zone.object_types().iter().filter(|name| is_player_start(level, name)).collect();
    if types.is_empty() {
        return None;
    }
    zone.objects().find(|object| types.contains(&object.type_name()))
}

/// Whether a type has this behaviour, or has no other and is named after it.
pub fn is_player_start(level: &Level, type_name: &Name) -> bool {
    let behaviour = level.project.object_type(type_name).and_then(|listed| listed.behaviour.as_deref());
    same_word(behaviour.unwrap_or(level.project.current_name(type_name).as_str()), NAME)
}
