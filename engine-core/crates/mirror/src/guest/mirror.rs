//! The guest's handle.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use engine_base::sync::lock;
use engine_level::prelude::*;
use engine_level::{Level, cache_folder};
use engine_map::ZoneId;
use engine_transport::Link;
use glam::DVec2;

use super::cache::Cache;
use super::fetcher::Fetcher;
use super::follower::Follower;
use super::hub::{Fetching, Hub};
use crate::error::MirrorError;
use crate::limits::CACHE_SIZE;
use crate::signal::Signal;
use crate::wire::Place;

/// The folder in the cache folder that holds what hosts have sent.
const FOLDER: &str = "shared";

/// A copy of the host's level that follows its edits. No method blocks. Dropping it stops its threads, and leaves the
/// link open.
pub struct Mirror(Arc<Hub>);

impl Mirror {
    /// Starts to fetch the level, first what is around a point of a zone, given as X and Z in the world. With no
    /// `cache`, it uses the folder that `MAP_EDITOR_CACHE` names, or else the user's cache folder.
    pub fn start(link: Link, cache: Option<PathBuf>, zone: ZoneId, near: DVec2) -> Self {
        Self::start_within(link, cache, CACHE_SIZE, zone, near)
    }

    /// The same with another limit on the size of the cache, in bytes.
    pub fn start_within(link: Link, cache: Option<PathBuf>, limit: u64, zone: ZoneId, near: DVec2) -> Self {
        let hub = Arc::new(Hub::new(link, place(zone, near)));
        let Some(folder) = cache.or_else(cache_folder) else {
            hub.fail(MirrorError::NoCacheFolder);
            return Self(hub);
        };
        let cache = Cache { folder: folder.join(FOLDER), limit };
        let wants = Arc::new(Signal::default());
        let (outcome_sender, outcomes) = mpsc::channel();
        let fetcher = Fetcher::new(cache.clone(), outcome_sender);
        let fetcher_wants = wants.clone();
        hub.spawn("fetcher", move |hub| fetcher.run(hub, &fetcher_wants));
        hub.spawn("follower", move |hub| Follower::new(hub, cache, wants, outcomes)?.run());
        Self(hub)
    }

    /// Says where the player is now, so that the files around them come first.
    pub fn set_place(&self, zone: ZoneId, near: DVec2) {
        *lock(&self.0.place) = place(zone, near);
    }

    pub fn progress(&self) -> Fetching {
        lock(&self.0.status).progress
    }

    /// Whether any of the level is still to come.
    pub fn is_fetching(&self) -> bool {
        !lock(&self.0.status).is_complete
    }

    /// The latest level, if it has changed since the last was taken. The first comes once the map and all that the
    /// player's surroundings need are there. A file that has not arrived yet gives an error that `is_awaited`.
    pub fn take_level(&self) -> Result<Option<Level>, MirrorError> {
        let level = lock(&self.0.status).level.take();
        match self.0.error.get() {
            Some(error) if level.is_none() => Err(error.clone()),
            Some(_) | None => Ok(level),
        }
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        self.0.stop();
    }
}

fn place(zone: ZoneId, near: DVec2) -> Place {
    Place { zone: zone.counter(), near: near.into() }
}
