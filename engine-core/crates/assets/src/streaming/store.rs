//! The terrain images under one root, by the paths that a map writes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use engine_base::sync::lock;

use super::lazy_raster::LazyRaster;
use super::shared::Shared;
use super::summary::Detail;
use super::summary_cache::SummaryCache;
use crate::error::AssetError;
use crate::load_mode::{LoadMode, LoadProgress};
use crate::locator::Locator;
use crate::raster::Raster;

pub struct RasterStore {
    shared: Arc<Shared>,
    images: Mutex<HashMap<String, Arc<LazyRaster>>>,
}

impl RasterStore {
    pub fn new(locator: Arc<Locator>) -> Self {
        Self { shared: Arc::new(Shared::new(locator)), images: Mutex::default() }
    }

    /// Has summaries kept under a folder from now on.
    pub fn keep_summaries_in(&self, folder: PathBuf) {
        self.shared.summaries.get_or_init(|| SummaryCache::new(folder, &self.shared.locator.root));
    }

    pub fn set_budget(&self, bytes: usize) {
        lock(&self.shared.recent).budget = bytes;
    }

    /// The image at a path. This does not look for its file.
    pub fn get(&self, written: &str) -> Arc<LazyRaster> {
        let mut images = lock(&self.images);
        if let Some(known) = images.get(written) {
            return known.clone();
        }
        images.entry(written.to_owned()).or_insert(LazyRaster::in_file(written, &self.shared)).clone()
    }

    /// A counter that goes up whenever something of an image has been read.
    pub fn arrivals(&self) -> u64 {
        self.shared.arrivals.load(Ordering::SeqCst)
    }

    /// A counter that goes up whenever an image has turned out to be unreadable, or has been replaced.
    pub fn changes(&self) -> u64 {
        self.shared.changes.load(Ordering::SeqCst)
    }

    pub fn progress(&self) -> LoadProgress {
        self.shared.workers.progress()
    }

    /// The images whose pixels are all in memory, with their paths.
    pub fn resident(&self) -> Vec<(String, Arc<Raster>)> {
        let images = lock(&self.images);
        let with_path = |(path, image): (&String, &Arc<LazyRaster>)| {
            image.resident(Detail::Full).map(|pixels| (path.clone(), pixels))
        };
        images.iter().filter_map(with_path).collect()
    }

    /// The files that have been read as terrain images without a fault.
    pub fn readable_files(&self) -> Vec<PathBuf> {
        let images = lock(&self.images);
        let readable = images.values().filter(|image| matches!(image.known(), Some(Ok(_))));
        readable.filter_map(|image| Some(image.seen()?.0)).collect()
    }

    /// Lets go of the pixels that are kept only for having been used lately.
    pub fn release_unused(&self) {
        lock(&self.shared.recent).clear();
    }

    pub fn forget_missing(&self) {
        lock(&self.images).retain(|_, image| !matches!(image.known(), Some(Err(AssetError::Missing { .. }))));
    }

    /// Replaces each image whose file has changed, and gives the outcome for each.
    pub fn refresh(&self) -> Vec<Result<PathBuf, AssetError>> {
        let images = lock(&self.images).clone();
        let mut outcomes = Vec::new();
        for (written, old) in images.into_iter().filter(|(_, image)| image.known().is_some()) {
            let Ok(file) = self.shared.locator.locate(&written) else { continue };
            let now = (file.clone(), self.shared.locator.stamp(&file));
            let seen = old.seen();
            if seen.as_ref() == Some(&now) {
                continue;
            }
            let (new, outcome) = self.replacement(&written, &old, &file);
            new.set_seen(Some(now));
            lock(&self.images).insert(written, new);
            self.shared.note_change();
            // The locator reports a file that it has newly found.
            if outcome.is_err() || seen.is_some_and(|(before, _)| before == file) {
                outcomes.push(outcome);
            }
        }
        outcomes
    }

    /// An image that is in use is read at once, and keeps its last good pixels if that fails.
    fn replacement(
        &self,
        written: &str,
        old: &LazyRaster,
        file: &Path,
    ) -> (Arc<LazyRaster>, Result<PathBuf, AssetError>) {
        let new = LazyRaster::in_file(written, &self.shared);
        let failure = match old.held() {
            Some(last_good) => match new.pixels(LoadMode::Wait) {
                Some(Err(error)) => return (LazyRaster::in_memory(last_good), Err(error)),
                Some(Ok(_)) | None => None,
            },
            None => new.outline(LoadMode::Wait).and_then(Result::err),
        };
        (new, failure.map_or_else(|| Ok(file.to_owned()), Err))
    }
}
