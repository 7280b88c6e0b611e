//! All that the renderer is told about one zone's ground. It holds no pixels, and the renderer reads those that it needs.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_assets::streaming::LazyRaster;
use engine_assets::{Assets, Raster};
use engine_base::path_spelling::folded_path;
use engine_map::Zone;
use engine_map::prelude::*;
use engine_map::project::GroundSettings;
use glam::DVec3;

use crate::level::Level;
use crate::level::ground::LevelGroundExt;
use crate::terrain::paint::{Paint, PaintImage};
use crate::terrain::{GroundSource, UnknownGround};

/// One state of a zone's ground.
#[derive(Clone)]
pub struct GroundScene {
    /// Every state of one zone shares this, so that the renderer can keep its textures and replace only some tiles.
    pub identity: Arc<()>,
    pub ground: Arc<GroundSource>,
    /// Where its zone's centre is, which makes textures run on across borders.
    pub centre: DVec3,
    /// A model has its own materials, and so has none.
    pub paint: Paint<Arc<LazyRaster>>,
    /// Why it is drawn without some of its paint, as far as that had been found out when this was made.
    pub unknown_paint: Option<UnknownGround>,
    /// An image that is red where a player can get to, for the overlay that shows that.
    pub reached: Option<Arc<Raster>>,
    /// The height over its zone's centre that it is dug down to, for a look into a cellar.
    pub dug_to: Option<f64>,
    pub settings: Arc<GroundSettings>,
    /// Where the files that `settings` names are.
    pub assets: Arc<Assets>,
    /// The plain paths of the terrain's images.
    image_paths: Vec<String>,
}

impl GroundScene {
    /// Gives `old` itself if nothing has changed.
    pub(super) fn build(level: &Level, zone: &Zone, ground: &Arc<GroundSource>, old: Option<&Arc<Self>>) -> Arc<Self> {
        let paint = if ground.surface().is_some() { Paint::default() } else { level.paint_source(zone) };
        let failure = |own: &PaintImage<Arc<LazyRaster>>| {
            own.image.known()?.err().map(|error| UnknownGround::new(&own.role.property(), zone, error))
        };
        let new = Self {
            identity: old.map(|old| old.identity.clone()).unwrap_or_default(),
            ground: ground.clone(),
            centre: zone.centre(),
            unknown_paint: paint.images.iter().find_map(failure),
            paint,
            reached: None,
            dug_to: None,
            settings: level.project.ground.clone(),
            assets: level.assets.clone(),
            image_paths: zone.terrain().into_iter().flat_map(|terrain| terrain.images()).map(folded_path).collect(),
        };
        match old {
            Some(old) if old.looks_as(&new) => old.clone(),
            _ => Arc::new(new),
        }
    }

    fn looks_as(&self, other: &Self) -> bool {
        let [own_images, other_images] = [&self.paint.images, &other.paint.images];
        let is_same_image = |(own, other): (&PaintImage<Arc<LazyRaster>>, &PaintImage<Arc<LazyRaster>>)| {
            own.meaning == other.meaning && own.image.is_same(&other.image)
        };
        self.ground.is_same(&other.ground)
            && self.ground.bounds == other.ground.bounds
            && self.centre == other.centre
            && self.image_paths == other.image_paths
            && self.unknown_paint == other.unknown_paint
            && own_images.len() == other_images.len()
            && own_images.iter().zip(other_images).all(is_same_image)
            && Arc::ptr_eq(&self.assets, &other.assets)
            && (Arc::ptr_eq(&self.settings, &other.settings) || self.settings == other.settings)
    }

    /// Whether its zone uses any of some images, by their plain paths.
    pub(super) fn uses_any(&self, paths: &BTreeSet<String>) -> bool {
        self.image_paths.iter().any(|path| paths.contains(path))
    }

    /// Its images: the LimTex, the holes and then the paint.
    pub fn images(&self) -> impl Iterator<Item = &Arc<LazyRaster>> {
        let of_paint = self.paint.images.iter().map(|own| &own.image);
        self.ground.lim_tex.iter().chain(&self.ground.holes).chain(of_paint)
    }
}

/// A ground scene never changes, so it equals only itself.
impl PartialEq for GroundScene {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
