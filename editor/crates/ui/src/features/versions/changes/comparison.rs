//! The differences from another version of the map, which are found again whenever the document changes.

use anyhow::Result;
use editor_session::Session;
use editor_session::document::{ChangeStamp, Document};
use editor_session::task::{Task, TaskHandle};
use editor_versioning::baseline::Baseline;
use editor_versioning::compare::{Difference, Differences, Subject, Verb};
use eframe::egui::Color32;
use engine_assets::LoadMode;
use engine_base::progress;

use crate::features::versions::markers::{Marker, Markers};
use crate::theme;

/// The differences as of one state of the document.
pub struct Found {
    stamp: ChangeStamp,
    pub differences: Differences,
    pub summary: String,
    pub markers: Markers,
}

/// A step that takes differences back.
pub struct Reversal {
    pub label: String,
    pub old: Baseline,
    /// What to take from the old version. `None` is everything.
    pub subjects: Option<Vec<Subject>>,
}

/// By default it is with whatever was last saved.
#[derive(Default)]
pub struct Comparison {
    /// The other version, with its name.
    other: Option<(String, Baseline)>,
    task: Option<Task<Found>>,
    /// The state of the document that the last task was started for.
    started_at: Option<ChangeStamp>,
    pub found: Option<Found>,
}

impl Comparison {
    pub fn with(name: String, baseline: Baseline) -> Self {
        Self { other: Some((name, baseline)), ..Self::default() }
    }

    /// Drops what has been found, but not the choice of version, which another workspace may still be showing.
    pub fn pause(&mut self) {
        *self = Self { other: self.other.take(), ..Self::default() };
    }

    pub fn name(&self) -> &str {
        self.other.as_ref().map_or("the saved file", |(name, _)| name)
    }

    pub fn task(&self) -> Option<&TaskHandle> {
        self.task.as_ref().map(Task::handle)
    }

    fn old(&self, document: &Document) -> Baseline {
        match &self.other {
            Some((_, baseline)) => baseline.clone(),
            None => Baseline::with_source(document.saved_version().clone(), document.level().assets.clone()),
        }
    }

    /// Compares again, on another thread, if the document has changed. True if new differences have come in.
    pub fn update(&mut self, session: &Session) -> Result<bool> {
        let document = session.document();
        let found = Task::take(&mut self.task).transpose()?;
        let is_new = found.is_some();
        if is_new {
            self.found = found;
        }
        if self.started_at != Some(document.change_stamp()) {
            // What was saved since is no longer a difference, so a comparison from before the save is not waited for.
            let is_just_saved = self.other.is_none() && !document.has_unsaved_work();
            if self.task.is_none() || is_just_saved {
                self.start(session);
            }
        }
        Ok(is_new)
    }

    fn start(&mut self, session: &Session) {
        let document = session.document();
        let old = self.old(document);
        let new = document.current_version();
        let level = document.level().clone();
        let stamp = document.change_stamp();
        self.started_at = Some(stamp);
        self.task = Some(Task::start(session.waker(), move || {
            let differences = old.diff(&new)?;
            progress::check_cancelled()?;
            let marker = |difference: &Difference| {
                (
                    Marker {
                        figures: difference.figures.clone(),
                        colour: colour(difference),
                        labels: ["Before", "Now"],
                    },
                    0,
                )
            };
            let markers = Markers::new(&level, differences.0.iter().map(marker).collect(), LoadMode::Wait);
            Ok(Found { stamp, summary: differences.summary(), differences, markers })
        }));
    }

    /// How to take back one difference, or with `None` all. There is no way while the list is out of date.
    pub fn reversal(&self, document: &Document, row: Option<usize>) -> Option<Reversal> {
        let found = self.found.as_ref().filter(|found| found.stamp == document.change_stamp())?;
        let old = self.old(document);
        let Some(row) = row else {
            return Some(Reversal { label: format!("Revert to {}", self.name()), old, subjects: None });
        };
        let difference = found.differences.0.get(row)?;
        Some(Reversal { label: format!("Revert {}", difference.title), old, subjects: Some(difference.subjects()) })
    }
}

pub fn colour(difference: &Difference) -> Color32 {
    match difference.verb() {
        Verb::Added => theme::ADDED,
        Verb::Removed => theme::REMOVED,
        Verb::Moved => theme::MOVED,
        _ => theme::CHANGED,
    }
}
