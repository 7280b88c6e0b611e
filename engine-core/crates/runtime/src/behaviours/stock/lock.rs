//! What the player must have picked up to pass: `Needs = coin; 5;`, or `Needs = key;` for one.

use engine_map::Name;
use engine_map::project::needs::{self, NEEDS};

use crate::behaviours::spawning::Spawning;
use crate::world::{Event, World};

pub enum Lock {
    Open,
    Needs { type_name: String, amount: f64 },
}

impl Lock {
    /// Reads an object's `Needs`.
    pub fn of(spawning: &Spawning<'_>) -> Self {
        let values = spawning.values(NEEDS).unwrap_or_default();
        let (names, amounts) = needs::parts(&values);
        if names.len() > 1 || amounts.len() > names.len() {
            spawning.warn("its Needs must be one type, and how many");
        }
        let Some(name) = names.first() else { return Self::Open };
        Self::Needs {
            type_name: spawning.level.project.current_name(&Name::new(name)).to_string(),
            amount: amounts.first().copied().unwrap_or(1.0),
        }
    }

    /// The event that says what the player lacks, or `None` if they may pass.
    pub fn refusal(&self, world: &World) -> Option<Event> {
        let Self::Needs { type_name, amount } = self else { return None };
        let lacking = amount - world.count(type_name);
        if lacking > 0.0 { Some(Event::Locked { name: type_name.clone(), lacking }) } else { None }
    }
}
