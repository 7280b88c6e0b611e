//! The normals of a mesh, worked out if its file has none.

use std::borrow::Cow;
use std::collections::HashMap;

use glam::Vec3;

use super::source::SourceMesh;

/// A corner whose smooth normal is further than this from its face's stays sharp. A cube's is 55 degrees off.
const CREASE_COSINE: f32 = 0.7;

/// Normals, and for each triangle the indices of those at its corners.
pub struct Normals<'a> {
    pub vectors: Cow<'a, [Vec3]>,
    pub triangles: Cow<'a, [[u32; 3]]>,
}

impl<'a> Normals<'a> {
    /// The mesh's own normals if it has any, or else generated ones.
    pub fn of(mesh: &'a SourceMesh) -> Self {
        if mesh.normals.is_empty() {
            return Self::generate(mesh);
        }
        let triangles = if mesh.normal_triangles.is_empty() { &mesh.triangles } else { &mesh.normal_triangles };
        Self { vectors: Cow::Borrowed(&mesh.normals), triangles: Cow::Borrowed(triangles) }
    }

    /// A smooth normal for each point, weighted by the angles of its faces, followed by a flat one for each triangle.
    fn generate(mesh: &SourceMesh) -> Self {
        let welded = weld(&mesh.points);
        let faces: Vec<Vec3> =
            mesh.triangles.iter().map(|triangle| face_normal(&mesh.points, triangle).normalize_or_zero()).collect();
        let mut vectors = vec![Vec3::ZERO; mesh.points.len()];
        for (triangle, face) in mesh.triangles.iter().zip(&faces) {
            for corner in 0..3 {
                let [at, next, last] = [0, 1, 2].map(|step| mesh.points[triangle[(corner + step) % 3] as usize]);
                let cosine = (next - at).normalize_or_zero().dot((last - at).normalize_or_zero());
                vectors[welded[triangle[corner] as usize]] += *face * cosine.clamp(-1.0, 1.0).acos();
            }
        }
        let mut triangles = Vec::with_capacity(faces.len());
        for (index, (triangle, face)) in mesh.triangles.iter().zip(&faces).enumerate() {
            triangles.push(triangle.map(|point| {
                let smooth = welded[point as usize];
                let is_smooth = !mesh.faceted && vectors[smooth].normalize_or_zero().dot(*face) > CREASE_COSINE;
                (if is_smooth { smooth } else { mesh.points.len() + index }) as u32
            }));
        }
        vectors.extend(faces);
        Self { vectors: Cow::Owned(vectors), triangles: Cow::Owned(triangles) }
    }
}

/// For each point, the index of the first one at its position. Points that differ only in their texture coordinates
/// must share a normal, or the seam would show.
fn weld(points: &[Vec3]) -> Vec<usize> {
    let mut first_at = HashMap::new();
    let mut welded = Vec::with_capacity(points.len());
    for (index, point) in points.iter().enumerate() {
        // Adding zero turns -0 into 0.
        let bits = (*point + 0.0).to_array().map(f32::to_bits);
        welded.push(*first_at.entry(bits).or_insert(index));
    }
    welded
}

/// A triangle's normal, as long as twice its area.
pub fn face_normal(points: &[Vec3], triangle: &[u32; 3]) -> Vec3 {
    let [a, b, c] = triangle.map(|index| points[index as usize]);
    (b - a).cross(c - a)
}
