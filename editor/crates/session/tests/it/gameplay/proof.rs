//! What the proof says of small levels, and why.

use editor_edit::check::{Playability, Verdict};
use engine_base::progress::ProgressHandle;
use engine_level::scene::Scene;
use engine_runtime::Navigator;
use serde_json::{Value, json};

use super::stage::{Stage, sample};

/// The yard, with a gate in its doorway and a goal inside.
fn keep(gate: Value) -> Stage {
    let mut stage = Stage::new();
    stage.yard().add("gate", "gate", [6.0, 0.0], gate).volume("goal", "end", [10.0, 10.0], json!({}));
    stage
}

/// Checks the verdict, and that each problem has its code and some words, in order.
#[track_caller]
fn assert_finds(stage: &Stage, verdict: Verdict, expected: &[(&str, &str)]) {
    let found = stage.prove();
    let told: Vec<_> = found.problems.iter().map(|problem| (problem.code, problem.message.as_str())).collect();
    let agrees = told.iter().zip(expected).all(|(told, wanted)| told.0 == wanted.0 && told.1.contains(wanted.1));
    assert!(agrees && told.len() == expected.len(), "{told:#?}");
    assert_eq!(found.verdict(), verdict);
}

const UNREACHABLE: &str = "unreachable-object";

#[test]
fn a_key_behind_its_own_door_is_found_out() {
    let mut stage = keep(json!({"Needs": "key 1"}));
    stage.add("key", "key", [3.0, 8.0], json!({}));
    let causes = [(UNREACHABLE, "the key is behind the door that needs it"); 2];
    assert_finds(&stage, Verdict::Fails, &causes);
    stage.add("key", "spare", [-20.0, 8.0], json!({}));
    assert_finds(&stage, Verdict::Proven, &[]);
}

#[test]
fn a_lever_behind_its_own_gate_is_found_out_through_a_relay() {
    let mut stage = keep(json!({}));
    stage.add("lever", "lever", [3.0, 8.0], json!({})).add("relay", "relay", [-5.0, -5.0], json!({}));
    stage.wire("lever", "pulled", "relay", "fire").wire("relay", "fired", "gate", "open");
    assert_finds(&stage, Verdict::Fails, &[(UNREACHABLE, "which is behind it"); 2]);
}

#[test]
fn too_few_coins_are_counted() {
    let mut stage = keep(json!({"Needs": "coin 3"}));
    stage.add("coin", "one", [-9.0, 0.0], json!({})).add("coin", "two", [-15.0, 0.0], json!({}));
    assert_finds(&stage, Verdict::Fails, &[(UNREACHABLE, "needs 3 coin, and no more than 2 can be had")]);
}

#[test]
fn a_timed_gate_is_proven_only_if_the_player_can_run_there_in_time() {
    for (seconds, verdict) in [(1.0, Verdict::Fails), (8.0, Verdict::Proven)] {
        let mut stage = keep(json!({}));
        stage.add("button", "button", [6.0, -28.0], json!({"Hold": seconds}));
        stage.wire("button", "pressed", "gate", "open").wire("button", "released", "gate", "close");
        assert_eq!(stage.prove().verdict(), verdict, "{:#?}", stage.prove().problems);
    }
}

#[test]
fn a_pit_that_cannot_be_left_is_a_trap_unless_it_kills() {
    let mut stage = Stage::new();
    stage.add("start", "start", [-20.0, -20.0], json!({}));
    stage.run(json!({"op": "flatten", "points": [[10, 10]], "radius": 4, "falloff": 0, "height": -6}));
    assert_finds(&stage, Verdict::Fails, &[("trap", "can then never leave")]);
    stage.add_at([10.0, -6.0, 10.0], json!({"type": "spikes"}));
    assert_finds(&stage, Verdict::Proven, &[]);
}

#[test]
fn a_lever_that_shuts_the_way_for_good_is_a_dead_end() {
    let mut stage = keep(json!({"StartsOpen": 1}));
    stage.add("lever", "lever", [-10.0, -10.0], json!({})).wire("lever", "pulled", "gate", "close");
    stage.wire("lever", "pulled", "gate", "lock");
    assert_finds(&stage, Verdict::Fails, &[("dead-end", "uses")]);
}

#[test]
fn a_games_own_behaviour_is_never_called_proven_and_what_turns_on_it_never_unreachable() {
    let mut stage = keep(json!({}));
    stage.run(json!({"op": "set_type", "type": "rock", "keys": {"behaviour": "riddle", "events": ["solved"]}}));
    stage.add("rock", "sphinx", [-10.0, -10.0], json!({})).wire("sphinx", "solved", "gate", "open");
    assert_finds(&stage, Verdict::Unproven, &[("unproven", "it is not known whether"), ("unproven", "up to a game")]);
}

