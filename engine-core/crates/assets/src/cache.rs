//! The cache for assets of one kind: each file is loaded once, by whichever thread asks first.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use engine_base::content_hash::FileStamp;
use engine_base::sync::lock;

use crate::error::AssetError;
use crate::load::{LoadError, catching_panics};
use crate::locator::Locator;

/// A shared asset, or why it could not be loaded.
pub type Loaded<T> = Result<Arc<T>, AssetError>;

/// The files that an asset was loaded from, and those that it looked for in vain.
#[derive(Clone)]
pub struct Dependencies {
    locator: Arc<Locator>,
    stamps: Vec<(PathBuf, FileStamp)>,
    /// The spellings of each name that no file had.
    pub missing: Vec<Vec<String>>,
}

impl Dependencies {
    /// Records a file. Call this before reading it, so that a write during the read is noticed later.
    pub fn record(&mut self, path: &Path) {
        self.stamps.push((path.to_owned(), self.locator.stamp(path)));
    }

    /// Whether any recorded file has changed on disk.
    pub fn have_changed(&self) -> bool {
        self.stamps.iter().any(|(path, stamp)| *stamp != self.locator.stamp(path))
    }
}

struct Entry<T> {
    loaded: Loaded<T>,
    dependencies: Dependencies,
}

/// Reads the asset at a path with some options, recording any other file that it uses.
pub type Loader<'a, T, O> = &'a dyn Fn(&Path, &O, &RefCell<Dependencies>) -> Result<Arc<T>, LoadError>;

/// Holds an entry once it has loaded. It is shared, so that a thread can wait on it without holding the cache's lock.
type Slot<T> = Arc<OnceLock<Entry<T>>>;

/// Assets of one kind, by the canonical paths of their files and the options that they were loaded with. A failure is
/// kept too, so that it is not tried again.
pub struct Cache<T, O> {
    locator: Arc<Locator>,
    slots: Mutex<HashMap<(PathBuf, O), Slot<T>>>,
}

impl<T, O: Clone + Eq + Hash> Cache<T, O> {
    pub fn new(locator: &Arc<Locator>) -> Self {
        Self { locator: locator.clone(), slots: Mutex::default() }
    }

    /// Waits for the asset, loading it unless another thread is.
    pub fn get(&self, path: &Path, options: &O, loader: Loader<'_, T, O>) -> Loaded<T> {
        let slot = lock(&self.slots).entry((path.to_owned(), options.clone())).or_default().clone();
        slot.get_or_init(|| load(&self.locator, path, options, loader)).loaded.clone()
    }

    /// Whether [`Cache::get`] would answer without waiting.
    pub fn is_ready(&self, path: &Path, options: &O) -> bool {
        lock(&self.slots).get(&(path.to_owned(), options.clone())).is_some_and(|slot| slot.get().is_some())
    }

    /// Forgets the assets that are no longer used. `is_used` is asked once for each, with the options it was loaded with.
    pub fn release_unused(&self, mut is_used: impl FnMut(&Arc<T>, &O) -> bool) {
        lock(&self.slots).retain(|(_, options), slot| match slot.get() {
            Some(Entry { loaded: Ok(asset), .. }) => is_used(asset, options),
            _ => true,
        });
    }

    /// The size of each asset that it holds.
    pub fn sizes(&self, size: impl Fn(&T) -> usize) -> Vec<usize> {
        let mut sizes = Vec::new();
        for slot in lock(&self.slots).values() {
            if let Some(Entry { loaded: Ok(asset), .. }) = slot.get() {
                sizes.push(size(asset));
            }
        }
        sizes
    }

    /// Loads again each asset that `is_stale`. One that no longer loads keeps its last good version.
    /// Gives the outcome for each.
    pub fn reload(
        &self,
        is_stale: impl Fn(&Path, &Dependencies) -> bool,
        loader: Loader<'_, T, O>,
    ) -> Vec<Result<PathBuf, AssetError>> {
        // A copy, so that other threads are not held up while files are read.
        let slots = lock(&self.slots).clone();
        let mut outcomes = Vec::new();
        for ((path, options), slot) in slots {
            let Some(old) = slot.get() else { continue };
            if !is_stale(&path, &old.dependencies) {
                continue;
            }
            let mut new = load(&self.locator, &path, &options, loader);
            outcomes.push(match &new.loaded {
                Ok(_) => Ok(path.clone()),
                Err(error) => Err(error.clone()),
            });
            if new.loaded.is_err() && old.loaded.is_ok() {
                new.loaded = old.loaded.clone();
            }
            lock(&self.slots).insert((path, options), Arc::new(OnceLock::from(new)));
        }
        outcomes
    }
}

fn load<T, O>(locator: &Arc<Locator>, path: &Path, options: &O, loader: Loader<'_, T, O>) -> Entry<T> {
    let dependencies = RefCell::new(Dependencies { locator: locator.clone(), stamps: Vec::new(), missing: Vec::new() });
    dependencies.borrow_mut().record(path);
    let result = catching_panics(|| loader(path, options, &dependencies));
    let loaded = result.map_err(|cause| AssetError::bad(path, cause));
    Entry { loaded, dependencies: dependencies.into_inner() }
}
