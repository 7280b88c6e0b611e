use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use editor_testing::{ROCK, WELL, YARD, assert_near, on_slope, yard_with};
use eframe::egui::{Event, Key, Modifiers, Pos2, vec2};
use glam::DVec3;

use crate::support::driver::Driver;
use crate::support::window::{CTRL, SHIFT, open, yard};

const MIDDLE: [f64; 3] = [0.0, 0.0, 3.5];

/// Seen from above, clockwise from between two axes.
fn turn_by_ring(driver: &mut Driver, pivot: [f64; 3], radians: f64) {
    let on_ring = |angle: f64| driver.on_gizmo(pivot, DVec3::new(angle.sin(), 0.0, angle.cos()), 85.0);
    driver.drag(on_ring(FRAC_PI_4), on_ring(FRAC_PI_4 + radians));
}

#[test]
fn dragging_an_object_slides_it_and_keeps_its_height_above_the_ground() {
    let text = on_slope(YARD);
    let (mut driver, _project) = open(&text);
    driver.drag(driver.on_screen([6.0, 2.9, 5.0]), driver.on_screen([-2.0, 0.9, -4.0]));
    let rock = driver.transform(2);
    assert!(
        rock.pos.distance([-2.0, 0.5, -4.0].into()) < 1.0 && (rock.pos.y - rock.pos.x / 4.0 - 1.0).abs() < 0.002,
        "{rock:?}"
    );
    assert!(driver.text().contains("Rotate = 0; 3.1416; 0;\n    Scale = -2; 2; 2;") && driver.steps_done() == 1);
    driver.assert_undoes_to(&text);
}

#[test]
fn a_key_confines_a_drag_to_an_axis_and_ctrl_inverts_snapping() {
    let (mut driver, _project) = yard();
    driver.press(Key::Num7);
    let slide = |driver: &mut Driver, key, held| {
        let to = driver.on_screen([-2.6, 0.0, -3.3]);
        driver.start_drag(driver.on_screen(WELL) - vec2(12.0, -12.0), to - vec2(12.0, -12.0));
        driver.press(key);
        driver.hold(held);
        driver.release(to - vec2(12.0, -12.0));
        driver.hold(Modifiers::NONE);
        let pos = driver.transform(1).pos;
        driver.assert_undoes_to(YARD);
        pos
    };
    assert_near(slide(&mut driver, Key::X, Modifiers::NONE), [-2.6, 0.0, 2.0]);
    assert_eq!(slide(&mut driver, Key::Z, CTRL), [-6.0, 0.0, -3.0].into());
    driver.press(Key::S);
    assert_eq!(slide(&mut driver, Key::X, Modifiers::NONE), [-3.0, 0.0, 2.0].into());
    assert_near(slide(&mut driver, Key::X, CTRL), [-2.6, 0.0, 2.0]);
}

#[test]
fn a_group_turns_and_scales_about_its_middle_or_each_about_its_own_origin() {
    let (mut driver, _project) = yard();
    for key in [Key::Num7, Key::S, Key::E] {
        driver.press(key);
    }
    driver.press_with(CTRL, Key::A);
    turn_by_ring(&mut driver, MIDDLE, 1.5);
    assert_eq!((driver.transform(1).pos, driver.transform(2).pos), ([-1.5, 0.0, 9.5].into(), [1.5, 0.0, -2.5].into()));
    assert!(driver.text().contains("Rotate = 0; 1.570796; 0;") && driver.text().contains("Rotate = 0; 4.712396; 0;"));
    driver.assert_undoes_to(YARD);

    driver.press(Key::R);
    driver.drag(driver.on_gizmo(MIDDLE, DVec3::X, 70.0), driver.on_gizmo(MIDDLE, DVec3::X, 105.0));
    assert_eq!((driver.transform(1).pos.x, driver.transform(2).scale), (-9.0, [-3.0, 2.0, 2.0].into()));
    driver.assert_undoes_to(YARD);

    for key in [Key::O, Key::E] {
        driver.press(key);
    }
    turn_by_ring(&mut driver, MIDDLE, -0.5);
    assert_eq!((driver.transform(1).pos, driver.transform(2).pos), (WELL.into(), ROCK.into()));
    assert_near(driver.transform(1).rotate, [0.0, -30_f64.to_radians(), 0.0]);
    driver.assert_undoes_to(YARD);
}

