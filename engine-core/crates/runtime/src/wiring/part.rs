//! One object as the logic sees it.

use engine_map::{Name, ObjectId};
use glam::DVec3;

use super::effect::Destination;
use super::lock::Lock;
use super::machine::{Alarm, Context, Touch};
use super::state::{Flags, State};
use crate::pose::Pose;
use crate::volume::Volume;

/// How far from the player's chest something can be used.
pub const REACH: f64 = 1.8;

/// Whether something at an offset from the player's chest can be got at. `cast` gives how far a ray goes in a
/// direction.
pub fn is_in_sight(offset: DVec3, cast: impl FnOnce(DVec3) -> Option<f64>) -> bool {
    /// A button may be set this deep into a wall.
    const SUNK: f64 = 0.1;
    let (direction, distance) = offset.normalize_and_length();
    distance <= SUNK || cast(direction).is_none_or(|free| free >= distance - SUNK)
}

/// What a stock behaviour does in the logic. It keeps nothing: all that changes is in the [`Context`].
#[expect(unused_variables, reason = "the defaults do nothing, and the names are documentation")]
pub trait Device: Send + Sync {
    /// Play has started, or the object has been spawned.
    fn start(&self, context: &mut Context<'_>) {}

    /// A wire has arrived. The action is in lower case.
    fn act(&self, context: &mut Context<'_>, action: &str, value: Option<&str>) {}

    fn touch(&self, context: &mut Context<'_>, touch: Touch) {}

    /// The player has used it.
    fn operate(&self, context: &mut Context<'_>) {}

    fn wake(&self, context: &mut Context<'_>, alarm: Alarm) {}

    /// The count that its [`Role::Counter`] names has changed.
    fn recount(&self, context: &mut Context<'_>) {}

    /// Where it is when it is so far between off and on.
    fn pose(&self, home: Pose, progress: f64) -> Pose {
        home
    }
}

/// The device of an object that only has what every object has.
struct Plain;

impl Device for Plain {}

/// What the navmesh and the proof need to know of a part, beyond what running its device shows.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Other,
    /// Nothing of it is in the game.
    Absent,
    /// It has a game's own behaviour.
    Own,
    PickUp {
        count: Name,
        worth: f64,
    },
    Trigger,
    Door,
    /// It carries whoever stands on it.
    Mover,
    Hazard,
    Checkpoint,
    Transport(Destination),
    Goal,
    Counter {
        count: Name,
        target: f64,
    },
    /// It walks about, and so is no fixed obstacle.
    Patrol,
}

pub struct Part {
    pub id: ObjectId,
    /// Where the map has it.
    pub home: Pose,
    /// The box around its model there, or its own volume if it has no model.
    pub body: Volume,
    pub role: Role,
    pub initial: Flags,
    /// Where it notices the player, while it is at home.
    pub sensor: Option<Volume>,
    /// What the player is offered, if it can be used.
    pub prompt: Option<String>,
    pub lock: Lock,
    /// The seconds that it takes from off to on, if it moves.
    pub travel_time: Option<f64>,
    /// Whether the map has any of its lights on.
    pub is_lit: bool,
    pub device: Box<dyn Device>,
    /// What is wrong with its properties.
    pub warnings: Vec<String>,
}

impl Part {
    /// A part that does nothing.
    pub fn new(id: ObjectId, home: Pose, body: Volume) -> Self {
        Self {
            id,
            home,
            body,
            role: Role::Other,
            initial: Flags::default(),
            sensor: None,
            prompt: None,
            lock: Lock::default(),
            travel_time: None,
            is_lit: false,
            device: Box::new(Plain),
            warnings: Vec::new(),
        }
    }

    pub fn pose_at(&self, state: &State, time: f64) -> Pose {
        self.travel_time.map_or(self.home, |travel_time| self.device.pose(self.home, state.progress(time, travel_time)))
    }

    /// Where it rests when it is off, or on.
    pub fn pose_at_end(&self, is_on: bool) -> Pose {
        self.device.pose(self.home, f64::from(is_on))
    }

    /// Whether where it is decides where the player can go.
    pub fn has_two_ends(&self) -> bool {
        matches!(self.role, Role::Door | Role::Mover)
    }

    /// Whether its place does not follow from its state, so that a guest must be told where it is.
    pub fn is_moved_by_host(&self) -> bool {
        matches!(self.role, Role::Own | Role::Patrol)
    }

    /// The middle of the top of its box, at one of its ends.
    pub fn deck(&self, is_on: bool) -> DVec3 {
        let top = self.body.centre().with_y(self.body.bounds().max.y);
        top + self.pose_at_end(is_on).location - self.home.location
    }
}
