//! What the logic asks of the world around it.

use std::sync::Arc;

use engine_map::{Name, ObjectId};
use glam::DVec2;

use super::connections::Connection;
use crate::player_id::PlayerId;

/// The player who set something off, and whom its messages, teleports and hazards are for. What a counter, a timer or a
/// game sets off has none, and is for every player.
pub type Instigator = Option<PlayerId>;

/// Where the player is to be sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    /// To the zone with a number: to an X and Z counted from its centre, or else to where a game would start there.
    InZone(u32, Option<DVec2>),
    /// To where an object is, facing its way.
    AtObject(ObjectId),
}

#[derive(Clone)]
pub enum Effect {
    /// An object's event has happened.
    Happened(ObjectId, Name),
    /// A wire has reached its targets.
    Delivered(Arc<Connection>),
    /// An action has reached an object that has a game's own behaviour.
    OwnAction(ObjectId, Arc<Connection>),
    /// An object is to be drawn differently.
    Changed(ObjectId),
    /// An object is to start afresh.
    Spawned(ObjectId),
    PickedUp {
        count: Name,
        worth: f64,
    },
    Opened(ObjectId),
    Lacks {
        name: String,
        amount: f64,
    },
    Message {
        text: String,
        seconds: f64,
    },
    Warning(String),
    /// A portal or a teleport sends the player somewhere.
    Send(ObjectId, Destination),
    /// The player is to come back here from now on.
    Checkpoint(ObjectId),
    Kill(ObjectId),
    Finish(ObjectId),
}
