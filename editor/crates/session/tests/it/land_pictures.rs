//! What the renderer makes of sculpted ground.

use editor_testing::ground::LimTexFormat::Rgb16Png;
use editor_testing::ground::{GroundSpec, USUAL, quarters};
use editor_testing::pictures::differing;
use engine_level::Level;
use engine_render::View;
use glam::{DVec2, DVec3};
use serde_json::json;

use crate::fixtures::{edit, edited};
use crate::support::{Offscreen, PICTURE_SIDE, above, view_from};

fn rough() -> Level {
    let project = quarters([
        GroundSpec::new(256, Rgb16Png, [-17, 34]),
        GroundSpec::new(100, Rgb16Png, [-17, 34]),
        GroundSpec::new(16, Rgb16Png, [-17, 34]),
        GroundSpec::new(192, Rgb16Png, [-17, 34]),
    ]);
    edited(
        &project,
        &[json!({"op": "noise", "points": [[0, 0], [0, 0], [0, 0]], "radius": 50, "falloff": 0, "scale": 6})],
    )
}

#[test]
fn far_ground_has_fewer_triangles_and_no_cracks() {
    let level = rough();
    let mut offscreen = Offscreen::new();
    for eye in [[3.0, 14.0, -9.0], [-9.0, 12.0, 6.0], [0.3, 22.0, 0.2]] {
        let (picture, stats) = offscreen.draw(&level, view_from(eye, [eye[0] * 0.9, 0.0, eye[2] * 0.9]));
        assert!(picture.pixels().all(|pixel| pixel[3] == 255) && stats.triangles > 0, "{eye:?}");
    }
    let view = view_from([0.0, 50.0, -70.0], [0.0; 3]);
    let [(coarse, few), (fine, all)] = [true, false].map(|lod| offscreen.draw(&level, View { lod, ..view }));
    assert!(
        few.triangles * 5 < all.triangles && differing(&coarse, &fine) < 256 * 256 / 50,
        "{few:?} {all:?} {}",
        differing(&coarse, &fine)
    );
}

#[test]
fn the_ground_is_drawn_where_it_is_picked_and_walked() {
    let level = rough();
    let mut offscreen = Offscreen::new();
    let view = view_from([-2.0, 3.0, -45.0], [0.0; 3]);
    let (picture, _) = offscreen.draw(&level, View { lod: false, ..view });
    let skyline = |is_ground: &dyn Fn(u32) -> bool| (0..PICTURE_SIDE).find(|y| is_ground(*y)).unwrap();
    for x in (40..PICTURE_SIDE - 40).step_by(7) {
        let ray = |y: u32| {
            view.camera.ray(
                ((DVec2::new(x.into(), y.into()) + 0.5) / f64::from(PICTURE_SIDE) - 0.5) * DVec2::new(2.0, -2.0),
                1.0,
            )
        };
        let [drawn, picked] = [
            skyline(&|y| picture.get_pixel(x, y)[3] > 0),
            skyline(&|y| offscreen.scene.pick_ground(&ray(y)).is_some()),
        ];
        assert!(drawn.abs_diff(picked) <= 1, "column {x}: {drawn} and {picked}");
    }
}

#[test]
fn an_edit_uploads_only_its_tiles_and_looks_as_a_fresh_start_does() {
    let mut level = rough();
    let mut offscreen = Offscreen::new();
    // With levels of detail, the ground would be drawn from its summaries.
    let view = View { lod: false, ..above(60.0) };
    let (before, first) = offscreen.draw(&level, view);
    edit(&mut level, &[json!({"op": "raise", "points": [[-20, -20]], "radius": 3.9, "by": 4})]);
    let (after, second) = offscreen.draw_again(&level, view);
    assert_eq!([first.tiles_uploaded, second.tiles_uploaded], [25 + 4 + 1 + 16, 1]);
    assert!(after == Offscreen::new().draw(&level, view).0 && differing(&before, &after) > 100);
}

#[test]
fn low_ground_is_sand_steep_ground_is_rock_and_paint_and_overlays_cover_them() {
    let ops = [
        json!({"op": "lower", "points": [[-16, -16]], "radius": 12, "falloff": 0.5, "by": 2}),
        json!({"op": "ramp", "points": [[8, -16], [24, -16]], "heights": [16, 0], "radius": 6, "falloff": 0}),
        json!({"op": "paint", "texture": "snow", "points": [[-16, 16]], "radius": 6}),
        json!({"op": "block", "points": [[16, 16]], "radius": 6}),
    ];
    let level = edited(&quarters([USUAL; 4]), &ops);
    let mut offscreen = Offscreen::new();
    let mut view = above(70.0);
    let mut colour = |view: View, point: [f64; 3]| {
        let at = (view.camera.project(DVec3::from(point), 1.0).unwrap() * DVec2::new(0.5, -0.5) + 0.5)
            * f64::from(PICTURE_SIDE);
        offscreen.draw(&level, view).0.get_pixel(at.x as u32, at.y as u32).0.map(i32::from)
    };
    let [sand, rock, snow, grass] =
        [[-16.0, -2.0, -16.0], [16.0, 8.0, -16.0], [-16.0, 0.0, 16.0], [16.0, 0.0, 16.0]].map(|at| colour(view, at));
    assert!(sand[0] > sand[1] && sand[0] > sand[2] + 40, "{sand:?}");
    assert!(
        (rock[0] - rock[2]).abs() < 30 && rock[0] < 200 && snow[2] > 215 && grass[1] > grass[0] + 15,
        "{rock:?} {snow:?} {grass:?}"
    );
    view.guides.limits = true;
    let blocked = colour(view, [16.0, 0.0, 16.0]);
    assert!(blocked[0] > blocked[1] && colour(view, [-16.0, 0.0, 16.0]) == snow, "{blocked:?}");
}
