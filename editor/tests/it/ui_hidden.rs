//! The editor while its window is minimised or covered, and keys whose release it did not see.

use std::time::{Duration, Instant};

use editor_testing::{Project, YARD, forest};
use eframe::App;
use eframe::egui::{Event, Key, PointerButton, ViewportCommand, ViewportEvent};

use crate::support::driver::Driver;
use crate::support::window::{
    CTRL, autosave_count, delete_the_well, launch, open, step_hidden, type_in_source, with_own_types, yard,
};

fn step(driver: &mut Driver, events: &[ViewportEvent]) -> Vec<ViewportCommand> {
    step_hidden(&driver.harness.ctx.clone(), driver.harness.state_mut(), events)
}

#[track_caller]
fn stay_hidden_until(driver: &mut Driver, is_so: impl Fn(&Driver) -> bool) {
    let start = Instant::now();
    while !is_so(driver) {
        assert!(start.elapsed().as_secs() < 40, "it never came about");
        std::thread::sleep(Duration::from_millis(20));
        step(driver, &[]);
    }
}

#[test]
fn closing_a_hidden_window_brings_it_back_to_ask_about_unsaved_work() {
    let edits: [fn(&mut Driver); 3] = [
        delete_the_well,
        |driver| type_in_source(driver, "6; 0; 5", "7; 0; 5"),
        |driver| {
            driver.click("2 rock");
            driver.fill("Position X", "7");
        },
    ];
    for edit in edits {
        let (mut driver, project) = yard();
        edit(&mut driver);
        let commands = step(&mut driver, &[ViewportEvent::Close]);
        assert!(commands.contains(&ViewportCommand::CancelClose) && !commands.contains(&ViewportCommand::Close));
        assert!(commands.contains(&ViewportCommand::Minimized(false)));
        driver.settle();
        driver.click("Save");
        assert!(project.text() == driver.text() && project.text() != YARD);
    }
}

#[test]
fn a_hidden_window_with_nothing_unsaved_closes() {
    let (mut driver, _project) = yard();
    assert!(step(&mut driver, &[ViewportEvent::Close]).contains(&ViewportCommand::Close));
    assert!(!step(&mut driver, &[ViewportEvent::Close]).contains(&ViewportCommand::CancelClose));
}

#[test]
fn closing_waits_for_an_edit_that_is_under_way_and_then_asks() {
    let (mut driver, _project) = open(&forest(2, 20_000));
    driver.press_with(CTRL, Key::A);
    driver.harness.key_press_modifiers(CTRL, Key::D);
    driver.harness.step();
    assert!(!step(&mut driver, &[ViewportEvent::Close]).contains(&ViewportCommand::Close));
    stay_hidden_until(&mut driver, |driver| driver.steps_done() == 1);
    driver.wait_until(|driver| driver.shows("Save the changes to yard.map?"));
}

#[test]
fn saving_merging_and_the_recovery_copy_go_on_while_hidden() {
    let project = Project::new(YARD);
    let mut driver = launch(Some(&project.map), &project);
    delete_the_well(&mut driver);
    driver.wait_until(|_| autosave_count(&project) == 1);
    // The save finds this in its way, so it takes several rounds.
    project.write("yard.map", YARD.replace("The yard", "Her yard"));
    let save = Event::Key { key: Key::S, physical_key: None, pressed: true, repeat: false, modifiers: CTRL };
    driver.harness.input_mut().events.push(save);
    driver.harness.step();
    stay_hidden_until(&mut driver, |driver| !driver.document().has_unsaved_work() && autosave_count(&project) == 0);
    assert!(project.text().contains("Her yard") && !project.text().contains("[well"));

    project.write("yard.map", project.text().replace("Her yard", "His yard"));
    stay_hidden_until(&mut driver, |driver| driver.text().contains("His yard"));
}

#[test]
fn when_the_system_ends_the_editor_unasked_the_recovery_copy_has_everything() {
    let project = Project::new(YARD);
    let mut driver = launch(Some(&project.map), &project);
    driver.click("2 rock");
    driver.fill("Position X", "7");
    driver.harness.state_mut().on_exit();
    assert_eq!(autosave_count(&project), 1);
    let mut next = launch(None, &project);
    next.click("Recover");
    assert_eq!(next.transform(2).pos.x, 7.0);
}

#[cfg(unix)]
#[test]
fn a_game_that_writes_a_lot_never_waits_for_the_editor() {
    let project = Project::new(YARD);
    let command = "[play]\ncommand = ['sh', '-c', 'until [ -e go ]; do sleep 0.1; done; seq 200000; touch done']\n";
    project.write("project.toml", project.read("project.toml") + command);
    let mut driver = Driver::open(&project.map);
    driver.press_with(CTRL, Key::F5);
    driver.click("Run it");
    project.write("go", "");
    let start = Instant::now();
    while !project.folder.path().join("done").exists() {
        assert!(start.elapsed().as_secs() < 60, "the game is stuck");
        std::thread::sleep(Duration::from_millis(20));
    }
    driver.wait_until(|driver| !driver.editor().is_running_a_program());
    driver.wait_until(|driver| driver.shows("200000") && driver.shows("It has ended"));
}

#[test]
fn a_flying_key_that_is_released_out_of_the_viewport_s_sight_is_not_held_afterwards() {
    let absences: [fn(&mut Driver); 2] = [
        |driver| {
            driver.press(Key::F5);
            assert!(driver.editor().play().is_some());
            driver.harness.key_up(Key::W);
            driver.settle();
            driver.press(Key::F8);
        },
        |driver| {
            for is_focused in [false, true] {
                driver.harness.event(Event::WindowFocused(is_focused));
                driver.settle();
            }
        },
    ];
    for absence in absences {
        let (mut driver, _project) = yard();
        let middle = driver.editor().viewport().0.center();
        let eye = |driver: &Driver| driver.editor().viewport().1.camera.eye;
        let start = eye(&driver);
        driver.button(middle, PointerButton::Secondary, true);
        driver.harness.key_down(Key::W);
        driver.harness.run_steps(2);
        driver.button(middle, PointerButton::Secondary, false);
        assert_ne!(eye(&driver), start);
        absence(&mut driver);
        let stood = eye(&driver);
        driver.button(middle, PointerButton::Secondary, true);
        driver.harness.run_steps(5);
        assert_eq!(eye(&driver), stood);
    }
}

#[test]
fn closing_waits_for_what_was_typed_in_the_form_of_a_type() {
    let (mut driver, _project) = with_own_types(YARD);
    driver.right_click(driver.middle_of("Place well"));
    driver.click("Edit the type…");
    driver.fill("Type's category", "Water");
    assert!(!step(&mut driver, &[ViewportEvent::Close]).contains(&ViewportCommand::Close));
    driver.settle();
    assert!(driver.shows("These changes would be lost"));
    driver.click("Cancel");
    assert!(step(&mut driver, &[ViewportEvent::Close]).contains(&ViewportCommand::Close));
}
