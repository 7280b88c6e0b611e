//! The host's end of a shared game: it lets guests in, hands what they ask for to the game, and tells them the result.
//!
//! Each guest has a `seat`, and `inbox` reads and answers what they send.

mod inbox;
mod seat;

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use engine_mirror::Publisher;
use engine_runtime::prelude::*;
use engine_runtime::{Event, Play, PlayerId};
use engine_transport::{Closed, Invite, Link, Listener};

use crate::error::HostingError;
use crate::protocol::{Listed, ToGuest, protocol};
use crate::review::{Board, Note, SentNote};
use crate::text::{self, LONGEST_CHAT};
use crate::traffic::Traffic;
use inbox::Fault;
use seat::{History, Seat, Stage};

/// The seconds of game time from one snapshot to the next.
const SNAPSHOT_INTERVAL: f64 = 0.05;
/// How often the list of members is sent although nobody has come or gone, for its round trips.
const LISTING_INTERVAL: Duration = Duration::from_secs(5);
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

pub struct Host {
    pub options: HostOptions,
    pub board: Board,
    pub notes: Vec<Note>,
    seats: BTreeMap<PlayerId, Seat>,
    /// Those who have lost their connection, the longest ago first.
    away: VecDeque<(PlayerId, History)>,
    guests_ever: u32,
    /// What the host's own window has asked for since the last frame.
    requests: Vec<Request>,
    last_snapshot: Option<f64>,
    last_listing: Instant,
    /// The traffic of the links that have ended.
    past_traffic: Traffic,
    publisher: Publisher,
    listener: Listener,
}

/// What needs the game at hand.
pub enum Request {
    GoTo(PlayerId),
    LeaveNote(SentNote),
}

impl Host {
    pub fn open(address: SocketAddr, play: &mut Play, mut options: HostOptions) -> Result<Self, HostingError> {
        options.name = text::name(&options.name);
        let level = play.level_for_guests().map_err(|cause| HostingError::KeptLayers(cause.clone()))?;
        let mut host = Self {
            listener: Listener::bind(address, protocol())?,
            publisher: Publisher::new(level),
            options,
            board: Board::default(),
            notes: Vec::new(),
            seats: BTreeMap::new(),
            away: VecDeque::new(),
            guests_ever: 0,
            requests: Vec::new(),
            last_snapshot: None,
            last_listing: Instant::now(),
            past_traffic: Traffic::default(),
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
        self.publish(play);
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
        self.publish(play);
        for warning in self.publisher.take_warnings() {
            play.world_mut().send(Event::Warning(warning));
        }
        let time = play.world().time();
        if self.last_snapshot.is_none_or(|then| time - then > SNAPSHOT_INTERVAL - Play::STEP / 2.0) {
            self.last_snapshot = Some(time);
            for (id, updates, snapshot) in play.updates_for_guests() {
                if let Some(seat) = self.seats.get_mut(&id) {
                    seat.send_updates(updates, snapshot);
                }
            }
        }
        if self.last_listing.elapsed() > LISTING_INTERVAL {
            self.list_members();
        }
    }

    /// Drops a guest for good. They have the invite, so that is replaced. They may also have the ticket of an earlier
    /// visit, so whoever is away needs the new invite too.
    pub fn remove(&mut self, id: PlayerId) {
        let Some(seat) = self.seats.get(&id) else { return };
        self.listener.renew_invite();
        for holder in self.away.iter().map(|(away, _)| *away).chain([id]) {
            self.listener.revoke(holder.number());
        }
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

    pub fn traffic(&self) -> Traffic {
        self.seats.values().map(|seat| seat.link.stats()).fold(self.past_traffic, Traffic::plus)
    }

    /// A state of the level that has what is only for the editor is held back. The game warns of that.
    fn publish(&self, play: &Play) {
        if let Ok(level) = play.level_for_guests() {
            self.publisher.publish(level);
        }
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
        let history = away.map(|(_, history)| history).unwrap_or_default();
        self.seats.insert(id, Seat::new(link, history));
    }

    fn unseat(&mut self, id: PlayerId, play: &mut Play, may_return: bool) {
        let Some(seat) = self.seats.remove(&id) else { return };
        self.past_traffic = self.past_traffic.plus(seat.link.stats());
        play.dismiss(id, may_return);
        if may_return {
            self.away.push_back((id, seat.history));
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
