//! The behaviours that every game has, one to a file.
//!
//! To add one, write a module with a `NAME` and a `make` function, and list it in [`ALL`]. `spin` is the shortest
//! example. `lock` and `proximity` are parts that several of them share.

mod door;
mod lock;
mod patrol;
mod pick_up;
pub mod player_start;
pub mod portal;
mod proximity;
mod spin;

use engine_map::syntax::name::same_word;

use super::spawning::Spawning;
use crate::world::ActorBuilder;

/// Every stock behaviour, in the order in which the editor offers them.
pub const ALL: &[StockBehaviour] = &[
    StockBehaviour { name: player_start::NAME, make: player_start::make },
    StockBehaviour { name: spin::NAME, make: spin::make },
    StockBehaviour { name: pick_up::NAME, make: pick_up::make },
    StockBehaviour { name: door::NAME, make: door::make },
    StockBehaviour { name: patrol::NAME, make: patrol::make },
    StockBehaviour { name: portal::NAME, make: portal::make },
];

/// The names that a type's `behaviour` can have in any game.
pub const STOCK_BEHAVIOURS: &[&str] = &{
    // A constant cannot use an iterator.
    let mut names = [""; ALL.len()];
    let mut index = 0;
    while index < ALL.len() {
        names[index] = ALL[index].name;
        index += 1;
    }
    names
};

pub struct StockBehaviour {
    /// What `project.toml` calls it.
    pub name: &'static str,
    /// Finishes the actor of an object that has it.
    pub make: fn(&Spawning<'_>, ActorBuilder) -> ActorBuilder,
}

pub fn is_stock(behaviour: &str) -> bool {
    STOCK_BEHAVIOURS.iter().any(|stock| same_word(stock, behaviour))
}
