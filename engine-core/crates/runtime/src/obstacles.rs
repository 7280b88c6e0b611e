//! The triangles of the solid things near a place, and what they mean for a body.

use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_level::scene::Shape;
use engine_map::project::Collision;
use glam::{DAffine3, DVec3, Vec3, Vec3Swizzles};
use parry3d::math::Pose;
use parry3d::query::{ClosestPoints, Ray, RayCast, closest_points};
use parry3d::shape::{Segment, Triangle};

use super::World;

/// Of the corners of a box, as [`Bounds::corners`] numbers them.
const BOX_FACES: [[usize; 4]; 6] = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];

/// Triangles count from `origin`, which keeps them precise in f32. Both of their sides are solid.
pub struct Obstacles {
    origin: DVec3,
    triangles: Vec<Triangle>,
}

impl Obstacles {
    pub fn within(world: &World, area: Bounds) -> Self {
        let (origin, mut triangles) = (area.centre(), Vec::new());
        for (component, matrix) in world.shown_solids() {
            for batch in component.batches.iter().filter(|batch| meets(&batch.bounds.transformed(&matrix), &area)) {
                for instance in &batch.instances {
                    let (shape, matrix) =
                        (&batch.shapes[instance.shape as usize], matrix * instance.matrix.as_daffine3());
                    if shape.collision != Collision::None && meets(&shape.model.bounds().transformed(&matrix), &area) {
                        let near = triangles_of(shape, &matrix, &area)
                            .filter(|corners| meets(&Bounds::around(*corners), &area));
                        triangles.extend(near.map(|corners| Triangle::from(corners.map(|it| (it - origin).as_vec3()))));
                    }
                }
            }
        }
        triangles.retain(|triangle| triangle.normal().is_some());
        Self { origin, triangles }
    }

    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.vertices().map(|corner| self.origin + corner.as_dvec3()))
    }

    /// How far a ray goes before it meets a triangle whose normal passes a test.
    pub fn cast(&self, from: DVec3, direction: DVec3, counts: impl Fn(Vec3) -> bool) -> Option<f64> {
        let ray = Ray::new((from - self.origin).as_vec3(), direction.as_vec3());
        let hits = self
            .triangles
            .iter()
            .filter_map(|it| it.cast_local_ray(&ray, f32::MAX, false).filter(|_| it.normal().is_some_and(&counts)));
        hits.reduce(f32::min).map(f64::from)
    }

    /// The shortest way out of the triangle that an upright capsule is deepest in. It is given by the ends of its axis.
    pub fn way_out(&self, [low, high]: [DVec3; 2], radius: f64) -> Option<DVec3> {
        let (axis, radius) =
            (Segment::new((low - self.origin).as_vec3(), (high - self.origin).as_vec3()), radius as f32);
        let is_near = |triangle: &&Triangle| {
            let (min, max) = (triangle.a.min(triangle.b).min(triangle.c), triangle.a.max(triangle.b).max(triangle.c));
            min.cmple(axis.b + radius).all() && max.cmpge(axis.a - radius).all()
        };
        let ways = self.triangles.iter().filter(is_near).filter_map(|triangle| {
            let across = || {
                let normal = triangle.normal()?;
                Some(normal * normal.dot(axis.b - triangle.a).signum() * radius)
            };
            match closest_points(&Pose::IDENTITY, &axis, &Pose::IDENTITY, triangle, radius).ok()? {
                ClosestPoints::WithinMargin(own, other) => {
                    (own - other).try_normalize().map(|way| way * (radius - own.distance(other))).or_else(across)
                }
                ClosestPoints::Intersecting => across(),
                ClosestPoints::Disjoint => None,
            }
        });
        ways.map(|way| way.as_dvec3()).max_by(|left, right| left.length_squared().total_cmp(&right.length_squared()))
    }

    /// The highest top that is no higher than a point, under feet that are so wide. `flatness` is the least Y of its normal.
    pub fn floor_under(&self, point: DVec3, width: f64, flatness: f64) -> Option<f64> {
        // Not along the axes, where the edges of triangles tend to lie.
        let aside = glam::DVec2::new(0.8, 0.6) * width / 2.0;
        let floors = [aside * 0.01, aside, aside.perp(), -aside, -aside.perp()].map(|aside| {
            self.cast(point + aside.extend(0.0).xzy(), DVec3::NEG_Y, |normal| f64::from(normal.y.abs()) >= flatness)
        });
        floors.into_iter().flatten().reduce(f64::min).map(|depth| point.y - depth)
    }
}

fn meets(one: &Bounds, other: &Bounds) -> bool {
    one.min.cmple(other.max).all() && other.min.cmple(one.max).all()
}

/// In the world. An animated model counts as it is at rest.
fn triangles_of(shape: &Shape, matrix: &DAffine3, area: &Bounds) -> impl Iterator<Item = [DVec3; 3]> + use<> {
    let (corners, inverse, matrix) = (shape.model.bounds().corners(), matrix.inverse(), *matrix);
    let own: Vec<_> = match shape.collision {
        Collision::Box => BOX_FACES
            .iter()
            .flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]])
            .map(|face| face.map(|it| corners[it]))
            .collect(),
        _ if !inverse.is_finite() => Vec::new(),
        _ => shape
            .model
            .triangles_in(area.transformed(&inverse))
            .into_iter()
            .map(|face| face.map(|it| it.as_dvec3()))
            .collect(),
    };
    own.into_iter().map(move |face| face.map(|corner| matrix.transform_point3(corner)))
}
