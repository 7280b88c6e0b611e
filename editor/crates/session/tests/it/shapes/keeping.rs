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

#[test]
fn a_duplicated_zone_has_its_own_road_its_own_ground_beneath_and_one_set_of_objects() {
    let lane = json!({"op": "add_road", "uid": "@lane", "points": [[-55, -20], [-10, -20]], "lamps": "lamp"});
    let project = hills(&[]);
    let mut level = edited(&project, &[lane]);
    let lamps = places(&level, "lamp").len();
    edit(&mut level, &[json!({"op": "duplicate_zone", "zone": 0, "by": [0, 0, 500]})]);
    assert_eq!(places(&level, "lamp").len(), 2 * lamps);
    assert_close(height(&level, [-30.0, 480.0]), height(&level, [-30.0, -20.0]), 0.01);
    let copy = nearest(&level, "road", [-30.0, 480.0]);
    edit(&mut level, &[json!({"op": "remove", "objects": copy})]);
    assert_eq!(height(&level, [-30.0, 478.0]), height(&project.level(), [-30.0, -22.0]));
}

#[test]
fn gaps_stay_where_they_are_through_a_split_and_a_join() {
    let project =
        hills(&[json!({"op": "add_line", "uid": "@a", "types": "fence", "points": [[-40, 0], [0, 0], [0, 20]]})]);
    let mut level = project.level();
    for (op, at) in [
        (json!({"op": "split_shape", "uids": ["@a"], "point": 1, "uid": "@b"}), 5.0),
        (json!({"op": "join_shapes", "uids": ["@a", "@b"]}), 13.0),
    ] {
        let piece = nearest(&level, "fence", [0.0, at]);
        edit(&mut level, &[json!({"op": "remove", "objects": piece})]);
        let with_gaps = places(&level, "fence");
        edit(&mut level, &[op]);
        assert_eq!(places(&level, "fence"), with_gaps);
    }
}

#[test]
fn erasing_takes_the_trees_that_a_road_has_cleared_too() {
    let project = hills(&[json!({"op": "fill", "zone": [0, 1], "types": "oak", "density": 3}), road(0.0)]);
    let erase = json!({"op": "erase", "points": [[-64, 0], [64, 0]], "radius": 15, "types": "oak"});
    assert!(places(&edited(&project, &[erase, removal("@road")]), "oak").iter().all(|at| at.z.abs() > 14.0));
}

#[test]
fn a_heightmap_that_comes_back_does_not_press_the_shapes_into_the_ground() {
    let project = hills(&[]);
    let file = project.folder.path().join("heights.png");
    let river = json!({"op": "add_river", "uid": "@river", "points": [[-50, 0], [50, 0]], "depth": 2});
    let mut level = edited(&project, &[river]);
    let range = [-16.0, 54.0];
    let zones: Vec<_> = level.map.zones().iter().map(|zone| zone.id()).collect();
    let exported = editor_edit::commands::land::heightmap::export(&level, &zones, range).unwrap();
    std::fs::write(
        &file,
        editor_exchange::heightmap::Format::of_file(&file, false).unwrap().encode(&exported, range).unwrap(),
    )
    .unwrap();
    edit(&mut level, &[json!({"op": "import_heightmap", "zone": [0, 1], "file": file}), removal("@river")]);
    for x in (-60..60).map(f64::from) {
        assert_close(height(&level, [x, 1.0]), height(&project.level(), [x, 1.0]), 0.01);
    }
}

#[test]
fn a_line_still_keeps_out_of_a_river_that_is_baked() {
    let river = json!({"op": "add_river", "uid": "@river", "points": [[-30, 25], [-30, -25]]});
    let project = hills(&[river, json!({"op": "add_line", "types": "fence", "points": [[-55, 0], [-5, 0]]})]);
    let baked = edited(&project, &[json!({"op": "bake_shape", "uids": ["@river"]})]);
    assert_eq!(places(&baked, "fence"), places(&project.level(), "fence"));
}

#[test]
fn a_bush_that_is_put_into_a_wood_leaves_the_trees_around_it_and_a_tree_takes_its_share() {
    let mut sparse = wood();
    sparse["spacing"] = json!(5);
    let project = hills(&[sparse]);
    let tree = places(&project.level(), "pine")[10];
    let still_stands = |name: &str| {
        let level = edited(&project, &[json!({"op": "add", "type": name, "at": [tree.x + 2.5, tree.z]})]);
        places(&level, "pine").contains(&tree)
    };
    assert_eq!(["bush", "pine"].map(still_stands), [true, false]);
}
