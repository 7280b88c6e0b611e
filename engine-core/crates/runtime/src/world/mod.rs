//! The actors of a game in play.
//!
//! A [`World`] owns [`Actor`]s, each of which has a tree of [`Component`]s and some [`Behaviour`]s. An update hands the
//! whole world to each behaviour in turn, and then works out where every component is. The places from the update
//! before are kept too, so that a frame can be drawn between the two.
//!
//! The world also holds its level's [`Logic`], which `wired` runs at the end of each update, and its `players`,
//! with the `views` that keep those in different locations apart.

mod action;
mod actor;
mod actor_id;
mod component;
mod event;
mod log;
mod players;
mod senses;
mod views;
mod ways;
mod wired;

use std::collections::BTreeMap;

use easy_ext::ext;
use engine_assets::LoadMode;
use engine_level::scene::{Camera, Placed};
use engine_map::{Name, ObjectId};
use glam::{DAffine3, DVec3, Vec3Swizzles};
use slotmap::{DefaultKey, SlotMap};

use crate::player_id::PlayerId;
use crate::wiring::Logic;
use component::Placement;
use log::Log;
use views::Views;
use ways::Ways;
use wired::Objects;

pub use action::Action;
pub use actor::{Actor, ActorBuilder, Behaviour};
pub use actor_id::ActorId;
pub use component::{Component, ComponentId, ComponentKind};
pub use event::Event;
pub use log::{Happening, LogEntry};
pub use players::{Authority, LONGEST_SHARED_TEXT, MOST_SHARED_VALUES, Presence};
pub use senses::Senses;
pub use ways::{Corner, Way};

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
    pub(crate) time: f64,
    /// The actor whose behaviour is running.
    acting: Option<ActorId>,
    pub(crate) authority: Authority,
    pub(crate) own_player: PlayerId,
    /// The players, in the order of their ids.
    pub(crate) players: Vec<Presence>,
    pub(crate) names: BTreeMap<PlayerId, String>,
    pub(crate) shared: BTreeMap<String, String>,
    pub(crate) views: Views,
    pub(crate) events: Vec<Event>,
    pub(crate) logic: Logic,
    pub(crate) objects: Objects,
    /// The game time at which a player came to a goal.
    pub(crate) finished_at: Option<f64>,
    pub(crate) ways: Ways,
    pub(crate) log: Log,
    /// The numbers of the zones that a player may soon be sent to.
    pub(crate) expected_zones: Vec<u32>,
}

impl World {
    /// Adds an actor at the start of the next update.
    pub fn spawn(&mut self, mut builder: ActorBuilder) -> ActorId {
        // An update is bound by memory, and no more can be attached.
        builder.0.components.shrink_to_fit();
        builder.0.behaviours.shrink_to_fit();
        if builder.0.zone.is_none() {
            builder.0.zone = self.acting.and_then(|parent| self.actor(parent)?.zone);
        }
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

    /// How much the player has of something, or in a shared game all of them together, by a name in any letter case.
    /// Pick-ups count under their type's name, and a former name of a type means the same count.
    pub fn count(&self, name: &str) -> f64 {
        self.logic.count(&Name::new(name))
    }

    /// Gives the player more of something, or takes some away. On a guest it does nothing.
    pub fn add_to_count(&mut self, name: &str, amount: f64) {
        self.logic.set_count(&Name::new(name), self.count(name) + amount);
    }

    /// Every count that has ever changed, by name. That of a counter which names none has the counter's id as its name.
    pub fn counts(&self) -> impl Iterator<Item = (&str, f64)> {
        self.logic.counts().map(|(name, count)| (name.as_str(), count))
    }

    /// Has a zone's location loaded, for as long as this is called in every update.
    pub fn expect_player_in(&mut self, zone: u32) {
        self.expected_zones.push(zone);
    }

    /// Seconds of game time so far.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Spawns and destroys, runs each behaviour and the wires, then works out each component's place, parents first.
    /// [`Play`](crate::Play) calls this for its own world.
    pub fn update(&mut self, seconds: f64) {
        self.spawn_and_destroy();
        self.expected_zones.clear();
        self.time += seconds;
        self.logic.run_until(self.time);
        for presence in &mut self.players {
            presence.senses.within_reach.clear();
            presence.senses.platform = None;
        }
        let acting: Vec<_> =
            self.actors().filter(|(_, actor)| !actor.behaviours.is_empty()).map(|(id, _)| id).collect();
        for id in acting {
            self.with_behaviours(id, |behaviour, world| behaviour.update(id, world, seconds));
        }
        self.run_logic();
        for actor in self.actors.values_mut().flatten() {
            actor.blend_clips(seconds);
            actor.place_components_if_touched();
        }
    }

    /// Runs something for each behaviour of an actor. They are taken out meanwhile, so that they can have the whole
    /// world.
    fn with_behaviours(&mut self, id: ActorId, mut run: impl FnMut(&mut dyn Behaviour, &mut Self)) {
        let Some(mut behaviours) = self.actor_mut(id).map(|actor| std::mem::take(&mut actor.behaviours)) else {
            return;
        };
        let location = self.views.location_of(self.actor(id).and_then(|actor| actor.zone));
        let usual_view = self.views.current;
        self.views.current = location.unwrap_or(usual_view);
        self.acting = Some(id);
        for behaviour in &mut behaviours {
            run(behaviour.as_mut(), self);
        }
        self.acting = None;
        self.views.current = usual_view;
        if let Some(actor) = self.actor_mut(id) {
            actor.behaviours = behaviours;
        }
    }

    /// Carries out the spawning and destroying that have been asked for.
    pub(crate) fn spawn_and_destroy(&mut self) {
        for (id, mut actor) in self.to_spawn.drain(..) {
            actor.place_components();
            self.objects.actors.extend(actor.object().map(|object| (object, id)));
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
                self.ways.answers.remove(&id);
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
        let view = self.views.current();
        list.iter()
            .filter_map(|&(actor, component)| self.actor(actor).filter(|own| view.has(own.zone))?.component(component))
            .filter(|component| component.is_shown())
    }

    fn wrapped_actors(&self) -> impl Iterator<Item = (&Actor, DAffine3)> {
        let wrapped = self.views.current().wrapped_actors.iter();
        wrapped.filter_map(|(id, shift)| Some((self.actor(*id)?, DAffine3::from_translation(*shift))))
    }

    /// The components that can stop the player, each with its actor's object and its matrix in the world.
    pub(crate) fn shown_solids(&self) -> impl Iterator<Item = (&Component, Option<ObjectId>, DAffine3)> {
        let wrapped = self.wrapped_actors().flat_map(|(actor, shift)| {
            let solids = actor.components.iter().filter(|component| component.is_shown() && component.is_solid());
            solids.map(move |component| (component, actor.object(), shift * component.world_matrix()))
        });
        let view = self.views.current();
        let own = self.solids.iter().filter_map(|&(actor, component)| {
            let actor = self.actor(actor).filter(|actor| view.has(actor.zone))?;
            let component = actor.component(component).filter(|component| component.is_shown())?;
            Some((component, actor.object(), component.world_matrix()))
        });
        own.chain(wrapped)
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
        let view = self.views.current();
        let in_view = self.actors().filter(|(_, actor)| view.has(actor.zone));
        in_view.flat_map(move |(_, actor)| actor.placed(blend)).chain(wrapped)
    }
}
