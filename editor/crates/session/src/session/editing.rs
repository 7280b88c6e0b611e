//! Every way in which the user changes the document. A step that may be slow becomes a job.
//!
//! Each step first waits for any job that is running, since it has to start from what that leaves.

use editor_edit::commands::Command;
use editor_versioning::compare::{Subject, Version};
use engine_map::{EditError, Name, ZoneId};

use super::{Pending, Session};
use crate::document::{ConflictId, EditWarnings, SelectionChange, VisibilityChange, WorkHeight};

/// The outcome of an edit that was not refused.
pub struct EditReport {
    /// False if the edit changed nothing, and so left no step in the history.
    pub is_step: bool,
    pub warnings: EditWarnings,
}

impl Session {
    /// Makes an edit as one step of the history: at once if it is known to be quick, and otherwise as a job.
    pub fn edit(&mut self, command: Command) -> Pending<Result<EditReport, EditError>> {
        if command.is_slight() {
            return Pending::ready(self.edit_now(&command));
        }
        self.finish_job();
        let title = command.activity();
        let prepare = self.document.prepare_edit(command);
        self.start_job(title, prepare, |session, prepared| {
            let prepared = prepared.inspect_err(|_| session.document.cancel_preview())?;
            let before = session.document.history().revision();
            let warnings = session.document.apply_prepared(prepared)?;
            Ok(EditReport { is_step: session.document.history().revision() != before, warnings })
        })
    }

    /// Makes an edit on this thread, however long it takes.
    pub fn edit_now(&mut self, command: &Command) -> Result<EditReport, EditError> {
        self.finish_job();
        let before = self.document.history().revision();
        let warnings = self.document.execute(command)?;
        Ok(EditReport { is_step: self.document.history().revision() != before, warnings })
    }

    /// Shows what a command would do, without doing it.
    pub fn preview(&mut self, command: &Command) -> Result<(), EditError> {
        self.document.preview(command)
    }

    pub fn cancel_preview(&mut self) {
        self.document.cancel_preview();
    }

    pub fn change_selection(&mut self, change: SelectionChange) {
        self.document.change_selection(change);
    }

    pub fn change_visibility(&mut self, change: VisibilityChange) {
        self.document.change_visibility(change);
        self.remember_view();
    }

    /// Has new objects go to a layer, or with `None` to none.
    pub fn set_current_layer(&mut self, layer: Option<Name>) {
        self.document.set_current_layer(layer);
        self.remember_view();
    }

    /// Has what is hidden, locked and current follow a layer to its new name.
    pub fn follow_renamed_layer(&mut self, old: &Name, new: &Name) {
        self.document.follow_renamed_layer(old, new);
    }

    pub fn set_work_height(&mut self, height: Option<WorkHeight>) {
        self.document.set_work_height(height);
    }

    pub fn make_current(&mut self, zone: ZoneId) {
        self.document.make_current(zone);
    }

    pub fn undo(&mut self) {
        self.finish_job();
        self.go_to_step(self.document.steps_done().saturating_sub(1));
    }

    pub fn redo(&mut self) {
        self.finish_job();
        self.go_to_step(self.document.steps_done() + 1);
    }

    /// Undoes or redoes until so many steps are done.
    pub fn go_to_step(&mut self, done: usize) {
        self.finish_job();
        let Some(prepare) = self.document.prepare_going_to(done) else {
            if let Some(warning) = self.document.go_to(done) {
                self.warn(warning);
            }
            return;
        };
        let title = if done < self.document.steps_done() { "Undoing" } else { "Redoing" };
        let _ = self.start_job(title, prepare, |session, prepared| {
            if let Some(warning) = session.document.go_to_prepared(prepared) {
                session.warn(warning);
            }
        });
    }

    /// Takes theirs, or else ours, in some conflicts.
    pub fn settle(&mut self, conflicts: Vec<ConflictId>, takes_theirs: bool) {
        self.finish_job();
        let prepare = self.document.prepare_resolution(conflicts, takes_theirs);
        let _ =
            self.start_job("Settling", prepare, |session, resolution| session.document.apply_resolution(resolution));
    }

    /// Takes ours in every conflict that has no answer yet. That leaves the map as it is, so it needs no job.
    pub fn keep_ours(&mut self) {
        self.finish_job();
        let unanswered = self.document.conflicts().filter(|conflict| conflict.takes_theirs.is_none());
        let prepare = self.document.prepare_resolution(unanswered.map(|conflict| conflict.id).collect(), false);
        self.document.apply_resolution(prepare());
    }

    /// Takes some subjects, or with `None` everything, back to an older version. The answer is whether anything changed.
    pub fn revert(&mut self, label: String, old: Version, subjects: Option<Vec<Subject>>) -> Pending<bool> {
        self.finish_job();
        let prepare = self.document.prepare_revert(old, subjects);
        self.start_job("Reverting", prepare, |session, revert| session.document.apply_revert(label, revert))
    }
}
