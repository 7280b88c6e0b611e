//! The stock behaviours that make an adventure.

use editor_testing::assert_close;
use editor_testing::player::moving;
use engine_runtime::prelude::*;
use engine_runtime::{Event, Play};
use glam::{DVec2, Vec3Swizzles};
use serde_json::{Value, json};

use super::stage::{Stage, hold, interact, messages, place_of, wait};

fn gated(properties: Value) -> Stage {
    let mut stage = Stage::new();
    stage.yard().add("gate", "gate", [6.0, 0.0], properties);
    stage
}

/// Whether walking straight on leads into the yard.
fn gets_in(play: &mut Play) -> bool {
    hold(play, moving(0.0, 1.0), 3.0).z > 1.0
}

#[test]
fn a_door_with_a_wire_waits_for_it() {
    let mut stage = gated(json!({}));
    assert!(gets_in(&mut stage.play([6.0, -5.0])));
    stage
        .add("lever", "lever", [6.9, -0.9], json!({"Prompt": "Raise the gate"}))
        .wire("lever", "pulled", "gate", "open");
    let mut play = stage.play([6.0, -5.0]);
    assert_eq!(play.prompt(), None);
    assert!(!gets_in(&mut play));
    assert_eq!(play.prompt(), Some("Raise the gate"));
    interact(&mut play);
    assert!(gets_in(&mut play));
}

#[test]
fn a_lever_cannot_be_used_through_a_wall() {
    let mut stage = Stage::new();
    stage.yard().add("lever", "lever", [3.0, 0.7], json!({}));
    let mut play = stage.play([3.0, -3.0]);
    hold(&mut play, moving(0.0, 1.0), 2.0);
    assert_eq!(play.prompt(), None);
}

#[test]
fn a_door_takes_its_own_key_and_no_other() {
    for (taken, opens) in [("iron", true), ("brass", false)] {
        let mut stage = gated(json!({}));
        for name in ["iron", "brass"] {
            stage.add("key", name, if name == taken { [6.0, -4.5] } else { [20.0, 20.0] }, json!({}));
        }
        stage.run(json!({"op": "set", "uids": ["@gate"], "properties": {"Key": "@iron"}}));
        let mut play = stage.play([6.0, -6.0]);
        assert_eq!(gets_in(&mut play), opens);
        assert_eq!(play.take_events().contains(&Event::Locked { name: "iron".to_owned(), lacking: 1.0 }), !opens);
    }
}

#[test]
fn a_door_that_spends_is_paid_once() {
    let stage = gated(json!({"Needs": "coin 2", "Spends": 1}));
    let mut play = stage.play([6.0, -5.0]);
    play.world_mut().add_to_count("coin", 3.0);
    assert!(gets_in(&mut play));
    assert!(hold(&mut play, moving(0.0, -1.0), 4.0).z < -1.0);
    assert_eq!(play.world().count("coin"), 1.0);
}

#[test]
fn a_locked_door_says_so_until_it_is_unlocked() {
    let mut stage = gated(json!({"StartsLocked": 1}));
    stage.add("timer", "timer", [1.0, 1.0], json!({"Interval": 4})).wire("timer", "tick", "gate", "unlock");
    let mut play = stage.play([6.0, -5.0]);
    assert!(!gets_in(&mut play));
    assert_eq!(messages(&mut play), ["It is locked."]);
    assert!(gets_in(&mut play));
}

#[test]
fn a_button_comes_up_again() {
    let mut stage = Stage::new();
    stage.add("button", "button", [5.0, 6.2], json!({"Hold": 2})).add("message", "say", [1.0, 1.0], json!({}));
    stage.wire_with("button", "pressed", "say", "say", json!({"with": "down"}));
    stage.wire_with("button", "released", "say", "say", json!({"with": "up"}));
    let mut play = stage.play([5.0, 5.0]);
    interact(&mut play);
    interact(&mut play);
    assert_eq!(messages(&mut play), ["down"]);
    wait(&mut play, 2.2);
    assert_eq!(messages(&mut play), ["up"]);
}

#[test]
fn a_platform_carries_the_player_across_a_border_and_back() {
    let mut stage = Stage::new();
    stage.add_at([-10.0, 5.0, 5.0], json!({"type": "marker", "uid": "@end"}));
    stage.add("lift", "lift", [5.0, 5.0], json!({"To": "@end", "Speed": 4, "Wait": 1}));
    let mut play = stage.play([5.5, 5.0]);
    let at = wait(&mut play, 5.5);
    assert!(at.distance([-9.5, 5.2, 5.0].into()) < 0.1, "{at}");
    let at = wait(&mut play, 5.0);
    assert!(at.distance([5.5, 0.2, 5.0].into()) < 0.1, "{at}");
}

#[test]
fn a_counter_says_when_a_count_reaches_its_target() {
    let mut stage = Stage::new();
    stage.add("counter", "purse", [1.0, 1.0], json!({"Count": "coin", "Target": 2}));
    stage.add("message", "say", [2.0, 1.0], json!({"Text": "Enough"})).wire("purse", "reached", "say", "say");
    stage.add("coin", "one", [5.0, 5.0], json!({})).add("coin", "two", [5.0, 9.0], json!({}));
    let mut play = stage.play([5.0, 5.0]);
    wait(&mut play, 0.5);
    assert_eq!(messages(&mut play), [""; 0]);
    hold(&mut play, moving(0.0, 1.0), 1.5);
    assert_eq!(messages(&mut play), ["Enough"]);
}

