use editor_testing::pictures::differing;
use editor_testing::{Project, ROCK, WELL, YARD};
use eframe::egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use glam::DVec3;

use crate::support::driver::Driver;
use crate::support::window::{CTRL, yard};

#[test]
fn open_place_drag_undo_redo_save_and_play() {
    let (mut driver, project) = yard();
    let at_first = driver.picture();
    driver.click("Place cottage");
    driver.click_at([3.0, 0.0, -5.0]);
    driver.press(Key::Escape);
    driver.press(Key::Escape);
    let placed = driver.picture();
    let is_roof = |pixel: &&image::Rgba<u8>| 2 * u32::from(pixel[0]) > 3 * u32::from(pixel[1]);
    assert!(placed.pixels().filter(is_roof).count() > at_first.pixels().filter(is_roof).count() + 2000);

    driver.click_at([-6.0, 0.5, 2.0]);
    driver.drag(driver.on_gizmo(WELL, DVec3::X, 50.0), driver.on_gizmo(WELL, DVec3::X, 110.0));
    let moved_to = driver.transform(1).pos.x;
    assert!((-5.0..-1.0).contains(&moved_to), "{moved_to}");
    for _ in 0..2 {
        driver.press_with(CTRL, Key::Z);
    }
    assert_eq!((driver.text(), differing(&driver.picture(), &at_first)), (YARD.into(), 0));
    driver.press_with(CTRL, Key::Y);
    driver.press_with(CTRL | Modifiers::SHIFT, Key::Z);

    let before_play = driver.picture();
    let projection = driver.editor().viewport().1;
    driver.press(Key::F5);
    driver.harness.key_down(Key::W);
    driver.harness.run_steps(35);
    assert_eq!(driver.editor().play().unwrap().zone().number(), Some(1));
    assert!(differing(&driver.picture(), &before_play) > 50_000);
    driver.harness.key_up(Key::W);
    driver.press(Key::F8);
    driver.menu(&["Play", "Clear the path walked"]);
    driver.click("The path that you walked is drawn");
    assert_eq!((differing(&driver.picture(), &before_play), driver.editor().viewport().1), (0, projection));

    assert_eq!(project.text(), YARD);
    driver.press_with(CTRL, Key::S);
    let expected = (YARD.replace("-6.00", &moved_to.to_string()))
        .replace("  [\\zoneobjects]", "    mesh cottage 'Models\\cottage.glb';\n  [\\zoneobjects]")
        .replace("[\\zone 0]", "  [cottage\\]\n    Pos = 3; 0; -5;\n  [\\cottage]\n[\\zone 0]");
    assert_eq!((project.text(), driver.document().has_unsaved_work()), (expected, false));
}

#[test]
fn the_rings_turn_the_way_of_the_pointer_and_a_mirrored_scale_keeps_its_sign() {
    let (mut driver, _project) = yard();
    driver.click("2 rock");
    driver.press(Key::E);
    // Two rings cross on each axis, so the drag starts beside one.
    let [from, to] =
        [[0.28, 0.0, -0.96], [0.0, 0.0, -1.0]].map(|direction| driver.on_gizmo(ROCK, direction.into(), 85.0));
    driver.drag(from, to);
    let turned = driver.transform(2);
    assert!((3.3..4.2).contains(&turned.rotate.y) && turned.rotate.with_y(0.0) == DVec3::ZERO, "{turned:?}");
    driver.press(Key::R);
    driver.drag(driver.on_gizmo(ROCK, DVec3::Y, 60.0), driver.on_gizmo(ROCK, DVec3::Y, 120.0));
    let scaled = driver.transform(2);
    assert!(
        scaled.scale.y > 3.0 && scaled.scale.with_y(2.0) == turned.scale && scaled.rotate == turned.rotate,
        "{scaled:?}"
    );
}

