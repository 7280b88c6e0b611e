//! The actors of one loaded zone: one for its ground and scenery, and while it is alive, one for each object that has a
//! behaviour.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use engine_base::space::Footprint;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Batch, Marks, Mask, ZoneScene};
use engine_map::look::Tint;
use engine_map::{Name, Object, ObjectId};
use glam::Vec3Swizzles;

use crate::behaviours::stock::player_start::is_player_start;
use crate::behaviours::{Behaviours, Spawning};
use crate::world::{Actor, ActorId, Component, ComponentId, ComponentKind, Pose, World};

/// What the actors of every zone are made with.
pub struct SpawnContext<'a> {
    pub world: &'a mut World,
    pub level: &'a Level,
    pub behaviours: &'a Behaviours,
    /// The objects whose actors were destroyed in play. They stay gone when their zone wakes again.
    pub destroyed_objects: &'a mut HashSet<ObjectId>,
}

pub struct ZoneActors {
    /// The zone's scene, with the objects that have a behaviour masked.
    pub scene: ZoneScene,
    /// The actor that holds the ground and the scenery.
    scenery_actor: ActorId,
    is_hidden: bool,
    types_with_behaviour: Vec<Name>,
    /// The actors of the objects that have a behaviour. It is `None` while the zone sleeps, and draws those as scenery.
    object_actors: Option<BTreeMap<ObjectId, ActorId>>,
}

impl ZoneActors {
    /// Spawns a zone that is shown and asleep.
    pub fn new(context: &mut SpawnContext<'_>, scene: ZoneScene) -> Self {
        let mut zone = Self::without_actors(context, scene);
        zone.respawn_scenery(context);
        zone
    }

    fn without_actors(context: &SpawnContext<'_>, scene: ZoneScene) -> Self {
        let has_behaviour = |name: &&Name| context.behaviours.of_type(context.level, name).is_some();
        let types_with_behaviour: Vec<_> = scene.zone.object_types().iter().filter(has_behaviour).cloned().collect();
        let hidden = Marks { types: types_with_behaviour.iter().cloned().collect(), ..Marks::default() };
        Self {
            scene: scene.masked(&Arc::new(Mask { hidden, ..Mask::default() })),
            scenery_actor: ActorId::default(),
            is_hidden: false,
            types_with_behaviour,
            object_actors: None,
        }
    }

    /// Where its ground lies in the world.
    pub fn footprint(&self) -> Option<Footprint> {
        self.scene.ground.as_ref().map(|ground| ground.footprint.moved(self.scene.zone.centre().xz()))
    }

