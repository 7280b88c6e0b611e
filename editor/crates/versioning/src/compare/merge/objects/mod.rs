//! Decides which zone an object ends up in, and writes its merged text.

mod on_ground;
mod source;

use std::borrow::Cow;
use std::collections::BTreeMap;

use engine_map::syntax::number;
use engine_map::syntax::properties::{GROUND_TEX_NAMES, HEIGHT_RANGE, NEIGHBORS, ROTATE, SCALE};
use engine_map::{ImageRole, Object};
use engine_runtime::prelude::*;
use engine_runtime::{DESTINATION, destination};
use foldhash::HashMap;

use super::follow_ground::ZoneHeights;
use super::grounds::Grounds;
use super::links::{Link, NO_NEIGHBOR};
use super::object_versions::{ObjectVersions, Source};
use super::relations::{Related, SETS};
use super::removed_groups::Removals;
use super::resolver::ConflictResolver;
use super::sides::{OURS, Sides, THEIRS};
use super::supported::{SideLevels, Supports};
use super::text;
use super::zone_list::ZoneList;
use crate::compare::{Key, Subject};

pub struct ObjectMerger<'a> {
    sides: &'a Sides<'a>,
    resolver: &'a ConflictResolver<'a>,
    zones: &'a ZoneList,
    grounds: &'a Grounds,
    /// The heights of each zone whose merged ground is not what both sides had.
    changed_heights: HashMap<Key, ZoneHeights<'a>>,
    /// For each zone, how many objects we placed and they placed on ground whose change is not known.
    on_unknown_ground: BTreeMap<Key, [usize; 2]>,
    removals: Removals,
    supports: Supports<'a>,
    related: Vec<Related<'a>>,
}

impl<'a> ObjectMerger<'a> {
    pub fn new(
        sides: &'a Sides<'a>,
        resolver: &'a ConflictResolver<'a>,
        zones: &'a ZoneList,
        grounds: &'a Grounds,
        levels: &'a SideLevels,
    ) -> Self {
        let mut changed_heights = HashMap::default();
        // A revert brings back the very values that it is asked for, so in it no object follows the ground.
        if !resolver.is_reverting() {
            for &key in &zones.order {
                let ground = grounds.of(key);
                if let [_, Some(ours), Some(theirs)] = sides.zone(key)
                    && !(ground.has_heights_of(OURS) && ground.has_heights_of(THEIRS))
                {
                    changed_heights.insert(key, ZoneHeights::new(ground, &sides.project, ours, theirs));
                }
            }
        }
        Self {
            sides,
            resolver,
            zones,
            grounds,
            changed_heights,
            on_unknown_ground: BTreeMap::new(),
            removals: Removals::default(),
            supports: Supports::new(sides, levels),
            related: Vec::new(),
        }
    }

    /// The merged text of an object, if it ends up in this zone. `index` is then its index in the merged map.
    pub fn text_in(&mut self, zone: Key, key: Key, index: usize) -> Option<String> {
        let versions = self.versions_of(key);
        let source = self.choose_source(&versions);
        let text = self.merged_text(zone, &versions, source);
        if versions.objects.iter().flatten().any(|object| object.relation().is_some()) {
            self.related.push(Related { versions, source, index: text.as_ref().map(|_| index) });
        }
        text
    }

