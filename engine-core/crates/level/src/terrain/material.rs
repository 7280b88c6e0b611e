//! How ground built from a LimTex looks: grass, rock where steep, sand where low, and what is painted over that.
//!
//! The renderer's terrain.wgsl draws it. [`GroundMaterial::colour`] is the same blend, for baking it into a texture.

use std::sync::Arc;

use engine_assets::model::to_linear;
use engine_assets::prelude::*;
use engine_assets::texture::{Mipmaps, Texture};
use engine_assets::{Assets, LoadMode};
use engine_map::prelude::*;
use engine_map::project::Project;
use glam::{DVec2, IVec2, Vec3, Vec4};

use super::noise::smoothstep;
use super::patterns;

/// Lush grass, dry grass, sand and rock, as linear light.
pub const TINTS: [Vec3; 4] = [
    Vec3::new(0.11, 0.30, 0.05),
    Vec3::new(0.29, 0.43, 0.075),
    Vec3::new(0.66, 0.53, 0.27),
    Vec3::new(0.29, 0.26, 0.22),
];
const GRAIN_SPAN: f64 = 12.0;
const PATCH_SPAN: f64 = 250.0;

/// A texture, and how many units it covers before it repeats.
#[derive(Clone)]
pub struct Layer {
    pub texture: Arc<Texture>,
    /// Its pixels, held here so that a sample takes no lock.
    levels: Mipmaps,
    pub span: f64,
}

/// The material of a ground that has no model.
#[derive(Clone, PartialEq)]
pub struct GroundMaterial {
    /// One texture of grain at two scales, for close up and far out.
    pub grain: [Layer; 2],
    /// The texture of each channel, for ground that has a `GroundTex`.
    pub painted: Option<[Layer; 4]>,
}

impl PartialEq for Layer {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.texture, &other.texture) && self.span == other.span
    }
}

impl Layer {
    /// The four layers that a project paints with. A built-in texture stands in for one that is loading, or lost.
    pub fn painted(project: &Project, assets: &Arc<Assets>, load_mode: LoadMode) -> [Self; 4] {
        let listed = project.ground_textures();
        std::array::from_fn(|channel| {
            let own = listed[channel].image.as_ref().and_then(|path| assets.ask_texture(path, load_mode)?.ok());
            Self::new(own.unwrap_or_else(|| patterns::painted(channel)), listed[channel].span)
        })
    }

    fn new(texture: Arc<Texture>, span: f64) -> Self {
        Self { levels: texture.held_mipmaps(), texture, span }
    }

    /// Linear light at a point of the world, averaged over about `blur` units.
    fn sample(&self, at: DVec2, blur: f64) -> Vec3 {
        let levels = &self.levels;
        let level = (blur / self.span * f64::from(levels[0].width())).log2().round().max(0.0) as usize;
        let image = &levels[level.min(levels.len() - 1)];
        let size = IVec2::new(image.width() as i32, image.height() as i32);
        let at = (at / self.span).rem_euclid(DVec2::ONE) * size.as_dvec2() - 0.5;
        let cell = at.floor().as_ivec2();
        let fraction = (at - at.floor()).as_vec2();
        let texel = |x, y| {
            let at = (cell + IVec2::new(x, y)).rem_euclid(size).as_uvec2();
            Vec4::from(image.get_pixel(at.x, at.y).0.map(f32::from)).truncate()
        };
        let along = |y| texel(0, y).lerp(texel(1, y), fraction.x);
        (along(0).lerp(along(1), fraction.y) / 255.0).map(to_linear)
    }
}

impl GroundMaterial {
    pub fn new(painted: Option<[Layer; 4]>) -> Self {
        Self { grain: [GRAIN_SPAN, PATCH_SPAN].map(|span| Layer::new(patterns::grain(), span)), painted }
    }

    /// Linear light at a point of the world, for a height above its zone's centre and the Y of the normal.
    pub fn colour(&self, at: DVec2, blur: f64, height: f64, flatness: f64, shares: Vec4) -> Vec3 {
        let grain = self.grain[0].sample(at, blur);
        let patches = f64::from(self.grain[1].sample(at, blur).z);
        let [lush, dry, sand, rock] = TINTS;
        let grass = lush.lerp(dry, smoothstep(patches, 0.25, 0.8) as f32) * (0.62 + 0.7 * grain.x);
        let sandy = smoothstep(-height - patches * 0.6 - f64::from(grain.x) * 0.4, -0.1, 0.5) as f32;
        let rocky = smoothstep(1.0 - flatness - patches * 0.08 - f64::from(grain.y) * 0.12, 0.07, 0.14) as f32;
        let natural = grass.lerp(sand * (0.8 + 0.4 * grain.x), sandy).lerp(rock * (0.45 + 1.1 * grain.y), rocky);
        let cover = shares.element_sum();
        let layers = match &self.painted {
            Some(layers) if cover >= 0.001 => layers,
            _ => return natural,
        };
        let used = layers.iter().zip(shares.to_array()).filter(|(_, share)| *share > 0.0);
        let paint = used.map(|(layer, share)| layer.sample(at, blur) * share).sum::<Vec3>() / cover;
        natural.lerp(paint, smoothstep(f64::from(cover * (0.4 + 1.2 * grain.x)), 0.05, 0.7) as f32)
    }
}
