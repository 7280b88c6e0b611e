//! How the player moves over the ground and among solid things.
//!
//! A [`Walker`] is a point on the ground that keeps to the map's zones, links and limits. A [`Body`] is a capsule that
//! floats over a walker, and that the [`Obstacles`] near it push aside and carry. Nothing else in a game has physics.

mod body;
mod obstacles;
mod walker;
mod waters;

pub use body::Body;
pub use obstacles::{Obstacles, Solids, solid_triangles, spots_of_feet};
pub use walker::{Walker, entrance};
