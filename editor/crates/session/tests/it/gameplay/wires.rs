//! What wires do in play.

use editor_testing::player::{Lockstep, moving};
use engine_runtime::{Action, ActorId, Behaviour, Behaviours, Event, Input, Play, Start, World};
use serde_json::{Value, json};

use super::stage::{Stage, hold, interact, messages, place_of, wait};

/// A trigger just ahead of the player, and a wire from it that adds to the count `hits`.
fn counting(options: Value) -> Stage {
    let mut stage = Stage::new();
    stage.volume("trigger", "step", [5.0, 8.0], json!({}));
    stage.add("counter", "hits", [9.0, 9.0], json!({"Count": "hits"}));
    stage.wire_with("step", "enter", "hits", "add", options);
    stage
}

fn step_in_and_out(play: &mut Play) -> f64 {
    hold(play, moving(0.0, 1.0), 0.7);
    hold(play, moving(0.0, -1.0), 0.7);
    play.world().count("hits")
}

#[test]
fn a_wire_fires_each_time_or_only_once_and_hands_over_its_value() {
    for (options, expected) in
        [(json!({}), [1.0, 2.0]), (json!({"once": true}), [1.0, 1.0]), (json!({"with": "5"}), [5.0, 10.0])]
    {
        let stage = counting(options);
        let mut play = stage.play([5.0, 5.0]);
        assert_eq!([(); 2].map(|()| step_in_and_out(&mut play)), expected);
    }
}

#[test]
fn a_wire_waits_for_its_delay() {
    let stage = counting(json!({"delay": 3}));
    let mut play = stage.play([5.0, 8.0]);
    wait(&mut play, 2.9);
    assert_eq!(play.world().count("hits"), 0.0);
    wait(&mut play, 0.2);
    assert_eq!(play.world().count("hits"), 1.0);
}

#[test]
fn a_wire_whose_condition_fails_does_not_use_up_its_once() {
    let stage = counting(json!({"if": "coin >= 2", "once": true}));
    let mut play = stage.play([5.0, 5.0]);
    assert_eq!(step_in_and_out(&mut play), 0.0);
    play.world_mut().add_to_count("coin", 2.0);
    assert_eq!([(); 2].map(|()| step_in_and_out(&mut play)), [1.0; 2]);
}

#[test]
fn a_loop_of_wires_is_cut_off_with_a_message_and_play_goes_on() {
    let mut stage = counting(json!({}));
    stage.add("relay", "ping", [1.0, 1.0], json!({})).add("relay", "pong", [2.0, 1.0], json!({}));
    // Each firing makes two more, so that a limit on depth alone would never end.
    stage.wire("step", "enter", "ping", "fire").wire("ping", "fired", "pong", "fire");
    stage.wire("ping", "fired", "ping", "fire").wire("pong", "fired", "ping", "fire");
    let mut play = stage.play([5.0, 5.0]);
    assert_eq!([(); 2].map(|()| step_in_and_out(&mut play)), [1.0, 2.0]);
    let events = play.take_events();
    assert!(events.iter().any(|event| matches!(event, Event::Warning(text) if text.contains("loop"))), "{events:?}");
}

#[test]
fn a_wire_that_only_hangs_on_a_loop_goes_on_working() {
    let mut stage = counting(json!({}));
    stage.add("relay", "echo", [1.0, 1.0], json!({})).add("counter", "echoes", [2.0, 1.0], json!({"Count": "echoes"}));
    stage.wire("step", "enter", "echo", "fire").wire("echo", "fired", "echoes", "add");
    stage.wire("echo", "fired", "echo", "fire");
    let mut play = stage.play([5.0, 5.0]);
    let counts = [(); 2].map(|()| {
        step_in_and_out(&mut play);
        play.world().count("echoes")
    });
    assert_eq!(counts, [1000.0, 1001.0]);
}

#[test]
fn a_loop_with_a_delay_is_a_clock() {
    let mut stage = counting(json!({}));
    stage.add("relay", "clock", [1.0, 1.0], json!({})).wire("step", "enter", "clock", "fire");
    stage.wire_with("clock", "fired", "clock", "fire", json!({"delay": 1})).wire("clock", "fired", "hits", "add");
    let mut play = stage.play([5.0, 8.0]);
    wait(&mut play, 4.5);
    assert_eq!(play.world().count("hits"), 6.0);
    assert!(!play.take_events().iter().any(|event| matches!(event, Event::Warning(_))));
}

