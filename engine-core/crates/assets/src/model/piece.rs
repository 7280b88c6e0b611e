//! One model of a pack.

use std::collections::HashSet;

use engine_base::space::Bounds;
use glam::Vec3;

#[derive(Clone, Debug)]
pub struct Piece {
    /// The name of its top-level node without any marks. No two pieces share one, in any letter case.
    pub name: String,
    /// The box around it at rest, from its node's origin.
    pub bounds: Bounds,
    /// Where that origin is in the whole model.
    pub(super) origin: Vec3,
    /// The nodes of its meshes, its levels of detail, its colliders and its lights.
    pub(super) nodes: HashSet<usize>,
}
