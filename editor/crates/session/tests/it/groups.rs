//! Ids, references and groups.

use editor_edit::commands::Fragment;
use editor_exchange::export::{Export, Scope};
use editor_session::script;
use editor_testing::{assert_close, codes_in, glb_of, text_of};
use serde_json::{Value, json};

use crate::fixtures::kit::{grouped_hut, loose_hut, of_type, places, shape, site};
use crate::fixtures::{edit, edited};

fn lever() -> Value {
    json!({"op": "add", "type": "crate", "zone": 0, "pos": [9, 0, 9], "uid": "@lever", "properties": {"Opens": "@hut"}})
}

#[test]
fn a_group_stays_rigid_under_every_operation_and_undoes_to_the_same_bytes() {
    let project = site(&grouped_hut());
    let original = shape(&project.level(), "@hut");
    let ops = [
        json!({"op": "slide", "uids": ["@hut"], "by": [31, 0]}),
        json!({"op": "turn", "uids": ["@hut"], "by": 0.7}),
        json!({"op": "turn", "uids": ["@hut"], "by": 0.3, "axis": "x"}),
        json!({"op": "mirror", "uids": ["@hut"], "axis": "x"}),
        json!({"op": "translate", "uids": ["@hut"], "by": [0, 5, 0]}),
        json!({"op": "drop", "uids": ["@hut"]}),
        json!({"op": "align_to_slope", "uids": ["@hut"]}),
        json!({"op": "set_pivot", "uids": ["@hut"], "to": [28, 6, 3]}),
        json!({"op": "set", "uids": ["@hut"], "rotate": [0, 2, 0]}),
        json!({"op": "raise", "points": [[30, 3]], "radius": 12, "by": 4}),
        json!({"op": "renumber_zone", "zone": 1, "number": 7}),
    ];
    for count in 1..=ops.len() {
        let level = edited(&project, &ops[..count]);
        assert_eq!(shape(&level, "@hut"), original, "after {}", ops[count - 1]);
    }
    let climbed = edited(&project, &ops[..1]);
    assert!(places(&climbed, "slab")[0].y > 5.0);
    assert!(of_type(&climbed, "post").iter().any(|post| post.zone().number() == Some(1)), "it straddles the border");

    let undone = edited(&project, &[&ops[..], &vec![json!({"op": "undo"}); ops.len()]].concat());
    assert_eq!(text_of(&undone), project.text());
}

#[test]
fn a_group_rides_a_sculpt_as_one() {
    let project = site(&grouped_hut());
    let level = edited(&project, &[json!({"op": "raise", "points": [[3, 3]], "radius": 12, "by": 4})]);
    assert_eq!(shape(&level, "@hut"), shape(&project.level(), "@hut"));
    assert!(places(&level, "slab")[0].y > 3.5);
}

#[test]
fn scaling_a_group_scales_its_members_and_their_distances() {
    let project = site(&grouped_hut());
    let level = edited(&project, &[json!({"op": "scale", "uids": ["@hut"], "by": [2, 2, 2]})]);
    assert_close(places(&level, "slab")[0].y, 6.0, 1e-6);
    assert!(
        of_type(&level, "post")
            .iter()
            .all(|post| post.transform().scale.x == 2.0 && post.transform().pos.x.abs() == 6.0)
    );
}

#[test]
fn copies_get_ids_of_their_own_and_references_within_them_follow() {
    let project = site(&[grouped_hut(), vec![lever()]].concat());
    let level = project.level();
    let copied = Fragment::write(&level, &[of_type(&level, "group"), of_type(&level, "crate")].concat()).unwrap();
    for copy in [
        json!({"op": "duplicate", "uids": ["@hut", "@lever"], "by": [-15, 0, 0]}),
        json!({"op": "paste", "zone": 0, "text": copied, "pos": [-15, 0, 0]}),
    ] {
        let level = edited(&project, &[copy]);
        let ids: Vec<_> = of_type(&level, "group").iter().map(|group| group.property("Uid")).collect();
        let opened: Vec<_> = of_type(&level, "crate").iter().map(|lever| lever.property("Opens")).collect();
        assert!(ids.len() == 2 && ids[0] != ids[1] && ids == opened, "{ids:?} {opened:?}");
        assert_eq!(shape(&level, &ids[1].as_ref().unwrap()[0]), shape(&level, "@hut"));
        assert!(codes_in(&level).is_empty());
    }
}

