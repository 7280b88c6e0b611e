//! How the ground's textures, its rules, its tint and its guides look.

use editor_testing::Project;
use editor_testing::ground::LimTexFormat::Rgb16Png;
use editor_testing::ground::{GroundSpec, USUAL, quarters};
use editor_testing::pictures::differing;
use engine_render::{Guides, View, ViewMode};
use image::RgbaImage;
use serde_json::{Value, json};

use crate::fixtures::edited;
use crate::look::stage::png;
use crate::support::{Offscreen, above, colour_at, view_from};

const FINE: GroundSpec = GroundSpec::new(128, Rgb16Png, [-17, 34]);

/// Flat ground in a project with textures called t0, t1 and so on, and then some more of `project.toml`.
fn with_textures(ground: GroundSpec, images: &[Vec<u8>], more: &str) -> Project {
    let project = quarters([ground; 4]);
    let mut tables = String::new();
    for (index, image) in images.iter().enumerate() {
        project.write(&format!("t{index}.png"), image);
        tables += &format!("[[ground_textures]]\nname = 't{index}'\nimage = 't{index}.png'\nspan = 4\n");
    }
    project.write("project.toml", tables + more);
    project
}

fn plain([red, green, blue]: [u8; 3]) -> Vec<u8> {
    png(4, |_, _| [red, green, blue, 255])
}

fn unlit(project: &Project, ops: &[Value], view: View) -> RgbaImage {
    Offscreen::new().draw(&edited(project, ops), View { mode: ViewMode::Unlit, ..view }).0
}

/// The broad patches of the ground make each texture a little lighter or darker.
#[track_caller]
fn assert_shows(found: [i32; 4], wanted: [u8; 3]) {
    assert!(
        (0..3).all(|channel| (found[channel] - i32::from(wanted[channel])).abs() <= 14),
        "{found:?} is not {wanted:?}"
    );
}

#[test]
fn thirty_two_textures_show_side_by_side_in_one_zone() {
    let colour =
        |index: usize| [index % 4 * 60 + 20, index / 4 % 4 * 60 + 20, index / 16 * 120 + 40].map(|value| value as u8);
    let place = |index: usize| [(index % 6) as f64 * 5.0 + 3.5, (index / 6) as f64 * 5.0 + 3.5];
    let project = with_textures(USUAL, &(0..32).map(|index| plain(colour(index))).collect::<Vec<_>>(), "");
    let dab =
        |index| json!({"op": "paint", "texture": format!("t{index}"), "points": vec![place(index); 4], "radius": 2.4});
    let view = view_from([16.0, 32.0, 15.9], [16.0, 0.0, 16.0]);
    let picture = unlit(&project, &(0..32).map(dab).collect::<Vec<_>>(), view);
    for index in 0..32 {
        let [x, z] = place(index);
        assert_shows(colour_at(&picture, &view, [x, 0.0, z]), colour(index));
    }
}

#[test]
fn where_two_textures_meet_the_higher_one_shows() {
    // Each is high in the stripes where the other is low.
    let striped =
        |[red, blue]: [u8; 2], high: u32| png(64, |x, _| [red, 0, blue, if x / 32 == high { 255 } else { 0 }]);
    let project = with_textures(USUAL, &[striped([200, 0], 0), striped([0, 200], 1)], "");
    project.write("project.toml", project.read("project.toml").replace("image", "regular = true\nimage"));
    project.write("half.png", png(2, |_, _| [128, 127, 0, 255]));
    project.write("yard.map", project.text().replace("Size", "GroundTex = half.png;\n    Size"));
    let view = above(8.0);
    let picture = unlit(&project, &[], view);
    assert_shows(colour_at(&picture, &view, [1.0, 0.0, 1.0]), [200, 0, 0]);
    assert_shows(colour_at(&picture, &view, [3.0, 0.0, 1.0]), [0, 0, 200]);
}

fn checks() -> Vec<u8> {
    png(64, |x, y| if (x / 16 + y / 16) % 2 == 0 { [230, 230, 230, 255] } else { [20, 20, 20, 255] })
}

/// How often a line of pixels goes from dark to light or back.
fn changes(pixels: impl Iterator<Item = u8>) -> usize {
    let is_light: Vec<_> = pixels.map(|value| value > 150).collect();
    is_light.windows(2).filter(|pair| pair[0] != pair[1]).count()
}

