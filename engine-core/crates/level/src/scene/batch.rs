//! Plain instance data: all that the renderer is told about a map or a game.

use std::sync::Arc;

use engine_assets::prelude::*;
use engine_base::light::Light;
use engine_base::space::{Bounds, Ray};
use engine_map::ObjectId;
use engine_map::look::Tint;
use glam::{Affine3, Affine3A, DAffine3, Vec3A, Vec4};

use super::ground::GroundScene;
use super::shape::Shape;

/// One copy of a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    pub matrix: Affine3,
    /// The index of its shape in the batch's list.
    pub shape: u32,
    /// Where in its clip it starts, in 256ths. Copies with one phase share a pose.
    pub phase: u8,
    pub tint: Tint,
}

impl Instance {
    /// A copy with no phase and no tint.
    pub fn new(matrix: Affine3, shape: u32) -> Self {
        Self { matrix, shape, phase: 0, tint: Tint::NONE }
    }
}

/// A light that stands by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// It is `None` for one that is about to be placed.
    pub object: Option<ObjectId>,
    pub light: Light,
}

/// Where some lights are, and how far they shine. It lets a frame pass over all of them at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightReach {
    pub places: Bounds,
    pub longest_range: f32,
}

impl LightReach {
    /// `None` if there are no lights.
    fn of<'a>(lights: impl Iterator<Item = &'a Light>) -> Option<Self> {
        let of_one = |light: &Light| {
            let place = light.position.as_dvec3();
            Self { places: Bounds { min: place, max: place }, longest_range: light.range as f32 }
        };
        lights.filter(|light| light.position.is_finite()).map(of_one).reduce(Self::union)
    }

    fn union(self, other: Self) -> Self {
        Self { places: self.places.union(other.places), longest_range: self.longest_range.max(other.longest_range) }
    }
}

/// Half the side of the box that a lamp counts as, for framing it.
const LAMP_HALF_SIZE: f64 = 0.5;

/// The box around a shape, in the form that is quickest to move.
#[derive(Clone, Copy)]
pub(super) struct ShapeBox {
    centre: Vec3A,
    half_extents: Vec3A,
    /// The centre and half extents of a box that also holds its colliders, which the player meets unseen.
    outer: (Vec3A, Vec3A),
    light_reach: Option<LightReach>,
}

impl ShapeBox {
    pub fn of(shape: &Shape) -> Self {
        let measure = |bounds: Bounds| (bounds.centre().as_vec3a(), ((bounds.max - bounds.min) / 2.0).as_vec3a());
        let drawn = shape.bounds();
        let (centre, half_extents) = measure(drawn);
        let has_colliders = !shape.model.contents.colliders.is_empty();
        let outer = if has_colliders { drawn.union(shape.model.bounds_with_colliders()) } else { drawn };
        Self { centre, half_extents, outer: measure(outer), light_reach: LightReach::of(shape.look.lights.iter()) }
    }

    /// The centre and radius of a sphere around one copy.
    pub fn bounding_sphere(&self, matrix: Affine3) -> Vec4 {
        let matrix = Affine3A::from(matrix);
        let scale_squared =
            [0, 1, 2].map(|axis| matrix.matrix3.col(axis).length_squared()).into_iter().fold(0.0, f32::max);
        matrix.transform_point3a(self.centre).extend(self.half_extents.length() * scale_squared.sqrt())
    }
}

/// Copies of a few shapes near one origin, which keeps them precise in f32. A batch never changes.
#[derive(Clone, PartialEq)]
pub struct Batch {
    /// The batches of a zone share one list, so some may go unused.
    pub shapes: Arc<[Shape]>,
    pub instances: Vec<Instance>,
    /// The centre and radius of a sphere around each instance.
    pub spheres: Vec<Vec4>,
    /// For a crowd that may be thinned out from afar, each instance's radius squared over a chance from 0 to 1. They
    /// fall from first to last, so those above any limit come first, and are a fair sample of the rest.
    pub ranks: Vec<f32>,
    pub bounds: Bounds,
    pub lamps: Vec<Lamp>,
    /// That of its lamps and of the lights that its instances carry, if there are any.
    pub light_reach: Option<LightReach>,
    /// The ground that this batch is, if any. It shows the grid and the zone's border.
    pub ground: Option<Arc<GroundScene>>,
    /// For ground cover, the distance by which all its instances have shrunk to nothing, in the order of their phases.
    pub fades_out_at: Option<f32>,
}

impl Batch {
    /// A batch whose instances are all drawn, however far away they are.
    pub fn new(shapes: impl Into<Arc<[Shape]>>, instances: Vec<Instance>) -> Self {
        let shapes = shapes.into();
        let boxes: Vec<_> = shapes.iter().map(ShapeBox::of).collect();
        let spheres =
            instances.iter().map(|instance| boxes[instance.shape as usize].bounding_sphere(instance.matrix)).collect();
        Self::of_measured(shapes, &boxes, instances, spheres, Vec::new())
    }

