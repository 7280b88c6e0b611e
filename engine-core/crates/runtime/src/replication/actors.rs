//! The host's side of the actors that only it can move: patrols, those with a game's own behaviour, and those that a
//! game spawns. Each guest hears of as many changes as its budget allows, the near and the long overdue first.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::Shape;
use engine_map::ZoneId;
use engine_map::project::Collision;
use glam::DVec3;

use super::update::{
    ActorKey, Appearance, ComponentAppearance, ComponentRecipe, MOST_COMPONENTS, MeshRecipe, PackedPose, Recipe,
    SolidShape, Update,
};
use crate::streaming::{Streaming, ZoneActors};
use crate::world::{Actor, ActorId, Component, ComponentKind, World};

/// About how many bytes of changes a guest is sent in each round.
const BUDGET: usize = 450;
/// About how many bytes an actor's place takes, and each of its components.
const BYTES_OF_A_PLACE: usize = 24;
const BYTES_OF_A_COMPONENT: usize = 32;
/// Actors that are nearer than this count as equally near.
const NEAR: f64 = 10.0;

/// Something about an actor, with the round in which it last changed.
struct Dated<T> {
    value: T,
    round: u64,
}

impl<T: PartialEq> Dated<T> {
    fn set(&mut self, value: T, round: u64) {
        if self.value != value {
            *self = Self { value, round };
        }
    }
}

struct Entry {
    zone: Option<ZoneId>,
    pose: Dated<PackedPose>,
    appearance: Dated<Appearance>,
}

/// The actors as they were in the latest round.
#[derive(Default)]
pub struct ActorLog {
    round: u64,
    time: f64,
    entries: BTreeMap<ActorKey, Entry>,
    /// The key and the recipe of each actor that the game has spawned, or `None` if a guest could show nothing of it.
    spawned: HashMap<ActorId, Option<(ActorKey, Recipe)>>,
    spawned_ever: u64,
}

/// The actors that one guest has heard of, each with the round in which it last did.
#[derive(Default)]
pub struct KnownActors(BTreeMap<ActorKey, u64>);

impl ActorLog {
    /// Starts a round.
    pub fn record(&mut self, world: &World, level: &Level, streaming: &Streaming) {
        self.round += 1;
        self.time = world.time();
        self.spawned.retain(|id, _| world.actor(*id).is_some());
        let mut of_engine: HashSet<_> = streaming.zones.values().flat_map(ZoneActors::actors).collect();
        of_engine.extend(world.players().map(|(_, actor)| actor));

        let mut earlier = std::mem::take(&mut self.entries);
        for (id, actor) in world.actors() {
            let (key, recipe) = match actor.object() {
                Some(object) if world.logic.part(object).is_some_and(|part| part.is_moved_by_host()) => {
                    (ActorKey::Object(object.number()), None)
                }
                None if !of_engine.contains(&id) => {
                    let Some((key, recipe)) = self.spawned.entry(id).or_insert_with(|| {
                        self.spawned_ever += 1;
                        Some((ActorKey::Spawned(self.spawned_ever), recipe_of(actor, level, streaming)?))
                    }) else {
                        continue;
                    };
                    (*key, Some(recipe.clone()))
                }
                Some(_) | None => continue,
            };
            let pose = PackedPose::of(&actor.pose);
            let appearance = appearance_of(actor, recipe);
            let round = self.round;
            let entry = match earlier.remove(&key) {
                Some(mut entry) => {
                    entry.pose.set(pose, round);
                    entry.appearance.set(appearance, round);
                    entry
                }
                None => Entry {
                    zone: actor.zone,
                    pose: Dated { value: pose, round },
                    appearance: Dated { value: appearance, round },
                },
            };
            self.entries.insert(key, entry);
        }
    }

