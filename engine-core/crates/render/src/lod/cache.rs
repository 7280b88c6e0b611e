//! What stands in for each model from afar. It is made when the model is first seen small.

use std::sync::{Arc, OnceLock};

use engine_assets::Model;

use super::silhouette::Silhouettes;
use super::simplify::{self, Simplified};
use crate::arc_cache::ArcCache;

/// A model is not simplified until it may be off by this share of its radius.
const MIN_RELATIVE_ERROR: f32 = 1.0 / 2000.0;

/// The share of the picture's height below which an artist's first coarser level is drawn. Each next one takes over at
/// half the size of the one before.
const FIRST_LEVEL_SHARE: f32 = 0.2;

/// The simplified meshes and the silhouettes of one model.
pub struct ModelLods {
    is_ground: bool,
    levels: OnceLock<Vec<Simplified>>,
    silhouettes: OnceLock<Silhouettes>,
}

impl ModelLods {
    /// The coarsest level that is off by no more than `max_error`. The model itself is level 0.
    pub fn level_within(&self, model: &Model, radius: f32, max_error: f32) -> usize {
        if max_error <= radius * MIN_RELATIVE_ERROR {
            return 0;
        }
        let levels = self.levels.get_or_init(|| simplify::levels(model, self.is_ground));
        levels.partition_point(|level| level.error <= max_error)
    }

    /// The level for a model that fills a share of the picture's height, if its artist has made levels. Those of a
    /// ground are passed over, since their edges need not meet its neighbours'.
    #[inline]
    pub fn artists_level(&self, model: &Model, share: impl FnOnce() -> f32) -> Option<usize> {
        let count = model.contents.lods.len();
        (count > 0 && !self.is_ground).then(|| ((FIRST_LEVEL_SHARE / share()).log2().ceil() as usize).min(count))
    }

    /// The mesh of a level that [`ModelLods::artists_level`] or [`ModelLods::level_within`] gave.
    pub fn model_at<'a>(&'a self, model: &'a Arc<Model>, level: usize) -> &'a Arc<Model> {
        match self.levels.get() {
            None if level > 0 => &model.contents.lods[level - 1],
            Some(levels) if level > 0 => &levels[level - 1].model,
            _ => model,
        }
    }

    pub fn silhouettes(&self, model: &Model) -> &Silhouettes {
        self.silhouettes.get_or_init(|| Silhouettes::of(model))
    }
}

/// The levels of detail of every model. One that serves as ground is simplified in another way.
#[derive(Default)]
pub struct LodCache {
    of_objects: ArcCache<Model, Arc<ModelLods>>,
    of_grounds: ArcCache<Model, Arc<ModelLods>>,
}

impl LodCache {
    pub fn of(&mut self, model: &Arc<Model>, is_ground: bool) -> Arc<ModelLods> {
        let cache = if is_ground { &mut self.of_grounds } else { &mut self.of_objects };
        let new = || Arc::new(ModelLods { is_ground, levels: OnceLock::new(), silhouettes: OnceLock::new() });
        cache.get_or_insert_with(model, new).clone()
    }

    pub fn free_unused(&mut self) {
        self.of_objects.free_unused();
        self.of_grounds.free_unused();
    }
}
