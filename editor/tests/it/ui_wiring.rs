//! Placing triggers and markers, and wiring objects together, through real events.

use editor_session::tools::arrows::{self, anchor};
use editor_session::tools::{Projection, ToolContext, ToolOptions};
use editor_testing::{YARD, assert_near};
use eframe::egui::{Event, Key, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use engine_level::prelude::*;
use engine_level::scene::Camera;
use engine_map::project::PropertyKind;
use engine_map::wire::wires_of;
use glam::{DVec2, DVec3};
use serde_json::json;

use crate::support::driver::Driver;
use crate::support::tool::edit;
use crate::support::window::{open, with_own_types, yard};

const WELL: usize = 1;
const TRIGGER: &str = "  [trigger\\]\n    Pos = 0; 2; -5;\n    Scale = 6; 4; 6;\n  [\\trigger]\n";
const TIMER: &str = "  [timer\\]\n    Pos = 8; 1; -6;\n  [\\timer]\n";

/// The yard with more objects, of which the first has the index 3.
fn yard_with(objects: &[&str]) -> String {
    YARD.replace("[\\zone 0]", &(objects.concat() + "[\\zone 0]"))
}

/// A trigger whose wire starts a timer, and which is selected.
fn wired() -> (Driver, editor_testing::Project, String) {
    let trigger = TRIGGER.replace("  [\\", "    Wire = enter; @clock; start;\n  [\\");
    let text = yard_with(&[&trigger, &TIMER.replace("  [\\", "    Uid = @clock;\n  [\\")]);
    let (mut driver, project) = open(&text);
    driver.click("3 trigger");
    (driver, project, text)
}

fn middle_of(driver: &Driver, index: usize) -> DVec3 {
    let document = driver.document();
    anchor(document, &document.level().map.zones()[0].object(index).unwrap())
}

fn on(driver: &Driver, index: usize) -> Pos2 {
    driver.on_screen(middle_of(driver, index))
}

fn click_on(driver: &mut Driver, index: usize) {
    driver.click_at(middle_of(driver, index).to_array());
    driver.settle();
}

/// An object's wires, each as its event, its action, the index of its target and its options.
fn wires(driver: &Driver, index: usize) -> Vec<String> {
    let map = &driver.document().level().map;
    let all = wires_of(&map.zones()[0].object(index).unwrap()).into_iter().map(|own| own.wire.unwrap());
    all.map(|wire| {
        format!("{} {} {}{}", wire.event, wire.action, map.holder(&wire.target).unwrap().index(), wire.options)
    })
    .collect()
}

fn press_in_view(driver: &mut Driver, label: &str) {
    driver.scroll_to(label);
    driver.click(label);
}

fn enter_in(driver: &mut Driver, field: &str, text: &str) {
    driver.scroll_to(field);
    driver.fill(field, text);
    driver.press(Key::Enter);
    driver.settle();
}

#[test]
fn a_volume_is_placed_standing_on_the_ground_and_a_marker_on_it() {
    let (mut driver, _project) = yard();
    for (search, name, at) in [("sensor", "trigger", [0.0, 0.0, -5.0]), ("marker", "marker", [7.0, 0.0, -5.0])] {
        driver.fill("Search types", search);
        driver.click(&format!("Place {name}"));
        driver.click_at(at);
        driver.press(Key::Escape);
    }
    assert_near(driver.transform(3).pos, [0.0, 1.5, -5.0]);
    assert_near(driver.transform(3).scale, [4.0, 3.0, 4.0]);
    assert_near(driver.transform(4).pos, [7.0, 0.0, -5.0]);
    driver.assert_undoes_to(YARD);
}

#[test]
fn what_has_no_model_is_picked_by_its_icon_its_edge_or_a_box_unless_icons_are_off() {
    let (mut driver, _project) = open(&yard_with(&[TRIGGER, TIMER]));
    click_on(&mut driver, 4);
    assert_eq!(driver.selected(), [4]);
    driver.click_at([1.0, 4.0, -8.0]);
    assert_eq!(driver.selected(), [3]);
    driver.press(Key::Escape);
    let timer = on(&driver, 4);
    driver.drag(timer - vec2(20.0, 20.0), timer + vec2(20.0, 20.0));
    assert_eq!(driver.selected(), [4]);

    driver.press(Key::Escape);
    driver.command("Triggers, markers");
    click_on(&mut driver, 4);
    assert!(!driver.selected().contains(&4));
}

#[test]
fn a_handle_moves_one_face_of_a_box_and_all_of_a_sphere() {
    let text = yard_with(&[TRIGGER]);
    let (mut driver, _project) = open(&text);
    driver.click("3 trigger");
    driver.drag(driver.on_screen([3.0, 2.0, -5.0]), driver.on_screen([5.0, 2.0, -5.0]));
    assert_near(driver.transform(3).pos, [1.0, 2.0, -5.0]);
    assert_near(driver.transform(3).scale, [8.0, 4.0, 6.0]);
    assert_eq!(driver.steps_done(), 1);

    driver.scroll_to("Shape choice");
    driver.choose("Shape choice", "sphere");
    driver.drag(driver.on_screen([5.0, 2.0, -5.0]), driver.on_screen([7.0, 2.0, -5.0]));
    assert_near(driver.transform(3).pos, [1.0, 2.0, -5.0]);
    assert_near(driver.transform(3).scale, [12.0, 6.0, 9.0]);
    driver.assert_undoes_to(&text);
}

#[test]
fn a_drag_with_the_wire_tool_makes_the_likeliest_wire_unless_it_is_cancelled_or_can_be_none() {
    let text = yard_with(&[TRIGGER, TIMER, "  [marker\\]\n    Pos = -8; 0; -6;\n  [\\marker]\n"]);
    let (mut driver, _project) = open(&text);
    driver.press(Key::A);
    driver.start_drag(on(&driver, 3), on(&driver, 4));
    driver.press(Key::Escape);
    driver.release(on(&driver, 4));
    driver.drag(on(&driver, 3), on(&driver, 5));
    driver.settle();
    assert!(driver.shows("has no actions"));
    assert_eq!(driver.text(), text);

    driver.drag(on(&driver, 3), on(&driver, 4));
    driver.settle();
    assert_eq!((wires(&driver, 3), driver.selected(), driver.steps_done()), (vec!["enter start 4".into()], vec![3], 1));
    assert!(driver.shows("Wire enter to start timer") && !driver.shows("Remove Wire_"));
    driver.assert_undoes_to(&text);
}

#[test]
fn each_part_of_a_wire_is_changed_in_one_step_and_nonsense_is_refused() {
    let (mut driver, _project, text) = wired();
    driver.scroll_to("Wire event");
    driver.choose("Wire event", "leave");
    driver.scroll_to("Wire action");
    driver.choose("Wire action", "stop");
    enter_in(&mut driver, "Wire value", "7");
    enter_in(&mut driver, "Wire delay", "2.5");
    enter_in(&mut driver, "Wire condition", "coin>=5");
    press_in_view(&mut driver, "Only once");
    assert_eq!(wires(&driver, 3), ["leave stop 4 with 7 after 2.5 s, if coin >= 5, once"]);

    enter_in(&mut driver, "Wire delay", "-1");
    assert!(driver.shows("its delay must be"));
    enter_in(&mut driver, "Wire condition", "coin >= many");
    assert!(driver.shows("its condition must be"));
    assert_eq!(driver.steps_done(), 6);
    driver.assert_undoes_to(&text);
}

#[test]
fn a_wire_is_listed_at_its_target_too_and_can_be_changed_and_removed_there() {
    let (mut driver, _project, text) = wired();
    press_in_view(&mut driver, "Go to timer");
    assert_eq!(driver.selected(), [4]);
    press_in_view(&mut driver, "Wire trigger enter to start");
    enter_in(&mut driver, "Wire delay", "3");
    assert_eq!(wires(&driver, 3), ["enter start 4 after 3 s"]);
    press_in_view(&mut driver, "Remove the wire trigger enter to start");
    assert_eq!(wires(&driver, 3), [""; 0]);
    driver.assert_undoes_to(&text);
}

#[test]
fn the_eyedropper_leads_a_wire_elsewhere_and_adds_another() {
    let (mut driver, _project, text) = wired();
    press_in_view(&mut driver, "Choose the wire's target");
    click_on(&mut driver, WELL);
    press_in_view(&mut driver, "Add a wire");
    click_on(&mut driver, 4);
    assert_eq!(wires(&driver, 3), ["enter hide 1", "enter start 4"]);
    assert_eq!(driver.selected(), [3]);
    driver.assert_undoes_to(&text);
}

#[test]
fn the_eyedropper_sets_a_reference_which_leads_to_its_object_and_can_be_cleared() {
    let text = yard_with(&[&TRIGGER.replace("trigger", "teleport")]);
    let (mut driver, _project) = open(&text);
    driver.click("3 teleport");
    press_in_view(&mut driver, "Choose the object for To");
    driver.press(Key::Escape);
    assert_eq!((driver.selected(), driver.steps_done()), (vec![3], 0));

    press_in_view(&mut driver, "Choose the object for To");
    click_on(&mut driver, 3);
    click_on(&mut driver, WELL);
    press_in_view(&mut driver, "Go to well");
    assert_eq!((driver.selected(), driver.steps_done()), (vec![WELL], 1));
    driver.click("3 teleport");
    press_in_view(&mut driver, "Clear To");
    assert!(!driver.text().contains("To ="));
    driver.assert_undoes_to(&text);
}

#[test]
fn the_eyedropper_takes_a_shape_by_its_line_and_says_why_a_click_takes_nothing() {
    let project = editor_testing::Project::new(YARD);
    let guard = json!({"op": "add", "type": "figure", "at": [-8, -8]});
    edit(&project, &[guard, json!({"op": "add_route", "uid": "@beat", "points": [[-8, -8], [8, -8], [6, 5]]})]);
    let mut driver = Driver::open(&project.map);
    driver.click("3 figure");
    press_in_view(&mut driver, "Choose the object for Route");
    driver.click_at([0.0, 0.0, 0.0]);
    assert!(driver.shows("Nothing was chosen"));
    driver.click_at([-8.0, 1.3, -8.0]);
    assert!(driver.shows("Route must lead to another object") && driver.steps_done() == 0);

    driver.click_at([-6.0, 0.5, 2.0]);
    assert!(driver.shows("Route must lead to a route or a marker") && driver.steps_done() == 0);

    // The guard stands on the first point, and a rock on the last.
    for on_the_line in [[-8.0, 0.0, -8.0], [3.0, 0.0, -8.0], [6.0, 0.0, 5.0]] {
        driver.click_at(on_the_line);
        assert!(driver.text().contains("Route = @beat;") && driver.selected() == [3], "{on_the_line:?}");
        press_in_view(&mut driver, "Clear Route");
        press_in_view(&mut driver, "Choose the object for Route");
    }
}

#[test]
fn a_row_of_a_list_answers_the_eyedropper_and_the_selection_stays() {
    let (mut driver, _project, text) = wired();
    press_in_view(&mut driver, "Choose the wire's target");
    driver.click("1 well");
    driver.show_tab("Outliner");
    press_in_view(&mut driver, "Add a wire");
    driver.fill("Search by name, type or prefab", "timer");
    driver.click("timer in the outliner");
    assert_eq!(wires(&driver, 3), ["enter hide 1", "enter start 4"]);
    assert_eq!(driver.selected(), [3]);
    driver.click("timer in the outliner");
    assert_eq!(driver.selected(), [4]);
    driver.assert_undoes_to(&text);
}

#[test]
fn a_named_model_is_headed_by_its_name_which_is_its_first_property() {
    let (mut driver, _project) = yard();
    driver.click("1 well");
    driver.press(Key::F2);
    driver.enter("Old spring");
    assert!(driver.harness.query_by_label("Old spring").is_some() && driver.shows("well, index 1"));
    assert!(driver.middle_of("Name value").y < driver.middle_of("Tint colour").y);
}

#[test]
fn long_text_wraps_in_its_field_and_stays_one_line_in_the_map() {
    let words = "The ferry leaves at dawn, and whoever has not paid the toll by then must swim.";
    let (mut driver, _project) = open(&yard_with(&[&TIMER.replace("timer", "message"), TRIGGER]));
    driver.click("4 trigger");
    press_in_view(&mut driver, "Add a wire");
    click_on(&mut driver, 3);
    for (row, field) in [("4 trigger", "Wire value"), ("3 message", "Text value")] {
        driver.click(row);
        driver.scroll_to(field);
        let empty = driver.harness.get_by_label(field).rect();
        driver.click(field);
        driver.harness.event(Event::Paste(words.replace(", ", ",\n")));
        driver.settle();
        let full = driver.harness.get_by_label(field).rect();
        assert!(full.height() > 2.0 * empty.height() && full.width() <= empty.width(), "{empty} {full}");
        driver.press(Key::Enter);
    }
    assert_eq!(driver.text().matches(words).count(), 2);
}

#[test]
fn far_arrows_are_left_out_unless_they_are_the_selections() {
    let (mut driver, _project, _) = wired();
    let shown = |driver: &Driver, distance: f64, hides_wires| {
        let camera = Camera::looking_at(DVec3::ONE * distance, DVec3::ZERO);
        let options = ToolOptions { hides_wires, ..ToolOptions::default() };
        let projection = Projection { camera, size: DVec2::splat(500.0) };
        let context = ToolContext { document: driver.document(), projection, time: 0.0, options: &options };
        arrows::to_show(&context).iter().map(|arrow| arrow.is_selected).collect::<Vec<_>>()
    };
    assert_eq!([shown(&driver, 20.0, false), shown(&driver, 2000.0, true)], [[true], [true]]);
    driver.press(Key::Escape);
    assert_eq!(shown(&driver, 20.0, false), [false]);
    assert!(shown(&driver, 2000.0, false).is_empty() && shown(&driver, 20.0, true).is_empty());
    driver.click("4 timer");
    driver.press(Key::Delete);
    driver.settle();
    assert!(shown(&driver, 20.0, false).is_empty());
}

#[test]
fn a_routes_point_takes_a_wait_and_the_route_is_picked_by_its_icon() {
    let (mut driver, _project) = yard();
    driver.press(Key::D);
    driver.click("Route mode");
    driver.click_at([-8.0, 0.0, -8.0]);
    driver.click_at([8.0, 0.0, -8.0]);
    driver.press(Key::Enter);
    driver.settle();
    driver.click_at([8.0, 0.0, -8.0]);
    assert!(driver.shows("from the world's origin") && driver.shows("from the zone's centre"));
    enter_in(&mut driver, "Wait", "4");
    assert_eq!(driver.document().selected_shapes()[0].points[1].wait, 4.0);

    driver.press(Key::Q);
    driver.click("1 well");
    driver.click_at([-8.0, 0.0, -8.0]);
    assert_eq!(driver.selected(), [3]);
}

#[test]
fn the_type_form_declares_events_actions_and_a_property_that_is_an_object() {
    let (mut driver, _project) = with_own_types(YARD);
    driver.right_click(driver.middle_of("Place well"));
    driver.click("Edit the type…");
    driver.scroll_to("Type's events");
    driver.fill("Type's events", "drawn, ran dry");
    driver.fill("Type's actions", "fill");
    driver.click("Apply");
    assert!(driver.shows("must be one plain word"));
    driver.fill("Type's events", "drawn, dried");
    press_in_view(&mut driver, "Add a property");
    driver.scroll_to("Name of property 1");
    driver.fill("Name of property 1", "Spring");
    driver.choose("Kind of property 1", "object");
    driver.click("Apply");

    let well = &driver.document().level().project.types[0];
    assert_eq!((well.events.join(" "), well.actions.join(" ")), ("drawn dried".into(), "fill".into()));
    assert_eq!(well.properties[0].kind, PropertyKind::Object);
    driver.click("1 well");
    assert!(driver.shows("Choose the object for Spring") && driver.shows("Add a wire"));
}
