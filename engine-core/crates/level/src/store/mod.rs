//! Opening a map with its project, and saving it so that a crash cannot leave half of it.

mod access;
mod disk;
mod interrupted;
mod lock;
mod manifest;
mod reading;
mod root;
mod saving;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_assets::Assets;
use engine_assets::prelude::*;
use engine_map::prelude::*;
use engine_map::project::Project;
use engine_map::{Map, ReadError};

use crate::images::Images;
use crate::level::{Level, LevelExt};
use interrupted::Interrupted;

pub use disk::{Disk, Operation, put_file, replace_file};
pub use interrupted::{IfChanged, finish_save, is_interrupted};
pub use manifest::{Part, Places};
pub use reading::read_file;
pub use root::{place_for, project_folder};
pub use saving::{Known, save_level, save_level_over};

/// Why a map could not be opened or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The file could not be read.
    #[error("cannot open {}: {cause}", path.display())]
    #[expect(missing_docs)]
    #[non_exhaustive]
    Open { path: PathBuf, cause: io::Error },
    /// The file is not a map, or is past a limit.
    #[error("cannot open {}: {cause}", path.display())]
    #[expect(missing_docs)]
    #[non_exhaustive]
    Refused { path: PathBuf, cause: ReadError },
    /// The file could not be written, or not made sure of. It holds the whole old map or the whole new one.
    #[error("cannot save {}: {cause}", path.display())]
    #[expect(missing_docs)]
    #[non_exhaustive]
    Save { path: PathBuf, cause: io::Error },
    /// Somebody else has changed the file since it was read. Nothing was written.
    #[error("cannot save {}: it has changed on disk since it was read", path.display())]
    #[doc(hidden)]
    Changed { path: PathBuf },
    /// An earlier save was cut short, and somebody must say what is to become of it.
    #[error("the last save of {} was interrupted, and {cause}", path.display())]
    #[expect(missing_docs)]
    #[non_exhaustive]
    Interrupted { path: PathBuf, cause: String },
}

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
    let interrupted = Interrupted::find(path, root).inspect_err(|error| log::warn!("{error}"));
    interrupted.ok().flatten().and_then(Interrupted::followed).map_or_else(|| read(path, path, root, like), Ok)
}

/// [`open`] for a program that will save, which first finishes an interrupted save.
pub fn open_to_edit(path: &Path, root: Option<&Path>) -> Result<Level, StoreError> {
    match finish_save(path, root, IfChanged::Refuse, Disk::REAL) {
        // The map can still be looked at, and the next save tries again.
        Err(error @ StoreError::Save { .. }) => log::error!("{error}"),
        other => drop(other?),
    }
    open(path, root)
}

/// The map at `path`, with the text in `source`.
fn read(source: &Path, path: &Path, root: Option<&Path>, like: Option<&Map>) -> Result<Level, StoreError> {
    let failed = |path: &Path| {
        let path = path.to_owned();
        move |cause| StoreError::Open { path, cause }
    };
    let refused = |cause| StoreError::Refused { path: path.to_owned(), cause };
    let bytes = reading::read_map_file(source).map_err(failed(path))?.map_err(refused)?;
    let folder = root::absolute_folder_of(path).map_err(failed(path))?;
    let named_root = match root {
        Some(root) => Some(root.read_dir().and_then(|_| std::path::absolute(root)).map_err(failed(root))?),
        None => None,
    };
    let project_root = named_root.iter().find(|root| root.join(engine_map::project::FILE_NAME).is_file()).cloned();
    let project_root = project_root.or_else(|| project_folder(&folder));
    let project = project_root.as_deref().map(Project::load).unwrap_or_default();
    let map = Map::read_in(bytes, project.code_page, like).map_err(refused)?;
    let root = named_root.or(project_root).unwrap_or_else(|| root::where_most_paths_resolve(&map, &folder));
    let (project, assets) = (Arc::new(project), Arc::new(Assets::new(root)));
    let mut level = Level { map, project, assets, images: Images::default(), image_salt: Arc::default() };
    level.name_images_for(path);
    Ok(level)
}

/// Saves a map through a synced temporary file, so the path holds either the whole old file or the whole new one. It
/// first finishes an interrupted save of that map.
///
/// It does not check whether somebody else has changed the file since it was opened.
pub fn save(map: &Map, path: &Path) -> Result<(), StoreError> {
    finish_save(path, None, IfChanged::Refuse, Disk::REAL)?;
    replace_file(path, |out| map.write_to(out)).map_err(|cause| StoreError::Save { path: path.to_owned(), cause })
}
