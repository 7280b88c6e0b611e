//! Which zone lies under a point, and how high its ground is, for one edit that asks many times.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use engine_assets::LoadMode;
use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::{Ground, UnknownGround};
use engine_map::{Map, Name, Object, Zone, ZoneId};
use foldhash::HashMap;
use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};

/// An object whose origin is within this of the ground stands on it.
pub const STANDING: f64 = 0.5;

/// The places in the map of the zones that share a location with this one. Empty if it is not in the map.
pub fn location_range(map: &Map, zone: ZoneId) -> Range<usize> {
    map.location_of(zone).map(|location| location.zones()).unwrap_or_default()
}

/// The objects of one type in the location of a zone.
pub fn of_type_in_location<'a>(map: &'a Map, zone: ZoneId, name: &Name) -> impl Iterator<Item = Object<'a>> {
    let users = map.zones()[location_range(map, zone)].iter().filter(move |zone| zone.object_types().contains(name));
    users.flat_map(|zone| zone.objects()).filter(move |object| object.type_name() == name)
}

pub struct Survey<'a> {
    pub level: &'a Level,
    footprints: RefCell<HashMap<ZoneId, Option<Footprint>>>,
    grounds: RefCell<HashMap<ZoneId, Option<Rc<Ground>>>>,
    /// Made when a point is first found to lie beyond a zone's neighbours.
    squares: OnceCell<Squares>,
    /// The zones of unknown size, each with where it is likely to lie. Made when a point is first found on no other.
    unsized_zones: OnceCell<Vec<(Arc<Zone>, Footprint)>>,
}

/// The places of the zones that reach into each square of a grid, in file order. No zone is wider than a square.
struct Squares {
    side: f64,
    zones: HashMap<I64Vec2, Vec<(usize, Footprint)>>,
}

impl Squares {
    fn of(footprints: Vec<(usize, Footprint)>) -> Self {
        let side = footprints.iter().map(|(_, it)| it.size().max_element()).fold(1.0, f64::max);
        let mut squares = Self { side, zones: HashMap::default() };
        for (index, footprint) in footprints {
            let [first, last] = [footprint.min, footprint.max].map(|corner| squares.square(corner));
            for (x, y) in (first.x..=last.x).take(3).flat_map(|x| (first.y..=last.y).take(3).map(move |y| (x, y))) {
                squares.zones.entry(I64Vec2::new(x, y)).or_default().push((index, footprint));
            }
        }
        squares
    }

    fn square(&self, point: DVec2) -> I64Vec2 {
        (point / self.side).floor().as_i64vec2()
    }

    fn under(&self, point: DVec2) -> impl Iterator<Item = usize> {
        let near = self.zones.get(&self.square(point)).into_iter().flatten();
        near.filter(move |(_, footprint)| footprint.contains(point)).map(|(index, _)| *index)
    }
}

impl<'a> Survey<'a> {
    pub fn new(level: &'a Level) -> Self {
        let (footprints, grounds, squares, unsized_zones) = Default::default();
        Self { level, footprints, grounds, squares, unsized_zones }
    }

