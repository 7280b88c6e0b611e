//! Using things in play, debugging it, proving a level and showing its navmesh, through real events.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use editor_testing::Project;
use editor_testing::pictures::differing;
use eframe::egui::{Event, Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use engine_host::{Game, GameWindow, Launch};
use engine_runtime::Play;
use glam::DVec3;
use serde_json::{Value, json};

use crate::support::driver::Driver;
use crate::support::tool::edit;
use crate::support::window::{CTRL, SHIFT};

const LEVER_OUTSIDE: [f64; 2] = [0.0, -13.5];
const LEVER_INSIDE: [f64; 2] = [2.5, 2.0];

fn add(type_name: &str, at: [f64; 2]) -> Value {
    json!({"op": "add", "type": type_name, "at": at})
}

/// A project with flat land and these objects. The player starts at 0, -12 and faces -Z.
fn level(objects: &[Value]) -> Project {
    let project = Project::new("");
    let land = [json!({"op": "add_grid", "size": 64}), add("start", [0.0, -12.0])];
    let run = edit(&project, &[&land, objects].concat());
    assert_eq!(run.code, 0, "{}", run.messages);
    project
}

/// A chest in a walled pen, whose door is opened by a lever.
fn pen(lever: [f64; 2]) -> Vec<Value> {
    let wall = |x: f64, z: f64, length: f64, yaw: f64| json!({"op": "add", "type": "wall", "zone": 0, "pos": [x, 0, z], "rotate": [0, yaw, 0], "scale": [length / 2.0, 2, 1]});
    vec![
        wall(0.0, 4.0, 8.0, 0.0),
        wall(-4.0, 0.0, 8.0, FRAC_PI_2),
        wall(4.0, 0.0, 8.0, FRAC_PI_2),
        wall(-2.6, -4.0, 3.0, 0.0),
        wall(2.6, -4.0, 3.0, 0.0),
        json!({"op": "add", "type": "door", "zone": 0, "pos": [-1.1, 0, -4], "scale": [2, 2, 1], "uid": "@door"}),
        json!({"op": "add", "type": "lever", "at": lever, "uid": "@lever"}),
        add("chest", [0.0, 1.0]),
        json!({"op": "connect", "source": "@lever", "event": "used", "target": "@door", "action": "open"}),
    ]
}

fn open(objects: &[Value]) -> (Driver, Project) {
    let project = level(objects);
    (Driver::open(&project.map), project)
}

fn play(driver: &Driver) -> &Play {
    driver.editor().play().unwrap()
}

/// The events of a key that goes down and up within one frame.
fn tap(key: Key) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    })
}

fn selected_types(driver: &Driver) -> Vec<String> {
    let mut names: Vec<_> =
        driver.document().selected_objects().iter().map(|own| own.type_name().to_string()).collect();
    names.sort();
    names
}

#[test]
fn a_tap_of_e_while_paused_is_taken_by_the_next_step_and_the_log_leads_to_its_objects() {
    let (mut driver, _project) = open(&pen(LEVER_OUTSIDE));
    driver.press(Key::F5);
    driver.press_with(CTRL, Key::F9);
    assert!(driver.shows("E  Pull the lever") && driver.shows("E uses"));
    driver.press(Key::F9);
    let paused_at = play(&driver).world().time();
    driver.harness.input_mut().events.extend(tap(Key::E));
    driver.settle();
    assert!(play(&driver).world().time() == paused_at && !driver.shows("used: the lever"));
    driver.press(Key::F10);
    assert!((play(&driver).world().time() - paused_at - Play::STEP).abs() < 1e-9);
    assert!(driver.shows("used: the lever") && !driver.shows("opened: the door"));
    driver.press(Key::F9);
    driver.step_until(|driver| driver.shows("opened: the door"));

    driver.press(Key::F8);
    driver.click_containing("open the door at -1, -4, from the lever");
    assert_eq!(selected_types(&driver), ["door", "lever"]);
    driver.press(Key::F5);
    assert!(!driver.shows("used: the lever"), "a new game has a new log");
}

#[test]
fn pause_step_and_stop_work_while_shift_is_held_to_run() {
    let (mut driver, _project) = open(&[]);
    driver.press(Key::F5);
    driver.press_with(SHIFT, Key::F9);
    let paused_at = play(&driver).world().time();
    driver.press_with(SHIFT, Key::F10);
    assert!((play(&driver).world().time() - paused_at - Play::STEP).abs() < 1e-9);
    driver.press_with(SHIFT, Key::F9);
    assert!(play(&driver).world().time() > paused_at + 2.0 * Play::STEP);
    driver.press_with(SHIFT, Key::F8);
    assert!(driver.editor().play().is_none());
}

