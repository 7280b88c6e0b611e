//! Which location each zone is meant to be in, and the edits that change that.

use std::collections::HashMap;
use std::sync::Arc;

use easy_ext::ext;
use engine_base::path_spelling::same_path;

use super::copy::DraftCopyExt;
use super::draft::EditErrorExt;
use super::object::ObjectExt;
use super::rewrite::PageEdits;
use super::zone::ZoneExt;
use super::{Change, Declaration, Draft, EditError, Locations, Map, Name, Zone, ZoneId};
use crate::syntax::name::NameExt;
use crate::syntax::properties::LOCATION;

#[derive(Default)]
pub(super) struct Membership {
    /// For a zone that is new or has moved: a zone of the base map whose location it is in, or `None` for a new one.
    pub joined: HashMap<ZoneId, Option<ZoneId>>,
    pub has_lost_zones: bool,
}

impl Membership {
    /// Puts a zone in the location that `beside` is meant to be in, or else in a new one.
    pub fn join(&mut self, zone: ZoneId, beside: Option<ZoneId>) {
        let home = beside.and_then(|beside| self.joined.get(&beside).copied().unwrap_or(Some(beside)));
        self.joined.insert(zone, home);
    }

    pub fn is_unchanged(&self) -> bool {
        self.joined.is_empty() && !self.has_lost_zones
    }
}

#[ext(MapMembershipExt)]
pub impl Map {
    /// A `nanoterraN` that nothing in the map is called.
    fn unused_terrain_name(&self) -> Name {
        let names =
            self.zones.iter().flat_map(|zone| zone.used_types().chain(zone.declarations().iter().map(|it| &it.name)));
        let highest = names.filter_map(|name| name.folded().strip_prefix("nanoterra")?.parse::<u32>().ok()).max();
        Name::new(&format!("nanoterra{}", u64::from(highest.unwrap_or(1)) + 1))
    }
}

impl Draft<'_> {
    /// Makes a zone the first of a location with this name. Those after it in its present location go along.
    pub fn start_location(&mut self, zone: ZoneId, name: &str) -> Result<(), EditError> {
        if name.trim().is_empty() {
            return Err(EditError::new("a location needs a name"));
        }
        self.name_location(zone, Some(name))
    }

    /// Gives a zone's terrain an unused name, declared with this model.
    pub(super) fn rename_terrain(&mut self, zone: ZoneId, model: Option<Declaration>) -> Result<Name, EditError> {
        let (name, mut edits) = (self.map.unused_terrain_name(), PageEdits::new());
        if let Some(terrain) = self.existing_zone(zone)?.terrain_object() {
            let edit = self.edit_of(&mut edits, &terrain);
            (edit.splices, edit.changed_rows) = (terrain.scan().rename(name.as_str()), vec![terrain.row]);
        }
        model.into_iter().for_each(|model| self.bring_model(zone, Declaration { name: name.clone(), ..model }));
        self.rewrite(edits).map(|()| name)
    }

    /// A location keeps its name when its first zone leaves.
    pub(super) fn hand_on_names(&mut self, leaving: &[ZoneId]) -> Result<(), EditError> {
        for location in self.map.locations.clone().all() {
            let heir = self.map.zones[location.zones()]
                .iter()
                .find(|zone| !leaving.contains(&zone.id()) && zone.terrain().is_some());
            let is_leaving = leaving.contains(&self.map.zones[location.zones().start].id());
            if let Some((heir, name)) = heir.map(|zone| zone.id()).zip(location.name()).filter(|_| is_leaving) {
                self.name_location(heir, Some(name))?;
            }
        }
        Ok(())
    }

    pub(super) fn name_location(&mut self, zone: ZoneId, name: Option<&str>) -> Result<(), EditError> {
        let change = Change {
            properties: vec![(LOCATION.to_owned(), name.map(|name| vec![name.to_owned()]))],
            ..Change::default()
        };
        match self.existing_zone(zone)?.terrain() {
            None if name.is_none() => Ok(()),
            _ => self.change([(self.terrain_of(zone)?.id(), change)]),
        }
    }

    /// After the list of zones has changed.
    pub(super) fn intend_locations(&mut self) {
        self.map.locations = Arc::new(Locations::with_starts(&self.map.zones, &self.intended_starts()));
    }

    /// A boundary is meant to move only where a zone was told to, or `Location` itself was added or removed.
    pub(super) fn intended_starts(&self) -> Vec<bool> {
        let is_named = |zone: &Zone| zone.terrain().is_some_and(|terrain| terrain.location.is_some());
        let home = |zone: &Zone| {
            let like = self.membership.joined.get(&zone.id()).copied().unwrap_or(Some(zone.id()));
            like.and_then(|zone| self.base.zone_index(zone)).map(|index| self.base.locations.index_of_zone(index))
        };
        let (zones, now) = (&self.map.zones, Locations::find(&self.map.zones));
        let starts = |(index, zone): (usize, &Arc<Zone>)| match self.base.zone(zone.id()) {
            _ if index == 0 || is_named(zone) => true,
            Some(old) if is_named(old) && !self.membership.joined.contains_key(&zone.id()) => now.starts_at(index),
            _ => home(zone) != home(&zones[index - 1]),
        };
        zones.iter().enumerate().map(starts).collect()
    }
}

