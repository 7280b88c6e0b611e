//! The actors of one loaded zone: one for its ground and scenery, and while it is alive, one for each object of its
//! cast.

use std::collections::{BTreeMap, BTreeSet};

use engine_base::space::Footprint;
use engine_level::prelude::*;
use engine_level::scene::ZoneScene;
use engine_map::{Name, Object, ObjectId};
use glam::Vec3Swizzles;

use super::object_actor::{self, SpawnContext};
use crate::behaviours::TypeBehaviour;
use crate::behaviours::stock::player_start::is_player_start;
use crate::pose::Pose;
use crate::wiring::{Cast, Role};
use crate::world::{Actor, ActorId, Component, ComponentId, ComponentKind};

pub struct ZoneActors {
    /// The zone's scene, with its cast masked.
    pub scene: ZoneScene,
    /// The actor that holds the ground and the scenery.
    scenery_actor: ActorId,
    is_hidden: bool,
    cast: Cast,
    /// The actors of its cast. It is `None` while the zone sleeps, and draws those as scenery.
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
        let level = context.level;
        let has_actors = |name: &Name| match context.behaviours.of_type(level, name) {
            TypeBehaviour::Own(_) => true,
            // A trigger or a relay has nothing to draw or to update.
            TypeBehaviour::Stock(_) => !level.map.is_built_in(&level.project, name),
            TypeBehaviour::None | TypeBehaviour::Unknown => false,
        };
        let cast = Cast::of(&scene.zone, &context.circuit.connections, has_actors);
        Self {
            scene: scene.masked(&cast.mask()),
            scenery_actor: ActorId::default(),
            is_hidden: false,
            cast,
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

    /// The objects that have been given an actor, each with that. A game may have destroyed it since.
    pub fn object_actors(&self) -> impl Iterator<Item = (ObjectId, ActorId)> {
        self.object_actors.iter().flatten().map(|(object, actor)| (*object, *actor))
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

    /// Takes in an edit. With `keeps_actors`, those of objects that it neither touched nor `affected` carry on as they
    /// are.
    pub fn follow_edit(
        mut self,
        context: &mut SpawnContext<'_>,
        scene: ZoneScene,
        keeps_actors: bool,
        affected: &BTreeSet<ObjectId>,
    ) -> Self {
        let mut new = Self::without_actors(context, scene);
        new.is_hidden = self.is_hidden;
        new.object_actors = self.is_alive().then(BTreeMap::new);

        let can_carry_on = keeps_actors && self.scene.zone.centre() == new.scene.zone.centre();
        let after: BTreeMap<_, _> = new.cast().map(|object| (object.id(), object)).collect();
        let mut untouched = Vec::new();
        let mut edited = Vec::new();
        for before in self.cast() {
            let is_same = |after: &Object<'_>| {
                after.text() == before.text() && new.scene.shape_of(after) == self.scene.shape_of(&before)
            };
            if can_carry_on && after.get(&before.id()).is_some_and(is_same) && !affected.contains(&before.id()) {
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
        for id in edited {
            context.start_afresh(id);
        }
        new.respawn_scenery(context);
        new.spawn_objects(context);
        new
    }

    /// Shows what the logic has done to some of its objects. Those that are `spawned` start afresh.
    pub fn follow_logic(
        &mut self,
        context: &mut SpawnContext<'_>,
        changed: &[Object<'_>],
        spawned: &BTreeSet<ObjectId>,
    ) {
        let mut changed = changed.iter().filter(|object| self.cast.has(object)).peekable();
        let Some(actors) = &mut self.object_actors else {
            if changed.peek().is_some() {
                self.respawn_scenery(context);
            }
            return;
        };
        for object in changed {
            let flags = context.world.logic.flags(object.id());
            if (flags.is_gone || spawned.contains(&object.id()) || context.remains.destroyed.contains(&object.id()))
                && let Some(actor) = actors.remove(&object.id())
            {
                context.world.destroy(actor);
            }
            match actors.get(&object.id()) {
                Some(actor) => object_actor::show_state(context.world, *actor, flags),
                None => actors.extend(object_actor::spawn(context, &self.scene, object).map(|own| (object.id(), own))),
            }
        }
    }

    fn cast(&self) -> impl Iterator<Item = Object<'_>> {
        self.cast.objects(&self.scene.zone)
    }

    /// Replaces the actor of the ground and the scenery, since components cannot be added to one that is in the world.
    fn respawn_scenery(&mut self, context: &mut SpawnContext<'_>) {
        let scene = &self.scene;
        let mut terrain = Component::new(ComponentKind::Terrain, scene.ground_batch.iter().cloned().collect());
        terrain.hidden = self.is_hidden;
        let mut builder =
            Actor::builder(scene.zone.title(), terrain).in_zone(scene.zone.id()).at(Pose::at(scene.zone.centre()));
        builder.attach(ComponentId::ROOT, Component::new(ComponentKind::Scenery, scene.scenery().cloned().collect()));
        if !self.is_alive() {
            for component in self.sleeping_cast(context) {
                builder.attach(ComponentId::ROOT, component);
            }
        }
        let old = std::mem::replace(&mut self.scenery_actor, context.world.spawn(builder));
        context.world.destroy(old);
    }

    /// The scenery that stands for its cast while the zone sleeps.
    fn sleeping_cast(&self, context: &SpawnContext<'_>) -> Vec<Component> {
        let mut components = Vec::new();
        let mut as_mapped = Vec::new();
        for object in self.cast() {
            if context.remains.destroyed.contains(&object.id()) || is_player_start(context.level, object.type_name()) {
                continue;
            }
            if object_actor::may_differ_from_map(context, &object) {
                components.extend(object_actor::at_rest(context, &self.scene, &object));
            } else {
                as_mapped.push(object);
            }
        }
        let batches = self.scene.placed_objects(&as_mapped).into_iter().map(|placed| placed.batch).collect();
        components.push(Component::new(ComponentKind::Scenery, batches));
        components
    }

    /// Spawns each object that should have an actor and has none.
    fn spawn_objects(&mut self, context: &mut SpawnContext<'_>) {
        let Some(mut actors) = self.object_actors.take() else { return };
        for object in self.cast() {
            if !actors.contains_key(&object.id())
                && let Some(actor) = object_actor::spawn(context, &self.scene, &object)
            {
                actors.insert(object.id(), actor);
            }
        }
        self.object_actors = Some(actors);
    }

    /// Destroys the actors of its objects. It notes those that the game had destroyed already, and where patrols are.
    fn destroy_objects(&mut self, context: &mut SpawnContext<'_>) {
        let actors = self.object_actors.take().unwrap_or_default();
        for (&object, &actor) in &actors {
            if context.world.is_destroyed(actor) {
                context.remains.destroyed.insert(object);
            } else if context.circuit.part(object).is_some_and(|part| part.role == Role::Patrol) {
                context.remains.poses.extend(context.world.actor(actor).map(|own| (object, own.pose)));
            }
        }
        for actor in actors.into_values() {
            context.world.destroy(actor);
        }
    }
}
