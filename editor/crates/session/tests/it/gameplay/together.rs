//! One game that several players are in.

use editor_testing::player::moving;
use engine_runtime::prelude::*;
use engine_runtime::{
    Actor, ActorId, Autopilot, Behaviours, Component, Event, Input, Play, PlayerId, Pose, Progress, Start, Update,
    World,
};
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::json;

use super::stage::{Stage, messages, place_of, sample};
use super::table::Table;

fn field() -> Stage {
    let mut stage = Stage::new();
    stage.add("start", "start", [6.0, -10.0], json!({}));
    stage
}

fn two_guests(stage: &Stage) -> Table {
    let mut table = Table::serve(&stage.level);
    table.join("Ann");
    table.join("Bob");
    table
}

/// Where one game has a player.
fn feet_of(play: &Play, name: &str) -> DVec3 {
    play.participants().into_iter().find(|player| player.name == name).unwrap().feet
}

#[test]
fn a_guest_answers_in_the_same_step_and_is_never_corrected_on_open_ground() {
    let mut stage = field();
    stage.run(json!({"op": "raise", "points": [[0, 0]], "radius": 14, "by": 3}));
    let mut table = two_guests(&stage);
    let before = table.play(0).position();
    table.guests[0].input = moving(0.0, 1.0);
    table.step();
    assert!(table.play(0).position().distance(before) > 0.05);

    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..900 {
        let input = &mut table.guests[0].input;
        (input.look.x, input.run, input.jump) = (0.03 * random.f64(), random.bool(), random.u8(..) < 4);
        table.step();
    }
    table.guests[0].input = Input::default();
    table.wait(2.0);
    assert_eq!(table.play(0).largest_correction(), 0.0);
    let own = table.play(0).position();
    assert!(own.distance(feet_of(&table.host, "Ann")) < 1e-6 && own.distance(feet_of(table.play(1), "Ann")) < 0.02);
}

#[test]
fn others_are_seen_to_walk_evenly() {
    let stage = field();
    let mut table = two_guests(&stage);
    table.guests[0].input = moving(0.0, 1.0);
    table.guests[0].input.look.x = -table.play(0).yaw();
    table.wait(1.5);
    let strides: Vec<_> = (0..200)
        .map(|_| {
            let before = feet_of(table.play(1), "Ann");
            table.step();
            feet_of(table.play(1), "Ann").distance(before) / (Input::WALKING_SPEED * Play::STEP)
        })
        .collect();
    let even = strides.iter().filter(|stride| (0.7..1.3).contains(*stride)).count();
    assert!(even >= 190, "{strides:.2?}");
}

#[test]
fn the_host_stops_a_guest_at_a_wall_that_the_guest_lacks() {
    let mut stage = field();
    let mut table = two_guests(&stage);
    stage.wall(DVec2::new(0.0, -5.0), DVec2::new(12.0, -5.0), [-0.5, 4.0]);
    table.host.follow(&stage.level);
    table.walk(0, [6.0, 5.0]);
    assert!(table.play(0).position().z < -5.0 && table.play(0).largest_correction() > 0.05);
}

#[test]
fn a_coin_that_two_reach_at_once_counts_once_and_is_gone_for_one_who_comes_later() {
    let mut stage = field();
    stage.add("coin", "coin", [6.0, -5.0], json!({}));
    let mut table = two_guests(&stage);
    table.loss = 0.0;
    for guest in &mut table.guests {
        guest.input = moving(0.0, 1.0);
        guest.input.look.x = -guest.play.yaw();
    }
    table.wait(2.0);
    let took = |events: Vec<Event>| events.iter().filter(|event| matches!(event, Event::Took { .. })).count();
    assert_eq!([took(table.events(0)), took(table.events(1))], [1, 1]);
    let late = table.join("Cy");
    for guest in [0, 1, late] {
        let world = table.play(guest).world();
        assert_eq!(world.count("coin"), 1.0);
        assert!(world.actors().all(|(_, actor)| actor.name() != "coin"));
    }
    table.play(0).world_mut().add_to_count("coin", 5.0);
    assert_eq!(table.play(0).world().count("coin"), 1.0);
}