#[test]
fn a_turned_group_stays_on_the_ground_but_what_floated_keeps_its_height() {
    let (mut driver, _project) = open(&on_slope(YARD));
    driver.press_with(CTRL, Key::A);
    for _ in 0..6 {
        driver.press(Key::Period);
    }
    assert_near(driver.transform(1).pos, [-1.5, -0.375, 9.5]);
    assert_near(driver.transform(2).pos, [1.5, 2.5, -2.5]);
}

#[test]
fn local_axes_are_the_object_s_own() {
    let text = YARD.replace("// keep", "Rotate = 0; 0.6435; 0;");
    let (mut driver, _project) = open(&text);
    driver.click("1 well");
    for key in [Key::T, Key::S] {
        driver.press(key);
    }
    let own_x = DVec3::new(0.8, 0.0, -0.6);
    let grip = driver.on_gizmo(WELL, own_x, 55.0);
    driver.drag(grip, driver.on_gizmo(WELL, own_x, 150.0));
    let moved = driver.transform(1).pos - DVec3::from(WELL);
    assert!(moved.length() > 1.5);
    assert_near(moved, (own_x * moved.length().round()).into());
    driver.assert_undoes_to(&text);

    for key in [Key::E, Key::Num7] {
        driver.press(key);
    }
    let from = driver.on_gizmo(WELL, DVec3::X, 85.0);
    let to = driver.on_gizmo(WELL, DVec3::NEG_Z, 85.0);
    driver.start_drag(from, to);
    driver.press(Key::X);
    driver.release(to);
    assert_near(driver.transform(1).rotate, [FRAC_PI_2, 0.6435, 0.0]);
}

#[test]
fn a_release_outside_the_window_ends_a_drag_as_one_step() {
    let (mut driver, _project) = yard();
    driver.click("1 well");
    driver.start_drag(driver.on_gizmo(WELL, DVec3::Y, 55.0), driver.on_gizmo(WELL, DVec3::Y, 90.0));
    driver.harness.event(Event::PointerGone);
    driver.release(Pos2::new(500.0, -40.0));
    assert!(driver.transform(1).pos.y > 1.0 && driver.steps_done() == 1);
    driver.assert_undoes_to(YARD);
}

#[test]
fn a_hundredth_is_nudged_exactly_far_from_the_origin_and_a_held_key_is_one_step() {
    let text = YARD.replace("Pos = 0; 0; 0;", "Pos = 100000; 0; 100000;");
    let (mut driver, _project) = open(&text);
    driver.click("1 well");
    driver.press_with(Modifiers::ALT, Key::ArrowRight);
    driver.press_with(SHIFT, Key::ArrowUp);
    assert_eq!(driver.text(), text.replace("-6.00; 0.00; 2.00", "-5.99; 0.00; 3"));
    driver.hold(CTRL);
    for _ in 0..3 {
        driver.harness.event(Event::Key {
            key: Key::ArrowUp,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: CTRL,
        });
    }
    driver.harness.key_up(Key::ArrowUp);
    driver.hold(Modifiers::NONE);
    assert_eq!((driver.transform(1).pos.y, driver.steps_done()), (0.3, 3));

    let pivot = [99_994.01, 0.3, 100_003.0];
    driver.drag(driver.on_gizmo(pivot, DVec3::X, 50.0), driver.on_gizmo(pivot, DVec3::X, 90.0));
    assert!(driver.transform(1).pos.x > -5.0 && driver.text().contains("; 0.3; 3; // keep"));
    driver.assert_undoes_to(&text);
}

#[test]
fn objects_drop_by_their_origins_and_lean_with_the_slope() {
    let text = on_slope(&yard_with(&[("rock", [2.0, -4.0, 0.0])]));
    let (mut driver, _project) = open(&text);
    driver.press_with(CTRL, Key::A);
    driver.press(Key::End);
    assert_eq!(driver.text(), text.replace("6; 2.5; 5", "6; 1.5; 5").replace("2; -4; 0", "2; 0.5; 0"));
    driver.press_with(SHIFT, Key::End);
    for index in 1..=3 {
        let up = driver.document().level().project.rotation_order.rotation(driver.transform(index).rotate) * DVec3::Y;
        assert_near(up, DVec3::new(-1.0, 4.0, 0.0).normalize().into());
    }
    assert_eq!(driver.transform(2).scale, [-2.0, 2.0, 2.0].into());
    driver.assert_undoes_to(&text);
}

