//! Steps of the history: at once where they are slight, and otherwise as a job.

use std::time::Duration;

use editor_edit::check::{self, Problem};
use editor_edit::commands::Command;
use editor_edit::wording::counted;
use editor_session::document::Remarks;
use engine_map::EditError;

use crate::Editor;
use crate::notices::Tone;

impl Editor {
    pub(crate) fn edit(&mut self, command: Command) {
        self.edit_then(command, |_| {});
    }

    /// `then` follows if the map was changed.
    pub(super) fn edit_then(&mut self, command: Command, then: impl FnOnce(&mut Self) + Send + 'static) {
        let before = self.document.history().revision();
        self.attempt(command, move |editor, outcome| match outcome {
            Ok(()) if editor.document.history().revision() == before => {}
            Ok(()) => then(editor),
            Err(refusal) => editor.notices.add(Tone::Error, format!("Not changed: {refusal}")),
        });
    }

    /// `end` is told how it went, unless it is cancelled.
    pub(crate) fn attempt(
        &mut self,
        command: Command,
        end: impl FnOnce(&mut Self, Result<(), EditError>) + Send + 'static,
    ) {
        // Two typed values can be entered by one request.
        self.await_job(Duration::MAX);
        let end = move |editor: &mut Self, outcome: Result<Remarks, EditError>| {
            let outcome = outcome.map(|remarks| editor.tell(remarks));
            end(editor, outcome);
        };
        if command.is_slight() {
            let outcome = self.document.execute(&command);
            return end(self, outcome);
        }
        self.run_job(command.activity(), self.document.rehearse(command), |editor, rehearsed| {
            let outcome =
                rehearsed.map(|it| editor.document.perform(it)).inspect_err(|_| editor.document.cancel_preview());
            end(editor, outcome);
        });
    }

    pub(super) fn fix_all(&mut self, problems: Vec<Problem>) {
        let (title, level) = (format!("Fixing {}", counted(problems.len(), "problem")), self.document.level().clone());
        let work = move || check::fix_all(problems.iter(), &level);
        self.run_job(title, work, |editor, fixes| fixes.into_iter().for_each(|command| editor.edit(command)));
    }

    /// Undoes or redoes until so many steps are done.
    pub(super) fn go_to_step(&mut self, done: usize) {
        let Some(prepare) = self.document.prepare_going_to(done) else {
            return self.notices.warn_of(self.document.go_to(done));
        };
        let title = if done < self.document.history().progress().0 { "Undoing" } else { "Redoing" };
        self.run_job(title, prepare, |editor, prepared| {
            editor.notices.warn_of(editor.document.go_to_prepared(prepared))
        });
    }

    fn tell(&mut self, Remarks { mut warnings, displaced, offers }: Remarks) {
        for displaced in displaced {
            let own = warnings.iter().position(|warning| warning.ends_with(&displaced.model.path));
            let Some(text) = own.map(|place| warnings.remove(place)) else { continue };
            let (name, command) = displaced.as_new_type(self.document.level());
            self.notices.offer(Tone::Warning, text, &format!("Keep that model, as the type {name}"), command.into());
        }
        offers.into_iter().for_each(|it| self.notices.offer(Tone::Warning, it.warning, &it.button, it.command.into()));
        self.notices.warn_of(warnings);
    }
}
