//! Sculpted ground as other programs know it: a model, a texture and an 8-bit LimTex.

use engine_assets::lim_tex::with_limit;
use engine_assets::model::{Material, Part, Vertex, colour_bytes, to_srgb};
use engine_assets::raster::grid;
use engine_assets::{LoadMode, Model, Raster};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::look::{Layer, Look};
use engine_level::terrain::{Ground, paint, relief};
use engine_map::Zone;
use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use image::{ColorType, ImageFormat, RgbImage};

const TEXELS_A_UNIT: f64 = 5.0;

/// Its bounds are exactly the zone's footprint and heights, since in 2008 they stand for `Size` and `HeightRange`.
pub fn model(ground: &Ground, most_cells: u32) -> Model {
    let (cells, footprint) =
        (ground.cells().unwrap_or(UVec2::splat(8)).min(UVec2::splat(most_cells)), ground.footprint);
    let vertex = |corner: UVec2| {
        let place = corner.as_dvec2() / cells.as_dvec2();
        let at = footprint.min + footprint.size() * place;
        let (position, normal) = (at.extend(ground.height(at).unwrap_or(0.0)).xzy(), ground.up(at).unwrap_or(DVec3::Y));
        Vertex {
            position: position.as_vec3(),
            normal: normal.as_vec3(),
            uv: place.with_y(1.0 - place.y).as_vec2(),
            colour: [255; 4],
        }
    };
    let mut vertices: Vec<_> = grid(cells + 1).map(vertex).collect();
    // With fewer cells than the LimTex, it may have stepped over the very highest and lowest.
    for (sign, height) in [(1.0, ground.bounds.max.y), (-1.0, ground.bounds.min.y)] {
        let extreme =
            vertices.iter_mut().max_by(|left, right| (left.position.y * sign).total_cmp(&(right.position.y * sign)));
        extreme.into_iter().for_each(|vertex| vertex.position.y = height as f32);
    }
    let indices: Vec<_> = relief::triangles(cells, 0).flatten().map(|at| at.y * (cells.x + 1) + at.x).collect();
    let parts = vec![Part { indices: 0..indices.len() as u32, material: Material::default() }];
    Model::new(vertices, indices, parts, Default::default())
}

/// What `model` and `texture` cannot carry over from a zone's ground.
pub fn losses(level: &Level, zone: &Zone, ground: &Ground, most_cells: u32) -> Vec<String> {
    let mut losses = Vec::new();
    if let Some(cells) = ground.cells().filter(|cells| cells.max_element() > most_cells) {
        losses.push(format!(
            "the finest detail of {}: its ground has {} x {} cells, and a mesh gets at most {most_cells} a side",
            zone.title(),
            cells.x,
            cells.y
        ));
    }
    match level.known_paint(zone) {
        Err(unknown) => losses.push(format!("the paint of {}, because {unknown}", zone.title())),
        Ok(Some(_)) => losses.extend(level.project.own_ground_textures.iter().filter_map(|texture| {
            let error = level.assets.ask_texture(texture.image.as_ref()?, LoadMode::Wait)?.err()?;
            Some(format!("the ground texture `{}`: {error}", texture.name))
        })),
        Ok(None) => {}
    }
    losses
}

/// The look of the ground, with sides that are powers of two.
pub fn texture(level: &Level, zone: &Zone, ground: &Ground) -> RgbImage {
    let (footprint, shares) = (ground.footprint, level.ground_tex(zone, LoadMode::Wait));
    let look = Look::new(Some(Layer::painted(&level.project, &level.assets, LoadMode::Wait)));
    let size = (footprint.size() * TEXELS_A_UNIT).as_uvec2().map(|side| side.clamp(64, 1024).next_power_of_two());
    RgbImage::from_fn(size.x, size.y, |x, y| {
        let place = (DVec2::new(x.into(), (size.y - 1 - y).into()) + 0.5) / size.as_dvec2();
        let (at, blur) = (footprint.min + footprint.size() * place, (footprint.size() / size.as_dvec2()).max_element());
        let shares = shares.as_ref().map(|image| paint::shares_at(image, place)).unwrap_or_default();
        let (height, flatness) = (ground.height(at).unwrap_or(0.0), ground.up(at).map_or(1.0, |up| up.y));
        let colour = look.colour((zone.centre().xz() + at, blur), height, flatness, shares);
        let [red, green, blue, _] = colour_bytes(colour.map(to_srgb).extend(1.0));
        [red, green, blue].into()
    })
}

/// The heights and limits of `ground` as a BMP that lies on the footprint of `bare`, and spans its range.
pub fn lim_tex(ground: &Ground, bare: &Ground) -> Raster {
    let (cells, [low, high]) = (ground.cells().unwrap_or(UVec2::ONE), bare.height_range);
    let pixel = |pixel: UVec2| {
        let at = bare.footprint.min + bare.footprint.size() * pixel.as_dvec2() / cells.as_dvec2();
        let red = ((ground.height(at).unwrap_or(low) - low) / (high - low) * f64::from(u16::MAX)).round() as u16;
        let is_off = at.clamp(ground.footprint.min, ground.footprint.max).distance(at) > 0.05;
        with_limit([red, 0, 0, u16::MAX], is_off || ground.is_blocked(at))
    };
    Raster::from_fn(cells + 1, ColorType::Rgb8, pixel).converted(ImageFormat::Bmp, ColorType::Rgb8)
}
