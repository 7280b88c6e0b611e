//! The new paths that a map's files got under another root.

use editor_edit::commands::environment::SetEnvironment;
use editor_edit::commands::{Command, LandEdit, Swap};
use engine_base::path_spelling::same_path;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::look::Environment;
use engine_map::{Declaration, EditError};

/// The files that were copied under new paths, since the new root has other files at their old ones. Each entry is an
/// old path and a new one, as a map writes them.
#[derive(Clone, Default)]
pub struct Renames {
    pub(super) images: Vec<(String, String)>,
    pub(super) models: Vec<(String, String)>,
    pub(super) panoramas: Vec<(String, String)>,
}

impl Renames {
    pub fn is_empty(&self) -> bool {
        self.images.is_empty() && self.models.is_empty() && self.panoramas.is_empty()
    }

    /// Makes the map use the new paths.
    pub fn apply(&self, level: &mut Level) -> Result<(), EditError> {
        if !self.images.is_empty() {
            Command::Land(LandEdit::CopyImages(self.images.clone())).plan(level)?.swap.apply(level);
        }
        if !self.models.is_empty() {
            let mut draft = level.draft();
            draft.redeclare(0..level.map.zones().len(), |model| {
                let (_, path) = self.models.iter().find(|(old, _)| same_path(old, &model.path))?;
                Some(Declaration { path: path.clone(), ..model.clone() })
            })?;
            let (patch, _) = draft.finish()?;
            Swap::new(level, patch, None, Vec::new()).apply(level);
        }
        let map = level.map.clone();
        for location in map.locations().all() {
            let old = Environment::of(&map, location).panorama;
            if let Some((_, new)) = self.panoramas.iter().find(|(own, _)| *own == old) {
                let zone = map.zones()[location.zones().start].id();
                Command::new(SetEnvironment::panorama(zone, new.clone())).plan(level)?.swap.apply(level);
            }
        }
        Ok(())
    }
}
