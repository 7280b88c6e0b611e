//! Values and files that cannot be used give a problem at their line, and a sane picture.

use editor_edit::check::check;
use editor_testing::pictures::differing;
use editor_testing::{Project, codes_in};
use engine_assets::LoadMode;
use engine_level::Level;
use engine_render::Quality;
use image::{ImageFormat, Rgb32FImage};
use serde_json::json;

use super::stage::{GROUND, Picture, QUALITIES, add, draw, environment, panorama, stage, view};
use crate::fixtures::edited;

/// A map with these lines on its terrain, and these after it.
fn opened(project: &Project, on_terrain: &str, objects: &str) -> Level {
    let text = GROUND.replace("  [\\nanoterra]\n", &format!("{on_terrain}\n  [\\nanoterra]\n{objects}"));
    project.write("yard.map", text);
    project.level()
}

fn lamp(line: &str) -> String {
    format!("  [light\\]\n    Pos = 0; 3; 0;\n{line}\n  [\\light]\n")
}

/// The code, the line and the message of each problem.
fn problems(level: &Level) -> Vec<(&'static str, usize, String)> {
    let found = check(level, LoadMode::Wait);
    found.iter().map(|own| (own.problem.code, own.line, own.problem.message.clone())).collect()
}

fn picture(level: &Level, quality: Quality) -> Picture {
    draw(level, view([0.0, 8.0, -20.0], [0.0, 2.0, 0.0]), quality)
}

#[test]
fn a_bad_value_is_reported_at_its_line_and_counts_as_the_default() {
    let project = stage(&[]);
    let usual = picture(&opened(&project, "", &lamp("")), Quality::Low).image;
    let on_terrain =
        ["EnvHour = NaN;", "EnvHour = 25;", "EnvExposure = 1e40;", "EnvFogDistance = -1;", "EnvFogColour = red;"];
    let on_lamp = [
        "Range = -5;",
        "Range = NaN;",
        "Intensity = inf;",
        "Intensity = -1;",
        "Cone = 400;",
        "Colour = 1; 2;",
        "Spot = perhaps;",
    ];
    let cases = on_terrain.map(|line| (line, "", 5)).into_iter().chain(on_lamp.map(|line| ("", line, 9)));
    for (on_terrain, on_lamp, line) in cases {
        let level = opened(&project, on_terrain, &lamp(on_lamp));
        let found = problems(&level);
        assert!(matches!(found[..], [("bad-property", at, _)] if at == line), "{on_terrain}{on_lamp}: {found:?}");
        assert_eq!(differing(&picture(&level, Quality::Low).image, &usual), 0, "{on_terrain}{on_lamp}");
    }
}

#[test]
fn a_games_own_data_under_the_name_of_a_setting_of_water_is_no_error() {
    let project = Project::new(GROUND);
    let data = json!({"Flow": "north", "Clarity": 80, "FlowDirection": 270, "Tint": "red"});
    let level = edited(&project, &[add("water", [0.0; 3], data), add("rock", [0.0; 3], json!({"Flow": "north"}))]);
    assert_eq!(codes_in(&level), ["no-effect"; 3]);
}

#[test]
fn a_script_is_refused_a_value_or_a_key_that_an_environment_cannot_have() {
    let project = stage(&[]);
    for (keys, named) in
        [(json!({"hour": 24.5}), "hour"), (json!({"hour": "NaN"}), "hour"), (json!({"our": 1}), "day_minutes")]
    {
        let error = editor_session::script::run(&mut project.level(), &environment(keys).to_string()).unwrap_err();
        assert!(format!("{:#}", anyhow::Error::from(error)).contains(named));
    }
}

#[test]
fn ten_thousand_lamps_on_one_spot_are_reported_and_drawn_within_the_limits() {
    let project = stage(&[]);
    let level =
        opened(&project, "EnvHour = 0;", &(lamp("").repeat(10_000) + &lamp("").replace("0; 3; 0", "22; 3; 25")));
    let found = problems(&level);
    let crowded = Vec::from_iter(found.iter().filter(|(code, ..)| *code == "crowded-lamps"));
    assert!(matches!(crowded[..], [(_, 136, message)] if message.starts_with("10,000 lamps")), "{crowded:?}");
    for quality in QUALITIES {
        let picture = picture(&level, quality);
        assert!(picture.stats.lamps <= 1024 && picture.stats.lamp_shadows <= 12);
        let [ground, sky] = [[0.0; 3], [0.0, 12.0, 0.0]].map(|point| picture.grey_at(point));
        assert!(ground > 0.5 && sky < 0.2, "{ground}, {sky}");
        assert!(picture.grey_at([22.0, 0.0, 25.0]) > 0.06, "the lamp that stands apart must still shine");
    }
}

#[test]
fn a_panorama_that_cannot_be_used_is_reported_and_the_computed_sky_stands_in() {
    let project = stage(&[]);
    let usual = picture(&project.level(), Quality::Low).image;
    project.write("project.toml", "# This is text, and long enough to be taken for the start of an image.");
    project.write("huge.hdr", engine_testing::encoded(Rgb32FImage::new(9000, 4), ImageFormat::Hdr));
    project.write("cut.hdr", &panorama(ImageFormat::Hdr, |x, y| [x as f32, y as f32, 1.0])[..200]);
    for (name, code, cause) in [
        ("gone.hdr", "missing-file", "gone.hdr"),
        ("project.toml", "bad-file", "not an HDR"),
        ("huge.hdr", "bad-file", "8192 x 4096"),
        ("cut.hdr", "bad-file", "cut.hdr"),
    ] {
        let level = opened(&project, &format!("EnvPanorama = {name};"), "");
        let found = problems(&level);
        assert!(matches!(&found[..], [(own, 5, message)] if *own == code && message.contains(cause)), "{found:?}");
        assert_eq!(differing(&picture(&level, Quality::Low).image, &usual), 0);
    }
}

#[test]
fn pixels_of_a_panorama_that_are_no_numbers_spoil_nothing() {
    let project = stage(&[]);
    let with_pixel = |odd: f32| {
        project.write(
            "sky.exr",
            panorama(ImageFormat::OpenExr, |x, y| if (x, y) == (3, 9) { [odd; 3] } else { [0.4; 3] }),
        );
        picture(&opened(&project, "EnvPanorama = sky.exr;", ""), Quality::Low).image
    };
    let usual = with_pixel(0.4);
    assert_eq!([f32::NAN, -9.0].map(|odd| differing(&with_pixel(odd), &usual)), [0, 0]);
}

#[test]
fn a_bad_light_of_a_type_is_a_mistake_at_its_line_in_the_project() {
    let project = stage(&[]);
    project.write("project.toml", "[[types]]\nname = 'post'\nmodel = 'Models/lamp.glb'\nsway = -1\n[[types.lights]]\nrange = -4\nat = [0, nan, 0]\n");
    let found = problems(&project.level());
    assert_eq!(
        Vec::from_iter(found.iter().map(|(code, line, _)| (*code, *line))),
        [4, 6, 7].map(|line| ("bad-project", line))
    );
}
