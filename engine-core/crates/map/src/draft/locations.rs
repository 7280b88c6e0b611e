//! Which location each zone is meant to be in, and the edits that change that.

use std::sync::Arc;

use easy_ext::ext;
use engine_base::path_spelling::same_path;

use super::change::Change;
use super::copy::DraftMoveExt;
use super::error::{EditError, Refusal};
use super::rewrite::PageEdits;
use super::state::Draft;
use super::warning::DraftWarning;
use crate::ids::ZoneId;
use crate::locations::{Location, Locations};
use crate::map::{Map, MapExt};
use crate::object::ObjectExt;
use crate::syntax::content::Declaration;
use crate::syntax::properties::LOCATION;
use crate::syntax::type_name::Name;
use crate::zone::{Zone, ZoneExt};

impl Draft<'_> {
    /// Makes a zone the first of a location with this name. Those after it in its present location go along.
    pub fn start_location(&mut self, zone: ZoneId, name: &str) -> Result<(), EditError> {
        if name.trim().is_empty() {
            return Err(EditError(Refusal::UnnamedLocation));
        }
        self.name_location(zone, Some(name))
    }

    /// Gives a zone's terrain an unused name, declared with this model.
    pub(super) fn rename_terrain(&mut self, zone: ZoneId, model: Option<Declaration>) -> Result<Name, EditError> {
        let name = self.map.unused_terrain_name();
        let mut edits = PageEdits::new();
        if let Some(terrain) = self.existing_zone(zone)?.terrain_object() {
            self.edit_of(&mut edits, &terrain)?.change_row(terrain.row, terrain.scan().rename(name.as_str()));
        }
        if let Some(model) = model {
            self.carry_model(zone, Declaration { name: name.clone(), ..model });
        }
        self.rewrite(edits)?;
        Ok(name)
    }

    /// Where the first zone of a named location is about to leave it, gives the name to the first that stays.
    pub(super) fn pass_on_location_names(&mut self, leaving: &[ZoneId]) -> Result<(), EditError> {
        for location in self.map.locations.clone().all() {
            let zones = &self.map.zones[location.zones()];
            if let Some(name) = location.name()
                && leaving.contains(&zones[0].id())
                && let Some(heir) = zones.iter().find(|zone| !leaving.contains(&zone.id()) && zone.terrain().is_some())
            {
                self.name_location(heir.id(), Some(name))?;
            }
        }
        Ok(())
    }

    /// Sets or removes the `Location` of a zone's terrain.
    pub(super) fn name_location(&mut self, zone: ZoneId, name: Option<&str>) -> Result<(), EditError> {
        if name.is_none() && self.existing_zone(zone)?.terrain().is_none() {
            return Ok(());
        }
        let values = name.map(|name| vec![name.to_owned()]);
        let change = Change { properties: vec![(LOCATION.to_owned(), values)], ..Change::default() };
        self.change([(self.terrain_of(zone)?.id(), change)])
    }

    /// Gives the draft's map the locations that it is meant to have. Call it after the list of zones has changed.
    pub(super) fn intend_locations(&mut self) {
        self.map.locations = Arc::new(self.intended_locations());
    }

    /// For each zone, whether a location is meant to start there. A boundary is meant to move only where a zone was
    /// told to, or `Location` itself was added or removed.
    pub(super) fn intended_starts(&self) -> Vec<bool> {
        let zones = &self.map.zones;
        let by_text = Locations::find(zones);
        let mut starts = Vec::with_capacity(zones.len());
        for (index, zone) in zones.iter().enumerate() {
            let was_named = self.base.zone(zone.id()).is_some_and(|old| old.names_a_location());
            starts.push(if index == 0 || zone.names_a_location() {
                true
            } else if was_named && !self.membership.joined.contains_key(&zone.id()) {
                by_text.starts_at(index)
            } else {
                self.intended_location(zone) != self.intended_location(&zones[index - 1])
            });
        }
        starts
    }

    /// The index of the base map's location that a zone is meant to be in, or `None` for a new location.
    fn intended_location(&self, zone: &Zone) -> Option<usize> {
        let home = self.membership.home_of(zone.id())?;
        Some(self.base.locations.index_of_zone(self.base.zone_index(home)?))
    }

    /// Readies one of the `moving` zones for another location: it carries its models along, and loses the declarations
    /// and the name that would be wrong there.
    fn prepare_to_join(&mut self, id: ZoneId, moving: &[ZoneId], destination: &Destination) -> Result<(), EditError> {
        let base = self.base;
        let index = self.index_of(id)?;
        let zone = self.map.zones[index].clone();
        for model in zone.object_types().iter().filter_map(|name| base.declaration(id, name)) {
            self.carry_model(id, model.clone());
        }
        if let Some(terrain) = zone.terrain() {
            let name = &terrain.type_name;
            let model = base.declaration(id, name);
            if destination.means_something_else(name, model) {
                let new = self.rename_terrain(id, model.cloned())?;
                self.warnings.push(DraftWarning::TerrainRenamed { zone: zone.title(), old: name.clone(), new });
            }
        }
        self.undeclare(index, |name| {
            destination.location.declaration(name).is_some()
                || destination.means_something_else(name, base.declaration(id, name))
                || stays_behind(base, id, moving, name)
        })?;
        self.name_location(id, None)
    }
}

