//! Reads a map as it was last committed.

use std::path::PathBuf;
use std::sync::Arc;

use engine_assets::Raster;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::store::{Part, Places};
use engine_map::Map;

use super::tree::{Blob, Tree, are_in_files, read_prefabs};
use super::{BlobForm, GitError, Repository};
use crate::baseline::{Baseline, ImageSource};
use crate::compare::{Unreadable, Version};

/// The map, its project, its prefabs and its images, as `HEAD` has them. No image is read yet.
pub fn last_commit(level: &Level, places: &Places) -> anyhow::Result<Baseline> {
    let map_file = places.file(&Part::Map)?;
    let tree = Tree::read(Repository::around(&map_file)?, "HEAD")?;
    let map = tree.blob(&map_file).ok_or_else(|| GitError::NotCommitted { file: places.map.clone() })?;
    let map = Map::read_in(map.read(BlobForm::CheckedOut)?, level.project.code_page, Some(&level.map))?;
    let project = match tree.blob(&places.file(&Part::Project)?) {
        Some(blob) => blob.read(BlobForm::CheckedOut)?,
        // Reverting to a project that was never committed would only empty it.
        None => level.project.source.clone(),
    };
    let prefabs = read_prefabs(&[tree.prefabs(&places.root)], BlobForm::CheckedOut)?.pop();
    let version = Version { project, prefabs, ..Version::of_map(map) };
    Ok(Baseline::with_source(version, Arc::new(CommittedImages { tree, places: places.clone() })))
}

struct CommittedImages {
    tree: Tree,
    places: Places,
}

impl CommittedImages {
    fn blob(&self, path: &str) -> Option<Blob> {
        self.tree.blob(&self.places.file(&Part::Image(path.to_owned())).ok()?)
    }
}

impl ImageSource for CommittedImages {
    fn read(&self, path: &str) -> Result<Arc<Raster>, Unreadable> {
        self.blob(path).ok_or_else(|| Unreadable::because("the last commit does not have it"))?.image()
    }

    fn are_in_files(&self, images: &[(&str, PathBuf)]) -> anyhow::Result<Vec<bool>> {
        let pairs: Vec<_> = images.iter().map(|(path, file)| (self.blob(path), file.as_path())).collect();
        Ok(are_in_files(&pairs)?)
    }
}
