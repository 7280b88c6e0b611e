//! Each workspace has its own panels, toolbar and overlays.

use editor_testing::pictures::differing;
use editor_testing::{Project, YARD};
use eframe::egui::{Key, Role};
use egui_kittest::kittest::Queryable;

use crate::support::driver::Driver;
use crate::support::window::{CTRL, SHIFT, yard};

fn has_tab(driver: &Driver, title: &str) -> bool {
    driver.harness.query_by_role_and_label(Role::Tab, title).is_some()
}

#[test]
fn each_shows_what_its_job_needs_and_a_tool_s_key_works_in_all() {
    let (mut driver, _project) = yard();
    driver.click("1 well");
    for (key, panel, tools) in [
        (Key::Num1, "Land", [true, false]),
        (Key::Num3, "Environment", [false, false]),
        (Key::Num4, "Problems", [false, true]),
        (Key::Num5, "Changes", [false, false]),
        (Key::Num2, "Draw list", [false, false]),
    ] {
        assert!(!has_tab(&driver, panel), "{panel}");
        driver.press_with(SHIFT, key);
        assert!(has_tab(&driver, panel) && driver.selected() == [1], "{panel}");
        assert_eq!(["Sculpt tool", "Wire tool"].map(|tool| driver.shows(tool)), tools, "{panel}");
    }
    driver.press(Key::B);
    assert!(driver.shows("Sculpt tool") && driver.shows("Flatten mode"));
    driver.switch_to("Land");
    assert!(driver.shows("Drag: raise"));
    driver.switch_to("Light");
    driver.click_at([0.0; 3]);
    assert_eq!(driver.steps_done(), 0);
}

#[test]
fn each_remembers_its_panels_and_overlays_until_it_is_reset() {
    let project = Project::new(YARD);
    let start = || Driver::launch(Some(project.map.clone()), Some(project.folder.path()));
    let mut driver = start();
    let in_build = driver.picture();
    driver.switch_to("Light");

    driver.press(Key::G);
    driver.open_panel("Zone graph");
    driver.press_with(SHIFT, Key::Num2);
    assert!(!has_tab(&driver, "Zone graph") && differing(&in_build, &driver.picture()) == 0);
    driver.press_with(SHIFT, Key::Num4);
    driver.press_with(CTRL, Key::Q);

    let mut driver = start();
    assert!(has_tab(&driver, "Debug"));
    driver.switch_to("Light");
    assert!(has_tab(&driver, "Zone graph"));
    let with_grid = driver.picture();
    driver.menu(&["Window", "Reset the workspace"]);
    assert!(!has_tab(&driver, "Zone graph") && differing(&with_grid, &driver.picture()) > 1000);
    driver.press(Key::G);
    assert_eq!(differing(&with_grid, &driver.picture()), 0);
}

#[test]
fn a_game_goes_on_through_a_switch() {
    let (mut driver, _project) = yard();
    driver.press(Key::F5);
    let time = driver.editor().play().unwrap().world().time();
    driver.switch_to("Gameplay");
    assert!(driver.editor().play().unwrap().world().time() > time && !driver.shows("Move tool"));
    driver.press(Key::F8);
    driver.switch_to("Build");
    assert!(driver.editor().play().is_none() && driver.shows("Move tool"));
}
