//! Gives a map its own copies of terrain images.

use engine_base::path_spelling::same_path;
use engine_level::prelude::*;
use engine_map::{Change, EditError};

use crate::commands::edit::Planner;

/// Has every terrain that uses an image at the first path of a pair use a copy of it at the second.
pub fn plan(planner: &mut Planner<'_>, copies: &[(String, String)]) -> Result<String, EditError> {
    let level = planner.level;
    for terrain in level.map.zones().iter().filter_map(|zone| zone.terrain()) {
        let mut change = Change::default();
        for (role, path) in terrain.images_by_role() {
            if let Some((_, new)) = copies.iter().find(|(old, _)| same_path(path, old)) {
                change.properties.push((role.property().into_owned(), Some(vec![new.clone()])));
            }
        }
        planner.draft.change([(terrain.id, change)])?;
    }
    for (old, new) in copies {
        if let Some(image) = level.images.get(old).cloned().or_else(|| level.assets.lim_tex(old).ok()) {
            planner.images.push((new.clone(), image));
        }
    }
    Ok("Give the map its own ground".to_owned())
}
