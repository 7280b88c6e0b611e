//! Saving from the window and from `map-tool edit`.

use std::fs;
use std::path::Path;

use editor_testing::ground::{height, lim_texes};
use editor_testing::{Project, YARD, codes_in};
use eframe::egui::{Key, Modifiers};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Name;
use serde_json::json;

use crate::fixtures::saving::{ELSEWHERE, HILL, hills, hilly, opened};
use crate::fixtures::{open, sculpt};
use crate::support::window::{CTRL, choose_file, launch};

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n";

/// Raises the ground with `map-tool edit`.
fn raise_by_script(map: &Path, output: &Path, at: [f64; 2]) {
    let script = tempfile::NamedTempFile::new().unwrap();
    fs::write(&script, json!({"op": "raise", "points": [at], "radius": 3, "by": 2}).to_string()).unwrap();
    let mut tool = std::process::Command::new(env!("CARGO_BIN_EXE_map-tool"));
    let outcome = tool.arg("edit").args([map, script.path()]).arg("-o").arg(output).output().unwrap();
    assert!(outcome.status.success(), "{outcome:?}");
}

#[test]
fn ground_whose_file_was_deleted_is_unsaved_work_and_survives_a_crash() {
    let project = hilly(HILL);
    let mut driver = launch(Some(&project.map), &project);
    fs::remove_file(project.folder.path().join("0.png")).unwrap();
    driver.wait_until(|driver| driver.shows("0.png is gone"));
    drop(driver);
    let mut driver = launch(None, &project);
    driver.click("Recover");
    driver.press_with(CTRL, Key::S);
    assert_eq!(hills(&project.level()), [true, false]);
}

#[test]
fn an_image_that_cannot_be_read_is_asked_about_and_the_answer_covers_no_other_file() {
    for is_sculpted in [true, false] {
        let project = hilly(HILL);
        let mut driver = launch(Some(&project.map), &project);
        project.write("0.png", POINTER);
        if is_sculpted {
            driver.press(Key::B);
            driver.drag(driver.on_screen([-20.0, 0.0, -20.0]), driver.on_screen([-18.0, 0.0, -22.0]));
        }
        driver.press_with(CTRL, Key::S);
        assert!(driver.shows("0.png has changed on disk") && project.read("0.png") == POINTER);
        // A colleague saves while the question is open.
        project.write("yard.map", format!("// Hers\n{}", project.text()));
        driver.click("Overwrite");
        assert!(project.text().starts_with("// Hers") && !driver.document().has_unsaved_work());
        assert!(lim_texes(&project.level()) == lim_texes(driver.document().level()));
        assert_eq!(hills(&project.level()), [true, false]);
    }
}

#[test]
fn a_map_that_shares_the_ground_keeps_it_whatever_its_name_place_and_encoding() {
    let utf16 = |text: &str| [0xff, 0xfe].into_iter().chain(text.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    let names = ["a/b/c/d/e/f/deep.map", "level2.txt", "bare", ".old/yard.map", "wide.lvl", "inner/maps/own.map"];
    for (name, by_script) in names.into_iter().flat_map(|name| [(name, false), (name, true)]) {
        let project = hilly(HILL);
        let text: Vec<u8> = match name {
            "wide.lvl" => utf16(&project.text()),
            "inner/maps/own.map" => {
                project.write("inner/project.toml", "");
                project.text().replace("LimTex = ", "LimTex = ..\\").into()
            }
            _ => project.text().replace("LimTex", "LIMTEX").into(),
        };
        let other = project.write(name, text);
        if by_script {
            raise_by_script(&project.map, &project.map, ELSEWHERE);
        } else {
            let mut document = open(&project);
            sculpt(&mut document, ELSEWHERE);
            assert!(document.save_to(&project.map).unwrap()[0].contains("uses the same ground"), "{name}");
        }
        assert_eq!([hills(&project.level()), hills(&opened(&other))], [[true; 2], [true, false]], "{name}");
    }
}

#[test]
fn a_script_s_copy_in_another_project_keeps_its_ground() {
    let ours = hilly(HILL);
    let theirs = hilly(ELSEWHERE);
    let copy = theirs.folder.path().join("copy.map");
    let files_after_a_run = || {
        raise_by_script(&ours.map, &copy, [16.0, 16.0]);
        theirs.folder.path().read_dir().unwrap().count()
    };
    assert_eq!(files_after_a_run(), files_after_a_run(), "running it again makes no more images");
    let [copy, ours, theirs] = [&copy, &ours.map, &theirs.map].map(|map| opened(map));
    assert_eq!([&copy, &ours, &theirs].map(hills), [[true, false], [true, false], [false, true]]);
    assert_eq!([&copy, &ours, &theirs].map(|level| height(level, [16.0, 16.0]) > 1.0), [true, false, false]);
}

#[test]
fn save_as_with_the_assets_keeps_models_apart_from_the_other_project_s() {
    let ours = Project::new(YARD);
    let theirs = Project::new(YARD);
    let pine = fs::read(theirs.folder.path().join("Models/pine.x")).unwrap();
    theirs.write("Models/rock.x", &pine);
    let mut driver = launch(Some(&ours.map), &ours);
    driver.press_with(CTRL | Modifiers::SHIFT, Key::S);
    choose_file(&mut driver, &theirs.folder.path().join("copy.map"));
    driver.click("Copy them");
    let rock = |level: &Level| {
        let declared = level.map.declaration(level.map.zones()[0].id(), &Name::new("rock")).unwrap();
        fs::read(level.assets.locate(&declared.path).unwrap()).unwrap()
    };
    let copy = opened(&theirs.folder.path().join("copy.map"));
    assert!(rock(&copy) == rock(&ours.level()) && rock(driver.document().level()) == rock(&copy));
    assert!(rock(&theirs.level()) == pine && codes_in(&copy).is_empty() && !driver.document().has_unsaved_work());
}
