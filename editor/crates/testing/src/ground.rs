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
pub enum Stored {
    Deep,
    Bmp,
    Grey,
    DeepGrey,
}

/// A zone's cells, its file's kind and its `HeightRange`, in which 0 is a height that 8 bits can hold.
pub type Kind = (u32, Stored, [i32; 2]);
pub const USUAL: Kind = (32, Stored::Deep, [-17, 34]);

/// Four flat, linked zones of 32 units that meet at the origin: bottom left, bottom right, top left, top right.
pub fn quarters(kinds: [Kind; 4]) -> Project {
    let (project, mut text) = (Project::new(""), String::new());
    let links = ["-1; 2; 1; -1", "0; 3; -1; -1", "-1; -1; 3; 0", "2; -1; -1; 1"];
    for (number, (cells, stored, [low, high])) in kinds.into_iter().enumerate() {
        let zero = Luma([(f64::from(-low) / f64::from(high - low) * 65535.0).round() as u16]);
        let image = DynamicImage::from(ImageBuffer::from_pixel(cells + 1, cells + 1, zero));
        let (image, extension): (DynamicImage, _) = match stored {
            Stored::Deep => (image.into_rgb16().into(), "png"),
            Stored::Bmp => (image.into_rgb8().into(), "bmp"),
            Stored::Grey => (image.into_luma8().into(), "tga"),
            Stored::DeepGrey => (image, "png"),
        };
        image.save(project.folder.path().join(format!("{number}.{extension}"))).unwrap();
        let [x, z] = [number % 2, number / 2].map(|it| it as i32 * 32 - 16);
        text += &format!(
            "[zone {number}\\]\n  [nanoterra\\]\n    Pos = {x}; 0; {z};\n    Neighbors = {};\n    LimTex = {number}.{extension};\n    \
             Size = 32; 32;\n    HeightRange = {low}; {high};\n  [\\nanoterra]\n[\\zone {number}]\n",
            links[number]
        );
    }
    project.write("yard.map", text);
    project
}

/// And opens it again.
pub fn save(project: &Project, level: &Level) -> Level {
    let known =
        store::Known { map: None, project: &level.project.source, images: &Default::default(), may_overwrite: true };
    store::save_level(level, &store::Places::of(level, &project.map), known, store::Disk::REAL).unwrap();
    project.level()
}

pub fn height(level: &Level, point: [f64; 2]) -> f64 {
    height_in(level, level.zone_at(point.into()).unwrap().number().unwrap(), point)
}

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

/// Every eighth of a unit along the four borders of `quarters`.
pub fn widest_gap(level: &Level) -> f64 {
    let borders = [(0, 1, DVec2::NEG_Y), (2, 3, DVec2::Y), (0, 2, DVec2::NEG_X), (1, 3, DVec2::X)];
    let points = borders
        .into_iter()
        .flat_map(|(one, other, way)| (0..=256).map(move |step| (one, other, way * f64::from(step) / 8.0)));
    points
        .map(|(one, other, at)| (height_in(level, one, at.into()) - height_in(level, other, at.into())).abs())
        .fold(0.0, f64::max)
}

pub fn raising(level: &Level, points: &[[f64; 2]], strength: f64) -> Command {
    let (zone, brush) = (level.map.zones()[0].id(), Brush { radius: 3.0, strength, falloff: 0.5 });
    let trail = Trail { zone, brush, points: points.iter().copied().map(DVec2::from).collect() };
    Command::Land(LandEdit::Stroke(Stroke { trail, effect: Effect::Raise(None) }))
}