#[test]
fn one_guest_s_lever_opens_the_gate_for_another() {
    let mut stage = Stage::new();
    stage.yard().add("gate", "gate", [6.0, 0.0], json!({}));
    stage.add("lever", "lever", [9.0, -5.0], json!({})).wire("lever", "pulled", "gate", "open");
    let mut table = two_guests(&stage);
    table.walk(1, [6.0, 3.0]);
    assert!(table.play(1).position().z < 0.0);
    table.walk(0, [8.0, -5.5]);
    assert!(table.play(0).prompt().is_some());
    table.guests[0].input.interact = true;
    table.wait(1.5);
    table.walk(1, [6.0, 3.0]);
    assert!(feet_of(&table.host, "Bob").z > 2.5);
}

#[test]
fn a_plate_stays_down_until_the_last_has_left_it() {
    let mut stage = field();
    stage.volume("trigger", "plate", [6.0, -5.0], json!({})).add(
        "counter",
        "left",
        [0.0, 0.0],
        json!({"Count": "left"}),
    );
    stage.wire("plate", "leave", "left", "add");
    let mut table = two_guests(&stage);
    (0..2).for_each(|guest| table.walk(guest, [6.0, -5.0]));
    table.walk(0, [6.0, 0.0]);
    assert_eq!(table.host.world().count("left"), 0.0);
    table.walk(1, [6.0, 0.0]);
    assert_eq!(table.host.world().count("left"), 1.0);
}

#[test]
fn a_message_is_for_whoever_set_it_off_and_after_a_counter_for_everyone() {
    let mut stage = field();
    stage.volume("trigger", "step", [6.0, -5.0], json!({})).add("counter", "steps", [0.0, 0.0], json!({"Target": 1}));
    for name in ["own", "all"] {
        stage.add("message", name, [0.0, 0.0], json!({"Text": name}));
    }
    stage.wire_with("step", "enter", "own", "say", json!({"delay": 0.2}));
    stage.wire("step", "enter", "steps", "add").wire("steps", "reached", "all", "say");
    let mut table = two_guests(&stage);
    table.walk(0, [6.0, -5.0]);
    assert_eq!(messages(table.play(0)), ["all", "own"]);
    assert_eq!(messages(table.play(1)), ["all"]);
}

#[test]
fn each_player_dies_alone_and_has_their_own_checkpoint() {
    let mut stage = field();
    stage.volume("checkpoint", "flag", [0.0, -10.0], json!({})).volume("hazard", "pit", [6.0, -2.0], json!({}));
    let mut table = two_guests(&stage);
    table.walk(0, [0.0, -10.0]);
    table.walk(0, [6.0, -2.0]);
    assert!(table.events(0).contains(&Event::Died) && !table.events(1).contains(&Event::Died));
    table.walk(1, [6.0, -2.0]);
    let distances =
        [(0, [0.0, -10.0]), (1, [6.0, -10.0])].map(|(own, at)| table.play(own).position().xz().distance(at.into()));
    assert!(distances.iter().all(|distance| *distance < 2.5), "{distances:?}");
    let deaths: Vec<_> = table.host.participants().iter().map(|player| player.deaths).collect();
    assert_eq!(deaths, [1, 1]);
}

#[test]
fn a_lift_carries_a_guest_without_correcting_them() {
    let mut stage = field();
    stage.add("lift", "lift", [6.0, -5.0], json!({"Rise": 6, "Speed": 2})).wire_with(
        "lift",
        "boarded",
        "lift",
        "go",
        json!({"delay": 1}),
    );
    let mut table = two_guests(&stage);
    table.walk(0, [6.0, -5.0]);
    table.wait(1.0);
    let seen = feet_of(table.play(1), "Ann").y - place_of(table.play(1), "lift").y;
    let own = table.play(0).position().y - place_of(table.play(0), "lift").y;
    assert!(table.play(0).position().y > 1.0 && (seen - own).abs() < 0.1, "{seen} and {own} over the lift");
    table.wait(4.0);
    assert!(table.play(0).position().y > 6.0 && table.play(0).largest_correction() < 0.1);
}

