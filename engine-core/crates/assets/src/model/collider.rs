//! The shapes that an artist has made to stop the player.

use glam::{Mat4, Vec3};

use super::mesh::{Model, NodeMesh};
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
    /// One of a model's meshes, or its convex hull. A flat mesh has no hull, and serves as it is.
    pub(super) fn of(model: &Model, mesh: &NodeMesh, as_hull: bool) -> Self {
        let vertices = &model.vertices[mesh.vertices.start as usize..mesh.vertices.end as usize];
        let points: Vec<_> = vertices.iter().map(|vertex| vertex.position).collect();
        if as_hull
            && let Ok((points, triangles)) = parry3d::transformation::try_convex_hull(&points)
            && !triangles.is_empty()
        {
            return Self { node: mesh.node, is_convex: true, points, triangles };
        }
        let indices = mesh.runs.iter().flat_map(|(_, run)| &model.indices[run.start as usize..run.end as usize]);
        let indices: Vec<_> = indices.map(|index| index - mesh.vertices.start).collect();
        Self { node: mesh.node, is_convex: false, points, triangles: indices.as_chunks().0.to_vec() }
    }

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
