//! Nodes, skins, morph targets and clips.
//!
//! A node that moves without a skin is treated as a joint that owns its vertices, so there is one way to animate. A
//! [`Clip`] gives a [`Pose`], which first offsets each vertex by its morph targets and then moves it with its joints.

mod clip;
mod library;
mod pace;
mod pose;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3};

pub use clip::{Clip, Curve, Interpolation, Track, decompose, unit_rotation};
pub use library::ClipLibrary;
pub use pace::Pace;
pub use pose::{Moment, Pose};

/// One node of a model's tree. Parents come before their children.
#[derive(Clone, Debug)]
pub struct Node {
    /// It may be empty, and need not be unique.
    pub name: String,
    pub parent: Option<usize>,
    /// Relative to the parent.
    pub rest: Mat4,
}

/// A node that vertices follow.
#[derive(Clone, Debug)]
pub struct Joint {
    /// `None` is the root, which stays at rest.
    pub node: Option<usize>,
    /// From the model in its bind pose to the node's own space.
    pub inverse_bind: Mat4,
}

/// The joints that one vertex follows. The weights add up to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Influence {
    pub joints: [u32; 4],
    pub weights: [f32; 4],
}

impl Influence {
    /// Adds a joint, unless four stronger ones are there.
    pub(crate) fn add(&mut self, joint: u32, weight: f32) {
        let weakest = (0..4).min_by(|&a, &b| self.weights[a].total_cmp(&self.weights[b])).unwrap_or(0);
        if weight > self.weights[weakest] {
            self.joints[weakest] = joint;
            self.weights[weakest] = weight;
        }
    }
}

/// What a clip needs to move one vertex.
///
/// Joints act on the pose that a skin was bound in, and a model may rest in another. The way from the one to the other
/// is kept as a difference, so that it still serves when simplifying has moved the vertex.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Binding {
    pub influence: Influence,
    /// Its position in the bind pose, less that at rest.
    pub position_offset: Vec3,
    /// Its normal in the bind pose, less that at rest.
    pub normal_offset: Vec3,
    /// The index of the first of its entries in [`Rig::morph_offsets`], and how many it has.
    pub morph_offsets: [u32; 2],
}

/// One morph target of the mesh at a node.
#[derive(Clone, Debug)]
pub struct Morph {
    pub name: String,
    pub node: usize,
    /// Its index among that mesh's targets.
    pub target: usize,
    /// Its weight while no clip sets one. Vertices are stored with that much of it applied.
    pub rest_weight: f32,
}

/// How far one morph target moves one vertex at full weight, in the bind pose.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct MorphOffset {
    pub position: Vec3,
    /// Its index in [`Rig::morphs`]. It is a float, since the GPU reads these from a texture of floats.
    pub morph: f32,
    pub normal: Vec3,
    pub padding: f32,
}

/// Everything about a model that moves. The variants and levels of detail of a model share what is behind an `Arc`.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    pub nodes: Arc<[Node]>,
    /// What the top nodes are relative to.
    pub root: Mat4,
    pub joints: Vec<Joint>,
    /// One for each vertex, or none if the model has no clip.
    pub bindings: Vec<Binding>,
    pub clips: Arc<[Clip]>,
    pub morphs: Arc<[Morph]>,
    pub morph_offsets: Arc<[MorphOffset]>,
    /// Whether the file has skin weights.
    pub skinned: bool,
}

impl Rig {
    /// Each node's matrix in model space, from their matrices relative to their parents.
    fn accumulate(&self, mut matrices: Vec<Mat4>) -> Vec<Mat4> {
        for (index, node) in self.nodes.iter().enumerate() {
            matrices[index] = node.parent.map_or(self.root, |parent| matrices[parent]) * matrices[index];
        }
        matrices
    }

    /// Each node's matrix in model space, at rest.
    pub(crate) fn rest_matrices(&self) -> Vec<Mat4> {
        self.accumulate(self.nodes.iter().map(|node| node.rest).collect())
    }

    /// A node, and then each one above it.
    pub fn ancestry(&self, node: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(node, |node| self.nodes[*node].parent)
    }

    /// The index of the clip with a name, in any letter case.
    pub fn clip_named(&self, name: &str) -> Option<usize> {
        self.clips.iter().position(|clip| clip.name.eq_ignore_ascii_case(name))
    }

    /// What the morph targets do to a vertex.
    pub fn morph_offsets_of(&self, binding: &Binding) -> &[MorphOffset] {
        let [first, count] = binding.morph_offsets;
        &self.morph_offsets[first as usize..][..count as usize]
    }
}
