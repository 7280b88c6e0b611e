//! The objects that stop the player or carry them, for rays of a stride's length.

use engine_assets::LoadMode;
use engine_base::space::{Bounds, Footprint, Ray};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{ModelState, Shape};
use engine_map::Zone;
use engine_map::project::Collision;
use foldhash::HashMap;
use glam::{DAffine3, DVec2, DVec3, I64Vec2, Vec3Swizzles};

use crate::behaviours::Behaviours;

/// The side of the squares by which solids are looked up.
const SQUARE: f64 = 4.0;
/// Points of a grid tend to lie exactly on the edges of triangles, where a ray can slip through.
const ASIDE: DVec3 = DVec3::new(0.0013, 0.0, 0.0007);

/// An object that has collision.
#[derive(Clone)]
pub struct Solid {
    shape: Shape,
    /// The matrix from the world to its model.
    to_model: DAffine3,
    pub bounds: Bounds,
}

impl Solid {
    /// The solid objects of a zone. What has a behaviour is left out, since doors open and patrols walk on.
    pub fn all_of<'a>(level: &'a Level, zone: &'a Zone) -> impl Iterator<Item = Self> + 'a {
        let behaviours = Behaviours::default();
        let scenery_types = zone.object_types().iter().filter(|name| behaviours.of_type(level, name).is_none());
        let shapes: HashMap<_, _> = scenery_types
            .filter_map(|name| Some((name, Shape::of(level, level.map.declaration(zone.id(), name)?, LoadMode::Wait))))
            .filter(|(_, shape)| shape.state == ModelState::Loaded && shape.collision != Collision::None)
            .collect();
        zone.objects().filter(|object| !object.is_terrain()).filter_map(move |object| {
            let shape = shapes.get(object.type_name())?.of_object(&object, &level.project);
            let matrix = object.world_transform().matrix(level.project.rotation_order);
            let bounds = shape.model.bounds_with_colliders().transformed(&matrix);
            let to_model = matrix.inverse();
            to_model.is_finite().then_some(Self { shape, to_model, bounds })
        })
    }

    /// Whether any of it lies over or under a point.
    pub fn is_at(&self, point: DVec3) -> bool {
        let Bounds { min, max } = self.bounds;
        self.cast(&Ray { origin: point.with_y(max.y + 1.0), direction: DVec3::NEG_Y * (max.y - min.y + 2.0) }).is_some()
    }

    fn cast(&self, ray: &Ray) -> Option<f64> {
        ray.through(&self.bounds).filter(|(enter, _)| *enter <= 1.0)?;
        let ray = Ray { origin: ray.origin + ASIDE, ..*ray }.transformed(&self.to_model);
        if self.shape.collision == Collision::Box {
            ray.through(&self.shape.model.bounds()).map(|(enter, _)| enter)
        } else {
            self.shape.model.solid().cast(&ray)
        }
    }
}

/// Some solids, in a spatial hash.
pub struct Solids {
    all: Vec<Solid>,
    /// The indices of those that come within a stride of each square.
    near: HashMap<I64Vec2, Vec<usize>>,
}

impl Solids {
    /// Sorts solids for rays that start in an area, and go no further than `stride` along the ground.
    pub fn new(all: Vec<Solid>, area: Footprint, stride: f64) -> Self {
        let mut near: HashMap<_, Vec<_>> = HashMap::default();
        for (index, solid) in all.iter().enumerate() {
            let Footprint { min, max } = solid.bounds.footprint();
            let first = square((min - stride).max(area.min));
            let last = square((max + stride).min(area.max));
            for y in first.y..=last.y {
                for x in first.x..=last.x {
                    near.entry(I64Vec2::new(x, y)).or_default().push(index);
                }
            }
        }
        Self { all, near }
    }

    /// Whether any lies over or under the line between two points, or near it.
    pub fn any_between(&self, from: DVec2, to: DVec2) -> bool {
        self.around(from).any(|solid| {
            let Footprint { min, max } = solid.bounds.footprint();
            min.cmple(from.max(to)).all() && from.min(to).cmple(max).all()
        })
    }

    /// The share of a way that can be gone before something is met. `None` if all of it can.
    pub fn cast(&self, origin: DVec3, way: DVec3) -> Option<f64> {
        let ray = Ray { origin, direction: way };
        self.around(origin.xz()).filter_map(|solid| solid.cast(&ray)).filter(|share| *share <= 1.0).reduce(f64::min)
    }

    fn around(&self, point: DVec2) -> impl Iterator<Item = &Solid> {
        let indices = self.near.get(&square(point)).map(Vec::as_slice).unwrap_or_default();
        indices.iter().map(|index| &self.all[*index])
    }
}

fn square(point: DVec2) -> I64Vec2 {
    (point / SQUARE).floor().as_i64vec2()
}
