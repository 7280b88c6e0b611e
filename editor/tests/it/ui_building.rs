//! Building from a kit in the window: snapping, runs, the work height, groups, layers and prefabs.

use editor_testing::{Project, assert_near};
use eframe::egui::{Key, Modifiers};
use engine_level::Level;
use glam::DVec3;
use serde_json::{Value, json};

use crate::fixtures::kit::{grouped_hut, of_type, places, shape, site, two_huts};
use crate::support::driver::Driver;
use crate::support::window::{CTRL, SHIFT};

/// The editor on a site, looking at the middle of zone 0 from close by.
fn open(ops: &[Value]) -> (Driver, Project) {
    let project = site(ops);
    let mut driver = Driver::open(&project.map);
    driver.show_tab("Outliner");
    driver.press(Key::F);
    driver.zoom_at(driver.on_screen([0.0; 3]), 150.0);
    (driver, project)
}

fn level(driver: &Driver) -> &Level {
    driver.document().level()
}

fn add(name: &str, pos: [f64; 3]) -> Value {
    json!({"op": "add", "type": name, "zone": 0, "pos": pos})
}

fn pick(driver: &mut Driver, name: &str) {
    driver.fill("Search types", name);
    driver.click(&format!("Place {name}"));
}

fn drag_run(driver: &mut Driver, from: [f64; 3], to: [f64; 3]) {
    driver.hold(SHIFT);
    driver.drag(driver.on_screen(from), driver.on_screen(to));
    driver.hold(Modifiers::NONE);
}

#[test]
fn the_next_wall_clicks_onto_the_last_and_a_like_piece_takes_its_place() {
    let (mut driver, project) = open(&[json!({"op": "add", "type": "panel", "zone": 0, "pos": [0.3, 0, 0.2]})]);
    pick(&mut driver, "panel");
    driver.click_at([4.9, 0.0, -0.5]);
    assert_eq!(places(level(&driver), "panel")[1], DVec3::new(4.3, 0.0, 0.2));
    driver.hold(CTRL);
    driver.click_at([-5.2, 0.0, -1.1]);
    driver.hold(Modifiers::NONE);
    assert_near(places(level(&driver), "panel")[2], [-5.0, 0.0, -1.0]);

    driver.press(Key::N);
    driver.click_at([0.3, 2.0, 0.7]);
    assert_eq!(places(level(&driver), "panel_door"), [DVec3::new(0.3, 0.0, 0.2)]);
    driver.assert_undoes_to(&project.text());
}

#[test]
fn a_floor_its_walls_and_the_next_floor_take_one_drag_each() {
    let (mut driver, _project) = open(&[]);
    driver.press(Key::S);
    pick(&mut driver, "tile");
    drag_run(&mut driver, [-4.0, 0.0, -4.0], [4.0, 0.0, 0.0]);
    pick(&mut driver, "panel");
    drag_run(&mut driver, [-5.0, 0.05, -5.7], [6.0, 0.0, 2.0]);
    driver.press(Key::U);
    pick(&mut driver, "tile");
    drag_run(&mut driver, [-3.6, 4.0, -3.7], [4.0, 4.0, 0.0]);

    let mut walls: Vec<_> = places(level(&driver), "panel").iter().map(|pos| pos.as_ivec3().to_array()).collect();
    walls.sort();
    let sides = [[-6, -4], [-6, 0], [-4, -6], [-4, 2], [0, -6], [0, 2], [4, -6], [4, 2], [6, -4], [6, 0]];
    assert_eq!(walls, sides.map(|[x, z]| [x, 0, z]));
    let tiles = places(level(&driver), "tile");
    assert_eq!(tiles[6..], tiles[..6].iter().map(|pos| *pos + DVec3::Y * 4.0).collect::<Vec<_>>());
    assert_eq!((driver.steps_done(), driver.document().problems().count()), (3, 0));

    driver.press_with(SHIFT, Key::C);
    driver.press(Key::J);
    let is_hidden = |tile| driver.document().scene().mask().hides(&of_type(level(&driver), "tile")[tile]);
    assert!(is_hidden(6) && !is_hidden(0));
}

#[test]
fn a_dragged_object_snaps_vertex_to_vertex_or_onto_a_surface() {
    let (mut driver, _project) = open(&[add("crate", [-5.0, 0.0, 0.0]), add("slab", [4.0, 0.0, 0.0])]);
    driver.press(Key::Num7);
    driver.press_with(SHIFT, Key::V);
    driver.drag(driver.on_screen([-4.7, 1.0, 0.3]), driver.on_screen([0.4, 0.5, 3.6]));
    assert_eq!(places(level(&driver), "crate"), [DVec3::new(-0.5, -0.5, 3.5)]);

    driver.press_with(CTRL, Key::Z);
    driver.press(Key::Escape);
    driver.press_with(SHIFT, Key::V);
    driver.press_with(Modifiers::ALT, Key::S);
    driver.drag(driver.on_screen([-5.0, 1.0, 0.0]), driver.on_screen([3.0, 0.5, 1.0]));
    assert_near(places(level(&driver), "crate")[0], [3.0, 0.5, 1.0]);
}

