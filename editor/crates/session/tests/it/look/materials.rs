//! The physics of the materials, and the view modes.

use std::f32::consts::{PI, TAU};

use editor_testing::pictures::differing;
use editor_testing::{Project, assert_close};
use engine_assets::prelude::*;
use engine_level::Level;
use engine_render::{Abilities, Gpu, Quality, Renderer, View, ViewMode};
use engine_testing::gltf::{Gltf, plain_png};
use serde_json::{Value, json};

use super::stage::{
    ALOFT, QUALITIES, add, add_card, block, card, darkness, draw, draw_with, environment, facing, matte, panorama,
    stage, view,
};
use crate::fixtures::edited;

const MIDDLE: [f64; 3] = [0.0, ALOFT, 0.0];

fn sphere(material: Value) -> Gltf {
    const STEPS: u32 = 24;
    let point = |around: u32, down: u32| {
        let (sine, cosine) = (down as f32 / STEPS as f32 * PI).sin_cos();
        let (x, z) = (around as f32 / STEPS as f32 * TAU).sin_cos();
        [x * sine, cosine, z * sine]
    };
    let mut corners = Vec::new();
    for around in 0..STEPS {
        for down in 0..STEPS {
            corners.extend([(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)].map(|(x, y)| point(around + x, down + y)));
        }
    }
    let mut model = Gltf::default();
    model.node("sphere", &corners);
    model.primitive(0)["attributes"]["NORMAL"] = model.accessor(&corners).into();
    model.set_material(0, material);
    model
}

/// The most that any channel of a sphere differs from the even light around it, of 255.
fn contrast_in_furnace(grey: f32, metallic: f32, roughness: f32) -> u8 {
    let factors =
        json!({"baseColorFactor": [grey, grey, grey, 1], "metallicFactor": metallic, "roughnessFactor": roughness});
    let project = stage(&[("ball", &sphere(json!({"pbrMetallicRoughness": factors})), "")]);
    project.write("furnace.hdr", panorama(image::ImageFormat::Hdr, |_, _| [0.375; 3]));
    let furnace = environment(json!({"panorama": "furnace.hdr", "sun": 0}));
    let image = draw(&edited(&project, &[furnace, add("ball", MIDDLE, json!({}))]), facing(3.0), Quality::Low).image;
    let around = image.get_pixel(0, 0)[0];
    assert!((120..220).contains(&around), "the furnace must be neither black nor burnt out, and is {around}");
    image.pixels().flat_map(|pixel| &pixel.0[..3]).map(|channel| channel.abs_diff(around)).max().unwrap()
}

#[test]
fn a_white_sphere_vanishes_in_a_white_furnace() {
    for metallic in [0.0, 0.5, 1.0] {
        for roughness in [0.0, 0.5, 1.0] {
            let contrast = contrast_in_furnace(1.0, metallic, roughness);
            assert!(contrast <= 3, "with metal {metallic} and roughness {roughness}, it is off by {contrast}");
        }
    }
    assert!(contrast_in_furnace(0.8, 0.0, 0.5) > 10);
}

/// The light in the middle of a card in the dark, with a white lamp at some offset from there.
fn lit_from(model: &Gltf, scale: [f64; 3], [x, y, z]: [f64; 3], quality: Quality) -> f64 {
    let lamp = add("light", [x, ALOFT + y, z], json!({"Colour": "#ffffff", "Intensity": 60, "Range": 1000}));
    let card = json!({"op": "add", "zone": 0, "type": "card", "pos": MIDDLE, "scale": scale});
    let project = stage(&[("card", model, "")]);
    draw(&edited(&project, &[darkness(), card, lamp]), facing(3.0), quality).grey_at(MIDDLE)
}

#[test]
fn a_lamp_falls_off_with_the_square_of_the_distance() {
    let white = card(|_| matte(1.0));
    for quality in QUALITIES {
        for distance in [2.0, 4.0, 8.0] {
            let found = lit_from(&white, [1.0; 3], [0.0, 0.0, -distance], quality);
            // A matte surface spreads its lux over pi, and 10 candela a square unit are white.
            let wanted = 60.0 / (distance * distance) / std::f64::consts::PI / 10.0;
            assert_close(found, wanted, wanted * 0.05);
        }
    }
}

