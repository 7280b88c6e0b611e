//! Trees, bushes, rocks and water. Trunks extend below the origin, to leave no gap on a slope.

use glam::{Quat, Vec3, vec3};

use crate::model::{Model, Paint, build, paint};

const BARK: Paint = paint(0x6b4a32);
const STONE: Paint = paint(0x9a9892);

pub fn pine() -> Model {
    build(|tree| {
        tree.cylinder(BARK, 5, (-0.6, 0.3), (2.0, 0.2));
        for (tier, (bottom, radius, height)) in
            [(1.3, 2.0, 2.9), (2.9, 1.55, 2.6), (4.4, 1.1, 2.7)].into_iter().enumerate()
        {
            let needles = paint([0x2f6140, 0x376e46, 0x437c4c][tier]);
            let turn = Quat::from_rotation_y(tier as f32 * 0.4);
            tree.placed(Vec3::ZERO, turn, |tree| tree.cylinder(needles, 7, (bottom, radius), (bottom + height, 0.0)));
        }
    })
}

pub fn oak() -> Model {
    build(|tree| {
        tree.cylinder(BARK, 6, (-0.6, 0.5), (3.0, 0.26));
        tree.rough_sphere(paint(0x5c9638), [0.0, 4.2, 0.0], [2.2, 1.8, 2.2], 1);
        tree.rough_sphere(paint(0x4e8634), [1.5, 3.2, 0.5], [1.4, 1.1, 1.4], 2);
        tree.rough_sphere(paint(0x6ba540), [-1.3, 3.3, -0.7], [1.5, 1.2, 1.5], 3);
    })
}

pub fn birch() -> Model {
    build(|tree| {
        tree.cylinder(paint(0xe8e4d8), 5, (-0.6, 0.2), (3.4, 0.12));
        tree.rough_sphere(paint(0xd9b23c), [0.0, 4.2, 0.0], [1.3, 1.9, 1.3], 4);
        tree.rough_sphere(paint(0xcc9630), [0.7, 3.1, -0.3], [0.85, 0.9, 0.85], 5);
    })
}

pub fn bush() -> Model {
    build(|bush| {
        bush.rough_sphere(paint(0x4f8a3c), [0.0, 0.4, 0.0], [0.85, 0.7, 0.85], 6);
        bush.rough_sphere(paint(0x629c42), [0.65, 0.25, -0.3], [0.55, 0.5, 0.55], 7);
    })
}

pub fn rock() -> Model {
    build(|rock| rock.rough_sphere(STONE, [0.0, 0.2, 0.0], [0.8, 0.5, 0.6], 8))
}

pub fn boulder() -> Model {
    build(|rock| {
        rock.rough_sphere(STONE, [0.0, 0.7, 0.0], [1.8, 1.5, 1.4], 9);
        rock.rough_sphere(paint(0x85847f), [1.5, 0.2, -0.6], [1.0, 0.8, 0.9], 10);
    })
}

/// Builds a translucent square of water, 20 units on a side.
pub fn water() -> Model {
    let corners = [vec3(-10.0, 0.0, -10.0), vec3(10.0, 0.0, -10.0), vec3(10.0, 0.0, 10.0), vec3(-10.0, 0.0, 10.0)];
    build(|water| water.face(Paint { opacity: 0.74, ..paint(0x2a7fa8) }, &corners, Vec3::NEG_Y))
}
