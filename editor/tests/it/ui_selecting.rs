use editor_testing::pictures::differing;
use editor_testing::{ROCK, WELL, YARD, yard_with};
use eframe::egui::{Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use engine_runtime::Play;
use engine_runtime::prelude::*;

use crate::support::driver::Driver;
use crate::support::window::{CTRL, SHIFT, open, yard};

const ON_WELL: [f64; 3] = [-6.0, 0.5, 2.0];

fn box_everything(driver: &mut Driver) {
    let rect = driver.editor().viewport().0;
    driver.drag(rect.left_top() + vec2(5.0, 5.0), rect.right_bottom() - vec2(5.0, 5.0));
}

#[test]
fn a_click_goes_by_triangles_and_a_second_click_reaches_what_is_behind() {
    let text = yard_with(&[("well", [-6.0, -6.0, 2.0])]);
    let (mut driver, _project) = open(&text);
    driver.press(Key::Num7);
    driver.click_at([6.0, 0.0, 5.0]);
    let corner = driver.document().selected_placed()[0].batch.bounds.max - 0.05;
    driver.click_at(corner.into());
    assert_eq!(driver.selected(), [0; 0], "the corner of the rock's box is not the rock");
    let reached = [(); 3].map(|()| {
        driver.click_at([-6.3, 0.0, 2.3]);
        driver.selected()
    });
    assert_eq!((reached, driver.text()), ([vec![1], vec![3], vec![1]], text));
}

#[test]
fn a_box_takes_objects_and_never_the_terrain() {
    let (mut driver, _project) = yard();
    let from = driver.on_screen(WELL) - vec2(70.0, -30.0);
    let to = driver.on_screen(WELL) + vec2(30.0, -60.0);
    driver.drag(from, to);
    assert_eq!(driver.selected(), [1]);
    driver.hold(SHIFT);
    driver.drag(driver.on_screen(ROCK) + vec2(70.0, 40.0), driver.on_screen(ROCK) - vec2(30.0, 30.0));
    driver.hold(Modifiers::NONE);
    assert_eq!(driver.selected(), [1, 2]);
    driver.press(Key::Escape);
    box_everything(&mut driver);
    assert_eq!((driver.selected(), driver.text()), (vec![1, 2], YARD.into()));
}

#[test]
fn all_the_type_and_the_inverse_are_a_key_away() {
    let (mut driver, _project) = open(&yard_with(&[("well", [0.0, 0.0, -8.0])]));
    driver.click_at(ON_WELL);
    driver.press_with(SHIFT, Key::A);
    assert_eq!(driver.selected(), [1, 3]);
    driver.press_with(CTRL, Key::I);
    assert_eq!(driver.selected(), [2]);
    driver.press_with(CTRL, Key::A);
    assert_eq!(driver.selected(), [1, 2, 3]);
    driver.click("well × 2");
    assert_eq!(driver.selected(), [1, 3]);
}

#[test]
fn what_is_hidden_is_not_drawn_or_caught_but_is_saved_and_played() {
    let text = yard_with(&[("well", [0.0, 0.0, -8.0])]);
    let (mut driver, _project) = open(&text);
    let at_first = driver.picture();
    driver.click_at(ON_WELL);
    driver.press(Key::H);
    let without_one = differing(&driver.picture(), &at_first);
    box_everything(&mut driver);
    assert!(without_one > 300 && driver.selected() == [2, 3], "{without_one}");
    driver.click("3 well");
    driver.press_with(SHIFT, Key::H);
    driver.press_with(CTRL, Key::A);
    assert_eq!(driver.selected(), [2]);
    driver.press(Key::F5);
    let drawn = |play: &Play| play.world().placed(1.0).map(|placed| placed.batch.instances.len()).sum::<usize>();
    assert_eq!(drawn(driver.editor().play().unwrap()), 3);
    driver.press(Key::F8);
    driver.press_with(Modifiers::ALT, Key::H);
    driver.press(Key::Escape);
    assert_eq!((differing(&driver.picture(), &at_first), driver.text(), driver.steps_done()), (0, text, 0));
}

#[test]
fn isolating_leaves_the_selection_or_its_types_and_whatever_is_placed_meanwhile() {
    let (mut driver, _project) = open(&yard_with(&[("well", [0.0, 0.0, -8.0])]));
    driver.click_at(ON_WELL);
    driver.press_with(SHIFT, Key::I);
    driver.press_with(CTRL, Key::A);
    assert_eq!(driver.selected(), [1, 3]);
    driver.click("1 well");
    driver.press(Key::I);
    driver.click("Place pine");
    driver.click_at([5.0, 0.0, -5.0]);
    driver.press_with(CTRL, Key::A);
    assert_eq!(driver.selected(), [1, 4]);
    driver.press(Key::I);
    driver.press_with(CTRL, Key::A);
    assert_eq!(driver.selected(), [1, 2, 3, 4]);
}

#[test]
fn a_locked_object_can_be_neither_caught_nor_changed() {
    let (mut driver, _project) = yard();
    driver.click_at(ON_WELL);
    driver.press_with(SHIFT, Key::L);
    driver.click_at(ON_WELL);
    box_everything(&mut driver);
    assert_eq!(driver.selected(), [2]);
    driver.click("1 well");
    for key in [Key::Delete, Key::ArrowLeft] {
        driver.press(key);
    }
    assert!(driver.text() == YARD && driver.shows("this well is locked"));
    driver.click("Unlock row 1");
    driver.press(Key::Delete);
    assert!(!driver.text().contains("[well"));
}

#[test]
fn rows_are_dragged_into_another_order_and_the_terrain_stays_first() {
    let text = yard_with(&[("well", [0.0, 0.0, -8.0])]);
    let (mut driver, _project) = open(&text);
    let order = |driver: &Driver| {
        driver.document().level().map.zones()[0].objects().map(|object| object.transform().pos.x).collect::<Vec<_>>()
    };
    driver.drag(driver.middle_of("2 rock"), driver.middle_of("0 nanoterra") - vec2(0.0, 8.0));
    assert_eq!(order(&driver), [0.0, 6.0, -6.0, 0.0]);
    driver.drag(driver.middle_of("0 nanoterra"), driver.middle_of("3 well"));
    assert_eq!(driver.steps_done(), 1);
    driver.right_click(driver.middle_of("1 rock"));
    driver.menu(&["Draw order", "List later"]);
    assert_eq!(driver.text(), text, "each went with its own lines and comment");

    driver.start_drag(driver.middle_of("1 well"), driver.middle_of("3 well") + vec2(0.0, 8.0));
    driver.press(Key::Escape);
    driver.release(driver.middle_of("3 well") + vec2(0.0, 8.0));
    assert_eq!(driver.steps_done(), 2);
    driver.assert_undoes_to(&text);
}

#[test]
fn the_list_is_searched_by_property_and_selects_by_range() {
    let (mut driver, _project) =
        open(&yard_with(&[("well", [0.0; 3]), ("rock", [1.0; 3])]).replace("// keep", "Owner = Анна;"));
    driver.click("2 rock");
    driver.harness.get_by_label("4 rock").click_modifiers(SHIFT);
    driver.harness.get_by_label("3 well").click_modifiers(CTRL);
    driver.settle();
    assert_eq!(driver.selected(), [2, 4]);
    driver.fill("Search by type, index or property", "анн");
    driver.click("Select them");
    assert_eq!(driver.selected(), [1]);
}

#[test]
fn a_right_click_opens_the_menu_for_what_is_under_it_and_a_look_around_does_not() {
    let (mut driver, _project) = yard();
    let at = driver.on_screen(ON_WELL);
    driver.right_click(at);
    driver.click("Delete item");
    assert!(!driver.text().contains("[well"));
    driver.button(at, PointerButton::Secondary, true);
    driver.button(at + vec2(3.0, 0.0), PointerButton::Secondary, false);
    driver.settle();
    assert!(!driver.shows("Delete item"));
    driver.assert_undoes_to(YARD);
}

#[test]
fn the_draw_list_stays_on_rows_that_are_new() {
    let rocks: Vec<_> = (0..60).map(|at| ("rock", [f64::from(at) / 8.0, 0.0, -4.0])).collect();
    let (mut driver, _project) = open(&yard_with(&rocks));
    driver.press_with(CTRL, Key::A);
    driver.press_with(CTRL, Key::D);
    driver.harness.run_steps(20);
    assert!(driver.shows("63 well") && driver.shows("65 rock"));
}
