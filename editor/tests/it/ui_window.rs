use editor_testing::pictures::differing;
use editor_testing::{Project, ROCK, WELL, YARD};
use eframe::egui::{Event, Key, Modifiers, Theme};

use crate::support::driver::Driver;
use crate::support::window::{CTRL, yard};

#[test]
fn the_axis_views_have_no_perspective_and_perspective_comes_back() {
    let (mut driver, _project) = yard();
    let rotation = driver.editor().viewport().1.camera.rotation;
    let before = driver.picture();
    for (key, depth, right) in [(Key::Num7, 1, 0), (Key::Num1, 2, 0), (Key::Num3, 0, 2)] {
        driver.press(key);
        let shifted = |axis: usize| driver.on_screen(glam::DVec3::AXES[axis] * 5.0 + 1.0) - driver.on_screen([1.0; 3]);
        assert!(shifted(depth).length() < 0.01 && shifted(right).x > 10.0, "{key:?}");
        assert!(differing(&driver.picture(), &before) > 10_000);
    }
    driver.click_at([-6.0, 0.5, 2.0]);
    assert_eq!(driver.selected(), [1]);
    driver.click("Top axis");
    assert!(driver.editor().viewport().1.camera.forward().y < -0.999);
    driver.press(Key::Num5);
    assert_eq!(
        (driver.editor().viewport().1.camera.rotation, driver.editor().viewport().1.camera.orthographic),
        (rotation, None)
    );
}

#[test]
fn bookmarks_keys_theme_and_scale_outlast_the_editor() {
    let project = Project::new(YARD);
    let start = || Driver::launch(Some(project.map.clone()), Some(project.folder.path()));
    let mut driver = start();
    driver.press(Key::Num7);
    driver.press_with(CTRL, Key::B);
    let camera = driver.editor().viewport().1.camera;
    driver.press(Key::F1);
    driver.fill("Search actions and keys", "duplicate");
    driver.click("Key of Duplicate");
    driver.press(Key::H);
    assert!(driver.shows("That key was taken from “Hide”"));
    driver.click("Close");
    driver.command("light theme");
    driver.press_with(CTRL, Key::Minus);

    let mut driver = start();
    assert_eq!((driver.harness.ctx.theme(), driver.harness.ctx.zoom_factor()), (Theme::Light, 0.9));
    // The digit's key, on a layout where it types a quote.
    driver.harness.event(Event::Key {
        key: Key::Quote,
        physical_key: Some(Key::Num1),
        pressed: true,
        repeat: false,
        modifiers: CTRL,
    });
    driver.press_with(CTRL, Key::A);
    assert_eq!(driver.editor().viewport().1.camera, camera);
    driver.press_with(CTRL, Key::D);
    assert_eq!(driver.text(), YARD);
    driver.press(Key::H);
    assert_eq!(driver.text().matches("[well\\]").count(), 2);
}

#[test]
fn a_click_in_the_history_goes_to_that_step() {
    let (mut driver, _project) = yard();
    driver.click("1 well");
    for key in [Key::ArrowRight, Key::Delete] {
        driver.press(key);
    }
    driver.click("History");
    driver.click("Step 0: As opened");
    assert_eq!(driver.text(), YARD);
    driver.click("Step 1: Move well");
    assert_eq!((driver.text(), driver.selected()), (YARD.replace("-6.00", "-5.9"), vec![1]));
}

#[test]
fn the_command_palette_finds_by_any_words_and_its_keys_stay_in_it() {
    let (mut driver, _project) = yard();
    driver.click("1 well");
    driver.press_with(CTRL | Modifiers::SHIFT, Key::P);
    for key in [Key::Delete, Key::ArrowRight, Key::Escape] {
        driver.press(key);
    }
    assert_eq!((driver.text(), driver.selected()), (YARD.into(), vec![1]));
    driver.command("BIRCH place");
    driver.click_at([0.0, 0.0, -6.0]);
    assert!(driver.text().contains("[birch\\]"));
}

#[test]
fn tooltips_show_shortcuts_and_the_status_bar_says_what_the_mouse_does() {
    let (mut driver, _project) = yard();
    driver.move_to(driver.middle_of("Snap button"));
    driver.harness.run_steps(12);
    assert!(driver.shows("Snap   S") && driver.shows("Drag: box select"));
    driver.move_to(driver.on_screen([-6.0, 0.5, 2.0]));
    assert!(driver.shows("Drag: slide over the ground"));
    driver.start_drag(driver.on_screen(glam::DVec3::from(WELL).with_y(0.5)), driver.on_screen(ROCK));
    assert!(driver.shows("X Y Z: one axis"));
}

#[test]
fn the_first_start_shows_a_hint_until_it_is_dismissed_and_the_window_keeps_its_size() {
    let project = Project::new(YARD);
    let start = || Driver::start(Some(project.map.clone()), Some(project.folder.path()), [1000.0, 700.0]);
    let mut driver = start();
    assert!(driver.shows("F5 starts, F8 stops"));
    driver.click("Got it");
    driver.press_with(CTRL, Key::Q);
    let mut driver = start();
    assert!(!driver.shows("F5 starts, F8 stops"));
    driver.menu(&["Help", "First steps"]);
    assert!(driver.shows("F5 starts, F8 stops"));
    let folder = editor_session::settings::SettingsFolder(Some(project.folder.path().to_owned()));
    assert_eq!(folder.window_shape().size, [1000.0, 700.0]);
}

#[test]
fn each_damaged_settings_file_is_set_aside_under_a_name_of_its_own() {
    let project = Project::new(YARD);
    for (text, aside) in [("{ \"theme\": ", "settings.json.damaged"), ("\0\0", "settings.json.damaged-2")] {
        project.write("settings.json", text);
        let driver = Driver::launch(Some(project.map.clone()), Some(project.folder.path()));
        assert!(driver.shows("settings.json was damaged") && driver.text() == YARD && project.read(aside) == text);
    }
}

#[test]
fn a_notice_s_button_takes_a_click_whenever_the_notice_above_it_leaves() {
    let (mut driver, _project) = yard();
    // The notice of a save lasts 40 frames, so it leaves before, during and after the three frames of the click.
    for frames_before_click in 35..42 {
        driver.press(Key::F5);
        driver.harness.key_down(Key::W);
        driver.harness.run_steps(5);
        driver.harness.key_up(Key::W);
        driver.harness.key_press_modifiers(CTRL, Key::S);
        driver.step_until(|driver| driver.shows("Saved "));
        let saved_in = driver.harness.ctx.cumulative_frame_nr();
        driver.harness.key_press(Key::F8);
        while driver.harness.ctx.cumulative_frame_nr() < saved_in + frames_before_click {
            driver.harness.step();
        }
        driver.click("Go to where the player stood");
        assert!(!driver.shows("The path that you walked"), "after {frames_before_click} frames");
        driver.step_until(|driver| !driver.shows("Saved "));
    }
}

#[test]
fn a_notice_with_a_button_waits_while_the_user_is_in_another_window() {
    let (mut driver, project) = yard();
    driver.harness.input_mut().focused = false;
    std::fs::write(&project.map, YARD.replace("-6.00", "-7.125")).unwrap();
    driver.wait_until(|driver| driver.shows("Show what changed"));
    driver.harness.run_steps(220);
    driver.harness.input_mut().focused = true;
    driver.settle();
    assert!(driver.shows("Show what changed"));
    driver.harness.run_steps(220);
    assert!(!driver.shows("Show what changed"));
}
