//! A host and its guests, over the loopback address.

use std::path::Path;
use std::time::{Duration, Instant};

use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::used::{UsedPath, UsedPaths};
use engine_map::{Draft, EditError, Map, ObjectId, ZoneId};
use engine_mirror::limits::CACHE_SIZE;
use engine_mirror::{CHANNELS, Mirror, MirrorError, Publisher};
use engine_transport::{Limits, Link, Listener, Protocol, connect};
use glam::DVec2;
use tempfile::TempDir;

pub const DEADLINE: Duration = Duration::from_secs(120);

#[track_caller]
pub fn wait_for<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(start.elapsed() < DEADLINE, "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}

pub fn folder() -> TempDir {
    tempfile::tempdir().unwrap()
}

/// A listener that its links need, the host's end of a link, and the guest's.
pub fn linked() -> (Listener, Link, Link) {
    let datagrams = Limits { largest: 0, per_second: 0, queued: 0 };
    let protocol = Protocol { version: "test".into(), channels: CHANNELS.into(), datagrams, most_links: 1 };
    let listener = Listener::bind(([127, 0, 0, 1], 0).into(), protocol.clone()).unwrap();
    let guest = connect(&listener.invite(), &protocol).unwrap();
    let host = wait_for(|| listener.accept());
    (listener, host, guest)
}

pub struct Host {
    pub level: Level,
    pub publisher: Publisher,
    listeners: Vec<Listener>,
}

impl Host {
    pub fn of(level: Level) -> Self {
        Self { publisher: Publisher::new(&level), level, listeners: Vec::new() }
    }

    /// The guest's end of a link that is served.
    pub fn link(&mut self) -> Link {
        let (listener, host, guest) = linked();
        self.listeners.push(listener);
        self.publisher.serve(host);
        guest
    }

    pub fn join(&mut self, cache: &Path) -> Guest {
        Guest::on(self.link(), cache, CACHE_SIZE)
    }

    /// A guest who has the whole level.
    pub fn visit(&mut self, cache: &Path) -> Guest {
        let mut guest = self.join(cache);
        guest.fetch_all();
        guest
    }

    pub fn publish(&self) {
        self.publisher.publish(&self.level);
    }

    pub fn edit(&mut self, edit: impl FnOnce(&mut Draft<'_>) -> Result<(), EditError>) {
        let mut draft = self.level.draft();
        edit(&mut draft).unwrap();
        let (mut patch, _) = draft.finish().unwrap();
        self.level.map.apply(&mut patch);
        self.publish();
    }

    /// Takes in what has changed on disk, as the editor does.
    pub fn refresh(&self) {
        self.level.assets.refresh();
        self.level.assets.look_again();
        self.publish();
    }

    pub fn object(&self, zone: usize, index: usize) -> ObjectId {
        self.level.map.zones()[zone].object(index).unwrap().id()
    }
}

pub struct Guest {
    pub mirror: Mirror,
    pub link: Link,
    latest: Option<Level>,
}

impl Guest {
    pub fn on(link: Link, cache: &Path, limit: u64) -> Self {
        Self::at(link, cache, limit, ZoneId::from_counter(0), DVec2::ZERO)
    }

    pub fn at(link: Link, cache: &Path, limit: u64, zone: ZoneId, near: DVec2) -> Self {
        Self {
            mirror: Mirror::start_within(link.clone(), Some(cache.to_owned()), limit, zone, near),
            link,
            latest: None,
        }
    }

    pub fn level(&self) -> &Level {
        self.latest.as_ref().unwrap()
    }

    /// Waits for a level that passes a test, which may be the one that it has.
    #[track_caller]
    pub fn until(&mut self, mut is_wanted: impl FnMut(&Level) -> bool) -> Level {
        wait_for(|| {
            self.latest = self.mirror.take_level().unwrap().or(self.latest.take());
            self.latest.clone().filter(&mut is_wanted)
        })
    }

    /// Waits until it has the text and the ids of a map.
    #[track_caller]
    pub fn catch_up(&mut self, map: &Map) -> Level {
        self.until(|level| is_replica(&level.map, map))
    }

    #[track_caller]
    pub fn fetch_all(&mut self) -> Level {
        wait_for(|| {
            let is_fetching = self.mirror.is_fetching();
            self.latest = self.mirror.take_level().unwrap().or(self.latest.take());
            (!is_fetching).then(|| self.level().clone())
        })
    }

    #[track_caller]
    pub fn error(&self) -> MirrorError {
        wait_for(|| self.mirror.take_level().err())
    }

    pub fn bytes_received(&self) -> u64 {
        self.link.stats().received
    }
}

/// Whether two maps have the same text, and the same ids for their zones and objects.
pub fn is_replica(one: &Map, other: &Map) -> bool {
    let zone_ids = |map: &Map| map.zones().iter().map(|zone| Some(zone.id())).collect::<Vec<_>>();
    let has_same_pages = |zone: Option<ZoneId>| {
        let [own, others] = [one, other].map(|map| map.pages_of(zone).iter().map(|page| (&page.ids, page.text())));
        own.eq(others)
    };
    zone_ids(one) == zone_ids(other) && zone_ids(one).into_iter().chain([None]).all(has_same_pages)
}

/// Checks that every model and terrain image loads at the guest as it does at the host. Gives how many did load.
#[track_caller]
pub fn assert_same_assets(host: &Level, guest: &Level) -> usize {
    let mut loaded = 0;
    for declaration in host.map.zones().iter().flat_map(|zone| zone.declarations()) {
        let [of_host, of_guest] = [host, guest].map(|level| {
            let model = level.model(declaration).ok()?;
            let slots = model.materials().flat_map(|material| material.slots());
            let images: Vec<_> = slots.map(|slot| slot.image.as_ref().map(|image| image.hash())).collect();
            let clips: Vec<_> = model.rig.clips.iter().map(|clip| clip.name.clone()).collect();
            Some((model.triangle_count(), model.bounds(), images, clips, model.warnings.len()))
        });
        assert_eq!(of_host, of_guest, "{}", declaration.path);
        loaded += usize::from(of_guest.is_some());
    }
    for path in host.map.terrain_images() {
        let [of_host, of_guest] = [host, guest].map(|level| level.image(path, LoadMode::Wait).unwrap().ok());
        assert_eq!(of_host, of_guest, "{path}");
        loaded += usize::from(of_guest.is_some());
    }
    for UsedPath { written, .. } in UsedPaths::of(host).paths {
        assert_eq!(host.assets.locate(&written).is_ok(), guest.assets.locate(&written).is_ok(), "{written}");
    }
    loaded
}
