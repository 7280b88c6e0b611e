//! What a wire tells a game's own behaviour.

use engine_map::ObjectId;

use crate::player_id::PlayerId;

/// The end of a wire. See [`Behaviour::on_action`](crate::Behaviour::on_action).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Action {
    /// Its name, in lower case.
    pub name: String,
    /// What the wire hands over with it.
    pub value: Option<String>,
    /// The object that the wire leads from.
    pub source: ObjectId,
    /// The player who set it off. It is `None` if a counter, a timer or a game did.
    pub player: Option<PlayerId>,
}
