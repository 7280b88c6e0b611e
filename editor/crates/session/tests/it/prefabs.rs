//! Linked prefabs: applying, overrides, nesting, and their files.

use editor_edit::commands::Command;
use editor_edit::commands::prefabs::{DeletePrefab, MakePrefab};
use editor_session::save::Destination;
use editor_session::{Session, SessionOptions, script};
use editor_testing::{assert_close, codes_in, text_of};
use editor_versioning::compare::{self, Version};
use engine_level::Level;
use engine_map::Name;
use serde_json::{Value, json};

use crate::driven;
use crate::fixtures::kit::{grouped_hut, of_type, piece, places, shape, site, two_huts};
use crate::fixtures::{edit, edited, open};

fn add_crate_and_apply() -> [Value; 2] {
    [
        json!({"op": "add", "type": "crate", "zone": 0, "pos": [1, 0, 1], "parent": "@hut"}),
        json!({"op": "apply_prefab", "uids": ["@hut"]}),
    ]
}

fn titles(level: &Level) -> Vec<Option<String>> {
    of_type(level, "slab").iter().map(|slab| Some(slab.property("Title")?.concat())).collect()
}

#[test]
fn an_edit_reaches_every_instance_in_one_step_and_spares_overrides() {
    let project = site(&two_huts());
    let mut level = project.level();
    let [own, copy] = ["@hut", "@copy"].map(|hut| piece(&level, hut, "slab"));
    let [add, apply] = add_crate_and_apply();
    let edits = [
        json!({"op": "set", "objects": copy, "properties": {"Title": "Inn"}}),
        json!({"op": "set", "objects": own, "pos": [null, 3.05, null], "properties": {"Title": "Hut"}}),
        add,
    ];
    edit(&mut level, &edits);
    let before = level.clone();
    let mut undone = level.clone();
    edit(&mut level, std::slice::from_ref(&apply));

    assert_eq!(places(&level, "crate"), [[1.0, 0.0, 1.0].into(), [-14.0, 0.0, 21.0].into()]);
    assert_eq!(titles(&level), [Some("Hut".into()), Some("Inn".into())]);
    assert_close(places(&level, "slab")[1].y, 3.05, 1e-6);
    assert!(codes_in(&level).is_empty());

    edit(&mut undone, &[apply, json!({"op": "undo"})]);
    assert!(Version::of(&undone).is_same(&Version::of(&before)));
}

#[test]
fn moved_added_and_removed_pieces_outlive_an_edit_until_they_are_reverted() {
    let project = site(&two_huts());
    let mut level = project.level();
    let [slab, post] = ["slab", "post"].map(|name| piece(&level, "@copy", name));
    let overrides = [
        json!({"op": "translate", "objects": slab, "by": [1, 0, 0]}),
        json!({"op": "remove", "objects": post}),
        json!({"op": "add", "type": "tile", "zone": 0, "pos": [-15, 0, 20], "parent": "@copy"}),
    ];
    edit(&mut level, &[&overrides[..], &add_crate_and_apply()].concat());
    let counts = |level: &Level| ["post", "tile", "crate"].map(|name| of_type(level, name).len());
    assert_eq!((counts(&level), places(&level, "slab")[1].x), ([7, 1, 2], -14.0));

    edit(&mut level, &[json!({"op": "revert_prefab", "uids": ["@copy"]})]);
    assert_eq!(counts(&level), [8, 0, 2]);
    assert_eq!(shape(&level, "@copy"), shape(&level, "@hut"));
}

#[test]
fn pieces_that_go_from_one_instance_into_another_are_removed_there_and_added_here() {
    let project = site(&two_huts());
    let ops = [
        json!({"op": "group", "zone": 0, "index": [1, 2], "uid": "@porch"}),
        json!({"op": "regroup", "uids": ["@porch"], "parent": "@copy"}),
    ];
    let level = edited(&project, &[&ops[..], &add_crate_and_apply()].concat());
    assert!(!codes_in(&level).contains(&"stale-instance"));
    assert_eq!(places(&level, "post").len(), 6);
}

