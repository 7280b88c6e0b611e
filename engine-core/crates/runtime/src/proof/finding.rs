//! One thing that the proof has to say.

use engine_map::{ObjectId, ZoneId};
use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FindingKind {
    /// Play cannot start.
    NoStart,
    Unreachable,
    /// A goal that cannot be reached, in a level where no other can either.
    Unfinishable,
    /// A place that can be got into and never left.
    Trap,
    /// A move after which no goal can be reached any more.
    DeadEnd,
    /// Something that the proof cannot know.
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: FindingKind,
    pub message: String,
    pub object: Option<ObjectId>,
    /// The zone and the point in the world, for one that is about a place.
    pub place: Option<(ZoneId, DVec3)>,
}

impl Finding {
    pub(super) fn of_level(kind: FindingKind, message: String) -> Self {
        Self { kind, message, object: None, place: None }
    }

    pub(super) fn of_object(kind: FindingKind, object: ObjectId, message: String) -> Self {
        Self { object: Some(object), ..Self::of_level(kind, message) }
    }

    pub(super) fn at(kind: FindingKind, zone: ZoneId, point: DVec3, message: String) -> Self {
        Self { place: Some((zone, point)), ..Self::of_level(kind, message) }
    }
}
