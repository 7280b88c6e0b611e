//! How the player moves. Each script runs at 30 and at 144 frames a second, with equal results.

use editor_testing::ground::{USUAL, quarters};
use editor_testing::player::{Lockstep, jumping, moving};
use editor_testing::{assert_close, assert_near, in_repository};
use engine_level::store;
use engine_runtime::prelude::*;
use engine_runtime::{ComponentKind, Input};
use glam::{DVec3, Vec3Swizzles};
use serde_json::{Value, json};

use crate::fixtures::{edit, edited};

fn play(ops: &[Value], at: [f64; 2], script: impl FnOnce(&mut Lockstep)) {
    let project = quarters([USUAL; 4]);
    script(&mut Lockstep::at(&edited(&project, ops), at));
}

fn wall(points: [[f64; 2]; 2]) -> Value {
    json!({"op": "place_along", "types": "wall", "points": points})
}

#[test]
fn a_wall_stops_the_player_who_slides_along_it_and_a_bush_does_not() {
    let ops = [wall([[-20.0, 5.0], [20.0, 5.0]]), json!({"op": "add", "type": "bush", "at": [0, 2]})];
    play(&ops, [0.0, 0.0], |lockstep| {
        assert_near(lockstep.hold(moving(0.0, 1.0), 2.0), [0.0, 0.0, 4.45]);
        assert_near(lockstep.hold(moving(0.6, 0.8), 3.0), [9.0, 0.0, 4.45]);
        assert!(lockstep.hold(jumping(moving(0.0, 1.0)), 3.0).z < 4.5);
    });
}

#[test]
fn a_mirrored_and_stretched_mesh_is_solid_where_it_is_drawn() {
    play(&[json!({"op": "add", "type": "barn", "at": [0, 20], "scale": [-1, 1, 2]})], [0.5, 0.0], |lockstep| {
        let level = lockstep.plays[0].level().clone();
        let ray = engine_base::space::Ray { origin: DVec3::new(0.5, 1.0, 0.0), direction: DVec3::Z };
        let drawn = engine_level::scene::Scene::of(&level).pick(&ray, 0.0).unwrap().point.z;
        assert_close(lockstep.hold(moving(0.0, 1.0), 5.0).z, drawn - 0.3, 0.2);
    });
}

#[test]
fn nothing_thin_is_passed_through_at_any_speed() {
    let ops = [
        json!({"op": "add", "type": "barn", "at": [0, 20]}),
        json!({"op": "add", "type": "fence", "at": [10, 9], "scale": [3, 2, 0.05]}),
        json!({"op": "block", "points": [[-14, 9], [-6, 9]], "radius": 0.1}),
    ];
    for (x, stop) in [(0.0, 20.0), (10.0, 9.0), (-10.0, 9.0)] {
        play(&ops, [x, 0.0], |lockstep| {
            lockstep.each(|play| play.gait_mut().walking_speed = 900.0);
            let end = lockstep.hold(moving(0.0, 1.0), 1.0 / 6.0);
            assert!(end.z < stop && end.z > stop - 8.0, "{end}");
        });
    }
}

#[test]
fn a_long_fall_ends_on_a_thin_floor() {
    play(
        &[json!({"op": "add", "zone": 3, "type": "wall", "pos": [0, 6, 0], "scale": [3, 0.01, 12]})],
        [16.0, 16.0],
        |lockstep| {
            let mut climbing = Input::default();
            climbing.climb = 1.0;
            lockstep.each(|play| play.set_flying(true));
            assert!(lockstep.hold(climbing, 8.0).y > 150.0);
            lockstep.each(|play| play.set_flying(false));
            assert_near(lockstep.hold(Input::default(), 6.0), [16.0, 6.0225, 16.0]);
        },
    );
}