#[test]
fn a_wire_flashes_as_it_fires_and_then_fades() {
    let (mut driver, _project) = open(&[
        json!({"op": "add", "type": "lever", "at": LEVER_OUTSIDE, "uid": "@lever"}),
        json!({"op": "add", "type": "well", "at": [5, -24], "uid": "@well"}),
        json!({"op": "connect", "source": "@lever", "event": "used", "target": "@well", "action": "show"}),
    ]);
    let yellow_pixels = |driver: &mut Driver| {
        driver
            .picture()
            .pixels()
            .filter(|pixel| pixel[0] > 235 && (205..235).contains(&pixel[1]) && pixel[2] < 90)
            .count()
    };
    driver.press(Key::F5);
    driver.press(Key::F9);
    let before = yellow_pixels(&mut driver);
    driver.press(Key::E);
    driver.press(Key::F10);
    assert!(yellow_pixels(&mut driver) > before + 100);
    driver.press(Key::F9);
    driver.harness.run_steps(20);
    assert!(yellow_pixels(&mut driver) < before + 20);
}

#[test]
fn counts_are_seen_and_set_and_a_counter_s_own_is_not_listed() {
    let (mut driver, _project) = open(&[
        json!({"op": "add", "type": "coin", "at": [0, -12], "uid": "@coin"}),
        json!({"op": "add", "type": "counter", "at": [5, 5], "uid": "@tally"}),
        json!({"op": "connect", "source": "@coin", "event": "taken", "target": "@tally", "action": "add"}),
    ]);
    driver.press(Key::F5);
    driver.press_with(CTRL, Key::F9);
    assert_eq!(play(&driver).world().count("@tally"), 1.0);
    assert!(driver.shows("coin: 1") && !driver.shows("@tally"));
    driver.fill("Count of coin", "7");
    driver.press(Key::Enter);
    driver.fill("Name of a count", "key");
    driver.press(Key::Enter);
    assert_eq!(["coin", "key"].map(|name| play(&driver).world().count(name)), [7.0, 1.0]);
}

#[test]
fn a_proven_level_lists_its_route_and_the_player_is_watched_to_its_end() {
    let (mut driver, _project) = open(&pen(LEVER_OUTSIDE));
    driver.command("Show problems");
    assert!(!driver.shows("Proven"), "nothing is proved until that is asked for");
    driver.click("Prove that the level can be finished button");
    assert!(driver.shows("Proven: the level can be finished") && driver.shows("2. finish at the chest"));
    let with_route = driver.picture();
    driver.click_containing("The route (2 steps");
    let viewport = driver.editor().viewport().0;
    let upper = |picture: &image::RgbaImage| {
        image::imageops::crop_imm(picture, 0, 0, picture.width(), viewport.bottom() as u32).to_image()
    };
    assert!(differing(&upper(&with_route), &upper(&driver.picture())) > 100, "folding it takes it from the viewport");
    driver.click_containing("The route (2 steps");
    driver.click_containing("1. use the lever");
    assert_eq!(selected_types(&driver), ["lever"]);

    driver.click("Watch the route button");
    assert!(play(&driver).is_third_person() && driver.shows("Next: "));
    driver.step_until(|driver| driver.shows("The route has been walked to its end"));
    assert!(driver.shows("Level complete in 0:0") && play(&driver).position().z > -4.0);
    driver.press(Key::F5);
    assert!(!play(&driver).is_third_person() && !driver.shows("Level complete"));
}

#[test]
fn a_movement_key_takes_over_from_the_autopilot() {
    let (mut driver, _project) = open(&pen([25.0, -25.0]));
    driver.press(Key::F12);
    driver.press_with(SHIFT, Key::F12);
    assert!(driver.shows("Next: use the lever"));
    driver.harness.input_mut().events.extend(tap(Key::S));
    driver.settle();
    let stood_at = play(&driver).position();
    driver.harness.run_steps(10);
    assert!(stood_at.x > 1.0 && play(&driver).position().distance(stood_at) < 0.01 && !driver.shows("Next: "));
}

