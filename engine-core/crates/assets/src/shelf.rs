//! Holds the assets of one kind: each file is loaded once, by whichever thread asks first.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use engine_base::content_hash::FileStamp;

use super::{AssetError, lock};

pub type Loaded<T> = Result<Arc<T>, AssetError>;

/// What a load looked at.
#[derive(Clone, Default)]
pub struct Sources {
    stamps: Vec<(PathBuf, FileStamp)>,
    /// The spellings of each name that no file had.
    pub unfound: Vec<Vec<String>>,
}

impl Sources {
    /// Call this before reading the file, so that a write during the read is noticed later.
    pub fn note(&mut self, path: &Path) {
        self.stamps.push((path.to_owned(), FileStamp::of(path)));
    }

    pub fn have_changed(&self) -> bool {
        self.stamps.iter().any(|(path, stamp)| *stamp != FileStamp::of(path))
    }
}

pub struct Entry<T> {
    pub loaded: Loaded<T>,
    pub sources: Sources,
}

/// Reads the asset at a path, noting any other file that it uses.
pub type Loader<'a, T> = &'a dyn Fn(&Path, &RefCell<Sources>) -> Result<T, String>;

/// Shared, so that a thread can wait on it without holding up the others.
type Slot<T> = Arc<OnceLock<Arc<Entry<T>>>>;

pub struct Shelf<T>(Mutex<HashMap<PathBuf, Slot<T>>>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Shelf<T> {
    /// Waits for the asset, loading it unless another thread is.
    pub fn get(&self, path: &Path, loader: Loader<'_, T>) -> Arc<Entry<T>> {
        let slot = lock(&self.0).entry(path.to_owned()).or_default().clone();
        slot.get_or_init(|| Arc::new(load(path, loader))).clone()
    }

    /// The asset if it has been loaded.
    pub fn peek(&self, path: &Path) -> Option<Arc<Entry<T>>> {
        lock(&self.0).get(path)?.get().cloned()
    }

    /// Forgets the assets that nothing else holds.
    pub fn release_unused(&self) {
        let is_unused = |entry: &Arc<Entry<T>>| entry.loaded.as_ref().is_ok_and(|asset| Arc::strong_count(asset) == 1);
        lock(&self.0).retain(|_, slot| !slot.get().is_some_and(is_unused));
    }

    /// How many assets it holds, and the sum of their sizes.
    pub fn weigh(&self, size: impl Fn(&T) -> usize) -> (usize, usize) {
        let sizes: Vec<_> =
            lock(&self.0).values().filter_map(|slot| Some(size(slot.get()?.loaded.as_ref().ok()?))).collect();
        (sizes.len(), sizes.iter().sum())
    }

    /// Loads again each asset that `is_stale`. One that no longer loads keeps its last good version.
    /// Gives the outcome for each.
    pub fn reload(
        &self,
        is_stale: impl Fn(&Path, &Sources) -> bool,
        loader: Loader<'_, T>,
    ) -> Vec<Result<PathBuf, AssetError>> {
        let entries: Vec<_> =
            lock(&self.0).iter().filter_map(|(path, it)| Some((path.clone(), it.get()?.clone()))).collect();
        let reload = |(path, old): (PathBuf, Arc<Entry<T>>)| {
            let mut new = load(&path, loader);
            let outcome = new.loaded.as_ref().map(|_| path.clone()).map_err(Clone::clone);
            if new.loaded.is_err() && old.loaded.is_ok() {
                new.loaded = old.loaded.clone();
            }
            lock(&self.0).insert(path, Arc::new(OnceLock::from(Arc::new(new))));
            outcome
        };
        entries.into_iter().filter(|(path, entry)| is_stale(path, &entry.sources)).map(reload).collect()
    }
}

fn load<T>(path: &Path, loader: Loader<'_, T>) -> Entry<T> {
    let sources = RefCell::new(Sources::default());
    sources.borrow_mut().note(path);
    let result = guarded(|| loader(path, &sources));
    let loaded = result.map(Arc::new).map_err(|cause| AssetError::Bad { path: path.to_owned(), cause });
    Entry { loaded, sources: sources.into_inner() }
}

/// Image and glTF decoders are other people's code, fed with anybody's files.
pub(super) fn guarded<T>(decode: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err("the file is damaged in a way that its decoder did not expect".to_owned()))
}
