//! Copies single files from one root to another, and collects what the copy has to say.

use std::path::{Path, PathBuf};

use engine_base::held_file;
use engine_base::path_spelling::join_ignoring_case;
use engine_level::store;

use super::error::{CopyError, CopyWarning};
use super::renames::Renames;
use crate::files::have_same_bytes;

pub struct RootCopier {
    pub old_root: PathBuf,
    pub new_root: PathBuf,
    /// The map's name, which goes into new paths.
    pub map_name: String,
    pub renames: Renames,
    pub warnings: Vec<CopyWarning>,
}

impl RootCopier {
    /// Where a path leads under the new root.
    pub fn destination(&self, relative: &Path) -> PathBuf {
        join_ignoring_case(&self.new_root, relative)
    }

    /// Whether the new root has a file with other content at this path.
    pub fn is_taken(&self, relative: &Path, file: &Path) -> bool {
        let destination = self.destination(relative);
        destination.exists() && !have_same_bytes(file, &destination)
    }

    /// Copies a file, unless there is one at that path already.
    pub fn copy(&self, file: &Path, relative: &Path) -> Result<(), CopyError> {
        let destination = self.destination(relative);
        if destination.exists() {
            return Ok(());
        }
        let copied = held_file::read(file).and_then(|bytes| store::put_file(&destination, &bytes));
        copied.map_err(|cause| CopyError::Copy { from: file.to_owned(), to: destination, cause })
    }

    pub fn warn(&mut self, warning: CopyWarning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

/// A relative path as a map writes it.
pub fn map_path(relative: &Path) -> String {
    relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("\\")
}