#[test]
fn a_click_selects_the_group_a_double_click_opens_it_and_escape_leaves_it() {
    let (mut driver, _project) = open(&grouped_hut());
    let selected = |driver: &Driver| {
        Vec::from_iter(driver.document().selected_objects().iter().map(|object| object.type_name().to_string()))
    };
    let roof = [3.0, 3.5, 3.0];
    driver.click_at(roof);
    assert_eq!(selected(&driver), ["group"]);
    driver.double_click_at(roof);
    assert!(selected(&driver) == ["slab"] && driver.document().open_group().is_some());
    driver.press_with(CTRL, Key::A);
    assert_eq!(selected(&driver).len(), 5);
    driver.press(Key::Escape);
    assert!(selected(&driver) == ["group"] && driver.document().open_group().is_none());

    let before = shape(level(&driver), "@hut");
    driver.drag(driver.on_screen(roof), driver.on_screen([8.0, 3.5, 3.0]));
    assert!(places(level(&driver), "slab")[0].x > 4.0);
    assert_eq!(shape(level(&driver), "@hut"), before);
}

#[test]
fn an_override_is_listed_in_the_inspector_and_is_reverted_or_applied_there() {
    let (mut driver, _project) = open(&two_huts());
    driver.double_click_at([3.0, 3.5, 3.0]);
    let heights = |driver: &Driver| Vec::from_iter(places(level(driver), "slab").iter().map(|pos| pos.y));
    driver.press_with(CTRL, Key::ArrowUp);
    driver.click("Revert slab: its own Pos");
    assert_eq!(heights(&driver), [3.0, 3.0]);
    driver.press_with(CTRL, Key::ArrowUp);
    driver.click("Apply to the prefab button");
    assert!(heights(&driver) == [3.1, 3.1] && !driver.shows("its own Pos"));
}

#[test]
fn the_outliner_renames_regroups_and_hides_by_layer() {
    let (mut driver, project) = open(&[grouped_hut(), vec![add("crate", [-9.0, 0.0, 0.0])]].concat());
    driver.click("group in the outliner");
    driver.press(Key::F2);
    driver.enter("North hut");
    driver.drag(driver.middle_of("crate in the outliner"), driver.middle_of("North hut in the outliner"));
    assert_eq!(of_type(level(&driver), "crate")[0].property("Parent"), Some(vec!["@hut".to_owned()]));

    driver.command("New layer");
    driver.enter("Buildings");
    driver.drag(driver.middle_of("North hut in the outliner"), driver.middle_of("Layer Buildings"));
    driver.move_to(driver.middle_of("Layer Buildings"));
    driver.click("Hide Buildings");
    assert!(driver.document().is_put_away(&of_type(level(&driver), "crate")[0]) && driver.selected().is_empty());
    driver.assert_undoes_to(&project.text());
}

#[test]
fn the_cut_away_digs_the_ground_down_to_a_cellar_which_can_then_be_seen_and_clicked() {
    let (mut driver, _project) = open(&[add("tile", [0.0, -4.0, 0.0])]);
    driver.press(Key::Num7);
    let colour_of = |driver: &mut Driver, point: [f64; 3]| {
        let at = driver.on_screen(point) - driver.editor().viewport().0.min;
        driver.picture().get_pixel(at.x as u32, at.y as u32).0
    };
    let [tile, beside] = [[0.7, -4.0, 0.6], [4.7, -4.0, 0.6]];
    let grass = colour_of(&mut driver, beside);
    driver.move_to(driver.on_screen(beside));
    driver.press(Key::J);
    driver.press_with(SHIFT, Key::C);
    assert_eq!(driver.document().work_height().map(|work| work.height), Some(-4.0));
    let [floor, earth] = [tile, beside].map(|point| colour_of(&mut driver, point));
    assert!(earth[1] < grass[1] - 20 && floor[2] > earth[2] + 60, "{grass:?} {earth:?} {floor:?}");
    let ray = driver.editor().viewport().1.ray(glam::DVec2::splat(40.0));
    assert_near(driver.document().scene().pick_ground(&ray).unwrap().point * DVec3::Y, [0.0, -4.03, 0.0]);
    driver.click_at(tile);
    assert_eq!(driver.selected(), [1]);

    driver.press_with(SHIFT, Key::C);
    assert_eq!(driver.document().scene().pick_ground(&ray).unwrap().point.y.round(), 0.0);
}

#[test]
fn from_above_the_work_height_says_which_storey_is_meant() {
    let (mut driver, _project) = open(&[add("slab", [-6.0, 4.0, 0.0]), add("panel", [6.0, 0.0, 0.0])]);
    driver.press(Key::Num7);
    driver.move_to(driver.on_screen([0.0, 0.0, 8.0]));
    driver.press_with(SHIFT, Key::U);
    pick(&mut driver, "post");
    driver.click_at([-6.0, 4.5, 0.0]);
    assert_near(places(level(&driver), "post")[0], [-6.0, 0.0, 0.0]);
    pick(&mut driver, "panel_door");
    driver.click_at([6.0, 4.0, 0.0]);
    assert_eq!((places(level(&driver), "panel_door"), places(level(&driver), "panel")), (vec![DVec3::X * 6.0], vec![]));
}

#[test]
fn what_has_its_origin_at_its_back_faces_out_from_the_wall_that_it_lands_on() {
    let wall = json!({"op": "add", "type": "panel", "zone": 0, "pos": [0, 0, 0], "rotate": [0, 0.5, 0]});
    let (mut driver, _project) = open(&[wall]);
    pick(&mut driver, "bracket");
    driver.hold(CTRL);
    driver.click_at([0.0, 2.0, 0.0]);
    let bracket = of_type(level(&driver), "bracket")[0].world_transform();
    let out = glam::DQuat::from_rotation_y(bracket.rotate.y) * DVec3::X;
    let to_the_eye = (driver.editor().viewport().1.camera.eye - bracket.pos).normalize();
    let normal = glam::DQuat::from_rotation_y(0.5) * DVec3::Z;
    assert!(out.dot(normal).abs() > 0.999 && out.dot(to_the_eye) > 0.0, "{bracket:?}");
}
