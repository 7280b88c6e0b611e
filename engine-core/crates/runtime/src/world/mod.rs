//! The actors of a game in play.
//!
//! A [`World`] owns [`Actor`]s, each of which has a tree of [`Component`]s and some [`Behaviour`]s. An update hands the
//! whole world to each behaviour in turn, and then works out where every component is. The places from the update
//! before are kept too, so that a frame can be drawn between the two.

mod actor;
mod actor_id;
mod component;
mod event;
mod pose;

use std::collections::BTreeMap;
use std::sync::Arc;

use easy_ext::ext;
use engine_assets::LoadMode;
use engine_level::prelude::*;
use engine_level::scene::{Camera, Placed};
use engine_map::Name;
use engine_map::project::Project;
use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};
use slotmap::{DefaultKey, SlotMap};

use component::Placement;

pub use actor::{Actor, ActorBuilder, Behaviour};
pub use actor_id::ActorId;
pub use component::{Component, ComponentId, ComponentKind};
pub use event::Event;
pub use pose::Pose;

/// Where the player is to be sent.
pub(crate) struct Destination {
    pub zone_number: u32,
    /// An X and Z counted from the zone's centre.
    pub at: Option<DVec2>,
}

/// The actors of one game. Spawning and destroying take effect at the start of the next update, so both
/// are safe during one.
#[derive(Default)]
pub struct World {
    /// `None` holds the id of an actor that is yet to be spawned.
    actors: SlotMap<DefaultKey, Option<Actor>>,
    to_spawn: Vec<(ActorId, Actor)>,
    to_destroy: Vec<ActorId>,
    cameras: Vec<(ActorId, ComponentId)>,
    terrains: Vec<(ActorId, ComponentId)>,
    solids: Vec<(ActorId, ComponentId)>,
    /// Actors that are there again, so far away, because the world wraps around.
    wrapped_actors: Vec<(ActorId, DVec3)>,
    /// Each distance by which the world wraps around, once.
    wrap_shifts: Vec<DVec3>,
    counts: BTreeMap<Name, f64>,
    /// Says which names count as one, because a type was renamed.
    project: Arc<Project>,
    time: f64,
    pub(crate) player: Option<ActorId>,
    pub(crate) events: Vec<Event>,
    pub(crate) destination: Option<Destination>,
    /// The numbers of the zones that the player may soon be sent to.
    pub(crate) expected_zones: Vec<u32>,
}

impl World {
    /// Adds an actor at the start of the next update.
    pub fn spawn(&mut self, mut builder: ActorBuilder) -> ActorId {
        // An update is bound by memory, and no more can be attached.
        builder.0.components.shrink_to_fit();
        builder.0.behaviours.shrink_to_fit();
        let id = ActorId(self.actors.insert(None));
        self.to_spawn.push((id, builder.0));
        id
    }

    /// Removes an actor and its components at the start of the next update.
    pub fn destroy(&mut self, id: ActorId) {
        self.to_destroy.push(id);
    }

    /// An actor, from the update after it was spawned until the update after it was destroyed.
    pub fn actor(&self, id: ActorId) -> Option<&Actor> {
        self.actors.get(id.0)?.as_ref()
    }

