//! One state of all that a save writes.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_core::Level;
use engine_core::assets::Raster;
use engine_core::images::Images;
use engine_core::map::Map;
use engine_core::syntax::name::plain_path;

/// A clone is cheap.
#[derive(Clone)]
pub struct Version {
    pub map: Map,
    /// The bytes of `project.toml`.
    pub project: Vec<u8>,
    /// A terrain image that is not here counts as unchanged.
    pub images: Images,
}

impl Version {
    pub fn of_map(map: Map) -> Self {
        Self { map, project: Vec::new(), images: Images::default() }
    }

    /// With only the images that stand in for their files.
    pub fn of(level: &Level) -> Self {
        Self { map: level.map.clone(), project: level.project.source.clone(), images: level.images.clone() }
    }

    pub fn without_images(self) -> Self {
        Self { images: Images::default(), ..self }
    }

    /// Each path once.
    pub fn image_paths(&self) -> Vec<String> {
        let written = self.map.terrain_images();
        written.map(|path| (plain_path(path), path.to_owned())).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// Fills in the images that the map uses and that are not here yet.
    pub fn completed(mut self, mut image: impl FnMut(&str) -> Option<Arc<Raster>>) -> Self {
        for path in self.image_paths() {
            if self.images.get(&path).is_none() {
                self.images.replace(&path, image(&path));
            }
        }
        self
    }

    /// By content.
    pub fn is_same(&self, other: &Self) -> bool {
        self.project == other.project && self.map.has_same_bytes(&other.map) && self.changed_images(other).is_empty()
    }

    /// The paths of this map's images that `other` has with other pixels.
    pub fn changed_images(&self, other: &Self) -> Vec<String> {
        let differs = |path: &String| self.images.get(path).zip(other.images.get(path)).is_some_and(|(a, b)| a != b);
        self.image_paths().into_iter().filter(differs).collect()
    }
}
