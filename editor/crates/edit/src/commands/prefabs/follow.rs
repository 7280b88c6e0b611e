//! Has instances follow their prefabs: bringing them up to date, and taking back their overrides.

use std::collections::BTreeMap;

use engine_level::prelude::*;
use engine_map::syntax::properties::TRANSFORM;
use engine_map::syntax::relation::PARENT;
use engine_map::{Draft, EditError, Map, Object, ObjectId, Uid};
use rayon::prelude::*;

use crate::commands::edit::{Edit, Planner};
use crate::commands::objects::targets::existing_object;
use crate::commands::objects::targets::{describe, existing};
use crate::commands::prefab_links::instance::Instance;
use crate::commands::prefab_links::update::{Host, Update, write_updates};
use crate::commands::prefab_links::values::{Fields, removed_property};
use crate::commands::prefab_links::{Templates, is_own_instance, overrides, owner_of};
use crate::commands::relations::placing::ZoneAt;
use crate::commands::relations::references::of_properties;
use crate::wording::counted;

/// Fewer instances than twice this are not worth waking another core for.
const INSTANCES_PER_TASK: usize = 16;

/// Brings some instances of a draft up to date. It passes over those whose prefabs cannot be read.
pub fn update_instances(
    draft: &mut Draft<'_>,
    instances: impl IntoIterator<Item = ObjectId>,
    templates: &Templates,
    zone_at: ZoneAt<'_>,
) -> Result<(), EditError> {
    // An instance that was added to another may be moved by that one's update, so the outer ones go first.
    let mut by_depth: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    let map = draft.map();
    for root in map.objects(instances).iter().filter(|root| is_own_instance(root)) {
        if let Ok(template) = templates.of_instance(root) {
            let depth = map.ancestors(root).iter().filter(|group| is_own_instance(group)).count();
            by_depth.entry(depth).or_default().push((root.id(), template));
        }
    }
    let project = &*templates.project;
    for roots in by_depth.into_values() {
        let map = draft.map();
        // The index is made here, so that the cores do not each make it.
        map.relations();
        let roots = roots.into_par_iter().with_min_len(INSTANCES_PER_TASK);
        let updates =
            roots.filter_map(|(root, template)| Update::plan(&Instance::of(map, root)?, &template, project, Host::Map));
        let updates = updates.collect();
        write_updates(draft, updates, project, zone_at)?;
    }
    Ok(())
}

/// [`update_instances`] as the last step of an edit.
pub(super) fn finish_by_updating(
    planner: &mut Planner<'_>,
    instances: impl IntoIterator<Item = ObjectId>,
    templates: &Templates,
) -> Result<(), EditError> {
    planner.follows_prefabs = true;
    update_instances(&mut planner.draft, instances, templates, &|zone, point| planner.survey.zone_at(zone, point))
}

/// The instance in its own right that an object is, or else is in.
pub(super) fn instance_around<'a>(map: &'a Map, object: &Object<'a>) -> Result<Object<'a>, EditError> {
    let instance = if is_own_instance(object) { Some(*object) } else { owner_of(map, object) };
    instance
        .ok_or_else(|| EditError::new(format!("this {} is not an instance of a prefab, or in one", object.type_name())))
}

/// Brings instances up to date with their prefabs. Their overrides stay.
#[derive(Clone, Debug, PartialEq)]
pub struct UpdateInstances(pub Vec<ObjectId>);

impl Edit for UpdateInstances {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        finish_by_updating(planner, self.0.iter().copied(), &Templates::of(planner.level))?;
        Ok(format!("Bring {} up to date", counted(self.0.len(), "instance")))
    }

    fn absorb(&mut self, next: &Self) -> bool {
        self.0.extend(&next.0);
        true
    }
}

/// Makes an override of every way in which an instance differs from its prefab, as it does after an edit by hand.
#[derive(Clone, Debug, PartialEq)]
pub struct KeepDifferences(pub ObjectId);

