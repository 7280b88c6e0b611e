//! Nodes, skins and clips. A node that moves without a skin is treated as a joint that owns its vertices.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Quat, Vec3, Vec4};

/// One node of a model's tree. Parents come before their children.
#[derive(Clone, Debug)]
pub struct Node {
    pub parent: Option<usize>,
    /// Relative to the parent.
    pub rest: Mat4,
}

/// A node that vertices follow.
#[derive(Clone, Debug)]
pub struct Joint {
    /// `None` stays at rest.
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
}

/// How a curve goes from key to key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    #[default]
    Linear,
    /// Each key has three values: tangent in, value, tangent out.
    Cubic,
}

/// Keys over time. Vectors leave `w` unused, and rotations are quaternions.
#[derive(Clone, Debug, Default)]
pub struct Curve {
    pub interpolation: Interpolation,
    pub times: Vec<f32>,
    pub values: Vec<Vec4>,
}

impl Curve {
    /// The value at a time, which holds still before the first key and after the last. `None` if it has no keys.
    fn sample(&self, time: f32, blend: impl Fn(Vec4, Vec4, f32) -> Vec4) -> Option<Vec4> {
        let after = self.times.partition_point(|&key| key <= time);
        let from = after.saturating_sub(1);
        let to = after.min(self.times.len().checked_sub(1)?);
        let span = self.times[to] - self.times[from];
        let t = if span > 0.0 { ((time - self.times[from]) / span).clamp(0.0, 1.0) } else { 0.0 };
        let value = |index: usize| self.values.get(index).copied();
        Some(match self.interpolation {
            Interpolation::Step => value(from)?,
            Interpolation::Linear => blend(value(from)?, value(to)?, t),
            Interpolation::Cubic => {
                let t2 = t * t;
                let t3 = t2 * t;
                value(3 * from + 1)? * (2.0 * t3 - 3.0 * t2 + 1.0)
                    + value(3 * from + 2)? * span * (t3 - 2.0 * t2 + t)
                    + value(3 * to + 1)? * (3.0 * t2 - 2.0 * t3)
                    + value(3 * to)? * span * (t3 - t2)
            }
        })
    }
}

/// How one node moves. Where a curve is empty, the node keeps its rest value.
#[derive(Clone, Debug, Default)]
pub struct Track {
    pub node: usize,
    pub position: Curve,
    pub rotation: Curve,
    pub scale: Curve,
}

impl Track {
    pub(crate) fn curves(&self) -> [&Curve; 3] {
        [&self.position, &self.rotation, &self.scale]
    }

    fn sample(&self, time: f32, rest: &Mat4) -> Mat4 {
        let (scale, rotation, position) = decompose(rest);
        let short_arc = |from, to, t| Vec4::from(unit_rotation(from).slerp(unit_rotation(to), t));
        Mat4::from_scale_rotation_translation(
            self.scale.sample(time, Vec4::lerp).map_or(scale, Vec4::truncate),
            self.rotation.sample(time, short_arc).map_or(rotation, unit_rotation),
            self.position.sample(time, Vec4::lerp).map_or(position, Vec4::truncate),
        )
    }
}

/// The rotation that a key stands for. Keys need not be of unit length.
pub(crate) fn unit_rotation(key: Vec4) -> Quat {
    key.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// Scale, rotation and position, also of a matrix that flattens.
pub(crate) fn decompose(matrix: &Mat4) -> (Vec3, Quat, Vec3) {
    let (scale, rotation, position) = matrix.to_scale_rotation_translation();
    (scale, unit_rotation(rotation.into()), position)
}

/// One animation. Its key times count in ticks.
#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    pub ticks_per_second: f32,
    pub tracks: Vec<Track>,
    /// The times of the first and last keys.
    pub ticks: (f32, f32),
}

impl Clip {
    pub fn new(name: String, ticks_per_second: f32, tracks: Vec<Track>) -> Self {
        let times = || tracks.iter().flat_map(Track::curves).flat_map(|curve| curve.times.iter().copied());
        let first = times().reduce(f32::min).unwrap_or(0.0);
        let last = times().reduce(f32::max).unwrap_or(0.0);
        Self { name, ticks_per_second, tracks, ticks: (first, last) }
    }

    /// How long one play lasts.
    pub fn seconds(&self) -> f32 {
        (self.ticks.1 - self.ticks.0) / self.ticks_per_second
    }
}

/// Everything about a model that moves.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    pub nodes: Vec<Node>,
    pub joints: Vec<Joint>,
    /// One for each vertex, or none if the model has no clip.
    pub bindings: Vec<Binding>,
    pub clips: Vec<Clip>,
    /// Whether the file has skin weights.
    pub skinned: bool,
}

impl Rig {
    /// Each node's matrix in model space, from their matrices relative to their parents.
    pub(crate) fn accumulate(nodes: &[Node], mut matrices: Vec<Mat4>) -> Vec<Mat4> {
        for (index, node) in nodes.iter().enumerate() {
            if let Some(parent) = node.parent {
                matrices[index] = matrices[parent] * matrices[index];
            }
        }
        matrices
    }

    /// For each joint, what takes a vertex in the bind pose to its place `progress` (0 to 1) through a clip.
    pub fn pose(&self, clip: &Clip, progress: f32) -> Vec<Mat4> {
        let time = clip.ticks.0 + (clip.ticks.1 - clip.ticks.0) * progress;
        let mut locals: Vec<Mat4> = self.nodes.iter().map(|node| node.rest).collect();
        for track in &clip.tracks {
            locals[track.node] = track.sample(time, &locals[track.node]);
        }
        let placed = Self::accumulate(&self.nodes, locals);
        self.joints
            .iter()
            .map(|joint| joint.node.map_or(Mat4::IDENTITY, |node| placed[node] * joint.inverse_bind))
            .collect()
    }

    /// Where a pose puts the vertex with this index.
    pub fn posed_point(&self, pose: &[Mat4], vertex: usize, at_rest: Vec3) -> Vec3 {
        let Binding { influence: Influence { joints, weights }, position_offset, .. } = self.bindings[vertex];
        (0..4).map(|slot| pose[joints[slot] as usize].transform_point3(at_rest + position_offset) * weights[slot]).sum()
    }
}
