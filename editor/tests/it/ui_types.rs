use std::fs;

use editor_testing::{Project, YARD, in_repository, yard_with};
use eframe::egui::{Key, vec2};
use engine_level::prelude::*;

use crate::support::driver::Driver;
use crate::support::window::{CTRL, TYPES, open, with_own_types, yard};

fn with_lamps(values: &str) -> String {
    let text =
        yard_with(&[("lamp", [0.0; 3]), ("lamp", [2.0, 0.0, 0.0])]).replace("2; 0; 0;", &format!("2; 0; 0; {values}"));
    text.replace("  [\\zoneobjects]", "    mesh lamp 'Models\\lamp.glb';\n  [\\zoneobjects]")
}

fn codes(driver: &Driver) -> Vec<String> {
    driver
        .document()
        .level()
        .project
        .types
        .iter()
        .map(|object_type| format!("{} {}", object_type.declaration.name, object_type.code.unwrap()))
        .collect()
}

#[test]
fn typed_properties_have_widgets_that_write_only_what_was_changed() {
    let text = with_lamps("Lit = 1; Glow = 255; 0; 0;");
    let (mut driver, _project) = open(&text);
    driver.click("4 lamp");
    driver.click("Lit flag");
    driver.click("Glow value");
    driver.enter("#00ff80");
    assert_eq!(driver.text(), with_lamps("Lit = 0; Glow = #00ff80;"));
    driver.click("Reset Glow to its default");
    driver.press_with(eframe::egui::Modifiers::SHIFT, Key::A);
    driver.click("Brightness value");
    driver.enter("+=1,5");
    assert_eq!(driver.text().matches("Brightness = 2.5;").count(), 2);
    driver.click("Brightness value");
    driver.enter("11");
    assert!(driver.shows("must be a number from 0 to 10, not “11”"));
    let slider = driver.middle_of("Brightness slider");
    let steps = driver.steps_done();
    driver.drag(slider, slider + vec2(200.0, 0.0));
    assert_eq!((driver.text().matches("Brightness = 10;").count(), driver.steps_done()), (2, steps + 1));
    driver.assert_undoes_to(&text);
}

#[test]
fn a_value_out_of_range_is_reported_and_not_clamped_by_being_shown() {
    let text = with_lamps("Brightness = 25;");
    let (mut driver, _project) = open(&text);
    driver.click("4 lamp");
    driver.click("Brightness value");
    for _ in 0..4 {
        driver.press(Key::Tab);
    }
    let problems: Vec<_> = driver.document().problems().map(|problem| problem.code).collect();
    assert_eq!((driver.text(), problems), (text, vec!["bad-property"]));
}

#[test]
fn dropped_models_are_copied_in_with_their_textures_and_get_the_next_codes() {
    let (mut driver, project) = with_own_types(YARD);
    let art = tempfile::tempdir().unwrap();
    let folder = art.path().join("Ферма");
    fs::create_dir_all(folder.join("old")).unwrap();
    let stock = |name: &str| fs::read(in_repository("assets/stock/Models").join(name)).unwrap();
    let barn = String::from_utf8(stock("barn.x")).unwrap().replace("tiles.png", "../roof.png");
    let files = [
        ("big barn.X", barn.into_bytes()),
        ("old/rock.x", stock("windmill.x")),
        ("../roof.png", stock("tiles.png")),
        ("cut.glb", stock("oak.glb")[..99].into()),
    ];
    for (name, bytes) in &files {
        fs::write(folder.join(name), bytes).unwrap();
    }

    driver.drop_file(folder);
    driver.click("1 file left out…");
    assert!(driver.shows("cut.glb"));
    driver.press(Key::Escape);
    driver.click("Import");
    assert_eq!(codes(&driver), ["well 7", "rock 40", "big_barn 41", "rock2 42"]);
    assert!(project.folder.path().join("Models/roof.png").exists());
    assert_eq!(
        project.read("Models/rock.x").into_bytes(),
        stock("rock.x"),
        "a file of the same name is not overwritten"
    );
    driver.click("Place big_barn");
    driver.click_at([0.0, 0.0, -6.0]);
    driver.press_with(CTRL, Key::S);
    let added = "\r\n[[types]]\r\nname = \"big_barn\"\r\ncode = 41\r\nmodel = 'Models\\big barn.X'\r\ncategory = \"Ферма\"\r\n\
                 \r\n[[types]]\r\nname = \"rock2\"\r\ncode = 42\r\nmodel = 'Models\\Ферма\\rock.x'\r\ncategory = \"Ферма/old\"\r\nanimated = true\r\n";
    // A source names the temporary folder.
    let without_sources: String =
        project.read("project.toml").split_inclusive('\n').filter(|line| !line.starts_with("source")).collect();
    assert_eq!(without_sources, format!("{TYPES}{added}"));
    for _ in 0..2 {
        driver.press_with(CTRL, Key::Z);
    }
    driver.press_with(CTRL, Key::S);
    assert_eq!((project.read("project.toml"), project.text()), (TYPES.into(), YARD.into()));
}