#[test]
fn an_unlinked_instance_no_longer_follows() {
    let project = site(&two_huts());
    let level =
        edited(&project, &[&[json!({"op": "unlink_prefab", "uids": ["@copy"]})], &add_crate_and_apply()[..]].concat());
    assert_eq!((places(&level, "crate").len(), places(&level, "post").len()), (1, 8));
}

#[test]
fn an_edit_reaches_through_the_prefabs_that_hold_it_and_a_cycle_is_refused() {
    let farm = [
        json!({"op": "add", "type": "well", "at": [-15, 10], "uid": "@well"}),
        json!({"op": "group", "uids": ["@copy", "@well"], "uid": "@farm"}),
        json!({"op": "make_prefab", "uids": ["@farm"], "name": "farm"}),
        json!({"op": "place_prefab", "name": "farm", "at": [-15, -20], "yaw": 1, "uid": "@second"}),
    ];
    let project = site(&[two_huts(), farm.into()].concat());
    let mut level = edited(&project, &add_crate_and_apply());
    assert_eq!(places(&level, "crate").len(), 3);
    edit(&mut level, &[json!({"op": "place_prefab", "name": "farm", "at": [70, 20]})]);
    assert_eq!(places(&level, "crate").len(), 4);
    assert!(!codes_in(&level).contains(&"stale-instance"));

    let cycle = [
        json!({"op": "regroup", "uids": ["@second"], "parent": "@hut"}),
        json!({"op": "apply_prefab", "uids": ["@hut"]}),
    ];
    let refusal = script::run(&mut level, &cycle.map(|op| op.to_string()).join("\n")).unwrap_err();
    assert_eq!(refusal.to_string(), "2: the prefab `hut` would hold itself");
}

#[test]
fn instances_are_scattered_laid_along_paths_and_repeated_whole() {
    let project = site(&two_huts());
    for op in [
        vec![json!({"op": "fill", "zone": 1, "types": "hut", "density": 1, "spacing": 9})],
        vec![json!({"op": "place_along", "types": "hut", "points": [[10, -20], [70, -20]], "spacing": 12})],
        vec![json!({"op": "duplicate", "uids": ["@copy"], "by": [12, 0, 0]}), json!({"op": "repeat", "count": 4})],
    ] {
        let level = edited(&project, &op);
        let huts = of_type(&level, "group");
        assert!(huts.len() > 4, "{op:?}");
        for hut in huts {
            let size = hut.transform().scale.x;
            let distances = shape(&level, &hut.property("Uid").unwrap()[0]);
            assert_close(*distances.last().unwrap() as f64, 8485.0 * size, 3.0);
        }
        assert!(!codes_in(&level).contains(&"stale-instance"));
    }
}

#[test]
fn another_map_is_left_as_it_is_and_reported_with_a_fix() {
    let project = site(&two_huts());
    let other = project.write("other.map", project.text());
    let opened = project.level();
    let mut level = edited(&project, &add_crate_and_apply());
    editor_session::save::save_level(&mut level, &opened, &project.map, Destination::at(&project.map)).unwrap();

    let mut level = engine_level::store::open(&other, None).unwrap();
    assert_eq!((codes_in(&level), places(&level, "crate").len()), (vec!["stale-instance"; 2], 0));
    edit(&mut level, &[json!({"op": "fix", "code": "stale-instance"})]);
    assert_eq!((codes_in(&level), places(&level, "crate").len()), (vec![], 2));
}

