//! Saving in the background, one save at a time.
//!
//! A save that finds somebody else's change in a file is **blocked**. A scan of the disk then tries to merge that
//! change into the document, and if it does, the save starts again.

use std::path::PathBuf;
use std::time::Duration;

use engine_base::progress::Cancelled;
use engine_level::store::StoreError;
use engine_map::EditError;

use super::pending::{Pending, Reply};
use super::{Event, Session};
use crate::document::{SaveOutcome, SaveProgress};
use crate::save::{Destination, SaveWarning};
use crate::storage::{EarlierSave, EarlierSaves};
use crate::task::{Task, TaskHandle};

/// The outcome of a save that was written.
pub struct SaveReport {
    pub warnings: Vec<SaveWarning>,
    /// The save settled the conflicts of a merge that Git is waiting to hear of.
    pub settles_git_merge: bool,
}

/// Why nothing was saved. The files are as they were.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("saving would keep ours in conflicts that have no answer yet")]
    UnsettledConflicts,
    #[error("{} has changed on disk, and that cannot be merged", .0.display())]
    ChangedOnDisk(PathBuf),
    /// An earlier save was cut short, and a file has changed since.
    #[error("{0}")]
    Interrupted(anyhow::Error),
    /// The edit that keeps the save off other maps' images was refused.
    #[error(transparent)]
    Refused(EditError),
    #[error("{0:#}")]
    Failed(anyhow::Error),
}

struct SaveRequest {
    to: Destination,
    reply: Reply<Result<SaveReport, SaveError>>,
}

#[derive(Default)]
enum SaveState {
    #[default]
    Idle,
    Writing(Task<SaveOutcome>, SaveRequest),
    /// The save waits for the change in this file to be merged.
    Blocked(PathBuf, SaveRequest),
}

#[derive(Default)]
pub(super) struct SaveQueue {
    state: SaveState,
    /// The latest save that was asked for during another. It supersedes any before it.
    next: Option<SaveRequest>,
}

impl SaveQueue {
    pub fn is_blocked(&self) -> bool {
        matches!(self.state, SaveState::Blocked(..))
    }
}

impl Session {
    /// Saves a snapshot of the document, after any save that is under way. The destination becomes the map's file.
    pub fn save(&mut self, to: Destination) -> Pending<Result<SaveReport, SaveError>> {
        let (reply, pending) = Pending::new();
        let request = SaveRequest { to, reply };
        if self.is_saving() {
            self.saves.next = Some(request);
        } else {
            self.start_save(request);
        }
        pending
    }

    /// Whether a save is being written, or is blocked.
    pub fn is_saving(&self) -> bool {
        !matches!(self.saves.state, SaveState::Idle)
    }

    /// The progress of the save that is being written.
    pub fn running_save(&self) -> Option<&TaskHandle> {
        match &self.saves.state {
            SaveState::Writing(task, _) => Some(task.handle()),
            SaveState::Idle | SaveState::Blocked(..) => None,
        }
    }

    /// Takes in the save that is being written, if it ends within the timeout.
    pub fn wait_for_save(&mut self, timeout: Duration) {
        let SaveState::Writing(task, _) = &self.saves.state else { return };
        let Some(outcome) = task.wait(timeout) else { return };
        if let SaveState::Writing(_, request) = std::mem::take(&mut self.saves.state) {
            match outcome {
                Ok(outcome) => self.complete_save(request, outcome),
                Err(error) => self.fail_save(request, error),
            }
        }
    }

    pub(super) fn start_queued_save(&mut self) {
        if !self.is_saving()
            && let Some(request) = self.saves.next.take()
        {
            self.start_save(request);
        }
    }

    /// Starts a blocked save again if the change on disk was merged, and otherwise refuses it.
    pub(super) fn resume_blocked_save(&mut self, is_merged: bool) {
        match std::mem::take(&mut self.saves.state) {
            SaveState::Blocked(_, request) if is_merged => self.start_save(request),
            SaveState::Blocked(file, request) => self.refuse_save(request, SaveError::ChangedOnDisk(file)),
            other => self.saves.state = other,
        }
    }

    pub(super) fn drop_blocked_save(&mut self) {
        if self.saves.is_blocked() {
            self.saves.state = SaveState::Idle;
        }
    }

    fn start_save(&mut self, request: SaveRequest) {
        if self.document.unsettled_conflicts() > 0 {
            return self.refuse_save(request, SaveError::UnsettledConflicts);
        }
        let save = self.document.start_save(request.to.clone(), self.data_folder());
        let task = Task::start(&self.waker, move || save.run());
        self.saves.state = SaveState::Writing(task, request);
        // What a scan under way would find may be from before this save.
        self.disk.cancel_scan();
    }

    fn complete_save(&mut self, request: SaveRequest, outcome: SaveOutcome) {
        match self.document.apply_save_outcome(outcome) {
            Ok(SaveProgress::StartAgain(reason)) => {
                self.warn(reason);
                self.start_save(request);
            }
            Ok(SaveProgress::Done(warnings)) => {
                self.reload_project_and_prefabs();
                self.list_earlier_saves();
                let settles_git_merge = self.document.close_merges();
                request.reply.send(Ok(SaveReport { warnings, settles_git_merge }));
            }
            Err(refusal) => self.refuse_save(request, SaveError::Refused(refusal)),
        }
    }

    fn fail_save(&mut self, request: SaveRequest, error: anyhow::Error) {
        let error = match error.downcast_ref() {
            Some(StoreError::Changed { path }) => {
                self.saves.state = SaveState::Blocked(path.clone(), request);
                self.request_scan();
                return;
            }
            Some(StoreError::Interrupted { .. }) => SaveError::Interrupted(error),
            _ if error.is::<Cancelled>() => {
                self.saves.next = None;
                return self.events.push_back(Event::SaveCancelled);
            }
            _ => SaveError::Failed(error),
        };
        self.refuse_save(request, error);
    }

    /// The save that was queued behind it goes too, since the user has something to decide first.
    fn refuse_save(&mut self, request: SaveRequest, error: SaveError) {
        self.saves.next = None;
        request.reply.send(Err(error));
    }

    /// The earlier saves of the document's file, newest first.
    pub fn earlier_saves(&self) -> &[EarlierSave] {
        &self.earlier_saves
    }

    /// Where those saves are read from. `None` if the document has no file, or none are kept.
    pub fn earlier_save_store(&self) -> Option<EarlierSaves> {
        Some(EarlierSaves::of(self.data_folder()?, self.document.file()?))
    }

    pub(super) fn list_earlier_saves(&mut self) {
        self.earlier_saves.clear();
        match self.earlier_save_store().map(|store| store.list()) {
            Some(Ok(saves)) => self.earlier_saves = saves,
            Some(Err(error)) => self.warn(error),
            None => {}
        }
    }
}
