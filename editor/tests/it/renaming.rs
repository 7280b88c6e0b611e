//! Maps and prefabs that still have former names, in the window and at the command line.

use editor_testing::{Project, YARD, codes_in, text_of};
use eframe::egui::Key;
use serde_json::{Value, json};

use crate::fixtures::renaming::{
    add, assert_the_door_opens, locked_yard, refusal, rename, rename_everything, rename_property,
};
use crate::fixtures::{edit, edited};
use crate::support::driver::Driver;
use crate::support::tool::run;
use crate::support::window::{CTRL, open};

/// Makes the edits in a copy of the map, so that the map itself is left with the old names.
fn edit_a_copy(project: &Project, ops: &[Value]) {
    project.write("script", ops.iter().map(|op| format!("{op}\n")).collect::<String>());
    let done = run(project, "edit yard.map script -o other.map");
    assert_eq!(done.code, 0, "{}", done.messages);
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
    assert_eq!(crate::support::tool::edit(&project, &rename_everything()).code, 0);
    let level = edited(&project, &[json!({"op": "paste", "zone": 0, "prefab": "loot"})]);
    let text = text_of(&level);
    assert!(text.contains("[gold\\] Value = 4;") && text.contains("Key = gold; 4;"), "{text}");
    assert_eq!(codes_in(&level), [""; 0]);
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
    let mut driver = Driver::open(&project.map);
    driver.click("3 coin");
    driver.click("Value value");
    driver.enter("+=2");
    assert_eq!(driver.text(), locked.replace("Worth = 3;", "Worth = 5;"));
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
