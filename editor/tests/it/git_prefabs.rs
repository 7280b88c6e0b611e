//! Prefabs in merges that Git makes.

use editor_testing::{Project, codes_in};
use serde_json::{Value, json};

use crate::fixtures::kit::{of_type, piece, places, site, two_huts};
use crate::support::git::{cleanly, commit, diverge, resolved, set_up, stops};

fn repository() -> Project {
    let project = site(&two_huts());
    set_up(&project);
    commit(&project, &[]);
    project
}

fn set_and_apply(project: &Project, hut: &str, properties: Value) -> [Value; 2] {
    let slab = piece(&project.level(), hut, "slab");
    [json!({"op": "set", "objects": slab, "properties": properties}), json!({"op": "apply_prefab", "uids": [hut]})]
}

#[test]
fn both_sides_edits_of_a_prefab_reach_the_instance_that_one_of_them_placed() {
    for line in ["merge theirs", "rebase theirs"] {
        let project = repository();
        let ours = set_and_apply(&project, "@hut", json!({"Title": "Inn"}));
        let mut theirs = set_and_apply(&project, "@copy", json!({"Owner": "miller"})).to_vec();
        theirs.push(json!({"op": "place_prefab", "name": "hut", "at": [80, -20]}));
        diverge(&project, [&ours, &theirs]);

        let level = cleanly(&project, line);
        assert_eq!((codes_in(&level), places(&level, "slab").len()), (vec![], 3));
        assert!(
            of_type(&level, "slab").iter().all(|slab| slab.property("Title").and(slab.property("Owner")).is_some())
        );
    }
}

#[test]
fn a_conflict_in_a_prefab_is_resolved_for_its_file_and_its_instances_together() {
    for (flag, title) in [("--ours", "Inn"), ("--theirs", "Barn")] {
        let project = repository();
        let [ours, theirs] = ["Inn", "Barn"].map(|title| set_and_apply(&project, "@hut", json!({"Title": title})));
        diverge(&project, [&ours, &theirs]);
        assert!(stops(&project, "merge theirs").contains("the prefab hut"));

        assert!(codes_in(&resolved(&project, flag)).is_empty());
        assert_eq!(
            [project.text(), project.read("Prefabs/hut.prefab")].map(|text| text.matches(title).count()),
            [2, 1]
        );
    }
}

#[test]
fn deleting_a_prefab_that_the_other_side_placed_stops_and_can_bring_it_back() {
    let project = repository();
    let place = [json!({"op": "place_prefab", "name": "hut", "at": [80, -20]})];
    diverge(&project, [&[json!({"op": "remove_prefab", "name": "hut"})], &place]);
    assert!(stops(&project, "merge theirs").contains("the prefab hut"));
    assert!(codes_in(&resolved(&project, "--theirs")).is_empty());
}
