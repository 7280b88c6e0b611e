//! Keeping the autosave up to date, and recovering the autosave that an earlier run left behind.

use std::path::PathBuf;

use editor_edit::typed_text::TypedText;

use super::{Event, Pending, Session};
use crate::document::{ChangeStamp, Document, Recovered, RecoveryError, RecoveryNote, Unfinished};
use crate::storage::{AbandonedAutosave, AutosaveWriter, UnsavedWork};
use crate::task::Waker;

/// What the user should be shown of work that has been recovered.
pub struct Recovery {
    /// Typed text that the map does not accept as it is.
    pub refused_text: Option<TypedText>,
    pub notes: Vec<RecoveryNote>,
}

pub(super) struct Autosave {
    /// `None` if nothing is kept, or no longer.
    writer: Option<AutosaveWriter>,
    /// The state that was last handed to the writer.
    written: Option<(ChangeStamp, Unfinished)>,
    /// Why the autosave cannot be written.
    failure: Option<String>,
}

impl Autosave {
    pub fn start(folder: Option<PathBuf>, waker: &Waker) -> Self {
        let waker = waker.clone();
        let writer = folder.map(|folder| AutosaveWriter::start(folder, move || waker.wake()));
        Self { writer, written: None, failure: None }
    }

    pub fn discard(&mut self) {
        self.written = None;
        if let Some(writer) = &self.writer {
            writer.keep(None, None);
        }
    }
}

impl Session {
    /// Brings the autosave up to date with the document, and with the work that is on screen but is no step yet.
    pub fn autosave(&mut self, unfinished: Unfinished) {
        let Some(writer) = &self.autosave.writer else { return };
        let state = (self.document.change_stamp(), unfinished);
        if self.autosave.written.as_ref() != Some(&state) {
            writer.keep(self.unsaved_work(&state.1), None);
            self.autosave.written = Some(state);
        }
        let failure = writer.failure();
        if let Some(cause) = &failure
            && failure != self.autosave.failure
        {
            self.events.push_back(Event::AutosaveFailed(cause.clone()));
        }
        self.autosave.failure = failure;
    }

    fn unsaved_work(&self, unfinished: &Unfinished) -> Option<UnsavedWork> {
        Some(UnsavedWork { viewpoint: self.viewpoint(), ..self.document.unsaved_work(unfinished)? })
    }

    /// Why unsaved work would not survive a crash, if it would not.
    pub fn autosave_failure(&self) -> Option<&str> {
        self.autosave.failure.as_deref()
    }

    /// Removes the autosave, since the user has saved the work or has said that it can go.
    pub fn discard_autosave(&mut self) {
        self.autosave.discard();
    }

    /// Waits for the autosave to be written, and writes no more. Dropping the session does the same.
    pub fn stop_autosaving(&mut self) {
        self.autosave.writer = None;
    }

    /// The autosaves that other runs have left behind. That of the open map comes first.
    pub fn abandoned_autosaves(&mut self) -> Vec<AbandonedAutosave> {
        let (mut found, failures) = self.data_folder().map(AbandonedAutosave::find).unwrap_or_default();
        for failure in failures {
            self.warn(format_args!("Some unsaved work cannot be recovered: {failure}"));
        }
        found.sort_by_key(|autosave| Some(autosave.map()) != self.document.file());
        found
    }

    /// Opens an autosave's map with its unsaved work, as a job. It does not ask about the document's own unsaved work.
    pub fn recover(&mut self, autosave: AbandonedAutosave) -> Pending<Result<Recovery, RecoveryError>> {
        let read = move || (Document::recover(&autosave), autosave);
        self.start_job("Recovering the work", read, |session, (recovered, autosave)| {
            let Recovered { document, refused_text, notes } = recovered?;
            session.replace_document(document);
            if let Some(viewpoint) = autosave.viewpoint() {
                session.return_to(viewpoint);
            }
            if let Some(writer) = &session.autosave.writer {
                // The old autosave goes only once the new one is on disk.
                let unfinished = Unfinished { typed: refused_text.clone(), path: None };
                writer.keep(session.unsaved_work(&unfinished), Some(autosave));
            }
            Ok(Recovery { refused_text, notes })
        })
    }
}
