//! How much of a map an export takes.

use engine_map::prelude::*;
use engine_map::{Map, Object, ObjectId, Zone, ZoneId};

#[derive(Clone, Debug, PartialEq)]
pub enum Scope {
    World,
    Zones(Vec<ZoneId>),
    Objects(Vec<ObjectId>),
}

/// A zone, with those of its objects that are in a scope.
pub(super) struct ZoneContents<'a> {
    pub zone: &'a Zone,
    pub objects: Vec<Object<'a>>,
}

impl Scope {
    /// The zones and objects in the scope, in file order.
    pub(super) fn contents<'a>(&self, map: &'a Map) -> Vec<ZoneContents<'a>> {
        match self {
            Self::World | Self::Zones(_) => {
                let zones = self.zone_indices(map).into_iter().map(|index| &*map.zones()[index]);
                zones.map(|zone| ZoneContents { zone, objects: zone.objects().collect() }).collect()
            }
            Self::Objects(ids) => {
                let objects = map.with_descendants(map.objects(ids.iter().copied()));
                let by_zone = objects.chunk_by(|left, right| left.zone().id() == right.zone().id());
                by_zone.map(|objects| ZoneContents { zone: objects[0].zone(), objects: objects.to_vec() }).collect()
            }
        }
    }

    /// The indices of the zones that the scope names, or of all zones if it names none.
    pub(super) fn zone_indices(&self, map: &Map) -> Vec<usize> {
        let all = 0..map.zones().len();
        match self {
            Self::World | Self::Objects(_) => all.collect(),
            Self::Zones(ids) => all.filter(|index| ids.contains(&map.zones()[*index].id())).collect(),
        }
    }
}