#[test]
fn what_is_hidden_stops_nobody_until_it_is_shown() {
    let mut stage = Stage::new();
    stage.add("wall", "wall", [5.0, 8.0], json!({"StartsHidden": 1})).volume(
        "trigger",
        "beyond",
        [5.0, 12.0],
        json!({}),
    );
    stage.wire("beyond", "enter", "wall", "show");
    let mut play = stage.play([5.0, 5.0]);
    assert!(hold(&mut play, moving(0.0, 1.0), 2.0).z > 11.0);
    assert_close(hold(&mut play, moving(0.0, -1.0), 3.0).z, 8.55, 0.02);
}

#[test]
fn a_spawner_makes_its_template_again_and_again() {
    let mut stage = Stage::new();
    stage.add("coin", "coin", [20.0, 20.0], json!({})).add("spawner", "mint", [5.0, 5.0], json!({"Template": "@coin"}));
    stage.add("timer", "timer", [1.0, 1.0], json!({"Interval": 1})).wire("timer", "tick", "mint", "spawn");
    let mut play = stage.play([5.0, 5.0]);
    wait(&mut play, 3.5);
    assert_eq!(play.world().count("coin"), 3.0);
}

#[test]
fn a_wire_switches_a_lamp() {
    let mut stage = Stage::new();
    stage.add("light", "lamp", [5.0, 8.0], json!({})).add("timer", "timer", [1.0, 1.0], json!({"Interval": 1}));
    stage.wire("timer", "tick", "lamp", "switch");
    let mut play = stage.play([5.0, 5.0]);
    wait(&mut play, 0.5);
    let lit = [(); 3].map(|()| {
        let lights = play
            .picture()
            .2
            .iter()
            .map(|placed| placed.batch.lamps.iter().filter(|lamp| lamp.light.is_on).count())
            .sum::<usize>();
        wait(&mut play, 1.0);
        lights
    });
    assert_eq!(lit, [1, 0, 1]);
}

#[test]
fn a_sign_is_read_by_using_it() {
    let mut stage = Stage::new();
    stage.add("sign", "sign", [5.0, 6.2], json!({"Text": "Mind the gap; it's deep"}));
    let mut play = stage.play([5.0, 5.0]);
    interact(&mut play);
    assert_eq!(
        (messages(&mut play), play.prompt()),
        (vec!["Mind the gap; it's deep".to_owned()], Some("Read the sign"))
    );
}

#[test]
fn a_hazard_sends_the_player_back_to_their_checkpoint_with_what_they_had() {
    let mut stage = Stage::new();
    stage.volume("checkpoint", "camp", [5.0, 9.0], json!({})).add("coin", "coin", [5.0, 12.0], json!({}));
    stage.add("spikes", "spikes", [5.0, 16.0], json!({}));
    let mut play = stage.play([5.0, 5.0]);
    let died = (0..300).any(|_| {
        hold(&mut play, moving(0.0, 1.0), Play::STEP);
        play.take_events().contains(&Event::Died)
    });
    assert!(died);
    assert!(wait(&mut play, 2.0).xz().distance(DVec2::new(5.0, 9.0)) < 0.5);
    assert_eq!(play.world().count("coin"), 1.0);
}

#[test]
fn two_teleports_that_face_each_other_let_go() {
    let mut stage = Stage::new();
    stage.volume("teleport", "one", [5.0, 8.0], json!({})).volume(
        "teleport",
        "two",
        [-20.0, 20.0],
        json!({"To": "@one"}),
    );
    stage.run(json!({"op": "set", "uids": ["@one"], "properties": {"To": "@two"}}));
    let mut play = stage.play([5.0, 6.0]);
    hold(&mut play, moving(0.0, 1.0), 0.25);
    assert!(wait(&mut play, 1.0).xz().distance(DVec2::new(-20.0, 20.0)) < 1.0);
}

#[test]
fn a_goal_ends_the_level_for_a_player_who_has_what_it_needs() {
    let mut stage = Stage::new();
    stage.volume("goal", "end", [5.0, 5.0], json!({"Needs": "coin 1", "Text": "Done"}));
    let mut play = stage.play([5.0, 5.0]);
    wait(&mut play, 1.0);
    assert_eq!(play.finished_at(), None);
    play.world_mut().add_to_count("coin", 1.0);
    wait(&mut play, 1.0);
    assert_close(play.finished_at().unwrap(), 1.0, 0.05);
    assert_eq!(play.take_events().iter().filter(|event| **event == Event::Finished).count(), 1);
}

#[test]
fn a_patrol_walks_its_route_around_a_wall_and_waits_where_that_says() {
    let mut stage = Stage::new();
    stage.wall([2.0, 10.0].into(), [10.0, 10.0].into(), [-0.5, 3.0]);
    stage.run(json!({"op": "add_route", "uid": "@beat", "points": [[6, 5], {"at": [6, 15], "wait": 60}]}));
    stage.add("figure", "guard", [6.0, 5.0], json!({"Route": "@beat"}));
    let mut play = stage.play([-10.0, -10.0]);
    for _ in 0..200 {
        wait(&mut play, 0.1);
        let at = place_of(&play, "figure");
        assert!((at.z - 10.0).abs() > 0.4 || (at.x - 6.0).abs() > 4.0, "{at} is in the wall");
    }
    assert!(place_of(&play, "figure").xz().distance(DVec2::new(6.0, 15.0)) < 0.1);
}