#[test]
fn escape_or_an_edit_in_mid_drag_only_cancels_the_drag() {
    let (mut driver, _project) = yard();
    driver.click("1 well");
    for (modifiers, key) in [(Modifiers::NONE, Key::Escape), (CTRL, Key::D), (Modifiers::NONE, Key::Delete)] {
        let to = driver.on_gizmo(WELL, DVec3::X, 110.0);
        driver.start_drag(driver.on_gizmo(WELL, DVec3::X, 50.0), to);
        assert_ne!(driver.document().shown().map.to_bytes(), YARD.as_bytes());
        driver.press_with(modifiers, key);
        driver.press(Key::Delete);
        driver.release(to);
        assert_eq!(
            (driver.document().shown().map.to_bytes(), driver.document().history().undo_label()),
            (YARD.into(), None)
        );
    }
}

#[test]
fn typed_text_goes_to_the_object_it_was_typed_for_and_reaches_a_save() {
    let (mut driver, project) = yard();
    driver.click("1 well");
    driver.click("Position X");
    for _ in 0..7 {
        driver.press(Key::Tab);
    }
    assert!(!driver.document().has_unsaved_work());
    driver.click("Position Z");
    driver.type_text("7,5");
    driver.click("2 rock");
    driver.click("Rotation Y");
    driver.type_text("90");
    driver.press_with(CTRL, Key::S);
    assert_eq!(project.text(), YARD.replace("2.00", "7.5").replace("3.1416", "1.570796"));
}

#[test]
fn setting_one_axis_of_several_objects_leaves_their_other_axes() {
    let (mut driver, _project) = yard();
    driver.click("1 well");
    driver.harness.get_by_label("2 rock").click_modifiers(Modifiers::SHIFT);
    driver.settle();
    driver.click("Position Y");
    driver.type_text("4");
    driver.press(Key::Enter);
    assert_eq!(driver.text(), YARD.replace("0.00", "4").replace("6; 0; 5", "6; 4; 5"));
}

#[test]
fn properties_are_added_changed_and_removed() {
    let (mut driver, _project) = yard();
    driver.click("1 well");
    driver.click("New property");
    driver.type_text("Motto");
    driver.press(Key::Enter);
    driver.click("Motto 1");
    driver.type_text("Ann's; well");
    driver.press(Key::Enter);
    assert_eq!(driver.text(), YARD.replace("// keep\n", "// keep\n    Motto = 'Ann''s; well';\n"));
    driver.click("Remove Motto");
    assert_eq!(driver.text(), YARD);
}

#[test]
fn keys_typed_in_a_filter_stay_in_the_filter() {
    let (mut driver, _project) = yard();
    driver.click("1 well");
    driver.click("Search by type, index or property");
    driver.type_text("ro");
    driver.press(Key::Delete);
    assert_eq!((driver.text(), driver.shows("1 well"), driver.shows("2 rock")), (YARD.into(), false, true));
    driver.press(Key::Escape);
    driver.press(Key::Delete);
    assert!(!driver.text().contains("[well"));
}

#[test]
fn the_draw_list_lays_out_only_the_rows_in_view() {
    let project = Project::new(&YARD.replace("[\\zone 0]", &("[post\\] [\\post]\n".repeat(3000) + "[\\zone 0]")));
    let rows = Driver::open(&project.map).harness.query_all_by_label_contains(" post").count();
    assert!((5..40).contains(&rows), "{rows}");
}