#[ext(DraftMembershipExt)]
pub impl Draft<'_> {
    /// Gives a zone's terrain an unused name, so that it has no model.
    fn part_terrain_from_model(&mut self, zone: ZoneId) -> Result<(), EditError> {
        self.rename_terrain(zone, None).map(drop)
    }

    /// Moves zones, given in file order, to the end of the location of `target`, or else into a new one at the end
    /// of the map. Each terrain keeps its model, under a new name if its own means something else there.
    fn join_location(&mut self, zones: &[ZoneId], target: Option<ZoneId>) -> Result<(), EditError> {
        let place = target.map(|zone| self.index_of(zone)).transpose()?;
        let location = place.map(|index| self.map.locations.of_zone(index).clone()).unwrap_or_default();
        let residents = self.map.zones[location.zones()].to_vec();
        let zones: Vec<_> = zones.iter().copied().filter(|id| residents.iter().all(|it| it.id() != *id)).collect();
        let is_meant_otherwise = |name: &Name, own: Option<&Declaration>| match (location.declaration(name), own) {
            (Some(there), own) => own.is_none_or(|own| !same_path(&own.path, &there.path)),
            (None, own) => {
                own.is_some() && residents.iter().any(|zone| zone.terrain().is_some_and(|it| it.type_name == *name))
            }
        };
        let mut last = residents.last().or(self.map.zones.last()).map(|zone| zone.id());
        self.hand_on_names(&zones)?;
        for &id in &zones {
            let zone = self.map.zones[self.index_of(id)?].clone();
            let model_of = |name| self.base.declaration(id, name).cloned();
            zone.object_types()
                .iter()
                .filter_map(model_of)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|it| self.bring_model(id, it));
            if let Some(name) = zone
                .terrain()
                .map(|it| &it.type_name)
                .filter(|name| is_meant_otherwise(name, self.base.declaration(id, name)))
            {
                let new = self.rename_terrain(id, self.base.declaration(id, name).cloned())?;
                self.warnings.push(format!(
                    "the terrain of {} is now `{new}`, since `{name}` is another ground there",
                    zone.title()
                ));
            }
            let old = self.base.location_of(id).map(|it| &self.base.zones[it.zones()]).unwrap_or_default();
            let is_used = |name: &Name, arriving| {
                old.iter().any(|it| zones.contains(&it.id()) == arriving && it.used_types().any(|it| it == name))
            };
            let stays_behind = |name: &Name| !is_used(name, true) && is_used(name, false);
            let base = self.base;
            self.undeclare(self.index_of(id)?, |name| {
                location.declaration(name).is_some()
                    || is_meant_otherwise(name, base.declaration(id, name))
                    || stays_behind(name)
            })?;
            self.name_location(id, None)?;
            self.membership.join(id, target);
            last.into_iter().try_for_each(|last| self.move_zone_after(id, last))?;
            last = Some(id);
        }
        self.intend_locations();
        Ok(())
    }
}
