//! Work that takes long enough to need progress and a way out.

#[cfg(unix)]
use editor_testing::Project;
use editor_testing::forest;
use eframe::egui::Key;

#[cfg(unix)]
use crate::support::window::yard;
use crate::support::window::{CTRL, open};

/// Reading a pipe takes as long as the test likes.
#[cfg(unix)]
fn slow_map(project: &Project) -> std::path::PathBuf {
    let pipe = project.folder.path().join("slow.map");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    pipe
}

#[cfg(unix)]
#[test]
fn a_slow_map_shows_progress_blocks_edits_and_can_be_cancelled() {
    let (mut driver, project) = yard();
    let pipe = slow_map(&project);
    driver.click("1 well");
    let text = driver.text();
    driver.start_dropping(pipe.clone());
    driver.step_until(|driver| driver.shows("Opening slow.map"));
    driver.harness.key_press(Key::Delete);
    driver.harness.run_steps(3);
    driver.click("Cancel");
    // The reader is let go, and what it then finds must not replace the map.
    std::fs::write(&pipe, forest(1, 3)).unwrap();
    driver.settle();
    assert!(driver.shows("Opening slow.map was cancelled"));
    assert_eq!((driver.text(), driver.selected()), (text, vec![1]));
}

#[test]
fn edits_of_very_many_objects_are_steps_like_any_other() {
    let text = forest(2, 1500);
    let (mut driver, _project) = open(&text);
    driver.press_with(CTRL, Key::A);
    driver.press_with(CTRL, Key::D);
    assert!(driver.shows("Duplicated 3000 objects"));
    driver.press_with(CTRL, Key::A);
    driver.press(Key::Delete);
    assert_eq!((driver.document().level().map.object_count(), driver.steps_done()), (2, 2));
    driver.assert_undoes_to(&text);
}

#[cfg(unix)]
#[test]
fn keys_that_are_pressed_during_a_job_take_effect_after_it() {
    let (mut driver, project) = yard();
    let pipe = slow_map(&project);
    driver.start_dropping(pipe.clone());
    driver.step_until(|driver| driver.shows("Opening slow.map"));
    driver.harness.key_press_modifiers(CTRL, Key::A);
    driver.harness.run_steps(3);
    assert!(driver.selected().is_empty());
    std::fs::write(&pipe, forest(1, 3)).unwrap();
    driver.step_until(|driver| driver.selected() == [1, 2, 3]);
}
