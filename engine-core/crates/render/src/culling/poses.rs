//! The joint matrices of the skinned instances of one frame. Instances that are in step share a pose.

use std::sync::Arc;

use engine_assets::Model;
use engine_level::scene::{Playback, Shape};
use foldhash::HashMap;
use glam::Vec4;

use crate::packing::affine_rows;

#[derive(PartialEq, Eq, Hash)]
struct PoseKey {
    model: *const Model,
    clip: usize,
    /// The bits of the seconds that one play of the clip takes.
    duration: u32,
    phase: u8,
}

#[derive(Default)]
pub struct Poses {
    /// Three rows for each joint.
    pub joint_rows: Vec<Vec4>,
    /// Whether any of the clips takes time, so that the next frame would differ.
    pub is_any_moving: bool,
    first_joints: HashMap<PoseKey, u32>,
}

impl Poses {
    /// The index of the first joint of a shape's pose at a time, or `None` if it plays no clip.
    pub fn first_joint(&mut self, shape: &Shape, phase: u8, time: f64) -> Option<u32> {
        let Playback { index: clip, seconds } = shape.clip?;
        self.is_any_moving |= seconds > 0.0;
        let key = PoseKey { model: Arc::as_ptr(&shape.model), clip, duration: seconds.to_bits(), phase };
        let first_joint = self.first_joints.entry(key).or_insert_with(|| {
            let first_joint = self.joint_rows.len() as u32 / 3;
            let rig = &shape.model.rig;
            let joints = rig.pose(&rig.clips[clip], shape.progress(time, phase));
            self.joint_rows.extend(joints.into_iter().flat_map(affine_rows));
            first_joint
        });
        Some(*first_joint)
    }
}
