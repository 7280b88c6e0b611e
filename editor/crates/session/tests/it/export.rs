//! The copy of a map in the format of 2008.

use std::collections::BTreeSet;

use editor_edit::commands::{Command, LandEdit};
use editor_exchange::export::{Export, Scope};
use editor_testing::ground::{GroundSpec, LimTexFormat, USUAL, height, is_blocked, quarters};
use editor_testing::pictures::differing;
use editor_testing::{Project, YARD, assert_close, codes_in, glb_of, in_repository, text_of};
use engine_level::{Level, store};
use engine_runtime::prelude::*;
use engine_runtime::{Play, Start};
use serde_json::json;

use crate::fixtures::edited;
use crate::support::{Offscreen, above};

/// Into a folder of its own, with no `project.toml`.
fn exported(level: &Level) -> (Level, Vec<String>, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("новая папка/old.map");
    let files = Export::OldFormat.prepare(level, None, &path).unwrap();
    files.write().unwrap();
    (store::open(&path, None).unwrap(), files.losses, folder)
}

#[test]
fn sculpted_ground_and_gltf_become_x_and_look_and_walk_the_same() {
    // The hill is well under the steepest that can be climbed, where rounding would decide the way.
    let ops = [
        json!({"op": "raise", "points": [[-9, -9], [9, 4]], "radius": 14, "by": 6}),
        json!({"op": "lower", "points": [[20, -20]], "radius": 9, "by": 2}),
        json!({"op": "paint", "texture": "field", "points": [[-20, 24], [0, 20]], "radius": 5}),
        json!({"op": "block", "points": [[20, 20]], "radius": 3}),
        json!({"op": "add", "type": "house", "at": [-24, -24], "rotate": [0, 1, 0]}),
        json!({"op": "add", "type": "figure", "at": [20, 10]}),
        json!({"op": "add", "type": "well", "at": [-20, 10], "properties": {"Title": "Колодец"}}),
    ];
    let project = quarters([USUAL; 4]);
    let level = edited(&project, &ops);
    let (old, losses, _folder) = exported(&level);
    assert_eq!(codes_in(&old), [""; 0]);
    let objects = || old.map.zones().iter().flat_map(|zone| zone.objects());
    assert!(
        objects().flat_map(|object| object.properties()).all(|property| [
            "Pos",
            "Rotate",
            "Scale",
            "Neighbors",
            "LimTex"
        ]
        .contains(&&*property.name))
    );
    assert!(
        old.map.zones().iter().flat_map(|zone| zone.declarations()).all(|declaration| declaration.path.ends_with(".x"))
    );
    assert!(text_of(&old).contains("LimTex = old-files\\zone3.bmp;\r\n") && is_blocked(&old, [20.0, 20.0]));
    let starts = ["the animation of `figure`", "the property Title, of 1 object", "project.toml", "16-bit heights"];
    assert!(losses.len() == 4 && losses.iter().zip(starts).all(|(loss, start)| loss.starts_with(start)), "{losses:?}");

    let mut start = Start::default();
    (start.at, start.yaw) = (Some([-30.0, -21.0].into()), 1.0);
    let mut plays = [&level, &old].map(|level| Play::start(level.clone(), start).unwrap());
    let mut input = engine_runtime::Input::default();
    input.movement = glam::DVec2::Y;
    for _ in 0..140 {
        for play in &mut plays {
            play.update(&input, 0.1);
        }
        assert_close(plays[0].position().distance(plays[1].position()), 0.0, 9.0 / 255.0);
    }
    assert_eq!(plays[1].zone().number(), Some(3));
    let mut offscreen = Offscreen::new();
    let [ours, theirs] = [&level, &old].map(|level| offscreen.draw(level, above(70.0)).0);
    assert!(differing(&ours, &theirs) < 256 * 256 / 25, "{}", differing(&ours, &theirs));
}

