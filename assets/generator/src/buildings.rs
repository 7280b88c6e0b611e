//! Houses, the well and the windmill. Foundations extend below the origin, to leave no gap on a slope.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec3, vec3};

use crate::model::{Clip, Model, Paint, build, paint, textured};
use crate::textures::{PLANKS, STONES, TILES};

pub const TIMBER: Paint = paint(0x6a4a30);
pub const BOARDS: Paint = textured(0xb98c5c, PLANKS);
pub const MASONRY: Paint = textured(0xc4bfb4, STONES);
const PLASTER: Paint = paint(0xf2e8d2);
pub const FLAME: Paint = Paint { glow: 5.0, ..paint(0xffd668) };
const GLASS: Paint = Paint { roughness: 0.08, ..paint(0x47637a) };
/// A house carries a light that is on at night, so this glows only then.
const LIT_GLASS: Paint = Paint { glow: 0.8, glow_colour: Some(paint(0xffb45e).colour), ..GLASS };
const RED_ROOF: Paint = Paint { roughness: 0.5, ..textured(0xd0623f, TILES) };

/// Adds a pitched roof whose ridge runs along X, over gables painted with `wall`.
fn roof(model: &mut Model, tiles: Paint, wall: Paint, eaves: f32, [width, rise, depth]: [f32; 3]) {
    let gable = |x| [vec3(x, eaves, -depth / 2.0), vec3(x, eaves + rise, 0.0), vec3(x, eaves, depth / 2.0)];
    model.hull(wall, &gable(-width / 2.0), &gable(width / 2.0));
    for side in [-1.0, 1.0] {
        let ridge = vec3(0.0, eaves + rise, 0.0);
        let edge = vec3(0.0, eaves - rise * 0.18, side * depth * 0.59);
        let slab = |x: f32| [ridge, edge, edge + Vec3::Y * 0.2, ridge + Vec3::Y * 0.2].map(|corner| corner.with_x(x));
        model.hull(tiles, &slab(-width * 0.56), &slab(width * 0.56));
    }
}

/// Adds a window that runs through the whole house, so that it shows on both sides.
fn window(model: &mut Model, glass: Paint, x: f32, y: f32, depth: f32) {
    model.block(TIMBER, [x, y, 0.0], [1.0, 1.0, depth + 0.08]);
    for pane in [-0.21, 0.21] {
        model.block(glass, [x + pane, y + 0.1, 0.0], [0.34, 0.8, depth + 0.12]);
    }
}

fn dwelling(width: f32, depth: f32, floors: u8, tiles: Paint) -> Model {
    let eaves = 0.4 + 2.5 * f32::from(floors);
    build(|house| {
        house.block(MASONRY, [0.0, -1.2, 0.0], [width + 0.2, 1.8, depth + 0.2]);
        house.block(PLASTER, [0.0, 0.6, 0.0], [width, eaves - 0.6, depth]);
        for (x, z) in [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)] {
            house.block(TIMBER, [x * width, 0.6, z * depth], [0.26, eaves - 0.6, 0.26]);
        }
        for sill in (0..floors).map(|floor| 1.25 + 2.5 * f32::from(floor)) {
            house.block(TIMBER, [0.0, sill + 1.45, 0.0], [width + 0.1, 0.2, depth + 0.1]);
            for share in [-0.3, 0.3] {
                window(house, LIT_GLASS, share * width, sill, depth);
            }
            house.placed(Vec3::ZERO, Quat::from_rotation_y(FRAC_PI_2), |house| {
                window(house, LIT_GLASS, 0.0, sill, width)
            });
        }
        house.block(BOARDS, [0.0, 0.05, -depth / 2.0], [1.1, 2.15, 0.3]);
        house.block(FLAME, [0.85, 1.9, -depth / 2.0 - 0.12], [0.16, 0.2, 0.2]);
        roof(house, tiles, PLASTER, eaves, [width, depth * 0.48, depth]);
        house.block(MASONRY, [width * 0.27, eaves, depth * 0.17], [0.7, depth * 0.48 + 0.7, 0.7]);
    })
}

pub fn cottage() -> Model {
    dwelling(6.0, 4.4, 1, RED_ROOF)
}

pub fn house() -> Model {
    dwelling(7.0, 5.2, 2, textured(0x66809c, TILES))
}

pub fn barn() -> Model {
    let walls = textured(0xb85440, PLANKS);
    build(|barn| {
        barn.block(walls, [0.0, -1.0, 0.0], [8.0, 4.4, 6.0]);
        barn.block(PLASTER, [0.0, 0.0, -3.0], [3.1, 2.8, 0.12]);
        barn.block(BOARDS, [0.0, 0.0, -3.0], [2.7, 2.6, 0.2]);
        roof(barn, textured(0x8f8478, TILES), walls, 3.4, [8.0, 2.5, 6.0]);
    })
}

pub fn well() -> Model {
    build(|well| {
        well.cylinder(MASONRY, 10, (-0.5, 1.0), (0.9, 1.0));
        well.cylinder(paint(0x1f4660), 10, (0.8, 0.74), (0.92, 0.74));
        for x in [-0.86, 0.86] {
            well.block(TIMBER, [x, 0.9, 0.0], [0.16, 1.4, 0.16]);
        }
        well.block(TIMBER, [0.0, 1.7, 0.0], [2.1, 0.12, 0.12]);
        well.cylinder(BOARDS, 6, (1.15, 0.14), (1.45, 0.19));
        well.cylinder(TIMBER, 3, (1.45, 0.02), (1.7, 0.02));
        roof(well, RED_ROOF, BOARDS, 2.3, [2.0, 0.65, 1.6]);
    })
}

pub fn windmill() -> Model {
    build(|mill| {
        let tower = mill.bone("tower", None, Vec3::ZERO);
        mill.cylinder(MASONRY, 8, (-1.5, 3.0), (2.6, 2.6));
        mill.cylinder(PLASTER, 8, (2.6, 2.5), (8.4, 1.8));
        mill.cylinder(RED_ROOF, 8, (8.4, 2.25), (11.0, 0.0));
        mill.block(BOARDS, [0.0, 0.0, -2.5], [1.2, 2.2, 0.5]);
        window(mill, GLASS, 0.0, 4.2, 4.3);
        let hub = vec3(0.0, 8.2, -2.7);
        let sails = mill.bone("sails", Some(tower), hub);
        mill.block(TIMBER, [0.0, hub.y - 0.25, -2.2], [0.5, 0.5, 1.5]);
        for quarter in 0..4_u8 {
            mill.placed(hub, Quat::from_rotation_z((f32::from(quarter) + 0.4) * FRAC_PI_2), |sail| {
                sail.block(TIMBER, [0.0, 0.0, 0.0], [0.2, 5.8, 0.16]);
                sail.block(paint(0xfaf5e6), [0.72, 1.2, 0.0], [1.3, 4.5, 0.05]);
                for y in [1.15, 2.65, 4.15, 5.65] {
                    sail.block(TIMBER, [0.7, y, 0.0], [1.4, 0.08, 0.1]);
                }
            });
        }
        let turn = (0..=8_u8).map(|key| Quat::from_rotation_z(f32::from(key) * TAU / 8.0)).collect();
        mill.clips.push(Clip { name: "turn", seconds: 10.0, tracks: vec![(sails, turn)] });
    })
}
