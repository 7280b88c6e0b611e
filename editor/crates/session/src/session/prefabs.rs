//! Saving and deleting the project's prefabs.

use std::io;
use std::path::{Path, PathBuf};

use editor_edit::commands::Fragment;
use editor_edit::prefabs;
use engine_map::EditError;

use super::Session;

#[derive(Debug, thiserror::Error)]
pub enum PrefabError {
    #[error(transparent)]
    Refused(#[from] EditError),
    #[error("{0:#}")]
    Files(anyhow::Error),
    #[error("cannot delete {}: {cause}", file.display())]
    NotDeleted { file: PathBuf, cause: io::Error },
}

impl Session {
    /// Saves the selection as a prefab, in place of any that has this name.
    pub fn save_prefab(&mut self, name: &str) -> Result<(), PrefabError> {
        let level = self.document.level();
        let objects = self.document.selected_objects();
        let text = Fragment::write(level, &objects)?;
        prefabs::save(level.assets.root(), name, &text).map_err(PrefabError::Files)?;
        if let Some(warning) = Fragment::warning(level, &objects) {
            self.warn(warning);
        }
        self.document.note_new_file();
        self.reload_prefabs()
    }

    pub fn delete_prefab(&mut self, file: &Path) -> Result<(), PrefabError> {
        std::fs::remove_file(file).map_err(|cause| PrefabError::NotDeleted { file: file.to_owned(), cause })?;
        self.reload_prefabs()
    }

    pub(super) fn reload_prefabs(&mut self) -> Result<(), PrefabError> {
        let root = self.document.level().assets.root();
        let files = prefabs::files(root).map_err(|error| PrefabError::Files(anyhow::Error::msg(error)))?;
        self.document.set_prefabs(files.iter().map(|file| prefabs::load(file)).collect());
        Ok(())
    }
}
