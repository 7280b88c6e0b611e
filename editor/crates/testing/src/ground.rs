//! Maps with all sorts of ground, and ways to save and measure it.

use std::sync::Arc;

use editor_edit::commands::land::{Effect, Stroke};
use editor_edit::commands::{Brush, Command, LandEdit, Trail};
use engine_assets::{LoadMode, Raster};
use engine_level::prelude::*;
use engine_level::{Level, store};
use glam::{DVec2, Vec3Swizzles};
use image::{DynamicImage, ImageBuffer, Luma};

use crate::project::Project;

/// How a zone's LimTex is stored.
#[derive(Clone, Copy, Debug)]
pub enum LimTexFormat {
    Rgb16Png,
    Rgb8Bmp,
    Grey8Tga,
    Grey16Png,
}

/// The ground of one zone of [`quarters`].
#[derive(Clone, Copy, Debug)]
pub struct GroundSpec {
    /// The cells along each side of its LimTex.
    pub cells: u32,
    pub format: LimTexFormat,
    /// Its `HeightRange`, in which 0 must be a height that 8 bits can hold.
    pub range: [i32; 2],
}

impl GroundSpec {
    pub const fn new(cells: u32, format: LimTexFormat, range: [i32; 2]) -> Self {
        Self { cells, format, range }
    }
}

/// The ground for tests that do not care how it is stored.
pub const USUAL: GroundSpec = GroundSpec::new(32, LimTexFormat::Rgb16Png, [-17, 34]);

/// Four flat, linked zones of 32 units that meet at the origin: bottom left, bottom right, top left, top right.
pub fn quarters(grounds: [GroundSpec; 4]) -> Project {
    let project = Project::new("");
    let mut text = String::new();
    let links = ["-1; 2; 1; -1", "0; 3; -1; -1", "-1; -1; 3; 0", "2; -1; -1; 1"];
    for (number, GroundSpec { cells, format, range: [low, high] }) in grounds.into_iter().enumerate() {
        let zero = Luma([(f64::from(-low) / f64::from(high - low) * 65535.0).round() as u16]);
        let image = DynamicImage::from(ImageBuffer::from_pixel(cells + 1, cells + 1, zero));
        let (image, extension): (DynamicImage, _) = match format {
            LimTexFormat::Rgb16Png => (image.into_rgb16().into(), "png"),
            LimTexFormat::Rgb8Bmp => (image.into_rgb8().into(), "bmp"),
            LimTexFormat::Grey8Tga => (image.into_luma8().into(), "tga"),
            LimTexFormat::Grey16Png => (image, "png"),
        };
        image.save(project.folder.path().join(format!("{number}.{extension}"))).unwrap();
        let [x, z] = [number % 2, number / 2].map(|place| place as i32 * 32 - 16);
        text += &format!(
            "[zone {number}\\]\n  [nanoterra\\]\n    Pos = {x}; 0; {z};\n    Neighbors = {};\n    LimTex = {number}.{extension};\n    \
             Size = 32; 32;\n    HeightRange = {low}; {high};\n  [\\nanoterra]\n[\\zone {number}]\n",
            links[number]
        );
    }
    project.write("yard.map", text);
    project
}

/// Saves a level over the project's map, and opens it again.
pub fn save(project: &Project, level: &Level) -> Level {
    let settings = std::fs::read(level.project_file()).unwrap_or_default();
    let known = store::Known {
        map: None,
        project: &settings,
        images: &Default::default(),
        prefabs: &level.prefabs,
        may_overwrite: true,
    };
    store::save_level(level, &store::Places::of(level, &project.map), known, store::Disk::REAL).unwrap();
    project.level()
}

/// The world height of the ground at a world X and Z.
pub fn height(level: &Level, point: [f64; 2]) -> f64 {
    height_in(level, level.zone_at(point.into()).unwrap().number().unwrap(), point)
}

/// The world height that one zone gives the ground at a world X and Z, which may be on its border.
pub fn height_in(level: &Level, zone: u32, point: [f64; 2]) -> f64 {
    let zone = level.map.zone_numbered(zone).unwrap();
    level.ground(zone, LoadMode::Wait).unwrap().height(DVec2::from(point) - zone.centre().xz()).unwrap()
        + zone.centre().y
}

pub fn is_blocked(level: &Level, point: [f64; 2]) -> bool {
    let zone = level.zone_at(point.into()).unwrap();
    level.ground(zone, LoadMode::Wait).unwrap().is_blocked(DVec2::from(point) - zone.centre().xz())
}

pub fn lim_texes(level: &Level) -> Vec<Arc<Raster>> {
    level.map.zones().iter().filter_map(|zone| level.ground(zone, LoadMode::Wait).unwrap().lim_tex).collect()
}

/// The greatest difference in height across the four borders of [`quarters`], measured every eighth of a unit.
pub fn widest_gap(level: &Level) -> f64 {
    let borders = [([0, 1], DVec2::NEG_Y), ([2, 3], DVec2::Y), ([0, 2], DVec2::NEG_X), ([1, 3], DVec2::X)];
    let mut widest = 0.0_f64;
    for (zones, direction) in borders {
        for step in 0..=256 {
            let point = direction * f64::from(step) / 8.0;
            let [one, other] = zones.map(|zone| height_in(level, zone, point.into()));
            widest = widest.max((one - other).abs());
        }
    }
    widest
}

/// A stroke of a small brush that raises the ground.
pub fn raising(level: &Level, points: &[[f64; 2]], strength: f64) -> Command {
    let zone = level.map.zones()[0].id();
    let brush = Brush { radius: 3.0, strength, falloff: 0.5 };
    let trail = Trail { zone, brush, points: points.iter().copied().map(DVec2::from).collect() };
    Command::Land(LandEdit::Stroke(Stroke { trail, effect: Effect::Raise(None), tip: None }))
}
