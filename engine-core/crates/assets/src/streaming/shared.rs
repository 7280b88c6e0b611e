//! What all the images of one store have in common: their budget, their workers and their cache.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::recent::Recent;
use super::summary_cache::SummaryCache;
use super::workers::Workers;
use crate::cache::Loaded;
use crate::locator::Locator;
use crate::raster::Raster;

/// How many bytes of pixels are kept for having been used lately, besides those that are leased.
const BUDGET: usize = 96 << 20;

pub(super) struct Shared {
    pub locator: Arc<Locator>,
    pub recent: Mutex<Recent<Slot>>,
    pub workers: Workers,
    pub summaries: OnceLock<SummaryCache>,
    pub arrivals: AtomicU64,
    pub changes: AtomicU64,
}

impl Shared {
    pub fn new(locator: Arc<Locator>) -> Self {
        Self {
            locator,
            recent: Mutex::new(Recent::new(BUDGET)),
            workers: Workers::default(),
            summaries: OnceLock::new(),
            arrivals: AtomicU64::new(0),
            changes: AtomicU64::new(0),
        }
    }

    pub fn note_arrival(&self) {
        self.arrivals.fetch_add(1, Ordering::SeqCst);
    }

    pub fn note_change(&self) {
        self.changes.fetch_add(1, Ordering::SeqCst);
    }
}

/// Where the pixels of one level of detail arrive, with how many bytes they take.
#[derive(Default)]
pub(super) struct Slot {
    pub loaded: OnceLock<(Loaded<Raster>, usize)>,
    pub is_asked: AtomicBool,
}
