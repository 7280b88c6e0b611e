//! Terraces, erosion, stamps, copies of ground, brush shapes, and the landforms of a new world.

use editor_testing::ground::LimTexFormat::Rgb16Png;
use editor_testing::ground::{GroundSpec, height, lim_texes, quarters, save, widest_gap};
use editor_testing::{Project, assert_close, codes_in};
use engine_level::Level;
use image::{GrayImage, Luma};
use serde_json::{Value, json};

use crate::fixtures::{edit, edited, textures_at};

fn site() -> Project {
    quarters([GroundSpec::new(64, Rgb16Png, [-17, 34]); 4])
}

/// A hill where the four zones meet.
fn hill(falloff: f64) -> Value {
    json!({"op": "raise", "points": [[0, 0]], "radius": 24, "falloff": falloff, "by": 16})
}

fn profile(level: &Level) -> Vec<f64> {
    (0..=60).map(|step| height(level, [f64::from(step) / 2.0, 0.25])).collect()
}

fn steepest_degrees(level: &Level) -> f64 {
    profile(level).windows(2).map(|pair| (pair[0] - pair[1]).abs().atan2(0.5).to_degrees()).fold(0.0, f64::max)
}

/// Writes an image that is white in its top left quarter, which is towards -X and +Z.
fn write_corner(project: &Project) {
    let image = GrayImage::from_fn(64, 64, |x, y| Luma([if x < 32 && y < 32 { 255 } else { 0 }]));
    image.save(project.folder.path().join("corner.png")).unwrap();
}

const QUARTERS: [[f64; 2]; 4] = [[-4.0, 4.0], [4.0, 4.0], [4.0, -4.0], [-4.0, -4.0]];

#[test]
fn terraces_leave_most_of_a_slope_level_at_multiples_of_the_step() {
    let terrace = json!({"op": "terrace", "points": vec![[0, 0]; 8], "radius": 30, "falloff": 0, "step": 4});
    let on_steps = |ops: &[Value]| {
        let heights = profile(&edited(&site(), ops));
        heights[10..38].iter().filter(|height| (*height / 4.0 - (*height / 4.0).round()).abs() < 0.05).count()
    };
    assert!(on_steps(&[hill(1.0)]) < 6 && on_steps(&[hill(1.0), terrace]) > 16);
}

#[test]
fn rain_is_seeded_and_leaves_no_seams_in_whole_zones_or_under_a_brush() {
    let project = site();
    let plain = edited(&project, &[hill(1.0)]);
    for scope in [json!({"zone": [0, 1, 2, 3]}), json!({"zone": 3}), json!({"points": vec![[6, 0]; 6], "radius": 16})] {
        let eroded = |seed: u64| {
            let mut op = scope.clone();
            op["op"] = "erode".into();
            op["seed"] = seed.into();
            edited(&project, &[hill(1.0), op])
        };
        let level = eroded(1);
        let worn = (2..20).map(|x| [f64::from(x), 8.0]).map(|at| (height(&level, at) - height(&plain, at)).abs());
        assert!(worn.fold(0.0, f64::max) > 0.05, "{scope}");
        assert!(widest_gap(&level) < 0.002, "{scope}");
        assert!(lim_texes(&level) == lim_texes(&eroded(1)) && lim_texes(&level) != lim_texes(&eroded(2)), "{scope}");
    }
}

#[test]
fn thermal_erosion_brings_a_cliff_down_and_leaves_gentle_ground() {
    let project = site();
    let slump = json!({"op": "erode", "kind": "thermal", "zone": [0, 1, 2, 3], "degrees": 50, "amount": 1});
    assert!(steepest_degrees(&edited(&project, &[hill(0.3)])) > 70.0);
    let level = edited(&project, &[hill(0.3), slump.clone()]);
    assert!(steepest_degrees(&level) < 58.0 && widest_gap(&level) < 0.002, "{}", steepest_degrees(&level));
    assert_close(
        height(&edited(&project, &[hill(1.0), slump]), [10.0, 0.0]),
        height(&edited(&project, &[hill(1.0)]), [10.0, 0.0]),
        0.002,
    );
}