#[test]
fn a_prefab_that_is_missing_or_damaged_leaves_its_instances_whole() {
    let project = site(&two_huts());
    let whole = project.read("Prefabs/hut.prefab");
    for (bytes, code) in
        [(None, "missing-prefab"), (Some(&whole[..whole.len() / 2]), "bad-prefab"), (Some("\0\0"), "bad-prefab")]
    {
        let file = project.write("Prefabs/hut.prefab", bytes.unwrap_or_default());
        if bytes.is_none() {
            std::fs::remove_file(file).unwrap();
        }
        let level = project.level();
        assert_eq!((codes_in(&level), text_of(&level)), (vec![code; 2], project.text()));
    }
}

#[test]
fn a_prefab_is_read_however_it_was_saved() {
    let project = site(&two_huts());
    let text = project.read("Prefabs/hut.prefab");
    let utf_16 = [0xff, 0xfe].into_iter().chain(text.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    for bytes in [text.replace('\n', "\r\n").into_bytes(), format!("\u{feff}{}", text.trim_end()).into_bytes(), utf_16]
    {
        project.write("Prefabs/hut.prefab", bytes);
        let level = edited(&project, &add_crate_and_apply());
        assert_eq!((codes_in(&level), places(&level, "crate").len()), (vec![], 2));
    }
}

#[test]
fn a_prefabs_file_comes_and_goes_with_the_save_and_survives_a_crash() {
    let project = site(&grouped_hut());
    let file = project.folder.path().join("Prefabs/hut.prefab");
    let data = tempfile::tempdir().unwrap();
    let options = SessionOptions { data_folder: Some(data.path().to_owned()), undo_budget: usize::MAX };
    let mut session = Session::new(open(&project), options.clone(), || {});
    let targets = vec![of_type(session.document().level(), "group")[0].id()];
    session.edit_now(&Command::new(MakePrefab { targets, name: Name::new("hut") })).unwrap();
    let summary = compare::diff(session.document().saved_version(), &session.document().current_version()).summary();
    assert!(summary.contains("1 prefab added") && !file.exists(), "{summary}");
    session.autosave(Default::default());
    drop(session);

    let mut session = Session::new(open(&project), options, || {});
    let autosave = session.abandoned_autosaves().remove(0);
    let recovery = session.recover(autosave);
    session.wait(recovery).unwrap().unwrap();
    driven::save(&mut session, Destination::at(&project.map));
    assert!(file.exists() && codes_in(&project.level()).is_empty());

    session.edit_now(&Command::new(DeletePrefab(Name::new("hut")))).unwrap();
    driven::save(&mut session, Destination::at(&project.map));
    assert!(!file.exists() && codes_in(&project.level()).is_empty());
    session.undo();
    driven::save(&mut session, Destination::at(&project.map));
    assert!(file.exists() && project.text().contains("Prefab = hut"));
}

#[test]
fn saving_into_another_project_takes_the_prefabs_along() {
    let project = site(&two_huts());
    let mut session = driven::start(&project);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("copy.map");
    driven::save(&mut session, Destination { new_root: Some(folder.path().to_owned()), ..Destination::at(&path) });
    assert_eq!(
        std::fs::read_to_string(folder.path().join("Prefabs/hut.prefab")).unwrap(),
        project.read("Prefabs/hut.prefab")
    );
    assert!(!session.document().has_unsaved_work());
}

#[test]
fn quoted_text_that_looks_like_an_id_stays_text_in_every_instance() {
    let project = site(&grouped_hut());
    project.write("yard.map", project.text().replacen("[slab\\]", "[slab\\] Title = '@home'; Opens = 'nothing';", 1));
    let slab = piece(&project.level(), "@hut", "slab");
    let level = edited(
        &project,
        &[
            json!({"op": "set", "objects": slab, "properties": {"Opens": "@hut"}}),
            json!({"op": "make_prefab", "uids": ["@hut"], "name": "hut"}),
            json!({"op": "place_prefab", "name": "hut", "at": [-15, -20], "uid": "@copy"}),
        ],
    );
    assert_eq!((text_of(&level).matches("Title = '@home';").count(), codes_in(&level)), (2, vec![]));
    assert!(text_of(&level).contains("Opens = @copy;"));
}
