//! Leaves: their coverage, their order, their shadows, the light through them and their swaying.

use editor_testing::assert_close;
use editor_testing::pictures::differing;
use engine_render::{Quality, View};
use engine_testing::gltf::Gltf;
use serde_json::{Value, json};

use super::stage::{
    ALOFT, QUALITIES, SIDE, add, add_card, card, darkness, draw, environment, facing, matte, png, stage, view,
};
use crate::fixtures::edited;

const MIDDLE: [f64; 3] = [0.0, ALOFT, 0.0];

fn leaves(model: &mut Gltf, image: &[u8], alpha_mode: &str) -> Value {
    let mut material = matte(1.0);
    material["pbrMetallicRoughness"]["baseColorTexture"] = model.texture(image);
    material["alphaMode"] = alpha_mode.into();
    material["doubleSided"] = true.into();
    material
}

fn unlit(mut material: Value) -> Value {
    material["extensions"] = json!({"KHR_materials_unlit": {}});
    material
}

#[test]
fn thin_leaves_cover_as_much_from_afar_as_from_near() {
    let blades = png(256, |x, y| [255, 255, 255, 255 * u8::from((x + y / 9) % 20 < 5)]);
    let project = stage(&[("card", &card(|model| unlit(leaves(model, &blades, "MASK"))), "")]);
    // Many cards make enough pixels to count.
    let mut ops = vec![darkness()];
    for rank in 0..64 {
        ops.push(add(
            "card",
            [f64::from(rank % 8) * 2.0 - 7.0, ALOFT + f64::from(rank / 8) * 2.0 - 7.0, 0.0],
            json!({}),
        ));
    }
    let level = edited(&project, &ops);
    for quality in QUALITIES {
        for distance in [2.0, 15.0, 30.0, 60.0] {
            let view = View { sky: false, ..facing(distance) };
            let share_of_picture = (8.0 / view.camera.half_picture(distance, 1.0).y).min(1.0).powi(2);
            let covered: f64 =
                draw(&level, view, quality).image.pixels().map(|pixel| f64::from(pixel[3]) / 255.0).sum();
            let coverage = covered / f64::from(SIDE * SIDE) / share_of_picture;
            assert!((0.2..0.31).contains(&coverage), "{coverage} at {distance} with {quality:?}");
        }
    }
}

#[test]
fn blended_leaves_with_hard_edges_hide_those_behind_them() {
    let red_and_blue =
        png(64, |x, y| [255 * u8::from(x < 32), 0, 255 * u8::from(x >= 32), 255 * u8::from((8..56).contains(&y))]);
    let mut bush = Gltf::default();
    let material = unlit(leaves(&mut bush, &red_and_blue, "BLEND"));
    add_card(&mut bush, -1.0, [0.1, 0.4], material.clone());
    add_card(&mut bush, 1.0, [0.6, 0.9], material);
    // One part, whose triangles nothing sorts.
    bush.primitive(1)["material"] = 0.into();
    let project = stage(&[("bush", &bush, "")]);
    let level = edited(&project, &[add("bush", MIDDLE, json!({}))]);
    for quality in QUALITIES {
        let [front, back] = [8.0, -8.0].map(|distance| draw(&level, facing(distance), quality).light_at(MIDDLE));
        assert!(front.x > 0.9 && front.z < 0.1 && back.z > 0.9 && back.x < 0.1, "{front}, {back}");
    }
}

#[test]
fn leaves_cast_the_shadow_of_their_shape_and_glass_casts_none() {
    let shade_under = |alpha_mode: &str, alpha: u8| {
        let half = png(64, |x, _| [255, 255, 255, alpha * u8::from(x < 32)]);
        let project = stage(&[("card", &card(|model| leaves(model, &half, alpha_mode)), "")]);
        let roof = json!({"op": "add", "zone": 0, "type": "card", "pos": [0, 8, 0], "rotate": [std::f64::consts::FRAC_PI_2, 0, 0], "scale": [4, 4, 4]});
        let noon = environment(json!({"hour": 12, "sun_height": 90}));
        let [bare, roofed] = [&[noon.clone()][..], &[noon, roof]]
            .map(|ops| draw(&edited(&project, ops), view([0.0, 5.0, -6.0], [0.0; 3]), Quality::High));
        [[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0]].map(|point| roofed.grey_at(point) < 0.6 * bare.grey_at(point))
    };
    assert_eq!(shade_under("MASK", 255), [true, false]);
    assert_eq!(shade_under("BLEND", 255), [true, false]);
    assert_eq!(shade_under("BLEND", 100), [false, false]);
}

#[test]
fn light_comes_through_a_leaf_but_not_through_a_board() {
    let holed = png(16, |x, _| [255, 255, 255, 255 * u8::from(x > 2)]);
    let lit_from_behind = |alpha_mode: &str| {
        let project = stage(&[("card", &card(|model| leaves(model, &holed, alpha_mode)), "")]);
        let ops = [darkness(), add("card", MIDDLE, json!({})), add("light", [0.0, ALOFT, 6.0], json!({}))];
        draw(&edited(&project, &ops), facing(3.0), Quality::Low).grey_at(MIDDLE)
    };
    assert!(lit_from_behind("MASK") > 0.1);
    assert_close(lit_from_behind("OPAQUE"), 0.0, 0.001);
}

#[test]
fn a_type_sways_if_it_says_so_and_there_is_wind() {
    let mut mast = Gltf::of_boxes(&[("mast", 1.0, 8.0)]);
    mast.paint(0, [1.0, 0.0, 0.0, 1.0]);
    let moves = |keys: &str, wind: f64| {
        let project = stage(&[("mast", &mast, keys)]);
        let level =
            edited(&project, &[environment(json!({"wind": wind, "clouds": 0})), add("mast", [0.0; 3], json!({}))]);
        let [first, later] =
            [0.0, 1.3].map(|time| draw(&level, View { time, ..view([0.0, 4.0, -9.0], [0.0, 4.0, 0.0]) }, Quality::Low));
        let has_moved = differing(&first.image, &later.image) > 20;
        assert_eq!(first.stats.animated, has_moved);
        // Its foot stays where it is.
        assert!([first, later].iter().all(|picture| picture.light_at([0.0, 0.3, -0.5]).x > 0.9));
        has_moved
    };
    assert_eq!([moves("sway = 3", 15.0), moves("sway = 3", 0.0), moves("", 15.0)], [true, false, false]);
}
