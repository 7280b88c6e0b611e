//! Whole kits as they are downloaded: their names, formats and zips, importing them again, and what they lack.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use editor_exchange::import::{Choices, Importer, Kit};
use editor_session::script::{Files, run_with};
use editor_session::unused;
use editor_testing::downloads::{BLUE, Downloads, RED, has_file};
use editor_testing::{Project, YARD, assert_near, codes_in};
use editor_versioning::compare::{Strategy, merge_projects};
use engine_base::progress::ProgressHandle;
use engine_level::Level;
use engine_map::project::{Collision, ObjectType};
use engine_testing::gltf::{Gltf, plain_png};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

pub const TRIANGLE_OBJ: &str = "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n";

/// Runs a script, and gives its warnings or its error.
pub fn run(level: &mut Level, ops: &[Value]) -> Result<Vec<String>, String> {
    let script: Vec<_> = ops.iter().map(Value::to_string).collect();
    let done = run_with(level, &script.join("\n"), Files { folder: Path::new(""), map: None })
        .map_err(|error| error.cause.to_string())?;
    Ok(done.warnings.iter().map(|warning| warning.message.to_string()).collect())
}

pub fn add_types(path: &Path) -> Value {
    json!({"op": "add_types", "files": [path]})
}

pub fn cube(height: f32) -> String {
    Gltf::of_boxes(&[("Cube", 1.0, height)]).text()
}

pub fn listed<'a>(level: &'a Level, name: &str) -> &'a ObjectType {
    level.project.object_type(&name.into()).unwrap_or_else(|| panic!("there is no type {name}"))
}

/// The category, name and file of each type that the project had not at first.
pub fn new_types(project: &Project, level: &Level) -> Vec<String> {
    let describe = |listed: &ObjectType| {
        format!("{}: {} {}", listed.category.as_deref().unwrap(), listed.declaration.name, listed.declaration.path)
    };
    level.project.types[project.level().project.types.len()..].iter().map(describe).collect()
}

/// The height of a type as the map declares it.
fn height(level: &Level, name: &str) -> f64 {
    level.model(level.map.declaration(level.map.zones()[0].id(), &name.into()).unwrap()).unwrap().bounds().max.y
}

pub fn zip_of(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn top_entries(project: &Project) -> Vec<PathBuf> {
    let mut entries: Vec<_> = project.folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries
}

#[test]
fn a_kit_gives_each_model_once_under_a_name_and_a_folder_that_say_something() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    for name in
        ["glTF/keg.gltf.glb", "glTF/Props/keg.glb", "glTF/cliff_LOD0.glb", "glTF/cliff_LOD1.glb", "old_oak/scene.gltf"]
    {
        art.write(&format!("Castle/Models/{name}"), cube(1.0));
    }
    art.write("Castle/Models/glTF/cut.glb", &cube(1.0)[..90]);
    for name in ["keg", "cut", "only"] {
        art.write(&format!("Castle/Models/OBJ format/{name}.obj"), TRIANGLE_OBJ);
    }
    art.write("Castle/Models/OBJ format/m.mtl", "newmtl a");
    art.write("Castle/Models/glTF/dance.gltf", Gltf::default().text());
    let mut level = project.level();
    let warnings = run(&mut level, &[add_types(&art.0.path().join("Castle"))]).unwrap();
    assert!(warnings.len() == 2 && warnings[0].contains("cut.glb"), "{warnings:?}");
    assert!(warnings[1].contains("dance.gltf has no triangles"));
    let wanted = [
        "Castle: cliff_LOD0 Models\\cliff_LOD0.glb",
        "Castle: cut Models\\cut.obj",
        "Castle: keg Models\\keg.gltf.glb",
        "Castle: old_oak Models\\old_oak\\scene.gltf",
        "Castle: only Models\\only.obj",
        "Castle/Props: keg2 Models\\keg.glb",
    ];
    assert_eq!(new_types(&project, &level), wanted);
}

