//! The lights of types, models and prefabs, and what an export makes of lights.

use editor_exchange::export::Scope;
use editor_testing::{assert_close, assert_near, codes_in, glb_of, text_of};
use engine_base::light::Light;
use engine_level::Level;
use engine_render::Quality;
use engine_testing::gltf::Gltf;
use serde_json::{Value, json};

use super::stage::{add, block, darkness, draw, environment, stage, view};
use crate::fixtures::{edit, edited};

const POST_LIGHT: &str = "[[types.lights]]\nat = [6, 2, 0]\ncolour = '#ff0000'\nrange = 5";

/// A post with a green light of its own, 6 units to its +Z.
fn post_with_light() -> Gltf {
    let mut post = block(0.3, 2.0);
    let lights =
        [json!({"type": "point", "color": [0, 1, 0], "intensity": 400, "range": 5}), json!({"type": "directional"})];
    post.document["extensions"] = json!({"KHR_lights_punctual": {"lights": lights}});
    for light in 0..2 {
        post.push("nodes", json!({"translation": [0, 2, -6], "extensions": {"KHR_lights_punctual": {"light": light}}}));
    }
    post
}

/// The strongest channel of the ground about 6 units towards +X, -X, +Z and -Z, where that is lit.
fn channels_around(level: &Level) -> [Option<usize>; 4] {
    let picture = draw(level, view([0.0, 30.0, -1.0], [0.0; 3]), Quality::Low);
    let lights = [[6.0, 0.0], [-6.0, 0.0], [0.0, 6.0], [0.0, -6.0]].map(|[x, z]| picture.light_at([x + 1.0, 0.0, z]));
    lights.map(|light| (light.max_element() > 0.01).then(|| light.max_position()))
}

#[test]
fn an_object_carries_the_lights_of_its_type_or_else_of_its_model() {
    let around = |keys: &str, properties: Value, yaw: f64| {
        let project = stage(&[("post", &post_with_light(), keys)]);
        let turn = json!({"op": "set", "zone": 0, "index": 1, "rotate": [0, yaw, 0]});
        let level = edited(&project, &[darkness(), add("post", [0.0; 3], properties), turn]);
        assert_eq!(codes_in(&level), [""; 0]);
        channels_around(&level)
    };
    assert_eq!(around("", json!({}), 0.0), [None, None, Some(1), None]);
    assert_eq!(around("", json!({}), std::f64::consts::FRAC_PI_2), [Some(1), None, None, None]);
    assert_eq!(around(POST_LIGHT, json!({}), 0.0), [Some(0), None, None, None]);
    assert_eq!(around(POST_LIGHT, json!({"Glow": "#0000ff"}), 0.0), [Some(2), None, None, None]);
    assert_eq!(around(POST_LIGHT, json!({"Lit": false}), 0.0), [None; 4]);
    let off_unless_on = "[[types.properties]]\nname = 'On'\nformer_names = ['Lit']\nkind = 'flag'\ndefault = false";
    assert_eq!(around(off_unless_on, json!({}), 0.0), [None; 4]);
    assert_eq!(around(off_unless_on, json!({"On": true}), 0.0), [None, None, Some(1), None]);
    assert_eq!(around("lights = []", json!({}), 0.0), [None; 4]);
}

#[test]
fn a_script_gives_a_type_lights_that_are_saved_and_can_be_taken_away() {
    let project = stage(&[("post", &block(0.3, 2.0), "")]);
    let lights = json!([{"at": [-6, 2, 0], "colour": "#0000ff", "range": 5}]);
    let set = |keys| json!({"op": "set_type", "type": "post", "keys": keys});
    let level =
        edited(&project, &[darkness(), add("post", [0.0; 3], json!({})), set(json!({"lights": lights, "sway": 2}))]);
    project.write("yard.map", text_of(&level));
    project.write("project.toml", &*level.project.source);
    let mut level = project.level();
    assert_eq!(channels_around(&level), [None, Some(2), None, None]);
    edit(&mut level, &[set(json!({"lights": null}))]);
    assert_eq!(channels_around(&level), [None; 4]);
}

#[test]
fn a_prefab_carries_its_lamps() {
    let project = stage(&[("post", &block(0.3, 2.0), "")]);
    let ops = [
        darkness(),
        add("post", [50.0, 0.0, 0.0], json!({})),
        add("light", [50.0, 2.0, 0.0], json!({"Colour": "#ff0000", "Range": 5})),
        json!({"op": "group", "zone": 0, "index": [1, 2], "uid": "@post"}),
        json!({"op": "make_prefab", "uids": ["@post"], "name": "lantern"}),
        json!({"op": "place_prefab", "name": "lantern", "at": [0, -6]}),
    ];
    let mut level = edited(&project, &ops);
    assert_eq!(channels_around(&level), [None, None, None, Some(0)]);
    let recolour = json!({"op": "set", "zone": 0, "index": 2, "properties": {"Colour": "#00ff00"}});
    edit(&mut level, &[recolour, json!({"op": "apply_prefab", "uids": ["@post"]})]);
    assert_eq!((channels_around(&level), codes_in(&level)), ([None, None, None, Some(1)], vec![]));
}

