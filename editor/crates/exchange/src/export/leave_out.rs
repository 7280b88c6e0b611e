//! Takes objects out of the copy of a level that is exported.

use editor_edit::commands::edit_map;
use engine_level::Level;
use engine_map::Object;

use super::error::ExportError;

/// Removes the objects of a built-in type, which a game of 2008 would have no model for, and says how many there were.
pub fn remove_built_in(level: &mut Level, is_one: fn(&Level, &Object<'_>) -> bool) -> Result<usize, ExportError> {
    let objects = level.map.zones().iter().flat_map(|zone| zone.objects());
    let ids: Vec<_> = objects.filter(|object| is_one(level, object)).map(|object| object.id()).collect();
    edit_map(&mut level.map, |draft| draft.remove(&ids))?;
    Ok(ids.len())
}
