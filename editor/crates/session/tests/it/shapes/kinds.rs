//! What each kind of shape does.

use editor_edit::commands::Command;
use editor_edit::commands::shapes::{AddShape, inspect};
use editor_edit::shape::catalogue::GRADE;
use editor_edit::shape::{self, Kind};
use editor_exchange::export::Scope;
use editor_session::document::{Document, Home};
use editor_testing::ground::{height, is_blocked};
use editor_testing::player::{Lockstep, moving};
use editor_testing::{assert_close, codes_in, glb_of, in_repository, text_of};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::water::{WaterSurface, surfaces_in};
use glam::Vec3Swizzles;
use serde_json::{Value, json};

use crate::fixtures::shapes::{hills, places, road, wood};
use crate::fixtures::{edit, edited, textures_at};

/// One flat zone of 128 units around the origin, after some ops.
fn flat(ops: &[Value]) -> Level {
    let mut level = Level::under(in_repository("assets/stock"), engine_map::Map::read("").unwrap());
    edit(&mut level, &[&[json!({"op": "add_grid"})], ops].concat());
    level
}

fn hollow(at: [i32; 2]) -> Value {
    json!({"op": "lower", "points": [at], "radius": 20, "by": 4})
}

fn water_at(level: &Level, at: [f64; 2]) -> Option<f64> {
    let surfaces = level.map.zones().iter().flat_map(|zone| surfaces_in(level, zone));
    surfaces
        .filter_map(|object| WaterSurface::in_world(&object, level.project.rotation_order).height_at(at.into()))
        .reduce(f64::max)
}

#[test]
fn a_road_keeps_its_grade_through_a_hill_and_is_painted_and_free() {
    let level = flat(&[
        json!({"op": "raise", "points": [[0, 0]], "radius": 22, "by": 9}),
        json!({"op": "block", "points": [[0, 0]], "radius": 15}),
        json!({"op": "add_road", "points": [[-60, 0], [60, 0]], "grade": 8}),
    ]);
    for x in (-58..58).map(f64::from) {
        assert!((height(&level, [x + 1.0, 0.0]) - height(&level, [x, 0.0])).abs() < 0.085, "at {x}");
        assert_close(height(&level, [x, 2.0]), height(&level, [x, -2.0]), 0.01);
    }
    assert_eq!(
        (textures_at(&level, [0.0, 1.0]), is_blocked(&level, [0.0, 1.0]), is_blocked(&level, [0.0, 12.0])),
        (vec!["road"], false, true)
    );
}

#[test]
fn roads_meet_at_one_height_whichever_was_made_first() {
    let main = json!({"op": "add_road", "uid": "@main", "points": [[-50, 0], [50, 0]], "width": 8});
    let lane = json!({"op": "add_road", "uid": "@lane", "points": [[10, 28], [10, 0]], "width": 4});
    let project = hills(&[]);
    let [one, other] = [[main.clone(), lane.clone()], [lane, main]].map(|ops| edited(&project, &ops));
    let end_of_lane = inspect(&one, &"@lane".parse().unwrap()).course.unwrap().stations.last().unwrap().height;
    assert_close(end_of_lane, height(&one, [10.0, -2.0]), 0.05);
    for z in (-10..28).map(f64::from) {
        assert_eq!(height(&one, [10.0, z]), height(&other, [10.0, z]));
    }
}

#[test]
fn a_bridge_leaves_the_ground_alone_and_a_road_carries_lamps() {
    let points = json!([[-50, 0], {"at": [-22, 0], "bridge": true}, [22, 0], [50, 0]]);
    let before = flat(&[hollow([0, 0])]);
    let level = flat(&[hollow([0, 0]), json!({"op": "add_road", "points": points, "lamps": "lamp", "side": "left"})]);
    assert_eq!(height(&level, [0.0, 0.0]), height(&before, [0.0, 0.0]));
    let [decks, lamps] = ["bridge", "lamp"].map(|name| places(&level, name));
    assert!(decks.len() > 1 && decks.iter().all(|at| at.y > -1.5), "{decks:?}");
    assert!(
        lamps.len() > 2 && lamps.iter().all(|at| at.z.abs() > 3.0 && at.z.signum() == lamps[0].z.signum()),
        "{lamps:?}"
    );
    assert_eq!(codes_in(&level), [""; 0]);
}

