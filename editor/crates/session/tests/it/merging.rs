//! Diffs, merges and reverts of maps, images and `project.toml`.

use editor_testing::ground::{USUAL, height, quarters, save};
use editor_testing::{Project, YARD, codes_in, in_repository, text_of, yard_with};
use editor_versioning::compare::{self, Merged, Strategy, Version};
use engine_assets::Raster;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::paint::UNPAINTED;
use engine_map::Map;
use image::ColorType;
use serde_json::{Value, json};

use crate::fixtures::edited;
use crate::fixtures::merging::{add, busy_day};

fn version(bytes: impl Into<Vec<u8>>) -> Version {
    Version::of_map(Map::read(bytes).unwrap())
}

fn merge_texts(texts: [&str; 3]) -> (String, Vec<String>) {
    let merged = compare::merge(texts.map(version).each_ref(), &Strategy::default());
    (
        String::from_utf8(merged.result.map.to_bytes()).unwrap(),
        merged.conflicts.iter().map(ToString::to_string).collect(),
    )
}

type Edits<'a> = &'a [(&'a str, &'a str)];

#[track_caller]
fn with(text: &str, edits: Edits<'_>) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    })
}

/// The yard with an object after its rock, since moving the last of a zone could as well be replacing it.
fn yard() -> String {
    yard_with(&[("rock", [9.0, 0.0, -9.0])])
}

#[test]
fn edits_to_different_things_are_all_kept_as_they_were_spelt_whoever_made_which() {
    let pairs: [(Edits, Edits); 9] = [
        (&[("-6.00; 0.00", "-7,5; 0.00")], &[("// keep", "// keep it here")]),
        (&[("6; 0; 5", "7; 0; 5")], &[("3.1416", "1"), ("    Scale = -2; 2; 2;\n", "    Loot = 'a; b';\n")]),
        (&[("[rock\\]", "[well\\]"), ("[\\rock]", "[\\well]")], &[("6; 0; 5", "7; 0; 5")]),
        (&[("// The yard", "// The yard\n// Ours")], &[("  [rock\\]", "\n  // A rock\n  [rock\\]")]),
        (&[("-1; 1; -1; -1", "1; 1; -1; -1")], &[("1; -1; -1;\n    Size", "1; 1; -1;\n    Size")]),
        (&[("Models\\well.x", "Models\\well2.x")], &[("mesh rock", "animmesh rock")]),
        (&[("  [well\\]\n    Pos = -6.00; 0.00; 2.00; // keep\n  [\\well]\n", "")], &[("Scale = -2", "Scale = -3")]),
        (&[("[\\zone 1]\n", "[\\zone 1]\n// The end")], &[("Pos = 0; 0; 24;", "Pos = 0; 1; 24;")]),
        (&[("6; 0; 5;", "6; zero; 5")], &[("-6.00", "-5")]),
    ];
    for (ours, theirs) in pairs {
        let ([own, other], both) =
            ([ours, theirs].map(|edits| with(&yard(), edits)), with(&with(&yard(), ours), theirs));
        assert_eq!(merge_texts([&yard(), &own, &other]), (both.clone(), Vec::new()));
        assert_eq!(merge_texts([&yard(), &other, &own]), (both, Vec::new()));
    }
}

#[test]
fn objects_on_one_line_merge_by_property_too() {
    let map = |rock: &str| {
        format!(
            "[zone 0\\] [nanoterra\\] Pos = 0;0;0 [\\nanoterra] [rock\\] {rock} [\\rock] [well\\] [\\well] [\\zone 0]"
        )
    };
    let texts = ["Pos = 1;2;3", "Pos = 1;2;4", "Pos = 1;2;3; Scale = 2;2;2;"].map(map);
    assert_eq!(merge_texts([&texts[0], &texts[1], &texts[2]]), (map("Pos = 1;2;4; Scale = 2;2;2;"), Vec::new()));
}

