//! Faces are read as fans, which would fill in the hollows of a concave one.

use glam::Vec3;

use crate::builder::SourceMesh;

/// Clipping ears can take the square of this.
const MOST_CORNERS: usize = 4096;

/// Splits afresh each face whose fan folds over itself. `face_sizes` is how many triangles each face has.
pub fn split_concave(mesh: &mut SourceMesh, face_sizes: &[u32]) {
    let mut end = 0;
    for &size in face_sizes {
        let fan = end..end + size as usize;
        end = fan.end;
        let Some(split) =
            (2..MOST_CORNERS).contains(&fan.len()).then(|| split(&mesh.points, &mesh.triangles[fan.clone()])).flatten()
        else {
            continue;
        };
        for triangles in
            [&mut mesh.triangles, &mut mesh.normal_triangles].into_iter().filter_map(|it| it.get_mut(fan.clone()))
        {
            let corners = corners_of(triangles);
            // Corners in a line give fewer triangles, and the rest are left with no area.
            let places = split.iter().copied().chain(std::iter::repeat([0; 3]));
            triangles
                .iter_mut()
                .zip(places)
                .for_each(|(triangle, places)| *triangle = places.map(|place| corners[place]));
        }
    }
}

fn corners_of(fan: &[[u32; 3]]) -> Vec<u32> {
    fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2])).collect()
}

/// Triangles by the places of their corners in the face, or `None` if the fan will do.
fn split(points: &[Vec3], fan: &[[u32; 3]]) -> Option<Vec<[usize; 3]>> {
    let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a);
    let areas = || fan.iter().map(|triangle| area(triangle.map(|index| points[index as usize])));
    let normal = areas().sum::<Vec3>().try_normalize().filter(|normal| areas().any(|it| it.dot(*normal) < 0.0))?;
    let outline: Vec<Vec3> = corners_of(fan).into_iter().map(|index| points[index as usize]).collect();
    let (axes, mut places) = (normal.any_orthonormal_pair(), Vec::<usize>::new());
    earcut::Earcut::new().earcut(
        outline.iter().map(|it| [it.dot(axes.0), it.dot(axes.1)].map(f64::from)),
        &[],
        &mut places,
    );
    let facing_out = |&[a, b, c]: &[usize; 3]| {
        if area([outline[a], outline[b], outline[c]]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    Some(places.as_chunks().0.iter().map(facing_out).collect())
}
