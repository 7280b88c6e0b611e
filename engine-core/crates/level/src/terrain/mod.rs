//! The ground of a zone: where it is, how high, where it blocks, and how it looks.

mod ground;
pub mod look;
pub mod noise;
pub mod paint;
mod patterns;
pub mod relief;
mod unknown;

pub use ground::{DEFAULT_SIZE, Ground, Surface, slope_normal};
pub use unknown::{UnknownGround, Unreadable};
