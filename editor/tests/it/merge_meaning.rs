//! Merges through real Git in which one side's edit changes what the other side's means.

use editor_testing::ground::{GroundSpec, LimTexFormat, USUAL, height, is_blocked, quarters};
use editor_testing::{Project, assert_close, codes_in, copy_folder, in_repository};
use engine_level::Level;
use engine_map::Object;
use engine_runtime::destination;
use engine_runtime::prelude::*;
use serde_json::{Value, json};

use crate::support::driver::Driver;
use crate::support::git::{cleanly, commit, diverge, git, resolved, run_git, set_up, stops};
use crate::support::tool::run;

fn branches_of(project: Project, base: &[Value], sides: [&[Value]; 2]) -> Project {
    set_up(&project);
    commit(&project, base);
    diverge(&project, sides);
    project
}

fn branches(base: &[Value], sides: [&[Value]; 2]) -> Project {
    branches_of(quarters([USUAL; 4]), base, sides)
}

/// Two scripts as ours and theirs, and the other way round.
fn either_way<'a>(one: &'a [Value], other: &'a [Value]) -> [[&'a [Value]; 2]; 2] {
    [[one, other], [other, one]]
}

fn hill([x, z]: [f64; 2], by: f64) -> Value {
    json!({"op": "raise", "points": [[x, z]], "radius": 4, "by": by})
}

fn range(low: i32, high: i32) -> Value {
    json!({"op": "height_range", "zone": 0, "range": [low, high]})
}

fn place(name: &str, at: [f64; 2]) -> Value {
    json!({"op": "add", "type": name, "at": at})
}

fn of_type<'a>(level: &'a Level, name: &str) -> Vec<Object<'a>> {
    level
        .map
        .zones()
        .iter()
        .flat_map(|zone| zone.objects())
        .filter(|object| object.type_name().as_str() == name)
        .collect()
}

/// The middle of zone 0, and another place in it.
const MIDDLE: [f64; 2] = [-16.0, -16.0];
const ASIDE: [f64; 2] = [-26.0, -26.0];

#[test]
fn a_hill_keeps_its_height_when_the_other_side_changes_the_range() {
    let block = json!({"op": "block", "points": [[-8, -8]], "radius": 2});
    let sculpt = [hill(MIDDLE, 10.0), block];
    let widen = [range(-64, 192), hill(ASIDE, 90.0)];
    for (sides, how) in either_way(&sculpt, &widen).into_iter().zip(["merge theirs", "rebase theirs"]) {
        let level = cleanly(&branches(&[], sides), how);
        for (at, wanted) in [(MIDDLE, 10.0), (ASIDE, 90.0), ([-4.0, -28.0], 0.0)] {
            assert_close(height(&level, at), wanted, 0.01);
        }
        assert_eq!(level.map.zones()[0].terrain().unwrap().height_range, Some([-64.0, 192.0]));
        assert!(is_blocked(&level, [-8.0, -8.0]) && !is_blocked(&level, MIDDLE));
    }
}

#[test]
fn two_new_ranges_or_one_that_is_too_narrow_give_one_that_holds_all_the_ground() {
    let cases = [
        ([range(-17, 200), hill(MIDDLE, 150.0)], [range(-90, 34), hill(ASIDE, 20.0)], [-90.0, 200.0], [150.0, 20.0]),
        ([range(-2, 5), hill(MIDDLE, 3.0)], [hill(ASIDE, 10.0), hill(ASIDE, 10.0)], [-17.0, 34.0], [3.0, 20.0]),
    ];
    for (ours, theirs, wanted, [middle, aside]) in cases {
        let level = cleanly(&branches(&[], [&ours, &theirs]), "merge theirs");
        assert_eq!(level.map.zones()[0].terrain().unwrap().height_range, Some(wanted));
        assert_close(height(&level, MIDDLE), middle, 0.01);
        assert_close(height(&level, ASIDE), aside, 0.01);
    }
}

