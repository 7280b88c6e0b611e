//! The points of a shape, as far as a game needs them: a route is the one shape that is played as it is written.

use glam::{DAffine2, DMat2, DVec2, Vec3Swizzles};

use crate::object::Object;
use crate::project::property::{PropertyKind, PropertyKindExt, PropertyValue};
use crate::syntax::number;

/// The start of the name of each point's property.
pub const POINT: &str = "Point";
/// The least and the most seconds of a wait at a point.
pub const WAITS: [f64; 2] = [0.0, 3600.0];

/// The rank in the name of a property, if that is a point.
pub fn rank_in(property: &str) -> Option<f64> {
    let (start, digits) = property.split_at_checked(POINT.len())?;
    if !start.eq_ignore_ascii_case(POINT) || !digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_') {
        return None;
    }
    number::parse(&digits.replace('_', "."))
}

/// What turns the points that are written into those of the world. Only a turn about the vertical counts.
pub fn frame_of(object: &Object<'_>) -> DAffine2 {
    let transform = object.world_transform();
    let scale = transform.scale.xz().map(|factor| if factor == 0.0 { 1.0 } else { factor });
    let matrix = DMat2::from_angle(-transform.rotate.y) * DMat2::from_diagonal(scale);
    DAffine2::from_mat2_translation(matrix, transform.pos.xz())
}

/// The seconds in one of a point's words, if that is such as `wait 2`.
pub fn wait_in(word: &str) -> Option<f64> {
    let (name, amount) = word.split_once(' ')?;
    number::parse(amount.trim())
        .filter(|seconds| name.eq_ignore_ascii_case("wait") && (WAITS[0]..=WAITS[1]).contains(seconds))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// X and Z in the world.
    pub at: DVec2,
    /// The seconds to stay there.
    pub wait: f64,
}

/// The way that a patrol or a platform takes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub stops: Vec<Stop>,
    /// Whether it leads from its last stop to its first. If not, it is gone there and back.
    pub is_closed: bool,
}

impl Route {
    /// Reads an object of the type `route`. A point that is wrong is left out, and `check` reports it.
    pub fn of(object: &Object<'_>) -> Self {
        let frame = frame_of(object);
        let mut ranked = Vec::new();
        for property in object.properties() {
            if let Some(rank) = rank_in(&property.name)
                && let [x, z, words @ ..] = &property.values[..]
                && let Some(local) = number::parse(x).zip(number::parse(z))
            {
                let wait = words.iter().find_map(|word| wait_in(word)).unwrap_or(0.0);
                ranked.push((rank, Stop { at: frame.transform_point2(local.into()), wait }));
            }
        }
        ranked.sort_by(|left, right| left.0.total_cmp(&right.0));
        let closed = object.property("Closed").and_then(|values| PropertyKind::Flag.read(&values).ok());
        Self {
            is_closed: closed == Some(PropertyValue::Flag(true)) && ranked.len() > 2,
            stops: ranked.into_iter().map(|(_, stop)| stop).collect(),
        }
    }
}
