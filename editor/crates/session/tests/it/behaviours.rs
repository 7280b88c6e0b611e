//! The stock behaviours, a game's own, and edits that arrive during play.

use std::f64::consts::FRAC_PI_2;

use editor_testing::ground::{USUAL, quarters};
use editor_testing::player::{Lockstep, moving};
use editor_testing::{Project, YARD, assert_close, assert_near};
use engine_runtime::prelude::*;
use engine_runtime::{Behaviours, Event, Input, Play, Start, World};
use glam::{DQuat, DVec3};
use serde_json::{Value, json};

use crate::fixtures::{edit, edited};

fn add(name: &str, at: [f64; 2], properties: Value) -> Value {
    json!({"op": "add", "type": name, "at": at, "properties": properties})
}

#[test]
fn the_player_starts_at_a_player_start_facing_its_way_and_otherwise_in_the_open() {
    let project = quarters([USUAL; 4]);
    let level = edited(
        &project,
        &[
            json!({"op": "add", "type": "start", "at": [5, 7], "rotate": [0, -FRAC_PI_2, 0]}),
            add("house", [-16.0, -16.0], json!({})),
        ],
    );
    let play = Play::start(level.clone(), Start::default()).unwrap();
    assert_near(play.position().with_y(play.yaw()), [5.0, FRAC_PI_2, 7.0]);
    assert_eq!(play.picture().2.iter().map(|placed| placed.batch.instances.len()).sum::<usize>(), 1, "only the house");
    let mut start = Start::default();
    start.zone = Some(level.map.zones()[0].id());
    assert!(
        (2.5..7.0).contains(&Play::start(level, start).unwrap().position().distance(DVec3::new(-16.0, 0.0, -16.0)))
    );
}

#[test]
fn spin_turns_at_its_speed() {
    let project = quarters([USUAL; 4]);
    let ops = [
        json!({"op": "set_type", "type": "rock", "keys": {"behaviour": "Spin"}}),
        add("rock", [9.0, 9.0], json!({"Speed": 45})),
    ];
    let mut lockstep = Lockstep::at(&edited(&project, &ops), [0.0, 0.0]);
    lockstep.hold(Input::default(), 2.0);
    assert!(lockstep.place_of("rock").unwrap().rotation.abs_diff_eq(DQuat::from_rotation_y(FRAC_PI_2), 1e-9));
}

#[test]
fn a_door_stays_shut_until_enough_has_been_picked_up_and_closes_behind() {
    let ops = [
        json!({"op": "place_along", "types": "wall", "points": [[-10, 5], [-0.55, 5]]}),
        json!({"op": "place_along", "types": "wall", "points": [[0.55, 5], [10, 5]]}),
        add("door", [-0.55, 5.0], json!({"Needs": ["coin", 3]})),
        add("coin", [0.0, 2.0], json!({})),
        add("coin", [0.0, -5.0], json!({"Worth": 2})),
    ];
    let project = quarters([USUAL; 4]);
    let mut lockstep = Lockstep::at(&edited(&project, &ops), [0.0, -1.0]);
    assert!(lockstep.hold(moving(0.0, 1.0), 3.0).z < 4.8);
    let picked = |worth| Event::PickedUp { name: "coin".to_owned(), worth };
    let mut events = lockstep.plays[0].take_events();
    events.retain(|event| !matches!(event, Event::EnteredZone(_)));
    assert_eq!(events, [picked(1.0), Event::Locked { name: "coin".to_owned(), lacking: 2.0 }]);
    lockstep.hold(moving(0.0, -1.0), 2.0);
    assert!(lockstep.place_of("coin").is_none() && lockstep.plays[1].world().count("Coin") == 3.0);
    assert!(lockstep.hold(moving(0.0, 1.0), 5.0).z > 15.0);
    assert!(lockstep.plays[0].take_events().iter().any(|event| matches!(event, Event::Opened(_))));
    assert_eq!(lockstep.place_of("door").unwrap().rotation, DQuat::IDENTITY);
}

#[test]
fn a_patrol_follows_its_route_over_the_ground_and_waits_for_the_player() {
    let ramp = json!({"op": "ramp", "points": [[0, 0], [16, 0]], "heights": [0, 4], "radius": 40, "falloff": 0});
    let project = quarters([USUAL; 4]);
    let level = edited(&project, &[ramp, add("figure", [0.0, 10.0], json!({"Route": [8, 0, 8, -12], "Speed": 2}))]);
    let mut lockstep = Lockstep::at(&level, [8.0, 2.0]);
    lockstep.hold(Input::default(), 5.0);
    assert_near(lockstep.place_of("figure").unwrap().location.with_z(0.0), [8.0, 2.0, 0.0]);
    assert_near(lockstep.hold(Input::default(), 5.0), [8.0, 2.0, 2.0]);
    assert_close(lockstep.place_of("figure").unwrap().location.z, 3.3, 0.05);
    lockstep.hold(moving(1.0, 0.0), 3.0);
    assert!(lockstep.place_of("figure").unwrap().location.z < 0.0);
}