#[test]
fn two_hills_in_one_place_conflict_and_either_keeps_its_height_in_the_new_range() {
    for (flag, wanted) in [("--ours", 10.0), ("--theirs", 70.0)] {
        let project = branches(&[], [&[hill(MIDDLE, 10.0)], &[range(-64, 192), hill(MIDDLE, 70.0)]]);
        assert!(stops(&project, "merge theirs").contains("changed the same pixels"));
        let unsettled = run(&project, "resolve yard.map");
        assert!(unsettled.code == 1 && git(&project, "status --porcelain").1.contains("UU"), "{}", unsettled.messages);
        assert_close(height(&resolved(&project, flag), MIDDLE), wanted, 0.01);
    }
}

#[test]
fn a_hill_in_an_8_bit_image_follows_the_zone_to_the_new_file_that_a_wider_range_gave_it() {
    for sides in either_way(&[hill(MIDDLE, 10.0)], &[range(-64, 192)]) {
        let project = branches_of(quarters([GroundSpec::new(32, LimTexFormat::Grey8Tga, [-17, 34]); 4]), &[], sides);
        assert!(stops(&project, "merge theirs").contains("needs pixels in"));
        assert_close(height(&resolved(&project, ""), MIDDLE), 10.0, 0.11);
    }
}

#[test]
fn a_hill_that_was_painted_in_another_program_keeps_its_height_in_a_new_range() {
    let project = branches(&[], [&[range(-64, 192)], &[hill(MIDDLE, 10.0)]]);
    run_git(&project, "checkout -q theirs; checkout HEAD~ -- yard.map; commit -q --amend -m pixels; checkout -q ours");
    assert_close(height(&cleanly(&project, "merge theirs"), MIDDLE), 10.0, 0.01);
}

#[test]
fn a_hill_stays_in_its_zone_when_the_other_side_duplicates_that() {
    let duplicate = [json!({"op": "duplicate_zone", "zone": 0, "by": [-32, 0, 0]}), hill(ASIDE, 2.0)];
    for sides in either_way(&[hill(MIDDLE, 10.0)], &duplicate) {
        let level = cleanly(&branches(&[], sides), "merge theirs");
        for (at, wanted) in [(MIDDLE, 10.0), (ASIDE, 2.0), ([-48.0, -16.0], 0.0)] {
            assert_close(height(&level, at), wanted, 0.01);
        }
    }
}

#[test]
fn a_zone_that_was_given_another_s_image_by_hand_does_not_get_the_other_side_s_hill() {
    let share = [json!({"op": "replace_text", "zone": 3, "old": "3.png", "new": "0.png"})];
    let project = branches(&[], [&share, &[hill(MIDDLE, 10.0)]]);
    stops(&project, "merge theirs");
    let level = resolved(&project, "");
    assert_close(height(&level, MIDDLE), 10.0, 0.01);
    assert_close(height(&level, [16.0, 16.0]), 0.0, 0.01);
}

#[test]
fn removing_or_resizing_a_zone_that_the_other_side_sculpted_painted_or_blocked_conflicts() {
    let stroke = |op: &str| json!({"op": op, "points": [MIDDLE], "radius": 4});
    let mut paint = stroke("paint");
    paint["texture"] = json!("road");
    let base = [json!({"op": "paint", "points": [ASIDE], "radius": 2, "texture": "snow"})];
    let remove = [json!({"op": "remove_zone", "zone": 0})];
    let resize = [json!({"op": "set", "zone": 0, "index": 0, "properties": {"Size": [20, 32]}})];
    for work in [[stroke("raise")], [paint], [stroke("block")]] {
        for (change, how) in [(&remove, "merge theirs"), (&resize, "rebase theirs")] {
            let project = branches(&base, [change, &work]);
            assert!(stops(&project, how).contains("zone 0"), "{work:?}");
        }
    }
}

#[test]
fn taking_the_sculpted_side_of_a_resized_zone_brings_back_its_size() {
    let resize = [json!({"op": "set", "zone": 0, "index": 0, "properties": {"Size": [20, 32]}})];
    for (flag, width, wanted) in [("--ours", 20.0, 0.0), ("--theirs", 32.0, 10.0)] {
        let project = branches(&[], [&resize, &[hill([-10.0, -16.0], 10.0)]]);
        stops(&project, "merge theirs");
        let level = resolved(&project, flag);
        assert_eq!(level.map.zones()[0].terrain().unwrap().size.unwrap().x, width);
        assert_close(height(&level, [-10.0, -16.0]), wanted, 0.01);
    }
}

