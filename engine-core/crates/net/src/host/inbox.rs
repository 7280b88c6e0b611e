//! What a guest sends the host, and what the host does about it.

use std::time::Instant;

use engine_runtime::prelude::*;
use engine_runtime::{Commands, Event, Play, PlayerId, StartError};

use super::Host;
use super::seat::{GREETING_DEADLINE, Stage};
use crate::protocol::{GAME, NOTES, ToGuest, ToHost, Welcome};
use crate::review::{NoteError, SentNote};
use crate::text::{self, LONGEST_NAME};

/// The most messages, and the most datagrams, that are read from one guest in a frame.
const MOST_READ_IN_A_FRAME: usize = 64;
const MOST_NOTES_OF_A_GUEST: u32 = 200;
/// While this many notes have not been taken, more wait with their authors.
const MOST_WAITING_NOTES: usize = 64;

/// Why a guest is dropped. They are told in these words.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("the host cannot understand this program: {0}")]
    Garbled(#[from] postcard::Error),
    #[error("the host cannot understand this program: its messages are out of order")]
    OutOfOrder,
    #[error("the host has waited too long for a greeting")]
    Silent,
    #[error("the host's level has no place to start: {0}")]
    NoStart(#[from] StartError),
}

impl Host {
    /// Takes in what one guest has sent.
    pub(super) fn read(&mut self, id: PlayerId, play: &mut Play) -> Result<(), Fault> {
        let Some(link) = self.seats.get(&id).map(|seat| seat.link.clone()) else { return Ok(()) };
        // A link that has closed reads as empty here, and is seen to by the caller.
        let next = |channel: usize| link.channel(channel).try_receive().ok().flatten();
        for message in std::iter::from_fn(|| next(GAME)).take(MOST_READ_IN_A_FRAME) {
            self.answer(id, postcard::from_bytes(&message)?, play)?;
        }
        while self.notes.len() < MOST_WAITING_NOTES
            && let Some(message) = next(NOTES)
        {
            let (number, note) = postcard::from_bytes(&message)?;
            self.take_note(id, number, note, play)?;
        }
        let Some(seat) = self.seats.get_mut(&id) else { return Ok(()) };
        let now = Instant::now();
        for datagram in std::iter::from_fn(|| link.try_receive_datagram()).take(MOST_READ_IN_A_FRAME) {
            let commands: Commands = postcard::from_bytes(&datagram)?;
            play.take_commands_of(id, &commands, || seat.rates.commands.take(now).is_ok());
        }
        match seat.stage {
            Stage::Greeting(since) if since.elapsed() > GREETING_DEADLINE => Err(Fault::Silent),
            Stage::Greeting(_) | Stage::Loading | Stage::Playing => Ok(()),
        }
    }

    fn answer(&mut self, id: PlayerId, message: ToHost, play: &mut Play) -> Result<(), Fault> {
        let Some(seat) = self.seats.get_mut(&id) else { return Ok(()) };
        let now = Instant::now();
        match (seat.stage, message) {
            (Stage::Greeting(_), ToHost::Hello { name }) => self.welcome(id, &name, play)?,
            (Stage::Loading, ToHost::Ready) => {
                play.admit(id, &seat.name)?;
                seat.stage = Stage::Playing;
                let is_back = std::mem::replace(&mut seat.history.has_played, true);
                let notice = format!("{} {}", seat.name, if is_back { "is back" } else { "has joined" });
                self.list_members();
                self.say(None, &notice);
            }
            (Stage::Playing, ToHost::Say(said)) => match seat.rates.chat.take(now) {
                Ok(()) => self.say(Some(id), &said),
                Err(_) => seat.send(&notice("That was not sent: wait a moment between lines")),
            },
            (Stage::Playing, ToHost::Point(at)) => {
                if seat.rates.pointing.take(now).is_ok() {
                    self.point(id, at);
                }
            }
            (Stage::Playing, ToHost::GoTo(other)) => {
                if self.options.allows_aids && seat.rates.going.take(now).is_ok() {
                    play.bring(id, PlayerId::from_number(other));
                }
            }
            (Stage::Playing, ToHost::Tell(text)) => {
                play.world_mut().send_to(PlayerId::HOST, Event::Told { from: id, text });
            }
            (Stage::Greeting(_) | Stage::Loading | Stage::Playing, _) => return Err(Fault::OutOfOrder),
        }
        Ok(())
    }

    fn welcome(&mut self, id: PlayerId, typed_name: &str, play: &Play) -> Result<(), Fault> {
        let name = self.free_name(&text::name(typed_name));
        let (zone, at) = play.place_for(id)?;
        let Some(seat) = self.seats.get_mut(&id) else { return Ok(()) };
        seat.name = name;
        seat.stage = Stage::Loading;
        seat.send(&ToGuest::Welcome(Welcome {
            player: id.number(),
            ticket: self.listener.ticket(&seat.link, id.number()).to_string(),
            zone: zone.counter(),
            at: at.into(),
            behaviours: play.own_behaviours(),
            allows_aids: self.options.allows_aids,
            takes_notes: self.options.takes_notes,
        }));
        self.publisher.serve(seat.link.clone());
        self.list_members();
        Ok(())
    }

    /// A name that nobody else has, with a number if need be.
    fn free_name(&self, wanted: &str) -> String {
        let is_taken = |name: &str| self.board.listed.iter().any(|own| own.name.to_lowercase() == name.to_lowercase());
        let mut name = wanted.to_owned();
        for number in 2.. {
            if !is_taken(&name) {
                break;
            }
            name = format!("{} {number}", text::line(wanted, LONGEST_NAME - 3));
        }
        name
    }

    fn take_note(&mut self, id: PlayerId, number: u32, note: SentNote, play: &Play) -> Result<(), Fault> {
        let Some(seat) = self.seats.get_mut(&id).filter(|seat| seat.is_welcomed()) else {
            return Err(Fault::OutOfOrder);
        };
        seat.send(&ToGuest::NoteReceipt(number));
        if number <= seat.history.last_note {
            return Ok(());
        }
        seat.history.last_note = number;
        let checked = match seat.history.notes_taken {
            _ if !self.options.takes_notes => Err(NoteError::NotTaken),
            MOST_NOTES_OF_A_GUEST.. => Err(NoteError::TooMany),
            _ => note.checked(),
        };
        match checked {
            Ok(note) => {
                seat.history.notes_taken += 1;
                self.notes.push(note.signed(seat.name.clone(), play.place_for(id)?.0));
                seat.send(&notice("The host has your note"));
            }
            Err(error) => seat.send(&notice(&format!("Your note was refused: {error}"))),
        }
        Ok(())
    }
}

/// A line of chat from the host's program.
fn notice(text: &str) -> ToGuest {
    ToGuest::Chat { player: None, text: text.to_owned() }
}
