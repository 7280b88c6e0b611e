//! A map together with what gives it meaning: its project and its assets.
//!
//! A [`Level`] only joins those parts. Its methods answer the questions that need several of them, and `ground` and
//! `models` have those about the ground of a zone and the model of a type.

pub(crate) mod ground;
pub(crate) mod models;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use easy_ext::ext;
use engine_assets::prelude::*;
use engine_assets::streaming::LazyRaster;
use engine_assets::{AssetError, Assets, LoadMode, Raster};
use engine_base::path_spelling::folded_path;
use engine_base::real_path::RealPath;
use engine_map::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::relation::{
    is_named_for_gameplay, is_named_for_shapes, is_named_group, is_named_light, is_named_shape,
};
use engine_map::{Draft, EditError, Map, Object};
use rayon::prelude::*;

use crate::cache_folder::cache_folder;
use crate::id_salt::IdSalt;
use crate::images::Images;
use crate::prefabs::Prefabs;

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
    /// Its terrain images that have been edited.
    // Hidden, since only the editor changes these. It is a field so that it can be borrowed beside `map`.
    #[doc(hidden)]
    pub images: Images,
    /// Sets the names of its new terrain images apart from those of other maps, which may be on other branches.
    // Hidden, since only the editor makes terrain images.
    #[doc(hidden)]
    pub image_salt: Arc<str>,
    /// Its project's prefabs, with any edits.
    // Hidden, since a map is finished without them, and only the editor reads them.
    #[doc(hidden)]
    pub prefabs: Prefabs,
    // Hidden, since only the editor hands out ids.
    #[doc(hidden)]
    pub id_salt: IdSalt,
}

impl Level {
    /// Starts a set of changes, as [`Map::draft`] does. A type that is new to a location takes its model from the
    /// project, and new objects and values get the names that their types and properties have now.
    pub fn draft(&self) -> Draft<'_> {
        self.map.draft().in_project(&self.project)
    }
}

/// What the engine and the editor can ask of a [`Level`] about its files.
#[ext(LevelExt)]
pub impl Level {
    /// A map that has no file, in the project at a root.
    fn under(root: PathBuf, map: Map) -> Self {
        let project = Arc::new(Project::load(&root));
        Self { prefabs: Prefabs::load(&root), ..Self::of_parts(map, project, Arc::new(Assets::new(root))) }
    }

    /// A level with no prefabs and no edited images.
    fn of_parts(map: Map, project: Arc<Project>, assets: Arc<Assets>) -> Self {
        Self {
            map,
            project,
            prefabs: Prefabs::default(),
            id_salt: IdSalt::default(),
            assets,
            images: Images::default(),
            image_salt: fastrand::u64(..).to_string().into(),
        }
    }

    /// Has new terrain images named for a map at this path, alike in every clone of the project.
    fn name_images_for(&mut self, map: &Path) {
        let folder = std::path::absolute(map).ok().and_then(|map| map.parent()?.real_path().ok());
        let root = self.assets.root().real_path().ok();
        let folder_in_root = folder.as_ref().zip(root).and_then(|(folder, root)| folder.strip_prefix(root).ok());
        let path = folder_in_root.unwrap_or(Path::new("")).join(map.file_name().unwrap_or_default());
        self.image_salt = folded_path(&path.to_string_lossy()).into();
    }

    /// Whether an object is of the built-in type `group`.
    fn is_group(&self, object: &Object<'_>) -> bool {
        is_named_group(object.type_name()) && self.is_built_in(object)
    }

    /// Whether an object is of the built-in type `light`.
    fn is_lamp(&self, object: &Object<'_>) -> bool {
        is_named_light(object.type_name()) && self.is_built_in(object)
    }

    /// Whether an object is a marker, a trigger or another of the built-in types that gameplay is made of.
    fn is_for_gameplay(&self, object: &Object<'_>) -> bool {
        is_named_for_gameplay(object.type_name()) && !object.is_terrain() && self.is_built_in(object)
    }