#[test]
fn objects_stand_on_the_ground_that_the_other_side_sculpted() {
    let base =
        [place("rock", MIDDLE), place("oak", [-15.0, -15.0]), place("pine", [-17.0, -15.0]), place("lamp", ASIDE)];
    let build = [
        place("well", [-16.0, -17.0]),
        json!({"op": "slide", "zone": 0, "index": 1, "by": [1, -1]}),
        json!({"op": "remove", "zone": 0, "index": 2}),
    ];
    for sides in either_way(&build, &[hill(MIDDLE, 10.0)]) {
        let level = cleanly(&branches(&base, sides), "merge theirs");
        for name in ["well", "rock", "pine"] {
            let pos = of_type(&level, name)[0].world_transform().pos;
            assert!(pos.y > 3.0, "{name}");
            assert_close(pos.y, height(&level, [pos.x, pos.z]), 0.01);
        }
        assert_eq!((of_type(&level, "oak").len(), of_type(&level, "rock")[0].transform().pos.x), (0, 1.0));
    }
}

#[test]
fn an_object_that_was_aligned_to_a_slope_leans_with_the_other_side_s_hill() {
    let build = [place("rock", [-14.0, -16.0]), json!({"op": "align_to_slope", "zone": 0, "index": 1})];
    let level = cleanly(&branches(&[hill(MIDDLE, 1.0)], [&build, &[hill(MIDDLE, 3.0)]]), "merge theirs");
    let rock = of_type(&level, "rock")[0].transform();
    let ground = level.ground(&level.map.zones()[0], engine_assets::LoadMode::Wait).unwrap();
    let up = level.project.rotation_order.rotation(rock.rotate) * glam::DVec3::Y;
    assert!(up.y < 0.8 && up.angle_between(ground.up(glam::DVec2::new(2.0, 0.0)).unwrap()) < 0.01, "{up}");
}

#[test]
fn both_sides_first_paint_on_a_zone_is_kept() {
    let paint = |at: [f64; 2], texture: &str| [json!({"op": "paint", "points": [at], "radius": 3, "texture": texture})];
    let level = cleanly(&branches(&[], [&paint(MIDDLE, "road"), &paint(ASIDE, "snow")]), "merge theirs");
    let image = level.images.get(level.map.zones()[0].terrain().unwrap().ground_tex.as_ref().unwrap()).unwrap();
    let [middle, aside] = [0.5, 6.0 / 32.0].map(|place| image.nearest(glam::DVec2::splat(place)));
    let unpainted = engine_level::terrain::paint::UNPAINTED;
    assert!(middle != aside && middle != unpainted && aside != unpainted);
}

#[test]
fn a_new_zone_against_an_edge_that_the_other_side_raised_stops_the_merge_with_both_kept() {
    let project =
        branches(&[], [&[hill([-32.0, -16.0], 5.0)], &[json!({"op": "add_zone", "beside": 0, "side": "left"})]]);
    let output = stops(&project, "merge theirs");
    assert!(output.contains("the border of zone 4 and zone 0 has opened by up to 5.00"), "{output}");
    let mut driver = Driver::open(&project.map);
    driver.wait_until(|driver| driver.shows("We sculpted zone 0. They added zone 4."));
    driver.click("Both: keep them, and put this right by hand");
    driver.click("Save and add to Git");
    assert_eq!(codes_in(&cleanly(&project, "commit -qm merge")), ["seam"]);
}

#[test]
fn of_two_new_zones_in_one_place_one_is_chosen() {
    let grow = |name: &str| [json!({"op": "add_zone", "beside": 0, "side": "left"}), place(name, [-48.0, -16.0])];
    for (flag, kept, lost) in [("--ours", "pine", "oak"), ("--theirs", "oak", "pine")] {
        let project = branches(&[], [&grow("pine"), &grow("oak")]);
        assert!(stops(&project, "merge theirs").contains("two new zones lie in the same place"));
        let level = resolved(&project, flag);
        assert_eq!([kept, lost].map(|name| of_type(&level, name).len()), [1, 0]);
        assert_eq!((level.map.zones().len(), codes_in(&level)), (5, vec![]));
    }
}