#[test]
fn players_in_two_locations_that_lie_in_one_place_each_have_their_own_world() {
    let mut stage = field();
    // A fifth zone is laid over the one that the start is in.
    stage.run(json!({"op": "add_zone", "beside": 0, "side": "left"}));
    let centre = DVec3::new(16.0, 0.0, -16.0);
    let by = centre - stage.level.map.zone_numbered(4).unwrap().centre();
    stage.run(json!({"op": "move_to_location", "zone": 4, "name": "Cellar"}));
    stage.run(json!({"op": "move_zone", "zone": 4, "by": by.to_array()})).run(json!({"op": "unlink", "zone": 4}));
    let pos = |x: f64, z: f64| (DVec3::new(x, 0.0, z) - centre).to_array();
    stage.run(json!({"op": "add", "zone": 4, "type": "marker", "uid": "@cellar", "pos": pos(20.0, -20.0)}));
    stage.run(json!({"op": "add", "zone": 4, "type": "coin", "pos": pos(3.0, -10.0)}));
    stage.run(json!({"op": "add", "zone": 4, "type": "wall", "pos": pos(3.0, -5.0), "scale": [4, 3, 1]}));
    stage.volume("teleport", "stairs", [12.0, -10.0], json!({"To": "@cellar"}));
    let host = Play::start(stage.level.clone(), Start::default()).unwrap();
    let mut table = Table::of(host, Some("Host"));
    let drawn = table.host.picture().2.len();
    let ann = table.join("Ann");
    table.walk(ann, [12.0, -10.0]);
    assert_eq!(table.play(ann).zone().number(), Some(4));
    assert_eq!(table.host.picture().2.len(), drawn);
    assert!(table.play(ann).participants().iter().all(|player| player.is_in_same_world == player.is_own));

    let bob = table.join("Bob");
    table.walk(bob, [3.0, -10.0]);
    table.walk(bob, [3.0, 0.0]);
    assert!(feet_of(&table.host, "Bob").distance(DVec3::new(3.0, 0.0, 0.0)) < 0.3);
    assert_eq!(table.host.world().count("coin"), 0.0);
    table.walk(ann, [3.0, -10.0]);
    table.walk(ann, [3.0, 0.0]);
    assert!(feet_of(&table.host, "Ann").z < -5.0 && table.host.world().count("coin") == 1.0);

    let [ann_id, bob_id] = [ann, bob].map(|guest| table.guests[guest].id);
    table.host.bring(bob_id, ann_id);
    table.wait(1.0);
    let there = feet_of(&table.host, "Ann");
    assert!(table.play(bob).zone().number() == Some(4) && table.play(bob).position().distance(there) < 2.5);
}

#[test]
fn a_guest_sees_a_patrol_walk_where_the_host_has_it() {
    let mut stage = field();
    stage.add("figure", "guard", [-10.0, 10.0], json!({"Distance": 20}));
    let mut table = two_guests(&stage);
    table.wait(3.0);
    let on_host = place_of(&table.host, "figure");
    assert!(on_host.xz().distance(DVec2::new(-10.0, 10.0)) > 4.0);
    assert!((0.1..1.0).contains(&place_of(table.play(0), "figure").distance(on_host)));
}

#[test]
fn a_game_s_behaviours_run_on_the_host_and_guests_see_what_they_do() {
    let mut stage = field();
    stage.add("well", "well", [6.0, -4.0], json!({})).add("rock", "rock", [-9.0, 9.0], json!({}));
    let mut behaviours = Behaviours::default();
    behaviours.register("well", |spawning, actor| {
        let map = &spawning.level.map;
        let declaration = map.declaration(spawning.object.zone().id(), &engine_map::Name::new("rock")).unwrap();
        let model = spawning.level.model(declaration).unwrap();
        actor.behaviour(move |me: ActorId, world: &mut World, _: f64| {
            if world.towards_player(me).is_some_and(|offset| offset.length() < 3.0) {
                let player = world.nearest_player(me).unwrap();
                let name = world.player_name(player).unwrap().to_owned();
                world.share("wisher", Some(&name));
                world.send_to(player, Event::Other("granted".to_owned()));
                world.spawn(Actor::builder("gift", Component::static_mesh(model.clone())).at(Pose::at(DVec3::Y * 4.0)));
                world.destroy(me);
            }
        })
    });
    let mut table = Table::of(Play::start_with(stage.level.clone(), Start::default(), behaviours).unwrap(), None);
    table.join("Ann");
    table.join("Bob");
    assert_eq!(place_of(table.play(0), "well").xz(), DVec2::new(6.0, -4.0));
    table.walk(1, [6.0, -6.5]);
    let granted = Event::Other("granted".to_owned());
    assert_eq!([0, 1].map(|guest| table.events(guest).contains(&granted)), [false, true]);
    let late = table.join("Cy");
    for guest in [0, late] {
        assert_eq!(place_of(table.play(guest), "gift"), DVec3::Y * 4.0);
        let world = table.play(guest).world();
        assert_eq!(world.shared("wisher"), Some("Bob"));
        assert!(world.actors().all(|(_, actor)| actor.name() != "well"));
    }
}

