//! A person 1.8 units tall, skinned, with clips for walking and standing.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, vec3};

use crate::model::{Clip, Model, build, paint};

const KEYS: u8 = 16;

/// Returns the keyframes of one cycle of rotation about X.
/// A positive angle swings a hanging limb forwards, to -Z.
fn swing(angle: impl Fn(f32) -> f32) -> Vec<Quat> {
    (0..=KEYS).map(|key| Quat::from_rotation_x(angle(f32::from(key) / f32::from(KEYS) * TAU))).collect()
}

pub fn figure() -> Model {
    let skin = paint(0xe8b88f);
    let tunic = paint(0x3f78b5);
    let trousers = paint(0x55483c);
    let leather = paint(0x4a3020);
    build(|body| {
        let hips = body.bone("hips", None, Vec3::Y * 0.9);
        body.block(tunic, [0.0, 0.8, 0.0], [0.44, 0.66, 0.26]);
        body.block(leather, [0.0, 0.96, 0.0], [0.46, 0.07, 0.28]);
        let head = body.bone("head", Some(hips), Vec3::Y * 1.46);
        body.block(skin, [0.0, 1.46, 0.0], [0.26, 0.28, 0.26]);
        body.block(leather, [0.0, 1.67, 0.02], [0.29, 0.13, 0.29]);
        for x in [-0.06, 0.06] {
            body.block(leather, [x, 1.6, -0.13], [0.04, 0.04, 0.02]);
        }
        let mut walk = Vec::new();
        let mut stand = vec![(head, swing(|cycle| 0.05 * cycle.sin()))];
        let sides = [
            (1.0, 0.0, ["left_thigh", "left_shin", "left_arm"]),
            (-1.0, PI, ["right_thigh", "right_shin", "right_arm"]),
        ];
        for (side, lag, [thigh, shin, arm]) in sides {
            let x = side * 0.11;
            let thigh = body.bone(thigh, Some(hips), vec3(x, 0.88, 0.0));
            body.block(trousers, [x, 0.44, 0.0], [0.18, 0.44, 0.19]);
            let shin = body.bone(shin, Some(thigh), vec3(x, 0.47, 0.0));
            body.block(trousers, [x, 0.12, 0.0], [0.16, 0.38, 0.17]);
            body.block(leather, [x, 0.0, -0.04], [0.18, 0.14, 0.28]);
            let arm = body.bone(arm, Some(hips), vec3(side * 0.28, 1.4, 0.0));
            body.block(tunic, [side * 0.285, 0.94, 0.0], [0.13, 0.51, 0.15]);
            body.block(skin, [side * 0.285, 0.81, 0.0], [0.1, 0.13, 0.11]);
            walk.push((thigh, swing(|cycle| 0.55 * (cycle + lag).sin())));
            walk.push((shin, swing(|cycle| -0.8 * (cycle + lag).cos().max(0.0))));
            walk.push((arm, swing(|cycle| -0.5 * (cycle + lag).sin())));
            stand.push((arm, swing(|cycle| 0.04 * (cycle + lag).sin())));
        }
        body.clips.push(Clip { name: "walk", seconds: 1.0, tracks: walk });
        body.clips.push(Clip { name: "stand", seconds: 4.0, tracks: stand });
    })
}
