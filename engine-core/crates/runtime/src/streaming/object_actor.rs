//! The actor of one object, and what stands for that while its zone sleeps.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use engine_assets::LoadMode;
use engine_base::light::Light;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{Batch, Lamp, ZoneScene};
use engine_map::look::Tint;
use engine_map::{Object, ObjectId};
use glam::Vec3;

use crate::behaviours::{Behaviours, Spawning, TypeBehaviour, looks_of};
use crate::pose::Pose;
use crate::wiring::{Circuit, Flags, Part, template_of};
use crate::world::{Actor, ActorId, Authority, Component, ComponentId, ComponentKind, Event, World};

/// What is left of actors once their zones sleep.
#[derive(Default)]
pub struct Remains {
    /// The objects whose actors the game has destroyed. They stay gone.
    pub destroyed: HashSet<ObjectId>,
    /// Where patrols had come to.
    pub poses: HashMap<ObjectId, Pose>,
}

/// What the actors of every zone are made with.
pub struct SpawnContext<'a> {
    pub world: &'a mut World,
    pub level: &'a Level,
    pub circuit: &'a Circuit,
    pub behaviours: &'a Behaviours,
    pub remains: &'a mut Remains,
}

impl SpawnContext<'_> {
    /// Forgets what has become of an object's actor.
    pub fn start_afresh(&mut self, object: ObjectId) {
        // A guest makes actors afresh for causes of its own, as when a model arrives. Its host says what is destroyed.
        if self.world.authority != Authority::Guest {
            self.remains.destroyed.remove(&object);
        }
        self.remains.poses.remove(&object);
        self.world.objects.forget(object);
    }
}

/// Spawns the actor of an object, unless it is gone or has nothing to be an actor for.
pub fn spawn(context: &mut SpawnContext<'_>, scene: &ZoneScene, object: &Object<'_>) -> Option<ActorId> {
    let level = context.level;
    let part = context.circuit.part(object.id())?;
    let state = context.world.logic.state(&part);
    if state.flags.is_gone || context.remains.destroyed.contains(&part.id) {
        return None;
    }
    let like = template_of(level, object).unwrap_or(*object);
    let is_own = || matches!(context.behaviours.of_type(level, like.type_name()), TypeBehaviour::Own(_));
    let root = body(level, scene, object, state.flags).or_else(|| is_own().then(Component::empty))?;
    let name = level.project.current_name(like.type_name());
    let builder = Actor::builder(name.as_str(), root).of_object(part.id).in_zone(scene.zone.id());
    let builder = builder.at(pose_now(context, &part));

    let spawning = Spawning::new(like, level);
    let builder = context.behaviours.finish(&spawning, &part, builder, context.world.authority);
    let actor = context.world.spawn(builder);
    let warnings: BTreeSet<_> = spawning.into_warnings().into_iter().chain(part.warnings.iter().cloned()).collect();
    for warning in warnings {
        context.world.send(Event::Warning(warning));
    }
    Some(actor)
}

/// Hides, shows or lights an actor, as the flags of its object say.
pub fn show_state(world: &mut World, actor: ActorId, flags: Flags) {
    // An actor that has only just been spawned must be in the world to be changed.
    if world.actor(actor).is_none() {
        world.spawn_and_destroy();
    }
    let Some(actor) = world.actor_mut(actor) else { return };
    actor.set_hidden(ComponentId::ROOT, flags.is_hidden);
    if let Some(is_lit) = flags.is_lit {
        actor.switch_lights(is_lit);
    }
}

/// Whether an object may look otherwise than the map has it. This spares reading the part of each coin in a location.
pub fn may_differ_from_map(context: &SpawnContext<'_>, object: &Object<'_>) -> bool {
    let listed = context.level.project.object_type(object.type_name());
    let has_own_start = |name: &str| name.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("Starts"));
    object.properties().iter().any(|own| has_own_start(&own.name))
        || listed.is_some_and(|listed| listed.properties.iter().any(|own| has_own_start(&own.name)))
        || context.circuit.connections.switched().contains(&object.id())
        || context.world.logic.has_changed(object.id())
        || context.remains.poses.contains_key(&object.id())
}

/// An object as scenery of its zone, where it is or is about to be.
pub fn at_rest(context: &SpawnContext<'_>, scene: &ZoneScene, object: &Object<'_>) -> Option<Component> {
    let part = context.circuit.part(object.id())?;
    let flags = Some(context.world.logic.state(&part).flags).filter(Flags::is_there)?;
    let pose = context.remains.poses.get(&part.id).copied().unwrap_or_else(|| part.pose_at_end(flags.is_on));
    Some(body(context.level, scene, object, flags)?.at(Pose { location: pose.location - scene.zone.centre(), ..pose }))
}

fn pose_now(context: &SpawnContext<'_>, part: &Part) -> Pose {
    let by_logic = || part.pose_at(&context.world.logic.state(part), context.world.time());
    context.remains.poses.get(&part.id).copied().unwrap_or_else(by_logic)
}

/// The model or the light of an object, if it has either.
fn body(level: &Level, scene: &ZoneScene, object: &Object<'_>, flags: Flags) -> Option<Component> {
    let mut component = if level.is_lamp(object) {
        let light = Light { position: Vec3::ZERO, direction: Vec3::NEG_Y, ..Light::default().with_those_of(object) };
        Component::new(
            ComponentKind::Empty,
            vec![Arc::new(Batch::of_lamps(vec![Lamp { object: Some(object.id()), light }]))],
        )
    } else {
        let (like, shape) = match scene.shape_of(object) {
            Some(shape) => (*object, Some(shape)),
            None => looks_of(level, *object, LoadMode::Wait),
        };
        Component::of_shape(shape?, object.id().phase(), Tint::of(&like, &level.project))
    };
    component.hidden = flags.is_hidden;
    if let Some(is_lit) = flags.is_lit {
        component.switch_lights(is_lit);
    }
    Some(component)
}
