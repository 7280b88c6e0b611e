//! Whatever system a project is made on, its files get names that Windows and macOS can check out.

use std::path::Path;

use editor_session::save::{Destination, save_level};
use editor_testing::downloads::{Downloads, RED};
use editor_testing::{Project, YARD};
use engine_base::file_name::check_file_name;
use engine_testing::gltf::plain_png;
use serde_json::json;

use crate::kits::{TRIANGLE_OBJ, add_types, cube, new_types, run, zip_of};

#[track_caller]
fn assert_portable(folder: &Path) {
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        assert_eq!(check_file_name(entry.file_name().to_str().unwrap()), Ok(()), "{entry:?}");
        if entry.path().is_dir() {
            assert_portable(&entry.path());
        }
    }
}

fn save_as(project: &Project, name: &str) -> Result<(), String> {
    let to = Destination::at(&project.folder.path().join(name));
    let saved = save_level(&mut project.level(), &project.level(), &project.map, to);
    saved.map(drop).map_err(|error| format!("{error:#}"))
}

#[test]
fn a_new_map_needs_a_name_that_windows_allows() {
    let project = Project::new(YARD);
    for name in ["CON.map", "nul", "why?.map", "old:new.map", "copy.map.", "copy.map "] {
        let refusal = save_as(&project, name).unwrap_err();
        assert!(refusal.contains(name) && refusal.contains("Windows allows no"), "{refusal}");
    }
    save_as(&project, "console.map").unwrap();
    assert_portable(project.folder.path());
}

#[cfg(target_os = "linux")]
#[test]
fn a_map_that_is_there_can_be_saved_under_any_name_but_gets_no_twin_in_another_letter_case() {
    let project = Project::new(YARD);
    project.write("aux.map", "");
    save_as(&project, "aux.map").unwrap();
    assert_eq!(project.read("aux.map"), YARD);
    assert!(save_as(&project, "Yard.map").unwrap_err().contains("yard.map, whose name differs only in letter case"));
}

#[test]
fn a_prefab_needs_a_name_that_windows_allows_and_joins_its_folder_in_any_letter_case() {
    let project = Project::new(YARD);
    std::fs::create_dir(project.folder.path().join("prefabs")).unwrap();
    let mut level = project.level();
    let add = json!({"op": "add", "type": "rock", "at": [0, 0], "uid": "@a"});
    let make = |name| [add.clone(), json!({"op": "make_prefab", "uids": ["@a"], "name": name})];
    for name in ["Aux", "com1.old", "a|b"] {
        assert!(run(&mut level, &make(name)).unwrap_err().contains("Windows allows no"), "{name}");
    }
    run(&mut level, &make("cairn")).unwrap();
    save_level(&mut level, &project.level(), &project.map, Destination::at(&project.map)).unwrap();
    assert!(project.folder.path().join("prefabs/cairn.prefab").exists());
    assert!(project.level().prefabs.file(&"cairn".into()).is_some());
}

#[test]
fn the_models_and_folders_of_a_zip_are_renamed_and_a_texture_that_cannot_be_is_reported() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    let zip = zip_of(&[
        ("Kit./prn/aux.gltf", cube(1.0).as_bytes()),
        ("Kit./what?.gltf", cube(2.0).as_bytes()),
        ("Kit./keg.obj", TRIANGLE_OBJ.as_bytes()),
        ("Kit./m.mtl", b"newmtl a\nmap_Kd NUL.png"),
        ("Kit./NUL.png", &plain_png(2, RED)),
    ]);
    let mut level = project.level();
    let warnings = run(&mut level, &[add_types(&art.write("Kit.zip", zip))]).unwrap();
    assert!(warnings.iter().any(|warning| warning.contains("no file to be called `NUL`")), "{warnings:?}");
    assert_eq!(new_types(&project, &level).len(), 3);
    assert_portable(project.folder.path());
}

#[cfg(unix)]
#[test]
fn an_imported_model_is_renamed_but_refused_if_a_file_that_it_names_would_have_to_be() {
    use editor_testing::downloads::has_file;

    let project = Project::new(YARD);
    let art = Downloads::new();
    let mut level = project.level();
    run(&mut level, &[add_types(&art.write("con.gltf", cube(1.0)))]).unwrap();
    assert!(has_file(project.folder.path(), "con_.gltf"));

    art.image("aux/bark.png", RED);
    let refusal = run(&mut level, &[add_types(&art.model("oak", &["aux/bark.png"], &[]))]).unwrap_err();
    assert!(refusal.contains("bark.png") && refusal.contains("no file to be called `aux`"), "{refusal}");
    assert!(!has_file(project.folder.path(), "oak.bin"));
    assert_portable(project.folder.path());
}
