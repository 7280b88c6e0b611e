//! A map's objects by their place in the whole file, and the values that tell them apart.

use std::collections::BTreeMap;
use std::ops::Range;

use engine_base::space::Transform;
use engine_level::prelude::*;
use engine_map::syntax::number;
use engine_map::{Map, Object, Page, Zone};
use foldhash::HashMap;
use glam::DVec3;

use super::{Figure, hash};

pub struct Listing<'a> {
    pub map: &'a Map,
    /// Where each zone's objects start, and where the last one's end.
    starts: Vec<usize>,
}

impl<'a> Listing<'a> {
    pub fn of(map: &'a Map) -> Self {
        let ends = map.zones().iter().scan(0, |count, zone| {
            *count += zone.object_count();
            Some(*count)
        });
        Self { map, starts: [0].into_iter().chain(ends).collect() }
    }

    pub fn count(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }

    pub fn object(&self, at: usize) -> Object<'a> {
        let zone = self.zone_of(at);
        self.zone(zone).object(at - self.starts[zone]).expect("a zone holds every place from its start to the next's")
    }

    pub fn zone(&self, zone: usize) -> &'a Zone {
        &self.map.zones()[zone]
    }

    pub fn objects_of(&self, zone: usize) -> Range<usize> {
        self.starts[zone]..self.starts[zone + 1]
    }

    /// Each page of a zone, with the places of its objects.
    pub fn pages_of(&self, zone: usize) -> impl Iterator<Item = (&'a Page, Range<usize>)> + use<'a> {
        self.zone(zone).pages().iter().scan(self.starts[zone], |next, page| {
            let first = std::mem::replace(next, *next + page.ids.len());
            Some((&**page, first..*next))
        })
    }

    pub fn zone_of(&self, object: usize) -> usize {
        self.starts.partition_point(|start| *start <= object) - 1
    }

    pub fn terrain_of(&self, zone: usize) -> Option<usize> {
        Some(self.starts[zone] + self.zone(zone).terrain_object()?.index())
    }

    pub fn object_figure(&self, object: usize) -> Figure {
        let object = self.object(object);
        match self.map.zone_index(object.zone().id()).filter(|_| object.is_terrain()) {
            Some(zone) => self.zone_figure(zone),
            None => {
                let model = self.map.declaration(object.zone().id(), object.type_name()).cloned();
                Figure { at: object.world_transform(), model, reach: 0.0 }
            }
        }
    }

    pub fn zone_figure(&self, zone: usize) -> Figure {
        zone_figure(self.zone(zone))
    }
}

/// The places in both of the objects of each page that two versions of a zone share.
pub fn shared_pages(sides: [&Listing<'_>; 2], zones: [usize; 2]) -> Vec<[Range<usize>; 2]> {
    let mut news: HashMap<_, _> =
        sides[1].pages_of(zones[1]).map(|(page, at)| (std::ptr::from_ref(page), at)).collect();
    sides[0]
        .pages_of(zones[0])
        .filter_map(|(page, olds)| Some([olds, news.remove(&std::ptr::from_ref(page))?]))
        .collect()
}

/// It loads no model, so a zone without `Size` is taken to reach as far as its objects.
pub fn zone_figure(zone: &Zone) -> Figure {
    let offsets = || zone.objects().filter(|it| !it.is_terrain()).map(|it| it.transform().pos.abs().max_element());
    let size = zone.terrain().and_then(|terrain| terrain.size);
    let reach = size.map_or_else(|| offsets().fold(16.0, f64::max), |size| size.max_element() / 2.0);
    Figure { at: Transform { pos: zone.centre(), ..Transform::IDENTITY }, model: None, reach }
}

/// A value, however it is spelt.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Number(u64),
    Text(String),
}

impl Meaning {
    pub fn of(value: &str) -> Self {
        number::parse(value).map_or_else(|| Self::Text(value.to_owned()), |it| Self::Number((it + 0.0).to_bits()))
    }
}

/// To the six decimals that are written, and without the sign of a zero.
pub fn bits(vector: DVec3) -> [u64; 3] {
    ((vector * 1e6).round() + 0.0).to_array().map(f64::to_bits)
}

/// All but the transform, by their names in lower case.
pub fn properties(object: &Object<'_>) -> BTreeMap<String, Vec<Meaning>> {
    let meanings = |values: &[String]| values.iter().map(|value| Meaning::of(value)).collect();
    object.properties().iter().map(|it| (it.name.to_lowercase(), meanings(&it.values))).collect()
}

/// Of all that an object has but its type and position.
pub fn pose_and_properties(object: &Object<'_>) -> u64 {
    let Transform { rotate, scale, .. } = object.transform();
    hash(&(bits(rotate), bits(scale), properties(object)))
}

/// Of all its values.
pub fn values(object: &Object<'_>) -> u64 {
    hash(&(object.type_name(), bits(object.transform().pos), pose_and_properties(object)))
}
