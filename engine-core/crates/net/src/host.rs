//! The host's end of a shared game: it lets guests in, hands what they ask for to the game, and tells them the result.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use engine_level::prelude::*;
use engine_mirror::Publisher;
use engine_runtime::prelude::*;
use engine_runtime::{Commands, Event, Play, PlayerId, StartError};
use engine_transport::{Closed, Invite, Link, ListenError, Listener, Stats};

use crate::protocol::{GAME, Listed, NOTES, ToGuest, ToHost, Welcome, protocol};
use crate::review::{Board, Note, NoteError, SentNote};
use crate::seat::{GREETING_DEADLINE, Seat, Stage};
use crate::text::{self, LONGEST_CHAT, LONGEST_NAME};

/// The seconds of game time from one snapshot to the next.
const SNAPSHOT_INTERVAL: f64 = 0.05;
/// How often the list of members is sent although nobody has come or gone, for its round trips.
const LISTING_INTERVAL: Duration = Duration::from_secs(5);
/// The most messages, and the most datagrams, that are read from one guest in a frame.
const MOST_READ_IN_A_FRAME: usize = 64;
const MOST_NOTES_OF_A_GUEST: u32 = 200;
/// While this many notes have not been taken, more wait with their authors.
const MOST_WAITING_NOTES: usize = 64;
/// Only so many of those who have lost their connection can come back to their places.
const MOST_AWAY: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct HostOptions {
    pub name: String,
    /// Whether the host plays too. A server does not.
    pub has_player: bool,
    /// Whether guests may fly, and go to one another.
    pub allows_aids: bool,
    pub takes_notes: bool,
}

