//! Comparing and merging groups, references and prefabs.

use editor_testing::{Project, assert_close, codes_in, text_of};
use editor_versioning::compare::{self, Strategy, Version};
use engine_level::Level;
use engine_level::prelude::*;
use serde_json::{Value, json};

use crate::fixtures::edited;
use crate::fixtures::kit::{grouped_hut, loose_hut, of_type, piece, places, shape, site, two_huts};

pub fn version(level: &Level) -> Version {
    Version::of(level).completed(|path| level.assets.lim_tex(path).ok())
}

/// A level that holds the merge of a base and two sides, and the titles of the conflicts.
pub fn merged(levels: [&Level; 3], strategy: &Strategy) -> (Level, Vec<String>) {
    let merged = compare::merge(levels.map(version).each_ref(), strategy);
    let mut level = levels[0].clone();
    level.map = merged.result.map;
    level.images = merged.result.images;
    level.prefabs = merged.result.prefabs.unwrap();
    (level, merged.conflicts.iter().map(|conflict| conflict.title.clone()).collect())
}

/// The merge of two scripts in both directions, which must be clean and leave no problem.
#[track_caller]
fn cleanly(project: &Project, ours: &[Value], theirs: &[Value]) -> [Level; 2] {
    let [base, ours, theirs] = [&[], ours, theirs].map(|ops| edited(project, ops));
    [[&base, &ours, &theirs], [&base, &theirs, &ours]].map(|levels| {
        let (level, conflicts) = merged(levels, &Strategy::default());
        assert_eq!((conflicts, codes_in(&level)), (vec![], vec![]), "{}", text_of(&level));
        level
    })
}

/// The two outcomes of a merge that has one conflict: with ours, and with theirs.
#[track_caller]
fn in_conflict(project: &Project, ours: &[Value], theirs: &[Value]) -> [Level; 2] {
    let levels = [&[], ours, theirs].map(|ops| edited(project, ops));
    let (with_ours, conflicts) = merged(levels.each_ref(), &Strategy::default());
    assert_eq!(conflicts.len(), 1, "{conflicts:?}");
    let outcomes = [with_ours, merged(levels.each_ref(), &Strategy::Theirs).0];
    assert!(outcomes.iter().all(|level| codes_in(level).iter().all(|code| *code == "unused-mesh")));
    outcomes
}

fn move_hut() -> [Value; 2] {
    [json!({"op": "slide", "uids": ["@hut"], "by": [31, 5]}), json!({"op": "turn", "uids": ["@hut"], "by": 0.7})]
}

#[test]
fn work_within_a_group_goes_with_the_group_that_the_other_side_moved() {
    let project = site(&grouped_hut());
    let within = [
        json!({"op": "translate", "zone": 0, "index": 1, "by": [1, 0, 0]}),
        json!({"op": "remove", "zone": 0, "index": 2}),
        json!({"op": "add", "type": "post", "zone": 0, "pos": [0, 0, 2], "parent": "@hut"}),
    ];
    let in_turn = edited(&project, &[&within[..], &move_hut()].concat());
    for level in cleanly(&project, &move_hut(), &within) {
        assert_eq!(shape(&level, "@hut"), shape(&in_turn, "@hut"));
        assert!(places(&level, "slab")[0].abs_diff_eq(places(&in_turn, "slab")[0], 1e-3));
    }
}

#[test]
fn a_group_rides_the_other_sides_sculpt_as_one() {
    let sculpt = [json!({"op": "raise", "points": [[-8, 3]], "radius": 14, "by": 4})];
    let group = grouped_hut().split_off(loose_hut().len());
    let slide = [json!({"op": "slide", "uids": ["@hut"], "by": [-5, 0]})];
    for (project, ours) in [(site(&loose_hut()), &group[..]), (site(&grouped_hut()), &slide[..])] {
        let in_turn = edited(&project, &[ours, &sculpt].concat());
        for level in cleanly(&project, ours, &sculpt) {
            assert_eq!(shape(&level, "@hut"), shape(&in_turn, "@hut"));
            assert_close(places(&level, "slab")[0].y, places(&in_turn, "slab")[0].y, 0.01);
        }
    }
}

