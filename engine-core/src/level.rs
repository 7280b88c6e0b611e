//! A map together with what gives it meaning: its project and its assets.

mod ground;

use std::sync::Arc;

use crate::assets::{AssetError, Assets, Patience, Raster};
use crate::images::Images;
use crate::map::{Draft, Map};
use crate::project::Project;

/// An open map. A clone is a cheap snapshot that later edits do not affect.
#[derive(Clone)]
#[non_exhaustive]
pub struct Level {
    /// Its zones and objects.
    pub map: Map,
    /// The settings of its `project.toml`.
    pub project: Arc<Project>,
    /// Its models and images.
    pub assets: Arc<Assets>,
    #[doc(hidden)]
    pub images: Images,
}

impl Level {
    /// A map that has no file, in the project at a root.
    #[doc(hidden)]
    pub fn under(root: std::path::PathBuf, map: Map) -> Self {
        Self {
            map,
            project: Arc::new(Project::load(&root)),
            assets: Arc::new(Assets::new(root)),
            images: Images::default(),
        }
    }

    /// Starts a set of changes, as [`Map::draft`] does. A type that is new to a location takes its model from the
    /// project, and new objects and values get the names that their types and properties have now.
    pub fn draft(&self) -> Draft<'_> {
        self.map.draft().in_project(&self.project)
    }

    /// Where `project.toml` is, or would be.
    #[doc(hidden)]
    pub fn project_file(&self) -> std::path::PathBuf {
        self.project.file.clone().unwrap_or_else(|| self.assets.root().join(crate::project::FILE_NAME))
    }

    /// A terrain's image as it is now, edited or not. `None` while it is loading.
    #[doc(hidden)]
    pub fn image(&self, path: &str, patience: Patience) -> Option<Result<Arc<Raster>, AssetError>> {
        self.images.get(path).cloned().map(Ok).or_else(|| self.assets.ask_lim_tex(path, patience))
    }
}
