//! The boxes and spheres that notice the player.

use engine_base::space::{Bounds, Ray};
use engine_level::prelude::*;
use glam::{DAffine3, DVec3};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

/// No side of a volume is shorter than this, so that even a flat one has an inside.
const THINNEST: f64 = 0.01;
const UNIT_BOX: Bounds = Bounds { min: DVec3::splat(-0.5), max: DVec3::splat(0.5) };

/// A box, or the sphere or ellipsoid that fills one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volume {
    pub is_round: bool,
    /// Takes the cube of side 1 around the origin to the world.
    matrix: DAffine3,
    inverse: DAffine3,
}

impl Volume {
    /// The volume that the cube of side 1 around the origin becomes under a matrix.
    pub fn new(mut matrix: DAffine3, is_round: bool) -> Self {
        for axis in 0..3 {
            if matrix.matrix3.col(axis).length() < THINNEST {
                let across = matrix.matrix3.col((axis + 1) % 3).cross(matrix.matrix3.col((axis + 2) % 3));
                *matrix.matrix3.col_mut(axis) = across.normalize_or(DVec3::AXES[axis]) * THINNEST;
            }
        }
        Self { is_round, matrix, inverse: matrix.inverse() }
    }

    pub fn sphere(centre: DVec3, radius: f64) -> Self {
        Self::new(DAffine3::from_translation(centre) * DAffine3::from_scale(DVec3::splat(2.0 * radius)), true)
    }

    /// The box around a model, where `matrix` places that model.
    pub fn around(model: Bounds, matrix: DAffine3) -> Self {
        let own = DAffine3::from_translation(model.centre()) * DAffine3::from_scale(model.max - model.min);
        Self::new(matrix * own, false)
    }

    pub fn matrix(&self) -> DAffine3 {
        self.matrix
    }

    pub fn centre(&self) -> DVec3 {
        self.matrix.translation
    }

    pub fn bounds(&self) -> Bounds {
        UNIT_BOX.transformed(&self.matrix)
    }

    /// The same volume with a margin on every side.
    pub fn grown(&self, by: f64) -> Self {
        self.resized(|side| side + 2.0 * by)
    }

    /// The same volume, with no side shorter than some length.
    pub fn at_least(&self, length: f64) -> Self {
        self.resized(|side| side.max(length))
    }

    fn resized(&self, new_side: impl Fn(f64) -> f64) -> Self {
        let sides = DVec3::from_array([0, 1, 2].map(|axis| self.matrix.matrix3.col(axis).length()));
        Self::new(self.matrix * DAffine3::from_scale(sides.map(new_side) / sides), self.is_round)
    }

    /// Whether any point of the line between two points is inside.
    pub fn meets_line(&self, from: DVec3, to: DVec3) -> bool {
        let ray = Ray { origin: from, direction: to - from }.transformed(&self.inverse);
        if self.is_round {
            let share = (-ray.origin.dot(ray.direction) / ray.direction.length_squared().max(1e-30)).clamp(0.0, 1.0);
            ray.at(share).length_squared() <= 0.25
        } else {
            ray.through(&UNIT_BOX).is_some_and(|(enter, _)| enter <= 1.0)
        }
    }

    /// The point of its box that is nearest to another.
    pub fn nearest(&self, point: DVec3) -> DVec3 {
        self.matrix.transform_point3(self.inverse.transform_point3(point).clamp(UNIT_BOX.min, UNIT_BOX.max))
    }
}

/// Things with boxes, which can be searched by place.
pub struct BoxIndex<T> {
    items: Vec<T>,
    bvh: Bvh,
}

impl<T> Default for BoxIndex<T> {
    fn default() -> Self {
        Self { items: Vec::new(), bvh: Bvh::new() }
    }
}

impl<T> BoxIndex<T> {
    pub fn new(mut items: Vec<T>, bounds_of: impl Fn(&T) -> Bounds) -> Self {
        items.retain(|item| bounds_of(item).radius().is_finite());
        let boxes: Vec<_> = items.iter().map(|item| aabb_of(bounds_of(item))).collect();
        Self { items, bvh: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes) }
    }

    /// Those whose boxes may meet another, in the order in which they were given.
    pub fn near(&self, area: Bounds) -> impl Iterator<Item = &T> {
        let mut indices: Vec<_> = self.bvh.intersect_aabb(&aabb_of(area)).collect();
        indices.sort_unstable();
        indices.into_iter().map(|index| &self.items[index as usize])
    }
}

/// A box in f32 that is sure to hold one in f64, as far as any position that a map can have.
fn aabb_of(bounds: Bounds) -> Aabb {
    const FARTHEST: DVec3 = DVec3::splat(1e16);
    let min = bounds.min.clamp(-FARTHEST, FARTHEST);
    let max = bounds.max.clamp(-FARTHEST, FARTHEST);
    Aabb::new((min - min.abs() * 1e-6).as_vec3(), (max + max.abs() * 1e-6).as_vec3())
}
