//! A model in map space, whatever file it came from.
//!
//! A [`Model`] is one list of vertices, already placed by their nodes, and one list of indices. Each [`Part`] is a
//! range of those indices with a [`Material`]. Whatever moves is described by the model's [`Rig`](crate::rig::Rig).
//!
//! Its [`Contents`] still say which triangles came from which node. That is how `roles` sets levels of detail and
//! colliders apart, how `pack` finds the models in a pack, and how `variants` cuts one out or switches parts off.

mod collider;
mod material;
pub(crate) mod mesh;
mod pack;
mod piece;
pub(crate) mod roles;
mod subset;
mod surface;
mod variant_cache;
pub(crate) mod variants;
mod vertex;

pub use collider::Collider;
pub use material::{Material, Sampling, TextureSlot, TextureSource, Wrap};
pub use mesh::{Contents, Model, NodeLight, NodeMesh, Part};
pub use piece::Piece;
pub use surface::Surface;
pub use variants::NoSuchNode;
pub use vertex::{Tangent, Vertex};

pub use crate::alpha::Alpha;
pub use crate::colour::{colour_bytes, to_linear, to_srgb};
