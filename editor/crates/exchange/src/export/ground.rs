//! Sculpted ground as other programs know it: a texture and an 8-bit LimTex, and what these cannot hold.

use std::convert::Infallible;

use engine_assets::lim_tex::with_limit;
use engine_assets::model::{colour_bytes, to_srgb};
use engine_assets::{LoadMode, Raster};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_level::terrain::blend::Blend;
use engine_level::terrain::material::Material;
use engine_level::terrain::paint::Meaning;
use engine_map::Zone;
use glam::{DVec2, UVec2};
use image::{ColorType, ImageFormat, RgbImage};

use super::Loss;
use super::ground_mesh::cells_of;

const TEXELS_PER_UNIT: f64 = 5.0;

/// Whether any of a zone's ground is cut away. This reads only its HoleTex.
pub fn has_holes(level: &Level, zone: &Zone) -> bool {
    let source = level.ground_source(zone, LoadMode::Wait).filter(|source| source.holes.is_some());
    source.and_then(|source| source.load(LoadMode::Wait)).is_some_and(|ground| ground.has_hole_in(ground.footprint))
}

/// What a mesh and its `texture` cannot carry over from a zone's ground.
pub fn losses(level: &Level, zone: &Zone, ground: &Ground, most_cells: u32) -> Vec<Loss> {
    let mut losses = Vec::new();
    let cells = cells_of(ground);
    if cells.max_element() > most_cells {
        losses.push(Loss::GroundDetail { zone: zone.title(), cells, most_cells });
    }
    if let Err(cause) = level.known_paint(zone) {
        losses.push(Loss::UnknownPaint { zone: zone.title(), cause });
    }
    let settings = &level.project.ground;
    let paint = level.paint_source(zone);
    for texture in paint.textures_in_use(settings).map(|index| &settings.textures[index]) {
        if let Some(Err(cause)) = Material::own_surface(texture, &level.assets, LoadMode::Wait) {
            losses.push(Loss::UnreadableGroundTexture { texture: texture.name.clone(), cause });
        } else if texture.normal.is_some() || texture.roughness.is_some() {
            losses.push(Loss::GroundRelief { texture: texture.name.clone() });
        }
    }
    for (index, cover) in settings.covers.iter().enumerate() {
        if !cover.on.is_empty() || paint.image_of(Meaning::Cover(index)).is_some() {
            losses.push(Loss::GroundCover { cover: cover.name.clone() });
        }
    }
    losses
}

/// The colours of the ground baked into one image, with sides that are powers of two.
pub fn texture(level: &Level, zone: &Zone, ground: &Ground) -> RgbImage {
    // An image that cannot be read is among the losses.
    let Ok(paint) = level
        .paint_source(zone)
        .try_map(|_, image| Ok::<_, Infallible>(image.pixels(LoadMode::Wait).and_then(Result::ok)));
    let blend = Blend::new(paint, &level.project.ground, &level.assets, LoadMode::Wait);
    let blend = blend.expect("waiting always gives an answer");
    let footprint = ground.footprint;
    let size = (footprint.size() * TEXELS_PER_UNIT).as_uvec2().map(|side| side.clamp(64, 1024).next_power_of_two());
    let texel_width = (footprint.size() / size.as_dvec2()).max_element();
    RgbImage::from_fn(size.x, size.y, |x, y| {
        let fraction = (DVec2::new(x.into(), (size.y - 1 - y).into()) + 0.5) / size.as_dvec2();
        let spot = blend.spot(ground, zone.centre(), footprint.min + footprint.size() * fraction, texel_width);
        let [red, green, blue, _] = colour_bytes(blend.colour(&spot).map(to_srgb).extend(1.0));
        [red, green, blue].into()
    })
}

/// The heights and limits of `ground` as a BMP that lies on the footprint of `bare`, and spans its range. Holes
/// are blocked, since a walker of 2008 would cross them on the heights.
pub fn lim_tex(ground: &Ground, bare: &Ground) -> Raster {
    let cells = if ground.holes.is_some() { cells_of(ground) } else { ground.cells().unwrap_or(UVec2::ONE) };
    let [low, high] = bare.height_range;
    let pixel = |pixel: UVec2| {
        let at = bare.footprint.min + bare.footprint.size() * pixel.as_dvec2() / cells.as_dvec2();
        let red = ((ground.height(at).unwrap_or(low) - low) / (high - low) * f64::from(u16::MAX)).round() as u16;
        let is_outside = at.clamp(ground.footprint.min, ground.footprint.max).distance(at) > 0.05;
        with_limit([red, 0, 0, u16::MAX], is_outside || ground.is_blocked(at) || ground.is_hole(at))
    };
    Raster::from_fn(cells + 1, ColorType::Rgb8, pixel).converted(ImageFormat::Bmp, ColorType::Rgb8)
}
