//! Keeping unsaved work safe, and offering what an earlier run left behind.

use std::path::PathBuf;

use editor_session::document::{Document, Moment, Recovered, Unfinished};
use editor_session::keeping::{Abandoned, EarlierSaves, Recorder};
use eframe::egui;

use super::Dialog;
use crate::Editor;
use crate::dock::Tab;
use crate::notices::Tone;

pub struct Safekeeping {
    /// With none, nothing is kept.
    pub folder: Option<PathBuf>,
    pub(crate) recorder: Option<Recorder>,
    recorded: Option<(Moment, Unfinished)>,
    /// Why unsaved work is not being kept.
    pub trouble: Option<String>,
    /// The first is the one that is asked about.
    pub(super) abandoned: Vec<Abandoned>,
}

impl Safekeeping {
    pub fn start(ctx: &egui::Context, folder: Option<PathBuf>) -> Self {
        let waker = ctx.clone();
        let recorder = folder.clone().map(|folder| Recorder::start(folder, move || waker.request_repaint()));
        Self { folder, recorder, recorded: None, trouble: None, abandoned: Vec::new() }
    }

    /// The designer has saved the work, or has said that it can go.
    pub(super) fn forget(&mut self) {
        self.recorded = None;
        self.recorder.iter().for_each(|recorder| recorder.keep(None, None));
    }
}

impl Editor {
    fn unfinished_work(&self) -> Unfinished {
        Unfinished { typed: self.panels.source.typed(), path: self.toolbox.path_so_far().cloned() }
    }

    /// It counts what is on screen but is not in the document yet.
    pub(crate) fn has_unsaved_work(&self) -> bool {
        self.document.has_unsaved_work() || !self.unfinished_work().is_empty()
    }

    pub(crate) fn keep_work_safe(&mut self) {
        let now = (self.document.moment(), self.unfinished_work());
        let Safekeeping { recorder: Some(recorder), recorded, trouble, .. } = &mut self.safekeeping else { return };
        if !self.may_close && recorded.as_ref() != Some(&now) {
            recorder.keep(self.document.unsaved_work(&now.1), None);
            *recorded = Some(now);
        }
        if let Some(new) = recorder.trouble().filter(|new| trouble.as_ref() != Some(new)) {
            self.notices.add(Tone::Error, format!("Unsaved work would not survive a crash, so save often: {new}"));
        }
        *trouble = recorder.trouble();
    }

    /// That of the open map comes first. False if there is none.
    pub(crate) fn offer_abandoned_work(&mut self) -> bool {
        self.safekeeping.abandoned.clear();
        let (mut found, troubles) = self.safekeeping.folder.as_deref().map(Abandoned::find).unwrap_or_default();
        self.notices
            .warn_of(troubles.into_iter().map(|trouble| format!("Some unsaved work cannot be recovered: {trouble}")));
        found.sort_by_key(|work| Some(work.map()) != self.document.file());
        self.safekeeping.abandoned = found;
        self.ask_about_abandoned_work()
    }

    fn ask_about_abandoned_work(&mut self) -> bool {
        if !self.safekeeping.abandoned.is_empty() {
            self.dialog = Some(Dialog::Recover);
        }
        !self.safekeeping.abandoned.is_empty()
    }

    pub(super) fn discard_abandoned_work(&mut self) {
        let discarded = self.safekeeping.abandoned.drain(..1).try_for_each(Abandoned::discard);
        self.notices.warn_of(discarded.err().map(|error| format!("{error:#}")));
        self.ask_about_abandoned_work();
    }

    pub(super) fn recover(&mut self) {
        let mut all = std::mem::take(&mut self.safekeeping.abandoned).into_iter();
        let Some(work) = all.next() else { return };
        let has_more = all.next().is_some();
        let recover = move || (Document::recover(&work), work);
        self.run_job("Recovering the work", recover, move |editor, (recovered, work)| {
            editor.take_recovered(recovered, work, has_more)
        });
    }

    fn take_recovered(&mut self, recovered: anyhow::Result<Recovered>, work: Abandoned, has_more: bool) {
        match recovered {
            Ok(Recovered { document, refused_text, notes }) => {
                self.take_document(document);
                if let Some(text) = refused_text {
                    self.panels.source.restore(text);
                    self.layout.reveal(Tab::Source);
                }
                if let Some(recorder) = &self.safekeeping.recorder {
                    recorder.keep(self.document.unsaved_work(&self.unfinished_work()), Some(work));
                }
                self.notices.add(Tone::Info, "The work is back, and not saved yet");
                self.notices.warn_of(notes);
                self.notices.warn_of(has_more.then(|| "There is more, under File > Recover unsaved work".to_owned()));
                if self.document.conflicts().next().is_some() {
                    self.layout.reveal(Tab::Conflicts);
                }
            }
            Err(error) => self.dialog = Some(Dialog::failure("The work was not recovered", error)),
        }
    }

    pub(crate) fn earlier_saves(&self) -> Option<EarlierSaves> {
        Some(EarlierSaves::of(self.safekeeping.folder.as_ref()?, self.document.file()?))
    }

    pub(super) fn list_earlier_saves(&mut self) {
        let listed = self.earlier_saves().map(|saves| saves.list()).transpose();
        self.notices.warn_of(listed.as_ref().err().map(|error| format!("{error:#}")));
        self.panels.changes.earlier = listed.ok().flatten().unwrap_or_default();
    }
}
