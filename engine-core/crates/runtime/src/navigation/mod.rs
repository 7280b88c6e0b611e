//! The navmesh: where the player can stand, and how they get from one such place to the next.
//!
//! Each zone is a `grid` of cells a fifth of a unit wide, in **tiles** of 16 units. A `survey` works out the **floors**
//! in a cell's column from the same ground, triangles and sizes that the physics has. `polygons` merges floors into
//! rectangles, and `hops` tries a `flight` in each direction from their rims. A tile of land or open water with nothing
//! on it and nothing steep skips all that, and is one polygon.
//!
//! Doors, lifts, triggers and the like are **fixtures**. They take no floor away, but leave a
//! [`Mark`](crate::wiring::Mark) on each that they bear on. So one mesh serves for every state of a game, and a search
//! asks the logic about the marks.
//!
//! The [`NavMesh`] builds a tile when a search first comes to it, and `follow` drops only those that an edit has
//! touched.

mod column;
mod facet;
mod fixture;
mod flight;
mod flood;
mod follow;
mod footing;
mod funnel;
mod grid;
mod hops;
mod mesh;
mod overview;
mod path;
mod patrols;
mod polygons;
mod scenery;
mod steps;
mod survey;
mod tile;

pub use fixture::Purpose;
pub use flood::Flood;
pub use funnel::{Corridor, Waypoint};
pub use mesh::{NavMesh, PolyId, Spot};
pub use overview::{Navigator, Overview, PolyKind, TilePicture};
pub use path::{PathQuery, find_path};
pub use patrols::way_for_patrol;
pub use steps::Step;
pub use tile::Traversal;