#[test]
fn objects_are_aligned_and_distributed() {
    let text = yard_with(&[("rock", [-4.0, 0.0, 9.0]), ("rock", [-5.0, 0.0, -1.0])]);
    let (mut driver, _project) = open(&text);
    let places = |driver: &Driver| [1, 2, 3, 4].map(|index| driver.transform(index).pos).map(|pos| (pos.x, pos.z));
    driver.press_with(CTRL, Key::A);
    driver.menu(&["Arrange", "Distribute", "Distribute along X"]);
    assert_eq!(places(&driver), [(-6.0, 2.0), (6.0, 5.0), (2.0, 9.0), (-2.0, -1.0)]);
    driver.menu(&["Arrange", "Distribute", "Distribute between the ends"]);
    assert_eq!(places(&driver), [(-6.0, 2.0), (6.0, 5.0), (2.0, 4.0), (-2.0, 3.0)]);
    driver.menu(&["Arrange", "Align", "Align Z to the middle"]);
    assert_eq!(places(&driver), [(-6.0, 3.5), (6.0, 3.5), (2.0, 3.5), (-2.0, 3.5)]);
    driver.assert_undoes_to(&text);
}

#[test]
fn fields_take_commas_arithmetic_and_changes_to_each_object_s_own_value() {
    let (mut driver, _project) = yard();
    driver.press_with(CTRL, Key::A);
    for (field, text) in
        [("Position X", "+=0.2"), ("Position Y", "1,5"), ("Position Z", "(1+2)*3/4"), ("Whole scale", "*= 2")]
    {
        driver.click(field);
        driver.enter(text);
    }
    assert_eq!([1, 2].map(|index| driver.transform(index).pos), [[-5.8, 1.5, 2.25].into(), [6.2, 1.5, 2.25].into()]);
    assert_eq!([1, 2].map(|index| driver.transform(index).scale), [[2.0; 3].into(), [-4.0, 4.0, 4.0].into()]);
    driver.click("Rotation X");
    driver.enter("90/4");
    assert_eq!(driver.text().matches("Rotate = 0.392699; ").count(), 2);
    for nonsense in ["1/0", "/=0", "two", "+=", "(("] {
        driver.click("Position X");
        driver.enter(nonsense);
        assert!(driver.shows(&format!("“{nonsense}” is not a number")) && driver.steps_done() == 5, "{nonsense}");
    }
    driver.assert_undoes_to(YARD);
}

#[test]
fn one_value_of_a_shared_property_is_set_and_the_mixed_one_left() {
    let text = YARD.replace("// keep", "Loot = coin; 1;").replace("-2; 2; 2;", "-2; 2; 2; Loot = gem; 1;");
    let (mut driver, _project) = open(&text);
    driver.press_with(CTRL, Key::A);
    driver.click("Loot 1");
    driver.press(Key::Tab);
    driver.enter("7");
    assert_eq!(driver.text(), text.replace("coin; 1", "coin; 7").replace("gem; 1", "gem; 7"));
}

#[test]
fn an_axis_key_confines_a_drag_while_ctrl_is_held_for_snapping() {
    let (mut driver, _project) = yard();
    driver.press(Key::Num7);
    let to = driver.on_screen([-2.9, 0.0, -3.3]);
    driver.start_drag(driver.on_screen([-6.3, 0.0, 1.7]), to);
    driver.hold(CTRL);
    driver.harness.event(Event::Cut);
    driver.release(to);
    assert_eq!(driver.text(), YARD.replace("-6.00", "-3"));
}

#[test]
fn a_crowd_on_one_side_does_not_draw_the_pivot_and_a_turn_back_undoes_a_turn() {
    let crowd = [("rock", [5.0, 0.0, 4.0]), ("rock", [4.0, 0.0, 5.0]), ("rock", [5.0, 0.0, 6.0])];
    let (mut driver, _project) = open(&yard_with(&crowd));
    driver.press_with(CTRL, Key::A);
    for _ in 0..12 {
        driver.press(Key::Period);
    }
    assert_near(driver.transform(1).pos, ROCK);
    for _ in 0..12 {
        driver.press(Key::Comma);
    }
    assert_near(driver.transform(1).pos, WELL);
}
