//! One guest as the host has them: their link, how far they have come, and how much they may still ask for.

use std::time::{Duration, Instant};

use engine_runtime::{Snapshot, Update};
use engine_transport::{Link, Rate, SendError};

use crate::protocol::{GAME, NumberedSnapshot, ToGuest, encode};

/// A guest who has not said hello after this long is dropped, so that they hold no place.
pub const GREETING_DEADLINE: Duration = Duration::from_secs(10);
/// Updates are sent in messages of about this many bytes.
const BATCH_BYTES: usize = 32 * 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Greeting(Instant),
    Loading,
    Playing,
}

pub struct Seat {
    pub link: Link,
    pub name: String,
    pub stage: Stage,
    pub rates: Rates,
    pub history: History,
    snapshots_sent: u64,
}

/// What a guest has done so far, also over earlier connections.
#[derive(Clone, Copy, Default)]
pub struct History {
    pub has_played: bool,
    pub notes_taken: u32,
    /// The number of their last note. One that comes again, because its receipt was lost, is not taken twice.
    pub last_note: u32,
}

/// How often a guest may do each thing. What they do beyond that is dropped.
pub struct Rates {
    pub commands: Rate,
    pub chat: Rate,
    pub pointing: Rate,
    pub going: Rate,
}

impl Seat {
    pub fn new(link: Link, history: History) -> Self {
        let now = Instant::now();
        // Clocks differ a little, and a guest who has stalled has some seconds of commands to send at once.
        let commands = Rate::new(62, 240, now);
        let rates =
            Rates { commands, chat: Rate::new(1, 8, now), pointing: Rate::new(2, 6, now), going: Rate::new(1, 3, now) };

        Self { link, name: String::new(), stage: Stage::Greeting(now), rates, history, snapshots_sent: 0 }
    }

    pub fn is_welcomed(&self) -> bool {
        !matches!(self.stage, Stage::Greeting(_))
    }

    /// Never waits. A guest who reads so little that the queue is full is dropped, since they may miss nothing.
    pub fn send(&self, message: &ToGuest) {
        match self.link.channel(GAME).try_send(encode(message)) {
            Ok(()) | Err(SendError::Closed) => {}
            Err(SendError::Full) => self.link.close("the connection is too slow to keep up with the game"),
            Err(error @ SendError::TooLarge) => self.link.close(&format!("the game cannot be sent: {error}")),
        }
    }

    pub fn send_updates(&mut self, updates: Vec<Update>, snapshot: Snapshot) {
        let mut batch = Vec::new();
        let mut bytes = 0;
        for update in updates {
            bytes += encode(&update).len();
            batch.push(update);
            if bytes >= BATCH_BYTES {
                bytes = 0;
                self.send(&ToGuest::Updates(std::mem::take(&mut batch)));
            }
        }
        if !batch.is_empty() {
            self.send(&ToGuest::Updates(batch));
        }
        self.snapshots_sent += 1;
        self.link.send_datagram(encode(&NumberedSnapshot(self.snapshots_sent, snapshot)));
    }
}
