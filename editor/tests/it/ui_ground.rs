//! Shaping the ground and editing its look, through real events.

use editor_testing::ground::height;
use editor_testing::pictures::differing;
use editor_testing::{YARD, assert_close};
use eframe::egui::{Key, Modifiers, vec2};
use image::{GrayImage, Luma};

use crate::fixtures::textures_at;
use crate::support::driver::Driver;
use crate::support::window::{CTRL, choose_file, yard};

fn stroke(driver: &mut Driver, from: [f64; 2], to: [f64; 2]) {
    let [from, to] = [from, to].map(|at| driver.on_screen([at[0], height(driver.document().level(), at), at[1]]));
    driver.drag(from, to);
}

fn set(driver: &mut Driver, field: &str, value: &str) {
    driver.fill(field, value);
    driver.press(Key::Enter);
}

fn last_step(driver: &Driver) -> &str {
    driver.document().history().undo_label().unwrap_or_default()
}

#[test]
fn a_hole_is_cut_and_is_filled_by_pointing_into_it() {
    let (mut driver, _project) = yard();
    driver.press(Key::B);
    driver.click("Hole mode");
    set(&mut driver, "Brush radius", "2");
    let is_solid = |driver: &Driver| driver.document().level().ground_height([1.0, -6.0].into()).is_some();
    stroke(&mut driver, [0.0, -6.0], [2.0, -6.0]);
    assert!(!is_solid(&driver));
    driver.hold(CTRL);
    stroke(&mut driver, [0.0, -6.0], [2.0, -6.0]);
    driver.hold(Modifiers::NONE);
    assert!(is_solid(&driver) && last_step(&driver) == "Fill a hole");
    driver.assert_undoes_to(YARD);
}

#[test]
fn a_square_hole_has_corners_and_can_be_turned() {
    let (mut driver, _project) = yard();
    driver.press(Key::B);
    driver.click("Hole mode");
    set(&mut driver, "Brush radius", "4");
    driver.click("Square");
    let are_solid = |driver: &Driver| {
        [[3.4, -2.6], [4.8, -6.0]].map(|at| driver.document().level().ground_height(at.into()).is_some())
    };
    driver.click_at([0.0, 0.0, -6.0]);
    assert_eq!(are_solid(&driver), [false, true]);
    driver.press_with(CTRL, Key::Z);
    set(&mut driver, "Turn", "45");
    driver.click_at([0.0, 0.0, -6.0]);
    assert_eq!(are_solid(&driver), [true, false]);
}

#[test]
fn a_heightmap_is_stamped_and_that_ground_is_copied_and_eroded() {
    let (mut driver, project) = yard();
    let file = project.folder.path().join("mesa.png");
    let is_inside = |at: u32| (4..12).contains(&at);
    GrayImage::from_fn(16, 16, |x, y| Luma([if is_inside(x) && is_inside(y) { 255 } else { 0 }])).save(&file).unwrap();
    driver.menu(&["File", "Use the built-in file chooser"]);
    driver.press(Key::B);
    driver.click("Stamp mode");
    set(&mut driver, "Brush radius", "4");
    driver.click_at([0.0, 0.0, -6.0]);
    assert!(driver.shows("Choose a heightmap to stamp") && driver.steps_done() == 0);
    driver.click("Choose a stamp");
    choose_file(&mut driver, &file);
    set(&mut driver, "Height", "2");
    driver.click_at([0.0, 0.0, -6.0]);
    assert_close(height(driver.document().level(), [0.0, -6.0]), 2.0, 0.01);

    driver.click("Clone mode");
    driver.hold(CTRL);
    driver.click_at([0.0, 2.0, -6.0]);
    driver.hold(Modifiers::NONE);
    driver.click_at([7.0, 0.0, -2.0]);
    assert_close(height(driver.document().level(), [7.0, -2.0]), 2.0, 0.05);
    assert_eq!((driver.steps_done(), last_step(&driver)), (2, "Paste ground"));

    let foot = height(driver.document().level(), [3.0, -6.0]);
    driver.menu(&["Land", "Erode the ground…"]);
    driver.click("Thermal");
    driver.press(Key::Enter);
    assert!(height(driver.document().level(), [3.0, -6.0]) > foot + 0.1 && last_step(&driver) == "Erode the ground");
    driver.assert_undoes_to(YARD);
}

#[test]
fn a_texture_is_moved_and_renamed_and_stays_chosen_and_a_drag_of_its_span_is_one_step() {
    let (mut driver, _project) = yard();
    driver.press(Key::P);
    driver.click("cobbles texture");
    driver.click("Settings of cobbles");
    driver.scroll_to("Rename the texture");
    driver.click("Move the texture up the list");
    driver.click("Rename the texture");
    driver.enter("setts");
    stroke(&mut driver, [-8.0, -6.0], [8.0, -6.0]);
    assert_eq!(textures_at(driver.document().level(), [0.0, -6.0]), ["setts"]);
    let span = |driver: &Driver| driver.document().shown().project.ground.textures[0].span;
    let [before, steps] = [span(&driver), driver.steps_done() as f64];
    let field = driver.middle_of("Span");
    driver.start_drag(field, field + vec2(40.0, 0.0));
    assert!(span(&driver) > before && driver.steps_done() as f64 == steps);
    driver.release(field + vec2(40.0, 0.0));
    assert!(span(&driver) > before && driver.steps_done() as f64 == steps + 1.0);
    driver.assert_undoes_to(YARD);
    assert!(!driver.document().level().project.ground.lists_textures());
}

#[test]
fn a_rule_a_tint_and_a_cover_each_change_the_picture() {
    let (mut driver, _project) = yard();
    driver.press(Key::P);
    driver.click("Rules for unpainted ground");
    driver.scroll_to("Texture of rule 1");
    let plain = driver.picture();
    driver.choose("Texture of rule 1", "snow");
    let ruled = driver.picture();
    driver.scroll_to("Colour mode");
    driver.click("Colour mode");
    stroke(&mut driver, [-8.0, -6.0], [8.0, -6.0]);
    let tinted = driver.picture();
    assert!(differing(&plain, &ruled) > 10_000 && differing(&ruled, &tinted) > 3000);

    driver.click("Cover mode");
    driver.click("Add a cover");
    driver.enter("reeds");
    set(&mut driver, "Size", "1.5");
    let bare = driver.picture();
    stroke(&mut driver, [-8.0, -6.0], [8.0, -6.0]);
    assert_eq!(last_step(&driver), "Sow reeds");
    assert!(differing(&bare, &driver.picture()) > 3000);
    driver.assert_undoes_to(YARD);
}

#[test]
fn a_new_map_can_be_an_island() {
    let (mut driver, _project) = yard();
    driver.press_with(CTRL, Key::N);
    driver.fill("Zones columns", "2");
    driver.fill("Zones rows", "2");
    driver.click("Island");
    driver.click("Create");
    let level = driver.document().level();
    assert!(level.map.zones().len() == 4 && height(level, [0.0, 0.0]) > 0.0 && height(level, [125.0, 125.0]) < -2.0);
}
