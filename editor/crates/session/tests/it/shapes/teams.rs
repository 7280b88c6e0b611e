//! Comparing, reverting and merging maps that have shapes.

use editor_testing::ground::{height, lim_texes};
use editor_testing::{Project, assert_close, text_of};
use editor_versioning::compare::{self, Merged, Strategy, Version};
use engine_level::Level;
use engine_level::prelude::*;
use serde_json::{Value, json};

use super::nearest;
use crate::fixtures::kit::{of_type, site};
use crate::fixtures::shapes::{assert_as_afresh, hills, places, road, road_points, wood};
use crate::fixtures::{edit, edited};

fn whole(level: &Level) -> Version {
    Version::of(level).completed(|path| level.assets.lim_tex(path).ok())
}

fn as_level(project: &Project, version: Version) -> Level {
    let mut level = project.level();
    (level.map, level.images) = (version.map, version.images);
    level
}

fn merged(project: &Project, ours: &[Value], theirs: &[Value]) -> Merged<Level> {
    merged_levels(project, [&[], ours, theirs].map(|ops| edited(project, ops)))
}

pub fn merged_levels(project: &Project, levels: [Level; 3]) -> Merged<Level> {
    let versions = levels.each_ref().map(whole);
    let Merged { result, conflicts, notes } = compare::merge(versions.each_ref(), &Strategy::default());
    Merged { result: as_level(project, result), conflicts, notes }
}

fn reshape(points: Value) -> Value {
    json!({"op": "reshape", "uids": ["@road"], "points": points})
}

fn village() -> Project {
    hills(&[json!({"op": "fill", "zone": [0, 1], "types": "bush", "density": 1}), wood(), road(0.0)])
}

fn fenced_village() -> Project {
    let fence = json!({"op": "place_along", "types": "fence", "points": [[-50, 4], [-10, -5], [40, 4]]});
    hills(&[json!({"op": "fill", "zone": [0, 1], "types": "bush", "density": 1}), fence, wood(), road(0.0)])
}

#[test]
fn points_options_and_sculpting_merge_and_the_result_is_generated_anew() {
    let project = village();
    let hill = json!({"op": "raise", "points": [[-30, 4]], "radius": 12, "by": 3});
    let wider = json!({"op": "set_shape", "uids": ["@road"], "width": 7});
    let ours = [reshape(road_points(12.0)), hill.clone()];
    let theirs = [reshape(json!([[-56, 0], [0, 0], [30, -9], [56, 0]])), wider.clone()];
    let Merged { result, conflicts, notes } = merged(&project, &ours, &theirs);
    assert!(conflicts.is_empty() && notes.is_empty(), "{conflicts:?} {notes:?}");
    let wanted = edited(&project, &[hill, wider, reshape(json!([[-56, 0], [0, 12], [30, -9], [56, 0]]))]);
    assert!(lim_texes(&result) == lim_texes(&wanted));
    assert_eq!(places(&result, "pine"), places(&wanted, "pine"));
    let [bushes, wanted_bushes] = [&result, &wanted].map(|level| places(level, "bush"));
    assert!(
        bushes.len() == wanted_bushes.len()
            && bushes.iter().zip(wanted_bushes).all(|(own, other)| own.distance(other) < 0.003)
    );
    assert_as_afresh(&result);
}

#[test]
fn a_merge_far_from_the_shapes_leaves_the_text_on_their_banks_alone() {
    let project = fenced_village();
    let bushes = [-63, 63].map(|x| json!({"op": "add", "type": "bush", "at": [x, 31]}));
    assert_eq!(text_of(&merged(&project, &bushes[..1], &bushes[1..]).result), text_of(&edited(&project, &bushes)));
}

#[test]
fn a_house_on_a_levelled_hill_stays_as_it_was_built() {
    let corners = [[-14, -14], [14, -14], [14, 14], [-14, 14]];
    let plot = json!({"op": "add_area", "points": corners, "flatten": true, "level": 2});
    let panel = |pos: [i32; 3]| json!({"op": "add", "type": "panel", "zone": 0, "pos": pos});
    let row = |[y, z]: [i32; 2]| [-8, -4, 0, 4, 8].map(|x| panel([x, y, z]));
    let house = [[2, 0], [2, 1], [6, 0], [6, 1], [10, 0], [10, 1]].map(row).concat();
    let far = |x: i32| vec![json!({"op": "add", "type": "crate", "at": [x, 28]})];
    let panels = |level: &Level| of_type(level, "panel").iter().map(|own| own.text().to_owned()).collect::<Vec<_>>();

    for (top, radius) in [([14, 6], 28), ([0, 0], 8)] {
        let ground = vec![json!({"op": "raise", "points": [top], "radius": radius, "by": 9}), plot.clone()];
        let project = site(&[ground.clone(), house.clone()].concat());
        let built = panels(&project.level());
        assert_eq!(panels(&merged(&project, &far(60), &far(70)).result), built);

        let project = site(&ground);
        for [ours, theirs] in [[&house, &far(60)], [&far(60), &house]] {
            assert_eq!(panels(&merged(&project, ours, theirs).result), built);
        }
    }
}

#[test]
fn a_piece_that_went_along_with_a_bank_is_no_conflict_with_its_removal() {
    let project = fenced_village();
    let fences = project.level().map.zones()[0]
        .objects()
        .filter(|own| own.type_name().as_str() == "fence")
        .map(|own| own.index())
        .collect::<Vec<_>>();
    let Merged { result, conflicts, .. } =
        merged(&project, &[reshape(road_points(6.0))], &[json!({"op": "remove", "zone": 0, "index": fences})]);
    assert!(conflicts.is_empty() && places(&result, "fence").iter().all(|at| at.x > 0.0), "{conflicts:?}");
}