#[test]
fn a_zone_that_is_moved_onto_the_other_side_s_new_one_stops_the_merge() {
    let moved = [json!({"op": "move_zone", "zone": 3, "by": [-64, 0, -32]})];
    let project = branches(&[], [&moved, &[json!({"op": "add_zone", "beside": 0, "side": "left"})]]);
    assert!(stops(&project, "merge theirs").contains("overlaps"));
}

#[test]
fn a_new_zone_beside_one_that_the_other_side_moved_away_stops_the_merge() {
    let moved = [json!({"op": "move_zone", "zone": 0, "by": [0, 0, -500]})];
    let project = branches(&[], [&moved, &[json!({"op": "add_zone", "beside": 0, "side": "left"})]]);
    assert!(stops(&project, "merge theirs").contains("which it no longer touches"));
}

#[test]
fn an_object_on_a_terrain_model_is_not_buried_by_the_other_side_s_sculpting() {
    let project = Project::new("");
    copy_folder(&in_repository("samples/scene2008"), project.folder.path());
    std::fs::rename(project.folder.path().join("scene2.map"), &project.map).unwrap();
    let sculpt = [json!({"op": "make_sculptable", "zone": 0}), hill([-10.0, -10.0], 3.0)];
    let project = branches_of(project, &[], [&sculpt, &[place("well", [-10.0, -10.0])]]);
    assert!(stops(&project, "merge theirs").contains("objects in zone 0 may be"));
}

#[test]
fn new_grids_far_apart_or_in_two_maps_have_images_of_their_own() {
    let grid = |x: f64, name: &str| json!({"op": "add_grid", "at": [x, 0], "size": 32, "location": name});
    let project = branches(&[], [&[grid(-1000.0, "town")], &[grid(1000.0, "cave"), hill([1000.0, 0.0], 10.0)]]);
    let level = cleanly(&project, "merge theirs");
    assert_close(height(&level, [1000.0, 0.0]) - height(&level, [-1000.0, 0.0]), 10.0, 0.01);

    for (branch, by) in [("theirs", 3.0), ("ours", 7.0)] {
        run_git(&project, &format!("checkout -q {branch}"));
        project.write("empty", "");
        project.write("script", format!("{}\n{}", grid(0.0, "land"), hill([0.0; 2], by)));
        assert_eq!(run(&project, &format!("edit empty script -o {branch}.map")).code, 0);
        commit(&project, &[]);
    }
    cleanly(&project, "merge theirs");
    for (name, wanted) in [("theirs.map", 3.0), ("ours.map", 7.0)] {
        let level = engine_level::store::open(&project.folder.path().join(name), None).unwrap();
        assert_close(height(&level, [0.0; 2]), wanted, 0.01);
    }
}

fn portal_to(zone: u32) -> Value {
    json!({"op": "add", "type": "portal", "at": MIDDLE, "properties": {"Zone": zone}})
}

/// X and Z of the zone that the first portal leads to.
fn portal_goal(level: &Level) -> [f64; 2] {
    let number = destination(&level.project, of_type(level, "portal")[0]).unwrap();
    let centre = level.map.zone_numbered(number).unwrap().centre();
    [centre.x, centre.z]
}

#[test]
fn a_portal_leads_to_the_zone_that_it_was_meant_to_whatever_number_that_gets() {
    let renumber = |zone: u32, number: u32| json!({"op": "renumber_zone", "zone": zone, "number": number});
    let shuffle = [renumber(1, 7), renumber(2, 1), renumber(0, 9)];
    let grow = |side: &str| json!({"op": "add_zone", "beside": 0, "side": side});
    let retarget = json!({"op": "set", "zone": 0, "index": 1, "properties": {"Zone": 2}});
    type Script<'a> = &'a [Value];
    let cases: [(Script, Script, Script, [f64; 2]); 4] = [
        (&[], &shuffle, &[portal_to(1)], [16.0, -16.0]),
        (&[], &shuffle, &[place("portal", MIDDLE)], [-16.0, -16.0]),
        (&[portal_to(1)], &shuffle, &[retarget], [-16.0, 16.0]),
        (&[], &[grow("left")], &[grow("bottom"), portal_to(4)], [-16.0, -48.0]),
    ];
    for (base, one, other, goal) in cases {
        for sides in either_way(one, other) {
            assert_eq!(portal_goal(&cleanly(&branches(base, sides), "merge theirs")), goal, "{sides:?}");
        }
    }
}