#[test]
fn a_conflict_keeps_ours_says_what_each_did_and_spares_the_rest_of_the_object() {
    let ours = with(&yard(), &[("6; 0; 5", "7; 0; 5")]);
    let theirs = with(&yard(), &[("6; 0; 5", "6; 0; 9"), ("3.1416", "1")]);
    let (text, conflicts) = merge_texts([&yard(), &ours, &theirs]);
    assert_eq!(text, with(&ours, &[("3.1416", "1")]));
    assert!(conflicts[0].starts_with(
        "rock 2 in zone 0\n  ours:   moved from (6, 0, 5) to (7, 0, 5)\n  theirs: moved from (6, 0, 5) to (6, 0, 9)"
    ));
}

#[test]
fn replacing_the_last_object_by_its_like_does_not_hand_it_the_other_side_s_edit() {
    let project = quarters([USUAL; 4]);
    save(&project, &edited(&project, &[add(0, "well"), add(0, "rock")]));
    let title = [json!({"op": "set", "zone": 0, "index": 2, "properties": {"Title": "The old rock"}})];
    for zone in [0, 1] {
        let another = json!({"op": "add", "zone": zone, "type": "rock", "pos": [-3, 0, 2]});
        let replace = [json!({"op": "remove", "zone": 0, "index": 2}), another];
        let (level, merged) = merge_scripts(&project, [&replace, &title], &Strategy::default());
        assert_eq!((merged.conflicts.len(), text_of(&level)), (1, text_of(&edited(&project, &replace))));
    }
}

#[test]
fn a_guess_about_an_object_that_the_other_side_touched_is_a_conflict() {
    let rocks = |places: &[f64]| {
        yard_with(&places.iter().map(|x| ("rock", [*x, 0.0, 0.0])).chain([("well", [0.0; 3])]).collect::<Vec<_>>())
    };
    let base = rocks(&[1.0, 3.0]);
    let ours = rocks(&[2.0]);
    let turned = with(&base, &[("Pos = 1; 0; 0;", "Pos = 1; 0; 0; Rotate = 0; 1; 0;")]);
    let (text, conflicts) = merge_texts([&base, &ours, &turned]);
    assert!(text == ours && conflicts[0].contains("unless that was another object"), "{conflicts:?}");
}

#[test]
fn a_side_that_changes_the_line_ends_or_the_encoding_changes_them_for_both() {
    let ours = yard_with(&[("rock", [1.0; 3])]);
    let theirs = with(YARD, &[("keep", "беречь")]);
    let as_windows = |text: &str| encoding_rs::WINDOWS_1251.encode(&text.replace('\n', "\r\n")).0.into_owned();
    let versions = [version(YARD), version(&*ours), version(as_windows(&theirs))];
    let merged = compare::merge(versions.each_ref(), &Strategy::default());
    assert!(
        merged.conflicts.is_empty() && merged.result.map.to_bytes() == as_windows(&with(&ours, &[("keep", "беречь")]))
    );
}

fn merge_scripts(project: &Project, [ours, theirs]: [&[Value]; 2], wish: &Strategy) -> (Level, Merged<Version>) {
    let mut level = project.level();
    let versions = [&[], ours, theirs]
        .map(|ops| Version::of(&edited(project, ops)).completed(|path| level.assets.lim_tex(path).ok()));
    let merged = compare::merge(versions.each_ref(), wish);
    (level.map, level.images) = (merged.result.map.clone(), merged.result.images.clone());
    (level, merged)
}

