//! Terrain images that have been made or edited, and that stand in for their files.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use engine_assets::Raster;
use engine_assets::streaming::LazyRaster;
use engine_base::path_spelling::folded_path;

/// The edited images of a level, under any spelling of their paths. A clone is a cheap snapshot.
#[derive(Clone, Default)]
pub struct Images(Arc<BTreeMap<String, EditedImage>>);

#[derive(Clone)]
struct EditedImage {
    /// Its path as the map writes it.
    path: String,
    image: Arc<Raster>,
    /// The same pixels, in the form that scenes hold.
    lazy: Arc<LazyRaster>,
}

impl Images {
    /// The image for a path as a map would write it.
    pub fn get(&self, path: &str) -> Option<&Arc<Raster>> {
        self.find(path).map(|edited| &edited.image)
    }

    pub(crate) fn lazy(&self, path: &str) -> Option<&Arc<LazyRaster>> {
        self.find(path).map(|edited| &edited.lazy)
    }

    fn find(&self, path: &str) -> Option<&EditedImage> {
        // Most levels have none, and spelling the path plainly allocates.
        if self.0.is_empty() {
            return None;
        }
        self.0.get(&folded_path(path))
    }

    /// Sets the image for a path, and gives what was there. `None` leaves the path to its file.
    pub fn replace(&mut self, path: &str, image: Option<Arc<Raster>>) -> Option<Arc<Raster>> {
        let all = Arc::make_mut(&mut self.0);
        let old = match image {
            Some(image) => {
                let lazy = LazyRaster::in_memory(image.clone());
                all.insert(folded_path(path), EditedImage { path: path.to_owned(), image, lazy })
            }
            None => all.remove(&folded_path(path)),
        };
        old.map(|edited| edited.image)
    }

    /// The images that are not the very ones in `other`, with their paths.
    pub fn changed_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a str, &'a Arc<Raster>)> {
        self.0
            .iter()
            .filter(|(key, new)| other.0.get(*key).is_none_or(|old| !Arc::ptr_eq(&old.image, &new.image)))
            .map(|(_, edited)| (edited.path.as_str(), &edited.image))
    }

    /// The plain paths of the images that either lacks, or has others for.
    pub fn differing_paths(&self, other: &Self) -> BTreeSet<String> {
        if self.is_same(other) {
            return BTreeSet::new();
        }
        self.changed_from(other).chain(other.changed_from(self)).map(|(path, _)| folded_path(path)).collect()
    }

    /// Every image, with its path.
    pub fn all(&self) -> impl Iterator<Item = (&str, &Arc<Raster>)> {
        self.0.values().map(|edited| (edited.path.as_str(), &edited.image))
    }

    /// Whether one is a clone of the other, and neither has been changed since.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