#[test]
fn one_point_moved_two_ways_is_the_only_conflict() {
    let conflicts = merged(&village(), &[reshape(road_points(12.0))], &[reshape(road_points(-12.0))]).conflicts;
    assert!(matches!(&conflicts[..], [only] if only.title.contains("road")), "{conflicts:?}");
}

#[test]
fn trees_deleted_on_either_side_stay_deleted_and_one_moved_on_both_is_a_conflict() {
    let project = village();
    let level = project.level();
    let [west, east] = [-30.0, 30.0].map(|x| nearest(&level, "pine", [x, 20.0]));
    let both =
        merged(&project, &[json!({"op": "remove", "objects": west})], &[json!({"op": "remove", "objects": east})]);
    assert!(both.conflicts.is_empty());
    assert_eq!(places(&both.result, "pine").len(), places(&level, "pine").len() - 2);

    let [left, right] = [-0.3, 0.3].map(|by| json!({"op": "slide", "objects": west, "by": [by, 0]}));
    let contested = merged(&project, std::slice::from_ref(&left), &[right]);
    assert_eq!(
        (contested.conflicts.len(), places(&contested.result, "pine")),
        (1, places(&edited(&project, &[left]), "pine"))
    );
}

#[test]
fn a_moved_road_is_one_change_and_reverting_it_keeps_the_sculpting() {
    let project = hills(&[wood(), road(0.0)]);
    let old = whole(&project.level());
    let mut level = edited(&project, &[reshape(road_points(15.0))]);
    assert_eq!(compare::diff(&old, &whole(&level)).summary(), "road moved");
    assert_eq!(
        compare::diff(&Version::of_map(old.map.clone()), &Version::of_map(level.map.clone())).summary(),
        "road moved"
    );

    let hill = json!({"op": "raise", "points": [[-30, 22]], "radius": 6, "by": 2});
    edit(&mut level, std::slice::from_ref(&hill));
    let differences = compare::diff(&old, &whole(&level));
    assert_eq!(differences.summary(), "road moved, 1 image changed");
    let [without_move, without_hill] =
        [0, 1].map(|index| as_level(&project, compare::revert(&old, &whole(&level), &differences.0[index].subjects())));
    let wanted = edited(&project, &[hill]);
    assert!(lim_texes(&without_move) == lim_texes(&wanted));
    assert_eq!(places(&without_move, "pine"), places(&wanted, "pine"));
    assert_close(height(&without_hill, [-30.0, 22.0]), height(&project.level(), [-30.0, 22.0]), 0.01);
    assert_as_afresh(&without_hill);
}

#[test]
fn bushes_that_go_up_and_down_with_a_road_s_banks_are_no_change_of_their_own() {
    let project = village();
    let [old, new] = [project.level(), edited(&project, &[reshape(road_points(15.0))])].map(|level| whole(&level));
    let differences = compare::diff(&old, &new);
    assert_eq!(differences.summary(), "road moved");
    assert_eq!(text_of(&as_level(&project, compare::revert(&old, &new, &differences.0[0].subjects()))), project.text());
}

#[test]
fn a_first_road_is_one_change_with_all_the_images_that_it_needs() {
    let project = hills(&[wood()]);
    let level = edited(&project, &[road(0.0)]);
    assert_eq!(compare::diff(&whole(&project.level()), &whole(&level)).summary(), "road added");
}

#[test]
fn reversing_or_splitting_a_line_conflicts_with_a_new_point_and_either_side_is_taken_whole() {
    let project =
        hills(&[json!({"op": "add_line", "uid": "@road", "types": "fence", "points": [[-40, 0], [0, 0], [0, 20]]})]);
    let theirs = [reshape(json!([[-40, 0], [0, 0], [6, 10], [0, 20]]))];
    for ours in
        [json!({"op": "reverse_shape", "uids": ["@road"]}), json!({"op": "split_shape", "uids": ["@road"], "point": 1})]
    {
        let sides = [&[][..], &[ours], &theirs].map(|ops| edited(&project, ops));
        let versions = sides.each_ref().map(whole);
        for (strategy, wanted) in [(Strategy::default(), &sides[1]), (Strategy::Theirs, &sides[2])] {
            let Merged { result, conflicts, .. } = compare::merge(versions.each_ref(), &strategy);
            assert_eq!((conflicts.len(), places(&as_level(&project, result), "fence")), (1, places(wanted, "fence")));
        }
    }
}

#[test]
fn a_tree_moved_by_hand_is_no_conflict_with_removing_or_baking_its_wood() {
    let project = hills(&[wood()]);
    let moved = [json!({"op": "slide", "objects": nearest(&project.level(), "pine", [0.0, 0.0]), "by": [0.5, 0]})];
    for op in ["remove", "bake_shape"] {
        let theirs = [json!({"op": op, "uids": ["@wood"]})];
        let Merged { result, conflicts, .. } = merged(&project, &moved, &theirs);
        assert!(conflicts.is_empty(), "{op}: {conflicts:?}");
        assert_eq!(places(&result, "pine"), places(&edited(&project, &[&moved[..], &theirs].concat()), "pine"));
    }
}

#[test]
fn styles_that_each_side_has_saved_are_merged_and_named_in_a_comparison() {
    let project = hills(&[road(0.0)]);
    let [ours, theirs] = ["Lane", "Track"]
        .map(|name| whole(&edited(&project, &[json!({"op": "save_style", "uids": ["@road"], "name": name})])));
    let base = whole(&project.level());
    let both = compare::merge([&base, &ours, &theirs], &Strategy::default()).result;
    assert_eq!(compare::diff(&base, &both).0[0].details(), "the style Lane added, the style Track added");
}
