//! One end of a shared game, whichever it is.

use std::collections::VecDeque;
use std::net::SocketAddr;

use engine_mirror::Fetching;
use engine_runtime::{Input, Play, PlayerId};
use engine_transport::Invite;
use glam::DVec3;

use crate::error::{Ended, HostingError};
use crate::guest::Guest;
use crate::host::{Host, HostOptions, Request};
use crate::protocol::ToHost;
use crate::review::{Board, ChatLine, Member, NewNote, Note, NoteError, Pointer, SentNote};
use crate::text::{self, LONGEST_CHAT};
use crate::traffic::Traffic;

/// The host's or a guest's end of a shared game. Dropping it ends or leaves the game, and tells the others.
///
/// In each frame, call [`Party::receive`], update the `Play`, and call [`Party::send`]. Time never stops in a shared
/// game.
pub struct Party(End);

enum End {
    Host(Box<Host>),
    Guest(Box<Guest>),
}

impl Party {
    /// Listens on an address, and on no other, for guests who have the invite.
    pub fn host(address: SocketAddr, play: &mut Play, options: HostOptions) -> Result<Self, HostingError> {
        Ok(Self(End::Host(Box::new(Host::open(address, play, options)?))))
    }

    pub(crate) fn of_guest(guest: Guest) -> Self {
        Self(End::Guest(Box::new(guest)))
    }

    pub fn is_host(&self) -> bool {
        matches!(self.0, End::Host(_))
    }

    /// A host's invite. It changes when somebody is removed.
    pub fn invite(&self) -> Option<Invite> {
        match &self.0 {
            End::Host(host) => Some(host.invite()),
            End::Guest(_) => None,
        }
    }

    /// Hands what has arrived to the game. Only a guest's game can end by that.
    pub fn receive(&mut self, play: &mut Play) -> Result<(), Ended> {
        match &mut self.0 {
            End::Host(host) => host.receive(play),
            End::Guest(guest) => guest.receive(play)?,
        }
        Ok(())
    }

    /// Sends what the game has come to. A host's guests also get whatever level it has been given to follow.
    pub fn send(&mut self, play: &mut Play) {
        match &mut self.0 {
            End::Host(host) => host.send(play),
            End::Guest(guest) => guest.send(play),
        }
    }

    /// A whole frame, for a program that has nothing to do between the steps.
    pub fn update(&mut self, play: &mut Play, input: &Input, seconds: f64) -> Result<(), Ended> {
        self.receive(play)?;
        play.update(input, seconds);
        self.send(play);
        Ok(())
    }

    /// Has a host go on with a new game, with the same guests and the same invite.
    pub fn start_again(&mut self, play: &mut Play) {
        if let End::Host(host) = &mut self.0 {
            host.take_over(play);
            host.say(None, "The host has started again");
        }
    }

    /// Has a host drop a guest. The invite is replaced, so that they cannot come back.
    pub fn remove(&mut self, player: PlayerId) {
        if let End::Host(host) = &mut self.0 {
            host.remove(player);
        }
    }

    pub fn members(&self) -> Vec<Member> {
        match &self.0 {
            End::Host(host) => host.board.members(PlayerId::HOST),
            End::Guest(guest) => guest.board.members(guest.id()),
        }
    }

    /// Whether a guest has lost its connection, and is trying to come back.
    pub fn is_reconnecting(&self) -> bool {
        matches!(&self.0, End::Guest(guest) if guest.is_reconnecting())
    }

    /// How far a guest is with the files that are still arriving.
    pub fn fetching(&self) -> Option<Fetching> {
        match &self.0 {
            End::Host(_) => None,
            End::Guest(guest) => guest.fetching(),
        }
    }

    /// Whether players may fly, and go to one another.
    pub fn allows_aids(&self) -> bool {
        match &self.0 {
            End::Host(host) => host.options.allows_aids,
            End::Guest(guest) => guest.connection.welcome.allows_aids,
        }
    }

    pub fn takes_notes(&self) -> bool {
        match &self.0 {
            End::Host(host) => host.options.takes_notes,
            End::Guest(guest) => guest.connection.welcome.takes_notes,
        }
    }

    pub fn say(&mut self, said: &str) {
        match &mut self.0 {
            End::Host(host) => host.say(Some(PlayerId::HOST), said),
            End::Guest(guest) => guest.tell(&ToHost::Say(text::line(said, LONGEST_CHAT))),
        }
    }

    /// The latest lines, the oldest first.
    pub fn chat(&self) -> &VecDeque<ChatLine> {
        &self.board().chat
    }

    pub fn point_at(&mut self, at: DVec3) {
        match &mut self.0 {
            End::Host(host) => host.point(PlayerId::HOST, at.into()),
            End::Guest(guest) => guest.tell(&ToHost::Point(at.into())),
        }
    }

    /// The spots that have been pointed at in the last few seconds.
    pub fn pointers(&self) -> impl Iterator<Item = &Pointer> {
        self.board().pointers()
    }

    /// Takes the own player to another.
    pub fn go_to(&mut self, player: PlayerId) {
        match &mut self.0 {
            End::Host(host) => host.request(Request::GoTo(player)),
            End::Guest(guest) => guest.tell(&ToHost::GoTo(player.number())),
        }
    }

    pub fn leave_note(&mut self, note: NewNote) -> Result<(), NoteError> {
        if !self.takes_notes() {
            return Err(NoteError::NotTaken);
        }
        let note = SentNote::of(note)?;
        match &mut self.0 {
            End::Host(host) => host.request(Request::LeaveNote(note)),
            End::Guest(guest) => guest.send_note(note)?,
        }
        Ok(())
    }

    /// The notes that a host has got since this was last called.
    pub fn take_notes(&mut self) -> Vec<Note> {
        match &mut self.0 {
            End::Host(host) => std::mem::take(&mut host.notes),
            End::Guest(_) => Vec::new(),
        }
    }

    pub fn traffic(&self) -> Traffic {
        match &self.0 {
            End::Host(host) => host.traffic(),
            End::Guest(guest) => guest.traffic(),
        }
    }

    fn board(&self) -> &Board {
        match &self.0 {
            End::Host(host) => &host.board,
            End::Guest(guest) => &guest.board,
        }
    }
}
