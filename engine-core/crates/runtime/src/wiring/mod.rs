//! The logic of a level: what its wires and stock behaviours do, with no actors and no physics.
//!
//! A [`Circuit`] is what the map says: its [`Connections`], and a [`Part`] for each object. A part's [`Device`] answers
//! actions and the player. [`Logic`] runs a circuit. It holds the `State` of each object, the player's counts and a
//! queue of what is due, and reports what the world must do as [`Effect`]s.
//!
//! None of that belongs to a zone, so it goes on while zones sleep. The proof runs this same logic, so the two cannot
//! disagree about what a wire does.

mod cast;
mod circuit;
mod connections;
mod effect;
mod lock;
mod logic;
mod machine;
mod mark;
mod part;
pub mod signals;
mod state;

pub use cast::Cast;
pub use circuit::Circuit;
pub use connections::{Connection, Connections, TEMPLATE, is_spawner, template_of};
pub use effect::{Destination, Effect, Instigator};
pub use lock::{Key, Lock};
pub use logic::{Logic, Touching};
pub use machine::{Alarm, Context, Pending, Touch};
pub use mark::{Contact, Mark};
pub use part::{Device, Part, REACH, Role, is_in_sight};
pub use state::{Flags, State};
