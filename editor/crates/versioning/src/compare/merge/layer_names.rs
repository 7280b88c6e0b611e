//! Carries one side's renaming of a layer over to the other side's new objects on it.

use editor_edit::commands::layers::rename_layer_in;
use engine_level::prelude::*;
use engine_map::EditError;
use engine_map::project::Project;

use super::sides::{OURS, THEIRS};
use crate::compare::version::Version;

/// Renames layers in all three maps. A side that renamed one from another map left this one alone, and so does this.
pub fn apply_to_all(versions: &mut [Version; 3], merged: &Project) -> Result<(), EditError> {
    for layer in merged.layers() {
        for former in layer.former_names.iter().filter(|former| merged.renamed_layer(former).is_some()) {
            let uses_it = |version: &Version| version.map.relations().layers.contains_key(former);
            let has_renamed_it = |side: usize| {
                !uses_it(&versions[side]) && versions[side].read_project().renamed_layer(former).is_some()
            };
            if versions.iter().any(uses_it) && (has_renamed_it(OURS) || has_renamed_it(THEIRS)) {
                for version in versions.iter_mut() {
                    rename_layer_in(&mut version.map, former, Some(&layer.name))?;
                }
            }
        }
    }
    Ok(())
}