#[test]
fn two_moves_of_a_group_are_one_conflict_and_neither_outcome_is_bent() {
    let project = site(&grouped_hut());
    let outcomes = in_conflict(&project, &move_hut()[..1], &[json!({"op": "slide", "uids": ["@hut"], "by": [-9, 0]})]);
    assert_eq!(outcomes.each_ref().map(|level| places(level, "slab")[0].x), [31.0, -9.0]);
    assert!(outcomes.iter().all(|level| shape(level, "@hut") == shape(&project.level(), "@hut")));
}

#[test]
fn deleting_what_the_other_side_worked_in_or_now_refers_to_is_one_conflict() {
    let project = site(&grouped_hut());
    let delete = [json!({"op": "remove", "uids": ["@hut"]})];
    for work in [
        json!({"op": "add", "type": "crate", "zone": 0, "parent": "@hut"}),
        json!({"op": "add", "type": "crate", "at": [-9, 9], "properties": {"Opens": "@hut"}}),
        json!({"op": "set", "zone": 0, "index": 2, "properties": {"Title": "North post"}}),
        move_hut()[0].clone(),
    ] {
        let outcomes = in_conflict(&project, &delete, &[work]);
        assert_eq!(outcomes.map(|level| places(&level, "post").len()), [0, 4]);
    }
}

#[test]
fn two_groups_that_each_side_put_into_the_other_are_a_conflict() {
    let project = site(&two_huts());
    let put = |inner: &str, outer: &str| [json!({"op": "regroup", "uids": [inner], "parent": outer})];
    let [ours, theirs] = in_conflict(&project, &put("@hut", "@copy"), &put("@copy", "@hut"));
    assert!(text_of(&ours) != text_of(&theirs));
}

#[test]
fn two_new_objects_with_one_id_are_told_apart() {
    let project = site(&loose_hut());
    let group = |index: [usize; 2]| [json!({"op": "group", "zone": 0, "index": index, "uid": "@pair"})];
    for level in cleanly(&project, &group([1, 2]), &group([3, 4])) {
        let parents: Vec<_> = of_type(&level, "post").iter().map(|post| post.property("Parent")).collect();
        assert!(parents[0] == parents[1] && parents[2] == parents[3] && parents[0] != parents[2]);
    }
}

#[test]
fn one_side_editing_a_prefab_while_the_other_places_it_is_no_conflict() {
    let project = site(&two_huts());
    let ours = [
        json!({"op": "add", "type": "crate", "zone": 0, "pos": [1, 0, 1], "parent": "@hut"}),
        json!({"op": "remove", "zone": 0, "index": 1}),
        json!({"op": "apply_prefab", "uids": ["@hut"]}),
    ];
    let theirs = [
        json!({"op": "place_prefab", "name": "hut", "at": [70, -20], "yaw": 2}),
        json!({"op": "slide", "uids": ["@copy"], "by": [0, -40]}),
    ];
    for level in cleanly(&project, &ours, &theirs) {
        assert_eq!((places(&level, "crate").len(), places(&level, "post").len()), (3, 9));
    }
}

#[test]
fn two_edits_of_one_prefab_merge_unless_they_change_one_thing() {
    let project = site(&two_huts());
    let apply = |hut: &str, properties: Value| {
        let slab = piece(&project.level(), hut, "slab");
        [json!({"op": "set", "objects": slab, "properties": properties}), json!({"op": "apply_prefab", "uids": [hut]})]
    };
    for level in cleanly(&project, &apply("@hut", json!({"Title": "Inn"})), &apply("@copy", json!({"Owner": "miller"})))
    {
        assert!(
            of_type(&level, "slab").iter().all(|slab| slab.property("Title").and(slab.property("Owner")).is_some())
        );
    }
    let outcomes =
        in_conflict(&project, &apply("@hut", json!({"Title": "Inn"})), &apply("@copy", json!({"Title": "Barn"})));
    assert_eq!(
        outcomes.map(|level| ["Inn", "Barn"].map(|title| text_of(&level).matches(title).count())),
        [[2, 0], [0, 2]]
    );
}

