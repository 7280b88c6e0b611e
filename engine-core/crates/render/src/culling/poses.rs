//! The joint matrices and morph weights of the animated instances of one frame. Instances that are in step share a
//! pose.

use std::sync::Arc;

use engine_assets::Model;
use engine_level::scene::{Playback, Shape};
use foldhash::HashMap;
use glam::Vec4;

use crate::packing::affine_rows;

/// A clip, and the bits of the seconds that one play of it takes.
type PlaybackKey = (usize, u32);

#[derive(PartialEq, Eq, Hash)]
struct PoseKey {
    model: *const Model,
    clip: PlaybackKey,
    /// The clip that is fading out, and the bits of its weight.
    fade: Option<(PlaybackKey, u32)>,
    phase: u8,
}

#[derive(Default)]
pub struct Poses {
    /// Three rows for each joint. Before a pose's joints comes a row for each of its morph weights, the first one last.
    pub joint_rows: Vec<Vec4>,
    /// Whether any of the clips takes time, so that the next frame would differ.
    pub is_any_moving: bool,
    first_joints: HashMap<PoseKey, u32>,
}

impl Poses {
    /// The index of the first joint of a shape's pose at a time, or `None` if it plays no clip.
    pub fn first_joint(&mut self, shape: &Shape, phase: u8, time: f64) -> Option<u32> {
        let clip = shape.clip?;
        self.is_any_moving |= clip.seconds > 0.0;
        let key_of = |playback: Playback| (playback.index, playback.seconds.to_bits());
        let fade = shape.fade.map(|fade| (key_of(fade.from), fade.weight.to_bits()));
        let key = PoseKey { model: Arc::as_ptr(&shape.model), clip: key_of(clip), fade, phase };
        if let Some(known) = self.first_joints.get(&key) {
            return Some(*known);
        }
        let mut pose = shape.pose(time, phase)?;
        pose.weights.resize(pose.weights.len().next_multiple_of(3), 0.0);
        self.joint_rows.extend(pose.weights.into_iter().rev().map(Vec4::splat));
        let first_joint = self.joint_rows.len() as u32 / 3;
        self.joint_rows.extend(pose.joints.into_iter().flat_map(affine_rows));
        self.first_joints.insert(key, first_joint);
        Some(first_joint)
    }
}
