//! What a guest's threads share with their [`Mirror`](crate::Mirror).

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use engine_base::sync::lock;
use engine_level::Level;
use engine_transport::{Closed, Link};

use crate::error::MirrorError;
use crate::wire::Place;

/// How much of a level has arrived, counting what the cache had. The total can grow while the host finds more files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fetching {
    pub done_bytes: u64,
    pub total_bytes: u64,
}

/// What the follower has to show. It changes as one, so that nothing is said to be fetched before its level can be
/// taken.
#[derive(Default)]
pub struct Status {
    pub level: Option<Level>,
    pub progress: Fetching,
    pub is_complete: bool,
}

pub struct Hub {
    pub link: Link,
    pub place: Mutex<Place>,
    pub status: Mutex<Status>,
    /// The bytes that have arrived of content that is not whole yet.
    pub partial_bytes: AtomicU64,
    pub error: OnceLock<MirrorError>,
    is_dropped: AtomicBool,
}

impl Hub {
    pub fn new(link: Link, place: Place) -> Self {
        Self {
            link,
            place: Mutex::new(place),
            status: Mutex::default(),
            partial_bytes: AtomicU64::new(0),
            error: OnceLock::new(),
            is_dropped: AtomicBool::new(false),
        }
    }

    /// Starts a thread, whose failure stops the others too.
    pub fn spawn(self: &Arc<Self>, name: &str, work: impl FnOnce(&Self) -> Result<(), MirrorError> + Send + 'static) {
        let hub = self.clone();
        let started = std::thread::Builder::new().name(format!("mirror {name}")).spawn(move || {
            if let Err(error) = catch_unwind(AssertUnwindSafe(|| work(&hub))).unwrap_or(Err(MirrorError::Stopped)) {
                hub.fail(error);
            }
        });
        if let Err(cause) = started {
            log::error!("cannot start the {name}: {cause}");
            self.fail(MirrorError::Stopped);
        }
    }

    /// Only the first failure counts.
    pub fn fail(&self, error: MirrorError) {
        self.error.get_or_init(|| error);
    }

    pub fn stop(&self) {
        self.is_dropped.store(true, Ordering::SeqCst);
    }

    pub fn is_running(&self) -> bool {
        !self.is_dropped.load(Ordering::SeqCst) && self.error.get().is_none()
    }

    pub fn place(&self) -> Place {
        *lock(&self.place)
    }

    pub fn send(&self, channel: usize, message: Vec<u8>) -> Result<(), MirrorError> {
        self.link.channel(channel).send(message).map_err(|_| self.link.closed().unwrap_or(Closed::Lost).into())
    }
}
