//! A model in map space, whatever file it came from.
//!
//! A [`Model`] is one list of vertices, already placed by their nodes, and one list of indices. Each [`Part`] is a
//! range of those indices with a [`Material`]. Whatever moves is described by the model's [`Rig`](crate::rig::Rig).

mod material;
pub(crate) mod mesh;

pub use material::{Material, Sampling, TextureSlot, TextureSource, Wrap};
pub use mesh::{Model, Part, Vertex};

pub use crate::alpha::Alpha;
pub use crate::colour::{colour_bytes, to_linear, to_srgb};