/// Why a guest is dropped. They are told in these words.
#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("the host cannot understand this program: {0}")]
    Garbled(#[from] postcard::Error),
    #[error("the host cannot understand this program: its messages are out of order")]
    OutOfOrder,
    #[error("the host has waited too long for a greeting")]
    Silent,
    #[error("the host's level has no place to start: {0}")]
    NoStart(#[from] StartError),
}

pub struct Host {
    pub options: HostOptions,
    pub board: Board,
    pub notes: Vec<Note>,
    seats: BTreeMap<PlayerId, Seat>,
    /// Those who have lost their connection, the longest ago first, each with the notes that they have left.
    away: VecDeque<(PlayerId, u32)>,
    guests_ever: u32,
    /// What the host's own window has asked for since the last frame.
    requests: Vec<Request>,
    last_snapshot: Option<f64>,
    last_listing: Instant,
    /// The traffic of the links that have ended.
    past_traffic: (u64, u64),
    publisher: Publisher,
    listener: Listener,
}

/// What needs the game at hand.
pub enum Request {
    GoTo(PlayerId),
    LeaveNote(SentNote),
}

impl Host {
    pub fn open(address: SocketAddr, play: &mut Play, mut options: HostOptions) -> Result<Self, ListenError> {
        options.name = text::name(&options.name);
        let mut host = Self {
            listener: Listener::bind(address, protocol())?,
            publisher: Publisher::new(play.level()),
            options,
            board: Board::default(),
            notes: Vec::new(),
            seats: BTreeMap::new(),
            away: VecDeque::new(),
            guests_ever: 0,
            requests: Vec::new(),
            last_snapshot: None,
            last_listing: Instant::now(),
            past_traffic: (0, 0),
        };
        host.take_over(play);
        host.list_members();
        Ok(host)
    }

    pub fn invite(&self) -> Invite {
        self.listener.invite()
    }

    /// Makes a game the shared one, with a player for each guest who had one in the last.
    pub fn take_over(&mut self, play: &mut Play) {
        play.open_to_guests(self.options.has_player.then_some(&self.options.name), self.options.allows_aids);
        self.publisher.publish(play.level());
        self.last_snapshot = None;
        for (id, seat) in self.seats.iter().filter(|(_, seat)| seat.stage == Stage::Playing) {
            match play.admit(*id, &seat.name) {
                Ok(()) => play.world_mut().send_to(*id, Event::StartedAgain),
                Err(error) => seat.link.close(&Fault::from(error).to_string()),
            }
        }
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn receive(&mut self, play: &mut Play) {
        for request in std::mem::take(&mut self.requests) {
            match request {
                Request::GoTo(other) => play.bring(PlayerId::HOST, other),
                Request::LeaveNote(note) => self.notes.push(note.signed(self.options.name.clone(), play.zone().id())),
            }
        }
        while let Some(link) = self.listener.accept() {
            self.seat(link, play);
        }
        for id in self.seats.keys().copied().collect::<Vec<_>>() {
            let outcome = self.read(id, play);
            let Some(seat) = self.seats.get(&id) else { continue };
            if let Err(fault) = outcome {
                seat.link.close(&fault.to_string());
            }
            if let Some(why) = seat.link.closed() {
                self.unseat(id, play, why == Closed::Lost);
            }
        }
    }

    pub fn send(&mut self, play: &mut Play) {
        self.publisher.publish(play.level());
        for warning in self.publisher.take_warnings() {
            play.world_mut().send(Event::Warning(warning));
        }
        let time = play.world().time();
        if self.last_snapshot.is_none_or(|then| time - then > SNAPSHOT_INTERVAL - Play::STEP / 2.0) {
            self.last_snapshot = Some(time);
            for (id, updates, snapshot) in play.news_for_guests() {
                if let Some(seat) = self.seats.get_mut(&id) {
                    seat.send_news(updates, snapshot);
                }
            }
        }
        if self.last_listing.elapsed() > LISTING_INTERVAL {
            self.list_members();
        }
    }

    /// Drops a guest for good. They have the invite, so that is replaced.
    pub fn remove(&mut self, id: PlayerId) {
        let Some(seat) = self.seats.get(&id) else { return };
        self.listener.renew_invite();
        self.listener.revoke(id.number());
        seat.link.close("the host has removed you from the game");
    }

    /// Shows a line to everyone. With no player, it is a notice.
    pub fn say(&mut self, player: Option<PlayerId>, said: &str) {
        let text = text::line(said, LONGEST_CHAT);
        if !text.is_empty() {
            self.board.add_chat(player, &text);
            self.tell_all(&ToGuest::Chat { player: player.map(PlayerId::number), text });
        }
    }

    pub fn point(&mut self, player: PlayerId, at: [f64; 3]) {
        self.board.add_pointer(player, at);
        self.tell_all(&ToGuest::Point { player: player.number(), at });
    }

    /// The bytes sent and received.
    pub fn traffic(&self) -> (u64, u64) {
        self.seats.values().map(|seat| seat.link.stats()).fold(self.past_traffic, add_traffic)
    }

    fn tell_all(&self, message: &ToGuest) {
        for seat in self.seats.values().filter(|seat| seat.is_welcomed()) {
            seat.send(message);
        }
    }

    fn seat(&mut self, link: Link, play: &mut Play) {
        let id = PlayerId::from_number(link.ticket_holder().unwrap_or_else(|| {
            self.guests_ever += 1;
            self.guests_ever
        }));
        // A guest may notice that their connection is lost before the host does.
        self.unseat(id, play, true);
        let away = self.away.iter().position(|(own, _)| *own == id).and_then(|index| self.away.remove(index));
        let mut seat = Seat::new(link);
        seat.notes_left = away.map_or(MOST_NOTES_OF_A_GUEST, |(_, notes_left)| notes_left);
        self.seats.insert(id, seat);
    }

    fn unseat(&mut self, id: PlayerId, play: &mut Play, may_return: bool) {
        let Some(seat) = self.seats.remove(&id) else { return };
        self.past_traffic = add_traffic(self.past_traffic, seat.link.stats());
        play.dismiss(id, may_return);
        if may_return {
            self.away.push_back((id, seat.notes_left));
        } else {
            self.listener.revoke(id.number());
        }
        for (forgotten, _) in self.away.drain(..self.away.len().saturating_sub(MOST_AWAY)) {
            self.listener.revoke(forgotten.number());
            play.dismiss(forgotten, false);
        }
        if seat.stage == Stage::Playing {
            self.say(None, &format!("{} has {}", seat.name, if may_return { "lost their connection" } else { "left" }));
        }
        self.list_members();
    }

    /// Takes in what one guest has sent.
    fn read(&mut self, id: PlayerId, play: &mut Play) -> Result<(), Fault> {
        let Some(link) = self.seats.get(&id).map(|seat| seat.link.clone()) else { return Ok(()) };
        // A link that has closed reads as empty here, and is seen to by the caller.
        let next = |channel: usize| link.channel(channel).try_receive().ok().flatten();
        for message in std::iter::from_fn(|| next(GAME)).take(MOST_READ_IN_A_FRAME) {
            self.answer(id, postcard::from_bytes(&message)?, play)?;
        }
        while self.notes.len() < MOST_WAITING_NOTES
            && let Some(message) = next(NOTES)
        {
            self.take_note(id, postcard::from_bytes(&message)?, play)?;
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
                let notice = format!("{} {}", seat.name, if seat.has_returned { "is back" } else { "has joined" });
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

    fn take_note(&mut self, id: PlayerId, note: SentNote, play: &Play) -> Result<(), Fault> {
        let Some(seat) = self.seats.get_mut(&id).filter(|seat| seat.is_welcomed()) else {
            return Err(Fault::OutOfOrder);
        };
        let checked = match seat.notes_left {
            _ if !self.options.takes_notes => Err(NoteError::NotTaken),
            0 => Err(NoteError::TooMany),
            _ => note.checked(),
        };
        match checked {
            Ok(note) => {
                seat.notes_left -= 1;
                self.notes.push(note.signed(seat.name.clone(), play.place_for(id)?.0));
                seat.send(&notice("The host has your note"));
            }
            Err(error) => seat.send(&notice(&format!("Your note was refused: {error}"))),
        }
        Ok(())
    }

    fn list_members(&mut self) {
        let own = Listed { player: 0, name: self.options.name.clone(), is_loading: false, round_trip_ms: None };
        let guests = self.seats.iter().filter(|(_, seat)| seat.is_welcomed()).map(|(id, seat)| Listed {
            player: id.number(),
            name: seat.name.clone(),
            is_loading: seat.stage == Stage::Loading,
            round_trip_ms: Some(seat.link.stats().round_trip.as_millis().try_into().unwrap_or(u16::MAX)),
        });
        self.board.listed = self.options.has_player.then_some(own).into_iter().chain(guests).collect();
        self.last_listing = Instant::now();
        self.tell_all(&ToGuest::Members(self.board.listed.clone()));
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        for seat in self.seats.values() {
            seat.link.close("the host has ended the game");
        }
    }
}

/// A line of chat from the host's program.
fn notice(text: &str) -> ToGuest {
    ToGuest::Chat { player: None, text: text.to_owned() }
}

fn add_traffic((sent, received): (u64, u64), more: Stats) -> (u64, u64) {
    (sent + more.sent, received + more.received)
}