#[test]
fn importing_again_updates_the_types_keeps_their_settings_and_can_be_undone() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    let write_kit = |folder: &str, height| {
        art.write(&format!("{folder}/same.gltf"), cube(1.0));
        art.write(&format!("{folder}/keg.gltf"), cube(height)).parent().unwrap().to_owned()
    };
    let mut level = project.level();
    let keys = json!({"name": "cask", "collision": "box", "origin": "corner"});
    let place = json!({"op": "add", "type": "cask", "at": [0, 0]});
    run(
        &mut level,
        &[add_types(&write_kit("Kit v1.0", 1.0)), json!({"op": "set_type", "type": "keg", "keys": keys}), place],
    )
    .unwrap();
    let before = level.project.source.clone();
    let newer = add_types(&write_kit("Kit v1.1", 3.0));
    run(&mut level, &[newer.clone(), json!({"op": "undo"})]).unwrap();
    assert_eq!((&level.project.source, height(&level, "cask")), (&before, 1.0));

    run(&mut level, std::slice::from_ref(&newer)).unwrap();
    assert_eq!(
        (new_types(&project, &level).len(), height(&level, "cask"), listed(&level, "cask").collision),
        (2, 3.0, Collision::Box)
    );
    let updated = level.project.source.clone();
    assert!(
        run(&mut level, &[newer]).unwrap().iter().any(|warning| warning.contains("already"))
            && level.project.source == updated
    );

    // Another kit's model of the same name is another type, unless the script says that it is the same.
    let other = art.write("Other/same.gltf", cube(5.0));
    let mut updating = level.clone();
    run(&mut level, &[add_types(&other)]).unwrap();
    assert!(new_types(&project, &level)[2].contains("same2"));
    run(&mut updating, &[json!({"op": "add_types", "files": [other], "update": true})]).unwrap();
    assert_eq!(updating.model(&listed(&updating, "same").declaration).unwrap().bounds().max.y, 5.0);
}

#[test]
fn a_split_pack_takes_the_keys_that_are_given_and_is_split_again() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    let mut pack = Gltf::of_boxes(&[("Keg", 1.0, 1.0), ("Long bench", 2.0, 4.0)]);
    pack.document["nodes"][1]["translation"] = json!([9, 0, 0]);
    let file = art.write("pack.gltf", pack.text());
    let mut level = project.level();
    let keys = json!({"up": "z", "scale": 0.5, "tags": ["wood"]});
    run(&mut level, &[json!({"op": "add_types", "files": [file], "split": true, "keys": keys})]).unwrap();
    let bench = listed(&level, "Long_bench");
    assert_near(level.model(&bench.declaration).unwrap().bounds().max, [1.0, 1.0, 4.0]);
    assert_eq!((bench.scale, &bench.tags[..]), (Some(0.5), &["wood".to_owned()][..]));

    pack.node("Stool", &engine_testing::gltf::box_corners([0.0; 3], [1.0; 3]));
    run(&mut level, &[add_types(&art.write("pack.gltf", pack.text()))]).unwrap();
    let wanted = ["Keg", "Long_bench", "Stool"].map(|name| format!("pack: {name} Models\\pack\\pack.gltf"));
    assert_eq!(new_types(&project, &level), wanted);
}

#[test]
fn a_zip_comes_in_but_for_what_leads_out_of_it_or_expands_without_end() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    let model = cube(1.0);
    let inner = zip_of(&[("tree.obj", TRIANGLE_OBJ.as_bytes()), ("m.mtl", b"newmtl a\nmap_Kd D:\\bark.png")]);
    let store =
        art.write("Tree.zip", zip_of(&[("source/tree.zip", &inner), ("textures/bark.png", &plain_png(2, RED))]));
    let kit = zip_of(&[
        ("Kit/good.gltf", model.as_bytes()),
        ("../escaped.gltf", model.as_bytes()),
        ("Kit\\..\\..\\escaped.gltf", model.as_bytes()),
        ("/escaped.gltf", model.as_bytes()),
        ("Kit/bomb.glb", &vec![0; 200 << 20]),
        ("Kit/cut.glb", b"glTF"),
        ("Kit/setup.exe", b"MZ"),
    ]);
    let entries = top_entries(&project);
    let mut level = project.level();
    let warnings = run(&mut level, &[add_types(&art.write("Kit.zip", &kit)), add_types(&store)]).unwrap();
    let count =
        |text: &str| warnings.iter().filter(|warning| warning.contains(text) && warning.contains("Kit.zip")).count();
    assert_eq!(
        [count("leads out"), count("would unpack to 200 MiB"), count("cut.glb"), warnings.len()],
        [3, 1, 1, 5],
        "{warnings:?}"
    );
    assert_eq!(new_types(&project, &level), ["Kit: good Models\\good.gltf", "Added: tree Models\\tree.obj"]);
    assert!(level.model(&listed(&level, "tree").declaration).unwrap().parts[0].material.texture.image.is_some());
    assert!(top_entries(&project) == entries && !has_file(project.folder.path(), "escaped.gltf"));

    let error = run(&mut level, &[add_types(&art.write("half.zip", &kit[..kit.len() / 2]))]).unwrap_err();
    assert!(error.contains("half.zip is damaged or cut short"), "{error}");
}

