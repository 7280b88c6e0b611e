//! Refuses the names that a file must not be given.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf, Prefix};

use engine_base::file_name::{FileNameError, check_file_name};
use engine_base::path_spelling::entry_named;

/// Why a project cannot have a new file at some path.
#[derive(Debug, thiserror::Error)]
pub enum NameError {
    #[error(transparent)]
    Forbidden(#[from] FileNameError),
    #[error("Windows and macOS could not tell it from {}, whose name differs only in letter case", .0.display())]
    SameButForCase(PathBuf),
}

impl From<NameError> for io::Error {
    fn from(error: NameError) -> Self {
        Self::new(ErrorKind::InvalidFilename, error)
    }
}

/// Refuses a path for a file of a project, if that could then not be checked out on every system.
///
/// Only what does not exist yet is looked at, so a file that is there can always be saved again.
pub fn check_new_path(path: &Path) -> Result<(), NameError> {
    check_on_windows(path)?;
    for new in path.ancestors().take_while(|ancestor| ancestor.symlink_metadata().is_err()) {
        let (Some(folder), Some(name)) = (new.parent(), new.file_name()) else { continue };
        check_file_name(&name.to_string_lossy())?;
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        if let Some(other) = entry_named(folder, name) {
            return Err(NameError::SameButForCase(other));
        }
    }
    Ok(())
}

/// On Windows, refuses a path that would lead somewhere else than it says: `nul.map` to a device, `map.` to `map`, and
/// `old:new.map` into a hidden stream of the file `old`.
pub(super) fn check_on_windows(path: &Path) -> Result<(), NameError> {
    if !cfg!(windows) {
        return Ok(());
    }
    for part in path.components() {
        match part {
            Component::Normal(name) => check_file_name(&name.to_string_lossy())?,
            // This is what is left of `nul.map` once it has been made absolute.
            Component::Prefix(prefix) if let Prefix::DeviceNS(name) = prefix.kind() => {
                check_file_name(&name.to_string_lossy())?;
            }
            Component::Prefix(_) | Component::RootDir | Component::CurDir | Component::ParentDir => {}
        }
    }
    Ok(())
}
