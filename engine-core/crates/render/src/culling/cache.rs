//! What culling makes from models and batches, and keeps for as long as those live.

use std::sync::Arc;

use engine_level::scene::Batch;

use super::canopy::Canopy;
use super::colliders::ColliderModels;
use crate::arc_cache::ArcCache;
use crate::lod::LodCache;

#[derive(Default)]
pub struct CullCache {
    pub(super) lods: LodCache,
    pub(super) colliders: ColliderModels,
    canopies: ArcCache<Batch, Option<Arc<Canopy>>>,
}

impl CullCache {
    pub fn free_unused(&mut self) {
        // Colliders go first, since they have levels of detail of their own.
        self.colliders.free_unused();
        self.lods.free_unused();
        self.canopies.free_unused();
    }

    pub(super) fn canopy_of(&mut self, batch: &Arc<Batch>) -> Option<Arc<Canopy>> {
        self.canopies.get_or_insert_with(batch, || Canopy::of(batch, &mut self.lods).map(Arc::new)).clone()
    }
}
