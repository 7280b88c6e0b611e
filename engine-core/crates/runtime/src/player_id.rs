//! How the players of one game are told apart.

/// Names a player for as long as a game is shared. One who comes back after a lost connection has the same id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(pub(crate) u32);

impl PlayerId {
    /// The host's own player, who is also the only one of a game that is not shared.
    pub const HOST: Self = Self(0);

    /// The id with a [number](PlayerId::number).
    pub const fn from_number(number: u32) -> Self {
        Self(number)
    }

    /// A number that is the same on the host and on every guest, for a game's own messages.
    pub const fn number(self) -> u32 {
        self.0
    }
}
