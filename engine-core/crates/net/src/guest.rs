//! A guest's end of a shared game: it hands what the host says to the game, and finds its way back after a drop.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use engine_mirror::Fetching;
use engine_runtime::prelude::*;
use engine_runtime::{Play, PlayerId, Update};
use engine_transport::ConnectError;
use glam::Vec3Swizzles;

use crate::connection::{Approach, Connection, Visitor};
use crate::error::{Ended, JoinError};
use crate::protocol::{GAME, LONGEST_TELLING, Listed, MOST_GUESTS, NOTES, NumberedSnapshot, ToGuest, ToHost, encode};
use crate::review::{Board, NoteError, SentNote};
use crate::text::{self, LONGEST_CHAT};

/// No new attempt to come back is made this long after a connection was lost.
const RECONNECTING_TIME: Duration = Duration::from_secs(20);
/// The most messages, and the most datagrams, that are read in a frame.
const MOST_READ_IN_A_FRAME: usize = 256;

pub struct Guest {
    pub board: Board,
    /// The latest connection, which is closed while another is being made.
    pub connection: Connection,
    reconnecting: Option<(Approach, Instant)>,
    visitor: Visitor,
    latest_snapshot: u64,
    /// The notes that the host has given no receipt for, by their numbers. They are sent again after a drop.
    unconfirmed_notes: BTreeMap<u32, SentNote>,
    notes_ever: u32,
    /// The traffic of the links that have ended.
    past_traffic: (u64, u64),
}

impl Guest {
    /// Tells the host that the game has started.
    pub fn new(connection: Connection, visitor: Visitor) -> Self {
        let mut guest = Self {
            board: Board::default(),
            connection,
            reconnecting: None,
            visitor,
            latest_snapshot: 0,
            unconfirmed_notes: BTreeMap::new(),
            notes_ever: 0,
            past_traffic: (0, 0),
        };
        guest.tell(&ToHost::Ready);
        guest
    }

    pub fn id(&self) -> PlayerId {
        PlayerId::from_number(self.connection.welcome.player)
    }

    pub fn is_reconnecting(&self) -> bool {
        self.reconnecting.is_some()
    }

    pub fn fetching(&self) -> Option<Fetching> {
        let mirror = &self.connection.mirror;
        (mirror.is_fetching() && !self.is_reconnecting()).then(|| mirror.progress())
    }

    /// The bytes sent and received.
    pub fn traffic(&self) -> (u64, u64) {
        let stats = self.connection.link.0.stats();
        (self.past_traffic.0 + stats.sent, self.past_traffic.1 + stats.received)
    }

    pub fn receive(&mut self, play: &mut Play) -> Result<(), Ended> {
        if self.is_reconnecting() {
            return self.reconnect(play).map_err(|ended| match (ended, self.unconfirmed_notes.values().next()) {
                (Ended::Lost, Some(note)) => Ended::LostWithNote(text::line(&note.text, LONGEST_CHAT)),
                (ended, _) => ended,
            });
        }
        match self.read(play) {
            Err(Ended::Lost) => {
                self.reconnecting = Some((self.approach(), Instant::now()));
                Ok(())
            }
            outcome => outcome,
        }
    }

    pub fn send(&mut self, play: &mut Play) {
        self.connection.mirror.set_place(play.zone().id(), play.position().xz());
        while let Some(commands) = play.take_commands() {
            self.connection.link.0.send_datagram(encode(&commands));
        }
        for text in play.take_messages_for_host() {
            if text.len() <= LONGEST_TELLING {
                self.tell(&ToHost::Tell(text));
            } else {
                log::warn!("a message for the host is not sent, since it has over {LONGEST_TELLING} bytes");
            }
        }
    }

    /// Sends a message, or says in the chat that it could not.
    pub fn tell(&mut self, message: &ToHost) {
        if let Err(error) = self.connection.link.send(GAME, message) {
            log::info!("a message for the host is not sent: {error}");
            if matches!(message, ToHost::Say(_)) {
                self.board.add_chat(None, "That was not sent: the host cannot be reached just now");
            }
        }
    }

    pub fn send_note(&mut self, note: SentNote) -> Result<(), NoteError> {
        let number = self.notes_ever + 1;
        self.connection.link.send(NOTES, &(number, &note)).map_err(|_| NoteError::NotSent)?;
        self.notes_ever = number;
        self.unconfirmed_notes.insert(number, note);
        Ok(())
    }

    fn read(&mut self, play: &mut Play) -> Result<(), Ended> {
        // The level comes first, since the rest may be about what is new in it.
        if let Some(level) = self.connection.take_level()? {
            play.follow(&level);
        }
        for _ in 0..MOST_READ_IN_A_FRAME {
            let Some(message) = self.connection.link.receive()? else { break };
            self.take_in(message, play)?;
        }
        for datagram in std::iter::from_fn(|| self.connection.link.0.try_receive_datagram()).take(MOST_READ_IN_A_FRAME)
        {
            let NumberedSnapshot(number, snapshot) = postcard::from_bytes(&datagram)?;
            if number > self.latest_snapshot {
                self.latest_snapshot = number;
                play.apply_snapshot(snapshot);
            }
        }
        Ok(())
    }

    fn take_in(&mut self, message: ToGuest, play: &mut Play) -> Result<(), Ended> {
        match message {
            ToGuest::Welcome(_) => return Err(Ended::Garbled("a second welcome".to_owned())),
            ToGuest::Members(listed) => {
                let cleaned = |own: Listed| Listed { name: text::name(&own.name), ..own };
                self.board.listed = listed.into_iter().take(MOST_GUESTS + 1).map(cleaned).collect();
            }
            ToGuest::Chat { player, text } => self.board.add_chat(player.map(PlayerId::from_number), &text),
            ToGuest::Point { player, at } => self.board.add_pointer(PlayerId::from_number(player), at),
            ToGuest::NoteReceipt(number) => drop(self.unconfirmed_notes.remove(&number)),
            ToGuest::Updates(updates) => {
                for mut update in updates {
                    if let Update::Player(_, Some(name)) = &mut update {
                        *name = text::name(name);
                    }
                    play.apply_update(update);
                }
            }
        }
        Ok(())
    }

    fn approach(&self) -> Approach {
        Approach::start(self.connection.ticket.clone(), self.visitor.clone())
    }

    fn reconnect(&mut self, play: &mut Play) -> Result<(), Ended> {
        let Some((approach, since)) = &mut self.reconnecting else { return Ok(()) };
        let since = *since;
        match approach.poll() {
            Ok(None) => {}
            Ok(Some((connection, level))) => {
                self.past_traffic = self.traffic();
                self.connection = connection;
                self.reconnecting = None;
                self.latest_snapshot = 0;
                play.follow(&level);
                self.tell(&ToHost::Ready);
                for numbered in &self.unconfirmed_notes {
                    if let Err(error) = self.connection.link.send(NOTES, &numbered) {
                        self.board.add_chat(None, &format!("A note of yours was not sent: {error}"));
                    }
                }
            }
            Err(
                JoinError::Ended(Ended::Lost)
                | JoinError::Connect(ConnectError::NoAnswer { .. } | ConnectError::Interrupted(_)),
            ) if since.elapsed() < RECONNECTING_TIME => {
                self.reconnecting = Some((self.approach(), since));
            }
            Err(JoinError::Ended(ended)) => return Err(ended),
            Err(error) => {
                log::info!("coming back failed: {error}");
                return Err(Ended::Lost);
            }
        }
        Ok(())
    }
}
