//! One state of all that a save writes.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_assets::{Assets, Raster};
use engine_base::content_hash::ContentHash;
use engine_base::path_spelling::folded_path;
use engine_level::Level;
use engine_level::images::Images;
use engine_level::prefabs::{PrefabFile, Prefabs};
use engine_level::prelude::*;
use engine_map::project::{FILE_NAME, Project};
use engine_map::{Map, Name};

/// A map with its terrain images, its project and its prefabs. A clone is cheap.
#[derive(Clone)]
pub struct Version {
    pub map: Map,
    /// The bytes of `project.toml`.
    pub project: Vec<u8>,
    /// `None` if they were not looked at, and so count as unchanged.
    pub prefabs: Option<Prefabs>,
    /// A terrain image that is neither here nor unreadable is known only by its path and its stamp.
    pub images: Images,
    /// The terrain images that were looked for and could not be read, by their plain paths.
    pub unreadable: BTreeMap<String, Unreadable>,
    /// Where its models are, if that is known. They are no part of the version.
    pub assets: Option<Arc<Assets>>,
}

/// A terrain image whose pixels are unknown.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Unreadable {
    pub cause: String,
    /// The hash of the file's bytes, if any. Two files that cannot be read are still the same if their bytes are.
    pub content: Option<ContentHash>,
}

impl Unreadable {
    /// An unreadable image whose bytes are not known either.
    pub fn because(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), content: None }
    }

    /// Reads the bytes of a terrain image.
    pub fn decode(bytes: &[u8]) -> Result<Arc<Raster>, Self> {
        Raster::decode(bytes)
            .map(Arc::new)
            .map_err(|cause| Self { content: Some(ContentHash::of(bytes)), ..Self::because(cause) })
    }
}

impl Version {
    /// A map alone, with an empty project and no images.
    pub fn of_map(map: Map) -> Self {
        Self {
            map,
            project: Vec::new(),
            prefabs: None,
            images: Images::default(),
            unreadable: BTreeMap::new(),
            assets: None,
        }
    }

    /// The version that a level holds. Of its images, only the edited ones are included.
    pub fn of(level: &Level) -> Self {
        Self {
            project: level.project.source.clone(),
            prefabs: Some(level.prefabs.clone()),
            images: level.images.clone(),
            assets: Some(level.assets.clone()),
            ..Self::of_map(level.map.clone())
        }
    }

    /// A linked prefab's file as a version of its own. `None` unless it reads as a map.
    pub(crate) fn of_prefab(file: &PrefabFile, project: &[u8]) -> Option<Self> {
        let map = Map::read(file.bytes()?.to_vec()).ok().filter(|map| map.zones().len() == 1)?;
        Some(Self { project: project.to_vec(), ..Self::of_map(map) })
    }

    pub fn read_project(&self) -> Project {
        Project::from_bytes(FILE_NAME.into(), self.project.clone())
    }

    /// The level that it is, in which an image that it does not hold is the one under the root. `None` with no root.
    pub(crate) fn as_level(&self) -> Option<Level> {
        let assets = self.assets.clone()?;
        let prefabs = self.prefabs.clone().unwrap_or_else(|| Prefabs::load(assets.root()));
        let mut level = Level::of_parts(self.map.clone(), Arc::new(self.read_project()), assets);
        level.images = self.images.clone();
        level.prefabs = prefabs;
        // Everybody who makes one merge must come to the same names for any new images.
        level.image_salt = self.map.terrain_images().next().map(folded_path).unwrap_or_default().into();
        Some(level)
    }

    pub fn without_images(self) -> Self {
        Self { project: self.project, prefabs: self.prefabs, assets: self.assets, ..Self::of_map(self.map) }
    }

    /// The paths of the map's terrain images, with each file once.
    pub fn image_paths(&self) -> Vec<String> {
        let written = self.map.terrain_images();
        written.map(|path| (folded_path(path), path.to_owned())).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// Fills in the images that the map uses and that are not here yet.
    pub fn completed(self, mut image: impl FnMut(&str) -> Option<Arc<Raster>>) -> Self {
        self.with_images_read(|path| image(path).map(Ok))
    }

    /// Fills in the images that the map uses and that are not here yet, and notes each that cannot be read. `read`
    /// gives `None` for one that it does not look for.
    pub fn with_images_read(mut self, mut read: impl FnMut(&str) -> Option<Result<Arc<Raster>, Unreadable>>) -> Self {
        for path in self.image_paths() {
            if self.images.get(&path).is_some() {
                continue;
            }
            match read(&path) {
                Some(Ok(image)) => self.set_image(&path, image),
                Some(Err(unreadable)) => {
                    self.unreadable.insert(folded_path(&path), unreadable);
                }
                None => {}
            }
        }
        self
    }

    pub(crate) fn set_image(&mut self, path: &str, image: Arc<Raster>) {
        self.unreadable.remove(&folded_path(path));
        self.images.replace(path, Some(image));
    }

    /// Why an image is not here, if it was looked for.
    pub(crate) fn unreadable_image(&self, path: &str) -> Option<&Unreadable> {
        if self.unreadable.is_empty() || self.images.get(path).is_some() {
            return None;
        }
        self.unreadable.get(&folded_path(path))
    }

    /// Whether two versions have the same map, project and prefabs, and the same pixels in each image that both hold.
    pub fn is_same(&self, other: &Self) -> bool {
        self.project == other.project
            && self.changed_prefabs(other).is_empty()
            && self.map.has_same_bytes(&other.map)
            && self.changed_images(other).is_empty()
    }

    /// The prefabs that differ from those of an older version, with `None` for one that is gone.
    pub fn changed_prefabs(&self, old: &Self) -> Vec<(Name, Option<PrefabFile>)> {
        match (&self.prefabs, &old.prefabs) {
            (Some(new), Some(old)) => new.changes_from(old),
            _ => Vec::new(),
        }
    }

    pub fn prefab(&self, name: &Name) -> Option<&PrefabFile> {
        self.prefabs.as_ref()?.file(name)
    }

    /// The paths of this map's images that `other` has with other pixels.
    pub fn changed_images(&self, other: &Self) -> Vec<String> {
        let differs = |path: &String| match (self.images.get(path), other.images.get(path)) {
            (Some(own), Some(other)) => own != other,
            _ => false,
        };
        self.image_paths().into_iter().filter(differs).collect()
    }
}
