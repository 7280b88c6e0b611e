//! What is loaded and alive as the player goes.

use editor_testing::Project;
use editor_testing::ground::save;
use editor_testing::player::{moving, start_at};
use engine_runtime::prelude::*;
use engine_runtime::{ComponentKind, Play};
use serde_json::json;

use crate::fixtures::edited;

/// Two locations of two zones of 128 units, in a row along X from -256 to 256, and a backdrop to the first.
fn two_locations() -> Project {
    let project = Project::new("");
    let ops = [
        json!({"op": "add_grid", "columns": 2, "cells": 16, "at": [-128, 0], "location": "west"}),
        json!({"op": "add_zone", "beside": 0, "side": "top", "backdrop": true}),
        json!({"op": "add_grid", "columns": 2, "cells": 16, "at": [128, 0], "location": "east"}),
        json!({"op": "link", "zone": 1, "side": "right", "to": 3}),
        json!({"op": "add", "type": "barn", "at": [-200, 30]}),
        json!({"op": "add", "type": "figure", "at": [-220, 30]}),
        json!({"op": "add", "type": "coin", "at": [-20, 0]}),
        json!({"op": "add", "type": "coin", "at": [-20, 9]}),
        json!({"op": "add", "type": "house", "at": [200, 30]}),
        json!({"op": "add", "type": "door", "at": [30, 30]}),
    ];
    save(&project, &edited(&project, &ops));
    project
}

fn run_to(play: &mut Play, x: f64) {
    let way = (x - play.position().x).signum();
    play.gait_mut().walking_speed = 120.0;
    while (x - play.position().x) * way > 0.0 {
        play.update(&moving(way, 0.0), Play::STEP);
    }
    play.finish_loading();
    play.update(&Default::default(), 3.0 * Play::STEP);
}

fn numbers(play: &Play) -> [Vec<u32>; 2] {
    [play.loaded_zones().collect::<Vec<_>>(), play.living_zones().collect()]
        .map(|zones| zones.iter().filter_map(|zone| zone.number()).collect())
}

#[test]
fn a_location_loads_whole_near_a_link_and_its_zones_come_alive_by_distance() {
    let project = two_locations();
    let mut play = start_at(&project.level(), [-240.0, 0.0]);
    assert_eq!(numbers(&play), [vec![0, 1, 2], vec![0, 2]]);
    let terrains = play
        .world()
        .actors()
        .flat_map(|(_, actor)| actor.components())
        .filter(|(_, component)| component.kind() == ComponentKind::Terrain);
    assert_eq!(terrains.count(), 3);
    run_to(&mut play, -70.0);
    assert_eq!(numbers(&play)[0], [0, 1, 2]);
    run_to(&mut play, -10.0);
    assert_eq!(numbers(&play), [vec![0, 1, 2, 3, 4], vec![1]]);
    run_to(&mut play, 100.0);
    assert_eq!(numbers(&play), [vec![3, 4], vec![3, 4]]);
}

#[test]
fn walking_back_and_forth_a_hundred_times_keeps_memory_and_actors_steady() {
    let project = two_locations();
    let mut play = start_at(&project.level(), [-100.0, 0.0]);
    let mut states = std::collections::BTreeSet::new();
    for _ in 0..100 {
        let barn = std::sync::Arc::downgrade(&play.level().assets.model("Models/barn.x").unwrap());
        for x in [100.0, -100.0] {
            run_to(&mut play, x);
            states.insert((x as i32, play.world().actors().count(), play.level().assets.in_memory()));
            assert!(barn.upgrade().is_none(), "the west's model is still in memory");
        }
    }
    assert_eq!((states.len(), play.world().count("coin")), (2, 1.0), "{states:?}");
}

#[test]
fn a_location_that_is_loaded_for_a_portal_is_neither_seen_nor_felt() {
    let ops = [
        json!({"op": "add_grid", "cells": 16, "location": "outside"}),
        json!({"op": "add_grid", "cells": 16, "location": "inside"}),
        json!({"op": "add", "zone": 1, "type": "barn", "pos": [0, 0, 0]}),
        json!({"op": "add", "zone": 0, "type": "portal", "pos": [0, 0, 20], "properties": {"Zone": "1"}}),
    ];
    let project = Project::new("");
    let mut play = start_at(&edited(&project, &ops), [-20.0, 0.0]);
    run_to(&mut play, -19.0);
    assert_eq!(numbers(&play)[0], [0, 1]);
    assert_eq!(play.picture().2.iter().filter(|placed| placed.batch.ground.is_some()).count(), 1);
    play.update(&moving(1.0, 0.0), 0.3);
    assert!(play.position().x > 15.0, "{}", play.position());
}
