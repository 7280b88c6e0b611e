//! Euler angles, and the order in which they are applied.

use std::f64::consts::{PI, TAU};

use easy_ext::ext;
use glam::{DMat3, DQuat, DVec3, EulerRot, Vec3Swizzles};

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
    /// The order as glam names it, with its axes. glam puts the outermost turn first, which is the last one applied.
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

/// Parsing a rotation order, and turning angles that follow it.
#[ext(RotationOrderExt)]
pub impl RotationOrder {
    /// The order that three letters such as `zxy` spell, first turn first, in any letter case.
    fn from_name(name: &str) -> Option<RotationOrder> {
        match name.trim().to_ascii_lowercase().as_str() {
            "xyz" => Some(Self::Xyz),
            "xzy" => Some(Self::Xzy),
            "yxz" => Some(Self::Yxz),
            "yzx" => Some(Self::Yzx),
            "zxy" => Some(Self::Zxy),
            "zyx" => Some(Self::Zyx),
            _ => None,
        }
    }

    /// The angles after a further turn about a world axis, as close as can be to those given, so that
    /// a turn about Y changes one number and pi never comes back as -pi.
    fn turned(self, angles: DVec3, axis: DVec3, radians: f64) -> DVec3 {
        const TOLERANCE: f64 = 1e-9;
        let wanted = DMat3::from_quat(DQuat::from_axis_angle(axis, radians) * self.rotation(angles));
        let (euler, axes) = self.outermost_first();
        for changed_axis in axes {
            for step in [radians, -radians] {
                let candidate = angles + DVec3::AXES[changed_axis] * step;
                if DMat3::from_quat(self.rotation(candidate)).abs_diff_eq(wanted, TOLERANCE) {
                    return candidate;
                }
            }
        }
        // Every rotation has two sets of Euler angles, apart from whole turns.
        let (outer, middle, inner) = wanted.to_euler(euler);
        let near_given = |solution: [f64; 3]| {
            let mut near = angles;
            for (axis, angle) in axes.into_iter().zip(solution) {
                near[axis] = angle + TAU * ((angles[axis] - angle) / TAU).round();
            }
            near
        };
        let first = near_given([outer, middle, inner]);
        let second = near_given([outer + PI, PI - middle, inner + PI]);
        if first.distance_squared(angles) <= second.distance_squared(angles) { first } else { second }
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
