//! Saving and deleting the project's prefabs.

use std::path::Path;

use editor_edit::commands::Fragment;
use editor_edit::prefabs::{self, PrefabError};

use super::Session;

impl Session {
    /// Saves the selection as a prefab, in place of any that has this name.
    pub fn save_prefab(&mut self, name: &str) -> Result<(), PrefabError> {
        let level = self.document.level();
        let objects = self.document.selected_objects();
        let text = Fragment::write(level, &objects)?;
        prefabs::save(level.assets.root(), name, &text)?;
        if let Some(warning) = Fragment::warning(level, &objects) {
            self.warn(warning);
        }
        self.document.note_new_file();
        self.reload_prefabs()
    }

    pub fn delete_prefab(&mut self, file: &Path) -> Result<(), PrefabError> {
        prefabs::delete(file)?;
        self.reload_prefabs()
    }

    pub(super) fn reload_prefabs(&mut self) -> Result<(), PrefabError> {
        let root = self.document.level().assets.root();
        let files = prefabs::files(root)?;
        self.document.set_prefabs(files.iter().map(|file| prefabs::load(file)).collect());
        Ok(())
    }
}
