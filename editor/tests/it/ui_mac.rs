//! The conventions of macOS, with egui told that it runs there.

use std::collections::HashSet;

use editor_testing::{Project, YARD};
use eframe::egui::os::OperatingSystem;
use eframe::egui::{
    self, CursorGrab, Event, Key, Modifiers, MouseWheelSource, PointerButton, Pos2, TouchPhase, Vec2, ViewportCommand,
    ViewportId, vec2,
};
use egui_kittest::kittest::Queryable;
use engine_level::scene::Camera;

use crate::support::driver::Driver;

/// The Command key, as a Mac reports it.
const CMD: Modifiers = Modifiers::MAC_CMD.plus(Modifiers::COMMAND);
const CONTROL: Modifiers = Modifiers::CTRL;
const WELL: [f64; 3] = [-6.0, 0.5, 2.0];
const BARE_GROUND: [f64; 3] = [0.0, 0.0, -4.0];

fn yard_on_a_mac() -> (Driver, Project) {
    let project = Project::new(YARD);
    let mut driver = Driver::start_on(OperatingSystem::Mac, Some(project.map.clone()), None, [1200.0, 800.0], None);
    assert!(driver.shows("Option + drag"));
    driver.click("Got it");
    (driver, project)
}

fn camera(driver: &Driver) -> Camera {
    driver.editor().viewport().1.camera
}

fn scroll(driver: &mut Driver, source: MouseWheelSource, phase: TouchPhase, delta: Vec2) {
    let modifiers = driver.harness.ctx.input(|input| input.modifiers);
    driver.harness.event(Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, phase, source, modifiers });
    driver.harness.step();
}

/// Moves two fingers and lifts them, after which the system coasts on.
fn swipe(driver: &mut Driver, at: Pos2, by: Vec2) {
    driver.move_to(at);
    for source in [MouseWheelSource::Trackpad, MouseWheelSource::Momentum] {
        scroll(driver, source, TouchPhase::Start, Vec2::ZERO);
        scroll(driver, source, TouchPhase::Move, by / 2.0);
        scroll(driver, source, TouchPhase::Move, by / 2.0);
        scroll(driver, source, TouchPhase::End, Vec2::ZERO);
    }
    driver.settle();
}

fn gesture(driver: &mut Driver, event: Event) {
    driver.harness.event(event);
    driver.settle();
}

#[track_caller]
fn assert_near(found: Pos2, expected: Pos2) {
    assert!(found.distance(expected) < 1.5, "{found} is not {expected}");
}

#[test]
fn every_shortcut_is_free_on_a_mac_and_the_first_is_on_a_laptop() {
    const TAKEN: [&str; 13] = [
        "Cmd+H",
        "Option+Cmd+H",
        "Cmd+M",
        "Cmd+Space",
        "Cmd+Tab",
        "Cmd+`",
        "Cmd+F1",
        "Cmd+F5",
        "Option+Cmd+D",
        "Shift+Cmd+3",
        "Shift+Cmd+4",
        "Shift+Cmd+5",
        "F11",
    ];
    const NOT_ON_A_LAPTOP: [Key; 6] = [Key::Insert, Key::Delete, Key::Home, Key::End, Key::PageUp, Key::PageDown];
    let ctx = egui::Context::default();
    ctx.set_os(OperatingSystem::Mac);
    let mut used = HashSet::from(TAKEN.map(str::to_owned));
    for action in editor_ui::all_actions() {
        let shortcuts = action.usual_shortcuts(OperatingSystem::Mac);
        for shortcut in shortcuts {
            let text = editor_ui::shortcut_text(&ctx, shortcut);
            assert!(used.insert(text.clone()), "{text} is not free for {}", action.name());
        }
        let first = shortcuts.first().map(|shortcut| shortcut.logical_key);
        assert!(first.is_none_or(|key| !NOT_ON_A_LAPTOP.contains(&key)), "{}", action.name());
    }
}

#[test]
fn cmd_is_the_key_of_shortcuts_and_of_clicks_and_control_is_not() {
    let (mut driver, project) = yard_on_a_mac();
    driver.click_at(WELL);
    driver.hold(CMD);
    driver.click_at([6.0, 0.5, 5.0]);
    driver.hold(Modifiers::NONE);
    assert_eq!(driver.selected().len(), 2);
    driver.press(Key::Backspace);
    let emptied = driver.text();
    assert!(!emptied.contains("[well"));
    driver.press_with(CONTROL, Key::Z);
    assert_eq!(driver.text(), emptied);
    driver.press_with(CMD, Key::Z);
    assert_eq!(driver.text(), YARD);
    driver.press_with(CMD | Modifiers::SHIFT, Key::Z);
    driver.press_with(CMD, Key::S);
    assert_eq!(std::fs::read_to_string(&project.map).unwrap(), emptied);
}

#[test]
fn an_object_is_dropped_without_an_end_key() {
    let (mut driver, _project) = yard_on_a_mac();
    driver.click_at(WELL);
    for key in [Key::D, Key::G] {
        driver.press_with(CMD | Modifiers::SHIFT, Key::ArrowUp);
        assert_eq!(driver.transform(1).pos.y, 1.0);
        driver.press_with(Modifiers::ALT, key);
        assert_eq!(driver.transform(1).pos.y, 0.0);
    }
}