#[test]
fn a_new_portal_into_a_zone_that_the_other_side_removed_conflicts() {
    let project = branches(&[], [&[json!({"op": "remove_zone", "zone": 3})], &[portal_to(3)]]);
    assert!(stops(&project, "merge theirs").contains("zone 3"));
    assert_eq!(portal_goal(&resolved(&project, "--theirs")), [16.0, 16.0]);
}

#[test]
fn new_objects_and_locks_follow_the_other_side_s_renaming_of_their_type() {
    let rename = [json!({"op": "set_type", "type": "coin", "keys": {"name": "gold"}})];
    let build = [
        place("coin", [9.0, 9.0]),
        json!({"op": "add", "type": "door", "at": ASIDE, "properties": {"Needs": "coin 2"}}),
        json!({"op": "turn", "zone": 0, "index": 1, "by": 1}),
    ];
    for sides in either_way(&rename, &build) {
        let project = branches(&[place("coin", MIDDLE)], sides);
        let level = cleanly(&project, "merge theirs");
        let gold = of_type(&level, "gold");
        assert_eq!((gold.len(), gold[0].transform().rotate.y), (2, 1.0));
        assert_eq!(of_type(&level, "door")[0].property("Needs").unwrap(), ["gold 2"]);
        assert_eq!(codes_in(&level), [""; 0]);
    }
}

#[test]
fn two_new_names_for_one_type_conflict_and_the_one_that_loses_keeps_working() {
    let rename = |name: &str| json!({"op": "set_type", "type": "coin", "keys": {"name": name}});
    let sides: [&[Value]; 2] = [&[rename("gold")], &[rename("money"), place("money", ASIDE)]];
    for (flag, name, loser) in [("--ours", "gold", "money"), ("--theirs", "money", "gold")] {
        let project = branches(&[place("coin", MIDDLE)], sides);
        stops(&project, "merge theirs");
        let level = resolved(&project, flag);
        assert_eq!(of_type(&level, name).len(), 2);
        assert_eq!(level.project.current_name(&loser.into()).as_str(), name);
    }
}

#[test]
fn a_new_location_gets_the_model_that_the_other_side_gave_its_type() {
    let remodel = [json!({"op": "set_type", "type": "rock", "keys": {"model": "Models/well.x"}})];
    let build = [json!({"op": "add_grid", "at": [500, 0], "size": 32}), place("rock", [500.0, 0.0])];
    let level = cleanly(&branches(&[place("rock", MIDDLE)], [&remodel, &build]), "merge theirs");
    let models: Vec<_> = level
        .map
        .locations()
        .all()
        .iter()
        .map(|location| &location.declaration(&"rock".into()).unwrap().path)
        .collect();
    assert!(models.len() == 2 && models.iter().all(|path| path.ends_with("well.x")), "{models:?}");
}

#[test]
fn maps_merged_by_hand_stop_where_images_that_are_not_at_hand_would_decide() {
    let merge = |ours: &[Value], theirs: &[Value]| {
        let project = branches(&[], [ours, theirs]);
        for (name, commit) in [("base", "HEAD~"), ("other", "theirs")] {
            project.write(name, git(&project, &format!("show {commit}:yard.map")).1);
        }
        run(&project, "merge base yard.map other -o out.map")
    };
    assert_eq!(merge(&[hill(MIDDLE, 1.0)], &[hill(ASIDE, 1.0)]).code, 0);
    assert_eq!(merge(&[hill(MIDDLE, 1.0)], &[place("well", ASIDE)]).code, 0);
    for (ours, theirs) in [(range(-64, 192), hill(MIDDLE, 9.0)), (place("well", MIDDLE), hill(MIDDLE, 9.0))] {
        let done = merge(&[ours], &[theirs]);
        assert!(done.code == 1 && done.messages.contains("0.png is not at hand"), "{}", done.messages);
    }
}
