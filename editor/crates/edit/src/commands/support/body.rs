//! An object as a solid, and whether two of them touch.

use std::sync::Arc;

use engine_assets::Model;
use engine_base::space::{Bounds, Ray};
use engine_level::prelude::*;
use engine_map::Object;
use glam::{DAffine3, DVec3};
use parry3d::bounding_volume::Aabb;
use parry3d::query::details::intersection_test_aabb_triangle;
use parry3d::shape::Triangle;

/// Two objects that are no further apart than this touch.
pub const TOUCHING: f64 = 0.08;

/// An object with its model.
#[derive(Clone)]
pub struct Body<'a> {
    pub object: Object<'a>,
    pub model: Arc<Model>,
    /// From its model's space to the world.
    pub matrix: DAffine3,
    /// The box around it in the world.
    pub bounds: Bounds,
}

impl Body<'_> {
    /// Whether two bodies touch. Each must have a triangle in the other's own box, so that a tree's wide crown holds up
    /// nothing that is merely under it. Or else one must have been put on the other.
    pub(super) fn touches(&self, other: &Self) -> bool {
        let meet = self.bounds.grown(TOUCHING).meets(&other.bounds);
        (meet && self.has_triangle_in_box_of(other) && other.has_triangle_in_box_of(self))
            || self.has_origin_on(other)
            || other.has_origin_on(self)
    }

    /// Whether its origin lies on another's surface. A model that hovers above its origin, as a key does, is then as well
    /// placed as it is with its origin on the ground.
    fn has_origin_on(&self, other: &Self) -> bool {
        let origin = self.matrix.translation;
        origin.y < self.bounds.min.y
            && other.height_from(origin + DVec3::Y * TOUCHING, -1.0).is_some_and(|top| origin.y - top <= TOUCHING)
    }

    /// The box around it and its origin.
    pub(super) fn bounds_with_origin(&self) -> Bounds {
        self.bounds.union(Bounds::around([self.matrix.translation]))
    }

    fn has_triangle_in_box_of(&self, other: &Self) -> bool {
        let to_other = other.matrix.inverse() * self.matrix;
        if !to_other.is_finite() || !to_other.inverse().is_finite() {
            return false;
        }
        let margin = TOUCHING / other.object.transform().scale.abs();
        let Bounds { min, max } = other.model.bounds();
        let their_box = Bounds { min: min - margin, max: max + margin };
        let aabb = Aabb::new(their_box.min.as_vec3(), their_box.max.as_vec3());
        self.model.surface().triangles_in(their_box.transformed(&to_other.inverse())).into_iter().any(|corners| {
            let corners = corners.map(|corner| to_other.transform_point3(corner.as_dvec3()).as_vec3());
            intersection_test_aabb_triangle(&aabb, &Triangle::from(corners))
        })
    }

    /// The height at which a vertical ray from a point first meets it. `way` is 1 for up and -1 for down.
    pub fn height_from(&self, origin: DVec3, way: f64) -> Option<f64> {
        let to_model = self.matrix.inverse();
        if !to_model.is_finite() {
            return None;
        }
        Some(origin.y + way * self.model.cast(&Ray { origin, direction: DVec3::Y * way }.transformed(&to_model))?)
    }
}
