use editor_testing::{YARD, codes_in, yard_with};
use eframe::egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use engine_level::prelude::*;

use crate::support::driver::Driver;
use crate::support::window::{CTRL, SHIFT, open, yard};

fn links(driver: &Driver) -> Vec<[i64; 4]> {
    driver.document().level().map.zones().iter().map(|zone| zone.terrain().unwrap().neighbors).collect()
}

#[test]
fn a_click_on_a_free_side_adds_a_zone_whose_ground_is_saved_with_the_map() {
    let (mut driver, project) = yard();
    driver.switch_to("Land");
    driver.click("right port of zone 0");
    assert_eq!(links(&driver), [[-1, 1, 2, -1], [-1, -1, -1, 0], [0, -1, -1, -1]]);
    assert!(driver.shows("Zone 2") && !project.folder.path().join("Terrain").exists());
    driver.harness.get_by_label("right port of zone 1").click_modifiers(SHIFT);
    driver.settle();
    assert_eq!(links(&driver)[3], [-1; 4], "a backdrop");
    driver.click("bottom port of zone 3");
    driver.command("link everything");
    assert_eq!(links(&driver)[3], [1, -1, -1, 2]);
    driver.press_with(CTRL, Key::S);
    assert_eq!(codes_in(&project.level()), [""; 0]);
    for _ in 0..4 {
        driver.press_with(CTRL, Key::Z);
    }
    assert_eq!(driver.text(), YARD);
}

#[test]
fn ports_are_dragged_to_link_around_the_world_and_off_to_unlink() {
    let (mut driver, _project) = yard();
    driver.switch_to("Land");
    driver.drag(driver.middle_of("top port of zone 1"), driver.middle_of("zone 0"));
    assert_eq!((links(&driver), driver.document().problems().count()), (vec![[-1, 1, -1, 1], [-1, 0, -1, 0]], 0));
    let port = driver.middle_of("top port of zone 1");
    driver.drag(port, port + vec2(100.0, 10.0));
    assert_eq!(driver.text(), YARD);
    driver.click("top port of zone 0");
    driver.click("Unlink");
    assert_eq!(links(&driver), [[-1; 4]; 2]);
    driver.assert_undoes_to(YARD);
}

#[test]
fn a_dragged_zone_snaps_and_its_links_follow_and_shift_duplicates_it() {
    let (mut driver, _project) = open(&YARD.replace("[\\zone 1]", "[rock\\] [\\rock]\n[\\zone 1]"));
    driver.switch_to("Land");
    let top = driver.middle_of("zone 1");
    let bottom = driver.middle_of("zone 0");
    driver.drag(top, bottom + vec2((bottom.y - top.y) * 0.8, 6.0));
    assert_eq!(
        (driver.document().level().map.zones()[1].centre(), links(&driver)),
        ([24.0, 0.0, 0.0].into(), vec![[-1, -1, 1, -1], [0, -1, -1, -1]])
    );
    let left = driver.middle_of("zone 0");
    let right = driver.middle_of("zone 1");
    driver.hold(SHIFT);
    driver.drag(right, right - vec2(0.0, (right.x - left.x) * 0.8));
    driver.hold(Modifiers::NONE);
    assert_eq!((links(&driver)[2], driver.text().matches("[rock\\]").count()), ([-1, -1, -1, 1], 3));
}

#[test]
fn the_menu_renumbers_and_deletes_a_zone_and_the_next_takes_over_its_models() {
    let text = YARD.replace("[\\zone 1]", "[rock\\] [\\rock]\n[\\zone 1]");
    let (mut driver, _project) = open(&text);
    driver.open_panel("Zone graph");
    driver.click("zone 1");
    assert!(driver.shows("Borrows from zone 0") && driver.shows("2 models"));
    driver.right_click(driver.middle_of("zone 1"));
    driver.click("Renumber the zone… item");
    assert!(driver.shows("a 2008 game ties terrains to zone numbers"));
    driver.enter("0");
    assert!(driver.shows("there is a zone 0 already"));
    driver.enter("7");
    driver.right_click(driver.middle_of("zone 0"));
    driver.click("Delete the zone item");
    assert!(
        driver.shows("2 objects in zone 7")
            && driver.text().contains("mesh rock")
            && driver.document().problems().count() == 0
    );
    driver.assert_undoes_to(&text);
}

