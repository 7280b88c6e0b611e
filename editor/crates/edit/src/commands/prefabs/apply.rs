//! Makes what differs on one instance part of its prefab, and has every instance follow.

use engine_level::prefabs::PrefabFile;
use engine_level::prelude::*;
use engine_map::{Change, EditError, Map, Name, Object, ObjectId, Uid};
use foldhash::HashSet;

use super::follow::{finish_by_updating, instance_around, update_instances};
use crate::commands::edit::{Edit, Planner};
use crate::commands::map_edit::edit_map_in_project;
use crate::commands::objects::targets::existing_object;
use crate::commands::prefab_links::capture::{Captured, capture};
use crate::commands::prefab_links::instance::{Instance, Member};
use crate::commands::prefab_links::release::{OuterOverrides, outer_key, release};
use crate::commands::prefab_links::values::{Fields, key_of, key_property, removed_property};
use crate::commands::prefab_links::{TemplateError, Templates, overrides};
use crate::commands::relations::placing::same_zone;
use crate::commands::relations::references::of_properties;

/// Applies the overrides of an instance, which may be nested in another. Given a piece, it takes the nearest instance
/// around that.
#[derive(Clone, Debug, PartialEq)]
pub struct ApplyPrefab(pub ObjectId);

impl Edit for ApplyPrefab {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let map = &level.map;
        let target = existing_object(map, self.0)?;
        let outermost = instance_around(map, &target)?;
        let root = std::iter::once(target).chain(map.ancestors(&target)).find(|group| group.prefab().is_some());
        let root = root.unwrap_or(outermost);
        let before = Templates::of(level);
        let template = before.of_instance(&root)?;

        let standalone = standing_alone(map, &root, &before)?;
        let instance = Instance::of(&standalone, root.id()).ok_or_else(|| EditError::new("the instance has no id"))?;
        refuse_cycle(&instance, &template.name)?;
        let Captured { bytes, new_keys } = capture(&instance, Some(&template), &before)?;
        planner.prefabs.replace(&template.name, Some(PrefabFile::Bytes(bytes.into())));
        let after = Templates::new(planner.prefabs.clone(), level.project.clone());
        after.get(&template.name)?;

        let in_map = |key: Uid| match key_of(&root) {
            Some(nested) if root.id() != outermost.id() => {
                outer_key(&after, &*after.of_instance(&outermost).ok()?, &nested, &key)
            }
            Some(_) | None => Some(key),
        };
        let new_keys = new_keys.into_iter().filter_map(|(id, key)| Some((id, in_map(key)?)));
        link_new_pieces(planner, &outermost, new_keys.collect(), &after)?;
        finish_by_updating(planner, instances_holding(map, &template.name, &after), &after)?;
        Ok(format!("Apply to the prefab {}", template.name))
    }

    fn activity(&self) -> String {
        "Applying to the prefab".to_owned()
    }
}

/// A state of the map in which an instance is one in its own right, and differs from its prefab only by its overrides.
/// So applying an instance that is out of date takes back nobody's later work.
fn standing_alone(map: &Map, root: &Object<'_>, templates: &Templates) -> Result<Map, EditError> {
    let objects = map.with_descendants(vec![*root]);
    let mut alone = map.clone();
    edit_map_in_project(&mut alone, &templates.project, |draft| {
        draft.change(overrides::as_changes(release(map, &objects, templates, OuterOverrides::Drop)))?;
        update_instances(draft, objects.iter().map(Object::id), templates, &same_zone)
    })?;
    Ok(alone)
}

pub(super) fn refuse_cycle(instance: &Instance<'_>, name: &Name) -> Result<(), EditError> {
    if instance.members.iter().any(|member| member.object.prefab() == Some(name)) {
        return Err(TemplateError::Cycle(name.clone()).into());
    }
    Ok(())
}

/// Gives the objects that have just become pieces their keys, and drops the overrides that the prefab now agrees with.
pub(super) fn link_new_pieces(
    planner: &mut Planner<'_>,
    outermost: &Object<'_>,
    new_keys: Vec<(ObjectId, Uid)>,
    templates: &Templates,
) -> Result<(), EditError> {
    let link = |(id, key): &(ObjectId, Uid)| -> (ObjectId, Change) {
        (*id, of_properties(vec![key_property(Some(key)), Fields::default().as_overrides(), removed_property(&[])]))
    };
    let is_there = |(id, _): &&(ObjectId, Uid)| planner.level.map.object(*id).is_some();
    planner.draft.change(new_keys.iter().filter(is_there).map(link))?;
    let map = planner.draft.map().clone();
    let Some(instance) = Instance::of(&map, outermost.id()) else { return Ok(()) };
    let template = templates.of_instance(&instance.root)?;
    let new: HashSet<_> = new_keys.iter().map(|(id, _)| *id).collect();
    // A new piece still differs by any reference that leads out of the instance.
    let is_kept = |member: &Member<'_>, field: &str| {
        new.contains(&member.object.id()) || Fields::overridden_in(&member.object).has(field)
    };
    let is_left_out = |key: &Uid| instance.removed.contains(key);
    planner.draft.change(overrides::from_differences(&instance, &template, &templates.project, is_kept, is_left_out))
}

/// The instances of a prefab, and of every prefab that it is nested in.
fn instances_holding(map: &Map, name: &Name, templates: &Templates) -> Vec<ObjectId> {
    let instances = &map.relations().instances;
    let holds_it = |other: &&Name| *other == name || templates.get(other).is_ok_and(|outer| outer.holds(name));
    instances.keys().filter(holds_it).flat_map(|prefab| instances.get(prefab)).collect()
}
