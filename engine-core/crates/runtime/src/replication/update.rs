//! The changes to a game that a guest must hear of, in order.

use engine_level::prelude::*;
use engine_map::ObjectId;
use glam::{DQuat, DVec3, DVec4};
use serde::{Deserialize, Serialize};

use super::snapshot::{FASTEST, are_sane};
use crate::player::Gait;
use crate::player_id::PlayerId;
use crate::pose::Pose;
use crate::wiring::State;
use crate::world::{Event, LONGEST_SHARED_TEXT, World};

/// The most components of one actor that are shared.
pub(super) const MOST_COMPONENTS: usize = 64;
const LONGEST_COUNT_NAME: usize = 1024;

/// One change. Where a value is `None`, it is gone, or is as the map has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Update {
    /// All that the guest was told before is void.
    Reset,
    Rules(Rules),
    State(u32, Option<State>),
    Count(String, Option<f64>),
    Shared(String, Option<String>),
    /// Whether the game has destroyed an object's actor.
    Destroyed(u32, bool),
    /// A player's name.
    Player(u32, Option<String>),
    Notice(Notice),
    /// The time at which the actors that follow were so.
    ActorsAt(f64),
    Appearance(ActorKey, Appearance),
    Moved(ActorKey, PackedPose),
    Gone(ActorKey),
}

impl Update {
    pub(crate) fn is_sound(&self) -> bool {
        match self {
            Self::Rules(rules) => are_sane([rules.hours_skipped].into_iter().chain(rules.finished_at)),
            Self::State(_, state) => state.is_none_or(|state| are_sane([state.departure.0, state.departure.1])),
            Self::ActorsAt(time) => are_sane([*time]),
            Self::Appearance(_, appearance) => appearance.is_sound(),
            Self::Moved(_, pose) => pose.is_sound(),
            Self::Count(name, _) => name.len() <= LONGEST_COUNT_NAME,
            Self::Shared(key, value) => [key].into_iter().chain(value).all(|text| text.len() <= LONGEST_SHARED_TEXT),
            Self::Reset | Self::Destroyed(..) | Self::Player(..) | Self::Notice(_) | Self::Gone(_) => true,
        }
    }
}

/// What holds for the whole game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// The speeds of walking and running, and the height of a jump.
    pub(crate) gait: [f64; 3],
    pub(crate) allows_flying: bool,
    pub(crate) hours_skipped: f64,
    pub(crate) finished_at: Option<f64>,
}

impl Rules {
    pub(crate) fn gait(&self) -> Gait {
        let [walking_speed, running_speed, jump_height] =
            self.gait.map(|value| if value.abs() <= FASTEST { value } else { 0.0 });
        Gait { walking_speed, running_speed, jump_height }
    }
}

/// An [`Event`] that a guest's game hears of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    PickedUp(String, f64),
    Took(u32, String, f64),
    Opened(Option<u32>),
    Locked(String, f64),
    EnteredZone(u32),
    Message(String, f64),
    ReachedCheckpoint,
    Died,
    Finished,
    Other(String),
    Joined(u32),
    Left(u32),
    StartedAgain,
}

impl Notice {
    /// `None` for an event that stays on the host.
    pub(crate) fn of(event: Event, world: &World) -> Option<Self> {
        let clipped = |mut text: String| {
            text.truncate(text.floor_char_boundary(LONGEST_SHARED_TEXT));
            text
        };
        Some(match event {
            Event::PickedUp { name, worth } => Self::PickedUp(clipped(name), worth),
            Event::Took { player, name, worth } => Self::Took(player.number(), clipped(name), worth),
            Event::Opened(door) => Self::Opened(world.actor(door).and_then(|own| Some(own.object()?.number()))),
            Event::Locked { name, lacking } => Self::Locked(clipped(name), lacking),
            Event::EnteredZone(number) => Self::EnteredZone(number),
            Event::Message { text, seconds } => Self::Message(clipped(text), seconds),
            Event::ReachedCheckpoint => Self::ReachedCheckpoint,
            Event::Died => Self::Died,
            Event::Finished => Self::Finished,
            Event::Other(text) => Self::Other(clipped(text)),
            Event::Joined(player) => Self::Joined(player.number()),
            Event::Left(player) => Self::Left(player.number()),
            Event::StartedAgain => Self::StartedAgain,
            Event::Warning(_) | Event::Told { .. } => return None,
        })
    }

