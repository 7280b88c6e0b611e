//! Bought art as it is drawn and played: levels of detail, colliders, parts, morph targets and characters' clips.

use editor_testing::player::{moving, start_at};
use editor_testing::{Project, codes_in};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::Shape;
use engine_render::View;
use engine_runtime::prelude::*;
use engine_runtime::{Input, Play};
use engine_testing::gltf::{Gltf, plain_png};
use serde_json::{Value, json};

use crate::fixtures::{edit, edited};
use crate::support::{Offscreen, PICTURE_SIDE, view_from};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

/// Flat ground with one `thing` at its origin.
pub fn level_with(model: &Gltf, keys: Value, properties: Value) -> (Level, Project) {
    let project = Project::new("");
    let file = project.write("thing.gltf", model.text());
    let ops = [
        json!({"op": "add_grid"}),
        json!({"op": "add_types", "files": [file], "keys": keys}),
        json!({"op": "add", "type": "thing", "at": [0, 0], "properties": properties}),
    ];
    (edited(&project, &ops), project)
}

/// Whether the middle of a picture is pure red, pure blue or neither.
fn colour_at(level: &Level, view: View) -> Option<[f32; 4]> {
    match Offscreen::new().draw(level, view).0[(PICTURE_SIDE / 2, PICTURE_SIDE / 2)].0 {
        [255, 0, 0, _] => Some(RED),
        [0, 0, 255, _] => Some(BLUE),
        _ => None,
    }
}

fn from_distance(distance: f64, height: f64) -> View {
    view_from([0.0, height, -distance], [0.0, height, 0.0])
}

#[test]
fn an_artists_coarser_level_is_drawn_from_afar_only() {
    let mut model = Gltf::of_boxes(&[("Rock_LOD0", 2.0, 2.0), ("Rock_LOD1", 2.2, 2.2)]);
    model.paint(0, RED);
    model.paint(1, BLUE);
    let (level, _project) = level_with(&model, json!({}), json!({}));
    let far = from_distance(30.0, 1.0);
    let views = [from_distance(8.0, 1.0), far, View { lod: false, ..far }];
    assert_eq!(views.map(|view| colour_at(&level, view)), [Some(RED), Some(BLUE), Some(RED)]);
}

#[test]
fn a_collider_that_is_wider_than_its_model_stops_the_player_unless_the_type_has_no_collision() {
    let model = Gltf::of_boxes(&[("Crate", 1.0, 1.0), ("UBX_Crate", 12.0, 3.0)]);
    for (collision, is_stopped) in [("mesh", true), ("box", false), ("none", false)] {
        let (level, _project) = level_with(&model, json!({"collision": collision}), json!({}));
        let mut play = start_at(&level, [5.0, -9.0]);
        for _ in 0..90 {
            play.update(&moving(0.0, 1.0), 1.0 / 30.0);
        }
        assert_eq!(play.position().z < -6.0, is_stopped, "{collision}");
    }
}

#[test]
fn an_objects_hidden_parts_replace_its_types_and_an_unknown_one_is_a_problem() {
    let mut model = Gltf::of_boxes(&[("Body", 1.0, 2.0), ("Shield", 2.0, 2.0)]);
    model.paint(0, RED);
    model.paint(1, BLUE);
    let seen = |properties| {
        let (level, _project) = level_with(&model, json!({"hidden_parts": ["shield"]}), properties);
        (colour_at(&level, from_distance(8.0, 1.0)), codes_in(&level))
    };
    assert_eq!(seen(json!({})), (Some(RED), vec![]));
    assert_eq!(seen(json!({"HiddenParts": ""})), (Some(BLUE), vec![]));
    assert_eq!(seen(json!({"HiddenParts": "Sheild"})), (Some(BLUE), vec!["unknown-part"]));
}

#[test]
fn a_clip_of_morph_weights_moves_what_is_drawn() {
    let mut model = Gltf::of_boxes(&[("Cube", 2.0, 2.0)]);
    model.paint(0, RED);
    let targets = [[9.0, 0.0, 0.0], [0.0, 8.0, 0.0]].map(|offset| json!({"POSITION": model.accessor(&[offset; 36])}));
    model.primitive(0)["targets"] = json!(targets);
    model.clip("rise", 0, "weights", [[0.0, 0.0], [0.0, 1.0]]);
    model.document["accessors"][5]["type"] = "SCALAR".into();
    model.document["accessors"][5]["count"] = 4.into();
    let (level, _project) = level_with(&model, json!({}), json!({}));
    let object = level.map.zones()[0].objects().last().unwrap();
    let start = 1.0 - f64::from(object.id().phase()) / 256.0;
    let at = |seconds: f64, height| colour_at(&level, View { time: start + seconds, ..from_distance(8.0, height) });
    assert_eq!([at(0.01, 1.0), at(0.01, 5.0), at(0.5, 1.0), at(0.5, 5.0)], [Some(RED), None, None, Some(RED)]);
}