    /// Whether an object is a road, a river, a lake, an area, a line or a route.
    fn is_shape(&self, object: &Object<'_>) -> bool {
        is_named_shape(object.type_name()) && !object.is_terrain() && self.is_built_in(object)
    }

    /// Whether an object is a shape, the water of one, or something that one has cleared.
    fn is_for_shapes(&self, object: &Object<'_>) -> bool {
        is_named_for_shapes(object.type_name()) && !object.is_terrain() && self.is_built_in(object)
    }

    /// Whether an object is of a type that has no model, and needs none.
    fn is_built_in(&self, object: &Object<'_>) -> bool {
        self.map.is_built_in(&self.project, object.type_name())
    }

    /// The level as it is played and exported: without the objects on layers that are only for the editor, and without
    /// whatever is in those.
    fn without_editor_only_layers(&self) -> Result<Level, EditError> {
        let mut level = self.clone();
        let layers = self.project.layers().iter().filter(|layer| layer.is_editor_only);
        let former_names = layers.clone().flat_map(|layer| &layer.former_names);
        let former_names = former_names.filter(|name| self.project.renamed_layer(name).is_some());
        let names: Vec<_> = layers.map(|layer| &layer.name).chain(former_names).collect();
        if !names.iter().any(|name| self.map.relations().layers.contains_key(name)) {
            return Ok(level);
        }
        let pages = self.map.zones().iter().flat_map(|zone| zone.pages());
        let related = pages.flat_map(|page| page.related_objects());
        let on_them =
            related.filter(|(_, relation)| relation.layer.as_ref().is_some_and(|layer| names.contains(&layer)));
        let mut objects = self.map.with_descendants(self.map.objects(on_them.map(|(id, _)| id)));
        objects.retain(|object| !object.is_terrain());
        let mut draft = self.draft();
        draft.remove(&objects.iter().map(Object::id).collect::<Vec<_>>())?;
        let (mut patch, _) = draft.finish()?;
        level.map.apply(&mut patch);
        Ok(level)
    }

    /// Where `project.toml` is, or would be.
    fn project_file(&self) -> PathBuf {
        self.project.file.clone().unwrap_or_else(|| self.assets.root().join(engine_map::project::FILE_NAME))
    }

    /// A terrain's image as it is now, edited or not. `None` while it is loading.
    fn image(&self, path: &str, load_mode: LoadMode) -> Option<Result<Arc<Raster>, AssetError>> {
        self.lazy_image(path).pixels(load_mode)
    }

    /// The same image, without reading it.
    fn lazy_image(&self, path: &str) -> Arc<LazyRaster> {
        self.images.lazy(path).cloned().unwrap_or_else(|| self.assets.terrain_image(path))
    }

    /// Whether it has so few terrain images that reading them all is no burden. Otherwise each waits until it is needed.
    fn has_small_land(&self) -> bool {
        const MOST_IMAGES: usize = 16;
        self.map.terrain_images().nth(MOST_IMAGES).is_none()
    }

    /// Has the summaries of a large land kept in the user's cache folder, or in the one that `MAP_EDITOR_CACHE` names.
    fn use_summary_cache(&self) {
        if !self.has_small_land()
            && let Some(folder) = cache_folder()
        {
            self.assets.keep_summaries_in(folder.join("summaries"));
        }
    }

    /// Finds out which of some terrain images can be read, on every core. It waits for that only in [`LoadMode::Wait`].
    fn outline_images<'a>(&self, paths: impl Iterator<Item = &'a str>, load_mode: LoadMode) {
        let images = paths.map(|path| self.lazy_image(path));
        let unknown: Vec<_> = images.filter(|image| image.known().is_none()).collect();
        match load_mode {
            LoadMode::Wait => unknown.par_iter().for_each(|image| drop(image.outline(load_mode))),
            LoadMode::Background => unknown.iter().for_each(|image| drop(image.outline(load_mode))),
        }
    }
}
