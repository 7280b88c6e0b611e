//! Axes, rotation order and transforms.
//!
//! The space is Direct3D's: left-handed, Y up. Left is -X, right +X, top +Z, bottom -Z.

pub use engine_base::space::{Bounds, Footprint, RotationOrder, Side, Transform, facing};
