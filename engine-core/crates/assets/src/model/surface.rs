//! Triangles in a bounding volume hierarchy, for rays and boxes to find.

use engine_base::prelude::*;
use engine_base::space::{Bounds, Ray};
use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::query::RayCast;
use parry3d::shape::TriMesh;

/// Some triangles of a model, in the model's space. There may be none.
pub struct Surface(Option<TriMesh>);

impl Surface {
    pub(super) fn new(points: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self(TriMesh::new(points, triangles).ok())
    }

    pub fn bounds(&self) -> Bounds {
        let Some(mesh) = &self.0 else { return Bounds::EMPTY };
        let Aabb { mins, maxs } = mesh.local_aabb();
        Bounds { min: mins.as_dvec3(), max: maxs.as_dvec3() }
    }

    /// How far along a ray the nearest triangle is.
    pub fn cast(&self, ray: &Ray) -> Option<f64> {
        let bounds = self.bounds();
        let (enter, _) = ray.through(&bounds)?;
        // Starting just outside the box keeps f32 precise for a ray from far away.
        let skipped = (enter - bounds.radius() / ray.direction.length()).max(0.0);
        let near = parry3d::query::Ray::new(ray.at(skipped).as_vec3(), ray.direction.as_vec3());
        let distance = self.0.as_ref()?.cast_local_ray(&near, f32::MAX, false)?;
        Some(skipped + f64::from(distance))
    }

    /// The triangles that may lie in a box.
    pub fn triangles_in(&self, bounds: Bounds) -> Vec<[Vec3; 3]> {
        let Some(mesh) = &self.0 else { return Vec::new() };
        let aabb = Aabb::new(bounds.min.as_vec3(), bounds.max.as_vec3());
        mesh.bvh().intersect_aabb(&aabb).map(|index| *mesh.triangle(index).vertices()).collect()
    }
}
