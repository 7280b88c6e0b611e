//! The ordinary objects that a wood makes room for: buildings, water, and whatever else stands there.

use engine_assets::LoadMode;
use engine_base::space::{Bounds, Footprint};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::Shape;
use engine_level::water::{WaterSurface, surfaces_in};
use engine_map::{Name, Object, Zone};
use glam::{DVec3, Vec3Swizzles};

use crate::commands::scatter::{CircleGrid, Obstacles};
use crate::commands::shapes::overrides::generated_root;
use crate::commands::shapes::region::Region;
use crate::commands::shapes::site::Site;
use crate::shape::KEPT;

/// How far beyond its own zone a building is looked for.
const OVERHANG: f64 = 128.0;
/// How far a wood stays from the origin of what is not one of its trees. At its own spacing, a flower would fell them.
const ROOM_FOR_OTHERS: f64 = 1.0;

pub struct Surroundings {
    obstacles: Obstacles,
    /// The room around each origin.
    occupied: CircleGrid<()>,
    surfaces: Vec<WaterSurface>,
    /// The boxes of models that are drawn as water.
    pools: Vec<Bounds>,
}

impl Surroundings {
    /// Those of the part of a region that lies in an area, for a wood of some types.
    pub fn of(
        level: &Level,
        site: &Site,
        region: &Region,
        area: Footprint,
        types: &[(Name, f64)],
        spacing: f64,
    ) -> Self {
        let mut found = Self {
            obstacles: Obstacles::default(),
            occupied: CircleGrid::new(spacing),
            surfaces: Vec::new(),
            pools: Vec::new(),
        };
        let counts = |object: &Object<'_>| {
            object.maker().is_none()
                && generated_root(&level.map, object).is_none()
                && !(object.has_properties() && is_kept(object, types))
        };
        for own in &site.zones {
            let zone = &own.placed.zone;
            let footprint = own.placed.footprint;
            found.add_water(level, zone);
            let near = footprint.grown(OVERHANG);
            if !near.meets(&area) || !region.touches(near) {
                continue;
            }
            // A model that cannot be read is among the map's problems.
            found.obstacles.add_zone(level, zone, types, area, counts);
            let spaced = footprint.grown(spacing);
            if spacing > 0.0 && spaced.meets(&area) && region.touches(spaced) {
                for object in
                    zone.objects().filter(|object| counts(object) && !object.is_terrain() && !level.is_built_in(object))
                {
                    let name = level.project.current_name(object.type_name());
                    let is_like_its_own = types.iter().any(|(own, _)| level.project.current_name(own) == name);
                    let room = if is_like_its_own { spacing } else { spacing.min(ROOM_FOR_OTHERS) };
                    found.occupied.add(object.world_transform().pos.xz(), room, ());
                }
            }
        }
        found
    }

    /// Adds the water of a zone that no shape keeps. It may reach any distance from there.
    fn add_water(&mut self, level: &Level, zone: &Zone) {
        let order = level.project.rotation_order;
        self.surfaces.extend(baked_water_in(level, zone));
        let may_be_water = |name: &&Name| {
            let listed = level.project.object_type(name).and_then(|listed| listed.look.is_water);
            listed.unwrap_or(name.folded() == "water")
        };
        for declared in
            zone.object_types().iter().filter(may_be_water).filter_map(|name| level.map.declaration(zone.id(), name))
        {
            let shape = Shape::of(level, declared, LoadMode::Wait);
            let objects = zone.objects_of_types(|name| *name == declared.name).filter(|_| shape.look.water.is_some());
            self.pools
                .extend(objects.map(|object| shape.bounds().transformed(&object.world_transform().matrix(order))));
        }
    }

    pub fn leave_room_at(&self, point: DVec3) -> bool {
        self.occupied.covering(point.xz()).next().is_none() && !self.obstacles.cover(point)
    }

    pub fn have_water_over(&self, point: DVec3) -> bool {
        self.pools.iter().any(|pool| point.y < pool.max.y && pool.footprint().contains(point.xz()))
            || self.surfaces.iter().any(|surface| surface.height_at(point.xz()).is_some_and(|level| point.y < level))
    }
}

/// The surfaces of a zone that no shape keeps.
pub fn baked_water_in(level: &Level, zone: &Zone) -> Vec<WaterSurface> {
    let baked = surfaces_in(level, zone).into_iter().filter(|object| object.maker().is_none());
    baked.map(|object| WaterSurface::in_world(&object, level.project.rotation_order)).collect()
}

/// Whether an object is one of a wood's own kind that was put there by hand. Moving a tree must not fell its neighbours.
fn is_kept(object: &Object<'_>, types: &[(Name, f64)]) -> bool {
    types.iter().any(|(name, _)| name == object.type_name()) && object.property(KEPT).is_some()
}
