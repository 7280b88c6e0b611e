//! The ground of a zone: where it is, how high, where it blocks, and how it looks.
//!
//! [`Ground`] answers every question about heights, limits and holes, from a terrain's model or its images, and carries
//! an [`UnknownGround`] if those cannot be read. A [`GroundSource`] is a ground whose images have not been read.
//! [`relief`] cuts a LimTex into chunks with levels of detail. [`paint`] and the project's [`rules`] say how much of each
//! [`material`] lies at a point, which [`blend`] turns into a colour, and on which [`cover`] grows.

pub mod blend;
pub mod cover;
mod ground;
pub mod material;
pub mod noise;
pub mod paint;
mod patterns;
pub mod relief;
pub mod rules;
mod source;
mod unknown;

pub use ground::{DEFAULT_SIZE, Ground, Surface, slope_normal};
pub use source::GroundSource;
pub use unknown::{UnknownGround, Unreadable};