    fn versions_of(&self, key: Key) -> ObjectVersions<'a> {
        ObjectVersions::of(self.sides, key, |zone| self.changed_heights.get(&zone))
    }

    fn merged_text(&mut self, zone: Key, versions: &ObjectVersions<'a>, source: Source) -> Option<String> {
        let key = versions.key;
        let placed_by = source.placed_by();
        if versions.zones[placed_by] != Some(zone) {
            return None;
        }
        let has_neighbors = versions.objects.iter().flatten().all(is_terrain_with_sound_neighbors);
        let mut text = match (source, &versions.pieces) {
            (Source::Both { .. }, [Some(base), Some(ours), Some(theirs)]) => {
                let are_apart = versions.written_placement(OURS) != versions.written_placement(THEIRS);
                let position_from = are_apart.then_some(placed_by);
                let deferred = self.deferred_properties(versions, zone, has_neighbors);
                let deferred: Vec<_> = deferred.iter().map(AsRef::as_ref).collect();
                text::merge_object(self.resolver, &Subject::Object(key), [base, ours, theirs], position_from, &deferred)
            }
            (Source::Side(_) | Source::Both { .. }, pieces) => pieces[placed_by].as_ref()?.text.to_owned(),
        };
        if has_neighbors {
            let neighbors = self.zones.merge_neighbors(self.sides, self.resolver, zone, key);
            let values = neighbors.map(|number| Some(number.to_string()));
            text = text::with_values(text, NEIGHBORS, &values, neighbors != [NO_NEIGHBOR; 4]);
        }
        if let Some(number) = self.merged_destination(versions, source) {
            let mut objects = versions.objects.iter().flatten();
            let is_unchanged = objects.all(|object| destination(&self.sides.project, *object) == Some(number));
            text = text::with_values(text, DESTINATION, &[Some(number.to_string())], !is_unchanged);
        }
        Some(self.put_on_merged_ground(text, versions, zone, placed_by))
    }

    /// Reports the conflicts that no object's text brings up, and gives the objects that have relations.
    pub fn finish(self) -> Vec<Related<'a>> {
        self.report_ambiguous_removals();
        self.report_objects_on_unknown_ground();
        self.related
    }

    /// Reports each object that both sides seem to have removed, but that may live on in one as a seeming addition.
    fn report_ambiguous_removals(&self) {
        if !self.sides.objects.has_one_sided_additions() {
            return;
        }
        for key in self.sides.ambiguous_objects() {
            if matches!(self.sides.zones_of_object(key), [Some(zone), None, None] if self.zones.contains(zone)) {
                self.resolver.conflict_on(&Subject::Object(key));
            }
        }
    }

    /// The properties whose values are decided by their meaning, and set after the text has been merged.
    fn deferred_properties(
        &self,
        versions: &ObjectVersions<'_>,
        zone: Key,
        has_neighbors: bool,
    ) -> Vec<Cow<'static, str>> {
        let mut deferred = SETS.to_vec();
        if versions.is_always_in_one_group() {
            deferred.extend([ROTATE, SCALE]);
        }
        if has_neighbors {
            deferred.push(NEIGHBORS);
        }
        if versions.is_always_a_portal() {
            deferred.push(DESTINATION);
        }
        let mut deferred: Vec<_> = deferred.into_iter().map(Cow::from).collect();
        if versions.is_our_terrain() {
            // One side may know a texture by its new name, and the other by its old one.
            let [ours, theirs] = [OURS, THEIRS].map(|side| {
                let terrain = versions.objects[side]?.zone().terrain()?;
                Some(self.sides.project.ground.textures_of_channels(terrain))
            });
            if ours == theirs {
                deferred.push(GROUND_TEX_NAMES.into());
            }
            for image in &self.grounds.of(zone).images {
                deferred.push(image.role.stamp_property().into());
                if image.is_edited {
                    deferred.push(image.role.property());
                }
                if image.is_edited && image.role == ImageRole::Heights {
                    deferred.push(HEIGHT_RANGE.into());
                }
            }
        }
        deferred
    }

    /// The zone number that a portal must name in the merged map.
    fn merged_destination(&self, versions: &ObjectVersions<'_>, source: Source) -> Option<u32> {
        let destinations = versions.destinations;
        let side = match source {
            Source::Side(side) => side,
            Source::Both { .. } if versions.is_always_a_portal() => {
                self.resolver.choose(&Subject::Object(versions.key), destinations)
            }
            Source::Both { .. } => match destinations {
                // A side has made the portal something else.
                [Some(_), ..] => return None,
                [None, Some(_), _] => OURS,
                [None, None, _] => THEIRS,
            },
        };
        match destinations[side]? {
            Link::To(zone) if self.zones.contains(zone) => self.zones.number_of(zone),
            Link::To(_) | Link::Nowhere(_) => destination(&self.sides.project, versions.objects[side]?),
        }
    }
}

/// Whether an object is a terrain whose `Neighbors` are four whole numbers, or are not written.
fn is_terrain_with_sound_neighbors(object: &Object<'_>) -> bool {
    let are_sound =
        |values: Vec<String>| values.len() == 4 && values.iter().all(|value| number::parse_whole(value).is_some());
    object.is_terrain() && object.property(NEIGHBORS).is_none_or(are_sound)
}
