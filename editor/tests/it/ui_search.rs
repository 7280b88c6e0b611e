//! The command search finds all that the menus have, by its own words and by those of other editors.

use editor_testing::{Project, YARD};
use eframe::egui::{Event, Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::support::driver::Driver;
use crate::support::menus;
use crate::support::window::{CTRL, SHIFT, launch, move_the_rock, yard};

/// The rows that the open search lists for some words.
fn search(driver: &mut Driver, words: &str) -> Vec<String> {
    driver.press_with(CTRL, Key::A);
    driver.type_text(words);
    let labels = driver.harness.query_all_by_label_contains("Run ").filter_map(|row| row.accesskit_node().label());
    labels.filter_map(|label| Some(label.strip_prefix("Run ")?.to_owned())).collect()
}

#[test]
fn every_item_of_every_menu_is_found() {
    let project = Project::new(YARD);
    let mut driver = launch(Some(&project.map), &project);
    // These fill the menus of bookmarks and of earlier saves.
    move_the_rock(&mut driver, "3");
    driver.press_with(CTRL, Key::S);
    driver.press_with(CTRL, Key::B);
    let mut labels = Vec::new();
    menus::visit_all(&mut driver, |_, _, items| labels.extend(items));
    assert!(labels.len() > 180 && labels.iter().any(|label| label.ends_with("yard.map")), "{labels:?}");

    driver.press_with(CTRL | SHIFT, Key::P);
    // A bookmark's row ends in its key, and a save's in its age. A bookmark's buttons are no commands, nor is the search.
    let labels = labels.iter().filter_map(|label| label.trim_end_matches(" Ctrl+1").split(", saved").next());
    let labels = labels.filter(|label| !["Rename View 1", "Remove View 1", "Commands…"].contains(label));
    let missing: Vec<_> =
        labels.filter(|label| !search(&mut driver, label).iter().any(|row| row.contains(label))).collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn the_words_of_other_editors_find_a_command_among_the_first() {
    let (mut driver, _project) = yard();
    driver.click("1 well");
    driver.press_with(CTRL | SHIFT, Key::P);
    for (words, command) in [
        ("foliage", "Scatter"),
        ("focus", "Frame the selection or zone"),
        ("hierarchy", "Outliner"),
        ("content browser", "Palette"),
        ("details panel", "Inspector"),
        ("shortcuts", "Keys and mouse"),
        ("lod", "Show levels of detail"),
        ("autosave", "Recover unsaved work…"),
        ("import fbx", "Add a model or a zip…"),
        ("snap floor", "Drop onto what is below"),
        ("flatten", "Flatten brush"),
        ("cellar", "Hole brush"),
        ("river", "Draw a river"),
        ("time of day", "Environment: hour, sky and fog"),
        ("dusk", "Light it for dusk"),
        ("add lamp", "Place light"),
        ("measure", "Ruler"),
        ("terrain workspace", "Land workspace"),
    ] {
        let found = search(&mut driver, words);
        assert!(found.iter().take(3).any(|row| row == command), "{words}: {found:?}");
    }
}

#[test]
fn what_is_typed_within_one_slow_frame_goes_to_the_field_that_it_opens() {
    let (mut driver, _project) = yard();
    let key = |key, modifiers| {
        [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
    };
    let events = &mut driver.harness.input_mut().events;
    events.extend(key(Key::P, CTRL | SHIFT));
    events.push(Event::Text("top view".to_owned()));
    events.extend(key(Key::Enter, Modifiers::NONE));
    driver.settle();
    assert!(driver.editor().viewport().1.camera.orthographic.is_some());

    let pos = driver.middle_of("Grid step");
    driver.move_to(pos);
    let button = eframe::egui::PointerButton::Primary;
    let events = &mut driver.harness.input_mut().events;
    events.extend([true, false].map(|pressed| Event::PointerButton {
        pos,
        button,
        pressed,
        modifiers: Modifiers::NONE,
    }));
    events.extend(key(Key::A, CTRL));
    events.extend(key(Key::Num5, Modifiers::NONE));
    events.push(Event::Text("5".to_owned()));
    events.extend(key(Key::Enter, Modifiers::NONE));
    driver.settle();
    assert!(driver.selected().is_empty() && driver.editor().viewport().1.camera.orthographic.is_some());
    assert_eq!(driver.harness.get_by_label("Grid step").accesskit_node().numeric_value(), Some(5.0));
}
