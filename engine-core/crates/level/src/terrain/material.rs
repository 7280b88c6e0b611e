//! One ground texture of a project, with its images loaded.

use std::sync::Arc;

use engine_assets::model::to_linear;
use engine_assets::prelude::*;
use engine_assets::{AssetError, Assets, GroundMaps, GroundSurface, LoadMode};
use engine_map::project::{GroundTexture, Pattern};
use glam::{DVec2, IVec2, Vec3, Vec4};
use image::RgbaImage;

use super::patterns;
pub use super::patterns::{TINTS, grain};

/// How many units the grain covers before it repeats: close up, and as broad patches.
pub const GRAIN_SPANS: [f64; 2] = [12.0, 250.0];
/// A texture that covers more units than this keeps twice the pixels a side.
const WIDE_SPAN: f64 = 8.0;

#[derive(Clone)]
pub struct Material {
    pub surface: Arc<GroundSurface>,
    /// How many units it covers before it repeats.
    pub span: f64,
    /// Whether it is laid as it is. Otherwise patches of it are shifted, so that it does not repeat.
    pub is_regular: bool,
    /// What multiplies its colour in the one kind of broad patch, and in the other.
    pub patch_tints: [Vec3; 2],
}

impl Material {
    /// `None` while its images load in the background. A built-in pattern stands in for those that cannot be read.
    pub fn of(texture: &GroundTexture, assets: &Arc<Assets>, load_mode: LoadMode) -> Option<Self> {
        let own = Self::own_surface(texture, assets, load_mode)?.ok().flatten();
        let pattern = if own.is_some() { None } else { texture.pattern() };
        Some(Self {
            surface: own.unwrap_or_else(|| patterns::surface(pattern)),
            span: texture.span,
            is_regular: texture.is_regular || matches!(pattern, Some(Pattern::Cobbles | Pattern::Field)),
            patch_tints: match pattern {
                Some(Pattern::Grass) => [Vec3::ONE, TINTS[1] / TINTS[0]],
                _ => [Vec3::new(0.88, 0.9, 0.9), Vec3::new(1.1, 1.08, 1.04)],
            },
        })
    }

    /// A texture's own images, or why they cannot be read. `None` while they load in the background.
    pub fn own_surface(
        texture: &GroundTexture,
        assets: &Arc<Assets>,
        load_mode: LoadMode,
    ) -> Option<Result<Option<Arc<GroundSurface>>, AssetError>> {
        let Some(image) = &texture.image else { return Some(Ok(None)) };
        let maps = GroundMaps {
            normal: texture.normal.clone(),
            roughness: texture.roughness.clone(),
            height: texture.height.clone(),
            is_normal_flipped: texture.is_normal_flipped,
            longest_side: if texture.span > WIDE_SPAN { 2048 } else { 1024 },
        };
        Some(assets.ask_ground_surface(image, maps, load_mode)?.map(Some))
    }

    /// Linear light and then the height at a point of the world, averaged over about `blur` units.
    pub(super) fn sample(&self, at: DVec2, blur: f64) -> Vec4 {
        sample(&self.surface.colour, self.span, at, blur)
    }
}

/// Samples a square sRGB image that repeats after `span` units.
pub(super) fn sample(levels: &[RgbaImage], span: f64, at: DVec2, blur: f64) -> Vec4 {
    let level = (blur / span * f64::from(levels[0].width())).log2().round().max(0.0) as usize;
    let image = &levels[level.min(levels.len() - 1)];
    let size = IVec2::splat(image.width() as i32);
    let at = (at / span).rem_euclid(DVec2::ONE) * size.as_dvec2() - 0.5;
    let cell = at.floor().as_ivec2();
    let fraction = (at - at.floor()).as_vec2();
    let texel = |x, y| {
        let at = (cell + IVec2::new(x, y)).rem_euclid(size).as_uvec2();
        Vec4::from(image.get_pixel(at.x, at.y).0.map(f32::from))
    };
    let along = |y| texel(0, y).lerp(texel(1, y), fraction.x);
    let stored = along(0).lerp(along(1), fraction.y) / 255.0;
    stored.truncate().map(to_linear).extend(stored.w)
}
