//! Writes a sample of two zones that uses only the tags and properties of 2008, saved as we suppose it was then.

use std::path::Path;

use anyhow::Result;
use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use image::{DynamicImage, RgbImage};

use crate::land::{lim_tex, noise};
use crate::map_text::{self, Object, Zone};
use crate::model::{Model, Part, Vertex, textured};
use crate::{buildings, nature, textures, write_file, write_image, x_file};

const ZONE_SIZE: u32 = 64;
const CELLS: u32 = 32;
const MODELS: &str = "Media/Models/scene2";
const WELL: Vec2 = vec2(4.0, 6.0);

fn height(at: Vec2) -> f32 {
    3.0 + 2.0 * (at.x / 15.0).sin() * (at.y / 12.0).cos() + (at.y / 30.0).sin()
}

fn terrain(centre: Vec2) -> Model {
    let grid = |side: u32| (0..side * side).map(move |index| (index % side, index / side));
    let vertices = grid(CELLS + 1).map(|(column, row)| {
        let local = (vec2(column as f32, row as f32) / CELLS as f32 - 0.5) * ZONE_SIZE as f32;
        let fall = |step: Vec2| (height(centre + local - step) - height(centre + local + step)) / 2.0;
        let normal = Vec3::new(fall(Vec2::X), 1.0, fall(Vec2::Y)).normalize();
        Vertex { position: local.extend(height(centre + local)).xzy(), normal, uv: local / 16.0, bone: 0 }
    });
    let corners = grid(CELLS).map(|(column, row)| row * (CELLS + 1) + column);
    let triangles = corners.flat_map(|low| [[low, low + CELLS + 1, low + CELLS + 2], [low, low + CELLS + 2, low + 1]]);
    let part = Part { vertices: vertices.collect(), triangles: triangles.collect() };
    Model { parts: vec![(textured(0xffffff, "grass.bmp"), part)], ..Model::default() }
}

/// Writes a model whose textures are BMP files, and returns the line that declares it.
fn declare(root: &Path, name: &str, model: &Model) -> Result<String> {
    let text = x_file::write(model).replace(".png", ".bmp").replace('\n', "\r\n");
    write_file(&root.join(MODELS).join(name).with_extension("x"), text)?;
    let keyword = if model.clips.is_empty() { "mesh" } else { "animmesh" };
    Ok(format!("{keyword} {name} '{}\\{name}.x';", MODELS.replace('/', "\\")))
}

pub fn write(root: &Path) -> Result<()> {
    let grass = RgbImage::from_fn(64, 64, |x, y| {
        [96.0, 142.0, 62.0].map(|channel| (channel * (0.9 + 0.2 * noise(vec2(x as f32, y as f32)))) as u8).into()
    });
    write_image(&root.join(MODELS).join("grass.bmp"), grass)?;
    for (name, image) in textures::all() {
        write_image(&root.join(MODELS).join(name).with_extension("bmp"), DynamicImage::from(image).into_rgb8())?;
    }
    let object = |type_name, at: Vec2, yaw| Object { type_name, at: at.extend(height(at)).xzy(), yaw };
    let plans = [
        ("Поляна с колодцем", "nanoterra", "-1; -1; 1; -1", ("well", buildings::well(), WELL)),
        ("Холм с мельницей", "nanoterra2", "0; -1; -1; -1", ("windmill", buildings::windmill(), vec2(76.0, 8.0))),
    ];
    let mut zones = Vec::new();
    let mut random = fastrand::Rng::with_seed(8);
    for (number, (comment, terrain_type, links, (landmark, model, spot))) in plans.into_iter().enumerate() {
        let centre = Vec2::X * (number as u32 * ZONE_SIZE) as f32;
        let ground = terrain(centre);
        // With no HeightRange, red spans the model's own heights.
        let heights = ground.parts[0].1.vertices.iter().map(|vertex| vertex.position.y);
        let (low, high) = heights.fold((f32::MAX, f32::MIN), |(low, high), y| (low.min(y), high.max(y)));
        let image = lim_tex(centre, ZONE_SIZE, |at| ((height(at) - low) / (high - low), at.distance(spot) < 2.5));
        write_image(
            &root.join(format!("Media/Textures/scene2/zone{number}.bmp")),
            DynamicImage::from(image).into_rgb8(),
        )?;
        let mut declarations = vec![declare(root, terrain_type, &ground)?, declare(root, landmark, &model)?];
        if number == 0 {
            declarations.push(declare(root, "nanotree", &nature::pine())?);
        }
        let trees = (0..16).map(|_| (centre + (vec2(random.f32(), random.f32()) - 0.5) * 58.0, random.f32() * 6.0));
        let trees = trees.filter(|(at, _)| at.distance(spot) > 10.0).map(|(at, yaw)| object("nanotree", at, yaw));
        zones.push(Zone {
            comment,
            declarations,
            terrain_type: terrain_type.to_owned(),
            centre: centre.extend(0.0).xzy(),
            terrain_properties: vec![
                format!("Neighbors = {links};"),
                format!("LimTex = Media\\Textures\\scene2\\zone{number}.bmp;"),
            ],
            objects: std::iter::once(object(landmark, spot, 0.0)).chain(trees).collect(),
        });
    }
    write_file(
        &root.join("scene2.map"),
        encoding_rs::WINDOWS_1251.encode(&map_text::write(&zones).replace('\n', "\r\n")).0,
    )
}