#[test]
fn a_bridge_leads_over_a_blocked_ravine_and_its_rails_hold() {
    let ops = [
        json!({"op": "lower", "points": [[-30, 10], [30, 10]], "radius": 4.5, "falloff": 0.4, "by": 5}),
        json!({"op": "block", "points": [[-30, 10], [30, 10]], "radius": 4}),
        json!({"op": "add", "zone": 3, "type": "bridge", "pos": [-10, 0, -6]}),
    ];
    play(&ops, [6.0, 0.0], |lockstep| {
        assert_near(lockstep.hold(moving(0.0, 1.0), 2.0), [6.0, 1.15, 10.0]);
        let at_the_rail = lockstep.hold(moving(1.0, 0.0), 1.0);
        assert!(at_the_rail.x < 7.2 && at_the_rail.y > 1.0, "{at_the_rail}");
        lockstep.hold(moving(-1.0, 0.0), 1.0 / 6.0);
        assert_near(lockstep.hold(moving(0.0, 1.0), 2.0).with_x(0.0), [0.0, 0.0, 20.0]);
    });
    play(&ops, [12.0, 0.0], |lockstep| assert!(lockstep.hold(moving(0.0, 1.0), 4.0).z < 6.5));
}

#[test]
fn a_gentle_slope_is_climbed_and_a_steep_one_is_slid_along_and_down() {
    let slope = |height| {
        [json!({"op": "ramp", "points": [[0, 4], [0, 14]], "heights": [0, height], "radius": 60, "falloff": 0})]
    };
    play(&slope(10), [0.0, 0.0], |lockstep| assert_near(lockstep.hold(moving(0.0, 1.0), 4.0), [0.0, 10.0, 20.0]));
    play(&slope(18), [0.0, 0.0], |lockstep| {
        assert!(lockstep.hold(moving(0.0, 1.0), 3.0).y < 0.6);
        let along = lockstep.hold(moving(0.6, 0.8), 3.0);
        assert!(along.x > 8.5 && along.y < 0.6, "{along}");
        assert!(lockstep.hold(jumping(moving(0.0, 1.0)), 10.0).y < 2.5);
    });
    play(&slope(18), [0.0, 12.0], |lockstep| assert!(lockstep.hold(Input::default(), 3.0).y < 0.8));
}

#[test]
fn a_jump_has_its_height_clears_a_fence_and_a_low_step_needs_none() {
    let ops = [
        json!({"op": "add", "type": "fence", "at": [0, 3]}),
        json!({"op": "add", "type": "wall", "at": [0, 16], "scale": [2, 0.2, 8]}),
    ];
    play(&ops, [0.0, 0.0], |lockstep| {
        assert_near(lockstep.hold(jumping(Input::default()), 1.0 / 3.0), [0.0, 1.2, 0.0]);
        assert!(lockstep.hold(moving(0.0, 1.0), 2.0).z < 2.7 && lockstep.plays[0].is_standing());
        lockstep.hold(jumping(moving(0.0, 1.0)), 1.0 / 6.0);
        let mut end = DVec3::ZERO;
        while end.z < 15.5 && lockstep.plays[0].world().time() < 9.0 {
            end = lockstep.hold(moving(0.0, 1.0), 1.0 / 6.0);
        }
        assert_close(end.y, 0.45, 0.01);
    });
}

#[test]
fn a_world_that_wraps_around_is_walked_and_seen_without_a_break() {
    let links = [(0, 1), (2, 3)].map(|(zone, to)| json!({"op": "link", "zone": zone, "side": "left", "to": to}));
    play(&links, [20.0, 9.0], |lockstep| {
        let grounds = |lockstep: &Lockstep| {
            lockstep.plays[0].picture().2.iter().filter(|placed| placed.batch.ground.is_some()).count()
        };
        assert_eq!(grounds(lockstep), 12);
        assert_near(lockstep.hold(moving(1.0, 0.0), 4.0), [-24.0, 0.0, 9.0]);
        let play = &mut lockstep.plays[1];
        for _ in 0..400 {
            let before = play.picture().0.eye.x;
            play.update(&moving(-1.0, 0.0), 1.0 / 144.0);
            let moved = (before - play.picture().0.eye.x + 32.0).rem_euclid(64.0) - 32.0;
            assert!(play.world().time() < 4.1 || (moved - 5.0 / 144.0).abs() < 1e-6, "{moved}");
        }
    });
}

