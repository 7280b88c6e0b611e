//! Whether the ground at a point suits a habitat.

use std::f64::consts::TAU;
use std::sync::Arc;

use engine_assets::Raster;
use engine_level::terrain::Ground;
use engine_level::terrain::paint::Paint;
use glam::DVec2;

use super::options::Habitat;

/// Ground with more than this share of a texture counts as painted with it.
const PAINTED: f32 = 0.2;
/// How closely the margin around an origin is searched for painted ground.
const MARGIN_STEP: f64 = 0.8;

/// The ground of one zone, with the textures to stay off.
#[derive(Clone, Copy)]
pub struct Soil<'a> {
    pub ground: &'a Ground,
    pub paint: &'a Paint<Arc<Raster>>,
    pub avoided_textures: &'a [usize],
}

impl Habitat {
    /// `at` counts from the zone's centre, and `height` is that of the ground there in the world.
    pub(in crate::commands) fn suits(&self, soil: Soil<'_>, at: DVec2, height: f64) -> bool {
        let [gentlest, steepest] = self.slope;
        self.height.is_none_or(|[low, high]| (low..=high).contains(&height))
            && !(self.keep_off_blocked && soil.ground.is_blocked(at))
            && soil.ground.up(at).is_some_and(|up| (gentlest..=steepest).contains(&up.y.min(1.0).acos().to_degrees()))
            && !soil.is_painted_near(at, self.margin)
    }
}

impl Soil<'_> {
    /// Whether an avoided texture is painted at a point, or on one of the rings that fill the margin around it.
    fn is_painted_near(&self, point: DVec2, margin: f64) -> bool {
        if self.paint.images.is_empty() || self.avoided_textures.is_empty() {
            return false;
        }
        let is_painted = |offset: DVec2| {
            let mut painted = self.paint.textures_at(self.ground.place_on_image(point + offset));
            painted.any(|(texture, share)| share > PAINTED && self.avoided_textures.contains(&texture))
        };
        let rings = (margin / MARGIN_STEP).ceil() as u32;
        let is_ring_painted = |ring: u32| {
            let radius = margin * f64::from(ring) / f64::from(rings);
            let steps = 4 * ring;
            (0..steps).any(|step| is_painted(DVec2::from_angle(TAU * f64::from(step) / f64::from(steps)) * radius))
        };
        is_painted(DVec2::ZERO) || (1..=rings).any(is_ring_painted)
    }
}
