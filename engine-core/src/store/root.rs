//! Finding the folder that a map's paths start at.

use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::assets::paths::Resolver;
use crate::map::Map;
use crate::project;

/// The folder that a file is in, spelt so that its ancestors are the folders above it.
pub(super) fn folder_of(file: &Path) -> io::Result<PathBuf> {
    let file = std::path::absolute(file)?;
    let folder = file.parent().unwrap_or(&file);
    if folder.components().any(|part| part == Component::ParentDir) { folder.canonicalize() } else { Ok(folder.into()) }
}

/// The nearest folder at or above this one with a `project.toml`.
pub fn project_folder(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().find(|folder| folder.join(project::FILE_NAME).is_file()).map(Path::to_owned)
}

/// The nearest wins a tie.
pub(super) fn where_most_paths_resolve(map: &Map, folder: &Path) -> PathBuf {
    let models = map.zones().iter().flat_map(|zone| zone.declarations()).map(|declaration| declaration.path.as_str());
    let images = map.zones().iter().filter_map(|zone| zone.terrain()?.lim_tex.as_deref());
    let paths: BTreeSet<&str> = models.chain(images).collect();
    let resolver = Resolver::default();
    let mut best = (0, folder);
    for candidate in folder.ancestors() {
        if best.0 == paths.len() {
            break;
        }
        let found = paths.iter().filter(|path| resolver.find(candidate, path).is_ok()).count();
        if found > best.0 {
            best = (found, candidate);
        }
    }
    best.1.to_owned()
}