#[test]
fn a_value_that_cannot_be_read_keeps_what_turns_on_it_from_being_proven() {
    assert_finds(&keep(json!({"Radius": "wide"})), Verdict::Unproven, &[("unproven", "its Radius is not a number")]);
}

#[test]
fn dying_gives_back_no_key_and_a_delay_hides_no_dead_end() {
    let mut stage = keep(json!({"Needs": "key 1", "Spends": 1}));
    stage.add("key", "key", [-9.0, -9.0], json!({})).add("spikes", "spikes", [-25.0, 25.0], json!({}));
    stage.add("lever", "toll", [-20.0, 0.0], json!({"Needs": "key 1", "Spends": 1}));
    stage.add("gate", "folly", [-20.0, 10.0], json!({})).add("lever", "free", [-25.0, -9.0], json!({}));
    stage.wire("toll", "pulled", "folly", "open").wire_with("free", "pulled", "folly", "toggle", json!({"delay": 30}));
    assert_finds(&stage, Verdict::Fails, &[("dead-end", "uses the lever `toll`")]);
}

#[test]
fn a_checkpoint_in_a_pit_makes_its_spikes_no_way_out() {
    let mut stage = Stage::new();
    stage.add("start", "start", [-20.0, -20.0], json!({}));
    stage.run(json!({"op": "flatten", "points": [[10, 10]], "radius": 6, "falloff": 0, "height": -6}));
    stage.add_at([13.0, -6.0, 10.0], json!({"type": "spikes"}));
    stage.add_at([8.0, -5.0, 10.0], json!({"type": "checkpoint", "scale": [2, 2, 2]}));
    assert_finds(
        &stage,
        Verdict::Fails,
        &[("dead-end", "no way back to the start if the player comes to the checkpoint")],
    );
}

#[test]
fn a_gate_that_only_a_death_opens_is_not_proven_and_not_called_shut() {
    let mut stage = keep(json!({}));
    stage.add("spikes", "spikes", [-9.0, -9.0], json!({})).wire("spikes", "killed", "gate", "open");
    assert_finds(&stage, Verdict::Unproven, &[("unproven", "die")]);
}

#[test]
fn a_key_is_taken_from_a_platform_that_passes_it() {
    let mut stage = keep(json!({"Needs": "key 1"}));
    stage.add("lift", "lift", [-15.0, 5.0], json!({"Rise": 12})).add_at([-15.0, 7.0, 5.0], json!({"type": "key"}));
    assert_finds(&stage, Verdict::Proven, &[]);
}

#[test]
fn a_trigger_at_the_foot_of_a_lift_is_not_met_again_on_the_way_up() {
    let mut stage = Stage::new();
    stage.add("start", "start", [-20.0, -20.0], json!({})).platform([8.7, 8.7], 4.0);
    stage.add("lift", "lift", [4.1, 8.7], json!({"Rise": 3.8})).add_at([9.0, 4.0, 9.0], json!({"type": "chest"}));
    stage.volume("trigger", "plate", [4.1, 8.7], json!({})).wire("plate", "enter", "lift", "toggle");
    assert_eq!(
        stage.prove().proof.walked_in.map(|seconds| seconds < 10.0),
        Some(true),
        "{:#?}",
        stage.prove().problems
    );
}

#[test]
fn a_ferry_over_a_hazard_is_boarded_with_a_jump() {
    let mut stage = Stage::new();
    stage.add("start", "start", [5.0, -15.0], json!({})).add("chest", "end", [5.0, 22.0], json!({}));
    stage.add_at([0.0, 0.0, 5.0], json!({"type": "hazard", "scale": [70, 1, 22]}));
    stage.add_at([5.0, 0.6, 17.0], json!({"type": "marker", "uid": "@shore"}));
    stage.add_at([5.0, 0.6, -7.0], json!({"type": "lift", "properties": {"To": "@shore"}}));
    assert_finds(&stage, Verdict::Proven, &[]);
}

#[test]
fn the_route_presses_a_button_twice_and_goes_right_up_to_a_short_sighted_gate() {
    let mut stage = keep(json!({"Needs": "presses 2", "Radius": 0.8}));
    stage.add("button", "button", [-9.0, -9.0], json!({})).add(
        "counter",
        "tally",
        [-3.0, -3.0],
        json!({"Count": "presses"}),
    );
    stage.wire("button", "pressed", "tally", "add");
    assert_finds(&stage, Verdict::Proven, &[]);
}

