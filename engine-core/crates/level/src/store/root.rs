//! Finding the folder that a map's paths start at.

use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};

use engine_assets::paths::Resolver;
use engine_base::path_spelling::{join_ignoring_case, path_parts};
use engine_base::real_path::RealPath;
use engine_map::prelude::*;
use engine_map::{Map, project};

/// The folder that a file is in, spelt so that its ancestors are the folders above it.
pub(super) fn absolute_folder_of(file: &Path) -> io::Result<PathBuf> {
    let file = std::path::absolute(file)?;
    let folder = file.parent().unwrap_or(&file);
    if folder.components().any(|part| part == Component::ParentDir) { folder.real_path() } else { Ok(folder.into()) }
}

/// The nearest folder at or above this one with a `project.toml`.
pub fn project_folder(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().find(|folder| folder.join(project::FILE_NAME).is_file()).map(Path::to_owned)
}

/// The folder at or above this one from which most of a map's paths lead to files. The nearest wins a tie.
pub(super) fn where_most_paths_resolve(map: &Map, folder: &Path) -> PathBuf {
    const MOST_IMAGES_TRIED: usize = 64;
    let models = map.zones().iter().flat_map(|zone| zone.declarations()).map(|declaration| declaration.path.as_str());
    let images = map.terrain_images();
    // A few of a large land's thousands of images tell as much as all.
    let step = map.terrain_images().count().div_ceil(MOST_IMAGES_TRIED).max(1);
    let paths: BTreeSet<&str> = models.chain(images.step_by(step)).collect();
    let resolver = Resolver::default();
    let mut best = folder;
    let mut most_found = 0;
    for candidate in folder.ancestors() {
        if most_found == paths.len() {
            break;
        }
        let found = paths.iter().filter(|path| resolver.find(candidate, path).is_ok()).count();
        if found > most_found {
            best = candidate;
            most_found = found;
        }
    }
    best.to_owned()
}

/// The file to write for a path in a map: the one that it means now, or else a new one. One outside the root is
/// an error.
pub fn place_for(root: &Path, written: &str) -> io::Result<PathBuf> {
    let root = root.real_path()?;
    let path = Resolver::default().find(&root, written).unwrap_or_else(|_| new_place(&root, written));
    // Links and `..` can only be told from the part that exists.
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok()).unwrap_or(&path);
    let only_descends = path.strip_prefix(existing).is_ok_and(|rest| rest.iter().all(|part| part != ".."));
    if existing.real_path()?.starts_with(&root) && only_descends {
        Ok(path)
    } else {
        Err(io::Error::new(io::ErrorKind::PermissionDenied, format!("it lies outside the root, {}", root.display())))
    }
}

/// Where a new file goes. It joins a folder that is there in another letter case, since Windows could not hold both.
fn new_place(root: &Path, written: &str) -> PathBuf {
    let mut folders = path_parts(written);
    let name = folders.pop();
    let mut path = join_ignoring_case(root, &folders.iter().collect::<PathBuf>());
    path.extend(name);
    path
}