#[test]
fn two_new_zones_with_one_number_are_both_kept_with_their_own_ground_and_links() {
    let project = quarters([USUAL; 4]);
    let grow = |side: &str, name: &str| [json!({"op": "add_zone", "beside": 0, "side": side}), add(4, name)];
    let (level, merged) =
        merge_scripts(&project, [&grow("left", "pine"), &grow("bottom", "oak")], &Strategy::default());
    assert_eq!(
        (merged.conflicts.len(), &merged.notes[..]),
        (0, &["both sides have a zone 4, so theirs is now zone 5".to_owned()][..])
    );
    let terrain = |number| level.map.zone_numbered(number).unwrap().terrain().unwrap();
    assert_eq!([0, 4, 5].map(|number| terrain(number).neighbors), [[4, 2, 1, 5], [-1, -1, 0, -1], [-1, 0, -1, -1]]);
    assert!(terrain(4).lim_tex != terrain(5).lim_tex && codes_in(&level).is_empty(), "{:?}", codes_in(&level));
    let [ours, theirs] = [grow("left", "pine"), grow("bottom", "oak")].map(|ops| text_of(&edited(&project, &ops)));
    assert_eq!(merge_texts([&project.text(), &ours, &theirs]), (text_of(&level), Vec::new()));
    // In one place they have one image, and without its pixels the second could only share the first's.
    let theirs = text_of(&edited(&project, &grow("left", "oak")));
    let (text, conflicts) = merge_texts([&project.text(), &ours, &theirs]);
    assert!(text == ours && conflicts.len() == 1 && conflicts[0].starts_with("two new zones"), "{conflicts:?}");
}

#[test]
fn the_uniqueness_rule_and_the_links_hold_after_a_merge() {
    let project = quarters([USUAL; 4]);
    save(&project, &edited(&project, &[add(0, "rock"), add(1, "well"), add(2, "well")]));
    let remove = |zone| json!({"op": "remove_zone", "zone": zone});
    let cases = [
        [vec![add(2, "pine")], vec![add(1, "pine")]],
        [vec![remove(0)], vec![add(3, "rock")]],
        [vec![remove(2)], vec![remove(3)]],
        [
            vec![json!({"op": "renumber_zone", "zone": 1, "number": 9})],
            vec![json!({"op": "add_zone", "beside": 1, "side": "right"}), add(1, "oak")],
        ],
        [vec![json!({"op": "start_location", "zone": 2, "name": "north"})], vec![add(3, "well")]],
        [
            vec![
                json!({"op": "translate", "zone": 0, "index": 1, "by": [0, 0, 32]}),
                json!({"op": "reorder", "zone": 2, "index": 2, "after": 0}),
            ],
            vec![json!({"op": "turn", "zone": 0, "index": 1, "by": 1})],
        ],
    ];
    for [one, other] in &cases {
        for sides in [[&one[..], other], [other, one]] {
            let (level, merged) = merge_scripts(&project, sides, &Strategy::default());
            let gained = |ops| edited(&project, ops).map.object_count() as i64 - 7;
            assert_eq!((merged.conflicts.len(), codes_in(&level)), (0, vec![]), "{sides:?}\n{}", text_of(&level));
            assert_eq!(level.map.object_count() as i64, 7 + gained(sides[0]) + gained(sides[1]), "{sides:?}");
        }
    }
}

#[test]
fn work_in_a_zone_that_the_other_side_removed_is_a_conflict_and_either_side_can_be_taken_whole() {
    let project = quarters([USUAL; 4]);
    let remove = [json!({"op": "remove_zone", "zone": 3})];
    let works = [[add(3, "pine")], [json!({"op": "raise", "points": [[20, 20]], "radius": 3, "by": 1})]];
    for sides in works.iter().flat_map(|work| [[&remove[..], work], [work, &remove]]) {
        for (wish, side) in [(Strategy::default(), 0), (Strategy::Theirs, 1)] {
            let (level, merged) = merge_scripts(&project, sides, &wish);
            assert_eq!((merged.conflicts.len(), text_of(&level)), (1, text_of(&edited(&project, sides[side]))));
        }
    }
}

