//! Merges environments by location.
//!
//! An environment is text on its location's first terrain, and merges as such while that stays the same terrain. Where a
//! side has moved, removed or regrouped zones, the text would go with its zone and leave the location that it was for.

use editor_edit::commands::edit_map;
use editor_edit::commands::relations::references::of_properties;
use engine_level::prelude::*;
use engine_map::look::{Environment, Settings, environment_holder};
use engine_map::{Change, EditError, Map, Object, ObjectId};

use super::conflict::Conflict;
use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS, Sides, THEIRS};
use crate::compare::{Figure, Key, Subject};

/// The values of a property as they are written, or `None` where it is left out.
type Written = Option<Vec<String>>;

struct Merger<'a> {
    sides: &'a Sides<'a>,
    resolver: &'a ConflictResolver<'a>,
    merged: &'a Map,
    /// The keys of the merged map's zones.
    keys: &'a [Key],
}

/// Gives each location of a merged map the environment that both sides meant for it. `keys` names the map's zones.
pub fn repair(
    mut map: Map,
    keys: &[Key],
    sides: &Sides<'_>,
    resolver: &ConflictResolver<'_>,
) -> Result<Map, EditError> {
    let merger = Merger { sides, resolver, merged: &map, keys };
    let mut changes = Vec::new();
    for location in map.locations().all() {
        let mut with_terrain = location.zones().filter(|zone| map.zones()[*zone].terrain().is_some());
        let Some(first) = with_terrain.next() else { continue };
        let absorbed: Vec<_> = with_terrain.filter(|zone| merger.held_one(keys[*zone])).collect();
        if !absorbed.is_empty() || !merger.always_held_one(keys[first]) {
            changes.extend(merger.change_of(first, |property| merger.value_for(first, &absorbed, property)));
            changes.extend(absorbed.iter().filter_map(|zone| merger.change_of(*zone, |_| None)));
        }
    }
    if !changes.is_empty() {
        edit_map(&mut map, |draft| draft.change(changes))?;
    }
    Ok(map)
}

impl<'a> Merger<'a> {
    /// In each version that has a zone, the terrain that holds the environment of its location.
    fn holders(&self, zone: Key) -> [Option<Object<'a>>; 3] {
        let versions = self.sides.zone(zone);
        [BASE, OURS, THEIRS].map(|side| {
            let map = self.sides.map(side);
            environment_holder(map, map.location_of(versions[side]?.id())?)
        })
    }

    /// For each version that has a zone, whether its own terrain holds its location's environment.
    fn is_holder(&self, zone: Key) -> impl Iterator<Item = bool> {
        let pairs = self.sides.zone(zone).into_iter().zip(self.holders(zone));
        pairs.filter_map(|(own, holder)| Some(own?.id() == holder?.zone().id()))
    }

    fn held_one(&self, zone: Key) -> bool {
        self.is_holder(zone).any(|is_holder| is_holder)
    }

    fn always_held_one(&self, zone: Key) -> bool {
        self.is_holder(zone).all(|is_holder| is_holder)
    }

    /// A property of a zone's location in each version. A version that lacks the zone counts as having changed nothing.
    fn values(&self, zone: Key, property: &str) -> [Written; 3] {
        let holders = self.holders(zone);
        let fallback = holders.iter().flatten().next();
        holders.each_ref().map(|holder| holder.as_ref().or(fallback)?.property(property))
    }

    /// The merged value for the location whose first zone is at an index. `absorbed` are its other zones that are the
    /// first of a location in some version.
    fn value_for(&self, first: usize, absorbed: &[usize], property: &str) -> Written {
        let subject = Subject::Object(self.sides.our_terrain(self.keys[first]).unwrap_or(self.keys[first]));
        let mut values = self.values(self.keys[first], property);
        // A side may have edited a location that the other has joined to this one. That edit must not vanish unasked.
        for zone in absorbed {
            let own = self.values(self.keys[*zone], property);
            for side in [OURS, THEIRS] {
                let is_holder = self.is_holder_in(side, self.keys[*zone]) && self.is_holder_in(BASE, self.keys[*zone]);
                if is_holder && own[side] != own[BASE] && !self.goes_on_elsewhere(side, *zone) {
                    values[side] = own[side].clone();
                    if values[OURS] != values[THEIRS] && !self.resolver.is_reverting() {
                        return values[self.report(subject, first, property, &values)].clone();
                    }
                }
            }
        }
        let side = self.resolver.choose_trivially(&subject, &values);
        values[side.unwrap_or_else(|| self.report(subject, first, property, &values))].clone()
    }

    fn is_holder_in(&self, side: usize, zone: Key) -> bool {
        self.holders(zone)[side].is_some_and(|holder| self.sides.key_of_zone(side, holder.zone()) == Some(zone))
    }

    /// Whether the location that a side has a merged zone in gives its environment to any merged location.
    fn goes_on_elsewhere(&self, side: usize, zone: usize) -> bool {
        let holder_id = |zone: usize| self.holders(self.keys[zone])[side].map(|holder| holder.id());
        self.merged.locations().all().iter().any(|location| holder_id(location.zones().start) == holder_id(zone))
    }

    fn report(&self, subject: Subject, first: usize, property: &str, values: &[Written; 3]) -> usize {
        let zone = &self.merged.zones()[first];
        let describe = |side: usize| match &values[side] {
            Some(values) => format!("{property} = {}", values.join("; ")),
            None => format!("no {property}"),
        };
        let title = format!("the environment of the location that starts with {}", zone.title());
        let conflict = Conflict::new(subject, title, [OURS, THEIRS].map(describe));
        self.resolver.report(conflict.shown_at(Some(Figure::of_zone(zone))))
    }

    /// The change that gives the terrain of a merged zone some values, unless it has them.
    fn change_of(&self, zone: usize, wanted: impl Fn(&str) -> Written) -> Option<(ObjectId, Change)> {
        let terrain = self.merged.zones()[zone].terrain_object()?;
        let values = Environment::ALL.iter().map(|setting| (setting.property.to_owned(), wanted(setting.property)));
        let properties: Vec<_> = values.filter(|(name, wanted)| *wanted != terrain.property(name)).collect();
        (!properties.is_empty()).then_some((terrain.id(), of_properties(properties)))
    }
}