#[test]
fn a_river_never_runs_uphill_and_joins_a_lake_at_its_level() {
    let level = flat(&[
        hollow([40, 0]),
        json!({"op": "raise", "points": [[-15, 0]], "radius": 14, "by": 3}),
        json!({"op": "add_lake", "at": [40, 0], "level": -1}),
        json!({"op": "add_river", "points": [[-55, 0], [38, 0]], "width": 6, "depth": 1}),
    ]);
    let surface: Vec<_> = (-54..40).map(|x| water_at(&level, [x.into(), 0.0]).unwrap()).collect();
    assert!(surface.windows(2).all(|pair| pair[1] <= pair[0] + 0.07), "{surface:?}");
    assert_close(surface[surface.len() - 1], -1.0, 0.01);
    assert!(height(&level, [-15.0, 0.0]) < surface[39] - 0.3);
    assert_eq!(textures_at(&level, [-40.0, 2.5]), ["sand"]);
    assert!(glb_of(&level, Scope::World).0["meshes"].to_string().contains("water_surface"));
}

#[test]
fn a_lake_fills_its_own_hollow_and_says_where_it_would_spill() {
    let mut level = flat(&[
        hollow([-30, 0]),
        hollow([30, 0]),
        json!({"op": "add_lake", "uid": "@lake", "at": [-30, 0], "level": -1}),
    ]);
    assert_eq!([water_at(&level, [-30.0, 5.0]), water_at(&level, [30.0, 0.0])], [Some(-1.0), None]);
    let warnings = edit(&mut level, &[json!({"op": "set_shape", "uids": ["@lake"], "level": 0.5})]);
    assert!(warnings[0].contains("spills at"), "{warnings:?}");
    edit(&mut level, &[json!({"op": "set_shape", "uids": ["@lake"], "level": -1, "sea": true})]);
    assert_eq!(water_at(&level, [30.0, 0.0]), Some(-1.0));
}

#[test]
fn the_player_wades_into_a_lake_swims_across_and_walks_out() {
    let level = flat(&[hollow([0, 0]), json!({"op": "add_lake", "at": [0, 0], "level": -0.5})]);
    let mut player = Lockstep::at(&level, [0.0, -24.0]);
    let mut lowest = 0.0_f64;
    for _ in 0..60 {
        lowest = lowest.min(player.hold(moving(0.0, 1.0), 0.5).y);
        if player.plays[0].position().z > 22.0 {
            break;
        }
    }
    assert!(height(&level, [0.0, 0.0]) < -3.5);
    assert_close(lowest, -1.8, 0.15);
    assert!(player.plays[0].position().z > 22.0);
}

#[test]
fn an_area_thins_towards_its_edge_and_keeps_off_buildings_water_and_clearings() {
    let level = flat(&[
        hollow([35, 0]),
        json!({"op": "add_lake", "at": [35, 0], "level": -1}),
        json!({"op": "add", "type": "barn", "at": [0, 0]}),
        json!({"op": "add_area", "points": [[-40, -10], [-20, -10], [-20, 10], [-40, 10]], "clearing": true}),
        json!({"op": "add_area", "points": [[-60, -60], [60, -60], [60, 60], [-60, 60]], "types": "pine", "density": 8, "edge": 12}),
    ]);
    let pines = places(&level, "pine");
    let count = |is_counted: &dyn Fn(glam::DVec3) -> bool| pines.iter().filter(|at| is_counted(**at)).count();
    assert_eq!(
        count(&|at| at.y < -1.0 || at.xz().length() < 3.5 || ((at.x + 30.0).abs() < 10.0 && at.z.abs() < 10.0)),
        0
    );
    assert!(count(&|at| at.z > 55.0) * 2 < count(&|at| (35.0..40.0).contains(&at.z)));
}

#[test]
fn an_area_flattens_and_paints_a_plot() {
    let plot = json!({"op": "add_area", "points": [[-12, -9], [12, -9], [12, 9], [-12, 9]], "flatten": true, "level": 2, "texture": "cobbles"});
    let project = hills(&[]);
    let level = edited(&project, &[plot]);
    for at in [[-10.0, 7.0], [0.0, 0.0], [9.0, -7.0]] {
        assert_close(height(&level, at), 2.0, 0.01);
        assert_eq!(textures_at(&level, at), ["cobbles"]);
    }
}

#[test]
fn a_line_has_corners_ends_and_gates_and_follows_the_ground() {
    let points = json!([[-20, 0], {"at": [0, 0], "gate": true}, [20, 0], [20, 20]]);
    let mut level = flat(&[
        json!({"op": "add_line", "points": points, "types": "fence", "corner": "rock", "end": "lamp", "gate": "door"}),
    ]);
    assert_eq!(["rock", "lamp", "door"].map(|name| places(&level, name).len()), [1, 2, 1]);
    edit(&mut level, &[json!({"op": "raise", "points": [[20, 10]], "radius": 9, "by": 2})]);
    let fences = places(&level, "fence");
    assert!(
        fences.iter().any(|at| at.y > 1.5)
            && fences.iter().all(|at| (at.y - height(&level, at.xz().into())).abs() < 0.3)
    );
}

