//! The triangles of the solid things near a place, and what they mean for a body.

use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_level::scene::{Batch, Shape};
use engine_map::ObjectId;
use engine_map::project::Collision;
use glam::{DAffine3, DVec2, DVec3, Vec3, Vec3Swizzles};
use parry3d::math::Pose;
use parry3d::query::{ClosestPoints, Ray, RayCast, closest_points};
use parry3d::shape::{Segment, Triangle};

use crate::stature::{CLIMBABLE, FEET_WIDTH};
use crate::world::World;

/// Whatever has solid things in it.
pub trait Solids {
    /// Gathers what is solid within a box of the world.
    fn within(&self, area: Bounds) -> Obstacles;
}

impl Solids for World {
    fn within(&self, area: Bounds) -> Obstacles {
        Obstacles::of_objects(self, area, |_| true)
    }
}

/// Some triangles, both of whose sides are solid.
pub struct Obstacles {
    /// What the triangles count from, which keeps them precise in f32.
    origin: DVec3,
    triangles: Vec<Triangle>,
}

impl Obstacles {
    /// Gathers what is solid and shown within a box of the world, from the actors whose objects pass a test.
    pub fn of_objects(world: &World, area: Bounds, counts: impl Fn(Option<ObjectId>) -> bool) -> Self {
        let solids = world.shown_solids().filter(|(_, object, _)| counts(*object));
        Self::of_batches(
            solids.flat_map(|(own, _, matrix)| own.batches.iter().map(move |batch| (&**batch, matrix))),
            area,
        )
    }

    /// Gathers what is solid within a box of the world, from some batches with their matrices.
    pub fn of_batches<'a>(batches: impl Iterator<Item = (&'a Batch, DAffine3)>, area: Bounds) -> Self {
        let origin = area.centre();
        let mut triangles = Vec::new();
        for (batch, matrix) in batches {
            solid_triangles(batch, matrix, &area, |corners| {
                triangles.push(Triangle::from(corners.map(|corner| (corner - origin).as_vec3())));
            });
        }
        triangles.retain(|triangle| triangle.normal().is_some());
        Self { origin, triangles }
    }

    /// The corners of each triangle in the world.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.vertices().map(|corner| self.origin + corner.as_dvec3()))
    }

    /// How far a ray goes before it meets a triangle whose normal passes a test.
    pub fn cast(&self, from: DVec3, direction: DVec3, counts: impl Fn(Vec3) -> bool) -> Option<f64> {
        let ray = Ray::new((from - self.origin).as_vec3(), direction.as_vec3());
        let distance_to = |triangle: &Triangle| {
            let distance = triangle.cast_local_ray(&ray, f32::MAX, false)?;
            counts(triangle.normal()?).then_some(distance)
        };
        self.triangles.iter().filter_map(distance_to).reduce(f32::min).map(f64::from)
    }

    /// The shortest way out of the triangle that an upright capsule is deepest in. `low` and `high` are the ends of its
    /// axis.
    pub fn penetration(&self, low: DVec3, high: DVec3, radius: f64) -> Option<DVec3> {
        let axis = Segment::new((low - self.origin).as_vec3(), (high - self.origin).as_vec3());
        let pushes = self.triangles.iter().filter_map(|triangle| push_out_of(triangle, &axis, radius as f32));
        pushes
            .map(|push| push.as_dvec3())
            .max_by(|left, right| left.length_squared().total_cmp(&right.length_squared()))
    }

    /// The height of the highest floor that is no higher than a point, under any part of the feet.
    pub fn floor_under(&self, point: DVec3) -> Option<f64> {
        let is_floor = |normal: Vec3| f64::from(normal.y.abs()) >= CLIMBABLE;
        let depth_at = |by: DVec2| self.cast(point + by.extend(0.0).xzy(), DVec3::NEG_Y, is_floor);
        Some(point.y - spots_of_feet().into_iter().filter_map(depth_at).reduce(f64::min)?)
    }
}

/// Where the feet feel for a floor: at their middle, and then all round. The spots keep off the axes, where the edges
/// of triangles tend to lie.
pub fn spots_of_feet() -> [DVec2; 5] {
    let aside = DVec2::new(0.8, 0.6) * FEET_WIDTH / 2.0;
    [aside * 0.01, aside, aside.perp(), -aside, -aside.perp()]
}

/// Calls `found` with the corners of each solid triangle of a batch that may lie in a box of the world.
pub fn solid_triangles(batch: &Batch, batch_to_world: DAffine3, area: &Bounds, mut found: impl FnMut([DVec3; 3])) {
    if !batch.bounds.transformed(&batch_to_world).meets(area) {
        return;
    }
    for instance in &batch.instances {
        let shape = &batch.shapes[instance.shape as usize];
        let matrix = batch_to_world * instance.matrix.as_daffine3();
        if shape.collision == Collision::None || !shape.model.bounds_with_colliders().transformed(&matrix).meets(area) {
            continue;
        }
        for in_model in collision_triangles(shape, &matrix, area) {
            let corners = in_model.map(|corner| matrix.transform_point3(corner));
            if Bounds::around(corners).meets(area) {
                found(corners);
            }
        }
    }
}

/// The shortest way for an upright capsule to leave a triangle, or `None` if it does not touch that.
fn push_out_of(triangle: &Triangle, axis: &Segment, radius: f32) -> Option<Vec3> {
    let min = triangle.a.min(triangle.b).min(triangle.c);
    let max = triangle.a.max(triangle.b).max(triangle.c);
    let is_near = min.cmple(axis.b + radius).all() && max.cmpge(axis.a - radius).all();
    if !is_near {
        return None;
    }
    match closest_points(&Pose::IDENTITY, axis, &Pose::IDENTITY, triangle, radius).ok()? {
        ClosestPoints::Disjoint => return None,
        ClosestPoints::WithinMargin(on_axis, on_triangle) => {
            if let Some(direction) = (on_axis - on_triangle).try_normalize() {
                return Some(direction * (radius - on_axis.distance(on_triangle)));
            }
        }
        ClosestPoints::Intersecting => {}
    }
    // The axis itself touches the triangle, so the capsule leaves by the side that its top is on.
    let normal = triangle.normal()?;
    Some(normal * normal.dot(axis.b - triangle.a).signum() * radius)
}

/// The solid triangles of a shape that may lie in a box of the world, in the model's own space. An animated model
/// counts as it is at rest.
fn collision_triangles(shape: &Shape, to_world: &DAffine3, area: &Bounds) -> Vec<[DVec3; 3]> {
    if shape.collision == Collision::Box {
        let corners = shape.model.bounds().corners();
        return Bounds::triangles().map(|triangle| triangle.map(|index| corners[index as usize])).into();
    }
    let to_model = to_world.inverse();
    if !to_model.is_finite() {
        return Vec::new();
    }
    let triangles = shape.model.solid().triangles_in(area.transformed(&to_model));
    triangles.into_iter().map(|triangle| triangle.map(|corner| corner.as_dvec3())).collect()
}
