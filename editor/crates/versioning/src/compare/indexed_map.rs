//! A map's objects by their index in the whole file.

use std::ops::Range;

use engine_level::prelude::*;
use engine_map::{Map, Object, Page, Zone};
use foldhash::HashMap;

use super::Figure;

/// A map whose objects are numbered from 0 in file order, through all its zones.
pub struct IndexedMap<'a> {
    pub map: &'a Map,
    /// The index of each zone's first object, followed by the count of all objects.
    starts: Vec<usize>,
}

impl<'a> IndexedMap<'a> {
    pub fn of(map: &'a Map) -> Self {
        let mut starts = vec![0];
        let mut count = 0;
        for zone in map.zones() {
            count += zone.object_count();
            starts.push(count);
        }
        Self { map, starts }
    }

    pub fn zone_count(&self) -> usize {
        self.map.zones().len()
    }

    pub fn object_count(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }

    pub fn object(&self, index: usize) -> Object<'a> {
        let zone = self.zone_of(index);
        self.zone(zone)
            .object(index - self.starts[zone])
            .expect("a zone holds every index from its start to the next's")
    }

    pub fn index_of(&self, object: &Object<'_>) -> Option<usize> {
        Some(self.starts[self.map.zone_index(object.zone().id())?] + object.index())
    }

    pub fn zone(&self, zone: usize) -> &'a Zone {
        &self.map.zones()[zone]
    }

    /// The indices of a zone's objects.
    pub fn objects_of(&self, zone: usize) -> Range<usize> {
        self.starts[zone]..self.starts[zone + 1]
    }

    /// Each page of a zone, with the indices of its objects.
    pub fn pages_of(&self, zone: usize) -> impl Iterator<Item = (&'a Page, Range<usize>)> + use<'a> {
        self.zone(zone).pages().iter().scan(self.starts[zone], |next, page| {
            let first = *next;
            *next += page.ids.len();
            Some((&**page, first..*next))
        })
    }

    /// The index of the zone that lists an object.
    pub fn zone_of(&self, object: usize) -> usize {
        self.starts.partition_point(|start| *start <= object) - 1
    }

    /// The index of a zone's terrain object.
    pub fn terrain_of(&self, zone: usize) -> Option<usize> {
        Some(self.starts[zone] + self.zone(zone).terrain_object()?.index())
    }

    /// The figure of an object, or for a terrain that of its zone.
    pub fn object_figure(&self, index: usize) -> Figure {
        let object = self.object(index);
        if object.is_terrain() {
            return Figure::of_zone(object.zone());
        }
        let model = self.map.declaration(object.zone().id(), object.type_name()).cloned();
        Figure { at: object.world_transform(), model, half_width: 0.0 }
    }
}

/// For each page that two versions of a zone share, the indices of its objects in the old map and in the new.
pub fn shared_pages([old, new]: [&IndexedMap<'_>; 2], [old_zone, new_zone]: [usize; 2]) -> Vec<[Range<usize>; 2]> {
    let mut new_pages: HashMap<_, _> =
        new.pages_of(new_zone).map(|(page, objects)| (std::ptr::from_ref(page), objects)).collect();
    let mut shared = Vec::new();
    for (page, old_objects) in old.pages_of(old_zone) {
        if let Some(new_objects) = new_pages.remove(&std::ptr::from_ref(page)) {
            shared.push([old_objects, new_objects]);
        }
    }
    shared
}
