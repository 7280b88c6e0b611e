//! Decides whether an object may stand somewhere, draws its type and pose, and lists it in its zone.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use engine_assets::{AssetError, Raster};
use engine_base::space::{Footprint, Transform};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::paint::Paint;
use engine_level::terrain::{Ground, UnknownGround};
use engine_map::{Change, EditError, Name, Zone, ZoneId};
use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};

use super::circle_grid::CircleGrid;
use super::models::Models;
use super::obstacles::{Obstacles, UnknownObstacle};
use super::options::{Habitat, Mix};
use super::soil::Soil;
use crate::commands::edit::Planner;
use crate::commands::prefabs::add_instances;
use crate::commands::rounding::tidy;
use crate::commands::zone_layout::{PlacedZone, ZoneLayout};
use crate::commands::zone_queries::location_range;

/// No object is placed this close to one that is in the map already, even with a spacing of 0.
const SAME_SPOT: f64 = 0.01;

#[derive(Debug, thiserror::Error)]
pub enum ScatterWarning {
    #[error("only {placed} of {wanted} fit in {zone}: lower the spacing, or loosen the limits")]
    TooFewFit { placed: usize, wanted: usize, zone: String },
    #[error("the longer side of a `{type_name}` may not lie along the path: {cause}")]
    UnknownLength { type_name: Name, cause: AssetError },
    #[error("nothing was placed in one zone, because {0}")]
    UnknownGround(UnknownGround),
    #[error("nothing was placed: it is full there, or the limits on slope, height and ground rule it out")]
    NoRoom,
    #[error("nothing was placed: the path is too short, or off the ground")]
    NoPath,
}

/// The ground of one zone, with its paint if that matters.
struct ZoneGround {
    ground: Ground,
    paint: Paint<Arc<Raster>>,
}

/// Collects the objects of one scatter.
pub struct Placer<'a> {
    pub level: &'a Level,
    pub mix: &'a Mix,
    pub seed: u64,
    pub warnings: Vec<ScatterWarning>,
    /// The limits on where objects may go. A row has none.
    habitat: Option<&'a Habitat>,
    /// The ground textures that the habitat keeps off.
    avoided_textures: Vec<usize>,
    /// The spacing around each origin, of old objects and of new.
    occupied: CircleGrid<()>,
    obstacles: Obstacles,
    unknown_obstacles: Vec<UnknownObstacle>,
    grounds: HashMap<ZoneId, Result<ZoneGround, UnknownGround>>,
    new_objects: BTreeMap<ZoneId, Vec<(Name, Change)>>,
    pub models: Models<'a>,
    /// The places of new instances, for each name of the mix that is a prefab's and no type's.
    new_instances: BTreeMap<Name, Vec<(ZoneId, Transform)>>,
}

impl<'a> Placer<'a> {
    pub fn new(level: &'a Level, mix: &'a Mix) -> Self {
        let names = mix.types.iter().map(|(name, _)| name);
        let models = Models::of(level);
        let prefabs = names.filter(|name| models.is_prefab(name));
        Self {
            new_instances: prefabs.map(|name| (name.clone(), Vec::new())).collect(),
            models,
            level,
            mix,
            seed: mix.own_seed(),
            warnings: Vec::new(),
            habitat: None,
            avoided_textures: Vec::new(),
            occupied: CircleGrid::new(1.0),
            obstacles: Obstacles::default(),
            unknown_obstacles: Vec::new(),
            grounds: HashMap::new(),
            new_objects: BTreeMap::new(),
        }
    }

    /// Sets the limits that [`try_place`](Self::try_place) keeps to. It must come before any zone is loaded.
    pub fn limit_to(&mut self, habitat: &'a Habitat) -> Result<(), EditError> {
        habitat.check()?;
        for name in &habitat.keep_off {
            self.avoided_textures.push(self.level.project.ground.texture_named(name).map_err(EditError::new)?);
        }
        self.habitat = Some(habitat);
        self.occupied = CircleGrid::new(habitat.spacing);
        Ok(())
    }

    /// Loads the ground and notes the objects of the zones in and around an area, and returns those zones.
    pub fn load_zones(&mut self, layout: &ZoneLayout, area: Footprint) -> Vec<PlacedZone> {
        let near: Vec<_> = layout.under(area.grown(self.spacing())).cloned().collect();
        for PlacedZone { zone, .. } in &near {
            if self.grounds.contains_key(&zone.id()) {
                continue;
            }
            self.grounds.insert(zone.id(), self.ground_of(zone));
            let Some(habitat) = self.habitat else { continue };
            for object in zone.objects().filter(|object| !object.is_terrain()) {
                self.occupied.add(object.world_transform().pos.xz(), habitat.spacing.max(SAME_SPOT), ());
            }
        }
        near
    }

    fn spacing(&self) -> f64 {
        self.habitat.map_or(0.0, |habitat| habitat.spacing)
    }

    fn ground_of(&self, zone: &Zone) -> Result<ZoneGround, UnknownGround> {
        let ground = self.level.known_ground(zone)?;
        // Paint only has to be known where some of it is kept off, and a model is drawn without it.
        let needs_paint = !self.avoided_textures.is_empty() && ground.surface.is_none();
        let paint = if needs_paint { self.level.known_paint(zone)? } else { Paint::default() };
        Ok(ZoneGround { ground, paint })
    }

