//! What a zone's ground is made of, without the pixels of its images.

use std::sync::Arc;

use engine_assets::streaming::{Detail, LazyRaster};
use engine_assets::{AssetError, LoadMode, Raster};
use engine_base::space::{Bounds, Footprint};
use engine_map::prelude::*;
use engine_map::{ImageRole, Zone};

use super::ground::{Ground, Surface};
use super::unknown::UnknownGround;

/// A ground that can be held for every zone of a large land. It gives no height: [`GroundSource::load`] does.
#[derive(Clone)]
pub struct GroundSource {
    pub footprint: Footprint,
    /// The heights of no red and of full red in the LimTex.
    pub height_range: [f64; 2],
    /// The box around what is drawn. Until the LimTex has been read once, it spans the whole range.
    pub bounds: Bounds,
    /// Why its heights are not known, as far as that had been found out when this was made.
    pub unknown: Option<Arc<UnknownGround>>,
    pub lim_tex: Option<Arc<LazyRaster>>,
    pub holes: Option<Arc<LazyRaster>>,
    /// The ground without its images.
    bare: Ground,
    zone_title: String,
    lacks_model: bool,
    has_exact_bounds: bool,
}

impl GroundSource {
    pub(crate) fn new(
        zone: &Zone,
        bare: Ground,
        lim_tex: Option<Arc<LazyRaster>>,
        holes: Option<Arc<LazyRaster>>,
        lacks_model: bool,
    ) -> Self {
        let outline = lim_tex.as_ref().map(|image| image.known());
        let mut source = Self {
            footprint: bare.footprint,
            height_range: bare.height_range,
            bounds: match &outline {
                Some(Some(Ok(outline))) => bare.bounds_with(outline.extremes),
                Some(None) => bare.bounds_with([0.0, 1.0]),
                Some(Some(Err(_))) | None => bare.bounds,
            },
            has_exact_bounds: !matches!(outline, Some(None)),
            unknown: None,
            zone_title: if lim_tex.is_some() || holes.is_some() { zone.title() } else { String::new() },
            lim_tex,
            holes,
            bare,
            lacks_model,
        };
        source.unknown =
            source.why_unknown([&source.lim_tex, &source.holes].map(|image| image.as_ref()?.known()?.err()));
        source
    }

    fn why_unknown(&self, errors: [Option<AssetError>; 2]) -> Option<Arc<UnknownGround>> {
        let first = [ImageRole::Heights, ImageRole::Holes]
            .into_iter()
            .zip(errors)
            .find_map(|(role, error)| Some((role, error?)));
        match first {
            Some((role, error)) => Some(Arc::new(UnknownGround::of_titled(&role.property(), &self.zone_title, error))),
            None => self.bare.unknown.clone(),
        }
    }

    pub fn surface(&self) -> Option<&Surface> {
        self.bare.surface.as_ref()
    }

    /// Whether nothing of it is known to be unreadable.
    pub fn is_sure(&self) -> bool {
        self.unknown.is_none() && !self.lacks_model
    }

    /// Whether its LimTex had been read when this was made, so that `bounds` is no higher than the ground.
    pub fn has_exact_bounds(&self) -> bool {
        self.has_exact_bounds
    }

    /// Whether one that was made now would have tighter bounds.
    pub fn has_outdated_bounds(&self) -> bool {
        !self.has_exact_bounds && self.lim_tex.as_ref().is_some_and(|image| image.known().is_some())
    }

    /// The ground, or `None` while its images load in the background.
    pub fn load(&self, load_mode: LoadMode) -> Option<Ground> {
        // Both are asked for before either is looked at, so that they load side by side.
        let [lim_tex, holes] = [&self.lim_tex, &self.holes].map(|image| match image {
            Some(image) => image.pixels(load_mode).map(Some),
            None => Some(None),
        });
        Some(self.with_images(lim_tex?, holes?))
    }

    /// The ground of the images that it has, each at any level of detail.
    pub fn with_images(
        &self,
        lim_tex: Option<Result<Arc<Raster>, AssetError>>,
        holes: Option<Result<Arc<Raster>, AssetError>>,
    ) -> Ground {
        let unknown = self.why_unknown([&lim_tex, &holes].map(|image| image.as_ref()?.as_ref().err().cloned()));
        Ground { holes: holes.and_then(Result::ok), unknown, ..self.bare.clone() }
            .with_lim_tex(lim_tex.and_then(Result::ok))
    }

    /// The ground at the finest detail that is in memory, which is how it is drawn. This never waits.
    pub fn resident(&self) -> Option<Ground> {
        let finest = |image: &Arc<LazyRaster>| match image.known()? {
            Ok(_) => Detail::ALL.into_iter().rev().find_map(|detail| image.resident(detail)).map(Ok),
            Err(error) => Some(Err(error)),
        };
        let [lim_tex, holes] = [&self.lim_tex, &self.holes].map(|image| match image {
            Some(image) => finest(image).map(Some),
            None => Some(None),
        });
        Some(self.with_images(lim_tex?, holes?))
    }

    /// Whether the two give the same heights, limits and holes.
    pub fn is_same(&self, other: &Self) -> bool {
        let model = |source: &Self| source.surface().map(|surface| (Arc::as_ptr(&surface.model), surface.matrix));
        let is_same_image = |own: &Option<Arc<LazyRaster>>, other: &Option<Arc<LazyRaster>>| match (own, other) {
            (Some(own), Some(other)) => own.is_same(other),
            (own, other) => own.is_none() && other.is_none(),
        };
        self.footprint == other.footprint
            && self.height_range == other.height_range
            && is_same_image(&self.lim_tex, &other.lim_tex)
            && is_same_image(&self.holes, &other.holes)
            && model(self) == model(other)
            && self.unknown == other.unknown
    }
}
