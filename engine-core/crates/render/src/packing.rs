//! Packs geometry into the vectors that shaders take.

use engine_base::space::Footprint;
use glam::{Mat4, Vec4};

/// The lowest X and Z, then the highest.
pub fn footprint_corners(footprint: Footprint) -> Vec4 {
    Vec4::from((footprint.min.as_vec2(), footprint.max.as_vec2()))
}

/// The three rows that an affine matrix needs.
pub fn affine_rows(matrix: Mat4) -> [Vec4; 3] {
    [matrix.row(0), matrix.row(1), matrix.row(2)]
}
