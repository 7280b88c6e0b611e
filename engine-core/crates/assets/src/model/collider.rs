//! The shapes that an artist has made to stop the player.

use glam::{Mat4, Vec3};

use super::surface::Surface;

/// One collider, at rest in the model's space.
#[derive(Clone)]
pub struct Collider {
    pub node: Option<usize>,
    pub is_convex: bool,
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Collider {
    pub(super) fn transformed(&self, matrix: Mat4) -> Self {
        Self { points: self.points.iter().map(|point| matrix.transform_point3(*point)).collect(), ..self.clone() }
    }

    pub(super) fn joined(colliders: &[Self]) -> Surface {
        let mut points = Vec::new();
        let mut triangles = Vec::new();
        for collider in colliders {
            let first = points.len() as u32;
            points.extend(&collider.points);
            triangles.extend(collider.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        }
        Surface::new(points, triangles)
    }
}
