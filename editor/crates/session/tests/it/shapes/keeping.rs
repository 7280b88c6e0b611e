//! Shapes destroy nothing, and change no more than they must.

use editor_testing::ground::{height, is_blocked, lim_texes, save};
use editor_testing::{assert_close, codes_in, text_of};
use engine_level::prelude::*;
use serde_json::json;

use super::nearest;
use crate::fixtures::shapes::{assert_as_afresh, hills, places, road, road_points, wood};
use crate::fixtures::{edit, edited, textures_at};

fn removal(uid: &str) -> serde_json::Value {
    json!({"op": "remove", "uids": [uid]})
}

#[test]
fn removing_a_road_after_reopening_gives_back_the_ground_paint_limits_and_brushed_trees() {
    let project = hills(&[
        json!({"op": "fill", "zone": [0, 1], "types": "oak", "density": 3}),
        json!({"op": "paint", "texture": "field", "points": [[-20, 0], [20, 0]], "radius": 9}),
        json!({"op": "block", "points": [[10, 0]], "radius": 8}),
    ]);
    let before = places(&project.level(), "oak");
    let heights = lim_texes(&project.level());
    let mut level = save(&project, &edited(&project, &[road(0.0)]));
    assert!(places(&level, "oak").iter().all(|at| at.z.abs() > 2.5 || at.x.abs() > 56.0));
    edit(&mut level, &[removal("@road")]);
    assert!(lim_texes(&level) == heights && is_blocked(&level, [10.0, 0.0]));
    assert_eq!((places(&level, "oak"), textures_at(&level, [0.0, 0.0])), (before, vec!["field"]));
}

#[test]
fn moving_a_road_there_and_back_gives_the_same_bytes() {
    let project = hills(&[json!({"op": "fill", "zone": [0, 1], "types": "bush", "density": 1}), wood(), road(0.0)]);
    let reshape = |z| json!({"op": "reshape", "uids": ["@road"], "points": road_points(z)});
    assert_eq!(text_of(&edited(&project, &[reshape(20.0), reshape(-9.0), reshape(0.0)])), project.text());
}

#[test]
fn a_change_in_one_place_leaves_the_text_of_objects_elsewhere_alone() {
    let project = hills(&[wood()]);
    let level = edited(&project, &[json!({"op": "add_road", "points": [[-55, -20], [-35, -20]]})]);
    let [before, after] = [project.level(), level].map(|level| {
        let far = level
            .map
            .zones()
            .iter()
            .flat_map(|zone| zone.objects())
            .filter(|object| object.world_transform().pos.x > -15.0 && !object.is_terrain());
        far.map(|object| object.text().to_owned()).collect::<Vec<_>>()
    });
    assert!(before.len() > 50 && before == after);
}

#[test]
fn what_is_moved_edited_or_deleted_by_hand_stays_so() {
    let project = hills(&[wood()]);
    let mut level = project.level();
    let ops = [
        json!({"op": "slide", "by": [0.5, 0]}),
        json!({"op": "set", "properties": {"Loot": "cone"}}),
        json!({"op": "remove"}),
    ];
    for (mut op, x) in ops.into_iter().zip([-20.0, 0.0, 20.0]) {
        op["objects"] = nearest(&level, "pine", [x, 0.0]);
        edit(&mut level, &[op]);
    }
    let by_hand = places(&level, "pine");
    level = save(&project, &level);
    edit(&mut level, &[road(0.0), removal("@road")]);
    assert_eq!(places(&level, "pine"), by_hand);
    edit(&mut level, &[removal("@wood")]);
    assert!(places(&level, "pine").len() == 2 && text_of(&level).contains("Loot = cone"));
}

#[test]
fn baking_keeps_the_ground_and_the_objects_and_leaves_no_trace_of_the_shapes() {
    let project = hills(&[wood(), road(8.0)]);
    let level = edited(&project, &[json!({"op": "bake_shape", "uids": ["@road", "@wood"]})]);
    assert!(lim_texes(&level) == lim_texes(&project.level()));
    assert_eq!((places(&level, "pine"), codes_in(&level)), (places(&project.level(), "pine"), vec![]));
    assert!(["GeneratedBy", "Under", "[road"].iter().all(|word| !text_of(&level).contains(word)));
}

#[test]
fn a_point_moved_in_a_text_editor_is_found_and_fixed() {
    let project = hills(&[wood(), road(0.0)]);
    let wanted = edited(&project, &[json!({"op": "reshape", "uids": ["@road"], "points": road_points(15.0)})]);
    project.write("yard.map", project.text().replace("Point2 = 56; 0;", "Point2 = 56; 15;"));
    let mut level = project.level();
    assert!(codes_in(&level).contains(&"stale-shape"));
    edit(&mut level, &[json!({"op": "fix", "code": "stale-shape"})]);
    assert_eq!((codes_in(&level), places(&level, "pine")), (vec![], places(&wanted, "pine")));
}

#[test]
fn what_another_program_does_to_a_finished_image_is_kept() {
    let project = hills(&[]);
    let untouched = [[-30.0, 0.0], [-30.0, 20.0]].map(|at| height(&project.level(), at));
    let level = save(&project, &edited(&project, &[road(0.0)]));
    let terrain = level.map.zones()[0].terrain().unwrap();
    let [low, high] = terrain.height_range.unwrap();
    let file = level.assets.locate(terrain.lim_tex.as_ref().unwrap()).unwrap();
    let mut image = image::open(&file).unwrap().into_rgb16();
    image.pixels_mut().for_each(|pixel| pixel[0] += (65535.0 / (high - low)) as u16);
    image.save(&file).unwrap();

    let mut level = project.level();
    edit(&mut level, &[json!({"op": "fix", "code": "stale-shape"})]);
    assert_as_afresh(&level);
    edit(&mut level, &[removal("@road")]);
    assert_close(height(&level, [-30.0, 0.0]), untouched[0] + 1.0, 0.01);
    assert_close(height(&level, [-30.0, 20.0]), untouched[1] + 1.0, 0.01);
}
