//! The shape tool, through real events.

use editor_edit::shape::Shape;
use editor_testing::Project;
use editor_testing::ground::height;
use eframe::egui::{Key, Modifiers, Pos2};

use crate::support::driver::Driver;
use crate::support::window::{SHIFT, object_count, yard};

fn shape(driver: &Driver) -> Shape {
    driver.document().selected_shapes()[0].clone()
}

fn rounded_points(driver: &Driver) -> Vec<[f64; 2]> {
    shape(driver).points.iter().map(|point| point.at.round().to_array()).collect()
}

fn on_ground(driver: &Driver, [x, z]: [f64; 2]) -> Pos2 {
    driver.on_screen([x, height(driver.document().level(), [x, z]), z])
}

fn drawn(kind: &str, points: &[[f64; 2]]) -> (Driver, Project) {
    let (mut driver, project) = yard();
    driver.press(Key::D);
    driver.click(&format!("{kind} mode"));
    for [x, z] in points {
        driver.click_at([*x, 0.0, *z]);
    }
    driver.press(Key::Enter);
    driver.settle();
    (driver, project)
}

#[test]
fn points_are_clicked_dragged_inserted_and_deleted_each_in_one_step() {
    let (mut driver, project) = drawn("Line", &[[-10.0, -8.0], [0.0, -8.0], [10.0, -8.0]]);
    assert_eq!((object_count(&driver, "fence"), driver.steps_done()), (10, 1));

    let [from, to] = [[10.0, -8.0], [10.0, 2.0]].map(|at| on_ground(&driver, at));
    driver.start_drag(from, to);
    assert!(driver.document().shown().map.object_count() > driver.document().level().map.object_count());
    driver.release(to);
    driver.drag(on_ground(&driver, [-5.0, -8.0]), on_ground(&driver, [-4.0, -11.0]));
    assert_eq!(rounded_points(&driver), [[-10.0, -8.0], [-4.0, -11.0], [0.0, -8.0], [10.0, 2.0]]);
    driver.press(Key::Delete);
    driver.settle();
    driver.hold(SHIFT);
    driver.click_at([10.0, 0.0, 9.0]);
    driver.hold(Modifiers::NONE);
    driver.settle();
    assert_eq!(
        (rounded_points(&driver), driver.steps_done()),
        (vec![[-10.0, -8.0], [0.0, -8.0], [10.0, 2.0], [10.0, 9.0]], 5)
    );

    driver.start_drag(on_ground(&driver, [0.0, -8.0]), on_ground(&driver, [0.0, 6.0]));
    driver.press(Key::Escape);
    driver.release(to);
    assert_eq!(driver.steps_done(), 5);
    driver.assert_undoes_to(&project.text());
}

#[test]
fn a_road_is_widened_split_joined_styled_and_baked() {
    let (mut driver, _project) = drawn("Road", &[[-11.0, -6.0], [0.0, -6.0], [11.0, -6.0]]);
    assert!(driver.shows("road in the order"));
    driver.click_at([0.0, 0.0, -6.0]);
    driver.drag(on_ground(&driver, [0.0, -9.0]), on_ground(&driver, [0.0, -11.0]));
    driver.settle();
    assert_eq!(shape(&driver).points[1].width.map(f64::round), Some(10.0));
    driver.press_with(SHIFT, Key::D);
    driver.settle();
    assert!(driver.text().contains("sharp;"));

    driver.command("Split the shape");
    driver.settle();
    assert_eq!(object_count(&driver, "road"), 2);
    driver.drag(on_ground(&driver, [0.0, -6.0]), on_ground(&driver, [3.0, -6.0]));
    let mut halves = driver.document().shapes_in_order().iter();
    assert!(halves.all(|half| half.points.iter().any(|point| point.at.round().to_array() == [3.0, -6.0])));
    driver.hold(Modifiers::COMMAND);
    driver.click_at([-8.0, 0.0, -6.0]);
    driver.hold(Modifiers::NONE);
    driver.command("Join the two");
    driver.settle();
    assert_eq!((object_count(&driver, "road"), rounded_points(&driver).len()), (1, 3));

    driver.scroll_to("Grade");
    driver.fill("Grade", "7");
    driver.press(Key::Enter);
    driver.command("Save the shape's style");
    driver.enter("Lane");
    driver.settle();
    assert!(String::from_utf8_lossy(&driver.document().level().project.source).contains("grade = 7"));
    driver.command("Bake the shapes");
    driver.settle();
    assert_eq!(object_count(&driver, "road"), 0);
}

#[test]
fn the_outliner_lists_a_wood_and_not_its_trees_which_hide_with_it() {
    let (mut driver, _project) = drawn("Area", &[[-11.0, -11.0], [11.0, -11.0], [11.0, 11.0], [-11.0, 11.0]]);
    driver.show_tab("Outliner");
    assert!(
        object_count(&driver, "pine") > 0
            && driver.shows("area in the outliner")
            && !driver.shows("pine in the outliner")
    );
    driver.press(Key::H);
    let document = driver.document();
    let mut pines = document.level().map.zones()[0].objects().filter(|object| object.type_name().as_str() == "pine");
    assert!(pines.all(|pine| document.is_put_away(&pine)));
}

#[test]
fn a_yard_is_level_and_paved_with_nothing_planted() {
    let (mut driver, _project) = yard();
    driver.command("draw an area");
    driver.click("A yard");
    for [x, z] in [[-9.0, -9.0], [9.0, -9.0], [9.0, -2.0]] {
        driver.click_at([x, 0.0, z]);
    }
    driver.press(Key::Enter);
    let text = driver.text();
    assert!(text.contains("Texture = cobbles;") && text.contains("Flatten = ") && !text.contains("pine"), "{text}");
    assert!(driver.shows("Banks") && !driver.shows("Density"));
}