#[test]
fn an_object_dragged_into_another_location_is_offered_its_own_model_as_a_new_type() {
    let other = "[zone 1\\] [zoneobjects\\] mesh well Models/barn.x; [\\zoneobjects]";
    let text = YARD.replace("[zone 1\\]", other).replace("[\\zone 1]", "[well\\] Pos = 9; 0; 9; [\\well] [\\zone 1]");
    let (mut driver, _project) = open(&text);
    driver.press_with(SHIFT, Key::F);
    driver.press(Key::Num7);
    driver.harness.run_steps(6);
    driver.drag(driver.on_screen([-6.3, 0.0, 2.3]), driver.on_screen([-6.3, 0.0, 13.5]));
    assert!(driver.shows("“well” is drawn with Models/barn.x in this location"));
    driver.click("Keep that model, as the type well2");
    assert!(driver.text().contains("mesh well2 'Models\\well.x';") && driver.text().matches("[well2\\]").count() == 1);
    driver.command("merge the location");
    driver.enter("location 1");
    assert_eq!(driver.document().level().map.locations().all().len(), 1);
    driver.assert_undoes_to(&text);
}

#[test]
fn a_problem_leads_to_its_object_and_is_fixed_waived_and_filtered() {
    let text = yard_with(&[
        ("rock", [0.0, 2.0, 0.0]),
        ("rock", [3.0, 4.0, 0.0]),
        ("rock", [5.0, 3.0, 0.0]),
        ("well", [0.0, -2.0, -5.0]),
    ]);
    let (mut driver, _project) = open(&text);
    let eye = driver.editor().viewport().1.camera.eye;
    assert!(!driver.shows("Search problems"), "warnings open no panel");
    driver.click("Show them");
    driver.click("Line 21: this rock is 2.00 above the ground");
    assert!(driver.selected() == [3] && driver.editor().viewport().1.camera.eye != eye);
    assert!(driver.harness.get_by_label("Map text").value().unwrap().contains("Pos = 0; 2; 0;"));
    driver.click("Other fixes");
    driver.click("Waive");
    driver.fill("Search problems", "above");
    assert!(!driver.shows("below the ground"));
    driver.click("Fix all floating");
    assert_eq!([3, 4, 5, 6].map(|index| driver.transform(index).pos.y), [2.0, 0.0, 0.0, -2.0]);
    driver.assert_undoes_to(&text);
}

#[test]
fn damaged_text_is_repaired_in_the_source_panel_keeping_its_line_ends() {
    let text = YARD.replace("6; 0; 5", "six; 0; 5").replace('\n', "\r\n");
    let (mut driver, project) = open(&text);
    driver.click("Line 16: `six` is not a finite number");
    let shown = driver.harness.get_by_label("Map text").value().unwrap();
    driver.harness.get_by_label("Map text").focus();
    driver.press_with(CTRL, Key::A);
    driver.harness.event(eframe::egui::Event::Paste(shown.replace("six; 0; 5;", "6; 0; 5;\n    Note = new;")));
    driver.press_with(CTRL, Key::S);
    assert_eq!(project.text(), YARD.replace("6; 0; 5;", "6; 0; 5;\n    Note = new;").replace('\n', "\r\n"));
    assert_eq!((driver.selected(), driver.document().problems().count(), driver.steps_done()), (vec![2], 0, 1));
}

#[test]
fn undo_in_the_source_panel_does_not_bring_back_another_zone_s_text() {
    let (mut driver, _project) = open(YARD);
    driver.press_with(CTRL, Key::U);
    driver.click("Map text");
    driver.harness.run_steps(15);
    driver.open_panel("Zone graph");
    driver.click("zone 1");
    driver.click("Map text");
    driver.press_with(CTRL, Key::Z);
    driver.click("zone 0");
    assert_eq!(driver.text(), YARD);
}