#[test]
fn editing_a_type_keeps_the_file_s_comments_and_the_map_follows_its_new_name() {
    let (mut driver, project) = with_own_types(YARD);
    driver.right_click(driver.middle_of("Place well"));
    driver.click("Edit the type…");
    driver.fill("Type's name", "rock");
    driver.click("Apply");
    assert!(driver.shows("the type “rock” is listed twice"));
    driver.fill("Type's name", "spring");
    driver.click("Add a property");
    driver.fill("Name of property 1", "Depth");
    driver.fill("The least of property 1", "0,5");
    driver.click("Apply");
    driver.press_with(CTRL, Key::S);
    let property =
        "\r\n[[types.properties]]\r\nname = \"Depth\"\r\nkind = \"number\"\r\nmin = 0.5\r\ndefault = 0.5\r\n";
    assert_eq!(
        project.read("project.toml"),
        TYPES
            .replace("'well'", "\"spring\"")
            .replace("well.x\"\r\n", &format!("well.x\"\r\nformer_names = [\"well\"]\r\n{property}"))
    );
    assert_eq!(project.text(), YARD.replace("well", "spring").replace("spring.x", "well.x"));
}

#[test]
fn files_that_are_pasted_are_taken_as_if_dropped() {
    let (mut driver, project) = with_own_types(YARD);
    let oak = project.folder.path().join("Models/oak.glb");
    let spaced = project.folder.path().join("Models/old birch.glb");
    fs::copy(project.folder.path().join("Models/birch.glb"), &spaced).unwrap();
    driver.paste_at([0.0; 3], &format!("{}\nand some words", oak.display()));
    assert!(driver.shows("The clipboard was not pasted"));
    driver.paste_at([0.0; 3], oak.to_str().unwrap());
    assert_eq!(codes(&driver), ["well 7", "rock 40", "oak 41"]);
    driver.paste_at([0.0; 3], &format!("{}\r\n", url::Url::from_file_path(spaced).unwrap()));
    assert_eq!((codes(&driver).len(), driver.text()), (4, YARD.into()));
}

#[test]
fn the_code_of_a_removed_type_is_not_given_out_again() {
    let (mut driver, project) = with_own_types(YARD);
    driver.right_click(driver.middle_of("Place rock"));
    driver.click("Remove from project.toml");
    driver.drop_file(project.folder.path().join("Models/oak.glb"));
    driver.press_with(CTRL, Key::S);
    assert_eq!((codes(&driver), project.text()), (vec!["well 7".to_owned(), "oak 41".to_owned()], YARD.into()));
    assert!(project.read("project.toml").contains("# Big stones\r\n"));
}

#[test]
fn a_missing_model_is_relinked_once_for_every_location() {
    let island = "[zone 2\\]\n[zoneobjects\\] mesh rock \"lost.x\"; // too\n[\\zoneobjects]\n[nanoterra\\] Pos = 900; 0; 0; [\\nanoterra]\n[rock\\] [\\rock]\n[\\zone 2]\n";
    let text = YARD.replace("Models\\rock.x", "LOST.X") + island;
    let (mut driver, project) = with_own_types(&text);
    driver.click("2 rock");
    driver.click("Relink…");
    driver.enter("Models/boulder.glb");
    assert_eq!(driver.text(), text.replace("LOST.X", "Models\\boulder.glb").replace("lost.x", "Models\\boulder.glb"));
    assert!(
        driver.document().problems().next().is_none()
            && driver.document().level().project.source == project.read("project.toml").as_bytes()
    );
    driver.assert_undoes_to(&text);
}

#[test]
fn a_project_changed_by_hand_is_read_again_and_its_mistake_has_a_line() {
    let (mut driver, project) = yard();
    project.write("project.toml", TYPES.replace("code = 40", "code = 7"));
    while !driver.shows("project.toml, line 12") {
        driver.settle();
    }
    assert!(
        driver.shows("code 7 belongs to “well” already")
            && !driver.shows("Place pine")
            && !driver.document().has_unsaved_work()
    );
}

#[test]
fn unsaved_types_are_merged_with_a_project_changed_by_hand() {
    let (mut driver, project) = with_own_types(YARD);
    driver.drop_file(project.folder.path().join("Models/oak.glb"));
    project.write("project.toml", format!("{TYPES}# mine\r\n"));
    driver.press_with(CTRL, Key::S);
    assert!(project.read("project.toml").contains("oak.glb") && project.read("project.toml").ends_with("# mine\r\n"));
}

#[test]
fn a_model_whose_textures_are_in_the_project_already_is_brought_in_without_a_warning() {
    let project = Project::new(YARD);
    let away = tempfile::tempdir().unwrap();
    let file = away.path().join("mill.x");
    std::fs::copy(project.folder.path().join("Models/windmill.x"), &file).unwrap();
    let brought = editor_exchange::import::bring(&project.level(), &file).unwrap();
    assert_eq!((brought.is_copy, brought.warnings), (true, Vec::new()));
}

#[test]
fn the_form_leaves_alone_what_somebody_else_changed_while_it_was_open() {
    let (mut driver, project) = with_own_types(YARD);
    driver.right_click(driver.middle_of("Place well"));
    driver.click("Edit the type…");
    driver.fill("Type's category", "Water");
    project.write("project.toml", TYPES.replace("code  = 7\r\n", "code  = 7\r\ncollision = 'box'\r\n"));
    driver.harness.event(eframe::egui::Event::WindowFocused(true));
    driver.wait_until(|driver| driver.document().level().project.types[0].collision.word() == "box");
    driver.click("Apply");
    let well = &driver.document().level().project.types[0];
    assert_eq!((well.collision.word(), well.category.as_deref()), ("box", Some("Water")));
}
