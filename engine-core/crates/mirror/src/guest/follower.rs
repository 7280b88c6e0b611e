//! Applies the host's revisions, tells the fetcher what to get, and hands out levels.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use engine_base::sync::lock;
use engine_transport::Channel;
use glam::DVec2;

use super::cache::Cache;
use super::fetcher::{Outcome, WantList};
use super::hub::Hub;
use super::replica::Replica;
use crate::error::{MirrorError, within};
use crate::limits::{LARGEST_CHANGES, LARGEST_FRESH, LARGEST_REVISION_MESSAGE, REVISIONS_IN_FLIGHT};
use crate::nearness::NearFirst;
use crate::signal::{IDLE_TICK, Signal};
use crate::wire::{Changes, Content, Place, REVISIONS, Report, Revision, decode, encode, unpack};

/// How often it looks for arrivals while files are on their way.
const BUSY_TICK: Duration = Duration::from_millis(10);
/// How long it waits before it asks again for what the host did not give.
const RETRY_AFTER: Duration = Duration::from_millis(250);
/// How long an edit is held back for new files that it needs near the player, so that it is seldom seen without them.
const LONGEST_HOLD: Duration = Duration::from_millis(500);
/// How far the player goes before the files are put in order again.
const REORDER_DISTANCE: f64 = 32.0;

const DAMAGED: MirrorError = MirrorError::Malformed("a damaged edit");

/// A revision whose chunks are being fetched.
struct Chunked {
    /// Those of its changes, and then those of its fresh bytes.
    chunks: Vec<Content>,
    changes_size: usize,
}

/// How long the next level is held back while the player's surroundings lack some files.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hold {
    None,
    Until(Instant),
    /// As long as it takes, since this is the first.
    ForSurroundings,
}

pub struct Follower<'a> {
    hub: &'a Hub,
    channel: Channel,
    cache: Cache,
    wants: Arc<Signal<Option<WantList>>>,
    outcomes: Receiver<Outcome>,
    replica: Replica,
    has_revision: bool,
    chunked: Option<Chunked>,
    /// The place that the files are in order for.
    place: Place,
    /// When the fetcher's want list is to be worked out again.
    plan_at: Option<Instant>,
    hold: Hold,
}

impl<'a> Follower<'a> {
    pub fn new(
        hub: &'a Hub,
        cache: Cache,
        wants: Arc<Signal<Option<WantList>>>,
        outcomes: Receiver<Outcome>,
    ) -> Result<Self, MirrorError> {
        Ok(Self {
            hub,
            channel: hub.link.channel(REVISIONS),
            replica: Replica::empty(&cache)?,
            cache,
            wants,
            outcomes,
            has_revision: false,
            chunked: None,
            place: hub.place(),
            plan_at: None,
            hold: Hold::ForSurroundings,
        })
    }

    pub fn run(mut self) -> Result<(), MirrorError> {
        self.report(Report::Place(self.place))?;
        while self.hub.is_running() {
            self.take_revisions()?;
            self.take_outcomes();
            self.apply_chunked()?;
            self.follow_place()?;
            if self.plan_at.take_if(|at| *at <= Instant::now()).is_some() {
                let chunks = self.chunked.as_ref().map_or(&[][..], |chunked| &chunked.chunks);
                let wants = self.replica.files.plan(chunks, self.cache.limit)?;
                self.wants.change(|latest| latest.replace(wants));
            }
            self.replica.show()?;
            self.hand_out();
        }
        Ok(())
    }

    /// Waits a moment for a revision, and takes those that have arrived.
    fn take_revisions(&mut self) -> Result<(), MirrorError> {
        let mut timeout = if self.is_complete() { IDLE_TICK } else { BUSY_TICK };
        for _ in 0..REVISIONS_IN_FLIGHT {
            let Some(message) = self.channel.receive_timeout(std::mem::take(&mut timeout))? else { break };
            if self.chunked.is_some() {
                return Err(MirrorError::Malformed("an edit before the last had been fetched"));
            }
            match unpack(&message, LARGEST_REVISION_MESSAGE).and_then(|bytes| decode(&bytes)).ok_or(DAMAGED)? {
                Revision::Inline { changes, fresh } => self.apply(&changes, &fresh)?,
                Revision::Chunked { changes, fresh } => {
                    let changes_size = total_size(&changes);
                    within(changes_size, LARGEST_CHANGES, "bytes that describe one edit")?;
                    within(total_size(&fresh), LARGEST_FRESH, "bytes in one edit")?;
                    self.chunked = Some(Chunked { chunks: [changes, fresh].concat(), changes_size });
                    self.plan_now();
                }
            }
        }
        Ok(())
    }

