//! Asking the session for edits, and telling the user how they went.

use std::time::Duration;

use editor_edit::commands::Command;
use editor_session::document::EditWarnings;
use editor_session::tools::Intent;
use engine_map::EditError;

use super::Workbench;

impl Workbench {
    pub(super) fn carry_out(&mut self, intent: Intent) {
        match intent {
            Intent::Edit(command) => self.edit(command),
            Intent::Preview(command) => {
                if let Err(refusal) = self.session.preview(&command) {
                    self.report_refusal(&refusal);
                    self.cancel_gesture();
                }
            }
            Intent::CancelPreview => self.session.cancel_preview(),
            Intent::ChangeSelection(change) => self.session.change_selection(change),
            Intent::ChangeVisibility(change) => self.session.change_visibility(change),
            Intent::MakeCurrent(zone) => self.session.make_current(zone),
        }
    }

    /// Makes an edit, or shows a notice of its refusal.
    pub fn edit(&mut self, command: Command) {
        self.edit_then(command, |_| {});
    }

    /// Makes an edit, and goes on to `then` if the map was changed.
    pub fn edit_then(&mut self, command: Command, then: impl FnOnce(&mut Self) + 'static) {
        self.try_edit(command, |workbench, outcome| match outcome {
            Ok(true) => then(workbench),
            Ok(false) => {}
            Err(refusal) => workbench.report_refusal(&refusal),
        });
    }

    /// Makes an edit. Unless that is cancelled, `then` is told whether the map was changed, or why it was refused.
    pub fn try_edit(&mut self, command: Command, then: impl FnOnce(&mut Self, Result<bool, EditError>) + 'static) {
        // Two typed values can be entered by one request.
        self.finish_job();
        let pending = self.session.edit(command);
        self.when_ready(pending, |workbench, outcome| {
            let outcome = outcome.map(|report| {
                workbench.report_warnings(report.warnings);
                report.is_step
            });
            then(workbench, outcome);
        });
    }

    /// Waits for the job that is running, and for any that it leads to.
    pub fn finish_job(&mut self) {
        while self.session.is_job_running() {
            self.session.wait_for_job(Duration::MAX);
            self.follow_session();
        }
    }

    pub fn report_refusal(&mut self, refusal: &EditError) {
        self.notices.error(format!("Not changed: {refusal}"));
    }

    fn report_warnings(&mut self, all: EditWarnings) {
        let EditWarnings { mut warnings, displaced, offers } = all;
        for displaced in displaced {
            let own = warnings.iter().position(|warning| displaced.is_told_by(warning));
            let Some(warning) = own.map(|place| warnings.remove(place)) else { continue };
            let (name, command) = displaced.as_new_type(self.document().level());
            self.notices.warn_and_offer(warning.to_string(), &format!("Keep that model, as the type {name}"), command);
        }
        for offer in offers {
            self.notices.warn_and_offer(offer.warning, &offer.button, offer.command);
        }
        self.notices.warn_of(warnings);
    }
}
