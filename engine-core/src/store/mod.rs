//! Opening a map with its project, and saving it so that a crash cannot leave half a file.

mod atomic;
mod root;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[doc(hidden)]
pub use atomic::replace_file;
#[doc(hidden)]
pub use root::{place_for, project_folder};

use crate::assets::{Assets, Raster};
use crate::images::Images;
use crate::level::Level;
use crate::map::{Map, ReadError};
use crate::project::Project;
use crate::syntax::name::plain_path;
use crate::syntax::{MAX_FILE_BYTES, foreign};

/// Why a map could not be opened or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The file could not be read.
    #[error("cannot open {}: {cause}", path.display())]
    #[expect(missing_docs)]
    Open { path: PathBuf, cause: io::Error },
    /// The file is not a map, or is past a limit.
    #[error("cannot open {}: {cause}", path.display())]
    #[expect(missing_docs)]
    Refused { path: PathBuf, cause: ReadError },
    /// The file could not be written. What was there is untouched.
    #[error("cannot save {}: {cause}", path.display())]
    #[expect(missing_docs)]
    Save { path: PathBuf, cause: io::Error },
}

/// Opens a map. Its assets are looked for under `root`, or else under the root that the format's rule finds.
/// None of them is loaded yet.
pub fn open(path: &Path, root: Option<&Path>) -> Result<Level, StoreError> {
    let failed = |path: &Path| {
        let path = path.to_owned();
        move |cause| StoreError::Open { path, cause }
    };
    let refused = |cause| StoreError::Refused { path: path.to_owned(), cause };
    let bytes = read_within_limit(path).map_err(failed(path))?.map_err(refused)?;
    let folder = root::folder_of(path).map_err(failed(path))?;
    let named_root = match root {
        Some(root) => Some(root.read_dir().and_then(|_| std::path::absolute(root)).map_err(failed(root))?),
        None => None,
    };
    let project_root = named_root.iter().find(|root| root.join(crate::project::FILE_NAME).is_file()).cloned();
    let project_root = project_root.or_else(|| project_folder(&folder));
    let project = project_root.as_deref().map(Project::load).unwrap_or_default();
    let map = Map::read_in(bytes, project.code_page).map_err(refused)?;
    let root = named_root.or(project_root).unwrap_or_else(|| root::where_most_paths_resolve(&map, &folder));
    Ok(Level { map, project: Arc::new(project), assets: Arc::new(Assets::new(root)), images: Images::default() })
}

/// Saves a map through a synced temporary file, so the path holds either the whole old file or the whole new one.
pub fn save(map: &Map, path: &Path) -> Result<(), StoreError> {
    replace_file(path, |out| map.write_to(out)).map_err(|cause| StoreError::Save { path: path.to_owned(), cause })
}

#[doc(hidden)]
pub fn save_project(project: &Project) -> Result<(), StoreError> {
    let Some(path) = &project.file else { return Ok(()) };
    replace_file(path, |out| out.write_all(&project.source))
        .map_err(|cause| StoreError::Save { path: path.clone(), cause })
}

/// Writes under `root` each image that the map uses and that is not the one in `saved`, and notes it there.
#[doc(hidden)]
pub fn save_images(level: &Level, saved: &mut Images, root: &Path) -> Result<(), StoreError> {
    let used: HashSet<_> =
        level.map.zones().iter().filter_map(|zone| zone.terrain()).flat_map(|it| it.images()).map(plain_path).collect();
    for (written, image) in
        level.images.changed_from(&saved.clone()).filter(|(path, _)| used.contains(&plain_path(path)))
    {
        let failed = |path: &Path, cause| StoreError::Save { path: path.to_owned(), cause };
        let path = root::place_for(root, written).map_err(|cause| failed(Path::new(written), cause))?;
        // Encoding the same pixels again need not give the same bytes.
        if !std::fs::read(&path).is_ok_and(|bytes| Raster::decode(&bytes).is_ok_and(|old| old == **image)) {
            let bytes = image.encode().map_err(|cause| failed(&path, io::Error::other(cause)))?;
            (std::fs::create_dir_all(path.parent().unwrap_or(root))
                .and_then(|()| replace_file(&path, |out| out.write_all(&bytes))))
            .map_err(|cause| failed(&path, cause))?;
        }
        saved.replace(written, Some(image.clone()));
    }
    Ok(())
}

fn read_within_limit(path: &Path) -> io::Result<Result<Vec<u8>, ReadError>> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    let mut bytes = Vec::new();
    file.by_ref().take(16).read_to_end(&mut bytes)?;
    if let Some(kind) = foreign::kind_by_signature(&bytes) {
        return Ok(Err(ReadError::NotAMap(kind)));
    }
    if length > MAX_FILE_BYTES {
        return Ok(Err(ReadError::TooLarge));
    }
    bytes.reserve_exact(length as usize);
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(Ok(bytes))
}
