//! Materials, environments, lamps, foliage and water: how they are stored, and what is drawn of them.

mod bad_input;
mod carried_lights;
mod environments;
mod foliage;
mod lamps;
mod materials;
mod sky;
pub mod stage;
mod water;
