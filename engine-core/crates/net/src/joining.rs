//! Joining a game: from an invite to a `Play` that is in step with the host's.

use engine_map::ZoneId;
use engine_mirror::Fetching;
use engine_runtime::prelude::*;
use engine_runtime::{Behaviours, Input, Play, PlayerId, Start};
use engine_transport::Invite;

use crate::connector::{Connector, JoinOptions};
use crate::error::JoinError;
use crate::guest::Guest;
use crate::metronome::Metronome;
use crate::party::Party;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JoinProgress {
    Connecting,
    Fetching(Fetching),
}

/// Connects and fetches on other threads. Dropping it gives up.
pub struct Joining {
    connector: Connector,
    options: JoinOptions,
    /// The game, from when it has started until the host has told it how things stand.
    catching_up: Option<(Guest, Play)>,
}

impl Joining {
    pub fn start(invite: Invite, options: JoinOptions) -> Self {
        Self { connector: Connector::start(invite, options.clone()), options, catching_up: None }
    }

    pub fn progress(&self) -> JoinProgress {
        let of_game = self.catching_up.as_ref().map(|(guest, _)| guest.connection.mirror.progress());
        of_game.or(self.connector.fetching()).map_or(JoinProgress::Connecting, JoinProgress::Fetching)
    }

    /// Call this each frame until it gives something. `behaviours` is called in the one in which the game starts.
    pub fn poll(&mut self, behaviours: impl FnOnce() -> Behaviours) -> Option<Result<(Party, Play), JoinError>> {
        self.advance(behaviours).transpose()
    }

    /// Waits until it has joined, for a program with no window.
    pub fn wait(mut self, behaviours: &Behaviours) -> Result<(Party, Play), JoinError> {
        let mut metronome = Metronome::default();
        loop {
            metronome.wait();
            if let Some(outcome) = self.poll(|| behaviours.clone()) {
                return outcome;
            }
        }
    }

    fn advance(&mut self, behaviours: impl FnOnce() -> Behaviours) -> Result<Option<(Party, Play)>, JoinError> {
        if let Some((mut guest, mut play)) = self.catching_up.take() {
            guest.receive(&mut play)?;
            play.update(&Input::default(), Play::STEP);
            if play.has_caught_up() {
                return Ok(Some((Party::of_guest(guest), play)));
            }
            self.catching_up = Some((guest, play));
        } else if let Some((connection, level)) = self.connector.poll()? {
            let welcome = &connection.welcome;
            let mut start = Start::default();
            // An edit may have taken the zone away meanwhile. The host soon says where the player really is.
            start.zone = Some(ZoneId::from_counter(welcome.zone)).filter(|zone| level.map.zone(*zone).is_some());
            start.at = start.zone.map(|_| welcome.at.into());
            let id = PlayerId::from_number(welcome.player);
            let play = Play::start_as_guest(level, start, id, behaviours(), &welcome.behaviours);
            let play = play.map_err(JoinError::Start)?;
            self.catching_up = Some((Guest::new(connection, self.options.clone()), play));
        }
        Ok(None)
    }
}
