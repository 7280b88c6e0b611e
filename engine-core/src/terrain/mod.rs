//! The ground of a zone: where it is, how high, where it blocks, and the mesh that shows it.

mod ground;
mod look;
mod mesh;

pub use ground::{DEFAULT_SIZE, Ground, Surface};