#[test]
fn the_proof_s_problems_lead_to_their_objects_and_an_edit_puts_it_out_of_date() {
    let (mut driver, _project) = open(&pen(LEVER_INSIDE));
    driver.menu(&["Play", "Prove that the level can be finished"]);
    assert!(driver.shows("The level cannot be finished") && !driver.shows("Watch the route"));
    driver.click_containing("the chest at 0, 1 can never be reached");
    assert_eq!(selected_types(&driver), ["chest"]);
    driver.click("7 door");
    driver.press(Key::Delete);
    assert!(driver.shows("Out of date"));
    driver.press_with(CTRL, Key::Z);
    assert!(!driver.shows("Out of date"));
    driver.press(Key::Delete);
    driver.press(Key::F12);
    assert!(driver.shows("Proven: the level can be finished") && !driver.shows("can never be reached"));

    driver.press_with(CTRL, Key::Z);
    driver.press_with(SHIFT, Key::F12);
    assert!(driver.editor().play().is_none(), "a route that is out of date is not walked");
    driver.click("Clear the proof");
    assert!(!driver.shows("Out of date") && !driver.shows("The route ("));
}

#[test]
fn a_trap_leads_to_its_place() {
    let mut objects = pen(LEVER_OUTSIDE);
    objects.truncate(5);
    objects.extend([
        json!({"op": "add", "type": "wall", "zone": 0, "pos": [0, 0, -4], "scale": [2, 2, 1]}),
        json!({"op": "add", "type": "portal", "at": [20, -20], "properties": {"Zone": 0, "At": [0, 0]}}),
    ]);
    let (mut driver, _project) = open(&objects);
    driver.press(Key::F12);
    assert!(driver.shows("The level has faults"));
    driver.click_containing("can then never leave");
    driver.harness.run_steps(8);
    let camera = driver.editor().viewport().1.camera;
    assert!(camera.eye.length() < 30.0 && camera.forward().dot((DVec3::ZERO - camera.eye).normalize()) > 0.9);
}

#[test]
fn the_navmesh_is_built_when_asked_for_follows_an_edit_tile_by_tile_and_is_dropped() {
    let (mut driver, _project) = open(&[add("well", [8.0, 8.0])]);
    let plain = driver.picture();
    assert!(driver.editor().navmesh_models().is_empty());
    driver.menu(&["View", "Overlays", "Navmesh"]);
    assert!(differing(&plain, &driver.picture()) > 10_000);
    let before = driver.editor().navmesh_models().to_vec();
    driver.click("2 well");
    driver.press(Key::Delete);
    let after = driver.editor().navmesh_models();
    let made = after.iter().filter(|new| !before.iter().any(|old| Arc::ptr_eq(&old.batch, &new.batch))).count();
    assert!(after.len() == 16 && (1..=4).contains(&made), "{made} of {}", after.len());

    let tile = Arc::downgrade(&after[0].batch);
    drop(before);
    driver.press_with(Modifiers::ALT, Key::K);
    driver.menu(&["View", "Overlays", "Navmesh"]);
    assert!(driver.editor().navmesh_models().is_empty() && tile.upgrade().is_none());
}

struct Adventure {
    has_usual_hud: bool,
}

impl Game for Adventure {
    fn has_usual_hud(&self) -> bool {
        self.has_usual_hud
    }
}

#[test]
fn a_game_shows_prompts_signs_and_notices_unless_it_opts_out() {
    let project = level(&[
        json!({"op": "add", "type": "sign", "at": [0, -13.5], "properties": {"Text": "Mind the spikes"}}),
        add("checkpoint", [0.0, -9.5]),
        add("spikes", [0.0, -4.0]),
    ]);
    for has_usual_hud in [true, false] {
        let mut harness =
            Harness::builder().with_accessibility_check(false).with_step_dt(0.1).wgpu().build_eframe(|context| {
                let state = context.wgpu_render_state.as_ref().unwrap();
                GameWindow::new(state, Adventure { has_usual_hud }, Launch::of(&project.map))
            });
        harness.get_by_label("Play").click();
        harness.run_steps(4);
        let mut seen = Vec::new();
        for frame in 0..25 {
            if frame == 1 {
                harness.input_mut().events.extend(tap(Key::E));
            } else if frame == 3 {
                harness.key_down(Key::S);
            }
            harness.step();
            for text in ["E  Read the sign", "Mind the spikes", "Checkpoint", "You died"] {
                if harness.query_by_label(text).is_some() && !seen.contains(&text) {
                    seen.push(text);
                }
            }
        }
        let expected: &[_] =
            if has_usual_hud { &["E  Read the sign", "Mind the spikes", "Checkpoint", "You died"] } else { &[] };
        assert_eq!(seen, expected);
    }
}
