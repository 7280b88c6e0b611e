//! Times one update of a world of 10,000 actors, each of which moves and turns and has two components.
//!
//! `cargo bench -p engine-core --bench actors`

use std::hint::black_box;
use std::time::Instant;

use engine_runtime::{Actor, ActorId, Component, ComponentId, Play, Pose, World};
use glam::{DQuat, DVec3};

const ACTORS: u32 = 10_000;
const UPDATES: usize = 501;

fn main() {
    let mut world = World::default();
    for index in 0..ACTORS {
        let circle = |me: ActorId, world: &mut World, seconds: f64| {
            if let Some(Actor { pose, .. }) = world.actor_mut(me) {
                pose.rotation *= DQuat::from_rotation_y(seconds);
                pose.location += pose.rotation * DVec3::Z * seconds;
            }
        };
        let mut actor =
            Actor::builder("mover", Component::empty()).at(Pose::at(DVec3::X * f64::from(index))).behaviour(circle);
        actor.attach(ComponentId::ROOT, Component::empty().at(Pose::at(DVec3::Y)));
        world.spawn(actor);
    }
    let timed_update = |_| {
        let start = Instant::now();
        black_box(&mut world).update(Play::STEP);
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<_> = (0..UPDATES).map(timed_update).collect();
    times.sort_by(f64::total_cmp);
    println!(
        "{} actors: median {:.2} ms, 95% within {:.2}",
        world.actors().count(),
        times[UPDATES / 2],
        times[UPDATES * 95 / 100]
    );
}