#[test]
fn the_emissive_map_is_drawn_by_its_own_coordinates() {
    let halves = image::RgbaImage::from_fn(8, 8, |x, _| [[255, 0, 0, 255], [0, 0, 255, 255]][x as usize / 4].into());
    let mut model = Gltf::of_boxes(&[("Lamp", 2.0, 2.0)]);
    let black = model.texture(&plain_png(2, [0, 0, 0, 255]));
    let mut glow = model.texture(&engine_testing::encoded(halves, image::ImageFormat::Png));
    glow["extensions"] = json!({"KHR_texture_transform": {"texCoord": 1, "offset": [0.25, 0]}});
    model.primitive(0)["attributes"]["TEXCOORD_1"] = model.accessor(&[[0.5, 0.5]; 36]).into();
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": black}, "emissiveTexture": glow, "emissiveFactor": [1, 1, 1]});
    model.set_material(0, material);
    let (level, _project) = level_with(&model, json!({}), json!({}));
    let [red, _, blue, _] =
        Offscreen::new().draw(&level, from_distance(8.0, 1.0)).0[(PICTURE_SIDE / 2, PICTURE_SIDE / 2)].0;
    assert!(blue > 230 && red < 50, "{red}, {blue}");
}

/// A character whose clips each hold it at another height.
fn character() -> Gltf {
    let mut model = Gltf::of_boxes(&[("Body", 0.5, 1.8)]);
    for (name, height) in [("Attack", 9.0), ("Idle", 0.0), ("Walking_A", 1.0), ("Limp", 2.0), ("Running_A", 3.0)] {
        model.clip(name, 0, "translation", [[0.0, height, 0.0]; 2]);
    }
    model
}

/// How high the clips hold the one animated thing that is drawn.
fn height_of_pose(play: &Play) -> f32 {
    let (_, time, placed) = play.picture();
    let shapes = placed
        .iter()
        .flat_map(|placed| placed.batch.instances.iter().map(|own| &placed.batch.shapes[own.shape as usize]));
    let [shape] = shapes.filter(|shape| shape.clip.is_some()).collect::<Vec<&Shape>>()[..] else { panic!("not one") };
    shape.pose(time, 0).unwrap().joints[0].w_axis.y
}

fn hold(play: &mut Play, input: &Input, steps: usize) -> f32 {
    for _ in 0..steps {
        play.update(input, Play::STEP);
    }
    height_of_pose(play)
}

#[test]
fn a_patrol_walks_and_runs_with_the_clips_of_its_type() {
    for (keys, speed, height) in [(json!({}), 1, 1.0), (json!({"walk_clip": "limp"}), 1, 2.0), (json!({}), 5, 3.0)] {
        let (mut level, _project) = level_with(&character(), keys, json!({"Speed": speed, "Distance": 30}));
        edit(&mut level, &[json!({"op": "set_type", "type": "thing", "keys": {"behaviour": "patrol"}})]);
        assert_eq!(hold(&mut start_at(&level, [9.0, 9.0]), &Input::default(), 40), height);
    }
    let (level, _project) = level_with(&character(), json!({"run_clip": "Sprint"}), json!({}));
    assert_eq!(codes_in(&level), ["unknown-clip"]);
}

#[test]
fn the_player_takes_a_types_clips_and_blends_between_them() {
    let (mut level, _project) = level_with(&character(), json!({"player": true}), json!({}));
    edit(&mut level, &[json!({"op": "remove", "zone": 0, "index": 1})]);
    let mut play = start_at(&level, [0.0, -20.0]);
    play.set_third_person(true);
    assert_eq!(hold(&mut play, &Input::default(), 60), 0.0);
    let mut input = moving(0.0, 1.0);
    let rising: Vec<_> = (0..16).map(|_| hold(&mut play, &input, 1)).collect();
    assert!(rising.is_sorted() && (0.2..0.8).contains(&rising[5]) && rising[15] == 1.0, "{rising:?}");
    input.run = true;
    assert_eq!(hold(&mut play, &input, 30), 3.0);
}
