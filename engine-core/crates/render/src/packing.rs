//! Packs geometry into the vectors that shaders take.

use engine_base::space::Footprint;
use glam::{Mat4, Vec4};

/// The lowest X and Z, then the highest.
pub fn footprint_corners(footprint: Footprint) -> Vec4 {
    Vec4::from((footprint.min.as_vec2(), footprint.max.as_vec2()))
}

/// A list of lines along the edges of a list of triangles. It is twice as long.
pub fn edges_of(triangles: &[u32]) -> Vec<u32> {
    triangles.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, b, b, c, c, a]).collect()
}

/// The three rows that an affine matrix needs.
pub fn affine_rows(matrix: Mat4) -> [Vec4; 3] {
    [matrix.row(0), matrix.row(1), matrix.row(2)]
}