    /// The zone that an object of `own` belongs in at a point of the world: `own` if no other is known to be there.
    /// Where zones overlap, as separate locations may, a neighbour comes first, then the same location.
    pub fn zone_for(&self, own: &'a Zone, point: DVec2) -> &'a Zone {
        let map = &self.level.map;
        if self.footprint(own).is_none_or(|footprint| footprint.contains(point)) {
            return own;
        }
        let mut neighbors = Side::ALL.into_iter().filter_map(|side| map.neighbor(own, side));
        let farther = || {
            let placed =
                map.zones().iter().enumerate().filter_map(|(index, zone)| Some((index, self.footprint(zone)?)));
            let location = location_range(map, own.id());
            let under = self.squares.get_or_init(|| Squares::of(placed.collect())).under(point);
            map.zones().get(under.min_by_key(|index| !location.contains(index))?)
        };
        neighbors
            .find(|zone| self.footprint(zone).is_some_and(|it| it.contains(point)))
            .or_else(farther)
            .map_or(own, |zone| zone)
    }

    /// The ground's height under `pos`, both counted from the centre of `own`. `None` where there is no ground.
    pub fn height(&self, own: &'a Zone, pos: DVec3) -> Result<Option<f64>, UnknownGround> {
        Ok(self.ground_under(own, pos)?.and_then(|(ground, at, lift)| Some(ground.height(at)? + lift)))
    }

    /// The same with the point and the height counted in the world.
    pub fn height_in_world(&self, own: &'a Zone, point: DVec2) -> Result<Option<f64>, UnknownGround> {
        let height = self.height(own, (point - own.centre().xz()).extend(0.0).xzy())?;
        Ok(height.map(|height| height + own.centre().y))
    }

    pub fn normal(&self, own: &'a Zone, pos: DVec3) -> Result<Option<DVec3>, UnknownGround> {
        Ok(self.ground_under(own, pos)?.and_then(|(ground, at, _)| ground.up(at)))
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

    /// With the point in that ground's own zone, and how far that zone lies above `own`.
    fn ground_under(&self, own: &'a Zone, pos: DVec3) -> Result<Option<(Rc<Ground>, DVec2, f64)>, UnknownGround> {
        let point = (own.centre() + pos).xz();
        let zone = self.zone_for(own, point);
        let load = || zone.terrain().and_then(|_| self.level.ground(zone, LoadMode::Wait)).map(Rc::new);
        let Some(ground) = self.grounds.borrow_mut().entry(zone.id()).or_insert_with(load).clone() else {
            return Ok(None);
        };
        let shift = zone.centre() - own.centre();
        let at = (pos - shift).xz();
        if ground.footprint.contains(at) || self.footprint(zone).is_none() {
            return ground.require_known().map(|()| Some((ground, at, shift.y)));
        }
        let unsized_zones = self.unsized_zones.get_or_init(|| {
            let zones = self.level.map.zones().iter().filter(|zone| self.footprint(zone).is_none());
            zones.filter_map(|zone| Some((zone.clone(), self.level.likely_footprint(zone)?))).collect()
        });
        match unsized_zones.iter().find(|(_, footprint)| footprint.contains(point)) {
            Some((zone, _)) => self.level.known_footprint(zone).map(|_| None),
            None => Ok(None),
        }
    }

    /// A warning, if an answer so far has had to do without the size of a zone.
    pub fn warning(&self) -> Option<String> {
        let map = &self.level.map;
        let footprints = self.footprints.borrow();
        let unknown = footprints.iter().filter(|(_, it)| it.is_none()).filter_map(|(zone, _)| map.zone_index(*zone));
        let places: Vec<_> = unknown.filter(|place| map.zones()[*place].terrain().is_some()).collect();
        let first = &map.zones()[*places.iter().min()?];
        let cause = self.level.known_footprint(first).err()?;
        let others = if places.len() > 1 { format!(" and {} more", places.len() - 1) } else { String::new() };
        Some(format!("this edit could not allow for the size of {}{others}, because {cause}", first.title()))
    }

    /// The zones that lie against one side of a zone that would have this footprint, those that share most of it first.
    /// Other locations may well lie in the same place, so its own are preferred.
    pub fn touching(&self, zone: &Zone, footprint: &Footprint, side: Side) -> Vec<&'a Zone> {
        let map = &self.level.map;
        let home = location_range(map, zone.id());
        let shared = |(index, other): (usize, &'a Arc<Zone>)| {
            let theirs = self.footprint(other).filter(|it| other.id() != zone.id() && footprint.touches(it, side))?;
            footprint.shared_along(&theirs, side).map(|(from, to)| (home.contains(&index), to - from, &**other))
        };
        let mut found: Vec<_> = map.zones().iter().enumerate().filter_map(shared).collect();
        found.sort_by(|left, right| right.0.cmp(&left.0).then(right.1.total_cmp(&left.1)));
        found.into_iter().map(|(.., zone)| zone).collect()
    }

    pub fn footprint(&self, zone: &Zone) -> Option<Footprint> {
        *self.footprints.borrow_mut().entry(zone.id()).or_insert_with(|| self.level.footprint(zone))
    }
}

/// The zones of the location that one is in, as far as they have a terrain.
pub fn zones_of_location(map: &Map, zone: ZoneId) -> Vec<ZoneId> {
    let zones = &map.zones()[location_range(map, zone)];
    zones.iter().filter(|zone| zone.terrain().is_some()).map(|zone| zone.id()).collect()
}