#[test]
fn the_zone_graph_makes_a_zone_current_and_a_double_click_flies_there() {
    let (mut driver, _project) = yard();
    driver.switch_to("Land");
    let eye = driver.editor().viewport().1.camera.eye;
    let tile = driver.harness.get_by_label("zone 1").rect().center();
    driver.click("zone 1");
    assert!(driver.shows("Zone 1") && driver.editor().viewport().1.camera.eye == eye);
    let click = |pressed| Event::PointerButton {
        pos: tile,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    driver.harness.run_steps(10);
    driver.harness.input_mut().events.extend([true, false, true, false].map(click));
    driver.harness.run_steps(10);
    assert!(driver.editor().viewport().1.camera.eye.abs_diff_eq(eye + DVec3::Z * 24.0, 1e-6));
}

#[test]
fn orbiting_keeps_the_point_under_the_cursor_and_flying_ends_with_the_focus() {
    let (mut driver, _project) = yard();
    let pivot = driver.on_screen([2.0, 0.0, -4.0]);
    let eye = |driver: &Driver| driver.editor().viewport().1.camera.eye;
    let at_first = eye(&driver);
    driver.button(pivot, PointerButton::Middle, true);
    driver.button(pivot + vec2(80.0, 20.0), PointerButton::Middle, false);
    assert!(eye(&driver).distance(at_first) > 5.0 && driver.on_screen([2.0, 0.0, -4.0]).distance(pivot) < 1.0);

    driver.button(pivot, PointerButton::Secondary, true);
    let before = eye(&driver);
    // The key in E's place, on a layout where it types something else.
    driver.harness.event(Event::Key {
        key: Key::Period,
        physical_key: Some(Key::E),
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    });
    driver.harness.event(Event::WindowFocused(false));
    driver.harness.step();
    let after = eye(&driver);
    driver.settle();
    assert!(after.y > before.y && eye(&driver) == after);
}

#[test]
fn an_idle_editor_draws_only_while_animations_play() {
    let project = Project::new(&YARD.replace("mesh well 'Models\\well.x'", "animmesh well 'Models\\windmill.x'"));
    let mut driver = Driver::open(&project.map);
    let frames_in_five_steps = |driver: &mut Driver| {
        let before = driver.editor().frames_drawn();
        driver.harness.run_steps(5);
        driver.editor().frames_drawn() - before
    };
    assert_eq!(frames_in_five_steps(&mut driver), 5);
    driver.menu(&["View", "Play animations"]);
    driver.picture();
    driver.harness.run_steps(10);
    assert_eq!((frames_in_five_steps(&mut driver), driver.harness.ctx.has_requested_repaint()), (0, false));
}

#[test]
fn no_two_actions_share_a_shortcut() {
    let shortcuts: Vec<_> = editor_ui::all_actions()
        .iter()
        .flat_map(|action| action.usual_shortcuts(eframe::egui::os::OperatingSystem::Nix))
        .collect();
    assert!(shortcuts.iter().enumerate().all(|(index, shortcut)| !shortcuts[..index].contains(shortcut)));
}

#[test]
fn a_press_in_the_viewport_takes_the_keyboard_from_a_field() {
    let (mut driver, _project) = yard();
    driver.click("1 well");
    driver.click("Position X");
    driver.button(driver.on_screen(ROCK), PointerButton::Secondary, true);
    driver.type_text("1");
    driver.press_with(CTRL, Key::S);
    assert_eq!(driver.text(), YARD);
}

#[test]
fn no_typed_property_is_lost_to_a_button_or_a_save() {
    let project = Project::new(&YARD.replace("// keep", "Loot = coin;").replace("0.00", "oops"));
    let mut driver = Driver::open(&project.map);
    driver.click("1 well");
    for (field, text) in
        [("Position Y", "0"), ("Loot 1", "gold"), ("Add a value to Loot", ""), ("New property", "Deep")]
    {
        driver.click(field);
        driver.type_text(text);
    }
    driver.press_with(CTRL, Key::S);
    assert_eq!(project.text(), YARD.replace("// keep", "Loot = gold; '';\n    Deep = '';").replace("0.00", "0"));
}

#[test]
fn a_shortcut_in_the_frame_that_leaves_a_field_is_not_lost() {
    let (mut driver, _project) = yard();
    driver.click("1 well");
    driver.fill("Position Z", "7");
    for (key, modifiers) in [(Key::Tab, Modifiers::NONE), (Key::Enter, Modifiers::NONE), (Key::D, CTRL)] {
        let tap =
            [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        driver.harness.input_mut().events.extend(tap);
    }
    driver.settle();
    assert_eq!((driver.transform(1).pos.z, driver.text().matches("[well").count()), (7.0, 2));
}

/// The harness panics at a letter that no font has.
#[test]
fn the_colour_picker_has_a_sign_for_its_button_that_copies() {
    let (mut driver, _project) = yard();
    driver.click("1 well");
    driver.scroll_to("Tint colour");
    driver.click("Tint colour");
    assert!(driver.shows("\u{1f4cb}"));
}