#[test]
fn hints_and_the_list_of_keys_name_the_keys_of_a_mac() {
    let (mut driver, _project) = yard_on_a_mac();
    let assert_no_pc_keys = |driver: &Driver| assert!(!driver.shows("Ctrl") && !driver.shows("Alt"));
    driver.move_to(driver.on_screen(WELL));
    assert!(driver.shows("Cmd or Shift"));
    for tool in [Key::B, Key::P, Key::K, Key::C, Key::V, Key::D, Key::A, Key::M, Key::W] {
        driver.press(tool);
        assert_no_pc_keys(&driver);
    }
    driver.press(Key::F1);
    assert!(driver.shows("Hold Cmd") && driver.shows("Shift + two fingers"));
    assert_no_pc_keys(&driver);
}

#[test]
fn control_with_the_left_button_opens_the_menu_or_looks_around() {
    let (mut driver, _project) = yard_on_a_mac();
    let before = camera(&driver);
    let at = driver.on_screen(BARE_GROUND);
    driver.hold(CONTROL);
    driver.start_drag(at, at + vec2(40.0, 0.0));
    assert!(driver.shows("WASD: fly"));
    driver.hold(Modifiers::NONE);
    driver.release(at + vec2(40.0, 0.0));
    assert!(!driver.shows("WASD: fly") && !driver.shows("Duplicate item"));
    assert!(camera(&driver).eye == before.eye && camera(&driver).rotation != before.rotation);

    driver.hold(CONTROL);
    driver.click_at(WELL);
    assert!(driver.shows("Duplicate item"));
}

#[test]
fn two_fingers_orbit_pan_zoom_and_turn_the_viewport() {
    let (mut driver, _project) = yard_on_a_mac();
    let at = driver.on_screen(BARE_GROUND);
    let distance = |driver: &Driver| camera(driver).eye.distance(BARE_GROUND.into());
    let before = camera(&driver);
    let first_distance = distance(&driver);
    swipe(&mut driver, at, vec2(30.0, 20.0));
    assert_ne!(camera(&driver).rotation, before.rotation);
    assert_near(driver.on_screen(BARE_GROUND), at);
    assert!((distance(&driver) / first_distance - 1.0).abs() < 0.01);

    gesture(&mut driver, Event::Zoom(2.0));
    assert!((distance(&driver) / first_distance - 0.5).abs() < 0.01);

    let bearing = |driver: &Driver| (driver.on_screen([1.0, 0.0, -4.0]) - at).normalized();
    let before = bearing(&driver);
    gesture(&mut driver, Event::Rotate(0.3));
    let after = bearing(&driver);
    assert!(before.x * after.y - before.y * after.x > 0.1, "the ground turns clockwise with the fingers");

    driver.hold(Modifiers::SHIFT);
    swipe(&mut driver, at, vec2(30.0, 20.0));
    assert_near(driver.on_screen(BARE_GROUND), at + vec2(30.0, 20.0));
}

#[test]
fn two_fingers_pan_the_top_view_and_the_zone_graph() {
    let (mut driver, _project) = yard_on_a_mac();
    driver.press(Key::Num7);
    let at = driver.on_screen(BARE_GROUND);
    swipe(&mut driver, at, vec2(30.0, 20.0));
    gesture(&mut driver, Event::Rotate(0.3));
    assert_near(driver.on_screen(BARE_GROUND), at + vec2(30.0, 20.0));

    driver.open_panel("Zone graph");
    let tile = |driver: &Driver| driver.harness.get_by_label("zone 0").rect();
    let before = tile(&driver);
    swipe(&mut driver, before.center(), vec2(12.0, -6.0));
    assert_near(tile(&driver).min, before.min + vec2(12.0, -6.0));
    gesture(&mut driver, Event::Zoom(0.8));
    assert!((tile(&driver).width() / before.width() - 0.8).abs() < 0.05);
}

#[test]
fn a_wheel_zooms_even_if_its_driver_makes_it_as_smooth_as_a_trackpad() {
    let (mut driver, _project) = yard_on_a_mac();
    driver.move_to(driver.on_screen(BARE_GROUND));
    for source in [MouseWheelSource::Wheel, MouseWheelSource::Trackpad] {
        let before = camera(&driver);
        scroll(&mut driver, source, TouchPhase::Move, vec2(0.0, 60.0));
        driver.settle();
        assert_eq!(camera(&driver).rotation, before.rotation);
        assert!(camera(&driver).eye.y < before.eye.y * 0.9);
    }
}

#[test]
fn play_locks_the_pointer_and_keeps_its_clicks_from_the_editor() {
    let (mut driver, _project) = yard_on_a_mac();
    let commands = |driver: &Driver| driver.harness.output().viewport_output[&ViewportId::ROOT].commands.clone();
    let picture = driver.editor().viewport().0.center();
    driver.press(Key::F5);
    driver.button(picture, PointerButton::Primary, true);
    driver.button(picture, PointerButton::Primary, false);
    assert!(commands(&driver).contains(&ViewportCommand::CursorGrab(CursorGrab::Locked)));

    let stop = driver.middle_of("Stop button");
    driver.move_to(stop);
    assert!(!commands(&driver).iter().any(|command| matches!(command, ViewportCommand::CursorPosition(_))));
    driver.drag(stop, stop);
    assert!(driver.editor().play().is_some());
    driver.press(Key::Escape);
    driver.drag(stop, stop);
    assert!(driver.editor().play().is_none());
}