    pub fn is_alive(&self) -> bool {
        self.object_actors.is_some()
    }

    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        let of_objects = self.object_actors.iter().flat_map(BTreeMap::values).copied();
        std::iter::once(self.scenery_actor).chain(of_objects)
    }

    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    pub fn set_hidden(&mut self, context: &mut SpawnContext<'_>, is_hidden: bool) {
        if self.is_hidden != is_hidden {
            self.is_hidden = is_hidden;
            self.respawn_scenery(context);
        }
    }

    pub fn wake(&mut self, context: &mut SpawnContext<'_>) {
        self.object_actors = Some(BTreeMap::new());
        self.respawn_scenery(context);
        self.spawn_objects(context);
    }

    pub fn sleep(&mut self, context: &mut SpawnContext<'_>) {
        self.destroy_objects(context);
        self.respawn_scenery(context);
    }

    pub fn unload(mut self, context: &mut SpawnContext<'_>) {
        self.destroy_objects(context);
        context.world.destroy(self.scenery_actor);
    }

    /// Takes in an edit. With `keeps_actors`, those of objects that it did not touch carry on as they are.
    pub fn follow_edit(mut self, context: &mut SpawnContext<'_>, scene: ZoneScene, keeps_actors: bool) -> Self {
        let mut new = Self::without_actors(context, scene);
        new.is_hidden = self.is_hidden;
        new.object_actors = self.is_alive().then(BTreeMap::new);
        new.respawn_scenery(context);

        let can_carry_on = keeps_actors && self.scene.zone.centre() == new.scene.zone.centre();
        let after: BTreeMap<_, _> = new.objects_with_behaviour().map(|object| (object.id(), object)).collect();
        let mut untouched = Vec::new();
        let mut edited = Vec::new();
        for before in self.objects_with_behaviour() {
            let is_same = |after: &Object<'_>| {
                after.text() == before.text() && new.scene.shape_of(after) == self.scene.shape_of(&before)
            };
            if can_carry_on && after.get(&before.id()).is_some_and(is_same) {
                untouched.push(before.id());
            } else {
                edited.push(before.id());
            }
        }
        if let (Some(old_actors), Some(new_actors)) = (&mut self.object_actors, &mut new.object_actors) {
            new_actors.extend(untouched.iter().filter_map(|id| old_actors.remove_entry(id)));
        }
        self.unload(context);
        // What a designer has just changed should be there to see.
        for id in &edited {
            context.destroyed_objects.remove(id);
        }
        new.spawn_objects(context);
        new
    }

    fn objects_with_behaviour(&self) -> impl Iterator<Item = Object<'_>> {
        let zone = &self.scene.zone;
        let types = &self.types_with_behaviour;
        (0..zone.pages().len())
            .filter(|page| zone.pages()[*page].content.types.iter().any(|name| types.contains(name)))
            .flat_map(|page| zone.objects_of_page(page))
            .filter(|object| types.contains(object.type_name()) && !object.is_terrain())
    }

    /// Replaces the actor of the ground and the scenery, since components cannot be added to one that is in the world.
    fn respawn_scenery(&mut self, context: &mut SpawnContext<'_>) {
        let scene = &self.scene;
        let mut terrain = Component::new(ComponentKind::Terrain, scene.ground_batch.iter().cloned().collect());
        terrain.hidden = self.is_hidden;
        let mut builder = Actor::builder(scene.zone.title(), terrain).at(Pose::at(scene.zone.centre()));
        builder.attach(ComponentId::ROOT, Component::new(ComponentKind::Scenery, scene.scenery().cloned().collect()));
        if !self.is_alive() {
            builder.attach(ComponentId::ROOT, Component::new(ComponentKind::Scenery, self.sleeping_batches(context)));
        }
        let old = std::mem::replace(&mut self.scenery_actor, context.world.spawn(builder));
        context.world.destroy(old);
    }

    /// The objects that have a behaviour, as the scenery that stands for them while the zone sleeps.
    fn sleeping_batches(&self, context: &SpawnContext<'_>) -> Vec<Arc<Batch>> {
        let is_shown = |object: &Object<'_>| {
            !context.destroyed_objects.contains(&object.id()) && !is_player_start(context.level, object.type_name())
        };
        let objects: Vec<_> = self.objects_with_behaviour().filter(is_shown).collect();
        self.scene.placed_objects(&objects).into_iter().map(|placed| placed.batch).collect()
    }

    /// Spawns each object that should have an actor and has none.
    fn spawn_objects(&mut self, context: &mut SpawnContext<'_>) {
        let Some(mut actors) = self.object_actors.take() else { return };
        for object in self.objects_with_behaviour() {
            let id = object.id();
            if !context.destroyed_objects.contains(&id)
                && !actors.contains_key(&id)
                && let Some(actor) = self.spawn_object(context, object)
            {
                actors.insert(id, actor);
            }
        }
        self.object_actors = Some(actors);
    }

    fn spawn_object(&self, context: &mut SpawnContext<'_>, object: Object<'_>) -> Option<ActorId> {
        let level = context.level;
        let make = context.behaviours.of_type(level, object.type_name())?;
        let root =
            Component::of_shape(self.scene.shape_of(&object)?, object.id().phase(), Tint::of(&object, &level.project));
        let transform = object.world_transform();
        let rotation = level.project.rotation_order.rotation(transform.rotate);
        let pose = Pose { location: transform.pos, rotation, scale: transform.scale };
        let name = level.project.current_name(object.type_name());

        let spawning = Spawning::new(object, level);
        let actor = context.world.spawn(make(&spawning, Actor::builder(name.as_str(), root).at(pose)));
        for warning in spawning.into_warnings() {
            context.world.send(warning);
        }
        Some(actor)
    }

    /// Destroys the actors of its objects, and notes those that play had destroyed already.
    fn destroy_objects(&mut self, context: &mut SpawnContext<'_>) {
        let actors = self.object_actors.take().unwrap_or_default();
        let already_destroyed = actors.iter().filter(|(_, actor)| context.world.is_destroyed(**actor));
        context.destroyed_objects.extend(already_destroyed.map(|(object, _)| *object));
        for actor in actors.into_values() {
            context.world.destroy(actor);
        }
    }
}