#[test]
fn a_texture_is_not_stretched_on_a_cliff() {
    let project = with_textures(FINE, &[checks()], "regular = true\n[[ground_rules]]\ntexture = 't0'\n");
    let cliff = json!({"op": "flatten", "points": [[-30, 20], [30, 20]], "height": 20, "radius": 10, "falloff": 0.05});
    let picture = unlit(&project, &[cliff.clone(), cliff], view_from([0.5, 10.0, 0.0], [0.5, 10.0, 10.0]));
    // The picture spans nearly 12 units of the cliff, and a check is 1 unit.
    let down = changes((0..256).map(|y| picture[(128, y)][0]));
    assert!((10..=13).contains(&down), "{down}");
}

#[test]
fn a_texture_does_not_repeat_unless_it_is_regular() {
    // From this height, 4 units are 16 pixels.
    let height = 32.0 / 30.0_f64.to_radians().tan();
    let [shifted, regular] = ["", "regular = true\n"].map(|key| {
        let project = with_textures(USUAL, &[checks()], &format!("{key}[[ground_rules]]\ntexture = 't0'\n"));
        let picture = unlit(&project, &[], view_from([0.0, height, -1e-3], [0.0; 3]));
        let part = |x| image::imageops::crop_imm(&picture, x, 8, 112, 240).to_image();
        let pairs = part(8).into_raw().into_iter().zip(part(8 + 7 * 16).into_raw()).step_by(4);
        pairs.filter(|(one, other)| one.abs_diff(*other) > 60).count()
    });
    assert!(regular < 300 && shifted > 112 * 240 / 4, "{regular} and {shifted}");
}

#[test]
fn rules_lay_textures_by_slope_altitude_and_shore_and_paint_and_tint_go_over_them() {
    let colours = [[40, 160, 40], [200, 40, 40], [220, 220, 220], [40, 40, 200], [160, 40, 160]];
    let rules = [("t0", ""), ("t2", "altitude = [14, 100]"), ("t3", "shore = -2"), ("t1", "slope = [40, 90]")];
    let rules = rules.map(|(texture, key)| format!("[[ground_rules]]\ntexture = '{texture}'\n{key}\n")).concat();
    let project = with_textures(FINE, &colours.map(plain), &rules);
    let ops = [
        json!({"op": "raise", "points": [[-16, -16]], "radius": 14, "falloff": 0.6, "by": 24}),
        json!({"op": "lower", "points": [[16, -16]], "radius": 12, "falloff": 0.6, "by": 4}),
        json!({"op": "paint", "texture": "t4", "points": [[16, 16]], "radius": 6}),
        json!({"op": "tint", "colour": [255, 128, 255], "points": vec![[-16, 16]; 8], "radius": 6}),
    ];
    let view = above(90.0);
    let picture = unlit(&project, &ops, view);
    let places = [[0.0, 0.0, 10.0], [-6.2, 12.0, -16.0], [-16.0, 24.0, -16.0], [16.0, -4.0, -16.0], [16.0, 0.0, 16.0]];
    for (place, colour) in places.into_iter().zip(colours) {
        assert_shows(colour_at(&picture, &view, place), colour);
    }
    assert_shows(colour_at(&picture, &view, [-16.0, 0.0, 16.0]), [40, 78, 40]);
}

#[test]
fn contours_and_slope_colours_show_on_a_hill_and_contours_not_on_the_flat() {
    let project = quarters([FINE; 4]);
    let hill = [json!({"op": "raise", "points": [[0, 0]], "radius": 14, "falloff": 1, "by": 19})];
    let view = above(70.0);
    let with = |guides, ops: &[Value]| unlit(&project, ops, View { guides, ..view });
    let contours = Guides { contours: Some(4.0), ..Guides::default() };
    let [plain, lined] = [Guides::default(), contours].map(|guides| with(guides, &hill));
    let is_lined = (128..256).map(|x| if lined[(x, 128)][1] + 15 < plain[(x, 128)][1] { 255 } else { 0 });
    // There are lines at 0, 4, 8, 12 and 16, each of which begins and ends.
    assert_eq!(changes(is_lined), 10);
    assert_eq!(differing(&with(contours, &[]), &with(Guides::default(), &[])), 0);

    let sloped = with(Guides { slopes: true, ..Guides::default() }, &hill);
    let [level, steep] = [[25.0, 0.0, 0.0], [7.0, 9.5, 0.0]].map(|at| colour_at(&sloped, &view, at));
    assert!(level[1] > level[0] + 50 && steep[2] > steep[1] + 30, "{level:?} {steep:?}");
}
