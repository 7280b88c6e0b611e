use editor_testing::pictures::differing;
use editor_testing::{YARD, assert_close, assert_near};
use eframe::egui::{Event, Key, Modifiers, vec2};
use engine_map::look::Environment;
use engine_map::prelude::*;
use glam::DVec3;
use image::{ImageFormat, Rgb32FImage, RgbaImage};

use crate::support::driver::Driver;
use crate::support::window::{CTRL, choose_file, launch, open, yard};

fn brightness(picture: &RgbaImage) -> f64 {
    picture.pixels().map(|pixel| f64::from(pixel[1])).sum::<f64>() / picture.pixels().len() as f64
}

fn environment(driver: &Driver) -> Environment {
    let map = &driver.document().shown().map;
    Environment::of(map, &map.locations().all()[0])
}

/// The yard at midnight, with these lines on a lamp that hangs over its middle.
fn with_lamp(lines: &str) -> String {
    let lamp = format!("  [light\\]\n    Pos = 0; 4; 0;\n{lines}  [\\light]\n[\\zone 0]");
    YARD.replacen("24; 24;\n", "24; 24;\n    EnvHour = 0;\n", 1).replace("[\\zone 0]", &lamp)
}

fn number_of_lamp(driver: &Driver, name: &str) -> f64 {
    let lamp = driver.document().level().map.zones()[0].objects().nth(3).unwrap();
    lamp.property(name).unwrap()[0].parse().unwrap()
}

#[test]
fn dragging_the_hour_shows_at_once_and_is_one_step_unless_it_is_cancelled() {
    let (mut driver, _project) = yard();
    driver.command("Environment: hour");
    let day = brightness(&driver.harness.render().unwrap());
    let slider = driver.middle_of("Hour slider");
    let midnight = slider - vec2(400.0, 0.0);

    driver.start_drag(slider, midnight);
    assert_eq!((environment(&driver).hour, driver.text()), (0.0, YARD.to_owned()));
    assert!(brightness(&driver.harness.render().unwrap()) < day * 0.7);
    driver.press(Key::Escape);
    driver.release(midnight);
    assert_eq!((environment(&driver), driver.steps_done()), (Environment::default(), 0));

    driver.drag(slider, midnight);
    assert!(driver.text().contains("EnvHour = 0;") && driver.steps_done() == 1);
    driver.click("Reset Hour");
    assert_eq!(driver.text(), YARD);
    driver.assert_undoes_to(YARD);
}

#[test]
fn neutral_light_and_the_view_modes_change_the_viewport_and_not_the_map() {
    let (mut driver, _project) = yard();
    driver.command("Environment: hour");
    let day = driver.picture();
    driver.choose("Presets…", "Night");
    assert_eq!(Some(environment(&driver)), Environment::preset("night"));
    let (night, text) = (driver.picture(), driver.text());
    assert!(brightness(&night) < brightness(&day) / 2.0);

    driver.press_with(Modifiers::ALT, Key::N);
    assert_close(brightness(&driver.picture()), brightness(&day), 3.0);
    driver.press_with(Modifiers::ALT, Key::N);
    for key in [Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6] {
        driver.press_with(Modifiers::ALT, key);
        assert!(differing(&driver.picture(), &night) > 1000, "{key:?}");
    }
    driver.press_with(Modifiers::ALT, Key::Num1);
    assert_eq!((differing(&driver.picture(), &night), driver.text()), (0, text));
}

#[test]
fn a_panorama_from_elsewhere_is_copied_into_the_project() {
    let project = editor_testing::Project::new(YARD);
    let mut driver = launch(Some(&project.map), &project);
    let downloads = tempfile::tempdir().unwrap();
    let file = downloads.path().join("red sky.hdr");
    Rgb32FImage::from_pixel(64, 32, [0.8, 0.0, 0.0].into()).save_with_format(&file, ImageFormat::Hdr).unwrap();
    driver.command("Environment: hour");
    let before = driver.picture();
    driver.scroll_to("Choose a panorama");
    driver.click("Choose a panorama");
    choose_file(&mut driver, &file);
    driver.wait_until(|driver| !environment(driver).panorama.is_empty());
    drop(downloads);
    assert!(differing(&driver.picture(), &before) > 10_000);
    driver.press_with(CTRL, Key::S);
    assert!(project.text().contains("red sky.hdr"));
    assert_eq!(editor_testing::codes_in(&project.level()), [""; 0]);
}

