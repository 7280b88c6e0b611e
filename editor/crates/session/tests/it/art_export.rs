//! What a GLB keeps of a level's art, and that it reads back as the level was.

use editor_exchange::export::{Export, Scope};
use editor_testing::pictures::differing;
use editor_testing::{Project, glb_of, in_repository};
use engine_assets::Model;
use engine_assets::rig::Moment;
use engine_level::Level;
use engine_testing::gltf::{Gltf, plain_png};
use glam::Vec3;
use serde_json::{Value, json};

use crate::art_in_play::level_with;
use crate::fixtures::{edit, edited};
use crate::support::{Offscreen, view_from};

fn objects_of(level: &Level) -> Scope {
    Scope::Objects(
        level
            .map
            .zones()
            .iter()
            .flat_map(|zone| zone.objects())
            .filter(|object| !object.is_terrain())
            .map(|object| object.id())
            .collect(),
    )
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().filter_map(|entry| entry["name"].as_str()).collect()
}

#[test]
fn a_material_keeps_every_map_and_factor_with_one_copy_of_each_image() {
    let mut model = Gltf::of_boxes(&[("Plate", 2.0, 2.0)]);
    let [colour, mut normal, packed] = [1, 2, 3].map(|red| model.texture(&plain_png(2, [red, 0, 0, 255])));
    normal["extensions"] = json!({"KHR_texture_transform": {"texCoord": 1, "rotation": 0.5, "scale": [2, -3]}});
    model.primitive(0)["attributes"]["TEXCOORD_1"] = model.accessor(&[[0.125, 0.75]; 36]).into();
    model.primitive(0)["attributes"]["TANGENT"] = model.accessor(&[[0.0, 0.0, 1.0, -1.0]; 36]).into();
    model.set_material(0, json!({
        "name": "Steel",
        "pbrMetallicRoughness": {"baseColorTexture": colour, "metallicRoughnessTexture": packed, "roughnessFactor": 0.25},
        "emissiveTexture": colour, "emissiveFactor": [1, 0.5, 0], "normalTexture": normal, "occlusionTexture": packed,
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    }));
    let (mut level, project) = level_with(&model, json!({}), json!({}));
    let twin = project.write("twin.gltf", model.text() + " ");
    edit(
        &mut level,
        &[json!({"op": "add_types", "files": [twin]}), json!({"op": "add", "type": "twin", "at": [9, 0]})],
    );
    let (json, read_back) = glb_of(&level, objects_of(&level));
    assert_eq!((names(&json["materials"]), json["images"].as_array().unwrap().len()), (vec!["Steel"], 3));
    let describe = |model: &Model| {
        let (material, vertex) = (&model.parts[0].material, &model.vertices[0]);
        let uvs = material.slots().map(|slot| slot.source.is_some().then(|| (slot.uv(vertex) * 1000.0).round()));
        (uvs, material.emissive, material.metallic, material.roughness, vertex.tangent)
    };
    assert_eq!(describe(&read_back), describe(&level.assets.model("thing.gltf").unwrap()));
}

#[test]
fn a_morph_target_without_a_name_gets_one() {
    let mut model = Gltf::of_boxes(&[("Cube", 2.0, 2.0)]);
    model.primitive(0)["targets"] = json!([{"POSITION": model.accessor(&[[0.0, 4.0, 1.0]; 36])}]);
    model.clip("Swell", 0, "weights", [[0.0], [1.0]]);
    let (level, _project) = level_with(&model, json!({}), json!({}));
    assert_eq!(glb_of(&level, objects_of(&level)).0["meshes"][0]["extras"]["targetNames"], json!(["target 0"]));
}

#[test]
fn each_primitive_lists_only_its_own_vertices() {
    let mut model = Gltf::of_boxes(&[("Red", 1.0, 1.0), ("Blue", 2.0, 2.0)]);
    model.paint(0, [1.0, 0.0, 0.0, 1.0]);
    model.paint(1, [0.0, 0.0, 1.0, 1.0]);
    let (level, _project) = level_with(&model, json!({}), json!({}));
    let (json, _) = glb_of(&level, objects_of(&level));
    let top = |primitive: &Value| {
        json["accessors"][primitive["attributes"]["POSITION"].as_u64().unwrap() as usize]["max"][1].as_f64().unwrap()
    };
    assert_eq!(json["meshes"][0]["primitives"].as_array().unwrap().iter().map(top).collect::<Vec<_>>(), [1.0, 2.0]);
}

/// Where a clip puts each vertex.
fn posed(model: &Model, clip: &str, progress: f32) -> Vec<Vec3> {
    let pose = model.rig.pose(Moment { clip: model.rig.clip_named(clip).unwrap(), progress });
    model
        .vertices
        .iter()
        .enumerate()
        .map(|(index, vertex)| model.rig.posed_point(&pose, index, vertex.position))
        .collect()
}