    fn take_outcomes(&mut self) {
        for outcome in self.outcomes.try_iter() {
            match outcome {
                Outcome::Arrived(content) => self.replica.files.note_arrival(content),
                Outcome::Refused => self.plan_at = self.plan_at.or(Some(Instant::now() + RETRY_AFTER)),
            }
        }
        for content in self.replica.source.take_lost() {
            self.replica.files.note_loss(content);
            self.plan_now();
        }
    }

    /// Applies the revision that is being fetched, if all its chunks are there.
    fn apply_chunked(&mut self) -> Result<(), MirrorError> {
        let has_all = |chunked: &&Chunked| chunked.chunks.iter().all(|chunk| self.replica.files.has(*chunk));
        let Some(chunked) = self.chunked.as_ref().filter(has_all) else { return Ok(()) };
        let mut bytes = Vec::with_capacity(total_size(&chunked.chunks));
        for chunk in &chunked.chunks {
            // The source has it fetched again if it cannot be read.
            let Ok(part) = self.replica.source.read_content(*chunk) else { return Ok(()) };
            bytes.extend(part);
        }
        let (changes, fresh) = bytes.split_at(chunked.changes_size);
        self.chunked = None;
        self.plan_now();
        self.apply(changes, fresh)
    }

    fn apply(&mut self, changes: &[u8], fresh: &[u8]) -> Result<(), MirrorError> {
        let changes: Changes = decode(changes).ok_or(DAMAGED)?;
        if changes.starts_afresh {
            self.replica = Replica::empty(&self.cache)?;
            self.hold = Hold::ForSurroundings;
        }
        if !changes.listings.is_empty() || changes.expected_bytes.is_some() {
            self.plan_now();
        }
        self.replica.apply(changes, fresh)?;
        self.has_revision = true;
        self.report(Report::Applied)
    }

    /// Puts the files in order again if the level uses others, or if the player has moved while some are on their way.
    fn follow_place(&mut self) -> Result<(), MirrorError> {
        let place = self.hub.place();
        let distance = DVec2::from(place.near).distance(self.place.near.into());
        let has_moved = place.zone != self.place.zone || distance > REORDER_DISTANCE;
        if !self.replica.has_new_paths && (!has_moved || self.is_complete()) {
            return Ok(());
        }
        if has_moved {
            self.place = place;
            self.report(Report::Place(place))?;
        }
        // A hold is not renewed, or a stream of edits could keep them all back.
        if self.replica.has_new_paths && self.hold == Hold::None {
            self.hold = Hold::Until(Instant::now() + LONGEST_HOLD);
        }
        self.plan_now();
        self.replica.files.set_order(NearFirst::of(&self.replica.level, place))
    }

    fn hand_out(&mut self) {
        let mut level = None;
        if self.has_revision && self.replica.has_changed && (!self.is_holding() || self.replica.has_surroundings()) {
            self.replica.has_changed = false;
            self.hold = Hold::None;
            level = Some(self.replica.level.clone());
        }
        let mut progress = self.replica.files.progress();
        let done_bytes = progress.done_bytes + self.hub.partial_bytes.load(Ordering::Relaxed);
        progress.done_bytes = done_bytes.min(progress.total_bytes);
        let is_complete = self.is_complete();

        let mut status = lock(&self.hub.status);
        status.progress = progress;
        status.is_complete = is_complete;
        if level.is_some() {
            // The level that was never taken is freed after the lock.
            std::mem::swap(&mut status.level, &mut level);
        }
    }

    fn is_holding(&self) -> bool {
        match self.hold {
            Hold::None => false,
            Hold::Until(end) => Instant::now() < end,
            Hold::ForSurroundings => true,
        }
    }

    fn is_complete(&self) -> bool {
        self.has_revision && self.chunked.is_none() && self.replica.is_complete()
    }

    fn plan_now(&mut self) {
        self.plan_at = Some(Instant::now());
    }

    fn report(&self, report: Report) -> Result<(), MirrorError> {
        self.hub.send(REVISIONS, encode(&report))
    }
}

fn total_size(chunks: &[Content]) -> usize {
    chunks.iter().map(|chunk| usize::try_from(chunk.size).unwrap_or(usize::MAX)).fold(0, usize::saturating_add)
}
