//! The ground of a zone: where it is, how high, where it blocks, and how it looks.
//!
//! [`Ground`] answers every question about heights and limits, from a terrain's model or its LimTex, and carries an
//! [`UnknownGround`] if those cannot be read. [`relief`] cuts a LimTex into chunks with levels of detail. [`material`] and
//! [`paint`] give the colours, from textures that are made with [`noise`]. Nothing here knows where files come from.

mod ground;
pub mod material;
pub mod noise;
pub mod paint;
mod patterns;
pub mod relief;
mod unknown;

pub use ground::{DEFAULT_SIZE, Ground, Surface, slope_normal};
pub use unknown::{UnknownGround, Unreadable};
