//! Diffs and merges of a project's ground textures, rules and covers.

use editor_testing::{Project, YARD};
use editor_versioning::compare::{self, Merged, Strategy, Version};
use engine_level::prelude::*;
use engine_map::Map;
use engine_map::project::{self, GroundSettings};
use serde_json::{Value, json};

use crate::fixtures::edited;

fn texture(name: &str, keys: Value) -> Value {
    json!({"op": "set_ground_texture", "name": name, "keys": keys})
}

fn add(name: &str) -> Value {
    texture(name, json!({}))
}

fn rename(name: &str, to: &str) -> Value {
    texture(name, json!({"name": to}))
}

fn remove(name: &str) -> Value {
    json!({"op": "remove_ground_texture", "name": name})
}

fn move_to(name: &str, to: usize) -> Value {
    json!({"op": "move_ground_texture", "name": name, "to": to})
}

fn cover(name: &str, keys: Value) -> Value {
    json!({"op": "set_ground_cover", "name": name, "keys": keys})
}

fn rules(rules: Value) -> Value {
    json!({"op": "set_ground_rules", "rules": rules})
}

/// The project after a script on one that starts with this text, and after each side's further script.
fn projects(text: &str, base: &[Value], [ours, theirs]: [&[Value]; 2]) -> [Vec<u8>; 3] {
    let project = Project::new(YARD);
    project.write("project.toml", text);
    [&[], ours, theirs].map(|own| edited(&project, &[base, own].concat()).project.source.clone())
}

/// The merged settings, which must have no mistake, and the titles of the conflicts.
#[track_caller]
fn merge(files: &[Vec<u8>; 3], strategy: &Strategy) -> (GroundSettings, String) {
    let Merged { result, conflicts, .. } = compare::merge_projects(files.each_ref().map(Vec::as_slice), strategy);
    let merged = project::Project::from_bytes(project::FILE_NAME.into(), result);
    assert!(merged.mistakes.is_empty(), "{:?}\n{}", merged.mistakes, String::from_utf8_lossy(&merged.source));
    (GroundSettings::clone(&merged.ground), conflicts.iter().map(|conflict| conflict.title.as_str()).collect())
}

#[track_caller]
fn cleanly(files: &[Vec<u8>; 3]) -> GroundSettings {
    let (settings, conflicts) = merge(files, &Strategy::default());
    assert_eq!(conflicts, "");
    settings
}

/// The listed textures, each with its channel from 1 if it has one.
fn listed(settings: &GroundSettings) -> String {
    let listed = settings.textures.iter().filter(|texture| texture.entry.is_some());
    let names =
        listed.map(|own| own.channel.map_or(own.name.clone(), |channel| format!("{}:{}", own.name, channel + 1)));
    names.collect::<Vec<_>>().join(" ")
}

fn ruled(settings: &GroundSettings) -> Vec<&str> {
    settings.rules.iter().map(|rule| rule.texture.as_str()).collect()
}

#[test]
fn the_first_textures_that_two_sides_add_are_both_kept_and_no_channel_changes() {
    let merged = cleanly(&projects("", &[], [&[add("moss")], &[add("lava"), texture("snow", json!({"span": 3}))]]));
    assert_eq!(listed(&merged), "road:1 cobbles:2 field:3 snow:4 moss lava");
    assert_eq!(merged.textures[3].span, 3.0);
}

#[test]
fn an_edit_follows_a_texture_that_the_other_side_moved_and_renamed() {
    let reorganise = [move_to("moss", 0), rename("moss", "lichen"), remove("field")];
    let edit = [texture("moss", json!({"span": 9})), add("lava"), cover("ferns", json!({"on": ["moss"]}))];
    for sides in [[&reorganise[..], &edit], [&edit, &reorganise]] {
        let merged = cleanly(&projects("", &[add("moss")], sides));
        assert_eq!(listed(&merged), "lichen road:1 cobbles:2 snow:4 lava");
        assert_eq!((merged.textures[0].span, merged.find_texture(&merged.covers[0].on[0])), (9.0, Some(0)));
    }
}

#[test]
fn a_list_that_goes_by_order_merges_with_one_that_names_its_channels() {
    let text = "[[ground_textures]]\nspan = 2\n\n# Slippery\n[[ground_textures]]\nname = 'ice'\n";
    let [base, moved, _] = projects(text, &[], [&[move_to("ice", 0)], &[]]);
    let by_hand = (text.replace("= 2", "= 7") + "\n[[ground_textures]]\nname = 'lava'\n").into_bytes();
    for files in [[base.clone(), moved.clone(), by_hand.clone()], [base, by_hand, moved]] {
        let merged = cleanly(&files);
        assert_eq!((listed(&merged), merged.textures[1].span), ("ice:2 road:1 lava:3 snow:4".to_owned(), 7.0));
    }
}

#[test]
fn removing_every_texture_that_has_a_channel_between_them_gives_no_other_one_a_channel() {
    let sides = [[remove("road"), remove("cobbles")], [remove("field"), remove("snow")]];
    assert_eq!(listed(&cleanly(&projects("", &[add("moss")], [&sides[0], &sides[1]]))), "moss");
}

