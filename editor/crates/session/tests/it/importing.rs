//! Bringing models into a project, with the files that they name.

use std::fs;
use std::path::Path;

use editor_session::script::{Files, run_with};
use editor_testing::downloads::{BLUE, Downloads, RED, has_file};
use editor_testing::{Project, YARD, in_repository};
use engine_base::real_path::RealPath;
use engine_level::Level;
use engine_level::prelude::*;
use serde_json::{Value, json};

/// Saves the new types, and gives the warnings.
fn import_with(project: &Project, op: &Value) -> Result<Vec<String>, String> {
    let mut level = project.level();
    let done = run_with(&mut level, &op.to_string(), Files { folder: Path::new(""), map: None });
    project.write("project.toml", &level.project.source);
    Ok(done
        .map_err(|error| error.cause.to_string())?
        .warnings
        .into_iter()
        .map(|warning| warning.message.to_string())
        .collect())
}

fn import(project: &Project, path: &Path) -> Vec<String> {
    import_with(project, &json!({"op": "add_types", "files": [path]})).unwrap()
}

fn model_path(level: &Level, name: &str) -> String {
    level.project.object_type(&name.into()).unwrap().declaration.path.clone()
}

/// The colour of each part's texture, read afresh.
fn colours(project: &Project, name: &str) -> Vec<Option<[u8; 4]>> {
    let level = project.level();
    let model = level.assets.model(&model_path(&level, name)).unwrap();
    model.parts.iter().map(|part| Some(part.material.texture.image.as_ref()?.preview[0].get_pixel(0, 0).0)).collect()
}

#[test]
fn an_import_brings_the_files_that_are_not_drawn_and_names_those_that_are_missing() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    art.image("colour.png", RED);
    art.image("maps/normal map.png", BLUE);
    let warnings = import(&project, &art.model("helmet", &["colour.png"], &["maps/normal%20map.png", "lost.png"]));
    assert_eq!(warnings, ["a texture of helmet.gltf: lost.png is not found"]);

    let barn = fs::read_to_string(in_repository("assets/stock/Models/barn.x")).unwrap();
    let more = r#"Material spare { 1;1;1;1;; 1; 0;0;0;; 0;0;0;; NormalmapFilename { "bumps.png"; }
        EffectInstance { "shine.fx"; EffectParamString { "Mask"; "mask.png"; } EffectParamString { "Mode"; "fast"; } } }"#;
    for name in ["bumps.png", "shine.fx", "mask.png"] {
        art.write(name, name);
    }
    assert_eq!(import(&project, &art.write("shed.x", barn + more)), [""; 0]);

    // Copying a project's assets elsewhere goes by this list.
    let level = project.level();
    let files: Vec<_> =
        ["helmet", "shed"].map(|name| level.assets.files_of_model(&model_path(&level, name)).unwrap()).concat();
    // The helmet lacks a file, and so has a folder of its own.
    let of_helmet = ["helmet/helmet.bin", "helmet/colour.png", "helmet/maps/normal map.png"];
    for name in of_helmet.into_iter().chain(["bumps.png", "shine.fx", "mask.png"]) {
        assert!(files.contains(&project.folder.path().join("Models").join(name).real_path().unwrap()), "{name}");
    }
}

#[test]
fn two_textures_with_one_name_stay_apart_wherever_they_are() {
    for [red, blue] in [
        ["../a/uv.png", "../b/uv.png"],
        ["uv.png", "../uv.png"],
        ["../a/uv.png", "a/uv.png"],
        ["../a/UV.png", "../b/uv.png"],
    ] {
        let project = Project::new(YARD);
        let art = Downloads::new();
        let model = art.model("m/two", &[red, blue], &[]);
        art.image(&format!("m/{red}"), RED);
        art.image(&format!("m/{blue}"), BLUE);
        assert_eq!(import(&project, &model), [""; 0]);
        assert_eq!(import(&project, &model).len(), 1, "it is a type already");
        drop(art);
        assert_eq!(colours(&project, "two"), [Some(RED), Some(BLUE)], "{red} and {blue}");
    }
}

