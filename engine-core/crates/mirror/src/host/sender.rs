//! Sends one guest its revisions, as fast as it applies them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use engine_base::sync::lock;
use engine_transport::{Channel, Link};

use super::hub::Hub;
use super::revisions::Prepared;
use super::state::State;
use crate::limits::REVISIONS_IN_FLIGHT;
use crate::signal::IDLE_TICK;
use crate::wire::{REVISIONS, Report, decode};

/// The revisions that a guest has been sent and has not applied, oldest first. It may fetch their chunks.
pub type InFlight = Mutex<VecDeque<Arc<Prepared>>>;

pub fn run(hub: &Hub, link: &Link, guest: u64, in_flight: &InFlight) {
    let mut sender = Sender { hub, link, channel: link.channel(REVISIONS), guest, in_flight, sent: None };
    while !hub.is_stopped() && sender.step().is_some() {}
    lock(&hub.places).remove(&guest);
}

struct Sender<'a> {
    hub: &'a Hub,
    link: &'a Link,
    channel: Channel,
    guest: u64,
    in_flight: &'a InFlight,
    /// The state that the guest has once it has applied all that it was sent.
    sent: Option<Arc<State>>,
}

impl Sender<'_> {
    /// Takes a report or sends a revision, if there is one. `None` once the link is closed.
    fn step(&mut self) -> Option<()> {
        let must_wait = self.must_wait();
        if let Some(report) = self.channel.receive_timeout(if must_wait { IDLE_TICK } else { Duration::ZERO }).ok()? {
            return self.take_report(&report);
        }
        let sent_number = self.sent.as_ref().map(|sent| sent.number);
        let newer = |latest: &mut Option<Arc<State>>| latest.clone().filter(|state| Some(state.number) != sent_number);
        if !must_wait && let Some(state) = self.hub.latest.wait(IDLE_TICK, newer) {
            self.send(state)?;
        }
        Some(())
    }

    /// Nothing follows a revision with chunks until that is applied, so a guest holds the chunks of one at most.
    fn must_wait(&self) -> bool {
        let in_flight = lock(self.in_flight);
        in_flight.len() >= REVISIONS_IN_FLIGHT || in_flight.back().is_some_and(|last| !last.chunks.is_empty())
    }

    fn take_report(&mut self, message: &[u8]) -> Option<()> {
        match decode(message) {
            Some(Report::Applied) if lock(self.in_flight).pop_front().is_some() => {}
            Some(Report::Place(place)) => drop(lock(&self.hub.places).insert(self.guest, place)),
            Some(Report::Applied) | None => {
                self.link.close("the guest's report on its copy of the level makes no sense");
                return None;
            }
        }
        Some(())
    }

    fn send(&mut self, state: Arc<State>) -> Option<()> {
        let prepared = match self.hub.revisions.between(self.sent.as_deref(), &state) {
            Ok(prepared) => prepared,
            Err(warning) => {
                self.link.close(&warning.to_string());
                self.hub.warn(warning);
                return None;
            }
        };
        self.sent = Some(state);
        let Some(message) = prepared.message.clone() else { return Some(()) };
        lock(self.in_flight).push_back(prepared);
        // The limits on a revision keep its message within those of the channel, so only a closed link refuses it.
        self.channel.send(message).ok()
    }
}