#[test]
fn a_stamp_and_a_brush_s_tip_have_their_top_towards_z_and_turn_clockwise() {
    let project = site();
    write_corner(&project);
    for (turn, raised) in [(0, 0), (90, 1), (-90, 3)] {
        let stamp = json!({"op": "stamp", "file": "corner.png", "at": [0, 0], "radius": 10, "height": 3, "turn": turn});
        let dab = json!({"op": "raise", "points": [[0, 0]], "radius": 10, "falloff": 0, "by": 3, "tip": "corner.png", "tip_turn": turn});
        for op in [stamp, dab] {
            let level = edited(&project, &[op]);
            for (quarter, at) in QUARTERS.into_iter().enumerate() {
                assert_close(height(&level, at), if quarter == raised { 3.0 } else { 0.0 }, 0.01);
            }
            assert!(widest_gap(&level) < 0.002 && height(&level, [-12.0, 12.0]).abs() < 0.001);
        }
    }
}

#[test]
fn copied_ground_brings_its_paint_and_is_scaled_and_set_on_the_ground_that_is_there() {
    let project = site();
    let ops = [
        json!({"op": "raise", "points": [[-18, -16]], "radius": 3, "falloff": 1, "by": 2}),
        json!({"op": "paint", "texture": "rock", "points": [[-18, -16]], "radius": 2, "falloff": 0}),
        json!({"op": "paint", "texture": "snow", "points": [[-13, -16]], "radius": 1, "falloff": 0}),
        json!({"op": "flatten", "points": vec![[12, 12]; 4], "radius": 19, "falloff": 0, "height": 5}),
        json!({"op": "copy_ground", "from": [-16, -16], "radius": 6, "at": [12, 12], "scale": 2, "turn": 180}),
    ];
    let level = save(&project, &edited(&project, &ops));
    assert_close(height(&level, [16.0, 12.0]), 9.0, 0.05);
    assert_close(height(&level, [6.0, 12.0]), 5.0, 0.05);
    assert_eq!([[16.0, 12.0], [6.0, 12.0]].map(|at| textures_at(&level, at)), [["rock"], ["snow"]]);
    assert_close(height(&level, [-18.0, -16.0]), 2.0, 0.01);
}

#[test]
fn an_island_lies_in_a_sea_and_a_valley_between_slopes() {
    let project = Project::new("");
    let land = |landform: &str, seed: u64| {
        let grid = json!({"op": "add_grid", "columns": 4, "rows": 4, "size": 128, "cells": 32, "landform": landform, "hills": 60, "seed": seed});
        let mut level = project.level();
        assert_eq!(edit(&mut level, &[grid]), [""; 0]);
        assert_eq!(codes_in(&level), [""; 0], "{landform}");
        level
    };
    let highest = |level: &Level| {
        let places = (-24..=24).flat_map(|x| (-24..=24).map(move |z| [x, z].map(|at| f64::from(at) * 10.0)));
        places.map(|at| height(level, at)).fold(0.0, f64::max)
    };
    let island = land("island", 1);
    let water = island.map.zones()[0].object(1).unwrap().world_transform().pos.y;
    for at in [[-250.0, 0.0], [250.0, 100.0], [30.0, 250.0], [-250.0, -250.0]] {
        assert!(height(&island, at) < water, "{at:?}");
    }
    assert!(height(&island, [0.0, 0.0]) > water);
    let valley = land("valley", 1);
    assert!([-200.0, 200.0].iter().all(|x| height(&valley, [*x, 0.0]) > height(&valley, [0.0, 0.0]) + 10.0));
    for level in [&island, &valley, &land("mountains", 1)] {
        assert!((40.0..65.0).contains(&highest(level)), "{}", highest(level));
    }
    assert!(lim_texes(&island) == lim_texes(&land("island", 1)) && lim_texes(&island) != lim_texes(&land("island", 2)));
}

#[test]
fn numbers_out_of_range_and_unknown_names_are_refused_with_the_cause() {
    let project = site();
    for (line, cause) in [
        (r#"{"op": "terrace", "points": [[0, 0]], "radius": 4, "step": 0}"#, "a step must be"),
        (r#"{"op": "erode", "zone": 0, "amount": 3}"#, "from 0 to 1"),
        (r#"{"op": "erode", "zone": 0, "kind": "wind"}"#, "hydraulic"),
        (r#"{"op": "stamp", "file": "none.png", "at": [0, 0], "radius": 4, "height": 1}"#, "none.png"),
        (r#"{"op": "copy_ground", "from": [900, 0], "at": [0, 0], "radius": 4}"#, "does not lie on a zone"),
        (r#"{"op": "tint", "points": [[0, 0]], "radius": 4, "colour": "red"}"#, "#ffcc88"),
        (r#"{"op": "sow", "points": [[0, 0]], "radius": 4, "cover": "moss"}"#, "grass, flowers, pebbles"),
        (r#"{"op": "add_grid", "columns": 33}"#, "from 1 to 32"),
    ] {
        let error = editor_session::script::run(&mut project.level(), line).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
