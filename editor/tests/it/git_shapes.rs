//! Shapes in merges that Git makes.

use editor_testing::ground::{height, lim_texes};
use editor_testing::{Project, assert_close};
use engine_level::Level;
use serde_json::{Value, json};

use crate::fixtures::edited;
use crate::fixtures::shapes::{assert_as_afresh, hills, places, road, road_points, wood};
use crate::support::git::{cleanly, commit, diverge, resolved, set_up, stops, with_images};
use crate::support::tool::run;

fn repository(ops: &[Value]) -> Project {
    let project = hills(ops);
    set_up(&project);
    commit(&project, &[]);
    project
}

fn reshape(points: Value) -> Value {
    json!({"op": "reshape", "uids": ["@road"], "points": points})
}

/// The level that both sides' ops give one after the other, and the one that Git's merge and `check --fix` give.
fn wanted_and_merged(project: &Project, ours: &[Value], theirs: &[Value]) -> [Level; 2] {
    let wanted = with_images(&edited(project, &[ours, theirs].concat()));
    diverge(project, [ours, theirs]);
    cleanly(project, "merge theirs");
    assert_eq!(run(project, "check yard.map --fix").code, 0);
    [wanted, project.level()]
}

#[test]
fn two_points_of_one_road_merge_into_a_finished_level() {
    let project = repository(&[wood(), road(0.0)]);
    let wanted = with_images(&edited(&project, &[reshape(json!([[-56, 14], [0, 0], [56, -14]]))]));
    diverge(
        &project,
        [&[reshape(json!([[-56, 14], [0, 0], [56, 0]]))], &[reshape(json!([[-56, 0], [0, 0], [56, -14]]))]],
    );
    let level = cleanly(&project, "merge theirs");
    assert_as_afresh(&level);
    assert!(lim_texes(&level) == lim_texes(&wanted));
    assert_eq!(places(&level, "pine"), places(&wanted, "pine"));
}

#[test]
fn a_new_road_merges_with_sculpting_and_with_another_new_road() {
    let hill = json!({"op": "raise", "points": [[-30, 4]], "radius": 12, "by": 3});
    let lane = json!({"op": "add_road", "uid": "@lane", "points": [[-20, -28], [-20, 28]], "width": 4});
    for theirs in [hill, lane] {
        let project = repository(&[wood()]);
        let [wanted, level] = wanted_and_merged(&project, &[road(0.0)], &[theirs]);
        assert_as_afresh(&level);
        for at in (-12..12).flat_map(|z| (-50..0).map(move |x| [f64::from(x), f64::from(z)])) {
            assert_close(height(&level, at), height(&wanted, at), 0.01);
        }
    }
}

#[test]
fn a_conflict_on_one_point_is_resolved_with_its_ground_and_its_trees() {
    let project = repository(&[wood(), road(0.0)]);
    let theirs = [reshape(road_points(-12.0))];
    let wanted = with_images(&edited(&project, &theirs));
    diverge(&project, [&[reshape(road_points(12.0))], &theirs]);
    stops(&project, "merge theirs");
    let level = resolved(&project, "--theirs");
    assert!(lim_texes(&level) == lim_texes(&wanted));
    assert_eq!(places(&level, "pine"), places(&wanted, "pine"));
}
