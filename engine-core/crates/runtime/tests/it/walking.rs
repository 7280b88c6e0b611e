use engine_level::{Level, store};
use engine_runtime::prelude::*;
use engine_runtime::{Input, Play, Start};
use engine_testing::{MEADOW, assert_near, encoded, write};
use glam::DVec3;
use image::{ImageFormat, RgbImage};

/// Zone 0 rises from 0 at its bottom edge to 16 at its top, with a wall along X = -16.
fn slope(map: &str) -> (Level, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let image = RgbImage::from_fn(65, 5, |x, y| {
        [[255, 200, 100, 51, 0][y as usize], if x == 16 { 128 } else { 127 }, 0].into()
    });
    write(folder.path(), "lim.bmp", encoded(image, ImageFormat::Bmp));
    let map = map.replace("Pos = 0; 0; 0;", "Pos = 0; 0; 0; LimTex = lim.bmp; HeightRange = 0; 16;");
    (store::open(&write(folder.path(), "a.map", map), None).unwrap(), folder)
}

/// Walks ten units, starting out facing +Z.
fn walked(map: &str, from: [f64; 2], movement: [f64; 2]) -> (DVec3, u32) {
    let ((level, _folder), mut start, mut input) = (slope(map), Start::default(), Input::default());
    (start.at, input.movement) = (Some(from.into()), movement.into());
    let mut play = Play::start(level, start).unwrap();
    for _ in 0..8 {
        play.update(&input, 10.0 / Input::WALKING_SPEED / 8.0);
    }
    (play.position(), play.zone().number().unwrap())
}

#[test]
fn the_player_stands_on_the_lim_tex_with_its_top_row_at_plus_z() {
    assert_near(walked(MEADOW, [0.0, -26.0], [0.0, 1.0]).0, [0.0, 3.2, -16.0]);
}

#[test]
fn a_level_gives_the_height_of_its_ground_in_the_world() {
    let (level, _folder) = slope(&MEADOW.replace("Pos = 64; 0; 0", "Pos = 64; 7; 0"));
    let height = |x, z| level.ground_height([x, z].into());
    assert!((height(0.0, -16.0).unwrap() - 3.2).abs() < 1e-3);
    assert_eq!([height(70.0, 0.0), height(500.0, 0.0)], [Some(7.0), None]);
}

#[test]
fn a_blocked_pixel_stops_the_player_who_slides_along_it() {
    let (position, _) = walked(MEADOW, [-14.0, 0.0], [-0.6, 0.8]);
    assert!((-15.5..-15.3).contains(&position.x) && (position.z - 8.0).abs() < 1e-6, "{position}");
}

#[test]
fn only_a_linked_side_can_be_crossed() {
    let (position, zone) = walked(MEADOW, [28.0, -32.0], [1.0, 0.0]);
    assert_near(position, [38.0, 0.0, -32.0]);
    assert_eq!(zone, 1);
    let (position, zone) = walked(&MEADOW.replace("-1; 1; -1", "-1; -1; -1"), [28.0, 0.0], [1.0, 0.0]);
    assert!((31.5..32.0).contains(&position.x) && zone == 0, "{position}");
}

#[test]
fn a_neighbour_is_entered_at_its_opposite_side_wherever_it_lies() {
    let (position, _) = walked(&MEADOW.replace("Pos = 64; 0; 0", "Pos = -500; 7; 900"), [28.0, 5.0], [1.0, 0.0]);
    assert_near(position, [-526.0, 7.0, 905.0]);
}
