//! What lamps light, and what they leave dark.

use std::sync::Arc;

use editor_testing::{assert_close, codes_in};
use engine_assets::LoadMode;
use engine_level::scene::Scene;
use engine_render::{Quality, View};
use serde_json::{Value, json};

use super::stage::{QUALITIES, add, block, darkness, draw, environment, stage, view};
use crate::fixtures::{edit, edited};

fn from_above() -> View {
    view([0.0, 30.0, -1.0], [0.0; 3])
}

#[test]
fn night_is_dark_but_readable_and_a_lamp_lights_the_ground_within_its_range() {
    let project = stage(&[]);
    let mut level = project.level();
    let day = draw(&level, from_above(), Quality::Low).brightness();
    edit(&mut level, &[environment(json!({"hour": 0}))]);
    let night = draw(&level, from_above(), Quality::Low);
    assert!((15.0..day / 2.0).contains(&night.brightness()), "{} by night, {day} by day", night.brightness());

    edit(&mut level, &[json!({"op": "add", "type": "light", "at": [-8, 0], "properties": {"Range": 12}})]);
    assert_eq!(codes_in(&level), [""; 0]);
    for quality in QUALITIES {
        let lit = draw(&level, from_above(), quality);
        assert!(lit.grey_at([-8.0, 0.0, 0.0]) > 5.0 * night.grey_at([-8.0, 0.0, 0.0]));
        assert_close(lit.grey_at([5.0, 0.0, 0.0]), night.grey_at([5.0, 0.0, 0.0]), 0.003);
    }
}

#[test]
fn a_spot_light_keeps_to_its_cone_and_turns_with_its_object() {
    let project = stage(&[]);
    let mut level = edited(&project, &[darkness(), add("light", [0.0, 6.0, 0.0], json!({"Spot": true, "Cone": 60}))]);
    let is_lit = |level: &_| {
        let picture = draw(level, from_above(), Quality::Low);
        [-6.0, -2.0, 0.0, 2.0, 6.0].map(|x| picture.grey_at([x, 0.0, 0.0]) > 0.003)
    };
    assert_eq!(is_lit(&level), [false, true, true, true, false]);
    edit(&mut level, &[json!({"op": "set", "zone": 0, "index": 1, "rotate": [0, 0, 0.7]})]);
    assert_eq!(is_lit(&level), [false, false, false, true, true]);
}

#[test]
fn a_lamp_can_be_off_or_on_only_at_night_and_can_flicker() {
    let project = stage(&[]);
    let picture = |keys: Value, properties: Value, time| {
        let level = edited(&project, &[environment(keys), add("light", [0.0, 3.0, 0.0], properties)]);
        draw(&level, View { time, ..from_above() }, Quality::Low)
    };
    let lamps = |keys, properties| picture(keys, properties, 0.0).stats.lamps;
    assert_eq!(lamps(json!({"hour": 12}), json!({})), 1);
    assert_eq!(lamps(json!({"hour": 0}), json!({"Lit": false})), 0);
    let places = [json!({"hour": 12}), json!({"hour": 0}), json!({"hour": 12, "indoors": true})];
    assert_eq!(places.map(|keys| lamps(keys, json!({"AtNight": true}))), [0, 1, 1]);

    for (flicker, is_moving) in [(0.0, false), (0.8, true)] {
        let [first, later] =
            [0.0, 0.4].map(|time| picture(json!({"indoors": true}), json!({"Flicker": flicker}), time));
        assert_eq!([first.stats.animated, first.image != later.image], [is_moving; 2]);
    }
}

#[test]
fn a_wall_blocks_a_lamp_on_every_side_unless_its_shadows_are_off() {
    let project = stage(&[("wall", &block(2.0, 5.0), "")]);
    let sides = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
    let at = |[x, z]: [f64; 2], distance: f64| [x * distance, 0.0, z * distance];
    for has_shadows in [true, false] {
        let mut ops = vec![darkness(), add("light", [0.0, 3.0, 0.0], json!({"Range": 30, "Shadows": has_shadows}))];
        ops.extend(sides.map(|side| add("wall", at(side, 4.0), json!({}))));
        let picture = draw(&edited(&project, &ops), from_above(), Quality::High);
        assert_eq!(picture.stats.lamp_shadows, usize::from(has_shadows));
        assert_eq!(sides.map(|side| picture.grey_at(at(side, 8.0)) < 0.001), [has_shadows; 4]);
        assert!(picture.grey_at([5.0, 0.0, 5.0]) > 0.005);
    }
}

