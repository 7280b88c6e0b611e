//! The built-in models of ground cover, each one unit high and white where it takes a tint.
//!
//! The normals of blades and petals point up, so that a meadow is lit as the ground under it is.

use std::f32::consts::TAU;
use std::sync::{Arc, OnceLock};

use engine_assets::Model;
use engine_assets::model::{Material, Part, Vertex};
use engine_assets::prelude::*;
use engine_map::project::CoverShape;
use glam::{I64Vec2, Vec2, Vec3, Vec3Swizzles};

use crate::terrain::noise::cell_hash;

/// How much lighter than the ground the tips of grass are.
pub const GRASS_GAIN: f32 = 1.75;
/// The colours of flowers that are given none.
pub const PETALS: [[u8; 3]; 5] = [[255, 252, 240], [255, 252, 240], [255, 214, 64], [190, 170, 255], [240, 96, 80]];

const WHITE: [u8; 4] = [255; 4];
const ROOT: [u8; 4] = [178, 182, 178, 255];
const STEM: [u8; 4] = [84, 140, 56, 255];
const GOLDEN_ANGLE: f32 = 2.4;

pub fn of(shape: CoverShape) -> Arc<Model> {
    static MADE: [OnceLock<Arc<Model>>; 3] = [const { OnceLock::new() }; 3];
    let make = || {
        let vertices = match shape {
            CoverShape::Grass => grass(),
            CoverShape::Flowers => flowers(),
            CoverShape::Pebbles => pebble(),
        };
        let indices: Vec<_> = (0..vertices.len() as u32).collect();
        let material = Material { specular: 0.0, metallic: 0.0, roughness: 1.0, ..Material::default() };
        let parts = vec![Part { indices: 0..indices.len() as u32, material }];
        Arc::new(Model::new(vertices, indices, parts, Default::default()))
    };
    MADE[shape as usize].get_or_init(make).clone()
}

fn random(index: u32, purpose: i64) -> f32 {
    cell_hash(I64Vec2::new(index.into(), purpose), 19) as f32
}

fn flat(at: Vec2) -> Vec3 {
    at.extend(0.0).xzy()
}

/// A triangle for each side, since a material with two sides would turn the normal down on the back.
fn leaf(corners: [(Vec3, [u8; 4]); 3]) -> [Vertex; 6] {
    let [a, b, c] = corners.map(|(position, colour)| Vertex { colour, ..Vertex::new(position, Vec3::Y, Vec2::ZERO) });
    [a, b, c, a, c, b]
}

fn grass() -> Vec<Vertex> {
    const BLADES: u32 = 9;
    let blade = |index: u32| {
        let outward = Vec2::from_angle(index as f32 * GOLDEN_ANGLE);
        let foot = flat(outward) * (0.08 + 0.62 * (index as f32 / BLADES as f32).sqrt());
        let across = flat(Vec2::from_angle(random(index, 0) * TAU)) * 0.055;
        let height = if index == 0 { 1.0 } else { 0.55 + 0.45 * random(index, 1) };
        let tip = foot + flat(outward) * (0.1 + 0.3 * random(index, 2)) + Vec3::Y * height;
        let sunk = foot - Vec3::Y * 0.12;
        leaf([(sunk - across, ROOT), (tip, WHITE), (sunk + across, ROOT)])
    };
    (0..BLADES).flat_map(blade).collect()
}

fn flowers() -> Vec<Vertex> {
    let mut vertices = Vec::new();
    for index in 0..3 {
        let outward = flat(Vec2::from_angle(index as f32 * GOLDEN_ANGLE));
        let foot = outward * 0.15 * index as f32 - Vec3::Y * 0.1;
        let head = foot + outward * 0.15 + Vec3::Y * (1.05 - 0.15 * index as f32);
        let across = outward.cross(Vec3::Y);
        vertices.extend(leaf([(foot - across * 0.02, STEM), (head, STEM), (foot + across * 0.02, STEM)]));
        // Two tilted triangles make a star, which shows from the side too.
        let tilted = (outward + Vec3::NEG_Y * 0.7).normalize();
        for turn in [0.0, 0.5] {
            let petal = |corner: f32| {
                let way = Vec2::from_angle((corner + turn) * TAU / 3.0) * 0.1;
                (head + across * way.x + tilted * way.y, WHITE)
            };
            vertices.extend(leaf([0.0, 1.0, 2.0].map(petal)));
        }
    }
    vertices
}

fn pebble() -> Vec<Vertex> {
    const SIDES: u32 = 5;
    let ring = |index: u32, radius: f32, height: f32| {
        let index = index % SIDES;
        let way = Vec2::from_angle(index as f32 / SIDES as f32 * TAU) * Vec2::new(1.35, 1.0);
        flat(way) * radius * (0.8 + 0.4 * random(index, 3)) + Vec3::Y * height
    };
    let vertex = |position: Vec3| Vertex::new(position, (position + Vec3::Y * 0.6).normalize(), Vec2::ZERO);
    let side = |index: u32| {
        let [low, next_low] = [index, index + 1].map(|index| ring(index, 1.1, -0.3));
        let [high, next_high] = [index, index + 1].map(|index| ring(index, 0.75, 0.7));
        [low, high, next_low, next_low, high, next_high, high, Vec3::Y, next_high].map(vertex)
    };
    (0..SIDES).flat_map(side).collect()
}