#[test]
fn an_added_piece_that_one_side_applies_is_neither_lost_nor_doubled() {
    let added = json!({"op": "add", "type": "crate", "zone": 0, "pos": [1, 0, 1], "parent": "@hut"});
    let project = site(&[two_huts(), vec![added]].concat());
    let apply = json!({"op": "apply_prefab", "uids": ["@hut"]});
    for theirs in [
        vec![json!({"op": "unlink_prefab", "uids": ["@hut"]})],
        vec![apply.clone(), json!({"op": "slide", "uids": ["@copy"], "by": [0, -40]})],
    ] {
        for level in cleanly(&project, std::slice::from_ref(&apply), &theirs) {
            assert_eq!(places(&level, "crate").len(), 2);
        }
    }
}

#[test]
fn the_overrides_of_both_sides_are_kept() {
    let project = site(&two_huts());
    let slab = piece(&project.level(), "@copy", "slab");
    let set = |properties: Value| [json!({"op": "set", "objects": slab, "properties": properties})];
    for level in cleanly(&project, &set(json!({"Title": "Inn"})), &set(json!({"Owner": "miller"}))) {
        assert_eq!(of_type(&level, "slab")[1].property("PrefabOverrides").unwrap().len(), 2);
    }
}

#[test]
fn an_instance_that_one_side_unlinks_and_the_other_links_anew_has_each_piece_once() {
    let project = site(&two_huts());
    let link = [json!({"op": "make_prefab", "uids": ["@hut"], "name": "cabin"})];
    let unlink = [json!({"op": "unlink_prefab", "uids": ["@hut"]})];
    for level in in_conflict(&project, &link, &unlink) {
        assert_eq!(shape(&level, "@hut"), shape(&project.level(), "@hut"));
    }
}

#[test]
fn what_happens_to_a_whole_group_is_one_difference_that_can_be_reverted() {
    let project = site(&grouped_hut());
    let old = version(&project.level());
    for (op, summary) in [
        (json!({"op": "slide", "uids": ["@hut"], "by": [-9, 0]}), "1 moved"),
        (json!({"op": "duplicate", "uids": ["@hut"], "by": [-9, 0, 0]}), "1 added"),
        (json!({"op": "ungroup", "uids": ["@hut"]}), "1 removed"),
    ] {
        let new = version(&edited(&project, &[op]));
        let differences = compare::diff(&old, &new);
        assert_eq!(differences.summary(), summary);
        let reverted = compare::revert(&old, &new, &differences.0[0].subjects());
        assert_eq!(String::from_utf8(reverted.map.to_bytes()).unwrap(), project.text());
    }
}

#[test]
fn edits_to_a_group_that_the_other_side_makes_a_prefab_become_overrides() {
    let project = site(&grouped_hut());
    let edits = [
        json!({"op": "translate", "zone": 0, "index": 1, "by": [0, 0, 1]}),
        json!({"op": "set", "zone": 0, "index": 5, "properties": {"Title": "Inn"}}),
    ];
    let link = [json!({"op": "make_prefab", "uids": ["@hut"], "name": "hut"})];
    for level in cleanly(&project, &edits, &link) {
        assert_eq!(shape(&level, "@hut"), shape(&edited(&project, &edits), "@hut"));
        assert_eq!(of_type(&level, "slab")[0].property("PrefabOverrides").unwrap(), ["Title"]);
    }
    let removal = [json!({"op": "remove", "zone": 0, "index": 1})];
    assert_eq!(in_conflict(&project, &removal, &link).map(|level| of_type(&level, "post").len()), [3, 4]);
}

