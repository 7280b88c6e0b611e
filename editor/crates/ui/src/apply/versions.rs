//! Comparing the map with other versions of it, and going back to them.

use anyhow::Result;
use editor_session::keeping;
use editor_versioning::compare::Version;
use editor_versioning::git;
use eframe::egui;

use super::Errand;
use crate::Editor;
use crate::actions::Action;
use crate::dock::Tab;
use crate::files::Dialog;
use crate::notices::Tone;
use crate::task::Watch;

impl Editor {
    pub(super) fn act_on_versions(&mut self, ctx: &egui::Context, action: Action) {
        match action {
            Action::CompareWithSaved => {
                self.panels.changes.compare_with_saved();
                self.layout.reveal(Tab::Changes);
            }
            Action::CompareWithCommit => {
                let Some((places, level)) = self.document.places().zip(Some(self.document.level().clone())) else {
                    return;
                };
                self.compare_with("the last commit".to_owned(), move || git::last_commit(&level, &places));
            }
            Action::CompareWithBeforeNews => {
                let Some(before) = self.panels.changes.before_news.clone() else { return };
                self.panels.changes.compare_with("before the change on disk".to_owned(), before);
                self.layout.reveal(Tab::Changes);
            }
            Action::CompareWithFile => self.choose_file_for(ctx, Errand::Compare),
            Action::MarkSettled => self.mark_settled(ctx),
            _ if self.offer_abandoned_work() => {}
            _ => self.notices.add(Tone::Info, "No unsaved work has been left behind"),
        }
    }

    pub(super) fn compare_with_earlier_save(&mut self, index: usize) {
        if let Some((saves, save)) = self.earlier_saves().zip(self.panels.changes.earlier.get(index).cloned()) {
            self.compare_with(format!("the save of {}", keeping::ago(save.time)), move || saves.version(&save));
        }
    }

    pub(super) fn compare_with(&mut self, name: String, load: impl FnOnce() -> Result<Version> + Send + 'static) {
        let load = move || load().map(|version| (name, version));
        self.run_job("Reading the other version", load, |editor, loaded| match loaded {
            Ok((name, version)) => {
                editor.panels.changes.compare_with(name, version);
                editor.layout.reveal(Tab::Changes);
            }
            Err(error) => editor.dialog = Some(Dialog::failure("There is nothing to compare with", error)),
        });
    }

    pub(crate) fn follow_comparison(&mut self, ctx: &egui::Context) {
        if self.panels.changes.watch().is_some_and(Watch::is_cancelled) && self.layout.is_open(Tab::Changes) {
            self.layout.toggle(Tab::Changes);
        }
        let trouble = self.panels.changes.follow(ctx, &self.document, self.layout.is_open(Tab::Changes));
        self.notices.warn_of(trouble.err().map(|error| format!("Not compared: {error:#}")));
    }

    /// One row of the Changes panel, or all.
    pub(super) fn revert(&mut self, row: Option<usize>) {
        self.abandon_drag();
        let Some((label, old, subject)) = self.panels.changes.reversal(&self.document, row) else { return };
        self.run_job("Reverting", self.document.plan_reversal(old, subject), |editor, reversal| {
            if !editor.document.revert(label, reversal) {
                editor.notices.add(Tone::Warning, "That cannot be reverted alone, since another change needs it");
            }
        });
    }
}
