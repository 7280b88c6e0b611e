//! Which objects hold others up.
//!
//! A **unit** is an object that is in no group, with all that is in it. It **stands** if it reaches the ground. One that
//! does not is **supported** if it touches one that stands, directly or through others. A map does not record any of
//! this, so `bodies` works it out from the models whenever it is asked.

mod bodies;
mod body;
mod dropping;
mod riding;
mod verdict;
mod zone_bodies;

pub use bodies::{Bodies, may_float};
pub use body::Body;
pub use dropping::{Onto, falls};
pub use riding::riders;
pub use verdict::{Verdict, judge};