#[test]
fn rules_merge_one_by_one_where_each_has_a_texture_of_its_own() {
    let grass = json!({"texture": "grass"});
    let rock = |least: i32| json!({"texture": "rock", "slope": [least, 90]});
    let ours = rules(json!([grass, {"texture": "sand", "shore": 1}, rock(40)]));
    let theirs = rules(json!([grass, rock(30), {"texture": "snow", "altitude": [50, 99]}]));
    let merged = cleanly(&projects("", &[rules(json!([grass, rock(40)]))], [&[ours], &[theirs]]));
    assert_eq!(ruled(&merged), ["grass", "sand", "rock", "snow"]);
    assert_eq!((merged.rules[1].slope, merged.rules[2].slope), (None, Some([30.0, 90.0])));
}

#[test]
fn covers_merge_by_name_also_when_one_side_removes_the_last() {
    let ours = [json!({"op": "remove_ground_cover", "name": "reeds"})];
    let theirs = [cover("meadow", json!({})), cover("grass", json!({"density": 2}))];
    let merged = cleanly(&projects("", &[cover("reeds", json!({}))], [&ours, &theirs]));
    assert!(merged.cover_named("reeds").is_err() && merged.cover_named("meadow").is_ok());
    let sides = [[cover("grass", json!({"size": 1}))], [cover("grass", json!({"density": 2}))]];
    let merged = cleanly(&projects("", &[], [&sides[0], &sides[1]]));
    assert_eq!((merged.covers[0].size, merged.covers[0].density), (1.0, 2.0));
}

#[test]
fn edits_that_cannot_both_hold_conflict_and_either_answer_gives_that_side_s_sound_lists() {
    let several = |make: &dyn Fn(&str) -> Value, prefix: &str, count: usize| -> Vec<_> {
        (0..count).map(|number| make(&format!("{prefix}{number}"))).collect()
    };
    let plain_cover = |name: &str| cover(name, json!({}));
    let only = |name: &str| rules(json!([{"texture": name}]));
    let twice = |shore: i32| rules(json!([{"texture": "sand"}, {"texture": "sand", "shore": shore}]));
    let cases = [
        (vec![texture("lava", json!({"span": 2}))], vec![texture("lava", json!({"regular": true}))], "textures.lava"),
        (vec![rename("moss", "lava")], vec![add("lava")], "two textures would answer to `lava`"),
        (vec![add("ash"), rename("ash", "soot")], vec![add("ash")], "two textures would answer to `ash`"),
        (vec![remove("moss")], vec![texture("moss", json!({"span": 2}))], "textures.moss"),
        (vec![remove("moss")], vec![only("moss")], "need the texture `moss`"),
        (vec![remove("moss")], vec![cover("ferns", json!({"on": ["moss"]}))], "need the texture `moss`"),
        (several(&add, "a", 14), several(&add, "b", 14), "more than 32 ground textures"),
        (several(&plain_cover, "a", 5), several(&plain_cover, "b", 4), "more than 8 ground covers"),
        (vec![plain_cover("tall grass")], vec![plain_cover("tall_grass")], "two covers would answer"),
        (vec![cover("ferns", json!({"size": 1}))], vec![cover("ferns", json!({"seed": 7}))], "covers.ferns"),
        (vec![only("moss")], vec![only("sand")], "one would hide the other"),
        (vec![twice(1)], vec![twice(2)], "ground_rules in"),
        (["moss", "road", "snow"].map(remove).into(), ["cobbles", "field"].map(remove).into(), "would be left"),
    ];
    for (ours, theirs, wanted) in cases {
        let files = projects("", &[add("moss")], [&ours, &theirs]);
        for (strategy, side) in [(Strategy::default(), &files[1]), (Strategy::Theirs, &files[2])] {
            let (merged, conflicts) = merge(&files, &strategy);
            assert!(conflicts.contains(wanted), "{wanted}: {conflicts}");
            assert_eq!(merged, cleanly(&[(); 3].map(|()| side.clone())), "{wanted}");
        }
    }
}

#[test]
fn two_textures_in_one_channel_conflict() {
    let with =
        |name: &str| format!("[[ground_textures]]\nchannel = 1\n\n[[ground_textures]]\nname = '{name}'\nchannel = 2\n");
    let files = ["[[ground_textures]]\nchannel = 1\n".to_owned(), with("ice"), with("lava")].map(String::into_bytes);
    let (merged, conflicts) = merge(&files, &Strategy::Theirs);
    assert!(conflicts.contains("two textures would have the channel 2"), "{conflicts}");
    assert_eq!(listed(&merged), "road:1 lava:2");
}

#[test]
fn a_diff_names_what_happened_to_the_ground_s_settings() {
    let details = |script: &[Value]| {
        let [old, new, _] = projects("", &[], [script, &[]])
            .map(|project| Version { project, ..Version::of_map(Map::read("").unwrap()) });
        compare::diff(&old, &new).0[0].details()
    };
    assert_eq!(details(&[add("moss")]), "the ground texture moss added");
    assert_eq!(details(&[move_to("snow", 0)]), "the ground textures reordered");
    assert_eq!(
        details(&[rename("road", "path"), texture("snow", json!({"span": 1})), remove("field")]),
        "the ground texture road renamed to path, the ground texture snow changed, the ground texture field removed"
    );
    assert_eq!(
        details(&[rules(json!([{"texture": "sand"}])), cover("meadow", json!({})), cover("grass", json!({"size": 1}))]),
        "the ground rules changed, the ground cover meadow added, the ground cover grass changed"
    );
}
