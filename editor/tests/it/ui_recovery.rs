//! Work that an editor left unsaved when it ended without being asked to.

use editor_testing::ground::lim_texes;
use editor_testing::{Project, YARD, codes_in};
use eframe::egui::Key;

use crate::support::driver::Driver;
use crate::support::window::{CTRL, autosave_count, delete_the_well, launch, move_the_rock};

#[test]
fn after_a_panic_the_work_comes_back_with_its_ground_merged_with_what_changed_since() {
    let project = Project::new(YARD);
    project.write("config/kept/unsaved/stray", "not a folder");
    let mut driver = launch(Some(&project.map), &project);
    driver.press(Key::B);
    driver.drag(driver.on_screen([0.0, 0.0, -6.0]), driver.on_screen([2.0, 0.0, -6.0]));
    let text = driver.text();
    let ground = lim_texes(driver.document().level());
    assert!(!launch(None, &project).shows("Recover unsaved work?"), "a running editor's work is its own");
    assert!(
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(move || {
            let _dying = driver;
            panic!("a fault");
        }))
        .is_err()
    );
    let theirs = YARD.replace("The yard", "Her yard");
    project.write("yard.map", &theirs);
    launch(None, &project).click("Later");
    let mut driver = launch(None, &project);
    driver.click("Recover");
    assert_eq!((driver.text(), project.text()), (text.replace("The yard", "Her yard"), theirs));
    assert!(
        lim_texes(driver.document().level()) == ground && !ground.is_empty() && driver.document().has_unsaved_work()
    );
    driver.press_with(CTRL, Key::S);
    driver.wait_until(|_| autosave_count(&project) == 0);
    assert!(lim_texes(&project.level()) == ground);
}

#[test]
fn a_map_that_never_had_a_file_comes_back_after_the_graphics_device_is_lost() {
    let project = Project::new("");
    let mut driver = launch(None, &project);
    delete_the_well(&mut driver);
    let text = driver.text();
    let device = driver.device.clone();
    device.destroy();
    device.poll(eframe::wgpu::PollType::wait_indefinitely()).ok();
    driver.harness.step();
    let commands = &driver.harness.output().viewport_output[&eframe::egui::ViewportId::ROOT].commands;
    assert!(commands.contains(&eframe::egui::ViewportCommand::Close));
    drop(driver);
    let mut driver = launch(None, &project);
    driver.click("Recover");
    assert_eq!((driver.text(), codes_in(driver.document().level())), (text, vec!["unused-mesh"]));
}

#[test]
fn work_that_was_let_go_is_not_offered() {
    let project = Project::new(YARD);
    let edited = || {
        let mut driver: Driver = launch(Some(&project.map), &project);
        delete_the_well(&mut driver);
        driver.wait_until(|_| autosave_count(&project) == 1);
        driver
    };
    let mut driver = edited();
    driver.press_with(CTRL, Key::Q);
    driver.click("Don't save");
    drop(driver);
    assert_eq!(autosave_count(&project), 0);
    drop(edited());
    launch(None, &project).click("Discard it");
    assert_eq!(autosave_count(&project), 0);
}

#[test]
fn the_editor_says_when_it_cannot_keep_the_work_and_carries_on_once_it_can() {
    let project = Project::new(YARD);
    let obstacle = project.write("config/kept/unsaved", "a file in the way");
    let mut driver = launch(Some(&project.map), &project);
    delete_the_well(&mut driver);
    driver.wait_until(|driver| driver.shows("No crash recovery"));
    std::fs::remove_file(obstacle).unwrap();
    driver.wait_until(|driver| !driver.shows("No crash recovery") && autosave_count(&project) == 1);
}

#[test]
fn a_conflict_that_was_not_settled_is_asked_about_again() {
    let project = Project::new(YARD);
    let mut driver = launch(Some(&project.map), &project);
    delete_the_well(&mut driver);
    let theirs = YARD.replace("-6.00", "-7");
    project.write("yard.map", &theirs);
    driver.wait_until(|driver| driver.shows("1 conflict to settle"));
    drop(driver);
    let mut driver = launch(None, &project);
    driver.click("Recover");
    assert_eq!(driver.document().unsettled_conflicts(), 1);
    driver.click("All theirs");
    assert_eq!(driver.text(), theirs);
}

#[test]
fn an_edit_that_was_given_up_by_taking_theirs_is_recovered_too() {
    let project = Project::new(YARD);
    let mut driver = launch(Some(&project.map), &project);
    move_the_rock(&mut driver, "8");
    project.write("yard.map", YARD.replace("6; 0; 5", "2; 0; 5"));
    driver.wait_until(|driver| driver.shows("1 conflict to settle"));
    move_the_rock(&mut driver, "9");
    driver.click("All theirs");
    drop(driver);
    let mut driver = launch(None, &project);
    driver.click("Recover");
    assert_eq!(driver.transform(2).pos.x, 2.0);
    driver.click("All ours");
    assert_eq!(driver.transform(2).pos.x, 9.0);
}

#[test]
fn the_whole_map_comes_back_even_if_its_file_is_ruined() {
    for ruin in ["", "\0\0\0\0", &YARD[..YARD.find("[rock").unwrap()]] {
        let project = Project::new(YARD);
        let mut driver = launch(Some(&project.map), &project);
        delete_the_well(&mut driver);
        let text = driver.text();
        drop(driver);
        project.write("yard.map", ruin);
        let mut driver = launch(None, &project);
        driver.click("Recover");
        driver.press_with(CTRL, Key::S);
        assert_eq!((driver.text(), project.text()), (text, ruin.to_owned()));
    }
}

#[test]
fn the_last_edit_to_the_sample_outlasts_its_temporary_folder() {
    let project = Project::new("");
    let mut driver = launch(None, &project);
    delete_the_well(&mut driver);
    let work = driver.document().unsaved_work(&Default::default()).unwrap();
    let root = work.root.clone();
    let text = driver.text();
    drop(driver);
    let recorder = editor_session::storage::AutosaveWriter::start(project.folder.path().join("late/kept"), || {});
    recorder.keep(Some(work), None);
    drop(recorder);
    let mut driver = Driver::launch(None, Some(&project.folder.path().join("late")));
    driver.click("Recover");
    assert!(driver.text() == text && !root.exists());
}

#[test]
fn the_camera_and_the_current_zone_come_back_after_a_crash_and_on_the_next_day() {
    let project = Project::new(YARD);
    let viewpoint = |driver: &Driver| {
        (driver.editor().viewport().1.camera.eye, driver.document().current_zone().and_then(|zone| zone.number()))
    };
    let mut driver = launch(Some(&project.map), &project);
    let first = viewpoint(&driver);
    driver.press_with(eframe::egui::Modifiers::SHIFT, Key::F);
    driver.press(Key::B);
    driver.drag(driver.on_screen([0.0, 0.0, 24.0]), driver.on_screen([2.0, 0.0, 24.0]));
    let at_work = viewpoint(&driver);
    assert!(at_work.0.distance(first.0) > 1.0);
    drop(driver);

    let mut driver = launch(None, &project);
    driver.click("Recover");
    assert_eq!(viewpoint(&driver), at_work);
    driver.press_with(CTRL, Key::S);
    driver.zoom(200.0);
    let last = viewpoint(&driver);
    assert!(last.0.distance(at_work.0) > 1.0);
    eframe::App::on_exit(driver.harness.state_mut());
    drop(driver);
    assert_eq!(viewpoint(&launch(Some(&project.map), &project)), last);
}
