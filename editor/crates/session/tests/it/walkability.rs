//! Where the player can get to, among objects.

use editor_testing::Project;
use editor_testing::ground::{GroundSpec, USUAL, quarters};
use engine_level::Level;
use engine_level::scene::Scene;
use engine_runtime::Navigator;
use glam::DVec2;
use serde_json::{Value, json};

use crate::fixtures::{edit, edited};

fn reached<const N: usize>(level: &Level, points: [[f64; 2]; N]) -> [bool; N] {
    let found = Navigator::default().overview(level, &Scene::default()).unwrap().walkable_ground();
    points.map(DVec2::from).map(|point| {
        let zone = level.zone_at(point).unwrap();
        let footprint = level.footprint(zone).unwrap();
        found[&zone.id()].nearest((point - footprint.min) / footprint.size())[0] > 0
    })
}

fn ring(name: &str, last: [f64; 2]) -> Value {
    json!({"op": "place_along", "types": name, "points": [[-6.3, 8.3], [-6.3, 20.3], [9.7, 20.3], [9.7, 8.3], last]})
}

#[test]
fn a_wall_stops_the_player_but_a_gate_or_a_fence_to_jump_does_not() {
    // The coarse zone has a pixel every 8 units.
    let project = quarters([USUAL, USUAL, USUAL, GroundSpec { cells: 4, ..USUAL }]);
    let yard = |op| reached(&edited(&project, &[op]), [[-3.0, 14.0], [5.0, 14.0], [25.0, 25.0]]);
    assert_eq!(yard(ring("wall", [-6.3, 8.3])), [false, false, true]);
    assert_eq!(yard(ring("wall", [-4.3, 8.3])), [true; 3]);
    assert_eq!(yard(ring("fence", [-6.3, 8.3])), [true; 3]);
}

#[test]
fn a_bridge_leads_over_blocked_ground_and_across_a_border() {
    let river = json!({"op": "block", "points": [[-32, 0], [32, 0]], "radius": 3});
    let project = quarters([USUAL; 4]);
    let mut level = edited(&project, &[river]);
    let places = [[10.0, 0.5], [20.0, 0.5], [20.0, 20.0]];
    assert_eq!(reached(&level, places), [false; 3]);
    edit(&mut level, &[json!({"op": "add", "type": "bridge", "at": [10, -0.5]})]);
    assert_eq!(reached(&level, places), [true, false, true]);
}

#[test]
fn a_house_in_the_middle_of_the_first_zone_does_not_shut_the_player_in() {
    let ops = [json!({"op": "add_grid"}), json!({"op": "add", "type": "barn", "at": [0, 0]})];
    let project = Project::new("");
    assert_eq!(reached(&edited(&project, &ops), [[0.0, 0.0], [20.0, 20.0]]), [false, true]);
}
