//! Renaming types and properties, and the maps, prefabs and games that still have the old names.

use editor_edit::check::{check, fix_all};
use eframe::egui::Key;
use engine_assets::LoadMode;
use engine_level::Level;
use engine_runtime::Event;
use serde_json::{Value, json};

use crate::command_line::{self, run};
use crate::player::{Twins, moving};
use crate::support::{CTRL, Project, YARD, codes_in, open, text_of};
use crate::terrains::{edit, edited};

fn add(name: &str, at: [f64; 2], properties: Value) -> Value {
    json!({"op": "add", "type": name, "at": at, "properties": properties})
}

fn rename(old: &str, new: &str) -> Value {
    json!({"op": "set_type", "type": old, "keys": {"name": new}})
}

fn rename_property(type_name: &str, old: &str, new: &str) -> Value {
    json!({"op": "rename_property", "type": type_name, "property": old, "name": new})
}

fn refusal(level: &Level, op: &Value) -> String {
    editor_session::script::run(&mut level.clone(), &op.to_string()).unwrap_err().message
}

/// A coin worth 3 lies on the way from the origin to a door that needs 3.
fn locked_yard() -> Project {
    let project = Project::new(YARD);
    let ops = [add("coin", [0.0, 2.0], json!({"Worth": 3})), add("door", [-0.55, 8.0], json!({"Needs": ["coin", 3]}))];
    project.write("yard.map", text_of(&edited(&project, &ops)));
    project
}

/// Makes the edits in a copy of the map, so that the map itself is left with the old names.
fn edit_a_copy(project: &Project, ops: &[Value]) {
    project.write("script", ops.iter().map(|op| format!("{op}\n")).collect::<String>());
    let done = run(project, "edit yard.map script -o other.map");
    assert_eq!(done.code, 0, "{}", done.messages);
}

fn rename_everything() -> [Value; 3] {
    [rename("coin", "gold"), rename_property("gold", "Worth", "Value"), rename_property("door", "Needs", "Key")]
}

#[track_caller]
fn assert_the_door_opens(level: &Level) {
    let mut twins = Twins::at(level, [0.0, -1.0]);
    assert!(twins.hold(moving(0.0, 1.0), 4.0).z > 10.0);
    let events = twins.0[0].take_events();
    assert!(events.contains(&Event::PickedUp { name: "gold".to_owned(), worth: 3.0 }), "{events:?}");
    assert!(events.iter().any(|event| matches!(event, Event::Opened(_))));
    assert_eq!(["coin", "gold"].map(|name| twins.0[0].world().count(name)), [3.0; 2]);
}

#[test]
fn objects_values_and_locks_follow_a_renaming_and_undo_takes_it_back() {
    let project = locked_yard();
    let (before, mut level) = (project.level(), edited(&project, &rename_everything()));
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
    let values = |name| level.map.zones()[0].objects().filter_map(|it| it.property(name)).flatten().collect::<Vec<_>>();
    assert_eq!(values("Needs"), ["gold 1", "coins 1", "gold"]);
    assert_eq!(values("Title"), ["coin"]);
    assert!(String::from_utf8_lossy(&level.project.source).contains("default = \"gold 2\""));
}

