//! The behaviours that every game has, one to a file.
//!
//! To add one, write a module with a `STOCK`, and list it in [`ALL`]. `relay` is the shortest example of one that
//! answers wires, and `spin` of one that moves its actor. `shared` has the properties that several of them read.

mod button;
mod checkpoint;
mod counter;
mod definition;
mod door;
mod goal;
mod hazard;
mod lever;
mod message;
pub mod mover;
pub mod patrol;
mod pick_up;
pub mod player_start;
pub mod portal;
mod relay;
pub mod shared;
mod sign;
mod spin;
mod teleport;
mod timer;
mod trigger;

use engine_map::syntax::name::same_word;

pub use definition::Stock;

/// Every stock behaviour, in the order in which the editor offers them.
pub const ALL: &[Stock] = &[
    player_start::STOCK,
    spin::STOCK,
    pick_up::STOCK,
    door::STOCK,
    patrol::STOCK,
    portal::STOCK,
    lever::STOCK,
    button::STOCK,
    mover::STOCK,
    sign::STOCK,
    trigger::STOCK,
    hazard::STOCK,
    checkpoint::STOCK,
    teleport::STOCK,
    goal::STOCK,
    counter::STOCK,
    timer::STOCK,
    relay::STOCK,
    message::STOCK,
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

pub fn named(behaviour: &str) -> Option<&'static Stock> {
    ALL.iter().find(|stock| same_word(stock.name, behaviour))
}

/// The behaviour that a type has merely by having this name.
pub fn by_type_name(name: &str) -> Option<&'static Stock> {
    named(name).filter(|stock| stock.goes_by_name)
}
