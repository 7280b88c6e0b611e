use editor_testing::pictures::differing;
use editor_testing::{Project, WELL, YARD, assert_near, on_slope, yard_with};
use eframe::egui::{Event, Key, Modifiers, vec2};
use glam::DVec3;

use crate::support::driver::Driver;
use crate::support::window::{CTRL, SHIFT, open, yard};

#[test]
fn a_ghost_follows_the_cursor_and_is_placed_as_it_was_turned() {
    let (mut driver, _project) = yard();
    driver.click("Place cottage");
    let without = driver.harness.render().unwrap();
    driver.move_to(driver.on_screen([2.0, 0.0, -5.0]));
    assert!(differing(&driver.harness.render().unwrap(), &without) > 5000 && driver.text() == YARD);
    for _ in 0..2 {
        driver.press(Key::Period);
    }
    driver.click_at([2.0, 0.0, -5.0]);
    let from = driver.on_screen([-8.0, 0.0, -8.0]);
    driver.drag(from, from - vec2(60.0, 0.0));
    assert_near(driver.transform(3).rotate, [0.0, 30_f64.to_radians(), 0.0]);
    assert_near(driver.transform(4).rotate, [0.0, 90_f64.to_radians(), 0.0]);
    assert_near(driver.transform(4).pos, [-8.0, 0.0, -8.0]);
    driver.assert_undoes_to(YARD);
}

#[test]
fn things_go_on_other_objects_or_with_their_origins_on_the_ground() {
    let (mut driver, _project) = open(&on_slope(YARD));
    driver.press(Key::Num7);
    driver.click("Place pine");
    driver.click_at([6.0, 0.0, 5.0]);
    assert!(driver.transform(3).pos.y > 3.0);
    driver.click("Place on top of objects button");
    driver.click_at([6.0, 0.0, 5.0]);
    assert_near(driver.transform(4).pos, [6.0, 1.5, 5.0]);
}

#[test]
fn random_yaw_and_scale_differ_each_time_and_keep_to_their_range() {
    let (mut driver, _project) = yard();
    for label in ["Place bush", "Place with a random yaw button", "Place with a random scale button"] {
        driver.click(label);
    }
    let placed = [0, 1, 2, 3].map(|rank| {
        driver.click_at([f64::from(rank) * 4.0 - 8.0, 0.0, -6.0]);
        driver.transform(3 + rank as usize)
    });
    assert!(
        placed
            .iter()
            .all(|transform| (0.8..=1.25).contains(&transform.scale.x)
                && transform.scale == DVec3::splat(transform.scale.x)),
        "{placed:?}"
    );
    assert!(
        placed.iter().any(|transform| transform.scale != placed[0].scale)
            && placed.iter().any(|transform| transform.rotate != placed[0].rotate)
    );
}

#[test]
fn a_drag_from_the_palette_places_one_and_a_drop_elsewhere_none() {
    let (mut driver, _project) = yard();
    driver.drag(driver.middle_of("Place oak"), driver.middle_of("1 well"));
    assert_eq!(driver.text(), YARD);
    driver.drag(driver.middle_of("Place oak"), driver.on_screen([3.0, 0.0, -5.0]));
    driver.click_at([-8.0, 0.0, -8.0]);
    assert_eq!(driver.text().matches("[oak\\]").count(), 1);
    assert_near(driver.transform(3).pos, [3.0, 0.0, -5.0]);
}

#[test]
fn a_duplicate_is_repeated_into_a_row_that_follows_the_ground() {
    let text = on_slope(YARD);
    let (mut driver, _project) = open(&text);
    driver.click("1 well");
    driver.press_with(CTRL, Key::D);
    assert_eq!(driver.text().matches("-6.00; -1.5; 2.00; // keep").count(), 2);
    driver.press_with(CTRL, Key::R);
    assert!(driver.shows("there is no step to repeat"));
    for _ in 0..2 {
        driver.press_with(SHIFT, Key::ArrowRight);
    }
    driver.press(Key::End);
    for _ in 0..2 {
        driver.press_with(CTRL, Key::R);
    }
    driver.press_with(CTRL, Key::Z);
    driver.press_with(CTRL | SHIFT, Key::R);
    driver.enter("3");
    let row = [1, 3, 4, 5, 6, 7].map(|index| driver.transform(index).pos);
    assert_eq!(row, [-6.0, -4.0, -2.0, 0.0, 2.0, 4.0].map(|x| DVec3::new(x, x / 4.0, 2.0)));
    driver.assert_undoes_to(&text);
}

#[test]
fn shift_drags_a_copy_in_one_step_and_its_row_crosses_into_the_next_zone() {
    let (mut driver, _project) = yard();
    for key in [Key::Num7, Key::S] {
        driver.press(key);
    }
    driver.click("1 well");
    let grip = driver.on_gizmo(WELL, DVec3::Z, 60.0);
    driver.hold(SHIFT);
    driver.drag(grip, grip + (driver.on_screen([-6.0, 0.0, 8.0]) - driver.on_screen(WELL)));
    driver.hold(Modifiers::NONE);
    assert_eq!((driver.transform(1).pos.z, driver.transform(3).pos.z, driver.steps_done()), (2.0, 8.0, 1));
    driver.press_with(CTRL, Key::R);
    assert!(driver.text().ends_with("    Pos = -6.00; 0.00; -10; // keep\n  [\\well]\n[\\zone 1]\n"));
    driver.assert_undoes_to(YARD);
}

