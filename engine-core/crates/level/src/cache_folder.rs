//! Where the user's caches are.

use std::path::PathBuf;

/// The folder that `MAP_EDITOR_CACHE` names, or else the user's cache folder, if the system has one.
pub fn cache_folder() -> Option<PathBuf> {
    let usual = || Some(directories::ProjectDirs::from("", "", "map-editor")?.cache_dir().to_owned());
    let named = std::env::var_os("MAP_EDITOR_CACHE").filter(|folder| !folder.is_empty());
    named.map(PathBuf::from).or_else(usual)
}