    /// Finds the solid objects that reach into an area: from anywhere in the location of `home`, or from a zone there.
    pub fn find_obstacles(&mut self, home: ZoneId, layout: &ZoneLayout, area: Footprint) {
        let map = &self.level.map;
        let location = location_range(map, home);
        let under = layout.under(area).map(|placed| &placed.zone);
        let others = under.filter(|zone| map.zone_index(zone.id()).is_some_and(|index| !location.contains(&index)));
        self.obstacles = Obstacles::default();
        for zone in map.zones()[location.clone()].iter().chain(others) {
            for unknown in self.obstacles.add_zone(self.level, zone, &self.mix.types, area, |_| true) {
                if !self.unknown_obstacles.contains(&unknown) {
                    self.unknown_obstacles.push(unknown);
                }
            }
        }
    }

    /// Refuses a loaded zone whose ground is unknown.
    pub fn require_known_ground(&self, zone: ZoneId) -> Result<(), UnknownGround> {
        match self.grounds.get(&zone) {
            Some(Err(unknown)) => Err(unknown.clone()),
            Some(Ok(_)) | None => Ok(()),
        }
    }

    /// The zone under a point, and the point on its ground, counted from its centre.
    pub fn on_ground<'z>(&self, zones: &'z [PlacedZone], point: DVec2) -> Option<(&'z Zone, DVec3)> {
        let zone = zone_under(zones, point)?;
        let ground = &self.grounds.get(&zone.id())?.as_ref().ok()?.ground;
        let at = (point - zone.centre().xz()).map(tidy).clamp(ground.footprint.min, ground.footprint.max);
        Some((zone, at.extend(tidy(ground.solid_height(at)?)).xzy()))
    }

    pub fn is_unknown_at(&self, zones: &[PlacedZone], point: DVec2) -> bool {
        zone_under(zones, point).is_some_and(|zone| self.require_known_ground(zone.id()).is_err())
    }

    /// Places an object at a point if the habitat allows, and says whether it did.
    pub fn try_place(&mut self, zones: &[PlacedZone], cell: I64Vec2, point: DVec2) -> bool {
        let Some((zone, pos)) = self.on_ground(zones, point) else { return false };
        if !self.is_allowed(zone, pos) {
            return false;
        }
        self.occupied.add((zone.centre() + pos).xz(), self.spacing(), ());
        self.place(zone.id(), cell, Transform::at(pos));
        true
    }

    fn is_allowed(&self, zone: &Zone, pos: DVec3) -> bool {
        let Some(habitat) = self.habitat else { return false };
        let Some(Ok(zone_ground)) = self.grounds.get(&zone.id()) else { return false };
        let in_world = zone.centre() + pos;
        let ZoneGround { ground, paint } = zone_ground;
        self.occupied.covering(in_world.xz()).next().is_none()
            && habitat.suits(Soil { ground, paint, avoided_textures: &self.avoided_textures }, pos.xz(), in_world.y)
            && !self.obstacles.cover(in_world)
    }

    /// Adds an object with a random type, and varies its pose. `cell` decides its random numbers.
    pub fn place(&mut self, zone: ZoneId, cell: I64Vec2, at: Transform) {
        let Some((name, at)) = self.mix.draw(self.level, self.seed, cell, at) else { return };
        match self.new_instances.get_mut(name) {
            Some(places) => places.push((zone, at)),
            None => self.new_objects.entry(zone).or_default().push((name.clone(), Change::to(at))),
        }
    }

    /// Drafts the objects, and returns how many there are. It refuses if all the ground that was reached is unknown.
    pub fn finish(mut self, planner: &mut Planner<'_>) -> Result<usize, EditError> {
        let mut count = 0;
        for (zone, objects) in &self.new_objects {
            planner.draft.add(*zone, objects)?;
            count += objects.len();
        }
        let templates = &self.models.templates;
        for (name, places) in &self.new_instances {
            count += add_instances(planner, &*templates.get(name)?, places, None, templates)?.len();
        }
        let mut unknown_grounds: Vec<_> = self.grounds.values().filter_map(|ground| ground.as_ref().err()).collect();
        unknown_grounds.sort_by_key(|unknown| &unknown.subject);
        if let Some(&first) = unknown_grounds.first()
            && unknown_grounds.len() == self.grounds.len()
        {
            return Err(first.clone().into());
        }
        for unknown in unknown_grounds {
            planner.warn(ScatterWarning::UnknownGround(unknown.clone()));
        }
        self.unknown_obstacles.sort_by_cached_key(UnknownObstacle::to_string);
        for warning in self.unknown_obstacles {
            planner.warn(warning);
        }
        if count == 0 && self.warnings.is_empty() {
            planner.warn(if self.habitat.is_some() { ScatterWarning::NoRoom } else { ScatterWarning::NoPath });
        }
        for warning in self.warnings {
            planner.warn(warning);
        }
        Ok(count)
    }
}

fn zone_under(zones: &[PlacedZone], point: DVec2) -> Option<&Zone> {
    zones.iter().find(|placed| placed.footprint.contains(point)).map(|placed| &*placed.zone)
}