    pub(crate) fn into_event(self, world: &World) -> Event {
        match self {
            Self::PickedUp(name, worth) => Event::PickedUp { name, worth },
            Self::Took(player, name, worth) => Event::Took { player: PlayerId(player), name, worth },
            Self::Opened(door) => {
                Event::Opened(door.and_then(|door| world.actor_of(ObjectId::from_number(door))).unwrap_or_default())
            }
            Self::Locked(name, lacking) => Event::Locked { name, lacking },
            Self::EnteredZone(number) => Event::EnteredZone(number),
            Self::Message(text, seconds) => Event::Message { text, seconds },
            Self::ReachedCheckpoint => Event::ReachedCheckpoint,
            Self::Died => Event::Died,
            Self::Finished => Event::Finished,
            Self::Other(text) => Event::Other(text),
            Self::Joined(player) => Event::Joined(PlayerId(player)),
            Self::Left(player) => Event::Left(PlayerId(player)),
            Self::StartedAgain => Event::StartedAgain,
        }
    }
}

/// Names an actor at both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ActorKey {
    /// That of an object, which the guest makes from its own copy of the map.
    Object(u32),
    /// One that the host's game has spawned.
    Spawned(u64),
}

/// A location and a rotation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackedPose {
    /// In thousandths of a unit.
    location: [i64; 3],
    rotation: [i16; 4],
}

impl PackedPose {
    pub(super) fn of(pose: &Pose) -> Self {
        Self {
            location: (pose.location * 1e3).round().as_i64vec3().into(),
            rotation: pose.rotation.to_array().map(|part| (part * f64::from(i16::MAX)).round() as i16),
        }
    }

    pub(super) fn location(&self) -> DVec3 {
        DVec3::from(self.location.map(|thousandths| thousandths as f64 / 1e3))
    }

    pub(super) fn unpacked(&self, scale: [f32; 3]) -> Pose {
        let rotation = DQuat::from_vec4(DVec4::from(self.rotation.map(f64::from)).normalize_or(DVec4::W));
        Pose { location: self.location(), rotation, scale: scale.map(f64::from).into() }
    }

    fn is_sound(&self) -> bool {
        are_sane(self.location().to_array())
    }
}

/// All of an actor but its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Appearance {
    pub(super) scale: [f32; 3],
    pub(super) components: Vec<ComponentAppearance>,
    /// How to make it, if it is no object's.
    pub(super) recipe: Option<Recipe>,
}

impl Appearance {
    fn is_sound(&self) -> bool {
        let is_fair_scale = |scale: &[f32; 3]| scale.iter().all(|factor| factor.abs() < 1e6);
        let is_fair = |own: &ComponentAppearance| {
            own.relative.is_sound()
                && is_fair_scale(&own.scale)
                && own.clip.is_none_or(|(_, seconds)| seconds.is_finite())
        };
        is_fair_scale(&self.scale)
            && self.components.len() <= MOST_COMPONENTS
            && self.components.iter().all(is_fair)
            && self.recipe.as_ref().is_none_or(|recipe| recipe.components.len() <= MOST_COMPONENTS)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ComponentAppearance {
    pub relative: PackedPose,
    pub scale: [f32; 3],
    pub is_hidden: bool,
    /// The index of the clip that it plays, and the seconds that one play takes.
    pub clip: Option<(u32, f32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub name: String,
    pub zone: Option<u32>,
    pub components: Vec<ComponentRecipe>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ComponentRecipe {
    pub parent: u32,
    pub mesh: Option<MeshRecipe>,
}

/// A model by a type that the map declares, so that no path is ever taken from the host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MeshRecipe {
    pub zone: u32,
    pub type_name: String,
    /// Whether it is the file's model as it is, without the settings of the type.
    pub is_plain: bool,
    pub is_skeletal: bool,
    pub solid: Option<SolidShape>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum SolidShape {
    Mesh,
    Box,
}
