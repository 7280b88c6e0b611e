//! Axes, rotation order and transforms: every convention of map space in one place.
//!
//! The space is Direct3D's: left-handed, Y up. Left is -X, right +X, top +Z, bottom -Z.

use std::f64::consts::{PI, TAU};
use std::str::FromStr;

use easy_ext::ext;
use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3, EulerRot, Vec3Swizzles};

/// A position, three angles in radians and three scale factors, as a map writes them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Where the origin goes.
    pub pos: DVec3,
    /// Radians about X, Y and Z.
    pub rotate: DVec3,
    /// Factors along X, Y and Z. A negative one mirrors.
    pub scale: DVec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self { pos: DVec3::ZERO, rotate: DVec3::ZERO, scale: DVec3::ONE };

    /// A transform that only moves.
    pub const fn at(pos: DVec3) -> Self {
        Self { pos, ..Self::IDENTITY }
    }

    /// Scales, then turns, then moves.
    pub fn matrix(&self, order: RotationOrder) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, order.rotation(self.rotate), self.pos)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The order in which an object is turned about the three axes, first turn first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "each name spells its order")]
pub enum RotationOrder {
    Xyz,
    Xzy,
    Yxz,
    Yzx,
    /// Direct3D's yaw, pitch and roll.
    #[default]
    Zxy,
    Zyx,
}

impl RotationOrder {
    /// glam names the outermost turn first, which is the last one applied.
    fn outermost_first(self) -> (EulerRot, [usize; 3]) {
        match self {
            Self::Xyz => (EulerRot::ZYX, [2, 1, 0]),
            Self::Xzy => (EulerRot::YZX, [1, 2, 0]),
            Self::Yxz => (EulerRot::ZXY, [2, 0, 1]),
            Self::Yzx => (EulerRot::XZY, [0, 2, 1]),
            Self::Zxy => (EulerRot::YXZ, [1, 0, 2]),
            Self::Zyx => (EulerRot::XYZ, [0, 1, 2]),
        }
    }

    /// The rotation that `angles` (about X, Y and Z) stand for.
    pub fn rotation(self, angles: DVec3) -> DQuat {
        if angles.x == 0.0 && angles.z == 0.0 {
            return DQuat::from_rotation_y(angles.y);
        }
        let (euler, [outer, middle, inner]) = self.outermost_first();
        DQuat::from_euler(euler, angles[outer], angles[middle], angles[inner])
    }
}

#[ext(RotationOrderExt)]
pub impl RotationOrder {
    /// The angles after a further turn about a world axis, as close as can be to those given, so that
    /// a turn about Y changes one number and pi never comes back as -pi.
    fn turned(self, angles: DVec3, axis: DVec3, radians: f64) -> DVec3 {
        const SAME: f64 = 1e-9;
        let wanted = DMat3::from_quat(DQuat::from_axis_angle(axis, radians) * self.rotation(angles));
        let (euler, slots) = self.outermost_first();
        for step in slots.iter().flat_map(|&slot| [DVec3::AXES[slot] * radians, DVec3::AXES[slot] * -radians]) {
            if DMat3::from_quat(self.rotation(angles + step)).abs_diff_eq(wanted, SAME) {
                return angles + step;
            }
        }
        let (outer, middle, inner) = wanted.to_euler(euler);
        let near_given = |solution: [f64; 3]| {
            let mut near = angles;
            for (slot, angle) in slots.into_iter().zip(solution) {
                near[slot] = angle + TAU * ((angles[slot] - angle) / TAU).round();
            }
            near
        };
        let (first, second) = (near_given([outer, middle, inner]), near_given([outer + PI, PI - middle, inner + PI]));
        if first.distance_squared(angles) <= second.distance_squared(angles) { first } else { second }
    }
}

#[doc(hidden)]
impl FromStr for RotationOrder {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_ascii_lowercase().as_str() {
            "xyz" => Ok(Self::Xyz),
            "xzy" => Ok(Self::Xzy),
            "yxz" => Ok(Self::Yxz),
            "yzx" => Ok(Self::Yzx),
            "zxy" => Ok(Self::Zxy),
            "zyx" => Ok(Self::Zyx),
            _ => Err(format!("`{text}` is not a rotation order: name each axis once, first turn first, like \"zxy\"")),
        }
    }
}

/// A side of a zone, as seen from above with +Z up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Towards -X.
    Left,
    /// Towards +Z.
    Top,
    /// Towards +X.
    Right,
    /// Towards -Z.
    Bottom,
}

impl Side {
    /// The sides in the order that `Neighbors` lists them.
    pub const ALL: [Self; 4] = [Self::Left, Self::Top, Self::Right, Self::Bottom];

    /// The side across the zone.
    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The way out over this side, as X and Z.
    pub fn outward(self) -> DVec2 {
        [DVec2::NEG_X, DVec2::Y, DVec2::X, DVec2::NEG_Y][self as usize]
    }
}

#[ext(SideExt)]
pub impl Side {
    /// The way along this side in which X or Z grows.
    fn along(self) -> DVec2 {
        self.outward().perp().abs()
    }

    /// The side's name in lower case.
    fn name(self) -> &'static str {
        ["left", "top", "right", "bottom"][self as usize]
    }
}

/// A rectangle on the ground. Its `y` is the world's Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    /// The bottom left corner.
    pub min: DVec2,
    /// The top right corner.
    pub max: DVec2,
}

impl Footprint {
    /// Edges this close count as one, since a model's bounds are seldom exact.
    const SLACK: f64 = 0.05;

