//! The textures and the colour of the ground at a point, worked out on the processor for exports and for cover.
//!
//! The renderer's blend.wgsl draws the same blend. It also shifts and turns patches of each texture, and projects it on cliffs.

use std::sync::Arc;

use engine_assets::model::to_linear;
use engine_assets::texture::Mipmaps;
use engine_assets::{Assets, LoadMode, Raster};
use engine_map::project::{GroundSettings, Pattern};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::ground::Ground;
use super::material::{GRAIN_SPANS, Material, TINTS, grain, sample};
use super::noise::smoothstep;
use super::paint::Paint;
use super::rules::Bands;

/// How much unpainted ground counts against paint, so that the soft rim of a brush still shows.
const BARE_WEIGHT: f32 = 0.62;

/// What the look of one zone's ground depends on, besides its heights.
#[derive(Clone)]
pub struct Blend {
    pub paint: Paint<Arc<Raster>>,
    /// The material of each of the project's textures that is used here.
    pub materials: Vec<Option<Material>>,
    /// The project's rules, each with the index of its texture.
    pub rules: Vec<(usize, Bands)>,
    /// The indices of the textures that are called as the built-in grass, sand and rock are.
    natural: [Option<usize>; 3],
    grain: Mipmaps,
}

/// The ground at one point.
pub struct Spot {
    pub normal: DVec3,
    place: DVec2,
    in_world: DVec3,
    above_centre: f64,
    blur: f64,
    grain: Vec3,
    patches: f32,
}

impl Blend {
    /// `None` while a material loads in the background.
    pub fn new(
        paint: Paint<Arc<Raster>>,
        settings: &GroundSettings,
        assets: &Arc<Assets>,
        load_mode: LoadMode,
    ) -> Option<Self> {
        let rules =
            settings.rules.iter().filter_map(|rule| Some((settings.find_texture(&rule.texture)?, Bands::of(rule))));
        let rules: Vec<_> = rules.collect();
        let mut materials = vec![None; settings.textures.len()];
        let mut is_loading = false;
        for index in paint.textures_in_use(settings) {
            materials[index] = Material::of(&settings.textures[index], assets, load_mode);
            is_loading |= materials[index].is_none();
        }
        let natural = Pattern::NATURAL.map(|pattern| settings.find_texture(pattern.name()));
        (!is_loading).then(|| Self { paint, materials, rules, natural, grain: grain().held_mipmaps() })
    }

    /// The ground at a point of a zone that has this centre, averaged over about `blur` units.
    pub fn spot(&self, ground: &Ground, centre: DVec3, at: DVec2, blur: f64) -> Spot {
        let above_centre = ground.height(at).unwrap_or(0.0);
        let in_world = centre + at.extend(above_centre).xzy();
        let [grain, patches] = GRAIN_SPANS.map(|span| sample(&self.grain, span, in_world.xz(), blur).truncate());
        let normal = ground.up(at).unwrap_or(DVec3::Y);
        Spot { normal, place: ground.place_on_image(at), in_world, above_centre, blur, grain, patches: patches.z }
    }

    /// Each texture at a spot with its share, which add up to 1.
    pub fn shares(&self, spot: &Spot) -> Vec<(usize, f32)> {
        let (mut shares, bare) = self.weights(spot);
        if self.rules.is_empty() {
            let [sandy, rocky] = sandy_and_rocky(spot);
            let natural = [(1.0 - sandy) * (1.0 - rocky), sandy * (1.0 - rocky), rocky];
            shares.extend(
                self.natural.iter().zip(natural).filter_map(|(texture, share)| Some(((*texture)?, share * bare))),
            );
        }
        let total: f32 = shares.iter().map(|(_, weight)| weight).sum();
        shares.into_iter().map(|(texture, weight)| (texture, weight / total.max(1e-6))).collect()
    }

    /// The weight of each texture that is painted or laid by a rule, and that of the built-in look.
    fn weights(&self, spot: &Spot) -> (Vec<(usize, f32)>, f32) {
        let mut weights: Vec<_> = self.paint.textures_at(spot.place).collect();
        let mut bare = (1.0 - weights.iter().map(|(_, share)| share).sum::<f32>()).max(0.0) * BARE_WEIGHT;
        let values = DVec3::new(spot.normal.y.min(1.0).acos().to_degrees(), spot.in_world.y, spot.above_centre);
        let noise = spot.patches * 0.6 + spot.grain.x * 0.4 - 0.5;
        for (index, (texture, bands)) in self.rules.iter().enumerate().rev() {
            // The first rule takes whatever the others leave.
            let weight = if index == 0 { bare } else { bare * bands.share(values.as_vec3(), noise) };
            bare -= weight;
            if weight > 0.0 {
                weights.push((*texture, weight));
            }
        }
        (weights, bare)
    }

    /// Linear light.
    pub fn colour(&self, spot: &Spot) -> Vec3 {
        let (weights, bare) = self.weights(spot);
        let dryness = smoothstep(spot.patches.into(), 0.25, 0.8) as f32;
        let mut total = by_height(bare, spot.grain.x);
        let mut sum = natural_colour(spot, dryness) * total;
        for (texture, weight) in weights {
            let Some(material) = &self.materials[texture] else { continue };
            let texel = material.sample(spot.in_world.xz(), spot.blur);
            let weight = by_height(weight, texel.w);
            sum += texel.truncate() * material.patch_tints[0].lerp(material.patch_tints[1], dryness) * weight;
            total += weight;
        }
        sum / total.max(1e-12) * self.paint.tint_at(spot.place).map(to_linear)
    }
}

/// Whichever material stands higher at a point takes most of it.
fn by_height(weight: f32, height: f32) -> f32 {
    (weight * (0.2 + height)).powi(4)
}

fn sandy_and_rocky(spot: &Spot) -> [f32; 2] {
    let [grass, rock, patches] = [spot.grain.x, spot.grain.y, spot.patches].map(f64::from);
    let sandy = smoothstep(-spot.above_centre - patches * 0.6 - grass * 0.4, -0.1, 0.5);
    let rocky = smoothstep(1.0 - spot.normal.y - patches * 0.08 - rock * 0.12, 0.07, 0.14);
    [sandy as f32, rocky as f32]
}

/// The built-in look: grass, sand where it is low, and rock where it is steep.
fn natural_colour(spot: &Spot, dryness: f32) -> Vec3 {
    let [lush, dry, sand, rock] = TINTS;
    let [sandy, rocky] = sandy_and_rocky(spot);
    let grass = lush.lerp(dry, dryness) * (0.62 + 0.7 * spot.grain.x);
    grass.lerp(sand * (0.8 + 0.4 * spot.grain.x), sandy).lerp(rock * (0.45 + 1.1 * spot.grain.y), rocky)
}
