//! The props of an adventure: a lever, a button, a key, a gate, a lift, a sign, spikes and a chest.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};

use crate::buildings::{BOARDS, MASONRY, TIMBER};
use crate::model::{Model, Paint, build, metal, paint};

const IRON: Paint = metal(0x55585f, 0.45);
const GOLD: Paint = metal(0xf0b82e, 0.35);
const RED: Paint = paint(0xc8372d);

/// Builds a lever that leans back, on a round hub. All of it turns about X at its origin, which the hub does not show.
pub fn lever() -> Model {
    build(|lever| {
        lever.placed(Vec3::ZERO, Quat::from_rotation_z(FRAC_PI_2), |hub| {
            hub.cylinder(MASONRY, 12, (-0.22, 0.36), (0.22, 0.36));
            hub.cylinder(IRON, 12, (-0.26, 0.14), (0.26, 0.14));
        });
        lever.placed(Vec3::ZERO, Quat::from_rotation_x(30_f32.to_radians()), |arm| {
            arm.cylinder(IRON, 6, (0.3, 0.05), (1.15, 0.04));
            arm.cylinder(RED, 8, (1.15, 0.075), (1.45, 0.075));
        });
    })
}

/// Builds a post with a button on top. It sinks as a whole, so it goes on under the ground.
pub fn button() -> Model {
    build(|button| {
        button.cylinder(MASONRY, 8, (-0.4, 0.3), (0.95, 0.24));
        button.cylinder(Paint { glow: 0.4, ..RED }, 10, (0.95, 0.17), (1.07, 0.15));
    })
}

pub fn key() -> Model {
    build(|key| {
        key.placed(Vec3::Y * 1.1, Quat::from_rotation_x(FRAC_PI_2), |bow| {
            bow.cylinder(GOLD, 8, (-0.035, 0.19), (0.035, 0.19))
        });
        key.block(GOLD, [0.0, 0.4, 0.0], [0.07, 0.56, 0.07]);
        for y in [0.42, 0.57] {
            key.block(GOLD, [0.11, y, 0.0], [0.17, 0.07, 0.06]);
        }
    })
}

/// Builds a portcullis as wide as a piece of wall, with its origin in the middle.
pub fn gate() -> Model {
    build(|gate| {
        for bar in -3..=3_i8 {
            gate.block(IRON, [f32::from(bar) * 0.31, 0.0, 0.0], [0.07, 2.4, 0.07]);
        }
        for y in [0.45, 1.2, 1.95] {
            gate.block(IRON, [0.0, y, 0.0], [2.0, 0.09, 0.12]);
        }
    })
}

/// Builds a deck three units square, whose top is a low step above its origin.
pub fn lift() -> Model {
    build(|lift| {
        lift.block(BOARDS, [0.0, -0.1, 0.0], [2.8, 0.3, 2.8]);
        for side in [-1.44, 1.44] {
            lift.block(IRON, [side, -0.14, 0.0], [0.12, 0.34, 3.0]);
            lift.block(IRON, [0.0, -0.14, side], [2.76, 0.34, 0.12]);
        }
    })
}

pub fn sign() -> Model {
    build(|sign| {
        sign.block(TIMBER, [0.0, -0.4, 0.06], [0.12, 2.0, 0.12]);
        sign.block(paint(0xc9a876), [0.0, 1.0, -0.03], [1.1, 0.6, 0.06]);
        for (y, width) in [(1.42, 0.8), (1.28, 0.86), (1.14, 0.5)] {
            sign.block(paint(0x4a3524), [0.0, y, -0.06], [width, 0.04, 0.02]);
        }
    })
}

/// Builds a bed of spikes two units square.
pub fn spikes() -> Model {
    build(|spikes| {
        spikes.block(paint(0x3d3a38), [0.0, -0.2, 0.0], [2.0, 0.26, 2.0]);
        for (x, z) in (0..16_u8).map(|spike| (f32::from(spike % 4), f32::from(spike / 4))) {
            spikes.placed(vec3(x * 0.5 - 0.75, 0.0, z * 0.5 - 0.75), Quat::IDENTITY, |spike| {
                spike.cylinder(metal(0xa9adb5, 0.3), 5, (0.05, 0.11), (0.6, 0.0));
            });
        }
    })
}

pub fn chest() -> Model {
    build(|chest| {
        chest.block(BOARDS, [0.0, -0.1, 0.0], [1.2, 0.65, 0.72]);
        chest.placed(Vec3::Y * 0.55, Quat::from_rotation_z(FRAC_PI_2), |lid| {
            lid.cylinder(BOARDS, 10, (-0.59, 0.36), (0.59, 0.36));
            for x in [-0.42, 0.34] {
                lid.cylinder(GOLD, 10, (x, 0.385), (x + 0.08, 0.385));
            }
        });
        chest.block(GOLD, [0.0, 0.4, -0.38], [0.16, 0.22, 0.06]);
    })
}