#[test]
fn two_new_types_with_one_code_are_both_kept_with_their_comments() {
    let base = "# Ours\r\n[[types]]\r\nname = 'rock'\r\ncode = 2 # old\r\nmodel = 'rock.x'\r\n\r\n[play]\r\ncommand = ['game']\r\n";
    let entry = |name: &str, code| {
        format!(
            "\r\n# The {name}\r\n[[types]]\r\nname = '{name}'\r\ncode = {code}\r\nmodel = '{name}.x'\r\n\r\n[[types.properties]]\r\nname = 'Lit'\r\nkind = 'flag'\r\n\r\n[play]"
        )
    };
    let renamed = ("'rock'", "'stone'");
    let remodelled = ("rock.x'", "rock.glb' # new");
    let ours = with(base, &[("\r\n[play]", &entry("lamp", 3)), renamed]);
    let theirs = with(base, &[("\r\n[play]", &entry("oak", 3)), remodelled]);
    let merged = compare::merge_projects([base, &ours, &theirs].map(str::as_bytes), &Strategy::default());
    assert_eq!(String::from_utf8(merged.result).unwrap(), with(&ours, &[("\r\n[play]", &entry("oak", 4)), remodelled]));
    assert!(merged.conflicts.is_empty() && merged.notes[0].contains("`oak` now has 4"));
    let theirs = with(&ours, &[("lamp.x", "lantern.x")]);
    let merged = compare::merge_projects([base, &ours, &theirs].map(str::as_bytes), &Strategy::default());
    assert!(merged.result == ours.as_bytes() && merged.conflicts[0].title == "types.lamp.model in project.toml");
}

#[test]
fn reverting_the_differences_one_at_a_time_ends_at_the_old_bytes() {
    let (project, level) = busy_day();
    for seed in 0..12 {
        let old = version(project.text());
        let mut new = Version::of_map(level.map.clone());
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..200 {
            let Some(difference) = random.choice(compare::diff(&old, &new).0) else { break };
            let before = compare::diff(&old, &new).object_counts().get(&compare::Verb::Moved).copied();
            new = compare::revert(&old, &new, &difference.subjects());
            let after = compare::diff(&old, &new).object_counts().get(&compare::Verb::Moved).copied();
            assert_eq!(
                before.unwrap_or(0) - after.unwrap_or(0),
                usize::from(difference.verb() == compare::Verb::Moved)
            );
        }
        assert_eq!(String::from_utf8(new.map.to_bytes()).unwrap(), project.text(), "{seed}");
    }
}

#[test]
fn a_new_zone_that_reuses_a_number_is_not_the_removed_one() {
    let ours = [json!({"op": "remove_zone", "zone": 3}), json!({"op": "add_zone", "beside": 0, "side": "left"})];
    let (level, merged) = merge_scripts(&quarters([USUAL; 4]), [&ours, &[add(3, "well")]], &Strategy::default());
    assert_eq!((merged.conflicts.len(), level.map.zone_numbered(3).unwrap().object_count()), (1, 1));
}

#[test]
fn a_new_zone_stays_in_its_location_whatever_the_other_side_does_to_locations() {
    let grow = [json!({"op": "add_zone", "beside": 0, "side": "left"})];
    let north = json!({"op": "start_location", "zone": 2, "name": "north"});
    let cases = [
        (None, json!({"op": "move_to_location", "zone": 2, "name": "cave"}), vec![vec![0, 1, 3, 4], vec![2]]),
        (None, north.clone(), vec![vec![0, 1, 4], vec![2, 3]]),
        (Some(north), json!({"op": "merge_locations", "zone": 2, "with": 1}), vec![vec![0, 1, 4, 2, 3]]),
    ];
    for (before, other, expected) in cases {
        let project = quarters([USUAL; 4]);
        let other = [other];
        project.write("yard.map", text_of(&edited(&project, before.as_slice())));
        for sides in [[&grow[..], &other], [&other, &grow]] {
            let (Level { map, .. }, merged) = merge_scripts(&project, sides, &Strategy::default());
            let numbers = |zones| {
                map.zones().get::<std::ops::Range<_>>(zones).unwrap().iter().filter_map(|zone| zone.number()).collect()
            };
            let locations: Vec<Vec<u32>> =
                map.locations().all().iter().map(|location| numbers(location.zones())).collect();
            assert_eq!((locations, merged.conflicts.len()), (expected.clone(), 0));
        }
    }
}

