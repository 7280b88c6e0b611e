//! Where a member is within its group, which is what stays the same when the group is moved.

use editor_edit::commands::relations::{Frame, differing_vectors};
use engine_base::space::{RotationOrder, Transform};
use engine_map::prelude::*;
use engine_map::{Map, Object, Uid};

/// An object's group, and its transform in that group's frame.
#[derive(Clone, Copy)]
pub struct Membership<'a> {
    pub parent: &'a Uid,
    pub local: Transform,
    order: RotationOrder,
}

impl<'a> Membership<'a> {
    /// `None` for an object that is in no group.
    pub fn of(map: &Map, object: &Object<'a>, order: RotationOrder) -> Option<Self> {
        let parent = object.relation()?.parent.as_ref()?;
        let local = Frame::of(&map.parent_of(object)?, order).local(object.world_transform());
        Some(Self { parent, local, order })
    }

    /// Whether the position, the rotation and the scale are each as in another version. None is in another group.
    pub fn kept_vectors(&self, other: &Self) -> [bool; 3] {
        differing_vectors(self.local, other.local, self.order).map(|differs| !differs && self.parent == other.parent)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.kept_vectors(other) == [true; 3]
    }
}
