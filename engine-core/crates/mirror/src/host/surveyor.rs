//! Finds and hashes the files of the level, starting with those near each guest, and keeps the manifest up to date.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use engine_base::sync::lock;
use engine_level::Level;
use engine_level::used::{UsedPath, UsedPaths};

use super::hub::{Hub, ToSurvey};
use super::manifest::{Manifest, Surveys};
use super::survey::{Finder, Hashes, Survey};
use super::warning::Warning;
use crate::limits::LONGEST_PATH;
use crate::nearness::NearFirst;
use crate::signal::IDLE_TICK;
use crate::wire::Place;

/// How long it works before it publishes what it has found.
const SLICE: Duration = Duration::from_millis(50);
/// How long a guest's order holds however its place changes, so that no guest can keep the surveyor sorting.
const ORDER_HOLDS: Duration = Duration::from_secs(1);
/// After looking at every file again, it waits this many times as long as that took before it does so again.
const RECHECK_PAUSE: u32 = 4;

pub fn run(hub: &Hub) {
    let mut surveyor: Option<Surveyor> = None;
    let mut recheck_from = Instant::now();
    while !hub.is_stopped() {
        let is_busy = surveyor.as_ref().is_some_and(|surveyor| !surveyor.pending.is_empty());
        let take = |work: &mut ToSurvey| {
            let should_recheck = Instant::now() >= recheck_from && std::mem::take(&mut work.should_recheck);
            (is_busy || should_recheck || work.level.is_some()).then(|| (work.level.take(), should_recheck))
        };
        let Some((level, should_recheck)) = hub.to_survey.wait(IDLE_TICK, take) else { continue };
        let has_new_level = level.is_some();
        if let Some(level) = level {
            let same_root = surveyor.take().filter(|old| old.level.assets.root() == level.assets.root());
            surveyor = Some(Surveyor::new(hub, level, same_root));
        }
        let Some(surveyor) = &mut surveyor else { continue };
        if should_recheck {
            let start = Instant::now();
            surveyor.recheck();
            recheck_from = Instant::now() + start.elapsed() * RECHECK_PAUSE;
        }
        if has_new_level || !surveyor.pending.is_empty() {
            surveyor.work(hub);
            let manifest = Some(Arc::new(surveyor.manifest()));
            hub.to_compose.change(|work| work.manifest = manifest);
        }
    }
}

/// A path that is still to be surveyed.
struct Pending {
    is_model: bool,
    /// The size of its own file, if that is not counted in the surveys.
    bytes: u64,
}

/// The paths in the order in which one guest needs them.
struct Order {
    place: Place,
    made_at: Instant,
    paths: std::vec::IntoIter<String>,
}

/// The surveyor for one set of paths.
struct Surveyor {
    level: Level,
    finder: Finder,
    hashes: Hashes,
    surveys: Surveys,
    pending: BTreeMap<String, Pending>,
    orders: HashMap<u64, Order>,
}

impl Surveyor {
    /// It takes over what the one before has found of the paths that are still used.
    fn new(hub: &Hub, level: Level, before: Option<Self>) -> Self {
        let (hashes, old_surveys, old_pending) =
            before.map(|before| (before.hashes, before.surveys, before.pending)).unwrap_or_default();
        let finder = Finder::new(level.assets.root());
        let mut used = BTreeMap::<String, bool>::new();
        for UsedPath { written, is_model } in UsedPaths::of(&level).paths {
            if written.len() > LONGEST_PATH {
                hub.warn(Warning::LongPath(written.into()));
            } else {
                *used.entry(written).or_default() |= is_model;
            }
        }
        let mut surveys = Surveys::new();
        let mut pending = BTreeMap::new();
        for (written, is_model) in used {
            let old = old_surveys.get_key_value(written.as_str());
            surveys.extend(old.map(|(path, survey)| (path.clone(), survey.clone())));
            if let Some(old) = old_pending.get(&written) {
                pending.insert(written, Pending { is_model, ..*old });
            } else if old.is_none_or(|(_, survey)| survey.is_model != is_model) {
                let file = finder.find(&written).filter(|file| finder.shared_name(file).is_ok());
                let bytes = file.and_then(|file| file.path.metadata().ok()).map_or(0, |metadata| metadata.len());
                pending.insert(written, Pending { is_model, bytes });
            }
        }
        Self { level, finder, hashes, surveys, pending, orders: HashMap::new() }
    }

    /// Has each path surveyed again whose files are not as they were. Its old entry stays until then.
    fn recheck(&mut self) {
        self.finder = Finder::new(self.level.assets.root());
        for (written, survey) in &self.surveys {
            if !survey.is_current(written, &self.finder) {
                self.pending.entry(written.to_string()).or_insert(Pending { is_model: survey.is_model, bytes: 0 });
                self.orders.clear();
            }
        }
    }

    /// Surveys for one slice of time, for each guest in turn.
    fn work(&mut self, hub: &Hub) {
        self.follow_places(hub);
        let start = Instant::now();
        while start.elapsed() < SLICE {
            let next_of = |order: &mut Order| order.paths.find(|path| self.pending.contains_key(path));
            let mut round: Vec<_> = self.orders.values_mut().filter_map(next_of).collect();
            if round.is_empty() {
                let Some(any) = self.pending.keys().next() else { return };
                round.push(any.clone());
            }
            for written in round {
                let Some(Pending { is_model, .. }) = self.pending.remove(&written) else { continue };
                let survey = Survey::of(&written, is_model, &self.finder, &mut self.hashes);
                for warning in &survey.warnings {
                    hub.warn(warning.clone());
                }
                self.surveys.insert(written.into(), Arc::new(survey));
            }
        }
    }

    fn follow_places(&mut self, hub: &Hub) {
        // Sorting is not worth its time for what will all be done in a moment.
        const FEW: usize = 4;
        let places = lock(&hub.places).clone();
        self.orders.retain(|guest, order| {
            places.get(guest).is_some_and(|place| *place == order.place || order.made_at.elapsed() < ORDER_HOLDS)
        });
        if self.pending.len() > FEW {
            for (guest, place) in places {
                self.orders.entry(guest).or_insert_with(|| Order {
                    place,
                    made_at: Instant::now(),
                    paths: NearFirst::of(&self.level, place).paths.into_iter(),
                });
            }
        }
    }

    fn manifest(&self) -> Manifest {
        let unsurveyed_bytes = self.pending.values().map(|pending| pending.bytes).sum();
        Manifest::new(self.level.assets.root().to_owned(), self.surveys.clone(), unsurveyed_bytes)
    }
}
