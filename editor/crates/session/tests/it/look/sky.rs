//! The sun, the sky, the fog and the exposure.

use editor_testing::{assert_close, codes_in};
use engine_render::Quality;
use image::ImageFormat;
use serde_json::{Value, json};

use super::stage::{ALOFT, QUALITIES, add, block, card, draw, environment, facing, matte, panorama, stage, view};
use crate::fixtures::edited;

const MIDDLE: [f64; 3] = [0.0, ALOFT, 0.0];

#[test]
fn the_sun_rises_at_plus_x_and_its_shadows_follow_the_hour() {
    let project = stage(&[("tower", &block(3.0, 8.0), "")]);
    let shaded_sides = |keys: Value| {
        let [bare, built] = [&[][..], &[add("tower", [0.0; 3], json!({}))]].map(|objects| {
            let level = edited(&project, &[objects, &[environment(keys.clone())]].concat());
            draw(&level, view([0.0, 30.0, -0.1], [0.0; 3]), Quality::High)
        });
        [-6.0, 6.0].map(|x| built.grey_at([x, 0.0, 0.0]) < 0.75 * bare.grey_at([x, 0.0, 0.0]))
    };
    assert_eq!(shaded_sides(json!({"hour": 8, "sun_height": 90})), [true, false]);
    assert_eq!(shaded_sides(json!({"hour": 16, "sun_height": 90})), [false, true]);
    assert_eq!(shaded_sides(json!({"hour": 8, "sun_height": 90, "sun_turn": 180})), [false, true]);
    // The moon rises where the sun does.
    assert_eq!(shaded_sides(json!({"hour": 21, "sun_height": 90})), [true, false]);
    assert_eq!(shaded_sides(json!({"hour": 8, "sun_height": 90, "indoors": true})), [false, false]);
}

#[test]
fn the_edge_of_a_shadow_stays_where_it_is_while_the_camera_slides() {
    let project = stage(&[("tower", &block(3.0, 8.0), "")]);
    let level = edited(&project, &[add("tower", [0.0; 3], json!({})), environment(json!({"hour": 9, "clouds": 0}))]);
    // With no perspective, a step of whole pixels must give the same picture, moved.
    let picture = |pixels: f64| {
        let x = -4.0 + pixels * 16.0 / 128.0;
        let mut view = view([x, 30.0, -0.001], [x, 0.0, 0.0]);
        view.camera.orthographic = Some(8.0);
        assert_close(view.camera.half_picture(30.0, 1.0).x, 8.0, 1e-9);
        draw(&level, view, Quality::High).image
    };
    let [first, moved] = [0.0, 3.0].map(picture);
    let pixels = (10..118).flat_map(|x| (10..118).map(move |y| (x, y)));
    let worst = pixels.map(|(x, y)| first.get_pixel(x + 3, y)[1].abs_diff(moved.get_pixel(x, y)[1])).max().unwrap();
    assert!(worst <= 8, "{worst}");
}

#[test]
fn a_panorama_is_the_background_and_the_light_and_can_be_turned() {
    let project = stage(&[("card", &card(|_| matte(1.0)), "")]);
    // Its middle, which is at +Z, is red. The half behind is blue.
    let halves = |x, _| if (16..48).contains(&x) { [0.5, 0.0, 0.0] } else { [0.0, 0.0, 0.5] };
    for (name, format) in [("sky.hdr", ImageFormat::Hdr), ("sky.exr", ImageFormat::OpenExr)] {
        project.write(name, panorama(format, halves));
        for (turn, [ahead, behind]) in [(0, [glam::Vec3::X, glam::Vec3::Z]), (180, [glam::Vec3::Z, glam::Vec3::X])] {
            let sky = environment(json!({"panorama": name, "panorama_turn": turn, "sun": 0}));
            let level = edited(&project, &[sky, add("card", MIDDLE, json!({}))]);
            assert_eq!(codes_in(&level), [""; 0]);
            let picture = draw(&level, facing(6.0), Quality::Low);
            let [background, lit] = [[0.0, ALOFT + 3.0, 0.0], MIDDLE].map(|point| picture.light_at(point));
            assert!(
                background.abs_diff_eq(ahead * 0.5, 0.02) && lit.abs_diff_eq(behind * 0.5, 0.03),
                "{background}, {lit}"
            );
        }
    }
}

#[test]
fn fog_hides_what_is_far_and_ground_fog_what_is_low() {
    let mut black = block(6.0, 60.0);
    black.paint(0, [0.0, 0.0, 0.0, 1.0]);
    let project = stage(&[("tower", &black, "")]);
    for quality in QUALITIES {
        let veil = |keys: Value, distance: f64| {
            let level = edited(&project, &[environment(keys), add("tower", [0.0, 0.0, 3.0], json!({}))]);
            let picture = draw(&level, view([0.0, 15.0, -distance], [0.0, 15.0, 0.0]), quality);
            [1.0, 30.0].map(|height| picture.grey_at([0.0, height, 0.0]))
        };
        assert!(veil(json!({}), 80.0).iter().all(|grey| *grey < 0.02));
        let [near, far] = [30.0, 80.0].map(|distance| veil(json!({"fog_distance": 200}), distance)[1]);
        assert!(near > 0.1 && far > near * 1.4, "{near}, {far}");
        let [low, high] = veil(json!({"ground_fog": 0.6, "fog_height": 3}), 40.0);
        assert!(low > 0.2 && high < low / 4.0, "{low}, {high}");
    }
}

#[test]
fn each_stop_of_exposure_doubles_the_light() {
    let project = stage(&[("card", &card(|_| matte(0.1)), "")]);
    let [dim, usual, bright] = [-1, 0, 1].map(|stops| {
        let level = edited(&project, &[environment(json!({"exposure": stops})), add("card", MIDDLE, json!({}))]);
        draw(&level, facing(3.0), Quality::Low).grey_at(MIDDLE)
    });
    assert_close(usual / dim, 2.0, 0.1);
    assert_close(bright / usual, 2.0, 0.1);
}
