//! Opening a map with its project, and saving it so that a crash cannot leave half of it.
//!
//! `reading` makes a level from its files, and `root` finds the folder that its paths start at. `saving` decides which
//! files to write, under a `lock` on their folders, and `manifest` replaces them as one. If a crash cuts that short,
//! `interrupted` reads through the half-finished save, or finishes it. Every change to a file goes through `disk`,
//! which waits for one that another program holds, and where tests make it fail. `names` refuses a name that some
//! system does not allow.

mod access;
mod disk;
mod error;
mod file_system;
mod interrupted;
mod lock;
mod manifest;
mod names;
mod places;
mod reading;
mod root;
mod saving;

use std::path::Path;

use engine_map::Map;

use crate::level::Level;
use error::cannot_save;
use interrupted::Interrupted;
use reading::read_level;

pub use disk::{Disk, Operation, put_file, replace_file};
pub use error::StoreError;
pub use interrupted::{IfChanged, finish_save, is_interrupted};
pub use names::{NameError, check_new_path};
pub use places::{Part, Places};
pub use reading::read_file;
pub use root::{place_for, project_folder};
pub use saving::{Known, save_level, save_level_over};

/// Opens a map with its project. Its assets are looked for under `root`, or else under the nearest folder at or above
/// the map that has a `project.toml`, or else the one from which most of its paths lead to files. None of them is
/// loaded yet.
///
/// It writes nothing. If a save was committed and then cut short, it gives what that saved.
pub fn open(path: &Path, root: Option<&Path>) -> Result<Level, StoreError> {
    open_like(path, root, None)
}

/// [`open`], sharing what it can with another version of the map.
pub fn open_like(path: &Path, root: Option<&Path>, like: Option<&Map>) -> Result<Level, StoreError> {
    match Interrupted::find(path, root) {
        Ok(Some(save)) => {
            if let Some(level) = save.into_saved_level() {
                return Ok(level);
            }
        }
        Ok(None) => {}
        Err(error) => log::warn!("{error}"),
    }
    read_level(path, path, root, like)
}

/// [`open`] for a program that will save, which first finishes an interrupted save.
pub fn open_to_edit(path: &Path, root: Option<&Path>) -> Result<Level, StoreError> {
    match finish_save(path, root, IfChanged::Refuse, Disk::REAL) {
        // The map can still be looked at, and the next save tries again.
        Err(error @ StoreError::Save { .. }) => log::error!("{error}"),
        Err(error) => return Err(error),
        Ok(_) => {}
    }
    open(path, root)
}

/// Saves a map through a synced temporary file, so the path holds either the whole old file or the whole new one. It
/// first finishes an interrupted save of that map.
///
/// It does not check whether somebody else has changed the file since it was opened.
pub fn save(map: &Map, path: &Path) -> Result<(), StoreError> {
    finish_save(path, None, IfChanged::Refuse, Disk::REAL)?;
    replace_file(path, |out| map.write_to(out)).map_err(cannot_save(path))
}
