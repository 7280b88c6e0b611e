//! Decides which zone an object ends up in, and writes its merged text.

use std::borrow::Cow;
use std::collections::BTreeMap;

use editor_edit::wording::counted;
use engine_map::syntax::number;
use engine_map::syntax::properties::{GROUND_TEX_NAMES, HEIGHT_RANGE, NEIGHBORS, POS, ROTATE, SCALE};
use engine_map::{ImageRole, Object};
use engine_runtime::prelude::*;
use engine_runtime::{DESTINATION, destination};
use foldhash::HashMap;
use glam::Vec3Swizzles;

use super::conflict::Conflict;
use super::follow_ground::{GroundEffect, ZoneHeights};
use super::grounds::Grounds;
use super::links::{Link, NO_NEIGHBOR};
use super::object_versions::{ObjectVersions, Source};
use super::relations::{Related, SETS};
use super::removed_groups::Removals;
use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, Sides, THEIRS, other_side};
use super::supported::{SideLevels, Supports};
use super::text;
use super::zone_list::ZoneList;
use crate::compare::values::quantized;
use crate::compare::{Figure, Key, Subject};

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

    /// Reports the zones in which objects may no longer stand on the ground.
    fn report_objects_on_unknown_ground(&self) {
        for (&key, counts) in &self.on_unknown_ground {
            let Some(zone) = self.sides.zone(key)[OURS] else { continue };
            let heights = self.grounds.of(key).heights();
            let title = match heights.versions.iter().chain([&heights.result]).find_map(|image| image.why_unknown()) {
                Some(cause) => format!("objects in {} may be off the ground, since {cause}", zone.title()),
                None => format!("objects in {} may be out of place, since it was made sculptable", zone.title()),
            };
            let descriptions = counts.map(|count| match count {
                0 => "changed its ground".to_owned(),
                count => format!("placed {}", counted(count, "object")),
            });
            let conflict = Conflict::new(Subject::Fit(key, key), title, descriptions);
            self.resolver.report(conflict.shown_at(Some(Figure::of_zone(zone))));
        }
    }

    /// Decides where an object's text comes from. The object is left out if the side that places it has removed it, or
    /// has it in a zone that is not kept.
    fn choose_source(&self, versions: &ObjectVersions<'_>) -> Source {
        let subject = Subject::Object(versions.key);
        let zones = versions.zones;
        // A side whose zone for the object is not kept has no say.
        let unless_zone_is_dropped = |side: usize| {
            if zones[side].is_some_and(|zone| !self.zones.contains(zone)) { other_side(side) } else { side }
        };
        let whole = |side: usize| Source::Side(unless_zone_is_dropped(side));
        let lacks_zone = |side: usize, zone: Key| self.sides.zones.indices(zone)[side].is_none();
        let differs = |key: Key, side: usize| self.versions_of(key).differs(BASE, side);
        if !self.resolver.is_reverting()
            && let Some(side) = self.removals.side_for(self.sides, self.resolver, versions, differs)
        {
            return whole(side);
        }
        let base_zone = match zones {
            [None, None, Some(zone)] if lacks_zone(OURS, zone) || self.resolver.includes(&subject) => {
                return whole(THEIRS);
            }
            [None, ..] => return whole(OURS),
            // An object that was removed only along with its zone is back if the zone is.
            [Some(old), None, Some(new)] if old == new && lacks_zone(OURS, old) => return whole(THEIRS),
            [Some(old), Some(new), None] if old == new && lacks_zone(THEIRS, old) => return whole(OURS),
            [Some(zone), ..] => zone,
        };
        if versions.is_our_terrain()
            && let Some(zone) = zones[OURS]
            && let Some(side) = self.grounds.of(zone).terrain_from
        {
            return whole(side);
        }
        // A change is never carried over to an object that only may be the same one.
        let rests_on_a_guess = (self.sides.is_ambiguous(OURS, versions.key) && versions.differs(BASE, THEIRS))
            || (self.sides.is_ambiguous(THEIRS, versions.key) && versions.differs(BASE, OURS));
        if rests_on_a_guess && versions.differs(OURS, THEIRS) {
            return whole(self.resolver.conflict_on(&subject));
        }
        if zones.contains(&None) {
            let edit_by = |side: usize| match zones[side] {
                None => Edit::Removed,
                Some(_) if versions.differs(BASE, side) => Edit::Modified,
                Some(_) => Edit::None,
            };
            return whole(self.resolver.choose(&subject, [Edit::None, edit_by(OURS), edit_by(THEIRS)]));
        }
        let placements @ [base, ours, theirs] = [BASE, OURS, THEIRS].map(|side| versions.chosen_placement(side));
        let placed_by = match (self.changed_heights.get(&base_zone), versions.objects[BASE]) {
            // A member is given its place once its group has one, so this only says whose text to start from.
            _ if versions.is_always_in_one_group()
                || (versions.memberships[BASE].is_some() && placements == [base; 3]) =>
            {
                let written = [BASE, OURS, THEIRS].map(|side| versions.written_placement(side));
                unless_zone_is_dropped(self.resolver.choose_silently(&subject, written))
            }
            (Some(heights), Some(object)) if ours == base && theirs == base => {
                heights.nearest_side(object.transform().pos.xz())
            }
            _ => unless_zone_is_dropped(self.resolver.choose(&subject, placements)),
        };
        Source::Both { placed_by }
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

    /// Changes an object's text so that it goes on standing on the ground as the side that placed it had it.
    fn put_on_merged_ground(&mut self, text: String, versions: &ObjectVersions<'_>, zone: Key, side: usize) -> String {
        let (Some(heights), Some(object)) = (self.changed_heights.get(&zone), versions.objects[side]) else {
            return text;
        };
        let [base, ours, theirs] = [BASE, OURS, THEIRS].map(|side| versions.written_placement(side));
        if (ours == base && theirs == base) || object.has_damaged(POS) {
            return text;
        }
        let mark = self.sides.map(OURS).decimal_mark();
        let written = |number: f64| Some(number::write(number, mark));
        match heights.effect_on(
            side,
            &object,
            &self.sides.map(side).descendants_of(&object),
            versions.is_newly_placed_by(side),
        ) {
            GroundEffect::None => text,
            GroundEffect::OffTheGround => match self.rise_with_support(side, &object) {
                Some(rise) => {
                    text::with_values(text, POS, &[None, written(object.transform().pos.y + rise), None], true)
                }
                None => text,
            },
            GroundEffect::Follows { y, rotate } => {
                let text = text::with_values(text, POS, &[None, written(y), None], true);
                let rotation_in =
                    |side: usize| versions.objects[side].map(|object| quantized(object.transform().rotate));
                // A rotation that the other side chose is kept.
                match rotate {
                    Some(rotate) if rotation_in(other_side(side)) == rotation_in(BASE) => {
                        text::with_values(text, ROTATE, &rotate.to_array().map(written), true)
                    }
                    _ => text,
                }
            }
            GroundEffect::Unknown => {
                self.on_unknown_ground.entry(zone).or_default()[side - OURS] += 1;
                text
            }
        }
    }

    /// How far the merged ground lifts whatever a side has rested an object on.
    fn rise_with_support(&mut self, side: usize, object: &Object<'_>) -> Option<f64> {
        let map = self.sides.map(side);
        let rise_of = |unit: Object<'_>| {
            let heights = self.changed_heights.get(&self.sides.key_of_zone(side, unit.zone())?)?;
            match heights.effect_on(side, &unit, &map.descendants_of(&unit), false) {
                GroundEffect::Follows { y, .. } => Some(y - unit.transform().pos.y),
                GroundEffect::None | GroundEffect::OffTheGround | GroundEffect::Unknown => None,
            }
        };
        // A member gets its place from its group.
        if map.parent_of(object).is_some() { None } else { self.supports.rise(side, object.id(), rise_of) }
    }
}

/// What a side did to an object of the base.
#[derive(PartialEq)]
enum Edit {
    None,
    Modified,
    Removed,
}

/// Whether an object is a terrain whose `Neighbors` are four whole numbers, or are not written.
fn is_terrain_with_sound_neighbors(object: &Object<'_>) -> bool {
    let are_sound =
        |values: Vec<String>| values.len() == 4 && values.iter().all(|value| number::parse_whole(value).is_some());
    object.is_terrain() && object.property(NEIGHBORS).is_none_or(are_sound)
}
