//! The guest's side of the actors that only the host can move.

use std::collections::BTreeMap;

use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::Playback;
use engine_map::project::Collision;
use engine_map::{Name, ObjectId, ZoneId};

use super::track::{Blend, Track};
use super::update::{ActorKey, Appearance, MeshRecipe, PackedPose, Recipe, SolidShape};
use crate::pose::Pose;
use crate::streaming::Remains;
use crate::world::{Actor, ActorId, Component, ComponentId, World};

const MOST_ACTORS: usize = 20_000;
/// Something that is further than this from one sample to the next was put there at once.
const LONGEST_GLIDE: f64 = 20.0;

impl Blend for Pose {
    fn blend(&self, later: &Self, share: f64) -> Self {
        if self.location.distance(later.location) > LONGEST_GLIDE {
            return *self;
        }
        let rotation = self.rotation.slerp(later.rotation, share);
        Self { location: self.location.lerp(later.location, share), rotation, ..*self }
    }
}

struct Proxy {
    appearance: Appearance,
    track: Track<Pose>,
    /// The actor that was made from its recipe, with the generation of the assets if a model was lacking then.
    made: Option<(ActorId, Option<u64>)>,
    /// The actor that has been given its latest appearance. An object gets a new one whenever its zone wakes.
    dressed: Option<ActorId>,
}

#[derive(Default)]
pub struct Proxies {
    all: BTreeMap<ActorKey, Proxy>,
    /// The host's time for the places that arrive.
    pub time: f64,
}

impl Proxies {
    pub fn set_appearance(&mut self, key: ActorKey, appearance: Appearance) {
        if let Some(known) = self.all.get_mut(&key) {
            known.appearance = appearance;
            known.dressed = None;
        } else if self.all.len() < MOST_ACTORS {
            self.all.insert(key, Proxy { appearance, track: Track::default(), made: None, dressed: None });
        }
    }

    pub fn set_place(&mut self, key: ActorKey, pose: PackedPose) {
        if let Some(known) = self.all.get_mut(&key) {
            known.track.add(self.time, pose.unpacked([1.0; 3]));
        }
    }

    pub fn remove(&mut self, key: ActorKey, world: &mut World) {
        if let Some((actor, _)) = self.all.remove(&key).and_then(|known| known.made) {
            world.destroy(actor);
        }
    }

    pub fn clear(&mut self, world: &mut World) {
        while let Some(key) = self.all.keys().next().copied() {
            self.remove(key, world);
        }
    }

    /// Has each actor be as it was at some time.
    pub fn show(&mut self, world: &mut World, level: &Level, remains: &mut Remains, time: f64) {
        for (key, proxy) in &mut self.all {
            let Some(pose) = proxy.track.at(time) else { continue };
            let pose = Pose { scale: proxy.appearance.scale.map(f64::from).into(), ..pose };
            let id = match *key {
                ActorKey::Object(number) => {
                    let object = ObjectId::from_number(number);
                    // An edit may have made a patrol stand still, and arrived before the host has said so.
                    if !world.logic.part(object).is_some_and(|part| part.is_moved_by_host()) {
                        continue;
                    }
                    // Its zone may sleep here while it is alive on the host.
                    remains.poses.insert(object, pose);
                    world.actor_of(object)
                }
                ActorKey::Spawned(_) => proxy.made_actor(world, level, pose),
            };
            let is_stale =
                |id: &ActorId| world.actor(*id).is_some_and(|actor| actor.pose != pose || proxy.dressed != Some(*id));
            let Some(id) = id.filter(is_stale) else { continue };
            let Some(actor) = world.actor_mut(id) else { continue };
            if actor.pose.location.distance(pose.location) > LONGEST_GLIDE {
                actor.jump_to(pose);
            }
            actor.pose = pose;
            if proxy.dressed.replace(id) != Some(id) {
                dress(actor, &proxy.appearance);
            }
        }
    }
}

impl Proxy {
    /// The actor of one that the host's game has spawned. It is made again once a model that it lacked may have
    /// arrived.
    fn made_actor(&mut self, world: &mut World, level: &Level, pose: Pose) -> Option<ActorId> {
        let generation = level.assets.generation();
        if let Some((actor, _)) = self.made.take_if(|(_, lacked_in)| lacked_in.is_some_and(|own| own != generation)) {
            world.destroy(actor);
        }
        if self.made.is_none() {
            let (actor, is_whole) = make(self.appearance.recipe.as_ref()?, world, level, pose)?;
            self.made = Some((actor, (!is_whole).then_some(generation)));
            world.spawn_and_destroy();
        }
        self.made.map(|(actor, _)| actor)
    }
}

/// Spawns an actor, and gives it with whether it has all its models.
fn make(recipe: &Recipe, world: &mut World, level: &Level, pose: Pose) -> Option<(ActorId, bool)> {
    let mut is_whole = true;
    let mut components = recipe.components.iter().map(|own| {
        let mesh = own.mesh.as_ref().and_then(|mesh| mesh_of(mesh, level));
        is_whole &= mesh.is_some() == own.mesh.is_some();
        (own.parent as usize, mesh.unwrap_or_else(Component::empty))
    });
    let mut builder = Actor::builder(&recipe.name, components.next()?.1).at(pose);
    for (last, (parent, component)) in components.enumerate() {
        builder.attach(ComponentId(parent.min(last)), component);
    }
    if let Some(zone) = recipe.zone {
        builder = builder.in_zone(ZoneId::from_counter(zone));
    }
    Some((world.spawn(builder), is_whole))
}

fn mesh_of(recipe: &MeshRecipe, level: &Level) -> Option<Component> {
    let declaration = level.map.declaration(ZoneId::from_counter(recipe.zone), &Name::new(&recipe.type_name))?;
    let model = if recipe.is_plain { level.assets.model(&declaration.path) } else { level.model(declaration) };
    let model = model.inspect_err(|error| log::info!("{error}")).ok()?;
    let component =
        if recipe.is_skeletal { Component::skeletal_mesh(model, "") } else { Component::static_mesh(model) };
    Some(component.solid(match recipe.solid {
        Some(SolidShape::Mesh) => Collision::Mesh,
        Some(SolidShape::Box) => Collision::Box,
        None => Collision::None,
    }))
}

fn dress(actor: &mut Actor, appearance: &Appearance) {
    for (index, component) in appearance.components.iter().enumerate() {
        let id = ComponentId(index);
        actor.set_relative(id, component.relative.unpacked(component.scale));
        actor.set_hidden(id, component.is_hidden);
        if let Some((clip, seconds)) = component.clip {
            let wanted = Playback { index: clip as usize, seconds };
            actor.blend_into(id, |old| if wanted.index < old.model.rig.clips.len() { Some(wanted) } else { old.clip });
        }
    }
}
