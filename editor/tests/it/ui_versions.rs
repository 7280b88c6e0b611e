//! Changes that others make to the open map's file, and comparing with other versions of it.

use editor_testing::pictures::differing;
use editor_testing::{Project, ROCK, YARD, yard_with};
use eframe::egui::Key;

use crate::support::driver::Driver;
use crate::support::window::{CTRL, choose_file, delete_the_well, launch, move_the_rock, yard};

#[test]
fn a_map_replaced_with_its_size_and_time_kept_reloads_with_the_selection_and_camera() {
    let (mut driver, project) = yard();
    driver.click("2 rock");
    let camera = driver.editor().viewport().1.camera;
    let time = project.map.metadata().unwrap().modified().unwrap();
    let theirs = YARD.replace("6; 0; 5", "8; 0; 5");
    project.write("yard.map", &theirs);
    std::fs::File::options().write(true).open(&project.map).unwrap().set_modified(time).unwrap();
    driver.wait_until(|driver| driver.text() == theirs);
    assert_eq!((driver.selected(), driver.steps_done(), driver.document().has_unsaved_work()), (vec![2], 0, false));
    assert!(driver.editor().viewport().1.camera == camera && driver.shows("Reloaded yard.map: 1 moved"));
    driver.click("Show what changed");
    driver.click("Revert all");
    assert_eq!((driver.text(), driver.document().has_unsaved_work()), (YARD.into(), true));
}

#[test]
fn undoing_too_often_leaves_a_colleague_s_change_in_the_file() {
    let (mut driver, project) = yard();
    move_the_rock(&mut driver, "8");
    driver.press_with(CTRL, Key::S);
    project.write("yard.map", project.text().replace("-6.00", "-7"));
    driver.wait_until(|driver| driver.text() == project.text());
    move_the_rock(&mut driver, "9");
    for _ in 0..4 {
        driver.press_with(CTRL, Key::Z);
    }
    driver.press_with(CTRL, Key::S);
    assert_eq!(project.text(), YARD.replace("-6.00", "-7"));
}

#[test]
fn two_editors_on_one_map_lose_none_of_each_other_s_work() {
    let (mut ours, project) = yard();
    let mut theirs = Driver::open(&project.map);
    move_the_rock(&mut ours, "8");
    delete_the_well(&mut theirs);
    theirs.press_with(CTRL, Key::S);
    ours.press_with(CTRL, Key::S);
    assert!(
        project.text().contains("8; 0; 5") && !project.text().contains("[well") && !ours.document().has_unsaved_work()
    );
    theirs.wait_until(|theirs| theirs.text() == project.text());
}

#[test]
fn a_conflict_with_the_file_is_asked_about_and_the_answer_can_be_undone() {
    let (mut driver, project) = yard();
    move_the_rock(&mut driver, "8");
    let theirs = yard_with(&[("well", [0.0; 3])]).replace("6; 0; 5", "2; 0; 5");
    project.write("yard.map", &theirs);
    driver.press_with(CTRL, Key::S);
    assert_eq!((project.text(), driver.text()), (theirs.clone(), theirs.replace("2; 0; 5", "8; 0; 5")));
    driver.click("Show conflicts");
    driver.click("Theirs: moved from (6, 0, 5) to (2, 0, 5)");
    assert!(driver.text() == theirs && driver.shows("All settled"));
    driver.press_with(CTRL, Key::Z);
    assert!(driver.shows("1 conflict to settle") && driver.transform(2).pos.x == 8.0);
    driver.click("All ours");
    driver.click("Save the merge");
    assert!(project.text() == driver.text() && driver.shows("No conflicts"));
}

#[test]
fn a_save_that_fails_says_why_and_leaves_the_map_unsaved() {
    let (mut driver, project) = yard();
    let mut permissions = project.map.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&project.map, permissions).unwrap();
    delete_the_well(&mut driver);
    driver.press_with(CTRL, Key::S);
    assert!(
        driver.shows("yard.map: the file is read-only")
            && driver.document().has_unsaved_work()
            && project.text() == YARD
    );
}