#[test]
fn a_map_of_2008_comes_out_with_the_same_objects_and_locations() {
    let level = store::open(&in_repository("samples/scene2008/scene2.map"), None).unwrap();
    let (old, losses, _folder) = exported(&level);
    let listed = |level: &Level| {
        level
            .map
            .zones()
            .iter()
            .flat_map(|zone| zone.objects())
            .map(|object| (object.type_name().clone(), object.transform()))
            .collect::<Vec<_>>()
    };
    assert_eq!((codes_in(&old), listed(&old), losses), (vec![], listed(&level), vec!["the comments".to_owned()]));
    assert_eq!(old.map.locations().all().len(), level.map.locations().all().len());
}

#[test]
fn a_glb_placed_in_a_map_looks_like_the_world_that_it_came_from() {
    let ops = [
        json!({"op": "raise", "points": [[-20, 12]], "radius": 10, "by": 6}),
        json!({"op": "paint", "texture": "field", "points": [[8, 24], [24, 20]], "radius": 5}),
        json!({"op": "add", "type": "barn", "at": [-14, -14], "rotate": [0.2, 1, 0.3], "scale": [-2, 2, 1]}),
        json!({"op": "add", "type": "barn", "at": [18, -4], "properties": {"Loot": ["coin", "3"]}}),
        json!({"op": "add", "type": "coin", "at": [5, 5], "properties": {"Worth": 4}}),
    ];
    let project = quarters([USUAL; 4]);
    let holder = Project::new("");
    let level = edited(&project, &ops);
    Export::Glb(Scope::World).prepare(&level, None, &holder.folder.path().join("world.glb")).unwrap().write().unwrap();
    holder
        .write("yard.map", "[zone 0\\] [zoneobjects\\] mesh all world.glb; [\\zoneobjects] [all\\] [\\all] [\\zone 0]");
    let mut offscreen = Offscreen::new();
    let [ours, theirs] = [&level, &holder.level()].map(|level| offscreen.draw(level, above(70.0)).0);
    assert!(differing(&ours, &theirs) < 256 * 256 / 25, "{}", differing(&ours, &theirs));

    let (json, _) = glb_of(&level, Scope::World);
    let named =
        |name: &str| json["nodes"].as_array().unwrap().iter().filter(|node| node["name"] == name).collect::<Vec<_>>();
    let barns = named("barn");
    let code = level.project.object_type(&"barn".into()).unwrap().code;
    assert_eq!((&barns[0]["mesh"], json["scenes"][0]["nodes"].as_array().unwrap().len()), (&barns[1]["mesh"], 4));
    assert_eq!(barns[1]["extras"], json!({"type": "barn", "code": code, "properties": {"Loot": ["coin", "3"]}}));
    assert_eq!(
        (&named("coin")[0]["extras"]["properties"]["Worth"], &named("zone 3")[0]["translation"]),
        (&json!(4.0), &json!([16.0, 0.0, -16.0]))
    );
    let barn = level.map.zones()[1].object(1).unwrap();
    let (json, alone) = glb_of(&level, Scope::Objects(vec![barn.id()]));
    assert!(
        json["nodes"].as_array().unwrap().len() == 2
            && alone.bounds().centre().with_y(0.0).distance([18.0, 0.0, -4.0].into()) < 1.0
    );
}

#[test]
fn a_picture_from_above_has_z_at_its_top_and_no_seams_between_its_tiles() {
    let project = quarters([USUAL; 4]);
    let level = edited(
        &project,
        &[json!({"op": "remove_zone", "zone": 2}), json!({"op": "add", "type": "barn", "at": [22, -22]})],
    );
    let draw = |side| {
        editor_exchange::export::picture::draw(&level, &Scope::World, [side; 2], engine_render::Quality::Low).unwrap().0
    };
    let small = draw(240);
    let large = image::imageops::thumbnail(&draw(2400), 240, 240);
    assert_eq!([(60, 60), (180, 60), (60, 180), (239, 239)].map(|(x, y)| small.get_pixel(x, y)[3]), [0, 255, 255, 255]);
    assert!(differing(&small, &large) < 240 * 240 / 30, "{}", differing(&small, &large));
}

