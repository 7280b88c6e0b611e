//! The numbers that the shader is told about one zone's ground.

use bytemuck::{Pod, Zeroable};
use engine_level::scene::MISSING_COLOUR;
use engine_level::terrain::material::{GRAIN_SPANS, Material, TINTS};
use engine_map::project::GroundRule;
use glam::{DVec2, DVec3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::loaded::Loaded;
use super::materials::MaterialArrays;
use super::paint_atlas::{MOST_PAGES, PaintAtlas};

/// How many units the broadest patches cover before they repeat. They hide that the others do.
const BROADEST_SPAN: f64 = 1730.0;
/// After so many spans, a texture repeats however a patch of it is turned. See `turn_of_patch` in blend.wgsl.
const TURNED_PERIOD: f64 = 65.0;
const FIRST_RULE_LAYER: usize = MOST_PAGES * 4;

/// `Ground` in ground.wgsl, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct GroundUniform {
    tints: [Vec4; 4],
    grains: [Vec4; 3],
    height_range: Vec2,
    cells: Vec2,
    size: Vec2,
    page_size: Vec2,
    centre_height: f32,
    pages: u32,
    rule_count: u32,
    dug_to: f32,
    rules: [[Vec4; 2]; GroundRule::MOST],
    layers: [LayerUniform; FIRST_RULE_LAYER + GroundRule::MOST],
}

/// `Layer` in ground.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LayerUniform {
    placing: Vec4,
    first_tint: Vec3,
    index: f32,
    second_tint: Vec3,
    shift: f32,
}

impl GroundUniform {
    pub fn new(loaded: &Loaded, cells: UVec2, paint: &PaintAtlas, arrays: &MaterialArrays) -> Self {
        let Loaded { ground, blend, centre, .. } = loaded;
        let origin = *centre + ground.footprint.min.extend(0.0).xzy();
        let mut uniform = Self {
            tints: if ground.unknown.is_some() { [MISSING_COLOUR; 4] } else { TINTS.map(|tint| tint.extend(1.0)) },
            grains: [GRAIN_SPANS[0], GRAIN_SPANS[1], BROADEST_SPAN].map(|span| placing(origin, span)),
            height_range: DVec2::from(loaded.height_range()).as_vec2(),
            cells: cells.as_vec2(),
            size: ground.footprint.size().as_vec2(),
            page_size: paint.page_size.as_vec2(),
            centre_height: centre.y as f32,
            pages: paint.pages_of_shares() as u32,
            rule_count: blend.rules.len() as u32,
            dug_to: loaded.dug_to.unwrap_or_default() as f32,
            ..Self::zeroed()
        };
        for (own, (_, bands)) in uniform.rules.iter_mut().zip(&blend.rules) {
            *own = [bands.least, bands.most].map(|limits| limits.extend(0.0));
        }
        let of_rules = (FIRST_RULE_LAYER..).zip(blend.rules.iter().map(|(texture, _)| texture));
        for (index, texture) in paint.textures.iter().enumerate().chain(of_rules) {
            if let Some(material) = &blend.materials[*texture] {
                uniform.layers[index] = LayerUniform::new(material, origin, arrays);
            }
        }
        uniform
    }
}

impl LayerUniform {
    fn new(material: &Material, origin: DVec3, arrays: &MaterialArrays) -> Self {
        let repeats = arrays.repeats(&material.surface);
        Self {
            placing: placing(origin, material.span * f64::from(repeats)),
            first_tint: material.patch_tints[0],
            index: arrays.layer_of(&material.surface).unwrap_or(0) as f32,
            second_tint: material.patch_tints[1],
            shift: if material.is_regular { 0.0 } else { (repeats as f32).recip() },
        }
    }
}

/// Where a zone's origin lies in a texture that repeats after `span` units, and how far one unit leads in that.
fn placing(origin: DVec3, span: f64) -> Vec4 {
    (origin / span).rem_euclid(DVec3::splat(TURNED_PERIOD)).extend(span.recip()).as_vec4()
}
