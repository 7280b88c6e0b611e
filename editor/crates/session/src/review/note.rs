//! One note from a play-test.

use std::sync::Arc;
use std::time::SystemTime;

use engine_map::ObjectId;
use glam::DVec3;

/// Names a note and its files. It is random, so that two editors on one map never write over each other's.
pub type NoteId = u64;

/// What a player said, and where.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Remark {
    pub author: String,
    pub text: String,
    /// The number of the zone that the author was in.
    pub zone: Option<u32>,
    /// The spot that it is about, in the world.
    pub at: DVec3,
    /// Where the author looked from, and which way.
    pub eye: DVec3,
    pub yaw: f64,
    pub pitch: f64,
}

impl Remark {
    /// Whether its numbers are a place that a camera can go to, and a map can hold.
    pub(super) fn has_a_place(&self) -> bool {
        const FARTHEST: f64 = 1e9;
        let angles = DVec3::new(self.yaw, self.pitch, 0.0);
        [self.at, self.eye, angles].iter().all(|numbers| numbers.abs().cmple(DVec3::splat(FARTHEST)).all())
    }
}

/// A remark that has arrived, and how far the designer has got with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub id: NoteId,
    pub remark: Remark,
    pub received: SystemTime,
    /// A JPEG, which could be decoded when it arrived.
    pub picture: Option<Arc<[u8]>>,
    /// Why the picture that came with it is not there.
    pub picture_fault: Option<String>,
    pub is_done: bool,
    /// The object that it became when it was last accepted, while this map has been open.
    pub accepted_as: Option<ObjectId>,
}
