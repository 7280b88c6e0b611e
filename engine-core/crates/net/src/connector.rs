//! Makes a guest's connection: it connects, is welcomed, and fetches the level.
//!
//! The welcome holds a **ticket**, which is that guest's own invite. With one, a link that drops is made again.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::ZoneId;
use engine_mirror::{Fetching, Mirror};
use engine_transport::{ConnectError, Invite, Link, connect};

use crate::connection::{Connection, HostLink};
use crate::error::{Ended, JoinError};
use crate::protocol::{GAME, ToGuest, ToHost, Welcome, are_in_the_world, protocol};
use crate::text;

/// A host answers between two frames, but an editor may be busy with a large map for a while.
const WELCOME_DEADLINE: Duration = Duration::from_secs(60);

/// No new attempt to come back is made this long after a link was lost.
const RECONNECTING_TIME: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct JoinOptions {
    pub name: String,
    /// Where fetched files are kept, if not in the user's cache folder.
    pub cache: Option<PathBuf>,
}

/// A connection in the making.
pub struct Connector {
    invite: Invite,
    /// Whether the invite is this guest's ticket.
    has_ticket: bool,
    /// When the last link was lost, unless the host has welcomed the guest since.
    lost_at: Option<Instant>,
    options: JoinOptions,
    stage: Option<Stage>,
}

enum Stage {
    Connecting(Receiver<Result<Link, ConnectError>>),
    Greeting(HostLink, Instant),
    Fetching(Box<Connection>),
}

impl Stage {
    fn connecting(invite: Invite) -> Self {
        let (sender, receiver) = mpsc::channel();
        // If nobody waits for the link any more, dropping it closes it.
        std::thread::spawn(move || drop(sender.send(connect(&invite, &protocol()))));
        Self::Connecting(receiver)
    }
}

impl Connector {
    pub fn start(invite: Invite, options: JoinOptions) -> Self {
        Self { stage: Some(Stage::connecting(invite.clone())), invite, has_ticket: false, lost_at: None, options }
    }

    /// Starts to replace a connection that has just been lost.
    pub fn after_loss(lost: &Connection, options: JoinOptions) -> Self {
        Self { has_ticket: true, lost_at: Some(Instant::now()), ..Self::start(lost.ticket.clone(), options) }
    }

    /// How much of the level has come, once it is being fetched.
    pub fn fetching(&self) -> Option<Fetching> {
        match &self.stage {
            Some(Stage::Fetching(connection)) => Some(connection.mirror.progress()),
            Some(Stage::Connecting(_) | Stage::Greeting(..)) | None => None,
        }
    }

    /// Goes as far as it can without waiting. At the end, the host has yet to be told that the guest is ready.
    pub fn poll(&mut self) -> Result<Option<(Connection, Level)>, JoinError> {
        match self.advance() {
            Err(error) if self.has_ticket => self.try_again(error).map(|()| None),
            outcome => outcome,
        }
    }

    /// Connects again after a failure that may pass, while there is time for that.
    fn try_again(&mut self, failure: JoinError) -> Result<(), JoinError> {
        let has_time = self.lost_at.get_or_insert_with(Instant::now).elapsed() < RECONNECTING_TIME;
        match failure {
            JoinError::Ended(Ended::Lost)
            | JoinError::Connect(ConnectError::NoAnswer { .. } | ConnectError::Interrupted(_))
                if has_time =>
            {
                self.stage = Some(Stage::connecting(self.invite.clone()));
                Ok(())
            }
            JoinError::Ended(_) => Err(failure),
            // Their advice is about the invite, which has worked before.
            JoinError::Connect(_) | JoinError::Start(_) | JoinError::NoWelcome | JoinError::Stopped => {
                log::info!("coming back failed: {failure}");
                Err(Ended::Lost.into())
            }
        }
    }

    fn advance(&mut self) -> Result<Option<(Connection, Level)>, JoinError> {
        self.stage = Some(match self.stage.take().ok_or(JoinError::Stopped)? {
            Stage::Connecting(receiver) => match receiver.try_recv() {
                Ok(link) => {
                    let link = HostLink(link?);
                    let hello = ToHost::Hello { name: text::name(&self.options.name) };
                    link.send(GAME, &hello).map_err(|_| Ended::Lost)?;
                    Stage::Greeting(link, Instant::now())
                }
                Err(TryRecvError::Empty) => Stage::Connecting(receiver),
                Err(TryRecvError::Disconnected) => return Err(JoinError::Stopped),
            },
            Stage::Greeting(link, since) => match link.receive()? {
                Some(ToGuest::Welcome(welcome)) => Stage::Fetching(Box::new(self.begin_fetching(link, welcome)?)),
                Some(_) => return Err(Ended::Garbled("it did not begin with a welcome".to_owned()).into()),
                None if since.elapsed() > WELCOME_DEADLINE => return Err(JoinError::NoWelcome),
                None => Stage::Greeting(link, since),
            },
            Stage::Fetching(connection) => match connection.take_level()? {
                Some(level) => return Ok(Some((*connection, level))),
                None => Stage::Fetching(connection),
            },
        });
        Ok(None)
    }

    fn begin_fetching(&mut self, link: HostLink, welcome: Welcome) -> Result<Connection, Ended> {
        // Only the ticket's secret is taken, so that a host cannot send its guest to another address. The host may not
        // even know the one that it is reached by.
        let ticket = welcome.ticket.parse().and_then(|ticket: Invite| ticket.with_address(self.invite.address()));
        let ticket = ticket.map_err(|error| Ended::Garbled(error.to_string()))?;
        if !are_in_the_world(welcome.at) {
            return Err(Ended::Garbled("the start is nowhere".to_owned()));
        }
        self.invite = ticket.clone();
        self.has_ticket = true;
        self.lost_at = None;
        let zone = ZoneId::from_counter(welcome.zone);
        let mirror = Mirror::start(link.0.clone(), self.options.cache.clone(), zone, welcome.at.into());
        Ok(Connection { link, mirror, welcome, ticket })
    }
}
