//! What an import makes of the other files of a kit, and of models that could be taken for one another.

use editor_session::unused;
use editor_testing::downloads::{BLUE, Downloads, RED};
use editor_testing::{Project, YARD, assert_near, codes_in};
use engine_assets::Assets;
use engine_assets::prelude::*;
use engine_assets::rig::Moment;
use engine_testing::gltf::{Gltf, plain_png};
use serde_json::json;

use crate::kits::{TRIANGLE_OBJ, add_types, cube, listed, new_types, run, zip_of};

fn character(joint_name: &str) -> String {
    let mut file = Gltf::of_boxes(&[("Body", 1.0, 2.0)]);
    file.skin(joint_name);
    file.text()
}

fn lifting_clip(joint_name: &str, height: f32) -> String {
    let mut file = Gltf::default();
    file.push("nodes", json!({"name": joint_name}));
    file.clip("mixamo.com", 0, "translation", [[0.0; 3], [0.0, height, 0.0]]);
    file.text()
}

#[test]
fn clips_in_files_of_their_own_go_to_the_characters_that_they_fit() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    let hero = art.write("Cast/hero.gltf", character("rig:Hips"));
    art.write("Cast/thief.gltf", character("Hips"));
    art.write("Cast/wolf.gltf", character("Spine"));
    art.write("Cast/Clips/hero@Attack.gltf", lifting_clip("Hips", 4.0));
    art.write("Cast/Clips/Idle.gltf", lifting_clip("rig1:Hips", 1.0));
    art.write("Cast/Clips/Swim.gltf", lifting_clip("Fin", 1.0));
    let mut level = project.level();
    let place = json!({"op": "add", "type": "hero", "at": [0, 0]});
    let warnings = run(&mut level, &[add_types(hero.parent().unwrap()), place]).unwrap();
    assert!(warnings.len() == 1 && warnings[0].contains("Swim.gltf has only clips"), "{warnings:?}");
    run(&mut level, &[json!({"op": "add_types", "files": [hero, art.write("Run.gltf", lifting_clip("Hips", 2.0))]})])
        .unwrap();
    drop(art);

    let model = |name| level.model(&listed(&level, name).declaration).unwrap();
    let clips = |name| model(name).rig.clips.iter().map(|clip| clip.name.as_str()).collect::<Vec<_>>().join(" ");
    assert_eq!(["hero", "thief", "wolf"].map(clips), ["Attack Idle Run", "Idle", ""]);
    assert_eq!((new_types(&project, &level).len(), listed(&level, "hero").clip.as_deref()), (3, Some("Idle")));
    let hero = model("hero");
    let rest = hero.vertices[0].position;
    assert_near(
        (hero.rig.posed_point(&hero.rig.pose(Moment { clip: 0, progress: 0.5 }), 0, rest) - rest).as_dvec3(),
        [0.0, 2.0, 0.0],
    );
    assert!(!unused::find(&level).unwrap().files.iter().any(|file| file.path.ends_with("Run.gltf")));
}

#[test]
fn a_texture_anywhere_in_a_zip_is_found_unless_two_are_as_near() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    let zip = zip_of(&[
        ("Kit/Wood/OBJ/keg.obj", TRIANGLE_OBJ.as_bytes()),
        ("Kit/Wood/OBJ/m.mtl", b"newmtl a\nmap_Kd C:\\art\\atlas.psd"),
        ("Kit/Wood/Maps/2K/Atlas.png", &plain_png(2, RED)),
        ("Kit/Iron/Maps/atlas.png", &plain_png(2, BLUE)),
        ("Kit/Glass/jar.obj", TRIANGLE_OBJ.as_bytes()),
        ("Kit/Glass/m.mtl", b"newmtl a\nmap_Kd atlas.psd"),
    ]);
    let mut level = project.level();
    let place = json!({"op": "add", "type": "keg", "at": [0, 0]});
    let warnings = run(&mut level, &[add_types(&art.write("Kit.zip", zip)), place]).unwrap();
    assert!(warnings.len() == 1 && warnings[0].contains("jar.obj"), "{warnings:?}");
    let keg = level.model(&listed(&level, "keg").declaration).unwrap();
    assert_eq!(keg.parts[0].material.texture.image.as_ref().unwrap().preview[0][(0, 0)].0, RED);
    assert!(!codes_in(&level).contains(&"missing-file"));
}

#[test]
fn no_import_gives_a_type_a_model_that_only_has_its_name() {
    let pairs = [
        ["Kit/Walls 1.5/slab.gltf", "Kit/Walls 2.5/slab.gltf"],
        ["Kit/Files/slab.gltf", "Kit/Export/slab.gltf"],
        ["Desert/Props/Walls/slab.gltf", "Snow/Props/Walls/slab.gltf"],
    ];
    for pair in pairs {
        let project = Project::new(YARD);
        let art = Downloads::new();
        art.write(pair[0], cube(1.0));
        art.write(pair[1], cube(2.0));
        let dropped = ["Kit", "Desert/Props", "Snow/Props"].map(|folder| art.0.path().join(folder));
        let lines: Vec<_> = dropped.iter().filter(|folder| folder.exists()).map(|folder| add_types(folder)).collect();
        let mut level = project.level();
        run(&mut level, &[&lines[..], &lines[..]].concat()).unwrap();
        let height = |name| level.model(&listed(&level, name).declaration).unwrap().bounds().max.y;
        assert_eq!((new_types(&project, &level).len(), height("slab") + height("slab2")), (2, 3.0), "{pair:?}");
    }
}

#[cfg(unix)]
#[test]
fn links_that_loop_are_followed_once() {
    let project = Project::new(YARD);
    let art = Downloads::new();
    let kit = art.write("Kit/keg.gltf", cube(1.0)).parent().unwrap().to_owned();
    for name in ["a", "b", "c"] {
        std::os::unix::fs::symlink(".", kit.join(name)).unwrap();
    }
    let mut level = project.level();
    run(&mut level, &[add_types(&kit)]).unwrap();
    assert_eq!(new_types(&project, &level).len(), 1);
}

#[test]
fn a_later_kit_neither_changes_an_earlier_ones_texture_nor_goes_inside_its_folder() {
    let project = Project::new("");
    let art = Downloads::new();
    let mut level = project.level();
    for (kit, named, image, colour) in [("Inn", "wood.psd", "wood.jpg", RED), ("Farm", "wood.png", "wood.png", BLUE)] {
        art.write(&format!("{kit}/m.mtl"), format!("newmtl a\nmap_Kd {named}"));
        art.write(&format!("{kit}/Textures/{image}"), plain_png(2, colour));
        let model = art.write(&format!("{kit}/{kit}_keg.obj"), TRIANGLE_OBJ);
        run(&mut level, &[add_types(model.parent().unwrap())]).unwrap();
    }
    let assets = Assets::new(level.assets.root().to_owned());
    let describe = |name| {
        let path = listed(&level, name).declaration.path.clone();
        (assets.model(&path).unwrap().parts[0].material.texture.image.as_ref().unwrap().preview[0][(0, 0)].0, path)
    };
    assert_eq!(describe("Inn_keg"), (RED, "Models\\Inn\\Inn_keg.obj".to_owned()));
    assert_eq!(describe("Farm_keg"), (BLUE, "Models\\Farm\\Farm_keg.obj".to_owned()));
}
