//! A guest's connection to its host, and the steps by which one is made: connecting, being welcomed, and fetching the level.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::ZoneId;
use engine_mirror::{Fetching, Mirror};
use engine_transport::{Closed, ConnectError, Invite, Link, SendError, connect};

use crate::error::{Ended, JoinError};
use crate::protocol::{GAME, ToGuest, ToHost, Welcome, are_in_the_world, encode, protocol};

/// A host answers between two frames, but an editor may be busy with a large map for a while.
const WELCOME_DEADLINE: Duration = Duration::from_secs(60);

/// Who joins, and where they keep what they fetch.
#[derive(Clone)]
pub struct Visitor {
    pub name: String,
    pub cache: Option<PathBuf>,
}

/// A link that tells the host when it is dropped.
pub struct HostLink(pub Link);

impl HostLink {
    /// Never waits.
    pub fn send(&self, channel: usize, message: &impl serde::Serialize) -> Result<(), SendError> {
        self.0.channel(channel).try_send(encode(message))
    }

    pub fn receive(&self) -> Result<Option<ToGuest>, Ended> {
        let message = self.0.channel(GAME).try_receive()?;
        Ok(message.map(|bytes| postcard::from_bytes(&bytes)).transpose()?)
    }
}

impl Drop for HostLink {
    fn drop(&mut self) {
        self.0.leave("the guest has left");
    }
}

pub struct Connection {
    pub link: HostLink,
    pub mirror: Mirror,
    pub welcome: Welcome,
    /// The invite by which this guest comes back.
    pub ticket: Invite,
}

impl Connection {
    /// The host's level, when it first can be played and whenever it has changed.
    pub fn take_level(&self) -> Result<Option<Level>, Ended> {
        // The mirror also fails when the link closes, and the link knows better why.
        self.mirror.take_level().map_err(|error| match self.link.0.closed() {
            Some(closed) if closed != Closed::Here => closed.into(),
            _ => Ended::Level(error),
        })
    }
}

/// A connection in the making.
pub struct Approach {
    invite: Invite,
    visitor: Visitor,
    stage: Option<Stage>,
}

enum Stage {
    Connecting(Receiver<Result<Link, ConnectError>>),
    Greeting(HostLink, Instant),
    Fetching(Box<Connection>),
}

impl Approach {
    pub fn start(invite: Invite, visitor: Visitor) -> Self {
        let (sender, receiver) = mpsc::channel();
        let to = invite.clone();
        // If nobody waits for the link any more, dropping it closes it.
        std::thread::spawn(move || drop(sender.send(connect(&to, &protocol()))));
        Self { invite, visitor, stage: Some(Stage::Connecting(receiver)) }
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
        self.stage = Some(match self.stage.take().ok_or(JoinError::Stopped)? {
            Stage::Connecting(receiver) => match receiver.try_recv() {
                Ok(link) => {
                    let link = HostLink(link?);
                    link.send(GAME, &ToHost::Hello { name: self.visitor.name.clone() }).map_err(|_| Ended::Lost)?;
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

    fn begin_fetching(&self, link: HostLink, welcome: Welcome) -> Result<Connection, Ended> {
        // Only the ticket's secret is taken, so that a host cannot send its guest to another address. The host may not
        // even know the one that it is reached by.
        let ticket = welcome.ticket.parse().and_then(|ticket: Invite| ticket.with_address(self.invite.address()));
        let ticket = ticket.map_err(|error| Ended::Garbled(error.to_string()))?;
        if !are_in_the_world(welcome.at) {
            return Err(Ended::Garbled("the start is nowhere".to_owned()));
        }
        let zone = ZoneId::from_counter(welcome.zone);
        let mirror = Mirror::start(link.0.clone(), self.visitor.cache.clone(), zone, welcome.at.into());
        Ok(Connection { link, mirror, welcome, ticket })
    }
}
