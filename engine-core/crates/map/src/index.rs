//! Finding zones and objects without visiting them all.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use crate::ids::{ObjectId, ZoneId};
use crate::page::Page;
use crate::zone::{Zone, ZoneExt};

/// The index of each zone in the list of zones, by its id and by its number.
pub(crate) struct ZoneLookup {
    by_id: HashMap<ZoneId, usize>,
    by_number: HashMap<u32, usize>,
}

impl ZoneLookup {
    pub fn new(zones: &[Arc<Zone>]) -> Self {
        let indexed = zones.iter().enumerate();
        Self {
            by_id: indexed.clone().map(|(index, zone)| (zone.id(), index)).collect(),
            // Backwards, so that the first of two zones with one number wins.
            by_number: indexed.rev().filter_map(|(index, zone)| Some((zone.number()?, index))).collect(),
        }
    }

    pub fn by_id(&self, id: ZoneId) -> Option<usize> {
        self.by_id.get(&id).copied()
    }

    pub fn by_number(&self, number: u32) -> Option<usize> {
        self.by_number.get(&number).copied()
    }
}

/// How many objects share one chunk of [`ZoneOfObject`].
const CHUNK: usize = 4096;

/// The zone that each object was last seen in. It is held in shared chunks to keep snapshots cheap.
/// Entries of removed objects stay, and are harmless: their zone no longer finds them.
#[derive(Clone, Default)]
pub(crate) struct ZoneOfObject(Arc<Vec<Arc<[ZoneId; CHUNK]>>>);

impl ZoneOfObject {
    pub fn new(zones: &[Arc<Zone>]) -> Self {
        let mut index = Self::default();
        for zone in zones {
            for page in zone.pages() {
                index.record(page, zone.id());
            }
        }
        index
    }

    #[inline]
    pub fn get(&self, id: ObjectId) -> Option<ZoneId> {
        Some(self.0.get(id.0 as usize / CHUNK)?[id.0 as usize % CHUNK])
    }

    /// Notes that a page's objects are in a zone.
    pub fn record(&mut self, page: &Page, zone: ZoneId) {
        let first = page.id_range.start().0 as usize;
        let last = page.id_range.end().0 as usize;
        if last + 1 == first + page.ids.len() {
            self.record_run(first..last + 1, zone);
        } else {
            for run in page.ids.chunk_by(|left, right| left.0 + 1 == right.0) {
                let start = run[0].0 as usize;
                self.record_run(start..start + run.len(), zone);
            }
        }
    }

    /// Notes the zone of consecutive ids. A shared chunk is copied only if that changes it.
    fn record_run(&mut self, mut ids: Range<usize>, zone: ZoneId) {
        while !ids.is_empty() {
            let chunk = ids.start / CHUNK;
            let first = ids.start % CHUNK;
            let slots = first..CHUNK.min(first + ids.len());
            ids.start += slots.len();
            if self.0.get(chunk).is_none_or(|known| known[slots.clone()].iter().any(|old| *old != zone)) {
                let chunks = Arc::make_mut(&mut self.0);
                chunks.resize_with(chunks.len().max(chunk + 1), || Arc::new([zone; CHUNK]));
                Arc::make_mut(&mut chunks[chunk])[slots].fill(zone);
            }
        }
    }
}