#[test]
fn changes_since_the_save_are_drawn_and_each_can_be_reverted() {
    let (mut driver, _project) = yard();
    move_the_rock(&mut driver, "9");
    delete_the_well(&mut driver);
    driver.command("Show problems");
    let plain = driver.picture();
    driver.command("with the saved file");
    assert!(driver.shows("1 removed, 1 moved") && differing(&plain, &driver.picture()) > 150);
    driver.click("Revert well 1 in zone 0");
    assert_eq!(driver.text(), YARD.replace("6; 0; 5", "9; 0; 5"));
    driver.click("rock 2 in zone 0: moved from (6, 0, 5) to (9, 0, 5)");
    assert_eq!(driver.selected(), [2]);
    driver.click("Revert rock 2 in zone 0");
    assert!(driver.shows("No differences") && driver.transform(2).pos == ROCK.into() && driver.selected() == [2]);
}

#[test]
fn earlier_saves_and_other_files_can_be_gone_back_to() {
    let project = Project::new(YARD);
    let mut driver = launch(Some(&project.map), &project);
    for x in ["7", "8"] {
        move_the_rock(&mut driver, x);
        driver.press_with(CTRL, Key::S);
    }
    let mut driver = launch(Some(&project.map), &project);
    for menu in ["File", "Compare", "Earlier saves"] {
        driver.open_menu(menu);
    }
    egui_kittest::kittest::Queryable::get_by_label_contains(&driver.harness, "2 back").click();
    driver.settle();
    driver.click("Revert all");
    assert_eq!(driver.text(), YARD);
    let other = yard_with(&[("rock", [0.0; 3])]);
    driver.command("another file");
    choose_file(&mut driver, &project.write("other.map", &other));
    driver.click("Revert rock 3 in zone 0");
    assert_eq!(driver.text(), other);
}

#[test]
fn a_half_written_file_is_not_taken_for_deletions() {
    let (mut driver, project) = yard();
    project.write("yard.map", &YARD[..YARD.find("[rock").unwrap()]);
    driver.wait_until(|driver| driver.shows("yard.map has changed on disk, but was not taken in: it ends in the middle of a zone, as a half-written file does"));
    assert_eq!(driver.text(), YARD);
}

#[test]
fn a_focused_field_that_was_not_typed_in_shows_what_a_reload_brings() {
    let (mut driver, project) = yard();
    driver.click("2 rock");
    driver.click("Position X");
    let theirs = YARD.replace("6; 0; 5", "8; 0; 5");
    project.write("yard.map", &theirs);
    driver.wait_until(|driver| driver.text() == theirs);
    let field = egui_kittest::kittest::Queryable::get_by_label(&driver.harness, "Position X");
    assert_eq!(field.value().as_deref(), Some("8"));
}

#[test]
fn ours_includes_what_was_edited_since_the_merge_however_often_the_side_is_changed() {
    let (mut driver, project) = yard();
    move_the_rock(&mut driver, "8");
    project.write("yard.map", YARD.replace("6; 0; 5", "2; 0; 5"));
    driver.wait_until(|driver| driver.shows("1 conflict to settle"));
    for x in [9.0, 8.0] {
        move_the_rock(&mut driver, &x.to_string());
        driver.click("All theirs");
        assert_eq!(driver.transform(2).pos.x, 2.0);
        driver.click("All ours");
        assert_eq!(driver.transform(2).pos.x, x);
    }
}

#[test]
fn an_answer_outlasts_settling_the_rest_and_an_undo() {
    let (mut driver, project) = yard();
    move_the_rock(&mut driver, "8");
    delete_the_well(&mut driver);
    project.write("yard.map", YARD.replace("6; 0; 5", "2; 0; 5").replace("-6.00", "-7"));
    driver.wait_until(|driver| driver.shows("2 conflicts to settle"));
    let answers =
        |driver: &Driver| driver.document().conflicts().map(|conflict| conflict.takes_theirs).collect::<Vec<_>>();
    driver.click("Ours: removed");
    driver.click("The rest theirs");
    assert_eq!(answers(&driver), [Some(false), Some(true)]);
    driver.click("All theirs");
    driver.press_with(CTRL, Key::Z);
    assert_eq!(answers(&driver), [Some(false), Some(true)]);
}

#[test]
fn a_map_whose_file_has_been_ruined_is_unsaved_work() {
    let (mut driver, project) = yard();
    project.write("yard.map", "");
    driver.harness.event(eframe::egui::Event::WindowFocused(true));
    driver.wait_until(|driver| driver.shows("was not taken in"));
    assert!(driver.document().has_unsaved_work());
    project.write("yard.map", YARD);
    driver.harness.event(eframe::egui::Event::WindowFocused(true));
    driver.wait_until(|driver| !driver.document().has_unsaved_work());
}
