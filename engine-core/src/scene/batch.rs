//! Plain instance data: all that the renderer is told about a map or a game.

use std::sync::Arc;

use glam::{Affine3, DAffine3};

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

/// Copies of a few shapes near one origin, which keeps them precise in f32. A batch never changes.
#[derive(Clone, PartialEq)]
pub struct Batch {
    pub shapes: Vec<Shape>,
    pub instances: Vec<Instance>,
    pub bounds: Bounds,
    /// Set on a zone's ground, which shows the grid and the zone's border.
    pub ground: Option<Arc<GroundScene>>,
}

impl Batch {
    pub fn new(shapes: Vec<Shape>, instances: Vec<Instance>) -> Self {
        let shape_bounds: Vec<Bounds> = shapes.iter().map(Shape::bounds).collect();
        let boxes = instances.iter().map(|it| shape_bounds[it.shape as usize].transformed(&it.matrix.as_daffine3()));
        let bounds = boxes.filter(|bounds| bounds.radius().is_finite()).fold(Bounds::EMPTY, Bounds::union);
        Self { shapes, instances, bounds, ground: None }
    }

    /// One copy of one shape.
    pub fn single(shape: Shape, matrix: DAffine3) -> Self {
        Self::new(vec![shape], vec![Instance { matrix: matrix.as_affine3(), shape: 0, phase: 0 }])
    }

    /// Whether anything in it moves by itself.
    pub fn is_animated(&self) -> bool {
        self.shapes.iter().any(|shape| shape.clip.is_some_and(|(_, seconds)| seconds > 0.0))
    }

    /// Each instance whose triangles a ray meets, with the distance.
    pub fn cast(&self, ray: Ray, time: f64) -> impl Iterator<Item = (usize, f64)> {
        let candidates = if ray.through(&self.bounds).is_some() { &self.instances[..] } else { &[] };
        candidates.iter().enumerate().filter_map(move |(index, instance)| {
            let shape = &self.shapes[instance.shape as usize];
            let inverse = Some(instance.matrix.as_daffine3().inverse()).filter(DAffine3::is_finite)?;
            let ray = ray.transformed(&inverse);
            let distance = match shape.clip {
                Some((clip, _)) => shape.model.cast_in_clip(&ray, clip, shape.progress(time, instance.phase)),
                None => shape.model.cast(&ray),
            };
            Some((index, distance?))
        })
    }
}

/// A batch, and where it is in the world.
#[derive(Clone)]
pub struct Placed {
    pub batch: Arc<Batch>,
    pub matrix: DAffine3,
}
