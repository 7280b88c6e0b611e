//! Props: fences, walls, lamps, doors, coins, the bridge, the portal and the player start.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};

use crate::buildings::{BOARDS, FLAME, MASONRY, TIMBER};
use crate::model::{Model, Paint, build, metal, paint};

const IRON: Paint = metal(0x55585f, 0.45);

/// Builds two units of fence along X.
pub fn fence() -> Model {
    build(|fence| {
        for x in [-0.92, 0.92] {
            fence.block(TIMBER, [x, -0.4, 0.0], [0.15, 1.5, 0.15]);
        }
        for y in [0.35, 0.78] {
            fence.block(paint(0xb08a5e), [0.0, y, 0.0], [2.0, 0.14, 0.07]);
        }
    })
}

pub fn lamp() -> Model {
    build(|lamp| {
        lamp.cylinder(IRON, 6, (-0.3, 0.2), (0.5, 0.11));
        lamp.cylinder(IRON, 6, (0.5, 0.06), (2.6, 0.05));
        lamp.cylinder(FLAME, 4, (2.6, 0.16), (3.05, 0.27));
        lamp.cylinder(IRON, 4, (3.05, 0.38), (3.35, 0.0));
    })
}

/// Builds an arched bridge, twelve units long along Z.
pub fn bridge() -> Model {
    let deck = |z: f32| 1.1 * (1.0 - (z / 6.0).powi(2));
    build(|bridge| {
        for (near, far) in (-3..3_i8).map(|span| (f32::from(span) * 2.0, f32::from(span + 1) * 2.0)) {
            let mut beam = |paint, x: f32, y: f32, [width, height]: [f32; 2]| {
                let end = |z| {
                    [(-0.5, 0.0), (0.5, 0.0), (0.5, 1.0), (-0.5, 1.0)]
                        .map(|(a, b)| vec3(x + a * width, deck(z) + y + b * height, z))
                };
                bridge.hull(paint, &end(near), &end(far));
            };
            beam(BOARDS, 0.0, -0.2, [3.0, 0.25]);
            for x in [-1.45, 1.45] {
                beam(TIMBER, x, 0.9, [0.12, 0.12]);
            }
        }
        for (x, z) in (-3..=3_i8).flat_map(|post| [(-1.45, f32::from(post) * 2.0), (1.45, f32::from(post) * 2.0)]) {
            bridge.block(TIMBER, [x, -2.5, z], [0.2, deck(z) + 3.65, 0.2]);
        }
    })
}

/// Builds a door whose origin is at the hinge.
pub fn door() -> Model {
    build(|door| {
        door.block(BOARDS, [0.55, 0.0, 0.0], [1.1, 2.1, 0.1]);
        for y in [0.35, 1.65] {
            door.block(IRON, [0.4, y, 0.0], [0.82, 0.1, 0.13]);
        }
        door.block(IRON, [0.95, 1.0, 0.0], [0.08, 0.14, 0.24]);
    })
}

pub fn coin() -> Model {
    build(|coin| {
        coin.placed(Vec3::Y * 0.7, Quat::from_rotation_x(FRAC_PI_2), |coin| {
            coin.cylinder(metal(0xf0b82e, 0.35), 12, (-0.04, 0.32), (0.04, 0.32));
            coin.cylinder(metal(0xffdc5a, 0.3), 12, (-0.06, 0.22), (0.06, 0.22));
        });
    })
}

/// Builds two units of wall along X, too high to jump.
pub fn wall() -> Model {
    build(|wall| {
        wall.block(MASONRY, [0.0, -0.5, 0.0], [2.0, 2.6, 0.4]);
        wall.block(paint(0x9a968c), [0.0, 2.1, 0.0], [2.0, 0.15, 0.5]);
    })
}

/// Builds the player start: a flag, and an arrow that points the way that the player will face.
pub fn start() -> Model {
    let green = Paint { glow: 1.0, ..paint(0x1f9d4a) };
    build(|start| {
        start.cylinder(IRON, 6, (0.0, 0.04), (1.8, 0.04));
        start.block(green, [0.0, 1.35, 0.35], [0.04, 0.42, 0.66]);
        let arrow = |y| [vec3(0.0, y, -1.1), vec3(0.55, y, 0.3), vec3(-0.55, y, 0.3)];
        start.hull(green, &arrow(0.0), &arrow(0.1));
    })
}

/// Builds a stone gate to walk through along Z.
pub fn portal() -> Model {
    build(|portal| {
        for x in [-1.15, 1.15] {
            portal.block(MASONRY, [x, -0.4, 0.0], [0.5, 3.1, 0.6]);
        }
        portal.block(MASONRY, [0.0, 2.7, 0.0], [3.2, 0.45, 0.8]);
        portal.block(Paint { opacity: 0.6, glow: 1.0, ..paint(0x7a4fe0) }, [0.0, 0.0, 0.0], [1.8, 2.7, 0.04]);
    })
}