    /// Width and depth.
    pub fn size(&self) -> DVec2 {
        self.max - self.min
    }

    /// The middle.
    pub fn centre(&self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    /// Whether the point is inside or on the edge.
    pub fn contains(&self, point: DVec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}

#[ext(FootprintExt)]
pub impl Footprint {
    /// A footprint of the given size around the origin.
    fn centred(size: DVec2) -> Self {
        Self { min: -size / 2.0, max: size / 2.0 }
    }

    /// The same footprint, moved.
    fn moved(&self, by: DVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// The stretch that the two have in common along a side, as X for the top and bottom and Z for the others.
    fn shared_along(&self, other: &Self, side: Side) -> Option<(f64, f64)> {
        let way = side.along();
        let (from, to) = (self.min.max(other.min).dot(way), self.max.min(other.max).dot(way));
        (to - from > Self::SLACK).then_some((from, to))
    }

    /// How far beyond a side the facing side of the other lies.
    fn gap_to(&self, other: &Self, side: Side) -> f64 {
        (other.middle_of(side.opposite()) - self.middle_of(side)).dot(side.outward())
    }

    /// Whether the other lies against a side.
    fn touches(&self, other: &Self, side: Side) -> bool {
        self.gap_to(other, side).abs() <= Self::SLACK && self.shared_along(other, side).is_some()
    }

    /// Whether the other lies in the same row or column, the other way from a side, or in the same place.
    fn wraps_to(&self, other: &Self, side: Side) -> bool {
        self.shared_along(other, side).is_some()
            && (self == other || self.gap_to(other, side.opposite()) >= -Self::SLACK)
    }

    /// Whether the two have more than an edge in common.
    fn overlaps(&self, other: &Self) -> bool {
        [Side::Left, Side::Top].into_iter().all(|side| self.shared_along(other, side).is_some())
    }

    /// The middle of a side.
    fn middle_of(&self, side: Side) -> DVec2 {
        self.centre() + side.outward() * self.size() / 2.0
    }
}

/// The shifts of a world that wraps around, each once, and then those that lead past its corners.
pub fn with_corner_shifts(over_sides: impl Iterator<Item = DVec2>) -> Vec<DVec2> {
    let mut shifts = Vec::<DVec2>::new();
    for shift in over_sides {
        if !shifts.iter().any(|known| known.abs_diff_eq(shift, 0.1)) {
            shifts.push(shift);
        }
    }
    let pairs = shifts.iter().flat_map(|across| shifts.iter().map(move |up| (across, up)));
    let corners = pairs.filter(|(across, up)| across.y == 0.0 && up.x == 0.0).map(|(across, up)| across + up).collect();
    [shifts, corners].concat()
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: DVec3,
    /// The highest corner.
    pub max: DVec3,
}

impl Bounds {
    /// Whether the box holds no point.
    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// The middle.
    pub fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }
}

#[ext(BoundsExt)]
pub impl Bounds {
    /// The box around nothing.
    const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The smallest box around some points.
    fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    /// The smallest box around both.
    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Half the diagonal.
    fn radius(&self) -> f64 {
        self.min.distance(self.max) / 2.0
    }

    /// The eight corners. Bits 0, 1 and 2 of a corner's index choose the high X, Y and Z.
    fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|index| {
            DVec3::select(glam::BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0), self.max, self.min)
        })
    }

    /// The box around this one after a transform.
    fn transformed(&self, matrix: &DAffine3) -> Self {
        if self.is_empty() {
            return *self;
        }
        let centre = matrix.transform_point3(self.centre());
        let reach = matrix.matrix3.abs() * ((self.max - self.min) / 2.0);
        Self { min: centre - reach, max: centre + reach }
    }

    /// The box as seen from above.
    fn footprint(&self) -> Footprint {
        Footprint { min: self.min.xz(), max: self.max.xz() }
    }
}

/// A half line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// Where it goes. Distances along the ray count in lengths of this.
    pub direction: DVec3,
}

impl Ray {
    /// The point `distance` along the ray.
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The same ray in another space. Distances along it keep their meaning.
    pub fn transformed(&self, matrix: &DAffine3) -> Self {
        Self { origin: matrix.transform_point3(self.origin), direction: matrix.transform_vector3(self.direction) }
    }

    /// The distances at which the ray enters and leaves a box. It enters at 0 if it starts inside.
    pub fn through(&self, bounds: &Bounds) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0, f64::INFINITY);
        for axis in 0..3 {
            let (low, high) = (bounds.min[axis] - self.origin[axis], bounds.max[axis] - self.origin[axis]);
            if low > high || (self.direction[axis] == 0.0 && (low > 0.0 || high < 0.0)) {
                return None;
            }
            if self.direction[axis] != 0.0 {
                let (a, b) = (low / self.direction[axis], high / self.direction[axis]);
                (enter, leave) = (a.min(b).max(enter), a.max(b).min(leave));
            }
        }
        (enter <= leave).then_some((enter, leave))
    }
}

/// The rotation of something that faces +Z when both angles are 0. Yaw turns right and pitch looks down.
pub fn facing(yaw: f64, pitch: f64) -> DQuat {
    RotationOrder::Zxy.rotation(DVec3::new(pitch, yaw, 0.0))
}

/// The yaw and pitch that [`facing`] needs to look along `direction`.
pub fn yaw_and_pitch(direction: DVec3) -> (f64, f64) {
    (direction.x.atan2(direction.z), (-direction.y).atan2(direction.xz().length()))
}
