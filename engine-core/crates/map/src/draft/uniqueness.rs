//! Keeps the uniqueness rule true through an edit, and every location's boundary where it was.
//!
//! The rule is that a location declares each type once, in or before the first zone that uses it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::change::Change;
use super::declarations::DraftDeclarationsExt;
use super::error::{EditError, Refusal};
use super::state::Draft;
use super::warning::DraftWarning;
use crate::hierarchy::MapHierarchyExt;
use crate::locations::{Location, LocationExt, Locations};
use crate::syntax::content::Declaration;
use crate::syntax::properties::LOCATION;
use crate::syntax::relation::{GAMEPLAY, GROUP, LIGHT, ROUTE};
use crate::syntax::type_name::Name;
use crate::zone::{Zone, ZoneExt, ZoneTitle};

/// The declarations to add and to remove, by the indices of their zones. They are all gathered before any is made,
/// since each rewriting reads a zone's declarations again.
#[derive(Default)]
struct DeclarationPlan {
    to_add: BTreeMap<usize, Vec<Declaration>>,
    /// Those that come after their type's first use, and so move up.
    too_late: BTreeMap<usize, BTreeSet<Name>>,
}

impl Draft<'_> {
    /// Declares what the edits need, and then puts back any boundary that they moved by accident.
    pub(super) fn keep_uniqueness_rule(&mut self) -> Result<(), EditError> {
        self.warn_of_changed_models();
        if self.required_types.is_empty()
            && self.membership.is_unchanged()
            && self.changed_zones().iter().all(|(old, new)| old.same_outline(new))
        {
            return Ok(());
        }
        let starts = self.intended_starts();
        self.declare_what_is_needed(&starts)?;
        self.warn_of_declared_built_ins();
        self.hold_boundaries(&starts)
    }

    fn warn_of_declared_built_ins(&mut self) {
        let Some(project) = self.project else { return };
        for name in [GROUP, LIGHT, ROUTE].into_iter().chain(GAMEPLAY).map(Name::new) {
            let declares_it = |zone: &Zone| zone.declarations().iter().any(|model| model.name == name);
            if self.base.uses_built_in(project, &name) && self.map.zones.iter().any(|zone| declares_it(zone)) {
                self.warn_once(DraftWarning::BuiltInDeclared(name));
            }
        }
    }

    fn warn_of_changed_models(&mut self) {
        for (zone, model) in self.displaced_models() {
            let drawn_with = self.map.declaration(zone, &model.name).map_or("", |there| &there.path).to_owned();
            self.warn_once(DraftWarning::OtherModel { model, drawn_with });
        }
    }

    /// Declares the types that the edits need, in locations that start at the zones for which `starts` is true.
    fn declare_what_is_needed(&mut self, starts: &[bool]) -> Result<(), EditError> {
        let plan = self.plan_declarations(&Locations::with_starts(&self.map.zones, starts));
        for (index, names) in plan.too_late {
            self.undeclare(index, |name| names.contains(name))?;
        }
        for (index, mut models) in plan.to_add {
            if self.declares_in_order_of_use && models.len() > 1 {
                let mut first_uses = BTreeMap::new();
                for (position, object) in self.map.zones[index].objects().enumerate() {
                    first_uses.entry(object.type_name()).or_insert(position);
                }
                models.sort_by_cached_key(|model| first_uses.get(&model.name).copied());
            }
            self.declare(index, &models)?;
        }
        Ok(())
    }

    fn plan_declarations(&self, locations: &Locations) -> DeclarationPlan {
        let mut plan = DeclarationPlan::default();
        let mut planned = BTreeSet::new();
        for (index, zone) in self.map.zones.iter().enumerate() {
            let location = locations.of_zone(index);
            let first_zone = location.zones().start;
            if self.required_types.is_empty() && self.membership.is_unchanged() && self.is_as_before(zone, first_zone) {
                continue;
            }
            for name in zone.used_types() {
                if is_declared_by(location, name, index) || !self.is_ours_to_declare(zone, name) {
                    continue;
                }
                let model = location.declaration(name).cloned().or_else(|| self.model_for(zone.id(), name));
                let Some(model) = model else { continue };
                if !planned.insert((first_zone, name)) {
                    continue;
                }
                let first_user =
                    (first_zone..index).find(|&earlier| self.map.zones[earlier].object_types().contains(name));
                plan.to_add.entry(first_user.unwrap_or(index)).or_default().push(model);
                if let Some(late) = location.declaring_zone(name) {
                    plan.too_late.entry(late).or_default().insert(name.clone());
                }
            }
        }
        plan
    }

    /// Whether no edit has touched a zone, and its location started at `first_zone` before too.
    fn is_as_before(&self, zone: &Arc<Zone>, first_zone: usize) -> bool {
        let Some(old_index) = self.base.zone_index(zone.id()) else { return false };
        Arc::ptr_eq(&self.base.zones[old_index], zone)
            && self.base.locations.of_zone(old_index).zones().start == first_zone
    }

    /// Whether this draft must declare a type that a zone uses and lacks. A mistake that was already there is for the
    /// designer to settle.
    fn is_ours_to_declare(&self, zone: &Zone, name: &Name) -> bool {
        let old_index = self.base.zone_index(zone.id());
        if old_index.is_some_and(|index| is_declared_by(self.base.locations.of_zone(index), name, index)) {
            return true;
        }
        if !zone.object_types().contains(name) {
            // A terrain without a model is no mistake, so it only gets one that it had or was given.
            return self.carried_models.contains_key(&(zone.id(), name.clone()));
        }
        let is_new_to_zone = old_index.is_none_or(|index| !self.base.zones[index].object_types().contains(name));
        is_new_to_zone || self.required_types.contains(name)
    }

    /// Repairs the text until locations start at just the zones for which `starts` is true. Each repair settles the
    /// first zone that is wrong, and cannot unsettle those before it.
    pub(super) fn hold_boundaries(&mut self, starts: &[bool]) -> Result<(), EditError> {
        let mut settled = 0;
        loop {
            let now = Locations::find(&self.map.zones);
            let Some(index) = (0..starts.len()).find(|&index| now.starts_at(index) != starts[index]) else {
                return Ok(());
            };
            let zone = &self.map.zones[index];
            let refusal = EditError(Refusal::BoundaryMoved(ZoneTitle::of(zone)));
            if index <= settled {
                return Err(refusal);
            }
            if starts[index] {
                let terrain = zone.terrain().ok_or(refusal)?.id;
                let number = starts[..=index].iter().filter(|start| **start).count();
                self.change([(terrain, Change::property(LOCATION, vec![format!("location{number}")]))])?;
            } else {
                // Only its repeated declarations, which draw nothing, make this zone look like a start.
                self.undeclare(index, |name| now.of_zone(index - 1).declaration(name).is_some())?;
            }
            settled = index;
        }
    }
}

/// Whether a location declares a type in or before the zone at an index.
fn is_declared_by(location: &Location, name: &Name, zone_index: usize) -> bool {
    location.declaring_zone(name).is_some_and(|declaring| declaring <= zone_index)
}
