//! The ground that solid objects take up, so that no tree is planted in a house.
//!
//! An object's footprint is judged by its own triangles, with rays in its model's space. So it is right wherever the
//! origin is and however the object is turned or scaled, and the open corner of an L-shaped house stays free.

use std::f64::consts::TAU;
use std::sync::Arc;

use engine_assets::{AssetError, Model};
use engine_base::space::{Bounds, Footprint, Ray};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::Collision;
use engine_map::{Name, Object, Zone};
use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use super::circle_grid::CircleGrid;
use crate::commands::geometry::extent_from_origin;

/// How far an origin stays from a wall.
const CLEARANCE: f64 = 0.5;
/// Walls are looked for this high above the ground.
const SIGHT_HEIGHT: f64 = 0.5;
/// In how many directions walls are looked for.
const DIRECTIONS: u32 = 16;
/// A point with no roof or floor is indoors if no more directions than this are open, as doorways leave them.
const MOST_OPEN: u32 = 3;
/// A wall that is still covered this far behind its face is the outside of a wing, so a courtyard is not indoors.
const THICKEST_WALL: f64 = 2.0;
/// An object is a building, and no trunk or stone, if it is this wide at the height of sight.
const SMALLEST_ROOM: f64 = 3.0;

struct Obstacle {
    model: Arc<Model>,
    /// The object's origin in the world. `to_model` and `bounds` count from it, to stay exact far out.
    origin: DVec3,
    to_model: DAffine3,
    bounds: Bounds,
    /// Whether its type is one of those being scattered.
    is_scattered: bool,
}

/// The solid objects near an area.
pub struct Obstacles {
    all: Vec<Obstacle>,
    /// A circle around each, with its index in `all`.
    index: CircleGrid<usize>,
}

/// A type near the area whose footprint is unknown.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("objects may stand inside a `{type_name}`, whose model cannot be read: {cause}")]
pub struct UnknownObstacle {
    type_name: String,
    cause: AssetError,
}

/// A type whose objects are solid.
struct SolidType<'a> {
    name: &'a Name,
    model: Arc<Model>,
    /// How far the model extends from its origin along each axis.
    extent: DVec3,
    is_scattered: bool,
}

impl Default for Obstacles {
    fn default() -> Self {
        Self { all: Vec::new(), index: CircleGrid::new(4.0) }
    }
}

