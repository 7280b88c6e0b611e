//! Restores the rule that a location declares each type once, before its first use. Two sound maps can break it between
//! them. A mistake that either side had is left as it is.

use std::collections::BTreeMap;

use editor_edit::commands::edit_map;
use engine_base::path_spelling::same_path;
use engine_level::prelude::*;
use engine_map::{Declaration, EditError, Map, Name, Zone};

use super::conflict::Conflict;
use super::resolver::ConflictResolver;
use super::sides::{OURS, Sides, THEIRS};
use super::zone_list::ZoneList;
use crate::compare::{Key, Subject, wording};

/// Removes the merged map's repeated declarations and adds its missing ones, keeping its locations as `zones` has them.
pub fn repair(
    mut map: Map,
    sides: &Sides<'_>,
    resolver: &ConflictResolver<'_>,
    zones: &ZoneList,
) -> Result<Map, EditError> {
    let mut repairs = Repairs { sides, resolver, declared: BTreeMap::new(), surplus: Vec::new(), missing: Vec::new() };
    for (index, (zone, &key)) in map.zones().iter().zip(&zones.order).enumerate() {
        if zones.starts_location[index] {
            repairs.declared.clear();
        }
        let indices = sides.zones.indices(key);
        let in_side = |side: usize| Some(SideZone { side, map: sides.map(side), index: indices[side]? });
        let versions = [OURS, THEIRS].into_iter().filter_map(in_side).collect();
        let merged = MergedZone { zone, index, key, versions };
        for declaration in zone.declarations() {
            repairs.check_declaration(&merged, declaration);
        }
        for name in zone.used_types() {
            repairs.check_use(&merged, name);
        }
    }
    let Repairs { surplus, missing, .. } = repairs;
    edit_map(&mut map, |draft| draft.settle_declarations(&surplus, &missing, &zones.starts_location))?;
    Ok(map)
}

/// A zone of the merged map.
struct MergedZone<'a> {
    zone: &'a Zone,
    index: usize,
    key: Key,
    /// The zone on each side that has it, with ours first.
    versions: Vec<SideZone<'a>>,
}

/// A zone as one side has it.
struct SideZone<'a> {
    side: usize,
    map: &'a Map,
    index: usize,
}

impl SideZone<'_> {
    fn declares(&self, declaration: &Declaration) -> bool {
        self.map.zones()[self.index].declarations().contains(declaration)
    }

    fn uses(&self, name: &Name) -> bool {
        self.map.zones()[self.index].used_types().any(|used| used == name)
    }

    /// The first zone of its location to declare a type.
    fn declaring_zone(&self, name: &Name) -> Option<usize> {
        self.map.locations().of_zone(self.index).declaring_zone(name)
    }
}

/// What is found on one pass through the merged map. Each `usize` is the index of a merged zone.
struct Repairs<'a> {
    sides: &'a Sides<'a>,
    resolver: &'a ConflictResolver<'a>,
    /// The first declaration of each type in the current location.
    declared: BTreeMap<&'a Name, (usize, &'a Declaration)>,
    surplus: Vec<(usize, Name)>,
    missing: Vec<(usize, Declaration)>,
}

impl<'a> Repairs<'a> {
    /// Drops a declaration that the merge has made a repeat. If it names another model, that is a conflict.
    fn check_declaration(&mut self, merged: &MergedZone<'a>, declaration: &'a Declaration) {
        let name = &declaration.name;
        let (first_zone, first) = *self.declared.entry(name).or_insert((merged.index, declaration));
        let repeats_it = |own: &SideZone<'_>| own.declares(declaration) && own.declaring_zone(name) != Some(own.index);
        if first_zone == merged.index || merged.versions.iter().any(repeats_it) {
            return;
        }
        self.surplus.push((merged.index, name.clone()));
        if same_path(&first.path, &declaration.path) {
            return;
        }
        let is_ours = merged.versions.iter().any(|own| own.side == OURS && own.declares(declaration));
        let [ours, theirs] = if is_ours { [declaration, first] } else { [first, declaration] };
        let title = format!("the model of {name} in the location of {}", merged.zone.title());
        let conflict =
            Conflict::new(Subject::Model(merged.key, name.clone()), title, [ours, theirs].map(wording::model));
        let chosen = if self.resolver.report(conflict) == OURS { ours } else { theirs };
        if chosen != first {
            self.surplus.push((first_zone, name.clone()));
            self.missing.retain(|(_, missing)| missing != first);
            self.missing.push((first_zone, declaration.clone()));
        }
    }

    /// Declares a type that the merge has left without a declaration.
    fn check_use(&mut self, merged: &MergedZone<'a>, name: &'a Name) {
        if self.declared.contains_key(name) {
            return;
        }
        let users: Vec<_> = merged.versions.iter().filter(|own| own.uses(name)).collect();
        let was_declared = users.iter().all(|own| own.declaring_zone(name).is_some_and(|zone| zone <= own.index));
        if !was_declared {
            return;
        }
        let in_own_location = users.iter().find_map(|own| own.map.locations().of_zone(own.index).declaration(name));
        // One side may have given an object the type, and the other have brought it here.
        let in_any_location = || {
            let mut locations = self.sides.maps().into_iter().flat_map(|map| map.locations().all());
            locations.find_map(|location| location.declaration(name))
        };
        if let Some(declaration) = in_own_location.or_else(in_any_location) {
            self.declared.insert(name, (merged.index, declaration));
            self.missing.push((merged.index, declaration.clone()));
        }
    }
}
