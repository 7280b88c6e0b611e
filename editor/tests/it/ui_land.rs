//! The land tools, through real events.

use editor_testing::ground::{height, is_blocked};
use editor_testing::pictures::differing;
use editor_testing::{YARD, assert_close};
use eframe::egui::{Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;

use crate::support::driver::Driver;
use crate::support::window::{CTRL, SHIFT, object_count, open, yard};

fn stroke(driver: &mut Driver, from: [f64; 2], to: [f64; 2]) {
    let [from, to] = [from, to].map(|at| driver.on_screen([at[0], height(driver.document().level(), at), at[1]]));
    driver.drag(from, to);
}

fn ground(driver: &Driver, at: [f64; 2]) -> f64 {
    height(driver.document().shown(), at)
}

#[test]
fn a_stroke_is_one_step_ctrl_inverts_shift_smooths_and_escape_drops_it() {
    let (mut driver, project) = yard();
    driver.press(Key::B);
    for _ in 0..5 {
        driver.press(Key::OpenBracket);
    }
    stroke(&mut driver, [-6.0, 0.0], [-6.0, 4.0]);
    let raised = ground(&driver, [-6.0, 2.0]);
    assert!(raised > 0.2 && ground(&driver, [0.0, 2.0]).abs() < 0.001 && driver.steps_done() == 1);
    assert_close(driver.transform(1).pos.y, raised, 0.002);
    driver.hold(SHIFT);
    stroke(&mut driver, [-6.0, 1.0], [-6.0, 3.0]);
    driver.hold(CTRL);
    stroke(&mut driver, [4.0, -6.0], [6.0, -6.0]);
    driver.hold(Modifiers::NONE);
    assert!(ground(&driver, [-6.0, 2.0]) < raised && ground(&driver, [5.0, -6.0]) < -0.1);
    let [from, to] = [[0.0, 0.0, 8.0], [1.0, 0.0, 8.0]].map(|at| driver.on_screen(at));
    driver.start_drag(from, to);
    assert!(ground(&driver, [0.5, 8.0]) > 0.1);
    driver.press(Key::Escape);
    driver.release(to);
    assert!(ground(&driver, [0.5, 8.0]).abs() < 0.001 && driver.steps_done() == 3);
    driver.press_with(CTRL, Key::S);
    assert!(height(&project.level(), [5.0, -6.0]) < -0.1);
}

#[test]
fn the_end_of_the_range_offers_to_widen_it() {
    let (mut driver, _project) = open(&YARD.replacen("Size = 24; 24;", "Size = 24; 24; HeightRange = -0.1; 0.1;", 1));
    driver.press(Key::B);
    stroke(&mut driver, [0.0, -4.0], [3.0, -4.0]);
    // Another notice can move this one while a pointer is on its way to the button.
    driver.harness.get_by_label("Widen it").click_accesskit();
    driver.wait_until(|driver| driver.steps_done() == 2);
    assert!(driver.text().contains("HeightRange = -1; 17;"));
}

#[test]
fn paint_limits_and_the_overlays_show_in_the_viewport() {
    let (mut driver, _project) = yard();
    driver.press(Key::P);
    let plain = driver.picture();
    driver.click("cobbles texture");
    stroke(&mut driver, [-8.0, -6.0], [8.0, -6.0]);
    let painted = driver.picture();
    driver.press(Key::K);
    stroke(&mut driver, [-11.0, 8.0], [11.0, 8.0]);
    let limited = driver.picture();
    driver.press_with(Modifiers::ALT, Key::K);
    assert!(
        is_blocked(driver.document().level(), [0.0, 8.0])
            && driver.document().history().label(0) == Some("Paint cobbles")
    );
    assert!(
        [(&plain, &painted), (&painted, &limited), (&limited, &driver.picture())]
            .iter()
            .all(|(old, new)| differing(old, new) > 3000)
    );
    driver.assert_undoes_to(YARD);
}

#[test]
fn scattering_and_erasing_spare_what_is_locked() {
    let (mut driver, _project) = yard();
    driver.press(Key::C);
    driver.click("Leave out pine");
    driver.click("Leave out oak");
    stroke(&mut driver, [0.0, 0.0], [2.0, 0.0]);
    assert!(driver.shows("Add a type in the Land panel first"));
    driver.click("Add a type");
    driver.enter("BUS");
    stroke(&mut driver, [0.0, 0.0], [0.0, 11.0]);
    assert!(object_count(&driver, "bush") > 8 && driver.steps_done() == 1 && driver.selected().is_empty());
    driver.press(Key::Q);
    driver.click_at([-6.0, 0.8, 2.0]);
    driver.press(Key::L);
    driver.press(Key::C);
    driver.click("Erase mode");
    driver.click("Any type");
    stroke(&mut driver, [0.0, 0.0], [0.0, 11.5]);
    assert_eq!(["bush", "rock", "well"].map(|name| object_count(&driver, name)), [0, 0, 1]);
}

#[test]
fn a_path_is_clicked_corner_by_corner_or_dragged() {
    let (mut driver, _project) = yard();
    driver.press(Key::V);
    for at in [[-8.0, 0.0, -8.0], [0.0, 0.0, -8.0], [9.0, 0.0, 9.0]] {
        driver.click_at(at);
    }
    driver.press(Key::Backspace);
    driver.click_at([0.0, 0.0, -2.0]);
    assert!(object_count(&driver, "fence") == 0 && driver.document().shown().map.object_count() == 4 + 7);
    driver.press(Key::Enter);
    assert_eq!((object_count(&driver, "fence"), driver.steps_done()), (7, 1));
    stroke(&mut driver, [-9.0, 9.0], [1.0, 9.0]);
    assert_eq!((object_count(&driver, "fence"), driver.steps_done()), (12, 2));
    driver.click_at([5.0, 0.0, -8.0]);
    driver.button(driver.on_screen([9.0, 0.0, 0.0]), PointerButton::Primary, false);
    driver.press(Key::Escape);
    assert_eq!(driver.document().shown().map.object_count(), 4 + 12);
}

#[test]
fn a_new_map_is_a_grid_of_hills_that_saves_and_exports() {
    let (mut driver, project) = yard();
    driver.menu(&["File", "Use the built-in file chooser"]);
    driver.press_with(CTRL, Key::N);
    driver.fill("Zones columns", "2");
    driver.click("Hills");
    driver.click("Create");
    assert!(driver.document().level().map.zones().len() == 2 && ground(&driver, [9.0, 9.0]) > 0.1);
    driver.press_with(CTRL, Key::S);
    driver.enter("hills");
    let saved = engine_level::store::open(&project.folder.path().join("hills.map"), None).unwrap();
    assert_eq!(height(&saved, [9.0, 9.0]), ground(&driver, [9.0, 9.0]));
    driver.menu(&["Land", "Export a heightmap…"]);
    driver.click("Its whole location");
    driver.click("Choose the file…");
    driver.enter("heights");
    assert_eq!(image::image_dimensions(project.folder.path().join("heights.png")).unwrap(), (257, 129));
    driver.menu(&["Land", "Import a heightmap…"]);
    driver.enter("slope.png");
    driver.click("Import");
    assert_eq!(driver.document().history().undo_label(), Some("Import a heightmap"));
}