#[test]
fn replacing_the_type_changes_only_the_tags_and_declares_the_model() {
    let (mut driver, _project) = yard();
    driver.press_with(CTRL, Key::A);
    driver.press_with(SHIFT, Key::R);
    driver.enter("lamp");
    let expected = (["[well", "\\well]", "[rock", "\\rock]"].iter())
        .fold(YARD.to_owned(), |text, tag| text.replace(tag, &tag.replace("well", "lamp").replace("rock", "lamp")))
        .replace("  [\\zoneobjects]", "    mesh lamp 'Models\\lamp.glb';\n  [\\zoneobjects]");
    assert_eq!(driver.text(), expected);
    driver.assert_undoes_to(YARD);
}

#[test]
fn the_clipboard_carries_map_text_to_another_map_in_that_map_s_style() {
    let (mut driver, _project) = open(&on_slope(YARD));
    driver.press_with(CTRL, Key::A);
    let copied = driver.take_to_clipboard(Event::Cut);
    assert!(
        copied.contains("mesh rock 'Models\\rock.x';") && copied.contains("Pos = -6.00; -1.5; 2.00; // keep"),
        "{copied}"
    );
    assert!(!driver.text().contains("[rock"));

    let other = "[zone 4\\]\r\n\t[nanoterra\\]\r\n\t\tPos = 10,0; 1,5; 0,0; Size = 40; 40;\r\n\t[\\nanoterra]\r\n[\\zone 4]\r\n";
    let (mut driver, _project) = open(other);
    driver.paste_at([12.0, 1.5, 3.5], &copied);
    assert_near(driver.transform(1).pos, [-4.0, 0.0, 2.0]);
    assert_near(driver.transform(2).pos, [8.0, 1.0, 5.0]);
    assert!(driver.document().problems().all(|problem| problem.code == "floating"));
    driver.press_with(CTRL, Key::Z);

    driver.harness.input_mut().events.push(Event::Key {
        key: Key::V,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: CTRL | SHIFT,
    });
    driver.harness.step();
    let asked = &driver.harness.output().viewport_output[&eframe::egui::ViewportId::ROOT].commands;
    assert!(asked.contains(&eframe::egui::ViewportCommand::RequestPaste));
    driver.settle();
    driver.harness.event(Event::Paste(copied));
    driver.settle();
    let text = driver.text();
    assert!(
        text.contains("\t[well\\]\r\n\t  Pos = -16; -3; 2,00; // keep\r\n") && text.contains("Rotate = 0; 3,1416; 0;"),
        "{text}"
    );
    driver.assert_undoes_to(other);
}

#[test]
fn text_from_an_editor_is_pasted_and_other_text_changes_nothing() {
    let (mut driver, _project) = yard();
    for (text, said) in [
        ("Dear diary", "holds no objects"),
        ("[pine\\]\nPos = 1, 2, 3;\n[\\pine]", "line 2: “Pos = 1, 2, 3;” has commas"),
    ] {
        driver.paste_at([0.0; 3], text);
        assert!(driver.shows(said) && driver.text() == YARD, "{text}");
    }
    driver.paste_at([2.0, 0.0, -6.0], "[PINE\\] Pos = 70; 3; 1; [\\pine]\r\n[\\zone 3]");
    assert!(
        driver.text().contains("mesh pine 'Models\\pine.x';")
            && driver.text().contains("  [pine\\] Pos = 2; 0; -6; [\\pine]\n")
    );
    driver.paste_at([-2.0, 0.0, -6.0], YARD);
    assert_eq!(driver.selected(), [4, 5], "a whole map gives its objects, and no terrain");
    driver.assert_undoes_to(YARD);
}

#[test]
fn a_prefab_of_loose_objects_gives_ordinary_objects() {
    let project = Project::new(&yard_with(&[("rock", [-4.0, 0.0, 2.0])]));
    let mut driver = Driver::open(&project.map);
    driver.click("2 rock");
    driver.press_with(CTRL, Key::I);
    project.write("Prefabs/Колодец.prefab", driver.take_to_clipboard(Event::Copy));
    driver.press_with(CTRL, Key::P);
    driver.enter("up/down");
    assert!(driver.shows("in a file's name"));

    project.write("Prefabs/bad.prefab", "[well\\]\n Pos = x; 0; 0;\n[\\well]");
    project.write("yard.map", on_slope(YARD));
    let mut driver = Driver::open(&project.map);
    driver.fill("Search types", "prefabs");
    driver.click("Place bad");
    assert!(driver.shows("bad.prefab: line 2: “x” is not a finite number"));
    driver.click("Place Колодец");
    driver.click_at([4.0, 1.0, -6.0]);
    assert_near(driver.transform(3).pos, [3.0, 0.75, -6.0]);
    assert_near(driver.transform(4).pos, [5.0, 1.25, -6.0]);
    assert_eq!((driver.steps_done(), driver.text().matches("//").count()), (1, 3));
}
