//! Sculpted ground as other programs know it: a model, a texture and an 8-bit LimTex.

use engine_assets::lim_tex::with_limit;
use engine_assets::model::{Material, Part, Vertex, colour_bytes, to_srgb};
use engine_assets::raster::grid;
use engine_assets::{LoadMode, Model, Raster};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::material::{GroundMaterial, Layer};
use engine_level::terrain::{Ground, paint, relief};
use engine_map::Zone;
use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use image::{ColorType, ImageFormat, RgbImage};

use super::Loss;

const TEXELS_PER_UNIT: f64 = 5.0;

/// The ground as a mesh with at most `most_cells` a side.
///
/// Its bounds are exactly the zone's footprint and heights, since in 2008 they stand for `Size` and `HeightRange`.
pub fn model(ground: &Ground, most_cells: u32) -> Model {
    let cells = ground.cells().unwrap_or(UVec2::splat(8)).min(UVec2::splat(most_cells));
    let vertex = |corner: UVec2| {
        let fraction = corner.as_dvec2() / cells.as_dvec2();
        let point = ground.footprint.min + ground.footprint.size() * fraction;
        Vertex::new(
            point.extend(ground.height(point).unwrap_or(0.0)).xzy().as_vec3(),
            ground.up(point).unwrap_or(DVec3::Y).as_vec3(),
            fraction.with_y(1.0 - fraction.y).as_vec2(),
        )
    };
    let mut vertices: Vec<_> = grid(cells + 1).map(vertex).collect();
    // With fewer cells than the LimTex, it may have stepped over the very highest and lowest.
    for (sign, height) in [(1.0, ground.bounds.max.y), (-1.0, ground.bounds.min.y)] {
        let extreme =
            vertices.iter_mut().max_by(|left, right| (left.position.y * sign).total_cmp(&(right.position.y * sign)));
        if let Some(vertex) = extreme {
            vertex.position.y = height as f32;
        }
    }
    let indices: Vec<_> = relief::triangles(cells, 0).flatten().map(|at| at.y * (cells.x + 1) + at.x).collect();
    let parts = vec![Part { indices: 0..indices.len() as u32, material: Material::default() }];
    Model::new(vertices, indices, parts, Default::default())
}

/// What `model` and `texture` cannot carry over from a zone's ground.
pub fn losses(level: &Level, zone: &Zone, ground: &Ground, most_cells: u32) -> Vec<Loss> {
    let mut losses = Vec::new();
    if let Some(cells) = ground.cells()
        && cells.max_element() > most_cells
    {
        losses.push(Loss::GroundDetail { zone: zone.title(), cells, most_cells });
    }
    match level.known_paint(zone) {
        Err(cause) => losses.push(Loss::UnknownPaint { zone: zone.title(), cause }),
        Ok(Some(_)) => {
            for texture in &level.project.own_ground_textures {
                if let Some(image) = &texture.image
                    && let Some(Err(cause)) = level.assets.ask_texture(image, LoadMode::Wait)
                {
                    losses.push(Loss::UnreadableGroundTexture { texture: texture.name.clone(), cause });
                }
            }
        }
        Ok(None) => {}
    }
    losses
}

/// The colours of the ground baked into one image, with sides that are powers of two.
pub fn texture(level: &Level, zone: &Zone, ground: &Ground) -> RgbImage {
    let footprint = ground.footprint;
    let paint_image = level.ground_tex(zone, LoadMode::Wait);
    let material = GroundMaterial::new(Some(Layer::painted(&level.project, &level.assets, LoadMode::Wait)));
    let size = (footprint.size() * TEXELS_PER_UNIT).as_uvec2().map(|side| side.clamp(64, 1024).next_power_of_two());
    let texel_width = (footprint.size() / size.as_dvec2()).max_element();
    RgbImage::from_fn(size.x, size.y, |x, y| {
        let fraction = (DVec2::new(x.into(), (size.y - 1 - y).into()) + 0.5) / size.as_dvec2();
        let point = footprint.min + footprint.size() * fraction;
        let shares = paint_image.as_ref().map(|image| paint::shares_at(image, fraction)).unwrap_or_default();
        let height = ground.height(point).unwrap_or(0.0);
        let flatness = ground.up(point).map_or(1.0, |up| up.y);
        let colour = material.colour(zone.centre().xz() + point, texel_width, height, flatness, shares);
        let [red, green, blue, _] = colour_bytes(colour.map(to_srgb).extend(1.0));
        [red, green, blue].into()
    })
}

/// The heights and limits of `ground` as a BMP that lies on the footprint of `bare`, and spans its range.
pub fn lim_tex(ground: &Ground, bare: &Ground) -> Raster {
    let cells = ground.cells().unwrap_or(UVec2::ONE);
    let [low, high] = bare.height_range;
    let pixel = |pixel: UVec2| {
        let at = bare.footprint.min + bare.footprint.size() * pixel.as_dvec2() / cells.as_dvec2();
        let red = ((ground.height(at).unwrap_or(low) - low) / (high - low) * f64::from(u16::MAX)).round() as u16;
        let is_outside = at.clamp(ground.footprint.min, ground.footprint.max).distance(at) > 0.05;
        with_limit([red, 0, 0, u16::MAX], is_outside || ground.is_blocked(at))
    };
    Raster::from_fn(cells + 1, ColorType::Rgb8, pixel).converted(ImageFormat::Bmp, ColorType::Rgb8)
}
