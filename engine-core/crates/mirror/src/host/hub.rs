//! What the host's threads share.

use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use engine_base::sync::lock;
use engine_level::Level;

use super::manifest::Manifest;
use super::revisions::Revisions;
use super::state::State;
use super::warning::Warning;
use crate::signal::Signal;
use crate::wire::Place;

/// What the composer has not taken in yet. Only the latest of each counts.
#[derive(Default)]
pub struct ToCompose {
    pub level: Option<Level>,
    pub manifest: Option<Arc<Manifest>>,
}

/// What the surveyor has not taken in yet.
#[derive(Default)]
pub struct ToSurvey {
    /// A level that may use other paths than the last.
    pub level: Option<Level>,
    /// Whether files may have changed on disk.
    pub should_recheck: bool,
}

#[derive(Default)]
struct Warnings {
    given: HashSet<Warning>,
    waiting: Vec<String>,
}

#[derive(Default)]
pub struct Hub {
    pub to_compose: Signal<ToCompose>,
    pub to_survey: Signal<ToSurvey>,
    pub latest: Signal<Option<Arc<State>>>,
    pub revisions: Revisions,
    /// Where each guest is, by its number.
    pub places: Mutex<HashMap<u64, Place>>,
    warnings: Mutex<Warnings>,
    is_stopped: AtomicBool,
}

impl Hub {
    /// Starts a thread, and says whether that worked. If it does not, or if the thread panics, the host is warned.
    pub fn spawn(self: &Arc<Self>, name: &'static str, work: impl FnOnce(&Self) + Send + 'static) -> bool {
        let hub = self.clone();
        let started = std::thread::Builder::new().name(format!("mirror {name}")).spawn(move || {
            if catch_unwind(AssertUnwindSafe(|| work(&hub))).is_err() {
                hub.warn(Warning::Failed(format!("its {name} has stopped unexpectedly")));
            }
        });
        started.map_err(|cause| self.warn(Warning::Failed(cause.to_string()))).is_ok()
    }

    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::SeqCst);
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::SeqCst)
    }

    pub fn manifest(&self) -> Option<Arc<Manifest>> {
        self.latest.wait(Duration::ZERO, |latest| Some(latest.as_ref()?.manifest.clone()))
    }

    pub fn ask_for_recheck(&self) {
        self.to_survey.change(|work| work.should_recheck = true);
    }

    /// Warns the host, unless it has had this warning already.
    pub fn warn(&self, warning: Warning) {
        let text = warning.to_string();
        let mut warnings = lock(&self.warnings);
        if warnings.given.insert(warning.identity()) {
            warnings.waiting.push(text);
        }
    }

    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.warnings).waiting)
    }
}
