//! Terrain images that have been made or edited, and that stand in for their files.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_assets::Raster;
use engine_base::path_spelling::plain_path;

/// A clone is a cheap snapshot.
#[derive(Clone, Default)]
pub struct Images(Arc<BTreeMap<String, (String, Arc<Raster>)>>);

impl Images {
    /// By a path as a map would write it.
    pub fn get(&self, path: &str) -> Option<&Arc<Raster>> {
        Some(&self.0).filter(|all| !all.is_empty())?.get(&plain_path(path)).map(|(_, image)| image)
    }

    /// `None` leaves the path to its file. Gives what was there.
    pub fn replace(&mut self, path: &str, image: Option<Arc<Raster>>) -> Option<Arc<Raster>> {
        let all = Arc::make_mut(&mut self.0);
        let old = match image {
            Some(image) => all.insert(plain_path(path), (path.to_owned(), image)),
            None => all.remove(&plain_path(path)),
        };
        old.map(|(_, image)| image)
    }

    /// Those that are not the very ones in `other`, with their paths.
    pub fn changed_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a str, &'a Arc<Raster>)> {
        let differs = |(key, (_, image)): &(&String, &(_, Arc<Raster>))| {
            other.0.get(*key).is_none_or(|(_, old)| !Arc::ptr_eq(old, image))
        };
        self.0.iter().filter(differs).map(|(_, (path, image))| (path.as_str(), image))
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, &Arc<Raster>)> {
        self.0.values().map(|(path, image)| (path.as_str(), image))
    }

    /// False if either has been changed since one was cloned from the other.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
