//! Renaming types and properties, and the maps, prefabs and games that still have the old names.

use editor_edit::check::{check, fix_all};
use editor_testing::player::{Lockstep, moving};
use editor_testing::{Project, YARD, codes_in, text_of};
use engine_assets::LoadMode;
use engine_level::prelude::*;
use serde_json::{Value, json};

use crate::fixtures::renaming::{add, assert_the_door_opens, locked_yard, refusal, rename, rename_everything};
use crate::fixtures::shapes::{hills, places, road_points};
use crate::fixtures::{edit, edited};

#[test]
fn objects_values_and_locks_follow_a_renaming_and_undo_takes_it_back() {
    let project = locked_yard();
    let before = project.level();
    let mut level = edited(&project, &rename_everything());
    let expected = project.text().replace("coin", "gold").replace("gold.glb", "coin.glb");
    assert_eq!(text_of(&level), expected.replace("Worth", "Value").replace("Needs", "Key"));
    assert_eq!(codes_in(&level), [""; 0]);
    assert_the_door_opens(&level);

    level = edited(&project, &[&rename_everything()[..], &vec![json!({"op": "undo"}); 3]].concat());
    assert_eq!((text_of(&level), &level.project.source), (project.text(), &before.project.source));
}

#[test]
fn needs_follows_in_every_spelling_and_in_a_default_and_other_text_does_not() {
    let project = Project::new(YARD);
    let needs = json!([{"name": "Needs", "kind": "text", "default": "coin 2"}]);
    let level = edited(
        &project,
        &[
            json!({"op": "set_type", "type": "door", "keys": {"properties": needs}}),
            add("door", [0.0, 0.0], json!({"Needs": "COIN 1", "Title": "coin"})),
            add("door", [2.0, 0.0], json!({"Needs": "coins 1"})),
            add("rock", [4.0, 0.0], json!({"Needs": "coin"})),
            rename("coin", "gold"),
        ],
    );
    let values =
        |name| level.map.zones()[0].objects().filter_map(|object| object.property(name)).flatten().collect::<Vec<_>>();
    assert_eq!(values("Needs"), ["gold 1", "coins 1", "gold"]);
    assert_eq!(values("Title"), ["coin"]);
    assert!(String::from_utf8_lossy(&level.project.source).contains("default = \"gold 2\""));
}

#[test]
fn a_new_list_of_properties_renames_the_one_whose_place_and_kind_it_takes() {
    let project = locked_yard();
    let with = |entry: Value| {
        let mut level = project.level();
        let warnings = edit(&mut level, &[json!({"op": "set_type", "type": "coin", "keys": {"properties": [entry]}})]);
        (text_of(&level).contains("Value = 3;"), warnings.len())
    };
    assert_eq!(with(json!({"name": "Value", "kind": "number"})), (true, 1));
    assert_eq!(with(json!({"name": "Value", "kind": "number", "former_names": ["Worth"]})), (true, 0));
    assert_eq!(with(json!({"name": "Value", "kind": "number", "former_names": []})), (false, 0));
    assert_eq!(with(json!({"name": "Value", "kind": "flag"})), (false, 0));
}

#[test]
fn a_former_name_is_not_given_to_another_type_until_it_is_freed() {
    let mut level = edited(&locked_yard(), &[rename("coin", "gold")]);
    assert!(refusal(&level, &rename("rock", "coin")).contains("`coin` is a former name of `gold`"));
    let free = json!({"op": "set_type", "type": "gold", "keys": {"former_names": null}});
    edit(&mut level, &[free, rename("rock", "coin")]);
    assert!(text_of(&level).contains("mesh coin 'Models\\rock.x'") && text_of(&level).contains("Needs = gold; 3;"));
}

