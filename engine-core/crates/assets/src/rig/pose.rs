//! Where a clip, or a blend of two, puts a model's joints and vertices.

use glam::{Mat4, Vec3};

use super::{Influence, Rig, decompose};

/// A point in one of a model's clips.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub clip: usize,
    /// How far through the clip it is, from 0 to 1.
    pub progress: f32,
}

pub struct Pose {
    /// For each joint, what takes a vertex in the bind pose to its place.
    pub joints: Vec<Mat4>,
    /// For each morph target, its weight less that at rest.
    pub weights: Vec<f32>,
}

/// A pose in the form that can be blended: each node relative to its parent.
struct LocalPose {
    nodes: Vec<Mat4>,
    weights: Vec<f32>,
}

impl Rig {
    pub fn pose(&self, moment: Moment) -> Pose {
        self.in_model_space(self.local_pose(moment))
    }

    /// The pose that is a share, from 0 to 1, of the way from one moment's to another's.
    pub fn blended_pose(&self, from: Moment, to: Moment, share: f32) -> Pose {
        let mut blend = self.local_pose(from);
        let to = self.local_pose(to);
        for (matrix, end) in blend.nodes.iter_mut().zip(&to.nodes).filter(|(start, end)| start != end) {
            let (scale, rotation, position) = decompose(matrix);
            let (end_scale, end_rotation, end_position) = decompose(end);
            *matrix = Mat4::from_scale_rotation_translation(
                scale.lerp(end_scale, share),
                rotation.slerp(end_rotation, share),
                position.lerp(end_position, share),
            );
        }
        for (weight, end) in blend.weights.iter_mut().zip(to.weights) {
            *weight += (end - *weight) * share;
        }
        self.in_model_space(blend)
    }

    fn local_pose(&self, Moment { clip, progress }: Moment) -> LocalPose {
        let clip = &self.clips[clip];
        let time = clip.ticks.0 + (clip.ticks.1 - clip.ticks.0) * progress;
        let mut nodes: Vec<Mat4> = self.nodes.iter().map(|node| node.rest).collect();
        let mut weights = vec![0.0; self.morphs.len()];
        for track in &clip.tracks {
            nodes[track.node] = track.sample(time, &nodes[track.node]);
            if track.weights.is_empty() {
                continue;
            }
            for (weight, morph) in weights.iter_mut().zip(self.morphs.iter()) {
                if morph.node == track.node
                    && let Some(keyed) = track.weight(morph.target, time)
                {
                    *weight = keyed - morph.rest_weight;
                }
            }
        }
        LocalPose { nodes, weights }
    }

    fn in_model_space(&self, LocalPose { nodes, weights }: LocalPose) -> Pose {
        let placed = self.accumulate(nodes);
        let joints = self.joints.iter();
        let joints = joints.map(|joint| joint.node.map_or(self.root, |node| placed[node]) * joint.inverse_bind);
        Pose { joints: joints.collect(), weights }
    }

    /// Where a pose puts the vertex with this index.
    pub fn posed_point(&self, pose: &Pose, vertex: usize, at_rest: Vec3) -> Vec3 {
        let binding = &self.bindings[vertex];
        let mut point = at_rest + binding.position_offset;
        for offset in self.morph_offsets_of(binding) {
            point += offset.position * pose.weights[offset.morph as usize];
        }
        let Influence { joints, weights } = binding.influence;
        (0..4).map(|slot| pose.joints[joints[slot] as usize].transform_point3(point) * weights[slot]).sum()
    }
}
