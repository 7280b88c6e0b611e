//! Where something lands that is placed under the pointer.

use editor_edit::commands::{Landing, Survey, tidy};
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::scene::{Hit, ModelState, Shape};
use engine_level::terrain::UnknownGround;
use engine_map::{ObjectId, Zone, ZoneId};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::input::ToolContext;
use super::snapping;

/// A surface whose normal has less than this of Y is a side, up which the grid goes on.
pub(super) const LEAST_UP_OF_A_TOP: f64 = 0.5;

/// Where in a zone something is to be placed.
#[derive(Clone, Copy)]
pub struct Placement {
    pub zone: ZoneId,
    pub landing: Landing,
    /// The object that it lands on, with the normal there.
    pub support: Option<(Hit, DVec3)>,
}

impl Placement {
    /// The place under a point of the viewport. An origin goes there, not the bottom of a box: a tree's roots belong
    /// under the ground.
    pub fn under(context: &ToolContext<'_>, at: DVec2, inverts_snapping: bool) -> Option<Self> {
        let level = context.document.level();
        let hit = if context.options.place_on_objects {
            let ray = context.projection.ray(at);
            let counts = |id| has_its_model(level, id) && !is_on_a_higher_storey(context, id);
            context.document.scene().pick_among(&ray, context.time, counts)
        } else {
            context.ground_at(at)
        };
        let on_plane = on_work_height(context, at, hit);
        let is_on_plane = on_plane.is_some();
        let hit = on_plane.or(hit)?;
        let normal = snapping::normal_at(level, &hit, context.projection.camera.eye).unwrap_or(DVec3::Y);

        let grid = context.options.snapping(inverts_snapping).grid;
        let mut point = hit.point.map(|value| grid.nearest(value).unwrap_or(value));
        if normal.y.abs() >= LEAST_UP_OF_A_TOP {
            point.y = hit.point.y;
        } else {
            point -= normal * normal.dot(point - hit.point);
        }
        if context.options.snap_to_vertices {
            point = snapping::nearest_vertex(level, &hit).unwrap_or(point);
        }

        let mut placement = Self::at(level, hit.zone, point)?;
        placement.support = hit.object.map(|_| (hit, normal));
        placement.landing.follows_ground = hit.object.is_none() && !is_on_plane;
        Some(if point.xz() == hit.point.xz() { placement } else { placement.on_the_ground(level) })
    }

    /// A place at a point of the world that is in or near a zone, whatever is there.
    fn at(level: &Level, near: ZoneId, point: DVec3) -> Option<Self> {
        let zone = Survey::new(level).zone_for(level.map.zone(near)?, point.xz());
        let landing = Landing { pos: (point - zone.centre()).map(tidy), follows_ground: false, yaw: 0.0, scale: 1.0 };
        Some(Self { zone: zone.id(), landing, support: None })
    }

    /// The same place at the height of the ground, if it is to follow that.
    pub(super) fn on_the_ground(mut self, level: &Level) -> Self {
        if self.landing.follows_ground
            && let Some(zone) = level.map.zone(self.zone)
            && let Ok(Some(height)) = Survey::new(level).height(zone, self.landing.pos)
        {
            self.landing.pos.y = tidy(height);
        }
        self
    }

    /// The normal of what it lands on.
    pub(super) fn normal(&self, level: &Level, zone: &Zone) -> Option<DVec3> {
        if self.landing.follows_ground {
            return Survey::new(level).normal(zone, self.landing.pos).ok()?;
        }
        self.support.map(|(_, normal)| normal)
    }

    /// Refuses a place on the stand-in for unknown ground, whose height means nothing.
    pub fn require_ground(&self, level: &Level) -> Result<(), UnknownGround> {
        if self.landing.follows_ground
            && let Some(zone) = level.map.zone(self.zone)
        {
            Survey::new(level).height(zone, self.landing.pos)?;
        }
        Ok(())
    }
}

/// Whether an object is too far above the work height to be meant, as a deck is over the piles that go under it.
fn is_on_a_higher_storey(context: &ToolContext<'_>, id: ObjectId) -> bool {
    let Some(work) = context.document.work_height() else { return false };
    let object = context.document.level().map.object(id);
    object.is_some_and(|object| object.world_transform().pos.y >= work.ceiling(context.options.storey_height))
}

/// Where a ray meets the work height, unless an object that stands on that or above it comes first.
fn on_work_height(context: &ToolContext<'_>, at: DVec2, first: Option<Hit>) -> Option<Hit> {
    let height = context.document.work_height()?.height;
    if first.is_some_and(|hit| hit.object.is_some() && hit.point.y > height + 0.01) {
        return None;
    }
    let ray = context.projection.ray(at);
    let distance = (height - ray.origin.y) / ray.direction.y;
    let camera = context.projection.camera;
    if !(0.0..camera.far - camera.near).contains(&distance) {
        return None;
    }
    let zone = first.map(|hit| hit.zone).or(context.document.current_zone().map(|zone| zone.id()))?;
    Some(Hit { zone, object: None, distance, point: ray.at(distance).with_y(height) })
}

/// Whether an object is drawn with its own model. A placeholder box says nothing of its shape, so nothing is placed on it.
fn has_its_model(level: &Level, id: ObjectId) -> bool {
    let Some(object) = level.map.object(id) else { return false };
    let Some(model) = level.map.declaration(object.zone().id(), object.type_name()) else { return false };
    Shape::of(level, model, LoadMode::Background).state == ModelState::Loaded
}
