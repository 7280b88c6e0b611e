//! Which zone lies under a point, and how high its ground is, cached for one edit that asks many times.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use engine_assets::LoadMode;
use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::{Ground, UnknownGround};
use engine_map::project::Project;
use engine_map::{Object, Zone, ZoneId};
use foldhash::HashMap;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::geometry::around;
use super::zone_grid::ZoneGrid;
use super::zone_queries::location_range;

/// An object whose origin is within this of the ground stands on it.
pub const STANDING: f64 = 0.5;

/// The most grounds that are held at once, so that an edit of a whole land does not hold all of it.
const MOST_GROUNDS: usize = 64;

/// How far an origin may be from the ground of a project's maps, and still ride on it and be no problem.
pub fn ground_tolerance(project: &Project) -> f64 {
    project.ground_tolerance.unwrap_or(STANDING)
}

/// Answers questions about the ground of a level, and remembers each footprint and ground that it loads.
pub struct Survey<'a> {
    pub level: &'a Level,
    footprints: RefCell<HashMap<ZoneId, Option<Footprint>>>,
    grounds: RefCell<HashMap<ZoneId, Option<Rc<Ground>>>>,
    /// Made when a point is first found to lie beyond a zone's neighbours.
    grid: OnceCell<ZoneGrid>,
    /// The zones of unknown size, each with where it is likely to lie. Made when a point is first found on no other.
    unsized_zones: OnceCell<Vec<(Arc<Zone>, Footprint)>>,
}

/// An edit has had to do without the size of some zones.
#[derive(Debug, thiserror::Error)]
#[error("this edit could not allow for the size of {first_zone}{}, because {cause}", and_more(*other_zones))]
pub(super) struct UnknownSizes {
    first_zone: String,
    other_zones: usize,
    cause: UnknownGround,
}

fn and_more(count: usize) -> String {
    if count == 0 { String::new() } else { format!(" and {count} more") }
}

/// The ground under a point.
struct GroundUnder {
    ground: Rc<Ground>,
    /// The point, counted from the centre of that ground's zone.
    at: DVec2,
    /// How far that zone lies above the one that the point was counted from.
    lift: f64,
}

impl<'a> Survey<'a> {
    pub fn new(level: &'a Level) -> Self {
        Self {
            level,
            footprints: RefCell::default(),
            grounds: RefCell::default(),
            grid: OnceCell::new(),
            unsized_zones: OnceCell::new(),
        }
    }