#[test]
fn what_stands_beyond_a_wrapping_link_is_seen_felt_and_reached() {
    let link = json!({"op": "link", "zone": 2, "side": "left", "to": 3});
    let overhanging = json!({"op": "add", "type": "wall", "at": [-31.9, 9], "scale": [3, 3, 12]});
    play(&[link.clone(), overhanging], [20.0, 9.0], |lockstep| {
        let end = lockstep.hold(moving(1.0, 0.0), 4.0);
        assert!((24.0..31.0).contains(&end.x), "{end}");
    });
    play(&[link, json!({"op": "add", "type": "coin", "at": [-31.8, 9]})], [20.0, 9.0], |lockstep| {
        lockstep.hold(Input::default(), 1.0 / 6.0);
        let is_coin =
            |placed: &engine_level::scene::Placed| placed.matrix.translation.xz().abs_diff_eq([32.2, 9.0].into(), 0.01);
        assert!(lockstep.plays[0].picture().2.iter().any(is_coin));
        assert!(lockstep.hold(moving(1.0, 0.0), 14.0 / 6.0).x > 31.0 && lockstep.plays[0].world().count("coin") == 1.0);
    });
}

#[test]
fn a_start_on_a_bridge_is_on_its_deck_and_stays_there_when_the_ground_sinks() {
    let project = quarters([USUAL; 4]);
    let ravine = json!({"op": "lower", "points": [[-30, 10], [30, 10]], "radius": 4.5, "falloff": 0.4, "by": 3});
    let ops = [
        ravine.clone(),
        json!({"op": "add", "zone": 3, "type": "bridge", "pos": [-10, 0, -6]}),
        json!({"op": "add", "zone": 3, "type": "start", "pos": [-10, 1.2, -6]}),
    ];
    let mut level = edited(&project, &ops);
    // As a program launched from the editor is told it.
    let mut start = engine_runtime::Start::default();
    (start.zone, start.at) = (Some(level.map.zones()[3].id()), Some([6.0, 10.0].into()));
    let mut play = engine_runtime::Play::start(level.clone(), start).unwrap();
    play.update(&Input::default(), 1.0);
    assert_near(play.position().with_x(play.yaw().abs()), [std::f64::consts::PI, 1.15, 10.0]);
    edit(&mut level, &[ravine]);
    play.follow(&level);
    play.update(&Input::default(), 1.0);
    assert_near(play.position(), [6.0, 1.15, 10.0]);
}

#[test]
fn the_third_person_camera_shows_the_figure_and_stays_this_side_of_a_wall() {
    play(&[wall([[-20.0, -2.0], [20.0, -2.0]])], [0.0, 0.0], |lockstep| {
        let shows_figure = |lockstep: &Lockstep| {
            let world = lockstep.plays[0].world();
            world
                .actor(world.player().unwrap())
                .unwrap()
                .components()
                .any(|(_, component)| component.kind() == ComponentKind::SkeletalMesh && component.is_shown())
        };
        assert!(!shows_figure(lockstep));
        lockstep.each(|play| play.set_third_person(true));
        lockstep.hold(Input::default(), 1.0);
        assert!(shows_figure(lockstep) && (-1.75..-1.0).contains(&lockstep.plays[0].picture().0.eye.z));
        let feet = lockstep.hold(moving(0.0, 1.0), 3.0);
        assert_close(lockstep.plays[0].picture().0.eye.z, feet.z - 5.45, 0.1);
    });
}

#[test]
fn the_sample_can_be_played_from_its_start_over_the_bridge_and_on_to_the_island() {
    let mut play = engine_runtime::Play::start(
        store::open(&in_repository("samples/valley/valley.map"), None).unwrap(),
        Default::default(),
    )
    .unwrap();
    let route = [
        [-4.0, -22.0],
        [-5.0, -10.0],
        [-4.0, -26.0],
        [34.0, -42.0],
        [56.0, -42.0],
        [34.0, -42.0],
        [-4.0, -26.0],
        [-3.0, -2.0],
        [0.0, 8.0],
        [0.0, 22.0],
        [10.5, 26.0],
        [10.5, 28.0],
        [10.55, 33.0],
        [10.5, 36.0],
    ];
    for goal in route.map(glam::DVec2::from) {
        let until = play.world().time() + 20.0;
        while play.position().xz().distance(goal) > 0.2 && play.zone().number() != Some(25) {
            let ahead = goal - play.position().xz();
            let mut input = moving(0.0, 1.0);
            input.look.x = ahead.x.atan2(ahead.y) - play.yaw();
            play.update(&input, 1.0 / 60.0);
            assert!(play.world().time() < until, "stuck at {} on the way to {goal}", play.position());
        }
    }
    assert_eq!((play.zone().number(), play.world().count("coin")), (Some(25), 5.0));
}
