//! Where grass, flowers and pebbles are drawn.

use editor_testing::ground::{USUAL, quarters};
use editor_testing::pictures::differing;
use editor_testing::player::{moving, start_at};
use editor_testing::{Project, text_of};
use engine_level::Level;
use engine_render::{View, ViewMode};
use engine_testing::gltf::Gltf;
use image::RgbaImage;
use serde_json::{Value, json};

use crate::fixtures::{edit, edited};
use crate::support::{Offscreen, view_from};

/// Ground on which a cover of pure red grows by itself wherever there is grass.
fn meadow(keys: &str) -> Project {
    let project = quarters([USUAL; 4]);
    project.write("floor.gltf", Gltf::of_boxes(&[("floor", 8.0, 0.05)]).text());
    let tables = format!(
        "\n[[types]]\nname = 'floor'\nmodel = 'floor.gltf'\n[[ground_covers]]\nname = 'heather'\ncolour = '#ff0000'\n{keys}\n"
    );
    project.write("project.toml", project.read("project.toml") + &tables);
    project
}

fn over([x, z]: [f64; 2]) -> View {
    View { mode: ViewMode::Unlit, ..view_from([x, 3.0, z - 1.0], [x, 0.0, z]) }
}

fn red_pixels(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel[0] > 120 && pixel[1] < 20 && pixel[2] < 20).count()
}

fn has_cover<const N: usize>(offscreen: &mut Offscreen, level: &Level, places: [[f64; 2]; N]) -> [bool; N] {
    places.map(|at| match red_pixels(&offscreen.draw_again(level, over(at)).0) {
        0 => false,
        500.. => true,
        some => panic!("{some} pixels at {at:?}"),
    })
}

fn dab(op: &str, key: &str, name: &str, at: [f64; 2]) -> Value {
    json!({"op": op, key: name, "points": vec![at; 6], "radius": 8})
}

#[test]
fn it_grows_on_its_textures_and_keeps_off_roads_holes_floors_and_water() {
    let project = meadow("on = ['grass']");
    let mut level = project.level();
    let mut offscreen = Offscreen::new();
    let places = [[0.0, 0.0], [-16.0, -16.0], [16.0, -16.0], [-16.0, 16.0], [16.0, 16.0], [0.0, 22.0]];
    assert_eq!(has_cover(&mut offscreen, &level, places), [true; 6]);
    let ops = [
        dab("paint", "texture", "road", places[1]),
        json!({"op": "hole", "points": [places[2]], "radius": 6}),
        json!({"op": "add", "type": "floor", "at": places[3]}),
        json!({"op": "add", "type": "water", "zone": 3, "pos": [0, 0.1, 0], "scale": [0.4, 1, 0.4]}),
        dab("paint", "texture", "snow", places[5]),
    ];
    // The same renderer goes on, and so must notice each change.
    edit(&mut level, &ops);
    assert_eq!(has_cover(&mut offscreen, &level, places), [true, false, false, false, false, false]);
}

#[test]
fn a_brush_sows_and_clears_it_and_it_is_no_object_and_stops_nobody() {
    let project = meadow("");
    let ops = [
        dab("sow", "cover", "heather", [-16.0, -16.0]),
        dab("sow", "cover", "heather", [16.0, 16.0]),
        dab("clear_cover", "cover", "heather", [16.0, 16.0]),
    ];
    let level = edited(&project, &ops);
    assert_eq!(
        has_cover(&mut Offscreen::new(), &level, [[-16.0, -16.0], [16.0, 16.0], [0.0; 2]]),
        [true, false, false]
    );
    assert_eq!(level.map.object_count(), project.level().map.object_count(), "{}", text_of(&level));
    let ends = [&level, &project.level()].map(|level| {
        let mut play = start_at(level, [-16.0, -22.0]);
        (0..120).for_each(|_| play.update(&moving(0.0, 1.0), 1.0 / 60.0));
        play.position()
    });
    assert_eq!(ends[0], ends[1]);
}

#[test]
fn it_comes_from_its_seed_sways_fades_with_distance_and_can_be_switched_off() {
    let [first, second] = [1, 2].map(|seed| {
        let project = meadow(&format!("on = ['grass']\nseed = {seed}"));
        let level = edited(&project, &[json!({"op": "set_environment", "zone": 0, "keys": {"wind": 3}})]);
        (project, level)
    });
    let mut offscreen = Offscreen::new();
    let view = over([3.0, 3.0]);
    let mut draw = |level: &Level, view| offscreen.draw(level, view).0;
    let picture = draw(&first.1, view);
    assert!(picture == Offscreen::new().draw(&first.0.level(), view).0);
    assert!(differing(&picture, &draw(&second.1, view)) > 500);
    assert_eq!(red_pixels(&draw(&first.1, View { cover: false, ..view })), 0);
    let from = |height: f64| View { mode: ViewMode::Unlit, ..view_from([0.0, height, -1.0], [0.0; 3]) };
    let [near, middle, far] = [5.0, 20.0, 40.0].map(|height| red_pixels(&draw(&first.1, from(height))));
    assert!(near > 2 * middle && middle > 0 && far == 0, "{near} {middle} {far}");

    let lit = |time| {
        crate::look::stage::draw(&first.1, View { time, mode: ViewMode::Lit, ..view }, engine_render::Quality::Low)
    };
    assert!(lit(0.0).stats.animated && differing(&lit(0.0).image, &lit(0.7).image) > 50);
}