    /// An [actor](World::actor), to change.
    pub fn actor_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.actors.get_mut(id.0)?.as_mut().map(Actor::touch)
    }

    /// Every living actor.
    pub fn actors(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        self.actors.iter().filter_map(|(key, actor)| Some((ActorId(key), actor.as_ref()?)))
    }

    /// Every camera component, oldest first. The last that is not hidden is the one looked through.
    pub fn cameras(&self) -> &[(ActorId, ComponentId)] {
        &self.cameras
    }

    /// The player's actor, in a world that has one. Its place follows the player, and not the other way round.
    pub fn player(&self) -> Option<ActorId> {
        self.player
    }

    /// From an actor's origin to the player's feet, the shortest way in a world that wraps around.
    pub fn towards_player(&self, from: ActorId) -> Option<DVec3> {
        let direct = self.actor(self.player?)?.pose.location - self.actor(from)?.pose.location;
        let mut shortest = direct;
        for shift in &self.wrap_shifts {
            let wrapped = direct - *shift;
            if wrapped.length_squared() < shortest.length_squared() {
                shortest = wrapped;
            }
        }
        Some(shortest)
    }

    /// The height of the ground at an X and Z. Where zones overlap, that of the one nearest to `point`. There is none
    /// in a hole.
    pub fn ground_height(&self, point: DVec3) -> Option<f64> {
        let heights = self.shown(&self.terrains).filter_map(|terrain| {
            let source = &terrain.batches.first()?.ground.as_ref()?.ground;
            let origin = terrain.world_matrix().translation;
            let at = (point - origin).xz();
            if source.footprint.contains(at) {
                Some(source.load(LoadMode::Wait)?.solid_height(at)? + origin.y)
            } else {
                None
            }
        });
        heights.min_by(|left, right| (left - point.y).abs().total_cmp(&(right - point.y).abs()))
    }

    /// How much the player has of something, by a name in any letter case. Pick-ups count under their type's name,
    /// and a former name of a type means the same count.
    pub fn count(&self, name: &str) -> f64 {
        self.counts.get(self.project.current_name(&Name::new(name))).copied().unwrap_or(0.0)
    }

    /// Gives the player more of something, or takes some away.
    pub fn add_to_count(&mut self, name: &str, amount: f64) {
        *self.counts.entry(self.project.current_name(&Name::new(name)).clone()).or_default() += amount;
    }

    /// Takes in a new state of the project. What the player has so far goes along with a type that has been renamed.
    pub(crate) fn follow_project(&mut self, project: &Arc<Project>) {
        let earlier = std::mem::replace(&mut self.project, project.clone());
        for (name, count) in std::mem::take(&mut self.counts) {
            self.add_to_count(project.name_since(&earlier, &name).as_str(), count);
        }
    }

    /// Every count that has ever changed, by name.
    pub fn counts(&self) -> impl Iterator<Item = (&str, f64)> {
        self.counts.iter().map(|(name, count)| (name.as_str(), *count))
    }

    /// Tells the game of something.
    pub fn send(&mut self, event: Event) {
        /// A game need not take its events, so only the newest are kept.
        const MOST_KEPT: usize = 4096;
        if self.events.len() >= 2 * MOST_KEPT {
            self.events.drain(..MOST_KEPT);
        }
        self.events.push(event);
    }

    /// After this update, takes the player to the zone with a number: to an X and Z counted from its centre, or else
    /// to where a game would start there.
    pub fn send_player_to(&mut self, zone: u32, at: Option<DVec2>) {
        self.destination = Some(Destination { zone_number: zone, at });
    }

    /// Has a zone's location loaded, for as long as this is called in every update.
    pub fn expect_player_in(&mut self, zone: u32) {
        self.expected_zones.push(zone);
    }

    /// Seconds of game time so far.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Spawns and destroys, runs each behaviour, then works out each component's place, parents first.
    /// [`Play`](crate::Play) calls this for its own world.
    pub fn update(&mut self, seconds: f64) {
        self.spawn_and_destroy();
        self.expected_zones.clear();
        self.time += seconds;
        let acting: Vec<_> =
            self.actors().filter(|(_, actor)| !actor.behaviours.is_empty()).map(|(id, _)| id).collect();
        for id in acting {
            // They are taken out while they run, so that they can have the whole world.
            let Some(mut behaviours) = self.actor_mut(id).map(|actor| std::mem::take(&mut actor.behaviours)) else {
                continue;
            };
            for behaviour in &mut behaviours {
                behaviour.update(id, self, seconds);
            }
            if let Some(actor) = self.actor_mut(id) {
                actor.behaviours = behaviours;
            }
        }
        for actor in self.actors.values_mut().flatten() {
            actor.blend_clips(seconds);
            actor.place_components_if_touched();
        }
    }

    /// Carries out the spawning and destroying that have been asked for.
    pub(crate) fn spawn_and_destroy(&mut self) {
        for (id, mut actor) in self.to_spawn.drain(..) {
            actor.place_components();
            for (own, component) in actor.components() {
                match component.kind {
                    ComponentKind::Camera => self.cameras.push((id, own)),
                    ComponentKind::Terrain => self.terrains.push((id, own)),
                    ComponentKind::Empty
                    | ComponentKind::StaticMesh
                    | ComponentKind::SkeletalMesh
                    | ComponentKind::Scenery => {
                        if component.is_solid() {
                            self.solids.push((id, own));
                        }
                    }
                }
            }
            self.actors[id.0] = Some(actor);
        }
        if !self.to_destroy.is_empty() {
            for id in self.to_destroy.drain(..) {
                self.actors.remove(id.0);
            }
            for list in [&mut self.cameras, &mut self.terrains, &mut self.solids] {
                list.retain(|(id, _)| self.actors.contains_key(id.0));
            }
        }
    }

    /// Whether an actor is gone, or will be at the next update.
    pub(crate) fn is_destroyed(&self, id: ActorId) -> bool {
        !self.actors.contains_key(id.0) || self.to_destroy.contains(&id)
    }

    fn shown<'a>(&'a self, list: &'a [(ActorId, ComponentId)]) -> impl Iterator<Item = &'a Component> {
        list.iter()
            .filter_map(|&(actor, component)| self.actor(actor)?.component(component))
            .filter(|component| component.is_shown())
    }

    /// Sets which actors are there again because the world wraps around, each with how far away.
    pub(crate) fn set_wrapped_actors(&mut self, wrapped: impl Iterator<Item = (ActorId, DVec3)>) {
        self.wrapped_actors = wrapped.collect();
        self.wrap_shifts = self.wrapped_actors.iter().map(|(_, shift)| *shift).collect();
        self.wrap_shifts.dedup();
    }

    fn wrapped_actors(&self) -> impl Iterator<Item = (&Actor, DAffine3)> {
        self.wrapped_actors
            .iter()
            .filter_map(|(id, shift)| Some((self.actor(*id)?, DAffine3::from_translation(*shift))))
    }

    /// The components that can stop the player, each with its matrix in the world.
    pub(crate) fn shown_solids(&self) -> impl Iterator<Item = (&Component, DAffine3)> {
        let wrapped = self.wrapped_actors().flat_map(|(actor, shift)| {
            let solids = actor.components.iter().filter(|component| component.is_shown() && component.is_solid());
            solids.map(move |component| (component, shift * component.world_matrix()))
        });
        self.shown(&self.solids).map(|component| (component, component.world_matrix())).chain(wrapped)
    }
}

/// What a [`World`] gives to whoever draws it. `blend` runs from 0 at the update before the last to 1 at the last.
#[ext(WorldExt)]
pub impl World {
    /// The actor of the camera that is looked through, and its view.
    fn camera(&self, blend: f64) -> Option<(ActorId, Camera)> {
        let mut cameras =
            self.cameras.iter().filter_map(|&(actor, camera)| Some((actor, self.actor(actor)?.component(camera)?)));
        let (actor, camera) = cameras.rfind(|(_, camera)| camera.is_shown())?;
        let pose = Placement { matrix: camera.matrix_at(blend), ..camera.placement }.pose();
        Some((actor, Camera::new(pose.location, pose.rotation)))
    }

    /// All that there is to draw, with the copies that a world which wraps around has.
    fn placed(&self, blend: f64) -> impl Iterator<Item = Placed> {
        let wrapped = self.wrapped_actors().flat_map(move |(actor, shift)| {
            actor.placed(blend).map(move |placed| Placed { matrix: shift * placed.matrix, ..placed })
        });
        self.actors().flat_map(move |(_, actor)| actor.placed(blend)).chain(wrapped)
    }
}
