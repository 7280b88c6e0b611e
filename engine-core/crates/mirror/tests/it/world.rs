//! Levels and files to share.

use std::fmt::Write;
use std::path::Path;

use engine_assets::Raster;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Map;
use engine_testing::gltf::Gltf;
use engine_testing::write;
use glam::UVec2;
use image::ColorType;
use serde_json::json;

/// A row of linked zones that are 512 apart, each with the LimTex `Terrain\N.png` and some trees.
pub fn row_of_zones(zones: usize, trees: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = "// A row of zones.\n".to_owned();
    for zone in 0..zones {
        writeln!(text, "[zone {zone}\\]").unwrap();
        if zone == 0 {
            text += "  [zoneobjects\\]\n    mesh tree 'Models\\tree.gltf';\n  [\\zoneobjects]\n";
        }
        let left = zone as i64 - 1;
        let right = if zone + 1 < zones { zone as i64 + 1 } else { -1 };
        writeln!(text, "  [nanoterra\\]\n    Pos = {}; 0; 0;\n    Size = 512; 512;", zone * 512).unwrap();
        writeln!(text, "    Neighbors = {left}; -1; {right}; -1;\n    HeightRange = 0; 10;").unwrap();
        writeln!(text, "    LimTex = Terrain\\{zone}.png;\n  [\\nanoterra]").unwrap();
        for _ in 0..trees {
            let [x, z] = [(); 2].map(|()| f64::from(random.i32(-25_600..25_600)) / 100.0);
            writeln!(text, "  [tree\\]\n    Pos = {x}; 0; {z};\n  [\\tree]").unwrap();
        }
        writeln!(text, "[\\zone {zone}]").unwrap();
    }
    text
}

/// One zone, with an object for each of some models.
pub fn zone_of_models(paths: &[&str]) -> String {
    let mut declarations = String::new();
    let mut objects = String::new();
    for (index, path) in paths.iter().enumerate() {
        writeln!(declarations, "mesh thing{index} '{path}';").unwrap();
        writeln!(objects, "[thing{index}\\] Pos = 0; 0; 0; [\\thing{index}]").unwrap();
    }
    let terrain = "[nanoterra\\] Pos = 0; 0; 0; Size = 64; 64; [\\nanoterra]";
    format!("[zone 0\\]\n[zoneobjects\\]\n{declarations}[\\zoneobjects]\n{terrain}\n{objects}[\\zone 0]\n")
}

pub fn level_of(root: &Path, text: &str) -> Level {
    Level::under(root.to_owned(), Map::read(text).unwrap())
}

/// A [`row_of_zones`] with its files. Each LimTex is noise, with so many pixels a side.
pub fn land(root: &Path, zones: usize, trees: usize, side: u32) -> Level {
    write(root, "Models/tree.gltf", model(1.0, None));
    for zone in 0..zones {
        write(root, &format!("Terrain/{zone}.png"), noise(side, zone as u64).encode().unwrap());
    }
    level_of(root, &row_of_zones(zones, trees))
}

/// An image that takes two bytes a pixel, however it is compressed.
pub fn noise(side: u32, seed: u64) -> Raster {
    let mut random = fastrand::Rng::with_seed(seed);
    let values: Vec<_> = (0..side * side).map(|_| random.u16(..)).collect();
    Raster::from_fn(UVec2::splat(side), ColorType::L16, |at| grey(values[(at.y * side + at.x) as usize]))
}

pub fn grey(value: u16) -> [u16; 4] {
    [value, value, value, u16::MAX]
}

/// A box of some height, which may name a texture.
pub fn model(height: f32, texture: Option<&str>) -> String {
    let mut model = Gltf::of_boxes(&[("box", 1.0, height)]);
    if let Some(uri) = texture {
        let source = model.push("images", json!({"uri": uri}));
        let index = model.push("textures", json!({"source": source}));
        model.set_material(0, json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": index}}}));
    }
    model.text()
}

pub fn height_of(level: &Level, path: &str) -> Option<f64> {
    Some(level.assets.model(path).ok()?.bounds().max.y)
}