#[test]
fn an_overridden_piece_outlives_the_other_sides_removal_of_it_from_the_prefab() {
    let project = site(&two_huts());
    let level = project.level();
    let name_it = [json!({"op": "set", "objects": piece(&level, "@copy", "slab"), "properties": {"Title": "Inn"}})];
    let remove_it = [
        json!({"op": "remove", "objects": piece(&level, "@hut", "slab")}),
        json!({"op": "apply_prefab", "uids": ["@hut"]}),
    ];
    let in_turn = edited(&project, &[&name_it[..], &remove_it].concat());
    for level in cleanly(&project, &name_it, &remove_it).iter().chain([&in_turn]) {
        let slabs = of_type(level, "slab");
        assert_eq!((slabs.len(), slabs[0].property("PrefabPiece")), (1, None));
        assert_eq!(slabs[0].property("Title").unwrap(), ["Inn"]);
    }
}

#[test]
fn setting_a_pivot_moves_no_member_of_a_group_that_the_other_side_moved() {
    let project = site(&grouped_hut());
    let moved = edited(&project, &move_hut());
    for level in cleanly(&project, &move_hut(), &[json!({"op": "set_pivot", "uids": ["@hut"], "to": [-3, 0, -3]})]) {
        assert!(places(&level, "slab")[0].abs_diff_eq(places(&moved, "slab")[0], 1e-3));
        assert!(places(&level, "group")[0].abs_diff_eq(places(&moved, "post")[0], 1e-3));
    }
}

#[test]
fn what_one_side_put_on_a_roof_rides_the_other_sides_sculpt() {
    let project = site(&grouped_hut());
    let add = |y: f64| json!({"op": "add", "type": "crate", "zone": 0, "pos": [1, y, 1]});
    let sculpt = [json!({"op": "raise", "points": [[-8, 3]], "radius": 14, "by": 4})];
    for level in cleanly(&project, &[add(3.5), add(4.5)], &sculpt) {
        let roof = places(&level, "slab")[0].y;
        assert!(roof > 4.0);
        assert_close(places(&level, "crate")[0].y - roof, 0.5, 1e-3);
        assert_close(places(&level, "crate")[1].y - roof, 1.5, 1e-3);
    }
}

#[test]
fn new_objects_follow_the_other_sides_renaming_of_their_layer() {
    let project =
        site(&[grouped_hut(), vec![json!({"op": "move_to_layer", "uids": ["@hut"], "layer": "Old"})]].concat());
    let add = [json!({"op": "add", "type": "crate", "at": [-20, -20], "layer": "Old"})];
    let levels = [&[][..], &add, &[json!({"op": "set_layer", "name": "Old", "rename": "New"})]];
    let (level, conflicts) = merged(levels.map(|ops| edited(&project, ops)).each_ref(), &Strategy::default());
    assert_eq!((of_type(&level, "crate")[0].property("Layer").unwrap(), conflicts), (vec!["New".to_owned()], vec![]));
}

#[test]
fn an_override_finds_its_piece_in_an_instance_that_the_other_side_unlinked_and_moved() {
    let project = site(&two_huts());
    let name_it =
        [json!({"op": "set", "objects": piece(&project.level(), "@hut", "post"), "properties": {"Title": "A"}})];
    let unlink = [&[json!({"op": "unlink_prefab", "uids": ["@hut"]})][..], &move_hut()].concat();
    let in_turn = edited(&project, &[&name_it[..], &unlink].concat());
    let named = |level: &Level| {
        let post = of_type(level, "post").into_iter().find(|post| post.property("Title").is_some());
        post.unwrap().world_transform().pos
    };
    for level in cleanly(&project, &name_it, &unlink) {
        assert!(named(&level).abs_diff_eq(named(&in_turn), 1e-3));
    }
}
