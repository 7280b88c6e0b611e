//! The actors of one loaded zone: one for its ground and scenery, and while it is alive, one for each object that does something.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use engine_base::space::Footprint;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Marks, Mask, ZoneScene};
use engine_map::{Name, Object, ObjectId};
use glam::Vec3Swizzles;

use super::{Actor, ActorId, Behaviours, Component, ComponentId, ComponentKind, Event, Pose, Spawning, World};

/// What the actors of every zone are made with.
pub struct Stage<'a> {
    pub world: &'a mut World,
    pub level: &'a Level,
    pub behaviours: &'a Behaviours,
    /// Objects whose actors were destroyed in play, and that stay gone.
    pub gone: &'a mut HashSet<ObjectId>,
}

pub struct ZoneActors {
    /// With the objects that do something masked.
    pub scene: ZoneScene,
    actor: ActorId,
    is_hidden: bool,
    acting_types: Vec<Name>,
    /// `None` while it sleeps, and those objects are drawn as scenery.
    living: Option<BTreeMap<ObjectId, ActorId>>,
}

impl ZoneActors {
    pub fn new(stage: &mut Stage<'_>, scene: ZoneScene) -> Self {
        Self::made_from(stage, scene, None)
    }

    fn made_from(stage: &mut Stage<'_>, scene: ZoneScene, old: Option<&Self>) -> Self {
        let acts = |name: &&Name| stage.behaviours.of_type(stage.level, name).is_some();
        let acting_types: Vec<_> = scene.zone.object_types().iter().filter(acts).cloned().collect();
        let mask = Mask {
            hidden: Marks { types: acting_types.iter().cloned().collect(), ..Marks::default() },
            isolated: None,
        };
        let scene = scene.masked(&Arc::new(mask));
        let mut zone = Self {
            scene,
            actor: ActorId::default(),
            is_hidden: old.is_some_and(|old| old.is_hidden),
            acting_types,
            living: old.and_then(|old| old.living.as_ref().map(|_| BTreeMap::new())),
        };
        zone.respawn(stage);
        zone
    }

    /// In the world.
    pub fn footprint(&self) -> Option<Footprint> {
        self.scene.ground.as_ref().map(|ground| ground.footprint.moved(self.scene.zone.centre().xz()))
    }

    pub fn is_alive(&self) -> bool {
        self.living.is_some()
    }

    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        std::iter::once(self.actor).chain(self.living.iter().flat_map(|living| living.values().copied()))
    }

    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    pub fn set_hidden(&mut self, stage: &mut Stage<'_>, is_hidden: bool) {
        if std::mem::replace(&mut self.is_hidden, is_hidden) != is_hidden {
            self.respawn(stage);
        }
    }

    pub fn wake(&mut self, stage: &mut Stage<'_>) {
        self.living = Some(BTreeMap::new());
        self.respawn(stage);
        self.populate(stage);
    }

    pub fn sleep(&mut self, stage: &mut Stage<'_>) {
        self.dismiss(stage);
        self.respawn(stage);
    }

    pub fn unload(mut self, stage: &mut Stage<'_>) {
        self.dismiss(stage);
        stage.world.destroy(self.actor);
    }

    /// Takes in an edit. With `keeps_actors`, those of objects that it did not touch carry on as they are.
    pub fn follow(mut self, stage: &mut Stage<'_>, scene: ZoneScene, keeps_actors: bool) -> Self {
        let mut new = Self::made_from(stage, scene, Some(&self));
        let is_in_place = keeps_actors && self.scene.zone.centre() == new.scene.zone.centre();
        let texts: BTreeMap<_, _> =
            new.acting().map(|object| (object.id(), (object.text(), new.scene.shape_of(&object)))).collect();
        let is_same = |object: &Object<'_>| {
            is_in_place && texts.get(&object.id()) == Some(&(object.text(), self.scene.shape_of(object)))
        };
        let (same, edited): (Vec<_>, Vec<_>) = self.acting().partition(is_same);
        let (same, edited): (Vec<_>, Vec<_>) =
            (same.iter().map(Object::id).collect(), edited.iter().map(Object::id).collect());
        if let Some((old, new)) = self.living.as_mut().zip(new.living.as_mut()) {
            new.extend(same.iter().filter_map(|id| old.remove_entry(id)));
        }
        self.unload(stage);
        // What a designer has just changed should be there to see.
        stage.gone.retain(|id| !edited.contains(id));
        new.populate(stage);
        new
    }

    fn acting(&self) -> impl Iterator<Item = Object<'_>> {
        let (zone, types) = (&self.scene.zone, &self.acting_types);
        let pages = (0..zone.pages().len())
            .filter(|page| zone.pages()[*page].content.types.iter().any(|name| types.contains(name)));
        pages
            .flat_map(|page| zone.objects_of_page(page))
            .filter(|object| types.contains(object.type_name()) && !object.is_terrain())
    }

    fn respawn(&mut self, stage: &mut Stage<'_>) {
        let (scene, scenery) = (&self.scene, |batches| Component::new(ComponentKind::Scenery, batches));
        let mut terrain = Component::new(ComponentKind::Terrain, scene.ground_batch.iter().cloned().collect());
        terrain.hidden = self.is_hidden;
        let mut zone = Actor::builder(scene.zone.title(), terrain).at(Pose::at(scene.zone.centre()));
        zone.attach(ComponentId::ROOT, scenery(scene.scenery().cloned().collect()));
        if !self.is_alive() {
            let is_shown = |object: &Object<'_>| {
                !stage.gone.contains(&object.id()) && !super::start::is_start(stage.level, object.type_name())
            };
            let sleeping: Vec<_> = self.acting().filter(is_shown).collect();
            let batches: Vec<Arc<_>> = scene.placed_objects(&sleeping).into_iter().map(|placed| placed.batch).collect();
            zone.attach(ComponentId::ROOT, scenery(batches));
        }
        let actor = stage.world.spawn(zone);
        stage.world.destroy(std::mem::replace(&mut self.actor, actor));
    }

    /// Spawns each object that should have an actor and has none.
    fn populate(&mut self, stage: &mut Stage<'_>) {
        let Some(mut living) = self.living.take() else { return };
        for object in self.acting().filter(|object| !stage.gone.contains(&object.id())) {
            let make = stage
                .behaviours
                .of_type(stage.level, object.type_name())
                .filter(|_| !living.contains_key(&object.id()));
            let Some((make, shape)) = make.and_then(|make| Some((make, self.scene.shape_of(&object)?))) else {
                continue;
            };
            let phase = object.id().phase();
            let (own, spawning) =
                (object.world_transform(), Spawning { object, level: stage.level, warnings: Default::default() });
            let pose = Pose {
                location: own.pos,
                rotation: stage.level.project.rotation_order.rotation(own.rotate),
                scale: own.scale,
            };
            let name = stage.level.project.current_name(object.type_name());
            let actor = make(&spawning, Actor::builder(name.as_str(), Component::of_shape(shape, phase)).at(pose));
            living.insert(object.id(), stage.world.spawn(actor));
            spawning.warnings.into_inner().into_iter().for_each(|warning| stage.world.send(Event::Warning(warning)));
        }
        self.living = Some(living);
    }

    fn dismiss(&mut self, stage: &mut Stage<'_>) {
        let living = self.living.take().unwrap_or_default();
        stage
            .gone
            .extend(living.iter().filter(|(_, actor)| stage.world.is_destroyed(**actor)).map(|(object, _)| *object));
        living.into_values().for_each(|actor| stage.world.destroy(actor));
    }
}
