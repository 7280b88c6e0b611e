//! A square of linked zones of 256 units, each with its own hills and its own painted road.

use std::fs;
use std::path::Path;

use image::{ImageBuffer, Luma, Rgba, RgbaImage};
use rayon::prelude::*;

use crate::project::Project;

/// Writes such a land at the path of a map. Each LimTex has `cells` cells a side, and each GroundTex twice as many.
///
/// Zone 0 is the one of least X and greatest Z, and the zone in the middle lies at the origin.
pub fn write(map: &Path, side: u32, cells: u32) {
    let folder = map.with_file_name("Terrain");
    fs::create_dir_all(&folder).unwrap();
    let zone = |number: u32| {
        let (row, column) = (number / side, number % side);
        let [x, z] =
            [f64::from(column) - f64::from(side / 2), f64::from(side / 2) - f64::from(row)].map(|at| at * 256.0);
        let along = |zone: u32, shift: f64| -> Vec<_> {
            (0..=cells).map(|pixel| wave(f64::from(zone * cells + pixel) * 256.0 / f64::from(cells) + shift)).collect()
        };
        let [across, down] = [along(column, 0.0), along(row, 900.0)];
        let heights = ImageBuffer::from_fn(cells + 1, cells + 1, |x, y| Luma([across[x as usize] + down[y as usize]]));
        heights.save(folder.join(format!("zone{number}.png"))).unwrap();
        road(cells * 2, number).save(folder.join(format!("paint{number}.png"))).unwrap();

        let link = |exists: bool, step: i64| if exists { i64::from(number) + step } else { -1 };
        let [left, right] = [link(column > 0, -1), link(column + 1 < side, 1)];
        let [top, bottom] = [link(row > 0, -i64::from(side)), link(row + 1 < side, side.into())];
        format!(
            "[zone {number}\\]\n  [nanoterra\\]\n    Pos = {x}; 0; {z};\n    Neighbors = {left}; {top}; {right}; {bottom};\n    \
             LimTex = Terrain\\zone{number}.png;\n    GroundTex = Terrain\\paint{number}.png;\n    Size = 256; 256;\n    \
             HeightRange = 0; 160;\n  [\\nanoterra]\n[\\zone {number}]\n"
        )
    };
    fs::write(map, (0..side * side).into_par_iter().map(zone).collect::<String>()).unwrap();
}

/// A project with such a land.
pub fn project(side: u32, cells: u32) -> Project {
    let project = Project::new("");
    write(&project.map, side, cells);
    project
}

fn wave(at: f64) -> u16 {
    (16000.0 + 9000.0 * (at / 211.0).sin() + 2500.0 * (at / 47.0).sin()).round() as u16
}

fn road(cells: u32, number: u32) -> RgbaImage {
    let mut image = RgbaImage::from_pixel(cells + 1, cells + 1, Rgba([0, 0, 0, 255]));
    let scale = f64::from(cells) / 512.0;
    for y in 0..=cells {
        let start = (250.0 + 200.0 * (f64::from(y) / scale / 90.0 + f64::from(number)).sin()) * scale;
        for x in start as u32..(start + 12.0 * scale) as u32 {
            image[(x, y)][0] = 255;
        }
    }
    image
}
