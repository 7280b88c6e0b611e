//! All that one edit changes. Applying it leaves it holding what it replaced, so it serves for doing and undoing.

use std::sync::Arc;

use engine_assets::Raster;
use engine_level::Level;
use engine_level::prefabs::{PrefabFile, Prefabs};
use engine_level::prelude::*;
use engine_map::project::Project;
use engine_map::{Name, Patch, Zone};

/// Replacements for a level's zones, images, prefabs and `project.toml`.
#[derive(Clone)]
pub struct Swap {
    patch: Patch,
    /// The bytes of `project.toml` that it replaces, and those that it puts in their place.
    project: Option<[Vec<u8>; 2]>,
    /// The images by path, with `None` for one that does not exist.
    images: Vec<(String, Option<Arc<Raster>>)>,
    /// The prefabs by name, with `None` for one that does not exist.
    prefabs: Vec<(Name, Option<PrefabFile>)>,
}

impl Swap {
    /// `project` is the new bytes of `project.toml`, if they change.
    pub fn new(level: &Level, patch: Patch, project: Option<Vec<u8>>, images: Vec<(String, Arc<Raster>)>) -> Self {
        let images = images.into_iter().map(|(path, image)| (path, Some(image))).collect();
        Self { patch, project: project.map(|new| [level.project.source.clone(), new]), images, prefabs: Vec::new() }
    }

    /// Has it also give the level these prefabs.
    pub fn with_prefabs(self, level: &Level, prefabs: &Prefabs) -> Self {
        Self { prefabs: prefabs.changes_from(&level.prefabs), ..self }
    }

    /// What turns one state of a level into another that was edited from it.
    pub fn between(old: &Level, new: &Level) -> Self {
        let project = if new.project.source == old.project.source { None } else { Some(new.project.source.clone()) };
        let images = new.images.changed_from(&old.images).map(|(path, image)| (path.to_owned(), image.clone()));
        Self::new(old, Patch::between(&old.map, &new.map), project, images.collect()).with_prefabs(old, &new.prefabs)
    }

    pub fn is_empty(&self) -> bool {
        self.patch.is_empty() && self.project.is_none() && self.images.is_empty() && self.prefabs.is_empty()
    }

    /// About how many bytes it holds that the level does not share.
    pub fn unshared_bytes(&self, level: &Level) -> usize {
        let mut weight = self.patch.unshared_bytes(&level.map);
        if let Some([old, new]) = &self.project {
            weight += old.len() + new.len();
        }
        for (path, image) in &self.images {
            if let Some(image) = image {
                weight += image.unshared_bytes(level.images.get(path).map(|own| &**own));
            }
        }
        weight + self.prefabs.iter().filter_map(|(_, file)| Some(file.as_ref()?.bytes()?.len())).sum::<usize>()
    }

    /// The zones that it would give the level.
    pub(super) fn zones(&self) -> &[Arc<Zone>] {
        self.patch.zones()
    }

    pub fn edits_project(&self) -> bool {
        self.project.is_some()
    }

    /// Exchanges what it holds with the level, so that applying it again undoes it.
    pub fn apply(&mut self, level: &mut Level) {
        level.map.apply(&mut self.patch);
        for (path, image) in &mut self.images {
            // The file's own pixels are kept too, since a save may replace them before an undo.
            *image = level.images.replace(path, image.take()).or_else(|| level.assets.lim_tex(path).ok());
        }
        for (name, file) in &mut self.prefabs {
            *file = level.prefabs.replace(name, file.take());
        }
        let Some([old, new]) = &mut self.project else { return };
        level.project = Arc::new(Project::from_bytes(level.project_file(), new.clone()));
        std::mem::swap(old, new);
    }
}