#[test]
fn work_in_a_shared_image_follows_a_zone_that_got_its_own() {
    let project = quarters([USUAL; 4]);
    project.write("yard.map", project.text().replace("1.png", "0.png"));
    let raise = |x: f64, z: f64| json!({"op": "raise", "points": [[x, z]], "radius": 3, "by": 2});
    let ours = [raise(-10.0, -10.0)];
    let theirs = [raise(16.0, -16.0), raise(-22.0, -22.0)];
    for sides in [[&ours[..], &theirs], [&theirs, &ours]] {
        let (level, merged) = merge_scripts(&project, sides, &Strategy::default());
        let hills = [[-10.0, -10.0], [16.0, -16.0], [-22.0, -22.0], [10.0, -22.0]].map(|at| height(&level, at) > 1.9);
        assert_eq!((hills, merged.conflicts.len()), ([true, true, true, false], 0));
        let [ours, theirs] = sides.map(|ops| text_of(&edited(&project, ops)));
        assert!(merge_texts([&project.text(), &ours, &theirs]).1.concat().contains("0.png is not at hand"));
    }
}

#[test]
fn of_images_that_both_sides_added_only_paint_is_merged() {
    let image =
        |colour, pixels: [[u16; 4]; 2]| Raster::from_fn(glam::UVec2::new(2, 1), colour, |at| pixels[at.x as usize]);
    let snow = [0; 4];
    let road = [u16::MAX, 0, 0, u16::MAX];
    let [ours, theirs, both] =
        [[snow, UNPAINTED], [UNPAINTED, road], [snow, road]].map(|pixels| image(ColorType::Rgba8, pixels));
    let merged = compare::merge_images("paint", None, [&ours, &theirs], &Strategy::default());
    assert!(merged.result == both && merged.conflicts.is_empty());
    let [ours, theirs] = [[road, UNPAINTED], [UNPAINTED, road]].map(|pixels| image(ColorType::Rgb16, pixels));
    let merged = compare::merge_images("heights", None, [&ours, &theirs], &Strategy::default());
    assert!(merged.result == ours && merged.conflicts.len() == 1);
}

#[test]
fn a_project_loses_no_comment_and_gains_no_shared_code() {
    let base = "# trees\n[[types]]\nname = 'oak'\ncode = 2\n\n[[types]]\nname = 'rock'\ncode = 3\n";
    let merge = |ours: Edits<'_>, theirs: &str| {
        let merged =
            compare::merge_projects([base, &with(base, ours), theirs].map(str::as_bytes), &Strategy::default());
        (String::from_utf8(merged.result).unwrap(), merged.conflicts.len())
    };
    let plants = [("# trees", "# big plants")];
    assert_eq!(merge(&plants, &with(base, &[("trees", "tree")])), (with(base, &[("trees", "big plants\n# tree")]), 0));
    assert_eq!(merge(&plants, &base.replace('\n', "\r\n")), (with(base, &plants).replace('\n', "\r\n"), 0));
    assert_eq!(merge(&[("\n[[types]]\nname = 'rock'\ncode = 3\n", "")], &with(base, &[("= 3", "= 3 # keep")])).1, 1);
    assert_eq!(merge(&[("= 3\n", "= 3\n\n[[types]]\nname = 'elm'\ncode = 5\n")], &with(base, &[("= 2", "= 5")])).1, 1);
}

#[test]
fn two_new_ground_textures_in_one_place_conflict() {
    let with_texture = |name: &str| format!("[[ground_textures]]\n\n[[ground_textures]]\nname = '{name}'\n");
    let files = ["[[ground_textures]]\n".to_owned(), with_texture("ice"), with_texture("lava")];
    let merged = compare::merge_projects(files.each_ref().map(|text| text.as_bytes()), &Strategy::default());
    assert_eq!((merged.conflicts.len(), String::from_utf8(merged.result).unwrap()), (1, with_texture("ice")));
}