#[test]
fn a_portal_leads_to_another_location_and_does_not_throw_the_player_back() {
    let ops = [
        json!({"op": "add_grid", "size": 32, "at": [900, 0]}),
        add("portal", [0.0, 5.0], json!({"Zone": 4, "At": [2, 3]})),
        add("portal", [902.0, 3.0], json!({"Zone": 0})),
        add("portal", [-9.0, -9.0], json!({"Zone": 77})),
    ];
    let project = quarters([USUAL; 4]);
    let mut lockstep = Lockstep::at(&edited(&project, &ops), [0.0, 0.0]);
    assert_eq!(
        lockstep.plays[0].take_events(),
        [Event::Warning("the portal at index 1 of zone 0: its Zone is not the number of a zone".to_owned())]
    );
    lockstep.hold(Input::default(), 0.5);
    lockstep.plays[0].finish_loading();
    assert_eq!(lockstep.plays[0].loaded_zones().count(), 5);
    let arrived = lockstep.hold(moving(0.0, 1.0), 1.0);
    assert!(
        arrived.distance(DVec3::new(902.0, 0.0, 4.0)) < 0.3 && lockstep.plays[1].zone().number() == Some(4),
        "{arrived}"
    );
    lockstep.hold(moving(0.0, 1.0), 1.0);
    assert_eq!((lockstep.hold(moving(0.0, -1.0), 1.5).x.round(), lockstep.plays[0].zone().number()), (-16.0, Some(0)));
}

#[test]
fn a_game_s_own_behaviour_comes_before_the_project_s_and_an_unknown_one_is_reported() {
    let project = quarters([USUAL; 4]);
    let ops = [
        json!({"op": "set_type", "type": "rock", "keys": {"behaviour": "dance"}}),
        add("rock", [9.0, 9.0], json!({})),
        add("coin", [0.0, 0.0], json!({"Worth": 7})),
    ];
    let mut behaviours = Behaviours::default();
    behaviours.register("COIN", |spawning, actor| {
        let worth = spawning.number("worth").unwrap();
        actor.behaviour(move |_, world: &mut World, seconds: f64| world.add_to_count("interest", worth * seconds))
    });
    let mut play = Play::start_with(edited(&project, &ops), Start::default(), behaviours).unwrap();
    play.update(&Input::default(), 2.0);
    assert_close(play.world().count("interest"), 14.0, 1e-9);
    assert_eq!(
        play.take_events(),
        [Event::Warning("`rock` does nothing here, since this program has no behaviour `dance`".to_owned())]
    );
}

#[test]
fn edits_appear_in_the_running_game_and_leave_the_rest_of_it_alone() {
    let project = quarters([USUAL; 4]);
    let ops = [
        add("wall", [4.0, 6.0], json!({})),
        add("coin", [4.0, 3.0], json!({})),
        add("figure", [20.0, 20.0], json!({})),
    ];
    let mut level = edited(&project, &ops);
    let mut lockstep = Lockstep::at(&level, [4.0, 1.0]);
    assert_close(lockstep.hold(moving(0.0, 1.0), 2.0).z, 5.45, 0.01);
    let patrol = lockstep.place_of("figure");
    edit(
        &mut level,
        &[
            json!({"op": "translate", "zone": 3, "index": 1, "by": [0, 0, 4]}),
            json!({"op": "raise", "points": [[4, 7]], "radius": 8, "falloff": 0.1, "by": 2}),
        ],
    );
    lockstep.each(|play| play.follow(&level));
    assert!(
        lockstep.place_of("figure") == patrol && lockstep.place_of("coin").is_some(),
        "the coin rode, so it was edited"
    );
    assert_near(lockstep.hold(moving(0.0, 1.0), 2.0), [4.0, 2.0, 9.45]);
    lockstep.hold(moving(0.0, -1.0), 1.5);
    edit(&mut level, &[json!({"op": "remove", "zone": 3, "index": 1})]);
    lockstep.each(|play| play.follow(&level));
    assert!(lockstep.place_of("coin").is_none());
    edit(&mut level, &[json!({"op": "remove_zone", "zone": 3})]);
    lockstep.each(|play| play.follow(&level));
    assert_eq!((lockstep.hold(Input::default(), 0.5).x, lockstep.plays[0].loaded_zones().count()), (-16.0, 3));
}

#[test]
fn a_portal_leads_to_the_same_place_when_making_its_zone_sculptable_shifts_the_centre() {
    let text = YARD.replace("mesh well", "mesh nanoterra 'aside.x'; mesh well").replace("Size = 24; 24;", "");
    let project = Project::new(&text);
    project.write("aside.x", "xof 0303txt 0032\nMesh { 4; -8;0;-12;, -8;0;12;, 16;0;12;, 16;0;-12;; 1; 4;0,1,2,3;; }");
    let portal = serde_json::json!({"op": "add", "zone": 1, "type": "portal", "properties": {"Zone": 0, "At": [1, 2]}});
    let level = edited(&project, &[portal, serde_json::json!({"op": "make_sculptable", "zone": 0})]);
    assert_eq!(level.map.zones()[0].centre().x, 4.0);
    assert_eq!(level.map.zones()[1].object(1).unwrap().property("At").unwrap(), ["-3", "2"]);
}
