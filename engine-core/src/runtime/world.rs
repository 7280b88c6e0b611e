//! Owns the actors while a game is in play.

use slotmap::{SlotMap, new_key_type};

use super::component::Role;
use super::{Actor, ActorBuilder, ComponentId};
use crate::scene::{Camera, Placed};

new_key_type! {
    /// A handle to an actor. Once the actor is destroyed, it finds nothing.
    pub struct ActorId;
}

/// The actors of one game. Spawning and destroying take effect at the start of the next update, so both
/// are safe during one.
#[derive(Default)]
pub struct World {
    /// `None` holds the id of an actor that is yet to be spawned.
    actors: SlotMap<ActorId, Option<Actor>>,
    to_spawn: Vec<(ActorId, Actor)>,
    to_destroy: Vec<ActorId>,
    cameras: Vec<(ActorId, ComponentId)>,
    time: f64,
}

impl World {
    /// Adds an actor at the start of the next update.
    pub fn spawn(&mut self, builder: ActorBuilder) -> ActorId {
        let id = self.actors.insert(None);
        self.to_spawn.push((id, builder.0));
        id
    }

    /// Removes an actor and its components at the start of the next update.
    pub fn destroy(&mut self, id: ActorId) {
        self.to_destroy.push(id);
    }

    /// An actor that has been spawned and not destroyed.
    pub fn actor(&self, id: ActorId) -> Option<&Actor> {
        self.actors.get(id)?.as_ref()
    }

    /// The same, to change.
    pub fn actor_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.actors.get_mut(id)?.as_mut()
    }

    /// Every living actor.
    pub fn actors(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.actors.iter().filter_map(|(id, actor)| Some((id, actor.as_ref()?)))
    }

    /// Every camera component, oldest first. The last that is not hidden is the one looked through.
    pub fn cameras(&self) -> &[(ActorId, ComponentId)] {
        &self.cameras
    }

    /// Seconds of game time so far.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Spawns and destroys, runs each behaviour, then works out each component's place, parents first.
    pub fn update(&mut self, seconds: f64) {
        self.spawn_and_destroy();
        self.time += seconds;
        let acting: Vec<_> = self.actors().filter(|(_, actor)| actor.behaviour.is_some()).map(|(id, _)| id).collect();
        for id in acting {
            // Taken out while it runs, so that it can have the whole world.
            let Some(mut behaviour) = self.actor_mut(id).and_then(|actor| actor.behaviour.take()) else { continue };
            behaviour.update(id, self, seconds);
            if let Some(actor) = self.actor_mut(id) {
                actor.behaviour = Some(behaviour);
            }
        }
        self.actors.values_mut().flatten().for_each(Actor::place_components);
    }

    fn spawn_and_destroy(&mut self) {
        for (id, mut actor) in self.to_spawn.drain(..) {
            actor.place_components();
            self.cameras.extend(actor.cameras().map(|camera| (id, camera)));
            self.actors[id] = Some(actor);
        }
        for id in self.to_destroy.drain(..) {
            self.actors.remove(id);
        }
        self.cameras.retain(|(id, _)| self.actors.contains_key(*id));
    }

    /// The point of view to draw from.
    #[doc(hidden)]
    pub fn camera(&self) -> Option<Camera> {
        let mut cameras = self.cameras.iter().filter_map(|&(actor, camera)| self.actor(actor)?.component(camera));
        let pose = cameras.rfind(|camera| camera.placement.is_shown)?.world_pose();
        Some(Camera::new(pose.location, pose.rotation))
    }

    /// All that there is to draw.
    #[doc(hidden)]
    pub fn placed(&self) -> impl Iterator<Item = Placed> {
        let shown = self.actors().flat_map(|(_, actor)| &actor.components).filter(|it| it.placement.is_shown);
        shown.flat_map(|component| {
            let batches = if let Role::Drawn(batches) = &component.role { &batches[..] } else { &[] };
            batches.iter().map(|batch| Placed { batch: batch.clone(), matrix: component.world_matrix() })
        })
    }
}
