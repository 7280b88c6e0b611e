//! Keeping what is hidden and locked, and the current layer, in the user's data folder.

use engine_map::Name;

use super::Session;
use crate::document::VisibilityChange;
use crate::storage::{StoredMarks, StoredView};

/// The state of the document that was last stored. A save counts, since that is when objects have new places on disk.
#[derive(Default, PartialEq)]
pub(super) struct Remembered {
    view_version: u64,
    files_serial: u64,
}

impl Session {
    fn view_state(&self) -> Remembered {
        Remembered { view_version: self.document.view_version(), files_serial: self.document.files_serial() }
    }

    pub(super) fn recall_view(&mut self) {
        if let Some((folder, map)) = self.data_folder().zip(self.document.file()) {
            match StoredView::read(folder, map) {
                Ok(view) if view == StoredView::default() => {}
                Ok(view) => {
                    let [hidden, locked] =
                        [view.hidden, view.locked].map(|marks| marks.marks_in(&self.document.level().map));
                    self.document.change_visibility(VisibilityChange::Hide(hidden));
                    self.document.change_visibility(VisibilityChange::Lock(locked));
                    self.document.set_current_layer(view.layer.as_deref().map(Name::new));
                }
                Err(error) => self.warn(format_args!("What was hidden and locked is forgotten: {error}")),
            }
        }
        self.remembered = self.view_state();
    }

    pub(super) fn remember_view(&mut self) {
        if self.remembered == self.view_state() {
            return;
        }
        self.remembered = self.view_state();
        let document = &self.document;
        let Some((folder, file)) = self.data_folder().zip(document.file()) else { return };
        let map = &document.level().map;
        let view = StoredView {
            hidden: StoredMarks::of(&document.scene().mask().hidden, map),
            locked: StoredMarks::of(document.locked(), map),
            layer: document.current_layer().map(|layer| layer.to_string()),
        };
        if let Err(error) = view.write(folder, file) {
            self.warn(format_args!("What is hidden and locked will not be remembered: {error}"));
        }
    }
}