#[test]
fn a_group_that_was_cut_and_pasted_takes_the_other_side_s_edit_along() {
    let group = [("well", [1.0, 0.0, 1.0]), ("rock", [3.0, 0.0, 1.0]), ("rock", [2.0, 0.0, 4.0])];
    let later = ("well", [9.0; 3]);
    let base = yard_with(&[&group[..], &[later]].concat());
    let moved = group.map(|(name, [x, y, z])| (name, [x - 7.5, y + 0.25, z - 8.0]));
    let ours = yard_with(&[&[later], &moved[..]].concat());
    let turned = |text: &str, pos: &str| text.replace(pos, &format!("{pos}\n    Rotate = 0; 1; 0;"));
    let merged = merge_texts([&base, &ours, &turned(&base, "3; 0; 1;")]);
    assert_eq!(merged, (turned(&ours, "-4.5; 0.25; -7;"), Vec::new()));
}

#[test]
fn a_pasted_row_that_fits_at_several_shifts_or_is_another_row_gives_a_conflict() {
    let row = |from: u8, z: f64| (from..5).map(move |step| ("rock", [f64::from(step) * 2.0, 0.0, z]));
    let wells = || (0..8).map(|step| ("well", [f64::from(step), 0.0, -9.0]));
    let base = yard_with(&row(0, 1.0).chain(wells()).collect::<Vec<_>>());
    let theirs = with(&base, &[("4; 0; 1;", "4; 0; 1; Gate = yes;")]);
    let [shorter, whole] = [1, 0].map(|from| yard_with(&wells().chain(row(from, 7.0)).collect::<Vec<_>>()));
    for ours in [shorter, whole.replace("; 0; 7;", "; 0; 7; Scale = 2; 2; 2;")] {
        let (merged, conflicts) = merge_texts([&base, &ours, &theirs]);
        assert!(merged == ours && conflicts.len() == 1, "{merged}\n{conflicts:?}");
    }
    let gated = with(&whole, &[("4; 0; 7;", "4; 0; 7; Gate = yes;")]);
    assert_eq!(merge_texts([&base, &whole, &theirs]), (gated, Vec::new()));
}

#[test]
fn a_zone_s_move_to_another_location_is_one_difference_that_can_be_reverted() {
    let valley = || engine_level::store::open(&in_repository("samples/valley/valley.map"), None).unwrap();
    for (zone, place) in
        [(0, r#""with": 25"#), (4, r#""with": 25"#), (0, r#""name": "village""#), (4, r#""name": "wood""#)]
    {
        let old = Version::of(&valley());
        let mut level = valley();
        let moves = format!(r#"{{"op": "move_to_location", "zone": {zone}, {place}}}"#);
        editor_session::script::run(&mut level, &moves).unwrap();
        let new = Version::of(&level);
        let found = compare::diff(&old, &new);
        assert_eq!(found.summary(), format!("zone {zone} moved"), "{moves}");
        let back = compare::revert(&old, &new, &found.0[0].subjects());
        let left: Vec<_> =
            compare::diff(&old, &back).0.iter().map(|own| format!("{}: {}", own.title, own.details())).collect();
        assert_eq!(left, [""; 0], "{moves}");
    }
}

#[test]
fn a_conflict_names_only_what_the_choice_is_about() {
    let theirs = with(&yard(), &[("6; 0; 5;", "8; 0; 5; Title = Hers;")]);
    let (merged, conflicts) = merge_texts([&yard(), &with(&yard(), &[("6; 0; 5;", "7; 0; 5;")]), &theirs]);
    assert!(
        merged.contains("Hers") && conflicts[0].ends_with("theirs: moved from (6, 0, 5) to (8, 0, 5)"),
        "{conflicts:?}"
    );
}

#[test]
fn a_flag_in_other_words_is_only_respelt_but_a_game_s_own_value_has_changed() {
    let project = Project::new(YARD);
    let summary = |name: &str, to: &str| {
        let [old, new] = ["1", to].map(|value| {
            let key = json!({"op": "add", "type": "key", "at": [0, 0], "properties": {name: value}});
            Version::of(&edited(&project, &[key]))
        });
        compare::diff(&old, &new).summary()
    };
    assert_eq!(summary("StartsHidden", "true"), "1 respelt");
    assert_eq!(summary("StartsHidden", "false"), "1 changed");
    assert_eq!(summary("Team", "true"), "1 changed");
}
