//! The host's handle.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use engine_base::sync::lock;
use engine_level::Level;
use engine_level::prelude::*;
use engine_transport::Link;

use super::hub::Hub;
use super::sender::InFlight;
use super::{composer, content_server, sender, surveyor};

/// Shares a level and the files that it uses. Dropping it stops that, and leaves the links open.
pub struct Publisher {
    hub: Arc<Hub>,
    /// The level that was last published, and the generation of its assets then.
    published: Mutex<(Level, u64)>,
    guests_ever: AtomicU64,
}

impl Publisher {
    pub fn new(level: &Level) -> Self {
        let hub = Arc::<Hub>::default();
        let published = Mutex::new((level.clone(), level.assets.generation()));
        let first = level.clone();
        hub.spawn("composer", move |hub| composer::run(hub, first));
        hub.spawn("surveyor", surveyor::run);
        Self { hub, published, guests_ever: AtomicU64::new(0) }
    }

    /// Shares another state of the level, or another level. It never blocks, and compares only a few addresses.
    pub fn publish(&self, level: &Level) {
        let generation = level.assets.generation();
        let mut published = lock(&self.published);
        if published.1 != generation || !is_same_state(&published.0, level) {
            *published = (level.clone(), generation);
            self.hub.to_compose.change(|work| work.level.replace(level.clone()));
        }
    }

    /// Keeps the [`Mirror`](crate::Mirror) at the other end of a link in step, until the link closes.
    pub fn serve(&self, link: Link) {
        let guest = self.guests_ever.fetch_add(1, Ordering::Relaxed);
        let in_flight = Arc::<InFlight>::default();
        let sender = {
            let link = link.clone();
            let in_flight = in_flight.clone();
            move |hub: &Hub| sender::run(hub, &link, guest, &in_flight)
        };
        let server = {
            let link = link.clone();
            move |hub: &Hub| content_server::run(hub, &link, &in_flight)
        };
        if !(self.hub.spawn("sender", sender) && self.hub.spawn("content server", server)) {
            link.close("the host cannot share its level with another guest");
        }
    }

    /// What the host should be told since this was last called, such as that a file is not shared.
    pub fn take_warnings(&self) -> Vec<String> {
        self.hub.take_warnings()
    }
}

impl Drop for Publisher {
    fn drop(&mut self) {
        self.hub.stop();
    }
}

/// Whether one is a clone of the other. Nothing that is shared changes in place, so addresses tell.
fn is_same_state(one: &Level, other: &Level) -> bool {
    let head = |level: &Level| level.map.pages_of(None).first().map(Arc::as_ptr);
    std::ptr::eq(one.map.zones(), other.map.zones())
        && head(one) == head(other)
        && one.images.is_same(&other.images)
        && Arc::ptr_eq(&one.project, &other.project)
        && Arc::ptr_eq(&one.assets, &other.assets)
}