#[test]
fn a_normal_map_leans_the_same_way_on_the_texture_however_that_is_mirrored() {
    // Its normals lean to the texture's right, and to its top.
    let leaning = |across| {
        let mut model = Gltf::default();
        let mut material = matte(1.0);
        material["normalTexture"] = model.texture(&plain_png(4, [192, 192, 218, 255]));
        add_card(&mut model, 0.0, across, material);
        model
    };
    let lean = |across, scale| {
        let grey = |offset| lit_from(&leaning(across), scale, offset, Quality::Low);
        [grey([2.0, 0.0, -2.0]) - grey([-2.0, 0.0, -2.0]), grey([0.0, 2.0, -2.0]) - grey([0.0, -2.0, -2.0])]
    };
    let [right, up] = lean([0.0, 1.0], [1.0; 3]);
    assert!(right > 0.1 && up > 0.1, "{right}, {up}");
    let cases = [
        ([1.0, 0.0], [1.0, 1.0, 1.0], [-right, up]),
        ([0.0, 1.0], [-1.0, 1.0, 1.0], [-right, up]),
        ([0.0, 1.0], [1.0, -1.0, 1.0], [right, -up]),
        ([1.0, 0.0], [-1.0, 1.0, 1.0], [right, up]),
    ];
    for (across, scale, wanted) in cases {
        let found = lean(across, scale);
        assert_close(found[0], wanted[0], 0.015);
        assert_close(found[1], wanted[1], 0.015);
    }
}

/// The light in the middle of a card on a clear day.
fn by_day(model: &Gltf, properties: Value, view: View) -> glam::Vec3 {
    let project = stage(&[("card", model, "")]);
    let level = edited(&project, &[add("card", MIDDLE, properties)]);
    draw(&level, view, Quality::Low).light_at(MIDDLE)
}

#[test]
fn metal_mirrors_the_sky_and_each_map_of_a_material_counts() {
    let with = |key: &str, pixel: [u8; 4]| {
        let model = card(|model| {
            let mut material =
                json!({"pbrMetallicRoughness": {"baseColorFactor": [0.6, 0.6, 0.6, 1], "roughnessFactor": 0.2}});
            let texture = model.texture(&plain_png(4, pixel));
            if key == "metallicRoughnessTexture" {
                material["pbrMetallicRoughness"][key] = texture;
            } else {
                material["pbrMetallicRoughness"]["metallicFactor"] = 0.into();
                material[key] = texture;
            }
            material["emissiveFactor"] = json!([f32::from(key == "emissiveTexture"), 0, 0]);
            material
        });
        // From below, a mirror shows the blue of the sky.
        by_day(&model, json!({}), view([0.0, ALOFT - 2.0, -2.0], MIDDLE))
    };
    let plain = with("occlusionTexture", [255; 4]);
    assert!(with("metallicRoughnessTexture", [255, 255, 0, 255]).abs_diff_eq(plain, 0.01));
    let metal = with("metallicRoughnessTexture", [255; 4]);
    assert!(metal.z > 2.0 * metal.x && plain.z < 1.2 * plain.x, "{metal}, {plain}");
    assert!(with("occlusionTexture", [0, 255, 255, 255]).z < plain.z - 0.1);
    let glowing = with("emissiveTexture", [128, 128, 128, 255]) - plain;
    assert!(glowing.abs_diff_eq(glam::vec3(0.216, 0.0, 0.0), 0.02), "{glowing}");
}

#[test]
fn a_tint_multiplies_one_objects_colours() {
    let grey = card(|_| matte(0.5));
    let plain = by_day(&grey, json!({}), facing(3.0));
    let tinted = by_day(&grey, json!({"Tint": "#ff8000"}), facing(3.0));
    assert!(tinted.abs_diff_eq(plain * glam::vec3(1.0, 0.216, 0.0), 0.01), "{tinted}, {plain}");
    assert_eq!(by_day(&grey, json!({"Tint": [255, 128, 0]}), facing(3.0)), tinted);
    assert_eq!(by_day(&grey, json!({"Tint": [1, 0.5, 0]}), facing(3.0)), tinted);
    assert_eq!(by_day(&grey, json!({"Tint": [1, 1, 1]}), facing(3.0)), plain);
}