#[test]
fn lights_go_out_in_a_glb_and_come_back_as_they_were() {
    let project = stage(&[("post", &block(0.3, 2.0), POST_LIGHT)]);
    let spot = json!({"Spot": true, "Cone": 50, "Softness": 0.2, "Colour": "#4080c0", "Intensity": 90, "Range": 7, "Radius": 1, "AtNight": true});
    let ops = [
        add("light", [1.0, 5.0, 3.0], spot),
        json!({"op": "set", "zone": 0, "index": 1, "rotate": [-std::f64::consts::FRAC_PI_2, 0, 0]}),
        add("post", [0.0, 0.0, 10.0], json!({"Brightness": 2})),
    ];
    let (document, model) = glb_of(&edited(&project, &ops), Scope::World);
    assert!(document["extensionsUsed"].as_array().unwrap().contains(&json!("KHR_lights_punctual")));
    let lights: Vec<Light> = model.contents.lights.iter().map(|own| own.light).collect();
    let [spot, point] = [true, false].map(|is_spot| *lights.iter().find(|light| light.is_spot == is_spot).unwrap());
    assert_eq!((lights.len(), spot.colour, spot.intensity, spot.range), (2, [0x40, 0x80, 0xc0], 90.0, 7.0));
    assert_eq!((spot.radius, spot.is_night_only, point.is_night_only), (1.0, true, false));
    assert_near(spot.position.into(), [1.0, 5.0, 3.0]);
    assert_near(spot.direction.into(), [0.0, 0.0, 1.0]);
    assert_close(spot.cone, 50.0, 1e-6);
    assert_close(spot.softness, 0.2, 1e-6);
    assert_eq!((point.colour, point.intensity, point.range), ([255, 0, 0], 800.0, 5.0));
    assert_near(point.position.into(), [6.0, 2.0, 10.0]);
}

#[test]
fn a_type_named_light_that_has_a_model_is_no_lamp() {
    let project = stage(&[("light", &block(1.0, 1.0), "")]);
    let level = edited(&project, &[darkness(), add("light", [0.0, 3.0, 0.0], json!({"Range": "far"}))]);
    let picture = draw(&level, view([0.0, 30.0, -1.0], [0.0; 3]), Quality::Low);
    assert_eq!((picture.stats.lamps, picture.brightness() < 1.0, codes_in(&level)), (0, true, vec![]));
}

#[test]
fn giving_the_name_light_to_a_model_is_refused_or_warned_of_if_the_map_has_lamps() {
    let project = stage(&[("post", &block(1.0, 1.0), "")]);
    let rename = json!({"op": "set_type", "type": "post", "keys": {"name": "light"}});
    assert_eq!(edit(&mut project.level(), std::slice::from_ref(&rename)), [""; 0]);
    let mut level = edited(&project, &[add("light", [0.0; 3], json!({}))]);
    for op in [rename, json!({"op": "add", "zone": 0, "type": "light", "model": "post.gltf"})] {
        assert!(editor_session::script::run(&mut level, &op.to_string()).is_err(), "{op}");
    }
    let text = "[zoneobjects\\]\nmesh light 'post.gltf';\n[\\zoneobjects]\n[light\\]\n[\\light]";
    let ops = [json!({"op": "add_zone", "beside": 0, "side": "top"}), json!({"op": "paste", "zone": 1, "text": text})];
    let warnings = edit(&mut level, &ops);
    assert!(matches!(&warnings[..], [only] if only.contains("`light` now has a model")), "{warnings:?}");
}

#[test]
fn what_carries_lights_glows_only_while_one_of_them_is_on() {
    let mut lantern = block(2.0, 2.0);
    lantern.document["materials"][0] =
        json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [0.5, 0, 0]});
    let at_night = format!("{POST_LIGHT}\nat_night = true");
    let glows = |keys: &str, hour: u32, properties: Value| {
        let project = stage(&[("lantern", &lantern, keys)]);
        let level = edited(&project, &[environment(json!({"hour": hour})), add("lantern", [0.0; 3], properties)]);
        draw(&level, view([0.0, 1.0, -5.0], [0.0, 1.0, 0.0]), Quality::Low).light_at([0.0, 1.0, -1.0]).x > 0.4
    };
    assert_eq!([glows("", 12, json!({})), glows(&at_night, 0, json!({}))], [true; 2]);
    assert_eq!([glows(&at_night, 12, json!({})), glows(&at_night, 0, json!({"Lit": false}))], [false; 2]);
}
