//! Plain instance data: all that the renderer is told about a map or a game.

use std::sync::Arc;

use glam::{Affine3, DAffine3, Vec4};

use super::GroundScene;
use crate::assets::Model;
use crate::project::Collision;
use crate::space::{Bounds, Ray};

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

impl Instance {
    /// The centre and radius of a ball around it, given its shape's box.
    pub(super) fn ball(&self, bounds: &Bounds) -> Vec4 {
        let axes = self.matrix.matrix3;
        let longest = axes.x_axis.length_squared().max(axes.y_axis.length_squared()).max(axes.z_axis.length_squared());
        self.matrix.transform_point3(bounds.centre().as_vec3()).extend(bounds.radius() as f32 * longest.sqrt())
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
        let boxes: Vec<Bounds> = shapes.iter().map(Shape::bounds).collect();
        let balls = instances.iter().map(|it| it.ball(&boxes[it.shape as usize])).collect();
        Self { bounds: bounds_around(&instances, &boxes), shapes, instances, balls, ranks: Vec::new(), ground: None }
    }

    /// One copy of one shape.
    pub fn single(shape: Shape, matrix: DAffine3) -> Self {
        Self::new(vec![shape], vec![Instance { matrix: matrix.as_affine3(), shape: 0, phase: 0 }])
    }

    /// How far along a ray the triangles of an instance are, unless that is sure to be past `limit`.
    pub(super) fn cast(&self, index: usize, ray: &Ray, limit: f64, time: f64) -> Option<f64> {
        let (ball, speed) = (self.balls[index].as_dvec4(), ray.direction.length());
        let (offset, reach) = (ball.truncate() - ray.origin, ball.w * speed * 1.001 + 1e-3);
        if offset.cross(ray.direction).length_squared() > reach * reach
            || offset.dot(ray.direction) - reach > limit * speed * speed
        {
            return None;
        }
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
pub(super) fn bounds_around(instances: &[Instance], boxes: &[Bounds]) -> Bounds {
    let placed = instances.iter().map(|it| boxes[it.shape as usize].transformed(&it.matrix.as_daffine3()));
    placed.filter(|bounds| (bounds.max - bounds.min).is_finite()).fold(Bounds::EMPTY, Bounds::union)
}

/// A batch, and where it is in the world.
#[derive(Clone)]
pub struct Placed {
    pub batch: Arc<Batch>,
    pub matrix: DAffine3,
}