#[test]
fn the_host_s_hour_and_gait_hold_for_guests() {
    let stage = field();
    let mut table = two_guests(&stage);
    table.host.set_hour(21.0);
    table.host.gait_mut().walking_speed = 2.0;
    table.play(0).set_hour(3.0);
    table.wait(1.0);
    assert!((table.play(0).hour() - table.host.hour()).abs() < 0.05);
    let before = table.play(0).position();
    table.guests[0].input = moving(0.0, 1.0);
    table.wait(2.0);
    assert!((table.play(0).position().distance(before) - 4.0).abs() < 0.1 && table.play(0).largest_correction() == 0.0);
}

#[test]
fn a_guest_flies_only_where_the_host_allows_it() {
    let stage = field();
    for is_allowed in [true, false] {
        let mut table = Table::serve(&stage.level);
        table.host.open_to_guests(None, is_allowed);
        let ann = table.join("Ann");
        table.play(ann).set_flying(true);
        table.guests[ann].input.climb = 1.0;
        table.wait(1.0);
        assert_eq!(feet_of(&table.host, "Ann").y > 5.0, is_allowed);
        assert_eq!(table.play(ann).largest_correction(), 0.0);
    }
}

#[test]
fn one_who_comes_back_is_where_they_were() {
    let stage = field();
    let mut table = two_guests(&stage);
    table.walk(1, [0.0, -2.0]);
    let id = table.guests.remove(1).id;
    table.host.dismiss(id, true);
    table.wait(1.0);
    assert!(table.events(0).contains(&Event::Left(id)) && table.play(0).world().players().count() == 1);
    let bob = table.join_as(id, "Bob");
    assert!(table.play(bob).position().xz().distance(DVec2::new(0.0, -2.0)) < 0.2);
    assert_eq!(table.play(0).world().player_name(PlayerId::HOST), None);
}

#[test]
fn a_door_that_the_host_moves_starts_afresh_for_guests_too() {
    let mut stage = field();
    stage.add("gate", "gate", [6.0, 0.0], json!({"Slides": "up"})).volume("trigger", "step", [6.0, -6.0], json!({}));
    stage.wire("step", "enter", "gate", "open");
    let mut table = two_guests(&stage);
    table.walk(0, [6.0, -6.0]);
    table.wait(1.0);
    assert!(place_of(table.play(1), "gate").y > 1.0);
    stage.run(json!({"op": "slide", "uids": ["@gate"], "by": [3, 0]}));
    table.follow(&stage.level);
    table.wait(1.0);
    assert!(place_of(table.play(1), "gate").distance(DVec3::new(9.0, 0.0, 0.0)) < 0.01);
}

#[test]
fn a_guest_finishes_the_sample_s_quest_for_everyone() {
    let level = sample();
    let route = Stage { level: level.clone(), ..Stage::new() }.prove().proof.route.unwrap();
    let mut table = Table::serve(&level);
    table.delay = 4;
    let [ann, bob] = ["Ann", "Bob"].map(|name| table.join(name));
    let mut pilot = Autopilot::new(route);
    while *pilot.progress() == Progress::Walking && table.host.finished_at().is_none() {
        table.guests[ann].input = pilot.input(&table.guests[ann].play);
        table.step();
    }
    table.wait(1.0);
    assert!(table.play(bob).finished_at().is_some(), "{}", pilot.caption(table.play(ann)));
}

#[test]
fn hazards_still_kill_once_somebody_has_finished() {
    let mut stage = field();
    stage.volume("goal", "end", [0.0, -10.0], json!({})).volume("hazard", "pit", [6.0, -2.0], json!({}));
    let mut table = two_guests(&stage);
    table.walk(0, [0.0, -10.0]);
    table.walk(1, [6.0, -2.0]);
    let events = table.events(1);
    assert!(events.contains(&Event::Finished) && events.contains(&Event::Died));
}

