//! Cuts the link between instances and their prefabs.

use engine_level::prelude::*;
use engine_map::{Draft, EditError, Map, Object, ObjectId};

use super::follow::instance_around;
use crate::commands::edit::{Edit, Planner};
use crate::commands::objects::targets::{describe, existing};
use crate::commands::prefab_links::release::{OuterOverrides, release};
use crate::commands::prefab_links::values::unlinked;
use crate::commands::prefab_links::{Templates, overrides};

/// Makes ordinary groups of instances. Those that are nested in them stay linked to their own prefabs.
#[derive(Clone, Debug, PartialEq)]
pub struct UnlinkPrefab(pub Vec<ObjectId>);

impl Edit for UnlinkPrefab {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let map = &planner.level.map;
        let targets = existing(map, &self.0)?;
        let instances = targets.iter().map(|target| instance_around(map, target)).collect::<Result<Vec<_>, _>>()?;
        planner.follows_prefabs = true;
        unlink(&mut planner.draft, map, &instances, &Templates::of(planner.level))?;
        Ok(format!("Unlink {}", describe(map, &instances.iter().map(Object::id).collect::<Vec<_>>())))
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.0.clone()
    }
}

pub(super) fn unlink(
    draft: &mut Draft<'_>,
    map: &Map,
    instances: &[Object<'_>],
    templates: &Templates,
) -> Result<(), EditError> {
    let mut changes = Vec::new();
    for instance in instances {
        let mut links = release(map, &map.descendants_of(instance), templates, OuterOverrides::Keep);
        links.insert(instance.id(), unlinked(instance));
        changes.extend(overrides::as_changes(links));
    }
    draft.change(changes)
}
