//! A guest's end of a shared game: it hands what the host says to the game, and finds its way back after a drop.

use std::collections::BTreeMap;

use engine_mirror::Fetching;
use engine_runtime::prelude::*;
use engine_runtime::{Play, PlayerId, Update};
use glam::Vec3Swizzles;

use crate::connection::Connection;
use crate::connector::{Connector, JoinOptions};
use crate::error::{Ended, JoinError};
use crate::protocol::{
    GAME, LONGEST_GAME_MESSAGE, Listed, MOST_GUESTS, NOTES, NumberedSnapshot, ToGuest, ToHost, encode,
};
use crate::review::{Board, NoteError, SentNote};
use crate::text::{self, LONGEST_CHAT};
use crate::traffic::Traffic;

/// The most messages, and the most datagrams, that are read in a frame.
const MOST_READ_IN_A_FRAME: usize = 256;

pub struct Guest {
    pub board: Board,
    /// The latest connection, which is closed while another is being made.
    pub connection: Connection,
    reconnecting: Option<Connector>,
    options: JoinOptions,
    latest_snapshot: u64,
    /// The notes that the host has given no receipt for, by their numbers. They are sent again after a drop.
    unconfirmed_notes: BTreeMap<u32, SentNote>,
    notes_ever: u32,
    /// The traffic of the links that have ended.
    past_traffic: Traffic,
}

impl Guest {
    /// Tells the host that the game has started.
    pub fn new(connection: Connection, options: JoinOptions) -> Self {
        let mut guest = Self {
            board: Board::default(),
            connection,
            reconnecting: None,
            options,
            latest_snapshot: 0,
            unconfirmed_notes: BTreeMap::new(),
            notes_ever: 0,
            past_traffic: Traffic::default(),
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

    pub fn traffic(&self) -> Traffic {
        self.past_traffic.plus(self.connection.link.0.stats())
    }

    pub fn receive(&mut self, play: &mut Play) -> Result<(), Ended> {
        if self.is_reconnecting() {
            return self.reconnect(play);
        }
        match self.read(play) {
            Err(Ended::Lost) => {
                self.reconnecting = Some(Connector::after_loss(&self.connection, self.options.clone()));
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
            if text.len() <= LONGEST_GAME_MESSAGE {
                self.tell(&ToHost::Tell(text));
            } else {
                log::warn!("a message for the host is not sent, since it has over {LONGEST_GAME_MESSAGE} bytes");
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

    fn reconnect(&mut self, play: &mut Play) -> Result<(), Ended> {
        let Some(connector) = &mut self.reconnecting else { return Ok(()) };
        let Some((connection, level)) = connector.poll().map_err(|error| self.ending(error))? else { return Ok(()) };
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
        Ok(())
    }

    /// Why the game ends, once coming back has failed.
    fn ending(&self, failure: JoinError) -> Ended {
        if let JoinError::Ended(ended) = failure
            && !matches!(ended, Ended::Lost)
        {
            return ended;
        }
        match self.unconfirmed_notes.values().next() {
            Some(note) => Ended::LostWithNote(text::line(&note.text, LONGEST_CHAT)),
            None => Ended::Lost,
        }
    }
}
