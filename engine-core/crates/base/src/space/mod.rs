//! Axes, rotation order and transforms: every convention of map space in one place.
//!
//! The space is Direct3D's: left-handed, Y up. Left is -X, right +X, top +Z, bottom -Z. Values are `f64`, so that a
//! position far from the origin keeps its precision. A point on the ground is a `DVec2` whose `y` is the world's Z.

pub(crate) mod bounds;
mod fit;
pub(crate) mod footprint;
mod ray;
pub(crate) mod rotation;
pub(crate) mod side;
mod transform;

pub use bounds::Bounds;
pub use fit::{Facing, Fit, Keyword, Origin, UpAxis};
pub use footprint::{Footprint, with_corner_shifts};
pub use ray::Ray;
pub use rotation::{RotationOrder, facing, yaw_and_pitch};
pub use side::Side;
pub use transform::Transform;
