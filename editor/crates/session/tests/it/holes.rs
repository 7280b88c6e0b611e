//! The picture, the shadows, picking and the player agree about holes in the ground.

use editor_testing::ground::LimTexFormat::Rgb16Png;
use editor_testing::ground::{GroundSpec, quarters};
use editor_testing::player::{jumping, moving, start_at};
use editor_testing::{Project, assert_close, codes_in};
use engine_level::Level;
use engine_render::Quality;
use engine_runtime::{Input, Play};
use engine_testing::gltf::{Gltf, box_corners};
use glam::DVec2;
use serde_json::{Value, json};

use crate::fixtures::{edit, edited};
use crate::look::stage::{draw, environment, matte, view};
use crate::support::{Offscreen, PICTURE_SIDE, above};

/// Flat ground, and a type `floor` that is 6 units wide and 30 long, with its top at its origin.
fn site() -> Project {
    let project = quarters([GroundSpec::new(64, Rgb16Png, [-17, 34]); 4]);
    let mut floor = Gltf::default();
    let node = floor.node("floor", &box_corners([-3.0, -0.2, -15.0], [3.0, 0.0, 15.0]));
    floor.set_material(node, matte(0.8));
    project.write("floor.gltf", floor.text());
    project.write("project.toml", "[[types]]\nname = 'floor'\nmodel = 'floor.gltf'\n");
    project
}

fn hole(points: &[[f64; 2]], radius: f64) -> Value {
    json!({"op": "hole", "points": points, "radius": radius})
}

/// A floor along Z in zone 3, whose middle is at this point of the world.
fn floor([x, y, z]: [f64; 3]) -> Value {
    json!({"op": "add", "type": "floor", "zone": 3, "pos": [x - 16.0, y, z - 16.0]})
}

fn hold(play: &mut Play, input: Input, seconds: u32) {
    for _ in 0..seconds * 60 {
        play.update(&input, 1.0 / 60.0);
    }
}

#[test]
fn a_hole_across_four_zones_is_drawn_where_it_is_picked_and_goes_when_it_is_filled() {
    let project = site();
    let mut level = edited(&project, &[hole(&[[-4.0, -2.0], [5.0, 3.0]], 4.0)]);
    let mut offscreen = Offscreen::new();
    let view = above(20.0);
    let (picture, _) = offscreen.draw(&level, view);
    let mut open = 0;
    let mut disputed = 0;
    for (x, y, pixel) in picture.enumerate_pixels() {
        let on_screen = (DVec2::new(x.into(), y.into()) + 0.5) / f64::from(PICTURE_SIDE) - 0.5;
        let ray = view.camera.ray(on_screen * DVec2::new(2.0, -2.0), 1.0);
        let surface = offscreen.scene.pick_surface(&ray).unwrap().point;
        let is_picked = offscreen.scene.pick_ground(&ray).is_some();
        assert_eq!(is_picked, level.ground_height(DVec2::new(surface.x, surface.z)).is_some());
        open += usize::from(!is_picked);
        disputed += usize::from(is_picked != (pixel[3] > 0));
    }
    // The hole has an area of 132 square units, and a square unit is 123 pixels.
    assert!((15_000..17_500).contains(&open) && disputed < 30, "{open} {disputed}");

    edit(&mut level, &[json!({"op": "fill_hole", "points": [[0, 0]], "radius": 15})]);
    assert!(offscreen.draw_again(&level, view).0 == Offscreen::new().draw(&project.level(), view).0);
}

#[test]
fn the_sun_shines_through_a_hole_onto_a_floor_that_the_ground_shades() {
    // At noon the sun stands towards -Z, 58 degrees high, so its light lands 2.5 units further on.
    let ops = [environment(json!({"hour": 12})), floor([16.0, -4.0, 16.0]), hole(&[[16.0, 13.5]], 2.5)];
    let project = site();
    let level = edited(&project, &ops);
    let picture = draw(&level, view([16.0, -0.5, 6.0], [16.0, -4.0, 14.0]), Quality::High);
    let [lit, shaded] = [16.0, 11.0].map(|z| picture.grey_at([16.0, -4.0, z]));
    assert!(lit > 2.0 * shaded, "{lit} {shaded}");
}

/// A hill with a floor that leads into it along Z, with or without a hole where they meet.
fn hill(project: &Project, has_hole: bool) -> Level {
    let mut ops = vec![json!({"op": "raise", "points": [[16, 20]], "radius": 14, "by": 20}), floor([16.0, 0.05, 12.0])];
    ops.extend(has_hole.then(|| hole(&[[16.0, 5.0], [16.0, 12.0]], 2.0)));
    edited(project, &ops)
}

#[test]
fn a_floor_leads_through_a_hole_into_a_hill_and_out_again() {
    let project = site();
    let mut play = start_at(&hill(&project, true), [16.0, 0.0]);
    while play.position().z < 20.0 && play.world().time() < 20.0 {
        play.update(&moving(0.0, 1.0), 1.0 / 60.0);
    }
    assert_close(play.position().z, 20.0, 0.2);
    hold(&mut play, jumping(Input::default()), 1);
    hold(&mut play, Input::default(), 2);
    assert_close(play.position().y, 0.05, 1e-3);
    hold(&mut play, moving(0.0, -1.0), 8);
    assert!(play.position().z < 0.0 && play.position().y < 0.06 && play.is_standing(), "{}", play.position());

    let mut play = start_at(&hill(&project, false), [16.0, 0.0]);
    hold(&mut play, moving(0.0, 1.0), 8);
    assert!(play.position().z < 12.0, "{}", play.position());
}

#[test]
fn one_who_steps_into_a_hole_lands_on_the_floor_below_or_else_comes_back_to_its_rim() {
    let project = site();
    let pit = hole(&[[16.0, 10.0]], 3.0);
    let fall = |ops: &[Value]| {
        let mut play = start_at(&edited(&project, ops), [16.0, 4.0]);
        while play.position().y > -0.5 && play.world().time() < 10.0 {
            play.update(&moving(0.0, 1.0), 1.0 / 60.0);
        }
        assert!(play.position().y <= -0.5, "{}", play.position());
        hold(&mut play, Input::default(), 8);
        assert!(play.is_standing());
        play.position()
    };
    assert_close(fall(&[pit.clone(), floor([16.0, -5.0, 16.0])]).y, -5.0, 1e-3);
    let back = fall(&[pit]);
    assert!(back.y.abs() < 0.01 && (4.0..7.0).contains(&back.z), "{back}");
}

#[test]
fn what_is_left_over_a_hole_floats_unless_it_bridges_it() {
    let project = quarters([GroundSpec::new(64, Rgb16Png, [-17, 34]); 4]);
    let floats = |level: &Level| codes_in(level).iter().filter(|code| **code == "floating").count();
    let add = |name: &str| json!({"op": "add", "type": name, "zone": 3, "pos": [0, 0, 0]});
    let pit = |radius: f64| hole(&[[16.0, 16.0]], radius);
    assert_eq!(floats(&edited(&project, &[add("rock"), pit(6.0)])), 1);
    assert_eq!(floats(&edited(&project, &[add("barn"), pit(2.5)])), 0);
    assert_eq!(floats(&edited(&project, &[add("barn"), pit(14.0)])), 1);
}
