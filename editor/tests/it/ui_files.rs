use editor_edit::check::check;
use editor_testing::{Project, YARD, codes_in, text_of};
use eframe::egui::{self, Key, Modifiers};
use engine_assets::LoadMode;
use engine_level::store;

use crate::support::driver::Driver;
use crate::support::window::{choose_file, delete_the_well, launch};

const CTRL: Modifiers = Modifiers::COMMAND;

#[test]
fn saving_the_sample_asks_for_a_folder_and_takes_its_assets() {
    let project = Project::new("");
    let target = tempfile::tempdir().unwrap();
    let mut driver = launch(None, &project);
    delete_the_well(&mut driver);
    driver.press_with(CTRL, Key::S);
    choose_file(&mut driver, target.path());
    let saved = store::open(&target.path().join("valley.map"), None).unwrap();
    assert_eq!((text_of(&saved), codes_in(&saved)), (driver.text(), vec!["unused-mesh"]));
    assert_eq!(driver.document().level().assets.root(), target.path());
    assert!(saved.project.types[1..].iter().all(|listed| saved.assets.model(&listed.declaration.path).is_ok()));
}

#[test]
fn save_as_elsewhere_offers_the_assets_and_asks_before_replacing() {
    let project = Project::new(YARD);
    let target = tempfile::tempdir().unwrap();
    let mut driver = launch(Some(&project.map), &project);
    let copy = target.path().join("copy.map");
    std::fs::write(&copy, "precious").unwrap();
    driver.press_with(CTRL | Modifiers::SHIFT, Key::S);
    choose_file(&mut driver, &target.path().join("copy"));
    assert_eq!(std::fs::read(&copy).unwrap(), b"precious");
    driver.click("Replace");
    driver.click("Copy them");
    let saved = store::open(&copy, None).unwrap();
    assert_eq!((saved.map.to_bytes(), check(&saved, LoadMode::Wait)), (YARD.into(), Vec::new()));
}

#[test]
fn unsaved_work_is_asked_about_before_closing_or_opening() {
    let project = Project::new(YARD);
    let mut driver = launch(Some(&project.map), &project);
    delete_the_well(&mut driver);
    driver
        .harness
        .input_mut()
        .viewports
        .entry(egui::ViewportId::ROOT)
        .or_default()
        .events
        .push(egui::ViewportEvent::Close);
    driver.harness.step();
    let commands = &driver.harness.output().viewport_output[&egui::ViewportId::ROOT].commands;
    assert!(commands.contains(&egui::ViewportCommand::CancelClose));
    driver.settle();
    driver.click("Cancel");
    assert!(driver.document().has_unsaved_work());

    driver.drop_file(project.write("other.map", YARD));
    driver.click("Save");
    assert_eq!((project.text().contains("[well"), driver.document().file_name()), (false, "other.map".into()));
    driver.click("File");
    driver.open_menu("Recent");
    driver.click(project.map.to_str().unwrap());
    assert_eq!(driver.document().file_name(), "yard.map");
}

#[test]
fn a_new_map_can_be_filled_and_a_file_that_is_no_map_changes_nothing() {
    let project = Project::new(YARD);
    let mut driver = launch(Some(&project.map), &project);
    driver.menu(&["File", "New…"]);
    driver.click("Create");
    driver.click("Place pine");
    for at in [[10.0, 0.0, 0.0], [-30.0, 0.0, 0.0]] {
        driver.click_at(at);
    }
    assert_eq!((driver.text().matches("[pine\\]").count(), driver.text().matches("mesh pine").count()), (2, 1));
    driver.drop_file(project.folder.path().join("Models/tiles.png"));
    driver.click("Don't save");
    assert!(driver.shows("tiles.png: this is a PNG image") && driver.document().has_unsaved_work());
}

#[test]
fn a_damaged_map_says_where_and_its_missing_model_can_be_edited_and_saved() {
    let text = YARD.replace("rock.x", "lost.x").replace("-6.00;", "six;");
    let project = Project::new(&text);
    let mut driver = Driver::open(&project.map);
    assert!(driver.shows("Line 13: `six` is not a finite number"));
    driver.click_at([6.0, 1.0, 5.0]);
    driver.click("Position X");
    driver.type_text("8");
    driver.press_with(CTRL, Key::S);
    assert_eq!(project.text(), text.replace("6; 0; 5", "8; 0; 5"));
}

#[test]
fn the_layout_is_remembered_and_reset_and_damaged_settings_are_set_aside() {
    let project = Project::new(YARD);
    let start = || Driver::launch(Some(project.map.clone()), Some(project.folder.path()));
    start().menu(&["Window", "Panels", "Palette"]);
    project.write("settings.json", "{ oops");
    let mut driver = start();
    assert!(!driver.shows("Search types") && project.folder.path().join("settings.json.damaged").exists());
    driver.menu(&["Window", "Reset the workspace"]);
    assert!(start().shows("Search types"));
}

#[test]
fn a_change_on_disk_that_cannot_be_merged_is_not_overwritten_unasked() {
    let project = Project::new(YARD);
    let mut driver = launch(Some(&project.map), &project);
    delete_the_well(&mut driver);
    project.write("yard.map", "{ \"mine\": true }");
    driver.press_with(CTRL, Key::S);
    assert!(project.text().contains("mine"));
    driver.click("Overwrite");
    assert_eq!(project.text(), driver.text());
}

#[test]
fn a_model_that_fails_on_a_worker_is_announced_with_its_name_and_place() {
    let project = Project::new(YARD);
    project.write("Models/rock.x", "xof 0303txt 0032\nMesh { 1; 0.0; 0.0; oops; }");
    assert!(Driver::open(&project.map).shows("rock.x: line 2: `oops` stands where a number should be"));
}