    /// The zone that an object of `own` belongs in at a point of the world: `own` if no other is known to be there.
    /// Where zones overlap, as separate locations may, a neighbour comes first, then the same location.
    pub fn zone_for(&self, own: &'a Zone, point: DVec2) -> &'a Zone {
        let map = &self.level.map;
        if self.footprint(own).is_none_or(|footprint| footprint.contains(point)) {
            return own;
        }
        for neighbor in Side::ALL.into_iter().filter_map(|side| map.neighbor(own, side)) {
            if self.footprint(neighbor).is_some_and(|footprint| footprint.contains(point)) {
                return neighbor;
            }
        }
        let grid = self.grid.get_or_init(|| {
            let zones = map.zones().iter().enumerate();
            ZoneGrid::of(zones.filter_map(|(index, zone)| Some((index, self.footprint(zone)?))).collect())
        });
        let location = location_range(map, own.id());
        match grid.under(point).min_by_key(|index| !location.contains(index)) {
            Some(index) => &map.zones()[index],
            None => own,
        }
    }

    /// [`Survey::zone_for`] by ids. A zone that is new to the level keeps its objects.
    pub fn zone_at(&self, own: ZoneId, point: DVec3) -> ZoneId {
        self.level.map.zone(own).map_or(own, |zone| self.zone_for(zone, point.xz()).id())
    }

    /// The ground's height under `pos`, both counted from the centre of `own`. `None` where there is no ground, as in a hole.
    pub fn height(&self, own: &'a Zone, pos: DVec3) -> Result<Option<f64>, UnknownGround> {
        let Some(under) = self.ground_under(own, pos)? else { return Ok(None) };
        Ok(under.ground.solid_height(under.at).map(|height| height + under.lift))
    }

    /// The ground's height under a point, both counted in the world.
    pub fn height_in_world(&self, own: &'a Zone, point: DVec2) -> Result<Option<f64>, UnknownGround> {
        let height = self.height(own, (point - own.centre().xz()).extend(0.0).xzy())?;
        Ok(height.map(|height| height + own.centre().y))
    }

    /// Whether there is a hole in the ground under `pos`, or within a distance of it.
    pub fn has_hole_near(&self, own: &'a Zone, pos: DVec3, distance: f64) -> bool {
        let has_hole = |offset: DVec2| {
            // Unknown ground is reported by whoever asks for its height.
            let under = self.ground_under(own, pos + offset.extend(0.0).xzy()).ok().flatten();
            under.is_some_and(|under| {
                if distance > 0.0 {
                    under.ground.has_hole_in(around([under.at - offset], distance))
                } else {
                    under.ground.is_hole(under.at)
                }
            })
        };
        let steps = [-distance, 0.0, distance];
        steps.into_iter().any(|x| steps.into_iter().any(|z| has_hole(DVec2::new(x, z))))
    }

    /// How far above a hole `pos` is, counted from where the ground would be. `None` unless there is a hole.
    pub fn clearance_over_hole(&self, own: &'a Zone, pos: DVec3) -> Option<f64> {
        let under = self.ground_under(own, pos).ok().flatten().filter(|under| under.ground.is_hole(under.at))?;
        Some(pos.y - under.ground.height(under.at)? - under.lift)
    }

    /// The ground's normal under `pos`, which is counted from the centre of `own`.
    pub fn normal(&self, own: &'a Zone, pos: DVec3) -> Result<Option<DVec3>, UnknownGround> {
        Ok(self.ground_under(own, pos)?.and_then(|under| under.ground.up(under.at)))
    }

    /// How far an object's origin is above the ground.
    pub fn clearance(&self, object: &Object<'a>) -> Result<Option<f64>, UnknownGround> {
        let pos = object.transform().pos;
        Ok(self.height(object.zone(), pos)?.map(|height| pos.y - height))
    }

    /// Whether an object's origin is within [`STANDING`] of the ground.
    pub fn is_standing(&self, object: &Object<'a>) -> Result<bool, UnknownGround> {
        Ok(self.clearance(object)?.is_some_and(|clearance| clearance.abs() <= STANDING))
    }

    /// The zones that lie against one side of a zone that would have this footprint, those that share most of it first.
    /// Other locations may well lie in the same place, so the zone's own is preferred.
    pub fn touching(&self, zone: &Zone, footprint: &Footprint, side: Side) -> Vec<&'a Zone> {
        struct Contact<'a> {
            zone: &'a Zone,
            is_home: bool,
            length: f64,
        }
        let map = &self.level.map;
        let home = location_range(map, zone.id());
        let mut contacts = Vec::new();
        for (index, other) in map.zones().iter().enumerate() {
            if let Some(theirs) = self.footprint(other)
                && other.id() != zone.id()
                && footprint.touches(&theirs, side)
                && let Some((from, to)) = footprint.shared_along(&theirs, side)
            {
                contacts.push(Contact { zone: other, is_home: home.contains(&index), length: to - from });
            }
        }
        contacts.sort_by(|left, right| right.is_home.cmp(&left.is_home).then(right.length.total_cmp(&left.length)));
        contacts.into_iter().map(|contact| contact.zone).collect()
    }

    /// Where a zone lies in the world, if its size is known.
    pub fn footprint(&self, zone: &Zone) -> Option<Footprint> {
        *self.footprints.borrow_mut().entry(zone.id()).or_insert_with(|| self.level.footprint(zone))
    }

    /// A warning, if an answer so far has had to do without the size of a zone.
    pub(super) fn warning(&self) -> Option<UnknownSizes> {
        let map = &self.level.map;
        let mut indices = Vec::new();
        for (zone, footprint) in self.footprints.borrow().iter() {
            if footprint.is_none()
                && let Some(index) = map.zone_index(*zone)
                && map.zones()[index].terrain().is_some()
            {
                indices.push(index);
            }
        }
        let first = &map.zones()[*indices.iter().min()?];
        let cause = self.level.known_footprint(first).err()?;
        Some(UnknownSizes { first_zone: first.title(), other_zones: indices.len() - 1, cause })
    }

    fn ground_under(&self, own: &'a Zone, pos: DVec3) -> Result<Option<GroundUnder>, UnknownGround> {
        let point = (own.centre() + pos).xz();
        let zone = self.zone_for(own, point);
        let Some(ground) = self.ground(zone) else { return Ok(None) };
        let shift = zone.centre() - own.centre();
        let at = (pos - shift).xz();
        if ground.footprint.contains(at) || self.footprint(zone).is_none() {
            ground.require_known()?;
            return Ok(Some(GroundUnder { ground, at, lift: shift.y }));
        }
        // No known ground is there, but a zone of unknown size may be.
        let unsized_zones = self.unsized_zones.get_or_init(|| {
            let zones = self.level.map.zones().iter().filter(|zone| self.footprint(zone).is_none());
            zones.filter_map(|zone| Some((zone.clone(), self.level.likely_footprint(zone)?))).collect()
        });
        if let Some((zone, _)) = unsized_zones.iter().find(|(_, footprint)| footprint.contains(point)) {
            self.level.known_footprint(zone)?;
        }
        Ok(None)
    }

    fn ground(&self, zone: &Zone) -> Option<Rc<Ground>> {
        let load = || {
            zone.terrain()?;
            self.level.ground(zone, LoadMode::Wait).map(Rc::new)
        };
        let mut grounds = self.grounds.borrow_mut();
        if grounds.len() >= MOST_GROUNDS && !grounds.contains_key(&zone.id()) {
            grounds.clear();
        }
        grounds.entry(zone.id()).or_insert_with(load).clone()
    }
}