impl Edit for KeepDifferences {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let root = instance_around(&level.map, &existing_object(&level.map, self.0)?)?;
        let template = Templates::of(level).of_instance(&root)?;
        planner.follows_prefabs = true;
        if let Some(instance) = Instance::of(&level.map, root.id()) {
            planner.draft.change(overrides::of_all_differences(&instance, &template, &level.project))?;
        }
        Ok(format!("Keep the differences of {}", describe(&level.map, &[root.id()])))
    }
}

/// Takes back overrides. Of an instance or any group in one, all go: what was added is removed, and what was removed
/// comes back.
#[derive(Clone, Debug, PartialEq)]
pub struct RevertPrefab {
    pub targets: Vec<ObjectId>,
    pub scope: RevertScope,
}

/// Which overrides are taken back.
#[derive(Clone, Debug, PartialEq)]
pub enum RevertScope {
    All,
    /// One field of the targets themselves.
    Field(String),
    /// Only the pieces that were removed from the targets.
    RemovedPieces,
}

impl Edit for RevertPrefab {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let map = &planner.level.map;
        let templates = Templates::of(planner.level);
        let mut by_instance: BTreeMap<ObjectId, Vec<ObjectId>> = BTreeMap::new();
        for target in existing(map, &self.targets)? {
            by_instance.entry(instance_around(map, &target)?.id()).or_default().push(target.id());
        }
        let mut changes = Vec::new();
        let mut added = Vec::new();
        for (&root, targets) in &by_instance {
            let Some(instance) = Instance::of(map, root) else { continue };
            let template = templates.of_instance(&instance.root)?;
            let is_whole = targets.contains(&root);
            let mut is_reverted: Vec<bool> = Vec::new();
            for member in &instance.members {
                let id = member.object.id();
                let is_inside =
                    self.scope == RevertScope::All && member.parent.map_or(is_whole, |parent| is_reverted[parent]);
                is_reverted.push(is_inside || targets.contains(&id));
                let old = Fields::overridden_in(&member.object);
                match (&self.scope, &member.key) {
                    _ if is_reverted.last() != Some(&true) => {}
                    (RevertScope::All, None) => added.push(id),
                    (RevertScope::All, Some(_)) => {
                        changes.push((id, of_properties(vec![Fields::default().as_overrides()])))
                    }
                    (RevertScope::Field(field), _) => {
                        changes.push((id, of_properties(vec![without(old, field).as_overrides()])))
                    }
                    (RevertScope::RemovedPieces, _) => {}
                }
            }
            if !matches!(self.scope, RevertScope::Field(_)) {
                let comes_back = |key: &&Uid| {
                    let mut groups = std::iter::successors(template.piece(key), |piece| template.piece(&piece.parent));
                    is_whole
                        || groups.any(|group| instance.index_of(&group.key).is_some_and(|index| is_reverted[index]))
                };
                let stay_removed: Vec<_> = instance.removed.iter().filter(|key| !comes_back(key)).cloned().collect();
                changes.push((root, of_properties(vec![removed_property(&stay_removed)])));
            }
        }
        planner.draft.change(changes)?;
        finish_by_updating(planner, by_instance.into_keys(), &templates)?;
        // Only now have the pieces that were put into added groups gone back to their own.
        planner.draft.remove(&planner.draft.map().objects(added).iter().map(Object::id).collect::<Vec<_>>())?;
        Ok(format!("Revert {}", describe(map, &self.targets)))
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.targets.clone()
    }
}

/// Some overrides without one. A piece's place only means something in its parent, so those go together.
fn without(mut overrides: Fields, field: &str) -> Fields {
    let placement = [PARENT, TRANSFORM[0], TRANSFORM[1], TRANSFORM[2]];
    if overrides.has(PARENT) && placement.iter().any(|own| own.eq_ignore_ascii_case(field)) {
        for own in placement {
            overrides.remove(own);
        }
    }
    overrides.remove(field);
    overrides
}