    /// What to tell a guest in this round. Their player is at `feet`, and sees the zones that pass `is_in_view`.
    pub fn updates_for(
        &self,
        known: &mut KnownActors,
        feet: DVec3,
        is_in_view: impl Fn(Option<ZoneId>) -> bool,
    ) -> Vec<Update> {
        let is_shown = |key: &ActorKey| self.entries.get(key).is_some_and(|entry| is_in_view(entry.zone));
        let gone = known.0.extract_if(.., |key, _| !is_shown(key));
        let mut updates: Vec<_> = gone.map(|(key, _)| Update::Gone(key)).collect();

        let mut due = Vec::new();
        for (key, entry) in self.entries.iter().filter(|(_, entry)| is_in_view(entry.zone)) {
            let told = known.0.get(key).copied().unwrap_or(0);
            if entry.pose.round.max(entry.appearance.round) > told {
                let urgency = (self.round - told) as f64 / entry.pose.value.location().distance(feet).max(NEAR);
                due.push((urgency, *key, entry, told));
            }
        }
        due.sort_by(|left, right| right.0.total_cmp(&left.0));
        if !due.is_empty() {
            updates.push(Update::ActorsAt(self.time));
        }
        let mut spent = 0;
        for (_, key, entry, told) in due {
            if spent >= BUDGET {
                break;
            }
            if entry.appearance.round > told {
                spent += BYTES_OF_A_COMPONENT * entry.appearance.value.components.len();
                updates.push(Update::Appearance(key, entry.appearance.value.clone()));
            }
            if entry.pose.round > told {
                spent += BYTES_OF_A_PLACE;
                updates.push(Update::Moved(key, entry.pose.value));
            }
            known.0.insert(key, self.round);
        }
        updates
    }
}

fn appearance_of(actor: &Actor, recipe: Option<Recipe>) -> Appearance {
    let of_component = |(_, component): (_, &Component)| ComponentAppearance {
        relative: PackedPose::of(&component.relative),
        scale: component.relative.scale.as_vec3().into(),
        is_hidden: component.hidden,
        clip: component.mesh().and_then(|shape| shape.clip).map(|clip| (clip.index as u32, clip.seconds)),
    };
    let components = actor.components().take(MOST_COMPONENTS).map(of_component).collect();
    Appearance { scale: actor.pose.scale.as_vec3().into(), components, recipe }
}

/// `None` if it has no model that the map declares.
fn recipe_of(actor: &Actor, level: &Level, streaming: &Streaming) -> Option<Recipe> {
    let of_component = |(_, component): (_, &Component)| ComponentRecipe {
        parent: component.parent.map_or(0, |parent| parent.0 as u32),
        mesh: component.mesh().and_then(|shape| mesh_recipe(shape, component.kind(), level, streaming)),
    };
    let components: Vec<_> = actor.components().take(MOST_COMPONENTS).map(of_component).collect();
    let has_model = components.iter().any(|component| component.mesh.is_some());
    has_model.then(|| Recipe { name: actor.name().to_owned(), zone: actor.zone.map(ZoneId::counter), components })
}

/// Appearance for a shape's model among the types of the loaded zones.
fn mesh_recipe(shape: &Shape, kind: ComponentKind, level: &Level, streaming: &Streaming) -> Option<MeshRecipe> {
    let is_its_model =
        |asked: Option<Result<_, _>>| matches!(asked, Some(Ok(model)) if Arc::ptr_eq(&model, &shape.model));
    for zone in streaming.zones.values().map(|zone| &zone.scene.zone) {
        for declaration in zone.declarations() {
            let is_fitted = is_its_model(level.ask_model(declaration, LoadMode::Background));
            if is_fitted || is_its_model(level.assets.ask_model(&declaration.path, LoadMode::Background)) {
                return Some(MeshRecipe {
                    zone: zone.id().counter(),
                    type_name: declaration.name.to_string(),
                    is_plain: !is_fitted,
                    is_skeletal: kind == ComponentKind::SkeletalMesh,
                    solid: match shape.collision {
                        Collision::None => None,
                        Collision::Box => Some(SolidShape::Box),
                        _ => Some(SolidShape::Mesh),
                    },
                });
            }
        }
    }
    None
}
