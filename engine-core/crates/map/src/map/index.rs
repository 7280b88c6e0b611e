//! Finding zones and objects without visiting them all.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::zone::ZoneExt;
use super::{ObjectId, Page, Zone, ZoneId};

/// Places in the list of zones.
pub(super) struct ZoneLookup {
    by_id: HashMap<ZoneId, usize>,
    by_number: HashMap<u32, usize>,
}

impl ZoneLookup {
    pub fn new(zones: &[Arc<Zone>]) -> Self {
        let places = zones.iter().enumerate();
        Self {
            by_id: places.clone().map(|(index, zone)| (zone.id(), index)).collect(),
            // Backwards, so that the first of two zones with one number wins.
            by_number: places.rev().filter_map(|(index, zone)| Some((zone.number()?, index))).collect(),
        }
    }

    pub fn by_id(&self, id: ZoneId) -> Option<usize> {
        self.by_id.get(&id).copied()
    }

    pub fn by_number(&self, number: u32) -> Option<usize> {
        self.by_number.get(&number).copied()
    }
}

const CHUNK: usize = 4096;

/// The zone that each object was last seen in. It is held in shared chunks to keep snapshots cheap.
/// Entries of removed objects stay, and are harmless: their zone no longer finds them.
#[derive(Clone, Default)]
pub(super) struct ZoneOfObject(Arc<Vec<Arc<[ZoneId; CHUNK]>>>);

impl ZoneOfObject {
    pub fn new(zones: &[Arc<Zone>]) -> Self {
        let mut index = Self::default();
        for zone in zones {
            zone.pages().iter().for_each(|page| index.record(page, zone.id()));
        }
        index
    }

    #[inline]
    pub fn get(&self, id: ObjectId) -> Option<ZoneId> {
        Some(self.0.get(id.0 as usize / CHUNK)?[id.0 as usize % CHUNK])
    }

    pub fn record(&mut self, page: &Page, zone: ZoneId) {
        let (first, last) = (page.id_range.start().0 as usize, page.id_range.end().0 as usize);
        if last + 1 == first + page.ids.len() {
            self.record_run(first..last + 1, zone);
        } else {
            let runs = page.ids.chunk_by(|left, right| left.0 + 1 == right.0);
            runs.for_each(|run| self.record_run(run[0].0 as usize..run[0].0 as usize + run.len(), zone));
        }
    }

    fn record_run(&mut self, mut ids: Range<usize>, zone: ZoneId) {
        while !ids.is_empty() {
            let (chunk, first) = (ids.start / CHUNK, ids.start % CHUNK);
            let places = first..CHUNK.min(first + ids.len());
            ids.start += places.len();
            if self.0.get(chunk).is_none_or(|known| known[places.clone()].iter().any(|it| *it != zone)) {
                let chunks = Arc::make_mut(&mut self.0);
                chunks.resize_with(chunks.len().max(chunk + 1), || Arc::new([zone; CHUNK]));
                Arc::make_mut(&mut chunks[chunk])[places].fill(zone);
            }
        }
    }
}
