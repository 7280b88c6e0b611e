//! Edits to a map that is no part of a level, such as a prefab's file or a version in a merge.

use engine_map::prelude::*;
use engine_map::project::Project;
use engine_map::{Draft, EditError, Map};

/// Drafts some changes and applies them at once. After an error the map is as it was.
///
/// The draft's warnings are dropped. They tell a designer of models in the open level, which this map is not.
pub fn edit_map(map: &mut Map, plan: impl FnOnce(&mut Draft<'_>) -> Result<(), EditError>) -> Result<(), EditError> {
    let mut draft = map.draft();
    plan(&mut draft)?;
    let (mut patch, _) = draft.finish()?;
    map.apply(&mut patch);
    Ok(())
}

/// Does what [`edit_map`] does, with a draft that knows the types of a project.
pub fn edit_map_in_project(
    map: &mut Map,
    project: &Project,
    plan: impl FnOnce(&mut Draft<'_>) -> Result<(), EditError>,
) -> Result<(), EditError> {
    let mut draft = map.draft().in_project(project);
    plan(&mut draft)?;
    let (mut patch, _) = draft.finish()?;
    map.apply(&mut patch);
    Ok(())
}
