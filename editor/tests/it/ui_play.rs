//! Playing from the editor: in its tab, and in another program.

#[cfg(unix)]
use editor_testing::Project;
use editor_testing::pictures::differing;
use editor_testing::{WELL, YARD, assert_near};
use eframe::egui::{Key, Role};
use egui_kittest::kittest::Queryable;

use crate::support::driver::Driver;
#[cfg(unix)]
use crate::support::window::CTRL;
use crate::support::window::yard;

fn show_tab(driver: &mut Driver, title: &str) {
    driver.harness.get_by_role_and_label(Role::Tab, title).click();
    driver.settle();
}

fn walk(driver: &mut Driver, frames: usize) -> glam::DVec3 {
    driver.harness.key_down(Key::W);
    driver.harness.run_steps(frames);
    driver.harness.key_up(Key::W);
    driver.settle();
    driver.editor().play().unwrap().position()
}

#[test]
fn an_unsaved_edit_during_play_is_felt_and_the_path_is_drawn_afterwards() {
    let (mut driver, project) = yard();
    driver.press(Key::Num1);
    driver.press(Key::Num7);
    driver.harness.run_steps(8);
    driver.move_to(driver.on_screen([WELL[0], 0.0, -6.0]));
    driver.press(Key::F6);
    assert!(walk(&mut driver, 30).z < 1.0, "the well is in the way");
    show_tab(&mut driver, "Viewport");
    driver.click("1 well");
    driver.press(Key::Delete);
    show_tab(&mut driver, "Play-test");
    // A quick click, all in one frame.
    let pos = driver.editor().viewport().0.center();
    let button = eframe::egui::PointerButton::Primary;
    driver.move_to(pos);
    let click = [true, false].map(|pressed| eframe::egui::Event::PointerButton {
        pos,
        button,
        pressed,
        modifiers: Default::default(),
    });
    driver.harness.input_mut().events.extend(click);
    driver.settle();
    let end = walk(&mut driver, 15);
    assert!(end.z > 6.0 && project.text() == YARD, "{end}");
    driver.press(Key::F8);
    driver.click("Go to where the player stood");
    driver.harness.run_steps(8);
    let with_path = driver.picture();
    let camera = driver.editor().viewport().1.camera;
    assert_near(camera.eye + camera.forward() * 8.0, (end + glam::DVec3::Y * 1.7).into());
    driver.menu(&["Play", "Clear the path walked"]);
    assert!(differing(&with_path, &driver.picture()) > 200);
}

#[cfg(unix)]
#[test]
fn the_project_s_game_is_confirmed_once_gets_the_unsaved_map_and_may_crash() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::new(YARD);
    let script = project.write("my game", "#!/bin/sh\necho \"wells: $(grep -c well.] \"$1\")\"\nls \"$4/Models/rock.x\" >/dev/null && echo \"$2|$3\" >&2\nkill -SEGV $$\n");
    std::fs::set_permissions(script, std::fs::Permissions::from_mode(0o755)).unwrap();
    let command = "[play]\ncommand = ['./my game', '{map}', 'zone={zone}', '$(x); {y}', '{root}']\n";
    project.write("project.toml", project.read("project.toml") + command);
    let mut driver = Driver::open(&project.map);
    let finish = |driver: &mut Driver| {
        while driver.editor().is_running_a_program() {
            driver.harness.step();
        }
        driver.settle();
    };
    driver.click("1 well");
    driver.press(Key::Delete);
    driver.press_with(CTRL, Key::F5);
    assert!(driver.shows(r#""./my game" {map} zone={zone} "$(x); {y}""#) && !driver.editor().is_running_a_program());
    driver.click("Run it");
    finish(&mut driver);
    assert!(driver.shows("wells: 0") && driver.shows("zone=0|$(x); 0") && driver.shows("The game failed (signal: 11"));
    driver.press_with(CTRL, Key::Z);
    driver.press_with(CTRL, Key::F5);
    finish(&mut driver);
    assert!(driver.shows("wells: 1") && project.text() == YARD);
}

#[cfg(target_os = "linux")]
#[test]
fn stopping_a_wrapper_script_ends_the_game_that_it_started() {
    let project = Project::new(YARD);
    let command = "[play]\ncommand = ['sh', '-c', 'sleep 60 & echo $! > game.pid; echo started; wait']\n";
    project.write("project.toml", project.read("project.toml") + command);
    let mut driver = Driver::open(&project.map);
    driver.press_with(CTRL, Key::F5);
    driver.click("Run it");
    driver.wait_until(|_| {
        std::fs::read(project.folder.path().join("game.pid")).is_ok_and(|bytes| bytes.ends_with(b"\n"))
    });
    driver.press(Key::F8);
    let status = format!("/proc/{}/status", project.read("game.pid").trim());
    driver.wait_until(|_| !std::fs::read_to_string(&status).is_ok_and(|text| text.contains("sleeping")));
}

#[test]
fn playing_beside_the_viewport_shows_both_keeps_the_game_and_gives_the_room_back() {
    let (mut driver, _project) = yard();
    let width = driver.editor().viewport().0.width();
    driver.move_to(driver.on_screen([4.0, 0.0, -7.0]));
    driver.press(Key::F6);
    let stood = driver.editor().play().unwrap().position();
    driver.menu(&["Play", "Play beside the viewport"]);
    assert!(driver.editor().play().unwrap().position().distance(stood) < 0.1);
    assert!(driver.editor().viewport().0.width() < width * 0.6);
    driver.press(Key::F8);
    assert_eq!(driver.editor().viewport().0.width(), width);
}
