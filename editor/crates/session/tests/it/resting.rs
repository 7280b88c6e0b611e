//! Objects that rest on other objects.

use editor_testing::{assert_close, codes_in};
use serde_json::json;

use crate::fixtures::kit::{grouped_hut, loose_hut, places, site};
use crate::fixtures::{catch_up, edit, edited, open};

#[test]
fn a_roof_on_posts_is_not_floating_but_a_post_in_mid_air_is() {
    let project = site(&loose_hut());
    let mut level = project.level();
    assert!(codes_in(&level).is_empty());
    edit(&mut level, &[json!({"op": "add", "type": "post", "zone": 0, "pos": [0, 9, 0]})]);
    assert_eq!(codes_in(&level), ["floating"]);
}

#[test]
fn a_roof_is_reported_once_its_posts_are_gone_and_no_longer_when_they_are_back() {
    let project = site(&loose_hut());
    let mut document = open(&project);
    let posts = (1..=4).map(|index| document.level().map.zones()[0].object(index).unwrap().id()).collect();
    document.execute(&editor_edit::commands::Command::Remove(posts)).unwrap();
    catch_up(&mut document);
    assert!(document.problems().any(|problem| problem.code == "floating"));
    document.undo();
    catch_up(&mut document);
    assert_eq!(document.problems().count(), 0);
}

#[test]
fn a_drop_lands_on_the_ground_unless_it_is_onto_a_surface() {
    let project = site(&loose_hut());
    let add = json!({"op": "add", "type": "crate", "zone": 0, "pos": [0, 9, 0]});
    let dropped = |drop| places(&edited(&project, &[add.clone(), drop]), "crate")[0].y;
    assert_close(dropped(json!({"op": "drop", "zone": 0, "index": 6, "onto": "surface"})), 3.5, 1e-3);
    assert_close(dropped(json!({"op": "drop", "zone": 0, "index": 6})), 0.0, 1e-3);
}

#[test]
fn what_rests_on_a_dropped_object_comes_down_with_it() {
    let stacked = [5, 6].map(|y| json!({"op": "add", "type": "crate", "zone": 0, "pos": [0, y, 0]}));
    let project = site(&stacked);
    let level = edited(&project, &[json!({"op": "drop", "zone": 0, "index": 1})]);
    assert_eq!(places(&level, "crate").iter().map(|pos| pos.y).collect::<Vec<_>>(), [0.0, 1.0]);
}

#[test]
fn a_loose_roof_rides_a_sculpt_on_its_posts() {
    let project = site(&loose_hut());
    let level = edited(&project, &[json!({"op": "raise", "points": [[0, 0]], "radius": 14, "by": 4})]);
    let highest_post = places(&level, "post").iter().map(|pos| pos.y).fold(0.0, f64::max);
    assert!(highest_post > 1.0);
    assert_close(places(&level, "slab")[0].y, highest_post + 3.0, 0.01);
}

#[test]
fn a_dropped_group_passes_what_lies_between_its_members() {
    let ops = [
        json!({"op": "translate", "uids": ["@hut"], "by": [0, 4, 0]}),
        json!({"op": "add", "type": "crate", "at": [0, 0]}),
        json!({"op": "drop", "uids": ["@hut"], "onto": "surface"}),
    ];
    assert_close(places(&edited(&site(&grouped_hut()), &ops), "post")[0].y, 0.0, 1e-3);
}

#[test]
fn a_model_that_hovers_above_its_origin_rests_on_the_surface_that_its_origin_is_on() {
    let with_key =
        |y: f64| [loose_hut(), vec![json!({"op": "add", "type": "key", "zone": 0, "pos": [0, y, 0]})]].concat();
    assert_eq!(codes_in(&site(&with_key(3.8)).level()), ["floating"]);
    let project = site(&with_key(3.5));
    assert_eq!(codes_in(&project.level()), [""; 0]);

    let raised = edited(&project, &[json!({"op": "raise", "points": [[0, 0]], "radius": 14, "by": 4})]);
    assert!(places(&raised, "key")[0].y > 4.5);
    assert_close(places(&raised, "key")[0].y, places(&raised, "slab")[0].y + 0.5, 1e-3);
}