#[test]
fn one_script_gives_the_same_ids_and_another_gives_others() {
    let project = site(&loose_hut());
    let id_after = |index| {
        let level = edited(&project, &[json!({"op": "group", "zone": 0, "index": index})]);
        of_type(&level, "group")[0].property("Uid")
    };
    assert_eq!(id_after([1, 2]), id_after([1, 2]));
    assert_ne!(id_after([1, 2]), id_after([3, 4]));
}

#[test]
fn deleting_what_is_referred_to_says_what_else_that_changes() {
    let project = site(&[grouped_hut(), vec![lever()]].concat());
    let mut level = project.level();
    let warnings = edit(&mut level, &[json!({"op": "remove", "uids": ["@hut"]})]);
    assert!(matches!(&warnings[..], [only] if only.contains("Opens of the crate")), "{warnings:?}");
    assert!(of_type(&level, "post").is_empty() && of_type(&level, "crate")[0].property("Opens").is_none());
}

#[test]
fn damaged_relations_leave_every_piece_in_place_and_have_fixes() {
    let project = site(&grouped_hut());
    let whole = project.text();
    let before = places(&project.level(), "post");
    let second_group = "[group\\] Uid = @hut; Pos = 20; 0; -20; [\\group]\n[\\zone 0]";
    for (text, code) in [
        (whole.replace("Uid = @hut", "Uid = @other"), "dead-reference"),
        (whole.replace("Uid = @hut;", "Uid = @hut; Parent = @hut;"), "parent-cycle"),
        (whole.replace("[\\zone 0]", second_group), "duplicate-id"),
    ] {
        project.write("yard.map", &text);
        let mut level = project.level();
        assert!(codes_in(&level).contains(&code), "{code}");
        assert_eq!(text_of(&level), text);
        edit(&mut level, &[json!({"op": "fix", "code": code})]);
        assert!(!codes_in(&level).contains(&code), "{code}");
        assert_eq!(places(&level, "post"), before);
    }
}

#[test]
fn a_games_own_words_are_no_relations() {
    let own = json!({"Parent": "mother", "Uid": 7, "Prefab": "hut"});
    let project = site(&[json!({"op": "add", "type": "crate", "zone": 0, "properties": own})]);
    let level = edited(&project, &[json!({"op": "duplicate", "zone": 0, "index": 1, "by": [3, 0, 0]})]);
    let crates = of_type(&level, "crate");
    assert_eq!(crates[0].properties(), crates[1].properties());
    assert!(codes_in(&level).is_empty());
}

#[test]
fn ids_that_are_wrong_are_refused_with_the_cause() {
    let project = site(&grouped_hut());
    for (op, cause) in [
        (json!({"op": "slide", "uids": ["@nobody"], "by": [1, 0]}), "nothing has the id @nobody"),
        (json!({"op": "slide", "uids": ["hut"], "by": [1, 0]}), "is not an id"),
        (json!({"op": "add", "type": "crate", "zone": 0, "uid": "@HUT"}), "is taken"),
        (json!({"op": "regroup", "uids": ["@hut"], "parent": "@hut"}), "into itself"),
    ] {
        let refusal = script::run(&mut project.level(), &op.to_string()).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn exports_have_every_piece_and_that_of_2008_says_that_it_is_flat() {
    let project = site(&grouped_hut());
    let level = project.level();
    let (_, model) = glb_of(&level, Scope::Objects(vec![of_type(&level, "group")[0].id()]));
    assert_eq!(model.triangle_count(), 5 * 12);

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("old.map");
    let exported = Export::OldFormat.prepare(&level, None, &file).unwrap();
    exported.write().unwrap();
    assert!(
        exported.losses.iter().any(|loss| loss.contains("1 group") && loss.contains("flat")),
        "{:?}",
        exported.losses
    );
    let old = engine_level::store::open(&file, None).unwrap();
    assert!(!text_of(&old).contains('@') && of_type(&old, "group").is_empty());
    assert_eq!(places(&old, "post"), places(&level, "post"));
}
