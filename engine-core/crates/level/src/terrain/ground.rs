//! The one height sampler that the editor, the renderer and the walker share. All of it is zone-local.

use std::sync::Arc;

use engine_assets::prelude::*;
use engine_assets::{Model, Raster, lim_tex};
use engine_base::space::{Bounds, Footprint, Ray, RotationOrder, Transform};
use engine_map::Terrain;
use glam::{DAffine3, DVec2, DVec3, UVec2, Vec3Swizzles};

use super::paint;
use super::unknown::UnknownGround;

/// The footprint of a terrain that has neither a model nor `Size`.
pub const DEFAULT_SIZE: DVec2 = DVec2::splat(256.0);
const DEFAULT_HEIGHT_RANGE: [f64; 2] = [0.0, 64.0];

/// A terrain's model, turned and scaled as the terrain says.
#[derive(Clone)]
pub struct Surface {
    pub model: Arc<Model>,
    pub matrix: DAffine3,
}

impl Surface {
    pub fn new(model: Arc<Model>, terrain: &Terrain, order: RotationOrder) -> Self {
        Self { model, matrix: Transform { pos: DVec3::ZERO, ..terrain.transform }.matrix(order) }
    }

    pub fn bounds(&self) -> Bounds {
        if self.matrix.matrix3 == glam::DMat3::from_diagonal(self.matrix.matrix3.diagonal()) {
            return self.model.bounds().transformed(&self.matrix);
        }
        // A turned box is larger than the turned model.
        Bounds::around(
            self.model.vertices.iter().map(|vertex| self.matrix.transform_point3(vertex.position.as_dvec3())),
        )
    }

    /// How far along a ray its triangles are.
    pub fn cast(&self, ray: &Ray) -> Option<f64> {
        let inverse = self.matrix.inverse();
        if inverse.is_finite() { self.model.cast(&ray.transformed(&inverse)) } else { None }
    }
}

/// The heights and limits of one zone, relative to its centre.
#[derive(Clone)]
pub struct Ground {
    pub footprint: Footprint,
    /// The heights of no red and of full red in the LimTex.
    pub height_range: [f64; 2],
    pub lim_tex: Option<Arc<Raster>>,
    /// The HoleTex, which is red where there is no ground.
    pub holes: Option<Arc<Raster>>,
    pub surface: Option<Surface>,
    /// The box around what is drawn.
    pub bounds: Bounds,
    /// Why its heights are not known. It is then only a stand-in to draw and to click, and gives no height.
    pub unknown: Option<Arc<UnknownGround>>,
}

impl Ground {
    /// Joins the parts of a ground.
    ///
    /// `size_without_model` stands where the terrain has neither `Size` nor a model that says how large it is.
    pub fn new(
        terrain: Option<&Terrain>,
        surface: Option<Surface>,
        lim_tex: Option<Arc<Raster>>,
        size_without_model: DVec2,
    ) -> Self {
        let model_bounds = surface.as_ref().map(Surface::bounds).filter(|bounds| !bounds.is_empty());
        let model_footprint =
            model_bounds.map(|bounds| bounds.footprint()).filter(|footprint| footprint.size().min_element() > 0.0);
        let footprint = match terrain.and_then(|terrain| terrain.size) {
            Some(size) => Footprint::centred(size),
            None => model_footprint.unwrap_or(Footprint::centred(size_without_model)),
        };
        let model_range = model_bounds.map(|bounds| [bounds.min.y, bounds.max.y]);
        let height_range =
            terrain.and_then(|terrain| terrain.height_range).or(model_range).unwrap_or(DEFAULT_HEIGHT_RANGE);
        let bounds = model_bounds.unwrap_or(bounds_between(&footprint, [0.0; 2]));
        Self { footprint, height_range, lim_tex: None, holes: None, surface, bounds, unknown: None }
            .with_lim_tex(lim_tex)
    }

    pub(super) fn with_lim_tex(self, lim_tex: Option<Arc<Raster>>) -> Self {
        let bounds = lim_tex.as_ref().map_or(self.bounds, |image| self.bounds_with(image.extremes()));
        Self { lim_tex, bounds, ..self }
    }

    /// The box around what is drawn, if the red of its LimTex has these extremes.
    pub(super) fn bounds_with(&self, extremes: [f64; 2]) -> Bounds {
        match self.surface {
            Some(_) => self.bounds,
            None => bounds_between(&self.footprint, extremes.map(|share| lerp_range(self.height_range, share))),
        }
    }

    /// Gives an error if this is only a stand-in.
    pub fn require_known(&self) -> Result<(), UnknownGround> {
        match &self.unknown {
            Some(unknown) => Err(UnknownGround::clone(unknown)),
            None => Ok(()),
        }
    }

    /// The height that a walker stands at. It is [`Ground::height`], but `None` in a hole.
    pub fn solid_height(&self, at: DVec2) -> Option<f64> {
        if self.is_hole(at) { None } else { self.height(at) }
    }

    /// Whether the ground is cut away here. The rim lies where red, blended between pixels, is at half.
    pub fn is_hole(&self, at: DVec2) -> bool {
        self.holes.as_ref().is_some_and(|image| paint::shares_at(image, self.place_on_image(at)).x > 0.5)
    }

