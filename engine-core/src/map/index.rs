//! Finding zones and objects without visiting them all.

use std::sync::Arc;

use foldhash::HashMap;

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
        for run in page.ids.chunk_by(|left, right| left.0 as usize / CHUNK == right.0 as usize / CHUNK) {
            let chunk = run[0].0 as usize / CHUNK;
            if chunk >= self.0.len() || run.iter().any(|id| self.0[chunk][id.0 as usize % CHUNK] != zone) {
                let chunks = Arc::make_mut(&mut self.0);
                chunks.resize_with(chunks.len().max(chunk + 1), || Arc::new([zone; CHUNK]));
                let chunk = Arc::make_mut(&mut chunks[chunk]);
                run.iter().for_each(|id| chunk[id.0 as usize % CHUNK] = zone);
            }
        }
    }
}