#[test]
fn skins_node_clips_and_morphs_move_as_they_did_whatever_their_format_and_fit() {
    let project = Project::new("");
    let mut morphing = Gltf::of_boxes(&[("Cube", 2.0, 2.0)]);
    morphing.primitive(0)["targets"] = json!([{"POSITION": morphing.accessor(&[[0.0, 4.0, 1.0]; 36])}]);
    morphing.document["meshes"][0]["weights"] = json!([0.25]);
    morphing.document["nodes"][0]["scale"] = json!([-2, 1, 1]);
    morphing.clip("rise", 0, "weights", [[0.0], [1.0]]);
    let stock = |name: &str| in_repository("assets").join(name);
    for file in [
        stock("stock/Models/figure.glb"),
        stock("twins/figure.fbx"),
        stock("stock/Models/windmill.x"),
        project.write("m.gltf", morphing.text()),
    ] {
        let file = project.write(
            &format!("from {}/thing.{}", file.file_name().unwrap().display(), file.extension().unwrap().display()),
            std::fs::read(&file).unwrap(),
        );
        let add_types = json!({"op": "add_types", "files": [file], "keys": {"facing": "left", "origin": "corner"}});
        let level = edited(
            &project,
            &[json!({"op": "add_grid"}), add_types, json!({"op": "add", "type": "thing", "at": [3, 4]})],
        );
        let original = level.model(&level.project.types.last().unwrap().declaration).unwrap();
        let (_, read_back) = glb_of(&level, objects_of(&level));
        assert_eq!(read_back.rig.clips.len(), original.rig.clips.len());
        for clip in original.rig.clips.iter() {
            let exported = posed(&read_back, if clip.name.is_empty() { "thing" } else { &clip.name }, 0.3);
            for point in posed(&original, &clip.name, 0.3) {
                let is_there = exported.iter().any(|own| own.distance(point + Vec3::new(3.0, 0.0, 4.0)) < 1e-3);
                assert!(is_there, "{} in {}: {point}", file.display(), clip.name);
            }
        }
    }
}

#[test]
fn the_first_animation_plays_every_objects_own_clip() {
    let project = Project::new("");
    let add = |name, x, properties| json!({"op": "add", "type": name, "at": [x, 0], "properties": properties});
    let ops = [
        json!({"op": "add_grid"}),
        add("windmill", 0, json!({})),
        add("windmill", 20, json!({})),
        add("figure", 9, json!({"Clip": "stand"})),
    ];
    let level = edited(&project, &ops);
    let (json, read_back) = glb_of(&level, objects_of(&level));
    let clips = names(&json["animations"]);
    assert!(clips[0] == "level" && clips.contains(&"stand") && clips.contains(&"walk"), "{clips:?}");
    let moved = posed(&read_back, "level", 0.0)
        .into_iter()
        .zip(posed(&read_back, "level", 0.1))
        .filter(|(from, to)| from != to);
    let places: Vec<_> = moved.map(|(from, _)| from.x).collect();
    assert!([0.0, 9.0, 20.0].iter().all(|x| places.iter().any(|own| (own - x).abs() < 1.0)));
}

#[test]
fn groups_are_nodes_colliders_have_godots_names_and_it_renders_as_the_level_did() {
    let mut model =
        Gltf::of_boxes(&[("a_LOD0", 2.0, 3.0), ("a_LOD1", 4.0, 4.0), ("UBX_a", 5.0, 1.0), ("a-colonly", 1.0, 6.0)]);
    model.paint(0, [1.0, 0.0, 0.0, 1.0]);
    let (mut level, project) = level_with(&model, json!({}), json!({}));
    edit(
        &mut level,
        &[
            json!({"op": "add", "type": "cottage", "at": [8, 4], "rotate": [0, 1, 0], "uid": "@a"}),
            json!({"op": "add", "type": "oak", "at": [-6, 2], "scale": [-1, 2, 1], "uid": "@b"}),
            json!({"op": "set_type", "type": "oak", "keys": {"collision": "box", "sway": null}}),
            json!({"op": "set_type", "type": "cottage", "keys": {"lights": null}}),
            json!({"op": "group", "uids": ["@a", "@b"], "uid": "@g", "name": "Farm_LOD1"}),
            json!({"op": "turn", "uids": ["@g"], "by": 0.7}),
        ],
    );
    let (json, read_back) = glb_of(&level, objects_of(&level));
    let nodes = json["nodes"].as_array().unwrap();
    let children = |name: &str| {
        let children = nodes.iter().find(|node| node["name"] == name).unwrap()["children"].as_array().unwrap();
        children
            .iter()
            .map(|child| nodes[child.as_u64().unwrap() as usize]["name"].as_str().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(children("Farm LOD1"), ["cottage", "oak"]);
    assert_eq!(
        [children("thing"), children("oak")],
        [vec!["thing-convcolonly", "thing-colonly"], vec!["oak-convcolonly"]]
    );
    assert!(names(&json["meshes"]).contains(&"cottage-col") && read_back.contents.colliders.len() > 3);

    let path = project.folder.path().join("whole.glb");
    let exported = Export::Glb(objects_of(&level)).prepare(&level, None, &path).unwrap();
    assert!(
        exported.losses.len() == 1 && exported.losses[0].contains("levels of detail of `thing`"),
        "{:?}",
        exported.losses
    );
    exported.write().unwrap();
    let ops = [
        json!({"op": "add_grid"}),
        json!({"op": "add_types", "files": [path]}),
        json!({"op": "add", "type": "whole", "at": [0, 0]}),
    ];
    let view = engine_render::View { lod: false, ..view_from([0.0, 9.0, -22.0], [0.0, 2.0, 0.0]) };
    let [before, after] = [&level, &edited(&project, &ops)].map(|level| Offscreen::new().draw(level, view).0);
    assert!(differing(&before, &after) < 10);
}
