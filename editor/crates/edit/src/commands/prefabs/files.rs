//! Makes a new prefab of a group, and deletes a prefab.

use engine_base::file_name::check_file_name;
use engine_level::prefabs::{self, PrefabFile};
use engine_level::prelude::*;
use engine_map::syntax::relation::{PREFAB, UID};
use engine_map::{EditError, Name, Object, ObjectId};

use super::apply::{link_new_pieces, refuse_cycle};
use super::follow::finish_by_updating;
use super::unlink::unlink;
use crate::commands::batch::apply_in_one_draft;
use crate::commands::edit::{Edit, Planner};
use crate::commands::groups::Group;
use crate::commands::objects::targets::existing;
use crate::commands::prefab_links::capture::{Captured, capture};
use crate::commands::prefab_links::instance::Instance;
use crate::commands::prefab_links::release::{OuterOverrides, release};
use crate::commands::prefab_links::{TemplateError, Templates, is_own_instance, overrides};
use crate::commands::refusal::require;
use crate::commands::relations::references::{of_properties, single};
use crate::wording::counted;

/// Makes a prefab of a group, which becomes its first instance. Any other objects are grouped first. It may replace a
/// prefab that holds only loose objects.
#[derive(Clone, Debug, PartialEq)]
pub struct MakePrefab {
    pub targets: Vec<ObjectId>,
    pub name: Name,
}

impl Edit for MakePrefab {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        if let [group] = level.map.outermost_among(existing(&level.map, &self.targets)?)[..]
            && level.is_group(&group)
        {
            return self.plan_for(planner, group);
        }
        let mut edited = level.clone();
        let group = Group { targets: self.targets.clone(), uid: None, name: None };
        let targets = apply_in_one_draft(planner, &[Box::new(group)], &mut edited)?.added;
        planner.outcome =
            apply_in_one_draft(planner, &[Box::new(Self { targets, name: self.name.clone() })], &mut edited)?;
        planner.result = Some(edited);
        Ok(format!("Make the prefab {}", self.name))
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.targets.clone()
    }
}

impl MakePrefab {
    fn plan_for(&self, planner: &mut Planner<'_>, group: Object<'_>) -> Result<String, EditError> {
        let level = planner.level;
        require(level.map.has_members(&group), "the group is empty")?;
        require(
            group.relation().is_none_or(|relation| !relation.is_piece),
            "this group is a piece of an instance: unlink that first, or make the prefab of a copy",
        )?;
        let before = Templates::of(level);
        match before.get(&self.name) {
            Err(TemplateError::Missing(_)) => require_file_name(self.name.as_str())?,
            Err(TemplateError::NotLinked(_)) => {}
            _ => return Err(EditError::new(format!("there is a prefab `{}` already", self.name))),
        }
        let members = level.map.descendants_of(&group);
        if is_own_instance(&group) {
            unlink(&mut planner.draft, &level.map, &[group], &before)?;
        } else {
            // The group may have been made of pieces of an instance that it is in, which then does without them.
            planner.draft.change(overrides::as_changes(release(
                &level.map,
                &members,
                &before,
                OuterOverrides::Keep,
            )))?;
            overrides::record(&mut planner.draft, &level.map, &before)?;
        }
        let map = planner.draft.map().clone();
        let instance =
            Instance::of(&map, group.id()).ok_or_else(|| EditError::new(format!("the group has no {UID}")))?;
        refuse_cycle(&instance, &self.name)?;
        let Captured { bytes, new_keys } = capture(&instance, None, &before)?;
        planner.prefabs.replace(&self.name, Some(PrefabFile::Bytes(bytes.into())));
        let after = Templates::new(planner.prefabs.clone(), level.project.clone());
        let name = after.get(&self.name)?.name.clone();
        planner.draft.change([(group.id(), of_properties(vec![single(PREFAB, Some(&name))]))])?;
        link_new_pieces(planner, &group, new_keys, &after)?;
        finish_by_updating(planner, [group.id()], &after)?;
        planner.outcome.added = vec![group.id()];
        Ok(format!("Make the prefab {name}"))
    }
}

/// Deletes a prefab. Its instances in this map become ordinary groups.
#[derive(Clone, Debug, PartialEq)]
pub struct DeletePrefab(pub Name);

#[derive(Debug, thiserror::Error)]
#[error("{} of it stayed, unlinked", counted(*.0, "instance"))]
struct InstancesUnlinked(usize);

impl Edit for DeletePrefab {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let name = &self.0;
        if level.prefabs.file(name).is_none() {
            return Err(TemplateError::Missing(name.clone()).into());
        }
        let templates = Templates::of(level);
        for (outer, _) in level.prefabs.all() {
            let holds_it = templates.get(outer).is_ok_and(|outer| outer.holds(name));
            require(!holds_it, &format!("the prefab `{outer}` holds it: take it out of that first"))?;
        }
        let mut instances: Vec<Object<'_>> = level.map.objects(level.map.relations().instances.get(name));
        instances.retain(is_own_instance);
        planner.follows_prefabs = true;
        unlink(&mut planner.draft, &level.map, &instances, &templates)?;
        planner.prefabs.replace(name, None);
        if !instances.is_empty() {
            planner.warn(InstancesUnlinked(instances.len()));
        }
        Ok(format!("Delete the prefab {name}"))
    }
}

/// Refuses a name that a file cannot have on every system, or Git could not check the project out there.
fn require_file_name(name: &str) -> Result<(), EditError> {
    const LONGEST: usize = 200;
    require(!name.is_empty() && !name.starts_with('.'), "a prefab's name cannot be empty or start with a dot")?;
    require(name.trim() == name, "a prefab's name cannot start or end with a space")?;
    require(name.len() <= LONGEST, &format!("a prefab's name can be up to {LONGEST} bytes long"))?;
    check_file_name(&format!("{name}.{}", prefabs::EXTENSION)).map_err(EditError::new)
}