#[test]
fn an_x_material_has_a_highlight_only_if_its_artist_gave_it_one() {
    let material = |power: f32| {
        let text = format!(
            "xof 0303txt 0032\nMesh {{ 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;; \
             MeshMaterialList {{ 1; 1; 0; Material {{ 1;0;0;1;; {power}; 0.5;0.5;0.5;; 0;0;0;; }} }} }}"
        );
        let model = engine_assets::Assets::read_model_file(&stage(&[]).write("one.x", text)).unwrap();
        let material = &model.parts[0].material;
        [material.metallic, material.roughness, material.specular]
    };
    assert_eq!(material(0.0), [0.0, 1.0, 0.0]);
    assert_eq!(material(30.0), [0.0, 0.5, 0.5]);
}

#[test]
fn each_view_mode_shows_something_else_and_only_the_lit_ones_follow_the_hour() {
    let mut red = block(2.0, 2.0);
    red.document["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([0.5, 0, 0, 1]);
    let project = stage(&[("solid", &red, ""), ("ghost", &red, "collision = 'none'")]);
    let at_hour = |hour: u32, mode| {
        let objects = [add("solid", [-2.0, 0.0, 0.0], json!({})), add("ghost", [2.0, 0.0, 0.0], json!({}))];
        let level = edited(&project, &[&objects[..], &[environment(json!({"hour": hour}))]].concat());
        draw(&level, View { mode, ..view([0.0, 5.0, -6.0], [0.0; 3]) }, Quality::Low)
    };
    let pictures = ViewMode::ALL.map(|(mode, _)| at_hour(12, mode));
    for (index, (mode, name)) in ViewMode::ALL.into_iter().enumerate() {
        assert!(pictures[..index].iter().all(|other| differing(&other.image, &pictures[index].image) > 300), "{name}");
        assert_eq!(at_hour(0, mode).image != pictures[index].image, mode.is_lit(), "{name}");
    }
    let [_, unlit, _, lighting, colliders, _] = pictures;
    let [solid, ghost] = [[-2.0, 1.0, -1.0], [2.0, 1.0, -1.0]];
    assert!(unlit.light_at(solid).abs_diff_eq(glam::vec3(0.5, 0.0, 0.0), 0.01));
    assert!(lighting.light_at(solid).min_element() > 0.8 * lighting.light_at(solid).max_element());
    assert!(colliders.light_at(solid).distance(colliders.light_at(ghost)) > 0.1);
}

/// A block in even light, beside one that glows.
fn corner_and_glow() -> (Level, Project) {
    let mut glowing = block(0.5, 0.5);
    glowing.document["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
    glowing.document["materials"][0]["extensions"]["KHR_materials_emissive_strength"] = json!({"emissiveStrength": 20});
    let project = stage(&[("block", &block(2.0, 2.0), ""), ("glow", &glowing, "")]);
    let even = environment(json!({"indoors": true, "exposure": 2.5}));
    let level =
        edited(&project, &[even, add("block", [-1.5, 0.0, 1.0], json!({})), add("glow", [2.0, 1.0, 0.0], json!({}))]);
    (level, project)
}

#[test]
fn high_quality_darkens_corners_and_makes_bright_things_bloom_where_the_adapter_can() {
    let (level, _project) = corner_and_glow();
    let front = view([0.0, 2.0, -5.0], [0.0, 1.0, 0.0]);
    let [corner, halo] = [[-1.5, 0.1, 0.0], [2.0, 1.75, 0.0]];
    let [low, high] = QUALITIES.map(|quality| draw(&level, front, quality));
    assert!(high.grey_at(corner) < 0.95 * low.grey_at(corner), "{} {}", high.grey_at(corner), low.grey_at(corner));
    assert!(high.grey_at(halo) > low.grey_at(halo) + 0.02, "{} {}", high.grey_at(halo), low.grey_at(halo));

    let mut renderer = Renderer::new(Gpu { abilities: Abilities::default(), ..Gpu::headless().unwrap() });
    let without = draw_with(&mut renderer, &level, front, Quality::High);
    assert_close(without.grey_at(corner), low.grey_at(corner), 0.01);
    assert_close(without.grey_at(halo), low.grey_at(halo), 0.01);
}