#[test]
fn exported_materials_have_distinct_names() {
    // The second type has the name that the lamp's second material would get.
    let text = YARD.replace("well.x", "lamp.glb").replace("well", "lamp").replace("rock.x", "oak.glb");
    let (json, _) = glb_of(&Project::new(&text.replace("rock", "LAMP_2")).level(), Scope::World);
    let materials = json["materials"].as_array().unwrap();
    let names: BTreeSet<_> =
        materials.iter().map(|material| material["name"].as_str().unwrap().to_lowercase()).collect();
    assert!(materials.len() > 4 && names.len() == materials.len(), "{names:?}");
}

#[test]
fn a_tinted_model_with_vertex_colours_keeps_its_look_as_a_2008_model() {
    let project = Project::new(&YARD.replace("rock.x", "tinted.gltf"));
    let floats: [f32; 18] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0., 1., 1., 0., 1., 1., 0.];
    project.write("Models/tinted.bin", floats.map(f32::to_le_bytes).concat());
    let vectors = |at| json!({"bufferView": 0, "byteOffset": at, "count": 3, "type": "VEC3", "componentType": 5126});
    let model = json!({
        "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "accessors": [vectors(0), vectors(36)],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 1, 1]}}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}], "buffers": [{"uri": "tinted.bin", "byteLength": 72}],
    });
    project.write("Models/tinted.gltf", model.to_string());
    let (old, _, _folder) = exported(&project.level());
    let declared = old.map.declaration(old.map.zones()[0].id(), &"rock".into()).unwrap();
    assert_eq!(old.assets.model(&declared.path).unwrap().vertices[0].colour, [0, 255, 0, 255]);
}

#[test]
fn a_heightmap_comes_back_at_the_heights_that_it_was_exported_with() {
    let project = quarters([USUAL; 4]);
    let level = edited(&project, &[json!({"op": "raise", "points": [[16, 20]], "radius": 8, "by": 6})]);
    let export = Export::Heightmap { zones: vec![level.map.zones()[3].id()], range: [-2.5, 100.0], is_float: false };
    export.prepare(&level, None, &project.folder.path().join("hill.png")).unwrap().write().unwrap();
    let back =
        |range| edited(&project, &[json!({"op": "import_heightmap", "zone": 3, "file": "hill.png", "range": range})]);
    assert_close(height(&back(None), [16.0, 20.0]), 6.0, 0.01);
    assert_close(height(&back(Some([0.0, 205.0])), [16.0, 20.0]), 17.0, 0.01);
}

#[test]
fn an_import_that_moves_an_edge_offers_to_close_the_seams() {
    let project = quarters([USUAL; 4]);
    let mut level = project.level();
    let image = editor_exchange::heightmap::read(&project.folder.path().join("slope.png"), None).unwrap().shares;
    let import = LandEdit::Import { zones: vec![level.map.zones()[3].id()], image, range: [1.0, 4.0] };
    let mut planned = Command::Land(import).plan(&level).unwrap();
    planned.swap.apply(&mut level);
    assert_eq!(codes_in(&level), ["seam"; 2]);
    assert_eq!(planned.offers[0].warning, "the import has moved the edges beside zone 2, zone 1");
    planned.offers[0].command.plan(&level).unwrap().swap.apply(&mut level);
    assert_eq!(codes_in(&level), [""; 0]);
}

#[test]
fn ground_that_is_finer_than_its_mesh_is_among_the_losses() {
    let project = quarters([USUAL, USUAL, USUAL, GroundSpec::new(300, LimTexFormat::Rgb16Png, [-17, 34])]);
    let (_, losses, _folder) = exported(&project.level());
    assert_eq!(losses.iter().filter(|loss| loss.starts_with("the finest detail of zone")).count(), 1, "{losses:?}");
}