#[test]
fn two_models_keep_their_own_textures_of_one_name() {
    for [first, second] in
        [["../uv.png"; 2], ["uv.png"; 2], ["../tex/uv.png", "tex/uv.png"], ["Tex/uv.png", "tex/UV.png"]]
    {
        let project = Project::new(YARD);
        for (name, texture, colour) in [("red", first, RED), ("blue", second, BLUE)] {
            let art = Downloads::new();
            let model = art.model(&format!("m/{name}"), &[texture], &[]);
            art.image(&format!("m/{texture}"), colour);
            import(&project, &model);
        }
        assert_eq!(
            ["red", "blue"].map(|name| colours(&project, name)),
            [[Some(RED)], [Some(BLUE)]],
            "{first} and {second}"
        );
    }
}

#[test]
fn a_missing_texture_is_not_replaced_by_the_models_other_one_of_that_name() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    art.image("a/uv.png", RED);
    assert_eq!(import(&project, &art.model("m/two", &["../a/uv.png", "../b/uv.png"], &[])).len(), 1);
    assert_eq!(colours(&project, "two"), [Some(RED), None]);
}

#[test]
fn one_bad_model_does_not_stop_its_folder_but_fails_the_line_when_it_is_all_that_was_asked_for() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    let good = fs::read(in_repository("assets/stock/Models/coin.glb")).unwrap();
    art.write("first.glb", &good);
    art.write("last.glb", &good);
    let cut = art.write("half/cut.glb", &good[..200]);
    for alone in [&cut, cut.parent().unwrap()] {
        assert!(import_with(&project, &json!({"op": "add_types", "files": [alone]})).unwrap_err().contains("cut.glb"));
    }
    let warnings = import(&project, art.0.path());
    assert!(warnings.len() == 1 && warnings[0].contains("cut.glb"), "{warnings:?}");
    assert_eq!(
        ["first", "last"].map(|name| model_path(&project.level(), name)),
        ["Models\\first.glb", "Models\\last.glb"]
    );
}

#[test]
fn a_file_that_may_be_private_is_copied_only_when_the_script_says_so() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    let private = [art.image("m/one/photo.png", RED), art.image("two/photo.png", BLUE), art.write("notes.txt", "mine")];
    let [red, blue] = [0, 1].map(|place| private[place].to_str().unwrap());
    let model = art.model("m/nosy", &[red, blue], &["../notes.txt"]);
    let warnings = import(&project, &model);
    assert!(
        warnings.len() == 1 && private.iter().all(|file| warnings[0].contains(file.to_str().unwrap())),
        "{warnings:?}"
    );
    assert!(!has_file(project.folder.path(), "photo.png") && !has_file(project.folder.path(), "notes.txt"));

    import_with(&project, &json!({"op": "add_types", "files": [model], "copy_all": true})).unwrap();
    drop(art);
    assert_eq!(colours(&project, "nosy"), [Some(RED), Some(BLUE)]);
}

#[test]
fn a_path_from_another_computer_brings_the_image_that_is_beside_the_model() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    art.image("wood.png", RED);
    assert_eq!(import(&project, &art.model("coffer", &["Q:\\Art\\Chest\\wood.png"], &[])), [""; 0]);
    drop(art);
    assert_eq!(colours(&project, "coffer"), [Some(RED)]);
}

#[test]
fn a_model_that_lacks_a_texture_does_not_take_that_of_one_that_comes_later() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    art.image("b/wood.png", RED);
    assert_eq!(import(&project, &art.model("a/lacking", &["wood.png"], &[])).len(), 1);
    import(&project, &art.model("b/whole", &["wood.png"], &[]));
    assert_eq!([colours(&project, "lacking"), colours(&project, "whole")], [[None], [Some(RED)]]);
}
