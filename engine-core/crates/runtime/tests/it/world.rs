use std::f64::consts::FRAC_PI_2;

use engine_runtime::prelude::*;
use engine_runtime::{Actor, ActorId, Component, ComponentId, Pose, World};
use engine_testing::assert_near;
use glam::{DQuat, DVec3};

fn names(world: &World) -> Vec<&str> {
    world.actors().map(|(_, actor)| actor.name()).collect()
}

#[test]
fn spawning_and_destroying_wait_for_the_next_update() {
    let mut world = World::default();
    let hatch = |me: ActorId, world: &mut World, _: f64| {
        world.spawn(Actor::builder("chick", Component::empty()));
        world.destroy(me);
    };
    let egg = world.spawn(Actor::builder("egg", Component::camera()).behaviour(hatch));
    assert!(world.actor(egg).is_none());
    world.update(0.1);
    assert_eq!((names(&world), world.cameras().len()), (vec!["egg"], 1));
    world.update(0.1);
    assert_eq!((names(&world), world.cameras().len()), (vec!["chick"], 0));

    world.destroy(egg);
    world.spawn(Actor::builder("hen", Component::empty()));
    world.update(0.1);
    assert!(world.actor(egg).is_none());
    assert_eq!(world.actors().count(), 2);
}

#[test]
fn a_component_is_placed_through_its_parents_also_under_a_mirror() {
    let mut world = World::default();
    let mirrored = Pose { scale: DVec3::new(-2.0, 2.0, 2.0), ..Pose::at(DVec3::X * 10.0) };
    let mut builder = Actor::builder("crane", Component::empty()).at(mirrored);
    let arm = builder.attach(
        ComponentId::ROOT,
        Component::empty().at(Pose { rotation: DQuat::from_rotation_y(FRAC_PI_2), ..Pose::IDENTITY }),
    );
    let hook = builder.attach(arm, Component::empty().at(Pose::at(DVec3::Z)));
    let crane = world.spawn(builder);
    world.update(0.0);
    let hook = world.actor(crane).unwrap().component(hook).unwrap();
    assert_near(hook.world_pose().location, [8.0, 0.0, 0.0]);
    assert_near(hook.world_pose().scale, [-2.0, 2.0, 2.0]);
    assert!(hook.world_pose().matrix().abs_diff_eq(hook.world_matrix(), 1e-9));
}

#[test]
fn hiding_a_component_hides_what_hangs_from_it() {
    let mut world = World::default();
    let mut builder = Actor::builder("rig", Component::empty());
    builder.attach(ComponentId::ROOT, Component::camera());
    let rig = world.spawn(builder);
    world.update(0.0);
    assert!(world.camera(1.0).is_some());
    world.actor_mut(rig).unwrap().set_hidden(ComponentId::ROOT, true);
    world.update(0.0);
    assert!(world.camera(1.0).is_none());
}

#[test]
fn a_moved_actor_is_drawn_on_its_way_and_one_that_jumped_is_not() {
    let mut world = World::default();
    let dolly = world.spawn(Actor::builder("dolly", Component::camera()));
    let eye_after = |world: &mut World, change: fn(&mut Actor)| {
        world.update(0.1);
        change(world.actor_mut(dolly).unwrap());
        world.update(0.1);
        world.camera(0.25).unwrap().1.eye
    };
    assert_near(eye_after(&mut world, |actor| actor.pose.location.x = 8.0), [2.0, 0.0, 0.0]);
    assert_near(eye_after(&mut world, |actor| actor.jump_to(Pose::at(DVec3::Y))), [0.0, 1.0, 0.0]);
}