/// The location that some zones are joining, as it was before they came. A new one is empty.
struct Destination {
    location: Location,
    zones: Vec<Arc<Zone>>,
}

impl Destination {
    /// Whether a type that comes with this model, or with none, would be drawn otherwise here, or would give its model
    /// to a terrain that has none.
    fn means_something_else(&self, name: &Name, model: Option<&Declaration>) -> bool {
        match (self.location.declaration(name), model) {
            (Some(here), Some(model)) => !same_path(&model.path, &here.path),
            (Some(_), None) => true,
            (None, Some(_)) => {
                self.zones.iter().filter_map(|zone| zone.terrain()).any(|terrain| terrain.type_name == *name)
            }
            (None, None) => false,
        }
    }
}

/// Whether, in the location that a zone is leaving, a type is used by the zones that stay and not by those that move.
fn stays_behind(base: &Map, zone: ZoneId, moving: &[ZoneId], name: &Name) -> bool {
    let Some(location) = base.location_of(zone) else { return false };
    let users = || base.zones[location.zones()].iter().filter(|zone| zone.used_types().any(|used| used == name));
    users().next().is_some() && users().all(|user| !moving.contains(&user.id()))
}

/// Moving zones between locations.
#[ext(DraftLocationsExt)]
pub impl Draft<'_> {
    /// The locations that the map will have once the draft is finished.
    fn intended_locations(&self) -> Locations {
        Locations::with_starts(&self.map.zones, &self.intended_starts())
    }

    /// Gives a zone's terrain an unused name, so that it has no model.
    fn part_terrain_from_model(&mut self, zone: ZoneId) -> Result<(), EditError> {
        self.rename_terrain(zone, None).map(drop)
    }

    /// Moves zones, given in file order, to the end of the location of `target`, or else into a new one at the end
    /// of the map. Each terrain keeps its model, under a new name if its own means something else there.
    fn join_location(&mut self, zones: &[ZoneId], target: Option<ZoneId>) -> Result<(), EditError> {
        let location = match target {
            Some(target) => self.map.locations.of_zone(self.index_of(target)?).clone(),
            None => Location::default(),
        };
        let destination = Destination { zones: self.map.zones[location.zones()].to_vec(), location };
        let mut moving = zones.to_vec();
        moving.retain(|id| destination.zones.iter().all(|there| there.id() != *id));
        let mut last = destination.zones.last().or(self.map.zones.last()).map(|zone| zone.id());
        self.pass_on_location_names(&moving)?;
        for &id in &moving {
            self.prepare_to_join(id, &moving, &destination)?;
            self.membership.join(id, target);
            if let Some(last) = last {
                self.move_zone_after(id, last)?;
            }
            last = Some(id);
        }
        self.intend_locations();
        Ok(())
    }
}
