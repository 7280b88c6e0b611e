//! All that the renderer is told about one zone's ground.

use std::sync::{Arc, LazyLock};

use engine_assets::{LoadMode, Raster};
use engine_map::Zone;
use glam::{DAffine3, DVec2, UVec2, Vec3Swizzles};
use image::ColorType;

use super::{Batch, Shape};
use crate::level::ground::LevelGroundExt;
use crate::level::{Level, LevelExt};
use crate::terrain::look::{Layer, Look};
use crate::terrain::relief::{self, Chunk};
use crate::terrain::{Ground, UnknownGround};

#[derive(Clone)]
pub struct GroundScene {
    /// Shared by every state of one zone, so that the renderer can keep its textures and replace only some tiles.
    pub lineage: Arc<()>,
    pub ground: Ground,
    /// Where its zone's centre is, which makes textures run on across borders.
    pub centre: DVec2,
    /// The LimTex, or a stand-in that blocks nothing.
    pub heights: Arc<Raster>,
    pub paint: Option<Arc<Raster>>,
    /// Why it is drawn without its paint.
    pub unknown_paint: Option<UnknownGround>,
    /// Red where a player can get to, for the overlay that shows that.
    pub reached: Option<Arc<Raster>>,
    /// None where a model is drawn instead.
    pub chunks: Vec<Chunk>,
    pub look: Look,
    ground_tex: Option<Arc<Raster>>,
}

impl GroundScene {
    /// Gives the old batch if nothing has changed, and else takes from it whatever still fits.
    pub(super) fn batch(
        level: &Level,
        zone: &Zone,
        ground: &Ground,
        old: Option<&Arc<Batch>>,
        load_mode: LoadMode,
    ) -> Arc<Batch> {
        static FLAT: LazyLock<Arc<Raster>> =
            LazyLock::new(|| Arc::new(Raster::from_fn(UVec2::splat(2), ColorType::Rgb8, |_| [0; 4])));
        let centre = zone.centre().xz();
        let (ground_tex, unknown_paint) = match level.paint(zone, load_mode).filter(|_| ground.surface.is_none()) {
            Some(Ok(image)) => (image, None),
            Some(Err(unknown)) => (None, Some(unknown)),
            None => (None, None),
        };
        let look = Look::new(ground_tex.as_ref().map(|_| Layer::painted(&level.project, &level.assets, load_mode)));
        let before = old.and_then(|batch| batch.ground.as_deref());
        let is_same = |it: &Self| {
            it.ground.is_same(ground)
                && it.centre == centre
                && it.look == look
                && it.unknown_paint == unknown_paint
                && is_same_image(&it.ground_tex, &ground_tex)
        };
        if let Some(old) = old.filter(|_| before.is_some_and(is_same)) {
            return old.clone();
        }
        let heights = relief::drawable(ground.lim_tex.as_ref().unwrap_or(&FLAT));
        let (batch, chunks) = match &ground.surface {
            Some(surface) => (Batch::single(Shape::still(surface.model.clone()), surface.matrix), Vec::new()),
            None => {
                let old = before.filter(|it| !it.chunks.is_empty()).map(|it| (&*it.heights, &it.chunks[..]));
                (Batch { bounds: ground.bounds, ..Batch::new(Vec::new(), Vec::new()) }, relief::chunks(&heights, old))
            }
        };
        let (lineage, paint) =
            (before.map(|it| it.lineage.clone()).unwrap_or_default(), ground_tex.as_ref().map(relief::drawable));
        let scene = Self {
            lineage,
            ground: ground.clone(),
            centre,
            heights,
            paint,
            unknown_paint,
            reached: None,
            chunks,
            look,
            ground_tex,
        };
        Arc::new(Batch { ground: Some(Arc::new(scene)), ..batch })
    }

    /// Whether it was made from the images that the level has now.
    pub(super) fn has_images_of(&self, level: &Level, zone: &Zone) -> bool {
        let path = zone.terrain().and_then(|terrain| terrain.lim_tex.as_ref());
        is_same_image(&path.and_then(|path| level.image(path, LoadMode::Background)?.ok()), &self.ground.lim_tex)
            && is_same_image(&level.ground_tex(zone, LoadMode::Background), &self.ground_tex)
    }

    /// The heights of no red and of full red in `heights`.
    pub fn height_range(&self) -> [f64; 2] {
        if self.ground.lim_tex.is_some() { self.ground.height_range } else { [0.0; 2] }
    }

    /// From a pixel of `heights` and its red, from 0 to 1, as X, Z and Y, to the zone's own space.
    pub fn image_to_zone(&self) -> DAffine3 {
        let (footprint, [low, high]) = (self.ground.footprint, self.height_range());
        let cell = footprint.size() / self.heights.cells().as_dvec2();
        DAffine3::from_translation(footprint.min.extend(low).xzy())
            * DAffine3::from_scale(cell.extend(high - low).xzy())
    }
}

/// It never changes, so it equals only itself.
impl PartialEq for GroundScene {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

fn is_same_image(left: &Option<Arc<Raster>>, right: &Option<Arc<Raster>>) -> bool {
    left.as_ref().map(Arc::as_ptr) == right.as_ref().map(Arc::as_ptr)
}
