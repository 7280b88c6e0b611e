//! The navmesh has what the real player can do, and is rebuilt only where a level was edited.

use std::sync::Arc;

use engine_level::scene::Scene;
use engine_runtime::{Autopilot, Navigator, Play, PolyKind, Progress, Start, find_way};
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::json;

use super::stage::{Stage, TALL, sample};

/// Where the real player is at the end of the way that is found from the start, if there is one.
#[track_caller]
fn walk_to(stage: &Stage, to: [f64; 2]) -> Option<DVec3> {
    let way = find_way(&stage.level, Start::default(), to.into()).unwrap()?;
    let mut play = Play::start(stage.level.clone(), Start::default()).unwrap();
    let mut pilot = Autopilot::new(Arc::new(way));
    pilot.run(&mut play).unwrap();
    assert_eq!(*pilot.progress(), Progress::Arrived);
    assert!(play.position().xz().distance(to.into()) < 0.3);
    Some(play.position())
}

#[test]
fn a_gap_lets_the_player_through_if_they_fit() {
    for (width, fits) in [(0.5, false), (1.0, true)] {
        let mut stage = Stage::new();
        stage.yard().wall([5.0, 0.0].into(), [7.0 - width, 0.0].into(), [-0.5, TALL]);
        assert_eq!(walk_to(&stage, [3.0, 8.0]).is_some(), fits, "{width}");
    }
}

#[test]
fn a_beam_lets_the_player_under_if_they_fit() {
    for (height, fits) in [(1.6, false), (1.95, true)] {
        let mut stage = Stage::new();
        stage.yard().wall([5.0, 0.0].into(), [7.0, 0.0].into(), [height, 2.5]);
        assert_eq!(walk_to(&stage, [3.0, 8.0]).is_some(), fits, "{height}");
    }
}

#[test]
fn the_player_jumps_up_steps_and_over_a_gap_but_not_up_a_cliff() {
    let mut stage = Stage::new();
    stage.add("start", "start", [-20.0, -20.0], json!({}));
    stage.platform([-16.0, 5.0], 0.9).platform([-10.0, 5.0], 1.8).platform([-4.0, 5.0], 2.7).platform([4.5, 5.0], 2.7);
    stage.platform([20.0, -20.0], 2.0);
    assert!((walk_to(&stage, [5.0, 5.0]).unwrap().y - 2.7).abs() < 0.05);
    assert_eq!(walk_to(&stage, [20.0, -20.0]), None);
}

#[test]
fn a_hole_is_walked_around() {
    let mut stage = Stage::new();
    stage.add("start", "start", [5.0, -20.0], json!({}));
    stage.run(json!({"op": "hole", "points": [[-10, 0], [20, 0]], "radius": 7}));
    assert!(walk_to(&stage, [5.0, 20.0]).unwrap().y.abs() < 0.05);
    assert_eq!(walk_to(&stage, [5.0, 0.0]), None);
}

#[test]
fn the_way_pulls_a_lever_if_it_must() {
    let mut stage = Stage::new();
    stage.yard().add("gate", "gate", [6.0, 0.0], json!({})).add("lever", "lever", [-20.0, 20.0], json!({}));
    stage.wire("lever", "pulled", "gate", "open");
    assert!(walk_to(&stage, [3.0, 8.0]).is_some());
}

#[test]
fn moving_a_wall_rebuilds_only_the_tiles_about_it_and_gives_what_building_afresh_does() {
    let mut stage = Stage::new();
    stage.yard().add("wall", "loose", [-24.0, -24.0], json!({}));
    let mut navigator = Navigator::default();
    let scene = Scene::default();
    navigator.overview(&stage.level, &scene).unwrap();
    let at_first = navigator.tiles_built();
    navigator.overview(&stage.level, &scene).unwrap();
    assert_eq!((at_first, navigator.tiles_built()), (16, 16));

    stage.run(json!({"op": "set", "uids": ["@loose"], "pos": [-7, 0, -9]}));
    let kept = navigator.overview(&stage.level, &scene).unwrap();
    assert_eq!(navigator.tiles_built(), 17);
    let afresh = Navigator::default().overview(&stage.level, &scene).unwrap();
    let [kept, afresh] = [kept, afresh].map(|overview| {
        let tiles = overview.tiles.iter();
        let mut drawn: Vec<_> =
            tiles.map(|tile| format!("{:?} {:?}", overview.quads_of(tile), tile.hops().collect::<Vec<_>>())).collect();
        drawn.sort();
        drawn
    });
    assert!(kept == afresh);
}

#[test]
fn only_the_land_that_can_be_reached_is_built() {
    let mut stage = Stage::new();
    let corners = [[20.0, 20.0], [20.0, 28.0], [28.0, 28.0], [28.0, 20.0], [20.0, 20.0]].map(DVec2::from);
    for ends in corners.windows(2) {
        stage.wall(ends[0], ends[1], [-0.5, TALL]);
    }
    stage.add("start", "start", [24.0, 24.0], json!({}));
    let mut navigator = Navigator::default();
    assert_eq!(navigator.overview(&stage.level, &Scene::default()).unwrap().tiles.len(), 1);
    assert!(navigator.tiles_built() <= 4, "{}", navigator.tiles_built());
}

#[test]
fn the_way_into_the_samples_garden_gathers_the_coins_for_its_door() {
    let level = sample();
    let mut start = Start::default();
    start.at = Some(DVec2::new(-4.0, -6.0));
    let way = find_way(&level, start, DVec2::new(12.0, 33.0)).unwrap().unwrap();
    let mut pilot = Autopilot::new(Arc::new(way));
    pilot.run(&mut Play::start(level, start).unwrap()).unwrap();
    assert_eq!(*pilot.progress(), Progress::Arrived);
}

#[test]
fn open_water_is_swum_across_at_its_surface() {
    let mut stage = Stage::new();
    stage.add("start", "start", [-25.0, -25.0], json!({}));
    stage.run(json!({"op": "add_lake", "at": [0, 0], "level": 6, "sea": true}));
    assert!(walk_to(&stage, [8.0, 8.0]).is_some_and(|feet| feet.y > 4.0));
    let overview = Navigator::default().overview(&stage.level, &Scene::default()).unwrap();
    assert_eq!(overview.tiles.len(), 16);
    for (kind, corners) in overview.tiles.iter().flat_map(|tile| overview.quads_of(tile)) {
        assert!(kind == PolyKind::Water && (corners[0].y - 6.0).abs() < 0.01, "{kind:?} {corners:?}");
    }
}
