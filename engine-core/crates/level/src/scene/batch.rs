//! Plain instance data: all that the renderer is told about a map or a game.

use std::sync::Arc;

use engine_assets::Model;
use engine_assets::prelude::*;
use engine_base::space::{Bounds, Ray};
use engine_map::project::Collision;
use glam::{Affine3, Affine3A, DAffine3, Vec3A, Vec4};

use super::GroundScene;

/// Whether a shape is its own model, or a box that stands in for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stand {
    Itself,
    ForLoading,
    ForMissing,
}

/// A model, and the clip that it plays.
#[derive(Clone)]
pub struct Shape {
    pub model: Arc<Model>,
    pub stand: Stand,
    /// The clip's place in the model, and the seconds that one play takes.
    pub clip: Option<(usize, f32)>,
    /// What of it stops the player.
    pub collision: Collision,
}

impl Shape {
    pub fn still(model: Arc<Model>) -> Self {
        Self { model, stand: Stand::Itself, clip: None, collision: Collision::None }
    }

    /// Plays the clip with this name, or else the first that moves. With none, it is still.
    pub fn playing(model: Arc<Model>, clip: Option<&str>, ticks_per_second: Option<f32>) -> Self {
        let clips = &model.rig.clips;
        let named = clips.iter().position(|it| clip.is_some_and(|name| it.name.eq_ignore_ascii_case(name)));
        let index =
            named.or_else(|| clips.iter().position(|it| it.seconds() > 0.0)).or((!clips.is_empty()).then_some(0));
        let clip = index.filter(|_| !model.vertices.is_empty()).map(|index| {
            let own_rate = clips[index].ticks_per_second;
            (index, clips[index].seconds() * own_rate / ticks_per_second.unwrap_or(own_rate))
        });
        Self { clip, ..Self::still(model) }
    }

    pub fn bounds(&self) -> Bounds {
        self.clip.map_or(self.model.bounds(), |(clip, _)| self.model.bounds_in_clip(clip))
    }

    /// How far through its clip, from 0 to 1, a copy with some phase is at a time.
    pub fn progress(&self, time: f64, phase: u8) -> f32 {
        let seconds = self.clip.map(|(_, seconds)| f64::from(seconds)).filter(|seconds| *seconds > 0.0);
        seconds.map_or(0.0, |seconds| (time / seconds + f64::from(phase) / 256.0).rem_euclid(1.0) as f32)
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model) && self.clip == other.clip && self.collision == other.collision
    }
}

/// One copy of a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    pub matrix: Affine3,
    /// Its place in the batch's shapes.
    pub shape: u32,
    /// Where in its clip it starts, in 256ths. Copies with one phase share a pose.
    pub phase: u8,
}

/// The box around a shape, in the form that is quickest to move.
#[derive(Clone, Copy)]
pub(super) struct ShapeBox {
    centre: Vec3A,
    reach: Vec3A,
}

impl ShapeBox {
    pub fn of(shape: &Shape) -> Self {
        let bounds = shape.bounds();
        Self { centre: bounds.centre().as_vec3a(), reach: ((bounds.max - bounds.min) / 2.0).as_vec3a() }
    }

    /// The centre and radius of a ball around one copy.
    pub fn ball(&self, matrix: Affine3) -> Vec4 {
        let matrix = Affine3A::from(matrix);
        let longest = [0, 1, 2].map(|axis| matrix.matrix3.col(axis).length_squared()).into_iter().fold(0.0, f32::max);
        matrix.transform_point3a(self.centre).extend(self.reach.length() * longest.sqrt())
    }
}

/// Copies of a few shapes near one origin, which keeps them precise in f32. A batch never changes.
#[derive(Clone, PartialEq)]
pub struct Batch {
    /// The batches of a zone share one list, so some may go unused.
    pub shapes: Arc<[Shape]>,
    pub instances: Vec<Instance>,
    /// The centre and radius of a ball around each instance.
    pub balls: Vec<Vec4>,
    /// For a crowd that may be thinned out from afar, each instance's radius squared over a chance from 0 to 1. They
    /// fall from first to last, so those above any limit come first, and are a fair sample of the rest.
    pub ranks: Vec<f32>,
    pub bounds: Bounds,
    /// Set on a zone's ground, which shows the grid and the zone's border.
    pub ground: Option<Arc<GroundScene>>,
}

impl Batch {
    pub fn new(shapes: impl Into<Arc<[Shape]>>, instances: Vec<Instance>) -> Self {
        let shapes = shapes.into();
        let boxes: Vec<_> = shapes.iter().map(ShapeBox::of).collect();
        let balls = instances.iter().map(|it| boxes[it.shape as usize].ball(it.matrix)).collect();
        Self { bounds: bounds_around(&instances, &boxes), shapes, instances, balls, ranks: Vec::new(), ground: None }
    }

    /// One copy of one shape.
    pub fn single(shape: Shape, matrix: DAffine3) -> Self {
        Self::new(vec![shape], vec![Instance { matrix: matrix.as_affine3(), shape: 0, phase: 0 }])
    }

    /// The instances whose balls a ray may meet before `limit`, the nearest first, each with the least distance to it.
    pub(super) fn balls_along(&self, ray: &Ray, limit: f64) -> Vec<(f64, usize)> {
        // Starting at the batch keeps f32 precise for a ray from far away.
        let (skipped, speed) = (ray.through(&self.bounds).map_or(0.0, |(enter, _)| enter), ray.direction.length());
        let (origin, way) = (ray.at(skipped).as_vec3a(), (ray.direction / speed).as_vec3a());
        let margin = 1e-3 + 1e-6 * (origin.length() + 2.0 * self.bounds.radius() as f32);
        let meets = |(index, ball): (usize, &Vec4)| {
            let (offset, reach) = (Vec3A::from_vec4(*ball) - origin, ball.w * 1.001 + margin);
            let is_near = offset.cross(way).length_squared() <= reach * reach;
            is_near.then(|| (skipped + f64::from(offset.dot(way) - reach) / speed, index)).filter(|it| it.0 <= limit)
        };
        let mut met: Vec<_> = self.balls.iter().enumerate().filter_map(meets).collect();
        met.sort_unstable_by(|left, right| left.0.total_cmp(&right.0));
        met
    }

    /// How far along a ray the triangles of an instance are.
    pub(super) fn cast(&self, index: usize, ray: &Ray, time: f64) -> Option<f64> {
        let instance = &self.instances[index];
        let shape = &self.shapes[instance.shape as usize];
        let ray = ray.transformed(&Some(instance.matrix.as_daffine3().inverse()).filter(DAffine3::is_finite)?);
        match shape.clip {
            Some((clip, _)) => shape.model.cast_in_clip(&ray, clip, shape.progress(time, instance.phase)),
            None => shape.model.cast(&ray),
        }
    }
}

/// `boxes` are those of the shapes.
pub(super) fn bounds_around(instances: &[Instance], boxes: &[ShapeBox]) -> Bounds {
    let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    for instance in instances {
        let (matrix, own) = (Affine3A::from(instance.matrix), &boxes[instance.shape as usize]);
        let (centre, reach) = (matrix.transform_point3a(own.centre), matrix.matrix3.abs() * own.reach);
        if (centre + reach).is_finite() {
            (min, max) = (min.min(centre - reach), max.max(centre + reach));
        }
    }
    Bounds { min: min.as_dvec3(), max: max.as_dvec3() }
}

/// A batch, and where it is in the world.
#[derive(Clone)]
pub struct Placed {
    pub batch: Arc<Batch>,
    pub matrix: DAffine3,
}
