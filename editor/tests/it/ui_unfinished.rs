//! Work that is on screen but is no step yet: a drag, a stroke, a path, or text in the Source panel.

use editor_testing::ground::height;
use editor_testing::{Project, ROCK, YARD, text_of};
use eframe::egui::{self, Event, Key, vec2};
use egui_kittest::kittest::Queryable;

use crate::support::driver::Driver;
use crate::support::window::{CTRL, autosave_count, launch, source_text, type_in_source, yard};

const CORNERS: [[f64; 3]; 4] = [[-8.0, 0.0, -8.0], [0.0, 0.0, -8.0], [0.0, 0.0, -2.0], [8.0, 0.0, -2.0]];

fn draw_a_path(driver: &mut Driver) {
    driver.press(Key::V);
    for at in CORNERS {
        driver.click_at(at);
    }
    driver.move_to(driver.on_screen([8.0, 0.0, 8.0]));
}

/// The map once Enter has finished that path.
fn with_the_path() -> String {
    let (mut driver, _project) = yard();
    draw_a_path(&mut driver);
    driver.press(Key::Enter);
    assert!(driver.text().contains("[fence"));
    driver.text()
}

/// The yard in a code page that has no Greek.
fn russian_yard() -> Project {
    let project = Project::new("");
    project.write("yard.map", encoding_rs::WINDOWS_1251.encode(&YARD.replace("The yard", "Это наш большой двор")).0);
    project
}

#[test]
fn saving_finishes_a_path_at_its_last_corner_and_so_do_quitting_and_changing_the_tool() {
    let wanted = with_the_path();
    let endings: [fn(&mut Driver); 3] = [
        |driver| driver.press_with(CTRL, Key::S),
        |driver| {
            driver.press_with(CTRL, Key::Q);
            driver.click("Save");
        },
        |driver| {
            driver.press(Key::B);
            driver.press_with(CTRL, Key::S);
        },
    ];
    for ending in endings {
        let (mut driver, project) = yard();
        draw_a_path(&mut driver);
        ending(&mut driver);
        assert_eq!((project.text(), driver.steps_done()), (wanted.clone(), 1));
    }
}

#[test]
fn saving_in_the_middle_of_a_stroke_keeps_it() {
    let (mut driver, project) = yard();
    driver.press(Key::B);
    let to = driver.on_screen([2.0, 0.0, -6.0]);
    driver.start_drag(driver.on_screen([0.0, 0.0, -6.0]), to);
    let shown = height(driver.document().shown(), [1.0, -6.0]);
    driver.press_with(CTRL, Key::S);
    assert!(shown > 0.01 && height(&project.level(), [1.0, -6.0]) >= shown);
    driver.release(to);
    assert_eq!((driver.steps_done(), driver.document().has_unsaved_work()), (1, false));
}

#[test]
fn saving_in_the_middle_of_a_drag_keeps_it_as_shown() {
    let drags: [fn(&Driver) -> [egui::Pos2; 2]; 2] = [
        |driver| [driver.on_screen([ROCK[0], 0.3, ROCK[2]]), driver.on_screen([2.0, 0.3, -4.0])],
        |driver| [-8.0, 40.0].map(|by| driver.harness.get_by_label("Position X").rect().left_center() + vec2(by, 0.0)),
    ];
    for (index, drag) in drags.into_iter().enumerate() {
        let (mut driver, project) = yard();
        if index > 0 {
            driver.click("2 rock");
        }
        let [from, to] = drag(&driver);
        driver.start_drag(from, to);
        let shown = text_of(driver.document().shown());
        let save = Event::Key { key: Key::S, physical_key: None, pressed: true, repeat: false, modifiers: CTRL };
        driver.harness.event(save);
        driver.settle();
        driver.release(to + vec2(30.0, 0.0));
        assert!(shown != YARD && project.text() == shown && driver.text() == shown, "{index}");
    }
}

#[test]
fn a_path_that_is_half_drawn_is_recovered() {
    let project = Project::new(YARD);
    let mut driver = launch(Some(&project.map), &project);
    draw_a_path(&mut driver);
    drop(driver);
    let mut driver = launch(None, &project);
    driver.click("Recover");
    assert_eq!(driver.text(), with_the_path());
}

#[test]
fn typed_text_is_recovered_and_merged_with_what_changed_since() {
    let project = Project::new(YARD);
    let mut driver = launch(Some(&project.map), &project);
    type_in_source(&mut driver, "6; 0; 5", "7; 0; 5");
    driver.wait_until(|_| autosave_count(&project) == 1);
    assert_eq!(driver.text(), YARD);
    drop(driver);
    let theirs = YARD.replace("-6.00", "-7");
    project.write("yard.map", &theirs);
    let mut driver = launch(None, &project);
    driver.click("Recover");
    assert_eq!(driver.text(), theirs.replace("6; 0; 5", "7; 0; 5"));
}

#[test]
fn text_that_the_map_refuses_outlasts_other_edits_a_save_and_a_crash() {
    let project = russian_yard();
    let mut driver = launch(Some(&project.map), &project);
    type_in_source(&mut driver, "// keep", "// λ well");
    driver.click("2 rock");
    driver.press(Key::Delete);
    driver.press_with(CTRL, Key::S);
    assert!(driver.shows("without the Source panel's text") && source_text(&driver).contains("λ well"));
    driver.press_with(CTRL, Key::Q);
    driver.click("Cancel");
    drop(driver);

    let mut driver = launch(None, &project);
    driver.click("Recover");
    assert!(driver.shows("This text is not in the map") && source_text(&driver).contains("λ well"));
    driver.click("Revert");
    driver.wait_until(|_| autosave_count(&project) == 0);
}

#[test]
fn typed_text_follows_its_lines_when_other_edits_move_them() {
    let original = "    Pos = 6; 0; 5;\n".to_owned();
    let typed = "    Pos = 7; 0; 5;\n".to_owned();
    let text = editor_edit::typed_text::TypedText { zone: Some(0), offset: 0, original, typed };
    let mut level = Project::new(YARD).level();
    text.command(&level.map).unwrap().plan(&level).unwrap().swap.apply(&mut level);
    assert_eq!(text_of(&level), YARD.replace("6; 0; 5", "7; 0; 5"));
    assert!(text.command(&level.map).is_err());
    let twice = Project::new(&YARD.replace("Pos = 0; 0; 24;", "Pos = 6; 0; 5;")).level();
    assert!(text.command(&twice.map).is_err());
}
