//! Reads a map as it was last committed.

use engine_level::Level;
use engine_level::prelude::*;
use engine_level::store::{Part, Places};
use engine_map::Map;

use super::tree::{Tree, read_prefabs};
use super::{BlobForm, GitError, Repository};
use crate::compare::{Unreadable, Version};

/// The map, its project, its prefabs and its images, as `HEAD` has them.
pub fn last_commit(level: &Level, places: &Places) -> anyhow::Result<Version> {
    let map_file = places.file(&Part::Map)?;
    let tree = Tree::read(Repository::around(&map_file)?, "HEAD")?;
    let map = tree.blob(&map_file).ok_or_else(|| GitError::NotCommitted { file: places.map.clone() })?;
    let map = Map::read_in(map.read(BlobForm::CheckedOut)?, level.project.code_page, Some(&level.map))?;
    let project = match tree.blob(&places.file(&Part::Project)?) {
        Some(blob) => blob.read(BlobForm::CheckedOut)?,
        // Reverting to a project that was never committed would only empty it.
        None => level.project.source.clone(),
    };
    let image = |path: &str| match places.file(&Part::Image(path.to_owned())).ok().and_then(|file| tree.blob(&file)) {
        Some(blob) => blob.image(),
        None => Err(Unreadable::because("the last commit does not have it")),
    };
    let prefabs = read_prefabs(&[tree.prefabs(&places.root)], BlobForm::CheckedOut)?.pop();
    Ok(Version { project, prefabs, ..Version::of_map(map) }.with_images_read(|path| Some(image(path))))
}