#[test]
fn a_shape_is_split_joined_and_saved_as_a_style() {
    let project = hills(&[]);
    let mut level = edited(&project, &[wood(), road(10.0)]);
    let whole = places(&level, "pine");
    edit(&mut level, &[json!({"op": "split_shape", "uids": ["@road"], "point": 1, "uid": "@east"})]);
    assert_eq!(places(&level, "road").len(), 2);
    edit(&mut level, &[json!({"op": "join_shapes", "uids": ["@road", "@east"]})]);
    assert_eq!((places(&level, "road").len(), places(&level, "pine")), (1, whole));
    edit(
        &mut level,
        &[
            json!({"op": "save_style", "uids": ["@road"], "name": "Lane 'B'"}),
            json!({"op": "add_road", "uid": "@lane", "points": [[0, 20], [30, 25]], "style": "lane 'b'"}),
        ],
    );
    assert_eq!(level.map.holder(&"@lane".parse().unwrap()).unwrap().property("Width").unwrap(), ["5"]);
}

#[test]
fn a_road_that_dams_a_river_says_so_and_offers_a_bridge() {
    let level = flat(&[json!({"op": "add_river", "points": [[0, 50], [0, -50]], "width": 6})]);
    let points = [[-40.0, 0.0], [40.0, 0.0]].map(|at| glam::DVec2::from(at).into()).into();
    let road = AddShape {
        kind: Kind::Road,
        zone: level.map.zones()[0].id(),
        points,
        options: vec![(&GRADE, Some(shape::Value::Number(2.0)))],
        uid: None,
        name: None,
    };
    let mut document = Document::new(level.clone(), Home::Untitled);
    let offers = document.execute(&Command::new(road)).unwrap().offers;
    assert!(matches!(&offers[..], [only] if only.warning.to_string().contains("dams")));
    assert!(document.execute(&offers[0].command).unwrap().offers.is_empty());
    assert_eq!(height(document.level(), [0.0, 0.0]), height(&level, [0.0, 0.0]));
    assert!(!places(document.level(), "bridge").is_empty());
}

#[test]
fn an_area_keeps_its_prefabs_apart_and_says_what_it_cannot_do() {
    let square = json!([[-30, -30], [30, -30], [30, 30], [-30, 30]]);
    let mut level = flat(&[
        json!({"op": "add", "type": "barn", "at": [50, 50]}),
        json!({"op": "group", "zone": 0, "index": 1, "uid": "@farm"}),
        json!({"op": "make_prefab", "uids": ["@farm"], "name": "farm"}),
    ]);
    let warnings = edit(
        &mut level,
        &[json!({"op": "add_area", "points": square, "types": "farm", "count": 500, "clears": "weeds"})],
    );
    assert!(
        matches!(&warnings[..], [first, second] if first.contains("`weeds`") && second.contains("room for only")),
        "{warnings:?}"
    );
    let barns = places(&level, "barn");
    assert!(
        barns.len() > 4 && barns.iter().all(|own| barns.iter().filter(|other| other.distance(*own) < 9.0).count() == 1),
        "{barns:?}"
    );
}

#[test]
fn a_sea_goes_to_the_horizon_but_not_over_another_location() {
    let level = flat(&[
        json!({"op": "add_grid", "at": [1000, 0], "location": "isle"}),
        json!({"op": "add_lake", "at": [1000, 0], "level": -1, "sea": true}),
    ]);
    assert_eq!(
        [[0.0, 0.0], [500.0, 0.0], [9000.0, 0.0]].map(|at| water_at(&level, at)),
        [None, Some(-1.0), Some(-1.0)]
    );
}

#[test]
fn a_shape_takes_back_the_declaration_of_a_type_that_nothing_uses_any_more() {
    let types = |types: &str| json!({"op": "set_shape", "uids": ["@wood"], "types": types});
    let project = hills(&[wood(), types("oak")]);
    let mut level = project.level();
    assert_eq!(codes_in(&level), [""; 0]);
    assert!(!text_of(&level).contains("pine"));

    edit(&mut level, &[json!({"op": "add", "type": "oak", "at": [3, 3]}), types("pine")]);
    assert!(!places(&level, "pine").is_empty());
    edit(&mut level, &[json!({"op": "remove", "uids": ["@wood"]})]);
    assert_eq!((places(&level, "oak").len(), codes_in(&level)), (1, vec![]));
}