impl Obstacles {
    /// Adds the solid objects of a zone that count and reach into an area, and returns the types there that it could not allow
    /// for. Of the types that are being scattered only the insides count, or crowns could never touch.
    pub fn add_zone(
        &mut self,
        level: &Level,
        zone: &Zone,
        scattered: &[(Name, f64)],
        area: Footprint,
        counts: impl Fn(&Object<'_>) -> bool,
    ) -> Vec<UnknownObstacle> {
        let project = &level.project;
        let mut solid_types = Vec::new();
        let mut unknown = Vec::new();
        for name in zone.object_types() {
            if project.object_type(name).is_some_and(|listed| listed.collision == Collision::None) {
                continue;
            }
            let Some(declared) = level.map.declaration(zone.id(), name) else { continue };
            let is_scattered = scattered.iter().any(|(own, _)| project.current_name(own) == project.current_name(name));
            match level.model(declared) {
                Ok(model) if model.triangle_count() == 0 => {}
                Ok(model) => {
                    let extent = extent_from_origin(model.bounds());
                    solid_types.push(SolidType { name, model, extent, is_scattered });
                }
                Err(cause) => {
                    if !is_scattered && level.likely_footprint(zone).is_some_and(|footprint| footprint.overlaps(&area))
                    {
                        unknown.push(UnknownObstacle { type_name: name.to_string(), cause });
                    }
                }
            }
        }
        if !solid_types.is_empty() {
            self.add_objects(level, zone.objects().filter(counts), &solid_types, area);
        }
        unknown
    }

    fn add_objects<'a>(
        &mut self,
        level: &Level,
        objects: impl Iterator<Item = Object<'a>>,
        solid_types: &[SolidType<'_>],
        area: Footprint,
    ) {
        for object in objects.filter(|object| !object.is_terrain()) {
            let Some(solid) = solid_types.iter().find(|solid| solid.name == object.type_name()) else { continue };
            let mut transform = object.world_transform();
            if area.distance_to(transform.pos.xz()) <= (solid.extent * transform.scale).length() + CLEARANCE {
                let origin = std::mem::take(&mut transform.pos);
                // What is flattened to nothing along one axis still covers ground along the others.
                transform.scale = transform.scale.map(|factor| if factor == 0.0 { 1e-3 } else { factor });
                self.add(&solid.model, origin, transform.matrix(level.project.rotation_order), solid.is_scattered);
            }
        }
    }

    fn add(&mut self, model: &Arc<Model>, origin: DVec3, matrix: DAffine3, is_scattered: bool) {
        let bounds = model.bounds().transformed(&matrix);
        let to_model = matrix.inverse();
        if to_model.is_finite() {
            let footprint = bounds.footprint();
            self.index.add(
                origin.xz() + footprint.centre(),
                footprint.size().length() / 2.0 + CLEARANCE,
                self.all.len(),
            );
            self.all.push(Obstacle { model: model.clone(), origin, to_model, bounds, is_scattered });
        }
    }

    /// Whether a point on the ground is under, on, inside or right against one of them.
    pub fn cover(&self, point: DVec3) -> bool {
        self.index.covering(point.xz()).any(|index| self.all[index].covers(point))
    }
}

impl Obstacle {
    fn covers(&self, point: DVec3) -> bool {
        let point = point - self.origin;
        let Bounds { min, max } = self.bounds;
        if self.bounds.footprint().distance_to(point.xz()) > CLEARANCE {
            return false;
        }
        // On a slope, the ground here may be above or below the whole object.
        let inset = (max.y - min.y) / 100.0;
        let eye = point.with_y((point.y + SIGHT_HEIGHT).max(min.y + inset).min(max.y - inset));
        if self.is_scattered {
            return self.has_room_around(eye);
        }
        if self.is_above_or_below(point) {
            return true;
        }
        let mut open = 0;
        for step in 0..DIRECTIONS {
            let ahead = direction(step);
            match self.cast(eye, ahead) {
                Some(distance) if distance < CLEARANCE => return true,
                Some(distance) if !self.is_above_or_below(eye + ahead * (distance + THICKEST_WALL)) => {}
                _ => open += 1,
            }
        }
        open <= MOST_OPEN
    }

    /// Whether any of its triangles lies straight above or below a point.
    fn is_above_or_below(&self, point: DVec3) -> bool {
        let is_hit = |point: DVec3| self.cast(point.with_y(self.bounds.max.y + 1.0), DVec3::NEG_Y).is_some();
        // A ray down the very edge of a triangle can slip past it, so a second goes just beside the first.
        is_hit(point) || is_hit(point + DVec3::new(0.0013, 0.0, 0.0007))
    }

    /// Whether its walls stand all round a point, as far apart as those of a room.
    fn has_room_around(&self, eye: DVec3) -> bool {
        let walls: Vec<_> = (0..DIRECTIONS).map(|step| self.cast(eye, direction(step))).collect();
        let (first, opposite) = walls.split_at(walls.len() / 2);
        let widths = first.iter().zip(opposite).filter_map(|(one, other)| Some((*one)? + (*other)?));
        walls.iter().filter(|wall| wall.is_none()).count() <= MOST_OPEN as usize
            && widths.fold(0.0, f64::max) >= SMALLEST_ROOM
    }

    /// How far away in the world its nearest triangle along a ray is.
    fn cast(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        self.model.cast(&Ray { origin, direction }.transformed(&self.to_model))
    }
}

/// One of the level directions in which walls are looked for.
fn direction(step: u32) -> DVec3 {
    DVec2::from_angle(TAU * f64::from(step) / f64::from(DIRECTIONS)).extend(0.0).xzy()
}