    /// Whether any pixel of a hole lies in an area.
    pub fn has_hole_in(&self, area: Footprint) -> bool {
        let Some(image) = &self.holes else { return false };
        let cells = (image.size() - 1).as_dvec2();
        let [from, to] = [area.min, area.max].map(|corner| self.place_on_image(corner) * cells);
        let pixels = [from.floor().min(cells), to.ceil().min(cells)].map(|corner| corner.as_uvec2());
        let is_on_image = to.min_element() >= 0.0 && from.cmple(cells).all();
        is_on_image && image.region(pixels).into_iter().any(|pixel| paint::shares(pixel).x > 0.5)
    }

    /// The height of its surface, which goes on over holes: the LimTex's, else the model's, else 0. `None` off the
    /// model, or if it is unknown.
    pub fn height(&self, at: DVec2) -> Option<f64> {
        if self.unknown.is_some() {
            None
        } else if self.lim_tex.is_none() && self.surface.is_some() {
            self.model_height(at)
        } else {
            Some(self.image_height(at))
        }
    }

    /// The height of the terrain's model. It is `None` off the model, or if there is none.
    pub fn model_height(&self, at: DVec2) -> Option<f64> {
        let surface = self.surface.as_ref()?;
        let top = self.bounds.max.y + 1.0;
        // A ray down the very edge of a triangle can slip past it, so try just beside too.
        let beside = (self.footprint.centre() - at).signum() * DVec2::new(1e-3, 0.7e-3);
        let cast = |at: DVec2| surface.cast(&Ray { origin: at.extend(top).xzy(), direction: DVec3::NEG_Y });
        cast(at).or_else(|| cast(at + beside)).map(|distance| top - distance)
    }

    /// How many cells its LimTex has each way.
    pub fn cells(&self) -> Option<UVec2> {
        self.lim_tex.as_ref().map(|image| image.cells())
    }

    /// The ground's normal, averaged over a pace or so.
    pub fn up(&self, at: DVec2) -> Option<DVec3> {
        slope_normal(&self.footprint, at, |at| self.height(at))
    }

    /// Whether the LimTex forbids walking here.
    pub fn is_blocked(&self, at: DVec2) -> bool {
        self.lim_tex.as_ref().is_some_and(|image| image.is_blocked(self.place_on_image(at)))
    }

    /// Whether the LimTex says that nothing grows here, as on a road.
    pub fn is_paved(&self, at: DVec2) -> bool {
        self.lim_tex.as_ref().is_some_and(|image| lim_tex::is_paved(image.nearest(self.place_on_image(at))))
    }

    /// How far along a ray the ground is, as it is drawn.
    pub fn cast(&self, ray: &Ray) -> Option<f64> {
        if let Some(surface) = &self.surface {
            return surface.cast(ray);
        }
        // The ray marches in steps of half a cell, and the step that goes under the ground is then bisected.
        let margin = DVec3::Y * 1e-3;
        let (enter, leave) = ray.through(&Bounds { min: self.bounds.min - margin, max: self.bounds.max + margin })?;
        let is_above = |distance: f64| ray.at(distance).y > self.image_height(ray.at(distance).xz());
        let cells = self.lim_tex.as_ref().map_or(DVec2::ONE, |image| image.cells().as_dvec2());
        let crossed = (ray.direction.xz().abs() * (leave - enter) / self.footprint.size() * cells).max_element();
        let steps = (crossed * 2.0).ceil().clamp(1.0, 1e5) as u32;
        let distance_at = |step: u32| enter + (leave - enter) * f64::from(step) / f64::from(steps);
        let crossing = |step: u32| {
            let mut before = distance_at(step - 1);
            let mut after = distance_at(step);
            let was_above = is_above(before);
            // Only ground that has holes can be seen from below.
            if was_above == is_above(after) || !(was_above || self.holes.is_some()) {
                return None;
            }
            for _ in 0..48 {
                let middle = before.midpoint(after);
                if is_above(middle) == was_above { before = middle } else { after = middle }
            }
            (!self.is_hole(ray.at(after).xz())).then_some(after)
        };
        (1..=steps).find_map(crossing)
    }

    fn image_height(&self, at: DVec2) -> f64 {
        match &self.lim_tex {
            Some(image) => lerp_range(self.height_range, image.height(self.place_on_image(at))),
            None => 0.0,
        }
    }

    /// Where a point lies on its images, from (0, 0) at the bottom left corner to (1, 1).
    pub fn place_on_image(&self, at: DVec2) -> DVec2 {
        (at - self.footprint.min) / self.footprint.size()
    }
}

/// The normal of any heights on a footprint, averaged over a pace or so.
pub fn slope_normal(footprint: &Footprint, at: DVec2, height: impl Fn(DVec2) -> Option<f64>) -> Option<DVec3> {
    const HALF_PACE: f64 = 0.5;
    let slope = |way: DVec2| {
        let [from, to] = [-HALF_PACE, HALF_PACE].map(|by| (at + way * by).clamp(footprint.min, footprint.max));
        Some((height(to)? - height(from)?) / (to - from).dot(way))
    };
    DVec3::new(-slope(DVec2::X)?, 1.0, -slope(DVec2::Y)?).try_normalize()
}

fn bounds_between(footprint: &Footprint, [low, high]: [f64; 2]) -> Bounds {
    Bounds::around([footprint.min.extend(low).xzy(), footprint.max.extend(high).xzy()])
}

fn lerp_range(range: [f64; 2], share: f64) -> f64 {
    let [low, high] = range;
    low + (high - low) * share
}