#[test]
fn the_same_inputs_give_the_same_game_at_any_frame_rate() {
    let mut stage = counting(json!({"delay": 0.4}));
    stage.add("lift", "lift", [5.0, 12.0], json!({"Rise": 3})).add(
        "timer",
        "timer",
        [1.0, 1.0],
        json!({"Interval": 0.7}),
    );
    stage.add("gate", "gate", [9.0, 12.0], json!({})).wire("timer", "tick", "gate", "toggle");
    stage.wire_with("lift", "boarded", "lift", "go", json!({"delay": 0.8}));
    let mut lockstep = Lockstep::at(&stage.level, [5.0, 5.0]);
    lockstep.hold(moving(0.0, 1.0), 1.5);
    assert!(lockstep.hold(Input::default(), 3.0).y > 3.0);
    assert_eq!(lockstep.plays.each_ref().map(|play| play.world().count("hits")), [1.0; 2]);
}

#[test]
fn what_was_done_outlives_a_zones_sleep_and_wires_reach_a_zone_that_sleeps() {
    let mut stage = Stage::new();
    stage.run(json!({"op": "add_grid", "size": 32, "at": [900, 0], "location": "cave"}));
    stage.add("lever", "lever", [5.0, 6.2], json!({})).add("coin", "coin", [5.0, 5.0], json!({}));
    stage.add("lift", "near", [12.0, 12.0], json!({"Rise": 2})).wire("lever", "pulled", "near", "go");
    stage.add("gate", "far", [905.0, 5.0], json!({})).wire("lever", "pulled", "far", "open");
    let mut play = stage.play([5.0, 5.0]);
    interact(&mut play);
    wait(&mut play, 0.2);
    let go_to = |play: &mut Play, at: [f64; 2]| {
        let mut start = Start::default();
        start.at = Some(at.into());
        play.go_to(start).unwrap();
        wait(play, 2.0);
    };
    go_to(&mut play, [900.0, 0.0]);
    assert!(play.world().actors().all(|(_, actor)| actor.name() != "lever"), "the first location sleeps");
    assert!(place_of(&play, "gate").y < -2.0);
    go_to(&mut play, [5.0, 5.0]);
    assert!((place_of(&play, "lift").y - 2.0).abs() < 0.01);
    assert_eq!(play.world().count("coin"), 1.0);
}

/// A game's own behaviour, which rings out once it has been struck twice.
struct Bell;

impl Behaviour for Bell {
    fn update(&mut self, _: ActorId, _: &mut World, _: f64) {}

    fn on_action(&mut self, me: ActorId, world: &mut World, action: &Action) {
        world.send(Event::Other(format!("{} {:?}", action.name, action.value)));
        let strikes = world.kept::<u32>(me).unwrap();
        *strikes += 1;
        if *strikes == 2 {
            world.fire(me, "rang");
        }
    }
}

#[test]
fn a_games_own_behaviour_takes_actions_and_fires_events() {
    let mut stage = Stage::new();
    let keys = json!({"behaviour": "bell", "events": ["rang"], "actions": ["strike"]});
    stage.run(json!({"op": "set_type", "type": "rock", "keys": keys}));
    stage.add("rock", "bell", [12.0, 12.0], json!({})).add("message", "news", [1.0, 1.0], json!({"Text": "Noon"}));
    stage.add("timer", "timer", [2.0, 1.0], json!({"Interval": 1})).wire("bell", "rang", "news", "say");
    stage.wire_with("timer", "tick", "bell", "Strike", json!({"with": "hard; it's 'noon'"}));
    let mut behaviours = Behaviours::default();
    behaviours.register("bell", |_, actor| actor.behaviour(Bell));
    let mut play = Play::start_with(stage.level, Start::default(), behaviours).unwrap();
    play.take_events();
    wait(&mut play, 1.5);
    assert_eq!(play.take_events(), [Event::Other("strike Some(\"hard; it's 'noon'\")".to_owned())]);
    wait(&mut play, 1.0);
    assert_eq!(messages(&mut play), ["Noon"]);
}