#[test]
fn a_cancelled_import_leaves_no_file() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    for number in 0..300 {
        art.write(&format!("keg{number:03}.gltf"), cube(1.0));
    }
    let level = project.level();
    let kit = Kit::survey(level.assets.root(), &[art.0.path().to_owned()]).unwrap();
    let mut importer = Importer::new(&level).unwrap();
    let proposals = importer.propose(&level, &kit, &Choices::default());
    let progress = ProgressHandle::default();
    let outcome = std::thread::scope(|scope| {
        let import = scope.spawn(|| progress.measure(|| importer.import(&level, &kit, &proposals)));
        while !import.is_finished() && progress.reading().is_none_or(|(_, share)| share < 0.01) {
            std::thread::yield_now();
        }
        progress.cancel();
        import.join().unwrap()
    });
    // On a busy machine the import may have ended first.
    assert_eq!(has_file(project.folder.path(), "keg000.gltf"), outcome.is_ok());
}

#[test]
fn pointing_to_one_missing_texture_finds_the_others_in_its_folder() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    art.model("kit/keg", &["X:/work/wood.psd"], &[]);
    art.model("kit/bell", &["iron.tga", "lost.png"], &[]);
    let image = art.image("elsewhere/oak.png", RED);
    art.image("elsewhere/Iron.png", BLUE);
    let mut level = project.level();
    let place = |name| json!({"op": "add", "type": name, "at": [0, 0]});
    run(&mut level, &[add_types(&art.0.path().join("kit")), place("keg")]).unwrap();
    assert!(codes_in(&level).contains(&"missing-file"));
    let find = |file: &Path| json!({"op": "find_texture", "type": "keg", "file": file});
    assert!(run(&mut level, &[find(&art.write("notes.png", "no image"))]).unwrap_err().contains("notes.png"));
    run(&mut level, &[find(&image)]).unwrap();
    drop(art);
    let colours = |name| {
        let model = level.model(&listed(&level, name).declaration).unwrap();
        model
            .parts
            .iter()
            .map(|part| Some(part.material.texture.image.as_ref()?.preview[0][(0, 0)].0))
            .collect::<Vec<_>>()
    };
    assert_eq!([colours("keg"), colours("bell")], [vec![Some(RED)], vec![Some(BLUE), None]]);
    assert!(!codes_in(&level).contains(&"missing-file"));
}

#[test]
fn what_no_map_or_prefab_uses_is_listed_unless_a_map_cannot_be_read() {
    let project = Project::new(YARD);
    project.write("more/other.map", editor_testing::yard_with(&[("cottage", [0.0; 3])]));
    project.write("Models/stray.png", plain_png(2, RED));
    let found = unused::find(&project.level()).unwrap();
    let has_type = |name: &str| found.types.contains(&name.into());
    assert_eq!((found.maps, has_type("birch"), has_type("cottage"), has_type("rock")), (2, true, false, false));
    let file = |name: &str| found.files.iter().find(|file| file.path.ends_with(name)).map(|file| file.of_type.clone());
    assert_eq!(
        ["birch.glb", "stray.png", "tiles.png", "rock.x"].map(file),
        [Some(Some("birch".into())), Some(None), None, None]
    );

    let model = project.folder.path().join("Models/rock.x");
    let bytes = fs::read(&model).unwrap();
    fs::write(&model, "damaged").unwrap();
    assert!(unused::find(&project.level()).err().unwrap().to_string().contains("rock.x"));
    fs::write(&model, bytes).unwrap();
    fs::write(project.folder.path().join("more/other.map"), plain_png(2, RED)).unwrap();
    assert!(unused::find(&project.level()).err().unwrap().to_string().contains("other.map"));
}

#[test]
fn an_object_that_is_replaced_keeps_its_size_relative_to_its_type() {
    let mut level = Project::new(YARD).level();
    let ops = [
        json!({"op": "set_type", "type": "oak", "keys": {"scale": 0.01}}),
        json!({"op": "add", "type": "rock", "at": [0, 0], "scale": [2, 3, 2], "uid": "@a"}),
        json!({"op": "replace", "uids": ["@a"], "type": "oak"}),
    ];
    run(&mut level, &ops).unwrap();
    assert_eq!(level.map.zones()[0].objects().last().unwrap().transform().scale.to_array(), [0.02, 0.03, 0.02]);
}

#[test]
fn a_types_settings_merge_key_by_key_and_two_sources_are_no_conflict() {
    let with = |keys: &str| format!("[[types]]\nname = 'keg'\nmodel = 'keg.glb'\n{keys}\n");
    let ours = with("source = 'kit/keg'\nup = 'z'");
    let theirs = with("source = 'art/kit/keg'\ntags = ['old']");
    let merged = merge_projects(["", &ours, &theirs].map(str::as_bytes), &Strategy::default());
    assert!(merged.conflicts.is_empty());
    assert_eq!(String::from_utf8(merged.result).unwrap(), with("source = 'kit/keg'\nup = 'z'\ntags = ['old']"));
}
