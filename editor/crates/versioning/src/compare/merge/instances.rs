//! Carries what one side did to a prefab over to the other side's instances of it.
//!
//! Applying an edit rewrites the instances that the map has at the time, and so would clash with the other side's
//! overrides and miss its new instances. So the instances in all three maps are brought up to the merged prefabs before
//! the maps are matched, and any that the merge itself leaves out of date once more after it.

use std::sync::Arc;

use editor_edit::commands::edit_map;
use editor_edit::commands::edit_map_in_project;
use editor_edit::commands::prefab_links::instance::{Instance, Member};
use editor_edit::commands::prefab_links::update::{Host, Update};
use editor_edit::commands::prefab_links::values::Fields;
use editor_edit::commands::prefab_links::{Templates, is_own_instance, overrides};
use editor_edit::commands::prefabs::update_instances;
use editor_edit::commands::relations::differing_vectors;
use engine_map::prelude::*;
use engine_map::{Map, Object, Uid};

use super::conflict::MergeNote;
use super::fit::zone_under;
use super::resolver::ConflictResolver;
use super::sides::{BASE, OURS};
use crate::compare::version::Version;

pub struct InstanceUpdater<'a> {
    /// The versions as they came, with the base first.
    versions: &'a [&'a Version],
    /// The prefabs of each of those, and the merged ones.
    earlier: Vec<Templates>,
    goal: Templates,
    resolver: &'a ConflictResolver<'a>,
}

impl<'a> InstanceUpdater<'a> {
    /// `merged` has the merged project and prefabs. `None` if there are no prefabs, or they are not known.
    pub fn new(versions: &'a [&'a Version], merged: &Version, resolver: &'a ConflictResolver<'a>) -> Option<Self> {
        let prefabs = merged.prefabs.clone().filter(|prefabs| prefabs.all().next().is_some())?;
        let project = Arc::new(merged.read_project());
        let outdated = versions.iter().filter(|version| !merged.changed_prefabs(version).is_empty());
        let earlier =
            outdated.filter_map(|version| Some(Templates::new(version.prefabs.clone()?, project.clone()))).collect();
        Some(Self { versions, earlier, goal: Templates::new(prefabs, project), resolver })
    }

    /// Updates the instances in one of the maps that are to be merged.
    pub fn update_side(&self, map: &mut Map) {
        if !self.earlier.is_empty() {
            self.update(map, |map, root| self.matches_a_version(map, root) && !self.may_be_the_source(root));
        }
    }

    /// Makes overrides of one side's edits to objects that only the other side had as pieces, which an update would
    /// take back. A piece that was as it should be on either side can differ only by such an edit.
    pub fn keep_edits(&self, map: &mut Map, sides: [&Map; 2]) {
        let before = map.clone();
        let project = &*self.goal.project;
        let mut changes = Vec::new();
        for root in self.outdated(&before) {
            let (Ok(template), Some(instance)) = (self.goal.of_instance(&root), Instance::of(&before, root.id()))
            else {
                continue;
            };
            let on_the_sides = sides.into_iter().filter_map(|side| Instance::of(side, side.holder(instance.uid)?.id()));
            let on_the_sides: Vec<_> = on_the_sides.filter(|own| own.root.prefab() == root.prefab()).collect();
            let is_kept = |member: &Member<'_>, field: &str| {
                let differences_in = |own: &Instance<'_>| {
                    let key = member.key.as_ref()?;
                    Some(own.differences(&own.members[own.index_of(key)?], template.piece(key)?, &template, project))
                };
                Fields::overridden_in(&member.object).has(field)
                    || on_the_sides.iter().filter_map(differences_in).any(|differences| !differences.has(field))
            };
            let is_left_out = |key: &Uid| {
                instance.removed.contains(key) || on_the_sides.iter().any(|own| own.index_of(key).is_some())
            };
            changes.extend(overrides::from_differences(&instance, &template, project, is_kept, is_left_out));
        }
        if let Err(error) = edit_map(map, |draft| draft.change(changes)) {
            self.resolver.note(MergeNote::InstancesNotUpdated(error));
        }
    }

    pub fn update_result(&self, map: &mut Map) {
        self.update(map, |_, root| {
            let mut on_the_sides =
                self.versions[OURS..].iter().filter_map(|side| Some((&side.map, side.map.holder(root.uid()?)?)));
            on_the_sides.all(|(map, own)| !is_own_instance(&own) || self.matches_a_version(map, &own))
        });
    }

    /// Updates the instances that are out of date, where that `is_due`.
    fn update(&self, map: &mut Map, is_due: impl Fn(&Map, &Object<'_>) -> bool) {
        let before = map.clone();
        let mut roots = self.outdated(&before);
        roots.retain(|root| is_due(&before, root));
        let zone_at = |zone, point| zone_under(&before, zone, point);
        let updated = edit_map_in_project(map, &self.goal.project, |draft| {
            update_instances(draft, roots.iter().map(Object::id), &self.goal, &zone_at)
        });
        if let Err(error) = updated {
            self.resolver.note(MergeNote::InstancesNotUpdated(error));
        }
    }

    fn outdated<'m>(&self, map: &'m Map) -> Vec<Object<'m>> {
        let instances = &map.relations().instances;
        let mut roots = map.objects(instances.keys().flat_map(|name| instances.get(name)));
        roots.retain(|root| is_own_instance(root) && !matches(map, root, &self.goal));
        roots
    }

    /// An instance that matches no version of its prefab may hold work done by hand, and is left for `check`.
    fn matches_a_version(&self, map: &Map, root: &Object<'_>) -> bool {
        self.earlier.iter().chain([&self.goal]).any(|templates| matches(map, root, templates))
    }

    /// Whether a side may have applied an object that the base had added to this instance. Updating the base would
    /// give it that object a second time.
    fn may_be_the_source(&self, root: &Object<'_>) -> bool {
        let order = self.goal.project.rotation_order;
        let added_in = |version: &Version| {
            let instance = Instance::of(&version.map, version.map.holder(root.uid()?)?.id())?;
            let added = instance.members.iter().filter(|member| member.key.is_none());
            Some(added.map(|member| instance.local(member, order)).collect::<Vec<_>>())
        };
        let in_base = added_in(self.versions[BASE]).unwrap_or_default();
        self.versions[OURS..].iter().filter(|_| !in_base.is_empty()).filter_map(|side| added_in(side)).any(|on_side| {
            in_base.iter().any(|old| on_side.iter().all(|new| differing_vectors(*old, *new, order) != [false; 3]))
        })
    }
}

/// Whether an instance is up to date with its prefab among some.
fn matches(map: &Map, root: &Object<'_>, templates: &Templates) -> bool {
    let both = templates.of_instance(root).ok().zip(Instance::of(map, root.id()));
    both.is_some_and(|(template, instance)| Update::plan(&instance, &template, &templates.project, Host::Map).is_none())
}