#[test]
fn only_the_nearest_lamps_have_shadows_and_those_fade_as_the_camera_moves() {
    let project = stage(&[("wall", &block(1.0, 3.0), "")]);
    // The lamp with the wall beside it has twelve rivals, which the camera passes on its way.
    let mut ops = vec![darkness(), add("light", [-2.0, 2.0, 0.0], json!({})), add("wall", [0.0; 3], json!({}))];
    ops.extend((0..12).map(|rank| add("light", [f64::from(rank) * 0.1, 8.0, -12.0], json!({"Intensity": 0.001}))));
    let level = edited(&project, &ops);
    let behind_wall = [2.0, 0.0, 0.0];
    let greys = Vec::from_iter((0..=40).map(|step| {
        let picture = draw(&level, view([2.0, 8.0, -0.5 - f64::from(step) * 0.2], behind_wall), Quality::High);
        assert!(picture.stats.lamps == 13 && picture.stats.lamp_shadows <= 12);
        picture.grey_at(behind_wall)
    }));
    let open = greys[40];
    assert!(greys[0] < open * 0.1 && open > 0.01, "{greys:?}");
    assert!(greys.windows(2).all(|pair| (pair[1] - pair[0]).abs() < open * 0.4), "{greys:?}");
}

#[test]
fn most_lamps_keep_their_shadows_where_more_than_twelve_are_equally_far() {
    let project = stage(&[("wall", &block(1.5, 3.0), "")]);
    let places =
        Vec::from_iter((0..16).map(|rank| [f64::from(rank % 4) * 7.0 - 10.5, f64::from(rank / 4) * 7.0 - 10.5]));
    let [open, walled] = [false, true].map(|has_walls| {
        let mut ops = vec![darkness()];
        for &[x, z] in &places {
            ops.push(add("light", [x - 2.0, 2.0, z], json!({"Range": 9})));
            ops.extend(has_walls.then(|| add("wall", [x, 0.0, z], json!({}))));
        }
        let mut view = view([0.0, 200.0, -2.0], [0.0; 3]);
        view.camera.orthographic = Some(14.0);
        draw(&edited(&project, &ops), view, Quality::High)
    });
    let behind_walls = places.iter().map(|[x, z]| [x + 1.3, 0.0, *z]);
    let shaded = behind_walls.filter(|point| walled.grey_at(*point) < 0.9 * open.grey_at(*point)).count();
    assert!((9..=12).contains(&shaded), "{shaded}");
}

#[test]
fn where_too_many_lamps_overlap_each_place_keeps_those_that_are_nearest_to_it() {
    let project = stage(&[]);
    let mut ops = vec![darkness(), add("light", [0.0, 2.0, 60.0], json!({"Range": 200}))];
    ops.extend((0..300).map(|_| add("light", [0.0, 2.0, -40.0], json!({"Range": 200, "Intensity": 1}))));
    let picture = draw(&edited(&project, &ops), view([0.0, 60.0, -50.0], [0.0, 0.0, 60.0]), Quality::Low);
    assert!(picture.grey_at([0.0, 0.0, 60.0]) > 0.02);
}

#[test]
fn each_of_hundreds_of_lamps_in_view_lights_its_own_ground() {
    let project = stage(&[]);
    let places =
        Vec::from_iter((0..400).map(|rank| [f64::from(rank % 20) * 4.0 - 38.0, f64::from(rank / 20) * 4.0 - 38.0]));
    let mut ops = vec![darkness()];
    ops.extend(places.iter().map(|&[x, z]| add("light", [x, 1.5, z], json!({"Range": 2.4, "Intensity": 150}))));
    let picture = draw(&edited(&project, &ops), view([0.0, 85.0, -25.0], [0.0; 3]), Quality::Low);
    assert_eq!(picture.stats.lamps, 400);
    for [x, z] in places {
        assert!(picture.grey_at([x, 0.0, z]) > 0.01 && picture.grey_at([x + 2.0, 0.0, z + 2.0]) < 0.002, "{x}, {z}");
    }
}

#[test]
fn moving_a_lamp_or_the_hour_rebuilds_nothing_of_the_scene() {
    let project = stage(&[("wall", &block(1.0, 3.0), "")]);
    let mut ops = vec![add("light", [0.0, 3.0, 0.0], json!({}))];
    ops.extend(
        (0..300).map(|rank| add("wall", [f64::from(rank % 20) * 2.0, 0.0, f64::from(rank / 20) * 2.0], json!({}))),
    );
    let mut level = edited(&project, &ops);
    let mut scene = Scene::of(&level);
    let mut rebuilt_by = |op: Value| {
        let before = Vec::from_iter(scene.placed().map(|placed| placed.batch));
        edit(&mut level, &[op]);
        scene.sync(&level, LoadMode::Wait);
        let new = scene.placed().filter(|placed| before.iter().all(|old| !Arc::ptr_eq(old, &placed.batch)));
        Vec::from_iter(
            new.map(|placed| (placed.batch.lamps.len(), placed.batch.instances.len(), placed.batch.ground.is_some())),
        )
    };
    assert_eq!(rebuilt_by(json!({"op": "translate", "zone": 0, "index": 1, "by": [9, 0, 9]})), [(1, 0, false)]);
    let by_hour = rebuilt_by(environment(json!({"hour": 7})));
    assert!(by_hour.iter().all(|rebuilt| *rebuilt == (1, 0, false)), "{by_hour:?}");
}