#[test]
fn a_type_that_had_a_stock_behaviour_by_its_name_keeps_it_and_can_lose_it() {
    let project = locked_yard();
    let no_behaviour = |name| json!({"op": "set_type", "type": name, "keys": {"behaviour": null}});
    let mut level = edited(&project, &[no_behaviour("door"), rename("door", "hatch"), rename("coin", "gold")]);
    assert_the_door_opens(&level);
    edit(&mut level, &[no_behaviour("hatch")]);
    assert!(Lockstep::at(&level, [0.0, -1.0]).hold(moving(0.0, 1.0), 4.0).z < 8.0);
}

#[test]
fn a_clip_that_the_model_lacks_is_a_problem_whose_fix_is_the_nearest_clip() {
    let project = Project::new(YARD);
    let figure = |x, clip| add("figure", [x, 0.0], json!({"Clip": clip}));
    let mut level = edited(&project, &[figure(1.0, "stnad"), figure(3.0, "WALK")]);
    let found = check(&level, LoadMode::Wait);
    assert!(found.len() == 1 && found[0].problem.message.contains("no clip `stnad`"));
    fix_all(found.iter().map(|finding| &finding.problem), &level).unwrap().plan(&level).unwrap().swap.apply(&mut level);
    assert!(text_of(&level).contains("Clip = stand;"));

    edit(&mut level, &[json!({"op": "set_type", "type": "figure", "keys": {"clip": "dance"}})]);
    edit(&mut level, &[add("rock", [5.0, 0.0], json!({"Clip": "walk"}))]);
    assert_eq!(codes_in(&level), ["unknown-clip"; 2]);
}

#[test]
fn needs_takes_a_name_and_an_amount_and_no_more() {
    let project = locked_yard();
    assert_eq!(codes_in(&project.level()), [""; 0]);
    project.write("yard.map", project.text().replace("coin; 3;", "coin; well; 3;"));
    assert_eq!(codes_in(&project.level()), ["bad-property"]);
}

#[test]
fn a_script_places_at_the_types_scale_unless_it_gives_one() {
    let level = edited(
        &Project::new(YARD),
        &[
            json!({"op": "set_type", "type": "oak", "keys": {"scale": 0.01}}),
            add("oak", [0.0, 0.0], json!({})),
            json!({"op": "add", "zone": 0, "type": "oak", "scale": [1, null, 2]}),
            json!({"op": "place_along", "types": "oak", "points": [[0, 9], [1, 9]], "spacing": 5}),
            add("rock", [2.0, 0.0], json!({})),
        ],
    );
    let scales: Vec<_> =
        level.map.zones()[0].objects().skip(3).map(|object| object.transform().scale.to_array()).collect();
    assert_eq!(scales, [[0.01; 3], [1.0, 0.01, 2.0], [0.01; 3], [1.0; 3]]);
}

#[test]
fn the_options_of_shapes_and_what_they_have_cleared_follow_a_renaming() {
    let points = json!([[-60, -30], [60, -30], [60, 30], [-60, 30]]);
    let project = hills(&[
        json!({"op": "fill", "zone": [0, 1], "types": "bush", "density": 2}),
        json!({"op": "add_area", "uid": "@wood", "points": points, "types": {"pine": 3, "oak": 1}}),
        json!({"op": "add_road", "uid": "@road", "points": road_points(0.0), "clears": ["bush"]}),
    ]);
    assert!(project.text().contains("Was = bush;"));
    let mut level = edited(&project, &[rename("pine", "fir"), rename("bush", "shrub")]);
    let values = |uid: &str, name| level.map.holder(&uid.parse().unwrap()).unwrap().property(name).unwrap();
    assert!(values("@wood", "Types").contains(&"fir 3".to_owned()));
    assert_eq!(values("@road", "Clears"), ["shrub"]);
    assert_eq!(places(&level, "fir"), places(&project.level(), "pine"));

    let free = |name| json!({"op": "set_type", "type": name, "keys": {"former_names": null}});
    edit(&mut level, &[free("fir"), free("shrub"), json!({"op": "remove", "uids": ["@road"]})]);
    assert_eq!(codes_in(&level), [""; 0]);
    assert!(places(&level, "cleared").is_empty());
}