    /// A batch of instances whose spheres are known. `boxes` are those of the shapes.
    pub(super) fn of_measured(
        shapes: Arc<[Shape]>,
        boxes: &[ShapeBox],
        instances: Vec<Instance>,
        spheres: Vec<Vec4>,
        ranks: Vec<f32>,
    ) -> Self {
        let bounds = bounds_around(&instances, boxes);
        let reach_of = |instance: &Instance| {
            let own = boxes[instance.shape as usize].light_reach?;
            Some(LightReach { places: own.places.transformed(&instance.matrix.as_daffine3()), ..own })
        };
        let light_reach = instances.iter().filter_map(reach_of).reduce(LightReach::union);
        Self {
            shapes,
            instances,
            spheres,
            ranks,
            bounds,
            lamps: Vec::new(),
            light_reach,
            ground: None,
            fades_out_at: None,
        }
    }

    /// A batch of nothing but lamps.
    pub fn of_lamps(lamps: Vec<Lamp>) -> Self {
        Self::new(Vec::new(), Vec::new()).with_lamps(lamps)
    }

    /// The same instances, with these lamps.
    pub fn with_lamps(self, lamps: Vec<Lamp>) -> Self {
        let places = lamps.iter().map(|lamp| lamp.light.position.as_dvec3()).filter(|place| place.is_finite());
        let boxes = places.map(|place| Bounds { min: place - LAMP_HALF_SIZE, max: place + LAMP_HALF_SIZE });
        let of_lamps = LightReach::of(lamps.iter().map(|lamp| &lamp.light));
        let light_reach = of_lamps.into_iter().chain(self.light_reach).reduce(LightReach::union);
        Self { bounds: boxes.fold(self.bounds, Bounds::union), lamps, light_reach, ..self }
    }

    /// One copy of one shape.
    pub fn single(shape: Shape, matrix: DAffine3) -> Self {
        Self::new(vec![shape], vec![Instance::new(matrix.as_affine3(), 0)])
    }

    /// The batch of a zone's ground. It has an instance only if the ground has a model.
    pub(super) fn of_ground(scene: Arc<GroundScene>) -> Self {
        let batch = match scene.ground.surface() {
            Some(surface) => Self::single(Shape::still(surface.model.clone()), surface.matrix),
            None => Self { bounds: scene.ground.bounds, ..Self::new(Vec::new(), Vec::new()) },
        };
        Self { ground: Some(scene), ..batch }
    }

    /// The instances whose spheres a ray may meet before `limit`, the nearest first: the least distance to each, and
    /// its index.
    pub(super) fn spheres_along(&self, ray: &Ray, limit: f64) -> Vec<(f64, usize)> {
        // Starting at the batch keeps f32 precise for a ray from far away.
        let skipped = ray.through(&self.bounds).map_or(0.0, |(enter, _)| enter);
        let origin = ray.at(skipped).as_vec3a();
        let speed = ray.direction.length();
        let direction = (ray.direction / speed).as_vec3a();
        let margin = 1e-3 + 1e-6 * (origin.length() + 2.0 * self.bounds.radius() as f32);
        let mut met = Vec::new();
        for (index, sphere) in self.spheres.iter().enumerate() {
            let offset = Vec3A::from_vec4(*sphere) - origin;
            let radius = sphere.w * 1.001 + margin;
            if offset.cross(direction).length_squared() <= radius * radius {
                let distance = skipped + f64::from(offset.dot(direction) - radius) / speed;
                if distance <= limit {
                    met.push((distance, index));
                }
            }
        }
        met.sort_unstable_by(|left, right| left.0.total_cmp(&right.0));
        met
    }

    /// How far along a ray the triangles of an instance are.
    pub(super) fn cast(&self, index: usize, ray: &Ray, time: f64) -> Option<f64> {
        let instance = &self.instances[index];
        let shape = &self.shapes[instance.shape as usize];
        let to_model = instance.matrix.as_daffine3().inverse();
        if !to_model.is_finite() {
            return None;
        }
        let ray = ray.transformed(&to_model);
        match shape.clip {
            Some(clip) => shape.model.cast_in_clip(&ray, clip.index, clip.moment(time, instance.phase).progress),
            None => shape.model.cast(&ray),
        }
    }
}

/// The box around some instances, without those that are not finite. `boxes` are those of their shapes.
fn bounds_around(instances: &[Instance], boxes: &[ShapeBox]) -> Bounds {
    let mut min = Vec3A::INFINITY;
    let mut max = Vec3A::NEG_INFINITY;
    for instance in instances {
        let matrix = Affine3A::from(instance.matrix);
        let (centre, half_extents) = boxes[instance.shape as usize].outer;
        let centre = matrix.transform_point3a(centre);
        let half_extents = matrix.matrix3.abs() * half_extents;
        if (centre + half_extents).is_finite() {
            min = min.min(centre - half_extents);
            max = max.max(centre + half_extents);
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

/// The box around some things to draw.
pub fn bounds_of(placed: impl IntoIterator<Item = Placed>) -> Bounds {
    let boxes = placed.into_iter().map(|placed| placed.batch.bounds.transformed(&placed.matrix));
    boxes.filter(|bounds| bounds.radius().is_finite()).fold(Bounds::EMPTY, Bounds::union)
}

/// The box to frame some things by. Water counts only if there is nothing else, since a sea reaches far beyond the land.
pub fn bounds_to_frame(placed: impl Iterator<Item = Placed>) -> Bounds {
    let (dry, wet): (Vec<_>, Vec<_>) = placed.partition(|Placed { batch, .. }| {
        batch.ground.is_some()
            || batch.instances.iter().any(|own| batch.shapes[own.shape as usize].look.water.is_none())
    });
    if dry.is_empty() { bounds_of(wet) } else { bounds_of(dry) }
}