#[test]
fn another_map_with_the_old_names_plays_and_exports_and_is_brought_up_to_date_by_a_fix() {
    let project = locked_yard();
    let before = project.text();
    edit_a_copy(&project, &rename_everything());
    assert_eq!(project.text(), before);
    assert_the_door_opens(&project.level());
    assert_eq!(codes_in(&project.level()), ["former-name"; 4]);

    assert_eq!(run(&project, "export yard.map -o yard.glb").code, 0);
    let glb = String::from_utf8_lossy(&std::fs::read(project.folder.path().join("yard.glb")).unwrap()).into_owned();
    assert!(glb.contains(r#""type":"gold""#) && glb.contains(r#""Value":3"#) && !glb.contains("Worth"));
    assert_eq!(run(&project, "export yard.map -o old/yard.map").code, 0);
    assert!(project.read("old/yard.map").contains("[gold\\]"));

    assert_eq!(run(&project, "check yard.map --fix").code, 0);
    assert_eq!((project.text(), codes_in(&project.level())), (project.read("other.map"), vec![]));
}

#[test]
fn a_type_keeps_its_collision_under_its_old_name() {
    let project = Project::new(YARD);
    edit_a_copy(&project, &[json!({"op": "set_type", "type": "well", "keys": {"collision": "none"}})]);
    edit_a_copy(&project, &[rename("well", "spring")]);
    edit_a_copy(&project, &[rename("spring", "source")]);
    assert_eq!(run(&project, "walk yard.map --from -6,-4 --to -6,8").json()["arrived"], true);
}

#[test]
fn edits_to_a_map_with_the_old_names_keep_one_value_and_write_new_objects_under_the_new_names() {
    let project = locked_yard();
    edit_a_copy(&project, &rename_everything());
    let set = json!({"op": "set", "zone": 0, "index": 3, "properties": {"Value": 7}});
    let mut level = edited(&project, &[set, add("coin", [5.0, -5.0], json!({"Worth": 2}))]);
    let text = text_of(&level);
    assert!(text.contains("Worth = 7;") && text.contains("[gold\\]") && text.contains("Value = 2;"), "{text}");
    edit(&mut level, &[json!({"op": "fix", "code": "former-name"})]);
    assert_eq!((text_of(&level).matches("mesh gold").count(), codes_in(&level)), (1, vec![]));
}

#[test]
fn a_prefab_is_placed_under_the_new_names() {
    let project = Project::new(YARD);
    project.write(
        "Prefabs/loot.prefab",
        "[zoneobjects\\]\nmesh coin 'Models\\coin.glb';\n[\\zoneobjects]\n[coin\\] Worth = 4; [\\coin]\n\
         [door\\] Pos = 3; 0; 0; Needs = coin; 4; [\\door]\n",
    );
    assert_eq!(command_line::edit(&project, &rename_everything()).code, 0);
    let level = edited(&project, &[json!({"op": "paste", "zone": 0, "prefab": "loot"})]);
    let text = text_of(&level);
    assert!(text.contains("[gold\\] Value = 4;") && text.contains("Key = gold; 4;"), "{text}");
    assert_eq!(codes_in(&level), [""; 0]);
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
fn two_values_under_two_names_of_one_property_are_never_mixed_unasked() {
    let project = locked_yard();
    let both = project.text().replace("Worth = 3;", "Worth = 3; Value = 9;");
    project.write("yard.map", &both);
    assert!(refusal(&project.level(), &rename_property("coin", "Worth", "Value")).contains("both Worth and Value"));

    project.write("yard.map", YARD);
    edit_a_copy(&project, &[rename_property("coin", "Worth", "Value")]);
    project.write("yard.map", &both);
    run(&project, "check yard.map --fix");
    assert_eq!((project.text(), codes_in(&project.level())), (both, vec!["former-name"]));
    let text = text_of(&edited(&project, &[json!({"op": "fix", "code": "former-name"})]));
    assert!(text.contains("Value = 9;") && !text.contains("Worth"));
}

#[test]
fn a_type_that_had_a_stock_behaviour_by_its_name_keeps_it_and_can_lose_it() {
    let project = locked_yard();
    let no_behaviour = |name| json!({"op": "set_type", "type": name, "keys": {"behaviour": null}});
    let mut level = edited(&project, &[no_behaviour("door"), rename("door", "gate"), rename("coin", "gold")]);
    assert_the_door_opens(&level);
    edit(&mut level, &[no_behaviour("gate")]);
    assert!(Twins::at(&level, [0.0, -1.0]).hold(moving(0.0, 1.0), 4.0).z < 8.0);
}

#[test]
fn the_form_renames_a_property_and_the_inspector_edits_it_under_its_old_name() {
    let locked = locked_yard().text();
    let (mut driver, project) = open(&locked);
    driver.click("3 coin");
    driver.command("Edit the type");
    driver.fill("Name of property 1", "Value");
    driver.click("Apply");
    driver.press_with(CTRL, Key::S);
    assert_eq!(project.text(), locked.replace("Worth", "Value"));
    drop(driver);

    project.write("yard.map", &locked);
    let mut driver = crate::driver::Driver::open(&project.map);
    driver.click("3 coin");
    driver.click("Value value");
    driver.enter("+=2");
    assert_eq!(driver.text(), locked.replace("Worth = 3;", "Worth = 5;"));
}

#[test]
fn a_clip_that_the_model_lacks_is_a_problem_whose_fix_is_the_nearest_clip() {
    let project = Project::new(YARD);
    let figure = |x, clip| add("figure", [x, 0.0], json!({"Clip": clip}));
    let mut level = edited(&project, &[figure(1.0, "stnad"), figure(3.0, "WALK")]);
    let found = check(&level, LoadMode::Wait);
    assert!(found.len() == 1 && found[0].problem.message.contains("no clip `stnad`"));
    fix_all(found.iter().map(|it| &it.problem), &level).unwrap().plan(&level).unwrap().swap.apply(&mut level);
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
    let scales: Vec<_> = level.map.zones()[0].objects().skip(3).map(|it| it.transform().scale.to_array()).collect();
    assert_eq!(scales, [[0.01; 3], [1.0, 0.01, 2.0], [0.01; 3], [1.0; 3]]);
}

#[test]
fn a_new_model_reaches_prefabs_and_another_map_reports_the_old_one_with_a_fix() {
    let project = locked_yard();
    let prefab = "[zoneobjects\\]\nmesh coin 'Models\\coin.glb';\n[\\zoneobjects]\n[coin\\] [\\coin]\n";
    project.write("Prefabs/loot.prefab", prefab);
    edit_a_copy(&project, &[json!({"op": "set_type", "type": "coin", "keys": {"model": "Models\\lamp.glb"}})]);
    assert_eq!(codes_in(&project.level()), ["former-model"]);
    assert_eq!(text_of(&edited(&project, &[json!({"op": "fix", "code": "former-model"})])), project.read("other.map"));

    project.write("yard.map", YARD);
    let level = edited(&project, &[json!({"op": "paste", "zone": 0, "prefab": "loot"})]);
    assert!(text_of(&level).contains("mesh coin 'Models\\lamp.glb'"));
}