#[test]
fn a_guest_waits_and_is_told_where_the_host_has_ground_that_they_lack() {
    let mut stage = field();
    stage.add("marker", "far", [-16.0, 16.0], json!({})).volume("teleport", "jump", [6.0, -5.0], json!({"To": "@far"}));
    let mut table = two_guests(&stage);
    let mut lacking = stage.level.clone();
    editor_testing::ground::save(&stage.project, &stage.level);
    let text = stage.project.text();
    let image = stage.level.map.zones()[2].terrain().unwrap().lim_tex.clone().unwrap();
    lacking.map = engine_map::Map::read(text.replace(&image, "absent.png")).unwrap();
    table.play(0).follow(&lacking);
    table.walk(0, [6.0, 20.0]);
    assert!(table.play(0).position().z < 0.0 && feet_of(&table.host, "Ann").xz().distance([-16.0, 16.0].into()) < 5.0);
    assert!(messages(table.play(0)).iter().any(|text| text.contains("Waiting for the ground")));
}

#[test]
fn a_guest_has_the_light_of_the_start_when_the_host_starts_again() {
    let mut stage = field();
    stage.run(json!({"op": "move_to_location", "zone": 2, "name": "Night"}));
    stage.run(json!({"op": "set_environment", "zone": 2, "keys": {"hour": 0}}));
    stage.add("marker", "far", [-16.0, 16.0], json!({})).volume("teleport", "jump", [6.0, -5.0], json!({"To": "@far"}));
    let mut table = Table::serve(&stage.level);
    let ann = table.join("Ann");
    let is_night = |play: &Play| play.lighting(play.world().time()).night > 0.5;
    table.wait(20.0);
    table.walk(ann, [6.0, -5.0]);
    table.wait(3.0);
    assert!(is_night(table.play(ann)));
    table.host = Play::start(stage.level.clone(), Start::default()).unwrap();
    table.host.open_to_guests(None, true);
    table.host.admit(table.guests[ann].id, "Ann").unwrap();
    table.wait(4.0);
    assert!(!is_night(table.play(ann)));
}

#[test]
fn what_the_host_s_game_has_destroyed_stays_gone_until_the_host_has_it_again() {
    let mut stage = field();
    stage.add("well", "well", [6.0, -4.0], json!({}));
    let mut behaviours = Behaviours::default();
    behaviours.register("well", |_, actor| actor);
    let mut table = Table::of(Play::start_with(stage.level.clone(), Start::default(), behaviours).unwrap(), None);
    let ann = table.join("Ann");
    let well_in = |play: &Play| play.world().actors().find(|(_, actor)| actor.name() == "well").map(|(id, _)| id);
    let well = well_in(&table.host).unwrap();
    table.host.world_mut().destroy(well);
    table.wait(1.0);

    stage.run(json!({"op": "slide", "uids": ["@well"], "by": [3, 0]}));
    table.play(ann).follow(&stage.level);
    table.wait(1.0);
    assert_eq!(well_in(table.play(ann)), None);
    table.host.follow(&stage.level);
    table.wait(1.0);
    assert!(well_in(table.play(ann)).is_some());
}

#[test]
fn a_patrol_that_an_edit_stops_stands_where_the_host_has_it() {
    let mut stage = field();
    stage.add("figure", "guard", [-10.0, 10.0], json!({"Distance": 20}));
    let mut table = two_guests(&stage);
    table.wait(3.0);
    stage.run(json!({"op": "set", "uids": ["@guard"], "properties": {"Distance": 0}}));
    // The edit overtakes the places that are on their way.
    table.follow(&stage.level);
    table.wait(1.0);
    assert!(place_of(table.play(0), "figure").distance(place_of(&table.host, "figure")) < 0.01);
}

#[test]
fn a_guest_holds_only_so_much_of_what_its_host_tells_it() {
    let mut table = Table::serve(&field().level);
    let ann = table.join("Ann");
    let play = table.play(ann);
    let too_long = "x".repeat(70_000);
    play.apply_update(Update::Shared("long".to_owned(), Some(too_long.clone())));
    play.apply_update(Update::Count(too_long, Some(1.0)));
    assert_eq!([play.world().all_shared().count(), play.world().counts().count()], [0, 0]);

    for number in 100..100_200_u32 {
        play.apply_update(Update::Shared(number.to_string(), Some(String::new())));
        play.apply_update(Update::Count(number.to_string(), Some(1.0)));
        play.apply_update(Update::Player(number, Some("Eve".to_owned())));
    }
    let world = play.world();
    assert_eq!([world.all_shared().count(), world.counts().count(), world.players().count()], [4096, 100_000, 257]);
}