#[test]
fn the_route_waits_for_a_shuttling_lift_and_for_a_hazard_to_go_off() {
    let mut stage = Stage::new();
    stage.yard().volume("hazard", "flames", [6.0, 0.0], json!({})).add(
        "timer",
        "timer",
        [1.0, -5.0],
        json!({"Interval": 5}),
    );
    stage.wire("timer", "tick", "flames", "disable").wire_with(
        "timer",
        "tick",
        "flames",
        "enable",
        json!({"delay": 2}),
    );
    stage.platform([8.7, 8.7], 4.0).add("lift", "lift", [4.1, 8.7], json!({"Rise": 3.8}));
    stage.add_at([9.0, 4.0, 9.0], json!({"type": "chest"}));
    assert_finds(&stage, Verdict::Proven, &[]);
    let route = stage.prove().proof.route.unwrap();
    assert!(route.legs.iter().any(|leg| leg.text.starts_with("ride")), "{route:?}");
}

#[test]
fn the_tour_of_a_level_with_no_goal_takes_each_coin_once() {
    let mut stage = Stage::new();
    stage.yard().add("gate", "gate", [6.0, 0.0], json!({"Needs": "coin 2"}));
    for (name, at) in [("a", [-9.0, 0.0]), ("b", [-15.0, 0.0]), ("c", [-20.0, 9.0]), ("d", [6.0, 8.0])] {
        stage.add("coin", name, at, json!({}));
    }
    let route = stage.prove().proof.route.unwrap();
    assert_eq!(route.legs.iter().filter(|leg| leg.text.starts_with("take")).count(), 4);
}

#[test]
fn a_low_hazard_is_jumped_and_a_long_one_is_not() {
    for (length, verdict) in [(1, Verdict::Proven), (6, Verdict::Fails)] {
        let mut stage = Stage::new();
        stage.add("start", "start", [6.0, -20.0], json!({})).volume("goal", "end", [6.0, 20.0], json!({}));
        stage.add_at([0.0; 3], json!({"type": "spikes", "scale": [33, 1, length]}));
        assert_eq!(stage.prove().verdict(), verdict, "{:#?}", stage.prove().problems);
    }
}

#[test]
fn a_lift_that_starts_when_it_is_boarded_is_ridden() {
    for delay in [0, 1] {
        let mut stage = Stage::new();
        stage.add("start", "start", [-20.0, -20.0], json!({})).platform([8.7, 8.7], 4.0);
        stage.add("lift", "lift", [4.1, 8.7], json!({"Rise": 3.8})).add_at([9.0, 4.0, 9.0], json!({"type": "chest"}));
        stage.wire_with("lift", "boarded", "lift", "go", json!({"delay": delay}));
        stage.wire_with("lift", "arrived", "lift", "return", json!({"delay": 4}));
        assert_finds(&stage, Verdict::Proven, &[]);
    }
}

#[test]
fn the_samples_quest_is_proven_and_has_no_short_cut() {
    let found = Playability::of(&mut Navigator::default(), &sample(), &Scene::default()).unwrap();
    assert_eq!((found.verdict(), found.proof.has_goal), (Verdict::Proven, true), "{:#?}", found.problems);
    let route = found.proof.route.unwrap();
    let count = |deed| route.legs.iter().filter(|leg| leg.text.starts_with(deed)).count();
    assert_eq!(["use the lever", "ride", "take the key", "use the button"].map(count), [3, 1, 1, 1]);
}

#[test]
fn the_route_names_the_doors_on_it() {
    let mut stage = keep(json!({"Needs": "key 1"}));
    stage.add("key", "key", [-20.0, 8.0], json!({}));
    let route = stage.prove().proof.route.unwrap();
    let texts: Vec<_> = route.legs.iter().map(|leg| &leg.text).collect();
    assert_eq!(texts, ["take the key `key`", "finish at the goal `end`, by way of the gate `gate`"]);
}

#[test]
fn the_proof_says_how_much_of_the_land_it_has_been_over() {
    let level = sample();
    let progress = ProgressHandle::default();
    let is_partway = |(name, share): (&str, f32)| name == "Finding where the player can go" && share > 0.1;
    std::thread::scope(|scope| {
        // It proves again and again, so that a watcher who gets little time cannot miss that.
        let prove = || Playability::of(&mut Navigator::default(), &level, &Scene::default()).is_ok();
        let progress = &progress;
        let worker = scope.spawn(move || progress.measure(|| (0..20).all(|_| prove())));
        while !progress.reading().is_some_and(is_partway) {
            assert!(!worker.is_finished());
            std::thread::yield_now();
        }
        progress.cancel();
    });
}
