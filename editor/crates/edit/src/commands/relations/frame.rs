//! The space that a group's members are placed in.

use std::f64::consts::{PI, TAU};

use engine_base::space::{RotationOrder, Transform};
use engine_level::prelude::*;
use engine_map::Object;
use engine_map::syntax::number::{self, DecimalMark};
use engine_map::syntax::relation::{ORIGIN, is_named_group};
use glam::{DMat3, DQuat, DVec3};

use super::references::PropertyChange;

/// How far two positions may be apart and count as one. It is far more than rounding to six decimals can add up to.
const SAME_POSITION: f64 = 5e-4;
/// The same for rotations, in radians, and for the ratio of two scales.
const SAME_RATIO: f64 = 5e-5;

/// A position, rotation and scale that other transforms can count from.
///
/// A map cannot shear, so each axis of a member takes the stretch along it. [`Frame::place`] and [`Frame::local`] are
/// each other's inverse all the same.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub origin: DVec3,
    /// The rotation as a turn about an axis, so that a member's angles can stay near those that it has.
    axis: DVec3,
    radians: f64,
    scale: DVec3,
    order: RotationOrder,
}

impl Frame {
    /// The frame of an object, in the world.
    pub fn of(object: &Object<'_>, order: RotationOrder) -> Self {
        Self::new(object.world_transform(), origin_of(object), order)
    }

    /// The frame of a group that has a transform and an `Origin`.
    pub fn new(pivot: Transform, origin: DVec3, order: RotationOrder) -> Self {
        let mut frame = Self::turned(pivot.pos, order.rotation(pivot.rotate), order).scaled(pivot.scale);
        if pivot.rotate.x == 0.0 && pivot.rotate.z == 0.0 {
            frame.axis = DVec3::Y;
            frame.radians = pivot.rotate.y;
        }
        frame.origin = frame.place_point(origin);
        frame
    }

    /// A frame at a point, with axes that are turned so from the world's.
    pub fn turned(origin: DVec3, rotation: DQuat, order: RotationOrder) -> Self {
        let (axis, radians) = rotation.to_axis_angle();
        let radians = if radians > PI { radians - TAU } else { radians };
        Self { origin, axis, radians, scale: DVec3::ONE, order }
    }

    /// The same frame with another scale. A factor of 0 counts as 1, or the members could never be told apart again.
    pub fn scaled(self, scale: DVec3) -> Self {
        Self { scale: scale.map(|factor| if factor == 0.0 { 1.0 } else { factor }), ..self }
    }

    pub fn rotation(&self) -> DQuat {
        DQuat::from_axis_angle(self.axis, self.radians)
    }

    pub fn place_point(&self, local: DVec3) -> DVec3 {
        self.origin + self.rotation() * (local * self.scale)
    }

    pub fn local_point(&self, in_world: DVec3) -> DVec3 {
        self.rotation().inverse() * (in_world - self.origin) / self.scale
    }

    /// The transform in the world of something that has this one in the frame.
    pub fn place(&self, local: Transform) -> Transform {
        Transform {
            pos: self.place_point(local.pos),
            rotate: self.turn(self.mirrored(local.rotate), self.radians),
            scale: local.scale * self.stretch(local.rotate),
        }
    }

    /// The transform in the frame of something that has this one in the world.
    pub fn local(&self, in_world: Transform) -> Transform {
        let rotate = self.mirrored(self.turn(in_world.rotate, -self.radians));
        Transform { pos: self.local_point(in_world.pos), rotate, scale: in_world.scale / self.stretch(rotate) }
    }

    /// Whether it places everything where another does, but for the last decimal that a map writes.
    pub fn is_same(&self, other: &Self) -> bool {
        const LAST_DECIMALS: f64 = 5e-6;
        self.origin.abs_diff_eq(other.origin, LAST_DECIMALS)
            && self.scale == other.scale
            && self.rotation().abs_diff_eq(other.rotation(), 1e-9)
    }

    fn turn(&self, angles: DVec3, radians: f64) -> DVec3 {
        if radians == 0.0 { angles } else { self.order.turned(angles, self.axis, radians) }
    }

    /// Angles as they are seen in the frame's mirrors. Each mirror reverses the turns about the two other axes.
    fn mirrored(&self, angles: DVec3) -> DVec3 {
        let signs = self.scale.signum();
        angles * signs * signs.element_product()
    }

    /// What the frame multiplies the scale of a member with these local angles by.
    fn stretch(&self, angles: DVec3) -> DVec3 {
        let size = self.scale.abs();
        if size == DVec3::splat(size.x) {
            return self.scale;
        }
        let rotation = self.order.rotation(angles);
        DVec3::from(DVec3::AXES.map(|axis| (rotation * axis * size).length())) * self.scale.signum()
    }
}

/// Whether two transforms differ by more than rounding in position, in rotation and in scale.
pub fn differing_vectors(first: Transform, second: Transform, order: RotationOrder) -> [bool; 3] {
    let matrix = |angles| DMat3::from_quat(order.rotation(angles));
    let is_turned =
        first.rotate != second.rotate && !matrix(first.rotate).abs_diff_eq(matrix(second.rotate), SAME_RATIO);
    let scale_tolerance = (first.scale.abs() * SAME_RATIO).max(DVec3::splat(2e-6));
    [
        !first.pos.abs_diff_eq(second.pos, SAME_POSITION),
        is_turned,
        (first.scale - second.scale).abs().cmpgt(scale_tolerance).any(),
    ]
}

/// An old transform with those vectors of a wanted one that differ by more than rounding. `None` if none does.
pub fn with_differing_vectors(old: Transform, wanted: Transform, order: RotationOrder) -> Option<Transform> {
    let [moves, turns, scales] = differing_vectors(old, wanted, order);
    (moves || turns || scales).then_some(Transform {
        pos: if moves { wanted.pos } else { old.pos },
        rotate: if turns { wanted.rotate } else { old.rotate },
        scale: if scales { wanted.scale } else { old.scale },
    })
}

/// Where a group's frame starts, counted from its pivot. Moving the pivot changes this, so that the frame stays.
pub fn origin_of(object: &Object<'_>) -> DVec3 {
    if !is_named_group(object.type_name()) {
        return DVec3::ZERO;
    }
    let values = object.property(ORIGIN).unwrap_or_default();
    match values.iter().map(|value| number::parse(value)).collect::<Vec<_>>()[..] {
        [Some(x), Some(y), Some(z)] => DVec3::new(x, y, z),
        _ => DVec3::ZERO,
    }
}

/// The `Origin` to write for a group, which is none if its frame starts at its pivot.
pub fn origin_property(origin: DVec3, mark: DecimalMark) -> PropertyChange {
    let values = origin.to_array().map(|value| number::write(value, mark));
    (ORIGIN.to_owned(), if origin.abs_diff_eq(DVec3::ZERO, 1e-6) { None } else { Some(values.into()) })
}
