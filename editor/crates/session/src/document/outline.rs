//! A map's objects as the rows of a tree, by layer and group.
//!
//! Each zone's top-level objects are listed once, and again only when that zone changes. The rows are **sections** of
//! those lists, so laying them out costs as much as there are zones and expanded groups, however many objects there are.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use editor_edit::commands::layers::layers_of;
use engine_level::Level;
use engine_map::prelude::*;
use engine_map::project::Layer;
use engine_map::syntax::relation::{NAME, is_named_cleared, is_named_group, is_named_shape};
use engine_map::{Map, Name, Object, ObjectId, Relations, Uid, Zone, ZoneId};
use rayon::prelude::*;

/// One row of the tree.
#[derive(Clone, Copy)]
pub enum OutlineRow<'a> {
    /// The heading of a layer, or with `None` that of the objects on none. `count` is how many rows are right under it.
    Layer { layer: Option<&'a Layer>, count: usize },
    /// `depth` is how many groups it is shown within.
    Object { object: Object<'a>, depth: usize },
}

#[derive(Default)]
pub struct Outline {
    pub collapsed_layers: BTreeSet<Option<Name>>,
    pub expanded_groups: BTreeSet<ObjectId>,
    /// The text that was searched for, in lower case.
    search: String,
    zones: foldhash::HashMap<ZoneId, ZoneList>,
    /// The relations that the zones' lists were last checked against.
    relations: Option<Arc<Relations>>,
    layers: Vec<Layer>,
    /// Each section with its first row.
    sections: Vec<(usize, Section)>,
    row_count: usize,
}

/// The objects of one zone that are listed right under a layer.
struct ZoneList {
    zone: Arc<Zone>,
    /// The indices of the groups and shapes on each layer, and then those of the other objects.
    by_layer: BTreeMap<Option<Name>, [Arc<[usize]>; 2]>,
    /// Each id that its objects name as their parent, and whether anything had it.
    parents: Vec<(Uid, bool)>,
}

enum Section {
    /// The index of a layer, and how many objects are right under it.
    Heading(Option<usize>, usize),
    /// A part of one of a zone's lists.
    Listed(ZoneId, Arc<[usize]>, Range<usize>),
    /// What shows of an expanded group, each with its depth.
    Members(Vec<(ObjectId, usize)>),
}

impl ZoneList {
    /// Lists the objects that are in no group, or with a search all that match it.
    fn of(map: &Map, zone: &Arc<Zone>, search: &str) -> Self {
        let mut by_layer = BTreeMap::<Option<&Name>, [Vec<usize>; 2]>::new();
        let mut parents: Vec<(Uid, bool)> = Vec::new();
        for object in zone.objects().filter(|object| !object.is_terrain()) {
            let is_listed = match object.relation().and_then(|relation| relation.parent.as_ref()) {
                _ if !search.is_empty() => matches(&object, search),
                // A shape stands for all that it has made or cleared.
                None => object.maker().is_none() && !is_named_cleared(object.type_name()),
                Some(parent) => {
                    if parents.last().is_none_or(|(last, _)| last != parent) {
                        parents.push((parent.clone(), map.relations().holders.contains(parent)));
                    }
                    parents.last().is_some_and(|(_, exists)| !exists)
                        || (object.uid().is_some() && map.parent_of(&object).is_none())
                }
            };
            if is_listed {
                let is_loose = !is_named_group(object.type_name()) && !is_named_shape(object.type_name());
                by_layer.entry(object.layer()).or_default()[usize::from(is_loose)].push(object.index());
            }
        }
        let by_layer = by_layer.into_iter().map(|(layer, lists)| (layer.cloned(), lists.map(Arc::from))).collect();
        Self { zone: zone.clone(), by_layer, parents }
    }
}

/// Whether an object's type, name, prefab or id holds a text, which is in lower case.
fn matches(object: &Object<'_>, search: &str) -> bool {
    let has_such_name = || {
        object.has_properties()
            && object.text().as_bytes().windows(NAME.len()).any(|word| word.eq_ignore_ascii_case(NAME.as_bytes()))
            && object
                .property(NAME)
                .is_some_and(|values| values.iter().any(|name| name.to_lowercase().contains(search)))
    };
    object.type_name().folded().contains(search)
        || object.prefab().is_some_and(|prefab| prefab.folded().contains(search))
        || object.uid().is_some_and(|uid| uid.as_str().eq_ignore_ascii_case(search))
        || has_such_name()
}

impl Outline {
    /// Lays out the rows for a level. With a search, they are the matching objects of any depth.
    pub fn update(&mut self, level: &Level, search: &str) {
        self.list_zones(&level.map, search.trim().to_lowercase());
        self.layers = layers_of(level);
        self.sections.clear();
        self.row_count = 0;
        let expanded = level.map.objects(self.expanded_groups.iter().copied());
        for index in (0..self.layers.len()).map(Some).chain([None]) {
            self.add_layer(&level.map, index, &expanded);
        }
    }

    fn list_zones(&mut self, map: &Map, search: String) {
        if search != self.search {
            self.search = search;
            self.zones.clear();
        }
        let relations = map.relations();
        let has_other_relations =
            self.relations.replace(relations.clone()).is_none_or(|old| !Arc::ptr_eq(&old, relations));
        self.zones.retain(|id, list| {
            let has_same_parents =
                || list.parents.iter().all(|(uid, existed)| relations.holders.contains(uid) == *existed);
            map.zone(*id).is_some_and(|zone| Arc::ptr_eq(zone, &list.zone))
                && (!has_other_relations || has_same_parents())
        });
        let missing: Vec<_> = map.zones().iter().filter(|zone| !self.zones.contains_key(&zone.id())).collect();
        let lists =
            missing.into_par_iter().with_min_len(2).map(|zone| (zone.id(), ZoneList::of(map, zone, &self.search)));
        let lists: Vec<_> = lists.collect();
        self.zones.extend(lists);
    }

    fn add_layer(&mut self, map: &Map, index: Option<usize>, expanded: &[Object<'_>]) {
        let name = index.map(|index| self.layers[index].name.clone());
        let mut lists = Vec::new();
        for kind in 0..2 {
            for zone in map.zones() {
                lists.extend(self.zones[&zone.id()].by_layer.get(&name).map(|lists| (zone.id(), lists[kind].clone())));
            }
        }
        let count = lists.iter().map(|(_, list)| list.len()).sum();
        if count == 0 && !self.search.is_empty() {
            return;
        }
        self.add(Section::Heading(index, count), 1);
        if self.collapsed_layers.contains(&name) && self.search.is_empty() {
            return;
        }

        for (zone, list) in lists {
            let mut start = 0;
            for group in expanded.iter().filter(|group| group.zone().id() == zone) {
                let Ok(place) = list.binary_search(&group.index()) else { continue };
                self.add(Section::Listed(zone, list.clone(), start..place + 1), place + 1 - start);
                start = place + 1;
                let mut members = Vec::new();
                self.list_members(map, group, 1, &mut members);
                let count = members.len();
                self.add(Section::Members(members), count);
            }
            self.add(Section::Listed(zone, list.clone(), start..list.len()), list.len() - start);
        }
    }

    fn list_members(&self, map: &Map, group: &Object<'_>, depth: usize, rows: &mut Vec<(ObjectId, usize)>) {
        let mut members = map.members_of(group);
        members.sort_by_key(|member| !is_named_group(member.type_name()));
        for member in members {
            rows.push((member.id(), depth));
            if self.expanded_groups.contains(&member.id()) {
                self.list_members(map, &member, depth + 1, rows);
            }
        }
    }

    fn add(&mut self, section: Section, rows: usize) {
        if rows > 0 {
            self.sections.push((self.row_count, section));
            self.row_count += rows;
        }
    }

    pub fn row_count(&self) -> usize {
        self.row_count
    }

    /// A row of the map that the rows were last laid out for.
    pub fn row<'a>(&'a self, map: &'a Map, row: usize) -> Option<OutlineRow<'a>> {
        let (first, section) = self.sections[..self.sections.partition_point(|(first, _)| *first <= row)].last()?;
        let offset = row - first;
        Some(match section {
            Section::Heading(index, count) => {
                OutlineRow::Layer { layer: index.map(|index| &self.layers[index]), count: *count }
            }
            Section::Listed(zone, list, range) => {
                OutlineRow::Object { object: map.zone(*zone)?.object(*list[range.clone()].get(offset)?)?, depth: 0 }
            }
            Section::Members(members) => {
                let &(id, depth) = members.get(offset)?;
                OutlineRow::Object { object: map.object(id)?, depth }
            }
        })
    }

    /// The row of an object, if it shows.
    pub fn row_of(&self, object: &Object<'_>) -> Option<usize> {
        self.sections.iter().find_map(|(first, section)| match section {
            Section::Listed(zone, list, range) if *zone == object.zone().id() => {
                Some(first + list[range.clone()].binary_search(&object.index()).ok()?)
            }
            Section::Members(members) => Some(first + members.iter().position(|(id, _)| *id == object.id())?),
            Section::Heading(..) | Section::Listed(..) => None,
        })
    }

    /// Expands what an object is in, so that it has a row after the next update.
    pub fn reveal(&mut self, map: &Map, object: &Object<'_>) {
        let groups = map.ancestors(object);
        self.collapsed_layers.remove(&groups.last().unwrap_or(object).layer().cloned());
        self.expanded_groups.extend(groups.iter().map(Object::id));
    }
}
