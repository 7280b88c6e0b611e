//! All that the renderer is told about one zone's ground.

use std::sync::{Arc, LazyLock};

use engine_assets::{LoadMode, Raster};
use engine_map::Zone;
use glam::{DAffine3, DVec2, UVec2, Vec3Swizzles};
use image::ColorType;

use crate::level::ground::LevelGroundExt;
use crate::level::{Level, LevelExt};
use crate::terrain::material::{GroundMaterial, Layer};
use crate::terrain::relief::{self, Chunk};
use crate::terrain::{Ground, UnknownGround};

/// The heights of a ground that has no LimTex. It blocks nothing.
static FLAT: LazyLock<Arc<Raster>> =
    LazyLock::new(|| Arc::new(Raster::from_fn(UVec2::splat(2), ColorType::Rgb8, |_| [0; 4])));

/// One state of a zone's ground, ready to draw.
#[derive(Clone)]
pub struct GroundScene {
    /// Every state of one zone shares this, so that the renderer can keep its textures and replace only some tiles.
    pub identity: Arc<()>,
    pub ground: Ground,
    /// Where its zone's centre is, which makes textures run on across borders.
    pub centre: DVec2,
    /// The LimTex at a size that can be drawn, or a flat stand-in.
    pub heights: Arc<Raster>,
    /// The GroundTex at a size that can be drawn.
    pub paint: Option<Arc<Raster>>,
    /// Why it is drawn without its paint.
    pub unknown_paint: Option<UnknownGround>,
    /// An image that is red where a player can get to, for the overlay that shows that.
    pub reached: Option<Arc<Raster>>,
    /// The chunks of `heights`. There are none where a model is drawn instead.
    pub chunks: Vec<Chunk>,
    pub material: GroundMaterial,
    /// The image that `paint` was made from.
    ground_tex: Option<Arc<Raster>>,
}

impl GroundScene {
    /// Gives `old` itself if nothing has changed, and else takes from it whatever still fits.
    pub(super) fn build(
        level: &Level,
        zone: &Zone,
        ground: &Ground,
        old: Option<&Arc<Self>>,
        load_mode: LoadMode,
    ) -> Arc<Self> {
        let centre = zone.centre().xz();
        let has_model = ground.surface.is_some();
        let (ground_tex, unknown_paint) = match level.paint(zone, load_mode) {
            // A model has its own materials.
            _ if has_model => (None, None),
            Some(Ok(image)) => (image, None),
            Some(Err(unknown)) => (None, Some(unknown)),
            None => (None, None),
        };
        let material =
            GroundMaterial::new(ground_tex.as_ref().map(|_| Layer::painted(&level.project, &level.assets, load_mode)));
        if let Some(old) = old
            && old.ground.is_same(ground)
            && old.centre == centre
            && old.material == material
            && old.unknown_paint == unknown_paint
            && is_same_image(&old.ground_tex, &ground_tex)
        {
            return old.clone();
        }
        let heights = relief::drawable(ground.lim_tex.as_ref().unwrap_or(&FLAT));
        let chunks = match old {
            _ if has_model => Vec::new(),
            Some(old) if !old.chunks.is_empty() => relief::chunks(&heights, Some((&old.heights, &old.chunks))),
            _ => relief::chunks(&heights, None),
        };
        Arc::new(Self {
            identity: old.map(|old| old.identity.clone()).unwrap_or_default(),
            ground: ground.clone(),
            centre,
            heights,
            paint: ground_tex.as_ref().map(relief::drawable),
            unknown_paint,
            reached: None,
            chunks,
            material,
            ground_tex,
        })
    }

    /// Whether it was made from the images that the level has now.
    pub(super) fn has_images_of(&self, level: &Level, zone: &Zone) -> bool {
        let path = zone.terrain().and_then(|terrain| terrain.lim_tex.as_ref());
        let lim_tex = path.and_then(|path| level.image(path, LoadMode::Background)?.ok());
        is_same_image(&lim_tex, &self.ground.lim_tex)
            && is_same_image(&level.ground_tex(zone, LoadMode::Background), &self.ground_tex)
    }

    /// The heights of no red and of full red in `heights`.
    pub fn height_range(&self) -> [f64; 2] {
        if self.ground.lim_tex.is_some() { self.ground.height_range } else { [0.0; 2] }
    }

    /// The matrix to the zone's own space, from a pixel of `heights` as X and Z, and its red, from 0 to 1, as Y.
    pub fn image_to_zone(&self) -> DAffine3 {
        let footprint = self.ground.footprint;
        let [low, high] = self.height_range();
        let cell = footprint.size() / self.heights.cells().as_dvec2();
        DAffine3::from_translation(footprint.min.extend(low).xzy())
            * DAffine3::from_scale(cell.extend(high - low).xzy())
    }
}

/// A ground scene never changes, so it equals only itself.
impl PartialEq for GroundScene {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

fn is_same_image(left: &Option<Arc<Raster>>, right: &Option<Arc<Raster>>) -> bool {
    left.as_ref().map(Arc::as_ptr) == right.as_ref().map(Arc::as_ptr)
}
