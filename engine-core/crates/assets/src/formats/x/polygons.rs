//! Triangulates concave faces. Faces are first read as fans, which would fill in their hollows.

use glam::Vec3;

use crate::builder::SourceMesh;

/// A larger face stays a fan, since the time that ear clipping takes can grow with the square of its corners.
const MAX_CORNERS: usize = 4096;

/// Splits afresh each face whose fan folds over itself. `face_sizes` is how many triangles each face has.
pub fn split_concave(mesh: &mut SourceMesh, face_sizes: &[u32]) {
    let mut end = 0;
    for &size in face_sizes {
        let fan = end..end + size as usize;
        end = fan.end;
        if !(2..MAX_CORNERS).contains(&fan.len()) {
            continue;
        }
        let Some(split) = split(&mesh.points, &mesh.triangles[fan.clone()]) else { continue };
        for list in [&mut mesh.triangles, &mut mesh.normal_triangles] {
            let Some(triangles) = list.get_mut(fan.clone()) else { continue };
            let corners = corners_of(triangles);
            for (index, triangle) in triangles.iter_mut().enumerate() {
                // Corners in a line give fewer triangles, and the rest are left with no area.
                *triangle = split.get(index).unwrap_or(&[0; 3]).map(|corner| corners[corner]);
            }
        }
    }
}

fn corners_of(fan: &[[u32; 3]]) -> Vec<u32> {
    fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2])).collect()
}

/// Triangles by the indices of their corners in the face, or `None` if the fan will do.
fn split(points: &[Vec3], fan: &[[u32; 3]]) -> Option<Vec<[usize; 3]>> {
    let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a);
    let areas = || fan.iter().map(|triangle| area(triangle.map(|index| points[index as usize])));
    let normal = areas().sum::<Vec3>().try_normalize()?;
    if !areas().any(|area| area.dot(normal) < 0.0) {
        return None;
    }
    let outline: Vec<Vec3> = corners_of(fan).into_iter().map(|index| points[index as usize]).collect();
    let (across, up) = normal.any_orthonormal_pair();
    let flattened = outline.iter().map(|point| [point.dot(across), point.dot(up)].map(f64::from));
    let mut indices = Vec::<usize>::new();
    earcut::Earcut::new().earcut(flattened, &[], &mut indices);
    let facing_out = |&[a, b, c]: &[usize; 3]| {
        if area([outline[a], outline[b], outline[c]]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    Some(indices.as_chunks().0.iter().map(facing_out).collect())
}