#[test]
fn a_lamp_is_placed_above_the_ground_and_picked_by_its_icon() {
    let at_night = YARD.replacen("24; 24;\n", "24; 24;\n    EnvHour = 0;\n", 1);
    let (mut driver, _project) = open(&at_night);
    let dark = driver.picture();
    driver.fill("Search types", "spot");
    driver.click("Place light");
    driver.click_at([0.0, 0.0, -5.0]);
    driver.press(Key::Escape);
    assert_near(driver.transform(3).pos, [0.0, 2.5, -5.0]);
    let lit = driver.picture();
    assert!(brightness(&lit) > brightness(&dark) && differing(&lit, &dark) > 5000);

    driver.click("1 well");
    driver.click_at([0.0, 2.5, -5.0]);
    assert_eq!(driver.selected(), [3]);
    driver.click("1 well");
    driver.command("Lamp icons");
    driver.click_at([0.0, 2.5, -5.0]);
    assert!(!driver.selected().contains(&3));
    driver.assert_undoes_to(&at_night);
}

#[test]
fn a_lamps_range_and_cone_are_dragged_by_their_handles() {
    let text = with_lamp("    Spot = true;\n    Range = 8;\n    Cone = 60;\n");
    let (mut driver, _project) = open(&text);
    driver.press(Key::Num1);
    driver.click("3 light");
    let lamp = DVec3::new(0.0, 4.0, 0.0);
    driver.drag(driver.on_screen(lamp - DVec3::Y * 8.0), driver.on_screen(lamp - DVec3::Y * 10.0));
    assert_close(number_of_lamp(&driver, "Range"), 10.0, 0.2);

    let range = number_of_lamp(&driver, "Range");
    let on_cone = |degrees: f64| lamp - DVec3::new(degrees.to_radians().sin(), degrees.to_radians().cos(), 0.0) * range;
    driver.drag(driver.on_screen(on_cone(30.0)), driver.on_screen(on_cone(50.0)));
    assert_close(number_of_lamp(&driver, "Cone"), 100.0, 2.0);
    assert_eq!((driver.steps_done(), driver.transform(3).pos), (2, lamp));
    driver.assert_undoes_to(&text);
}

#[test]
fn a_handle_that_would_be_out_of_the_picture_comes_nearer_and_none_covers_the_icon() {
    let text = with_lamp("    Spot = true;\n    Range = 64;\n    Cone = 20;\n");
    let (mut driver, _project) = open(&text);
    driver.press(Key::Num1);
    driver.click("3 light");
    let below = |distance: f64| DVec3::new(0.0, 4.0 - distance, 0.0);
    let picture = driver.editor().viewport().0.shrink(24.0);
    let at = [64.0, 32.0, 16.0, 8.0]
        .into_iter()
        .find(|distance| picture.contains(driver.on_screen(below(*distance))))
        .unwrap();
    assert!(at < 64.0);
    driver.drag(driver.on_screen(below(at)), driver.on_screen(below(at * 0.75)));
    assert_close(number_of_lamp(&driver, "Range"), 48.0, 1.0);

    // From above, the end of its axis lies under its icon.
    driver.press(Key::Num7);
    driver.drag(driver.on_screen(below(0.0)), driver.on_screen([3.0, 4.0, -3.0]));
    assert_close(number_of_lamp(&driver, "Range"), 48.0, 1.0);
    assert!(driver.transform(3).pos.x > 2.0);
}

#[test]
fn a_lamp_that_is_placed_on_a_wall_hangs_just_before_it() {
    let (mut driver, _project) = yard();
    driver.click("Place cottage");
    driver.click_at([0.0, 0.0, -5.0]);
    driver.press(Key::Num1);
    driver.command("Environment: hour");
    driver.click("Place a lamp");
    driver.click_at([-1.0, 2.4, -5.0]);
    let pos = driver.transform(4).pos;
    assert!((pos.y - 2.4).abs() < 0.7 && pos.z < -7.0, "{pos}");
}

#[test]
fn the_inspector_has_a_lamps_settings_and_writes_only_those_that_are_changed() {
    let text = with_lamp("");
    let (mut driver, _project) = open(&text);
    driver.click("3 light");
    driver.scroll_to("AtNight flag");
    driver.click("AtNight flag");
    assert_eq!(driver.text(), with_lamp("    AtNight = true;\n"));
    driver.assert_undoes_to(&text);
}

#[test]
fn a_number_that_is_typed_within_the_frame_of_its_tab_is_kept() {
    let (mut driver, _project) = yard();
    driver.command("Environment: hour");
    driver.fill("Hour", "1");
    let tab =
        Event::Key { key: Key::Tab, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
    driver.harness.input_mut().events.extend([Event::Text("9".to_owned()), tab]);
    driver.harness.run_steps(4);
    assert_eq!(environment(&driver).hour, 19.0);
}
