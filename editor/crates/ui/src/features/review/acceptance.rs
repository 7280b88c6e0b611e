//! Accepting a note into the map. That ticks it off for as long as the step is not undone.

use editor_edit::commands::Command;
use editor_session::document::Document;
use editor_session::review::{AcceptNote, NoteId};
use engine_map::ObjectId;

use super::Review;
use crate::workbench::Workbench;

pub struct Acceptance {
    note: NoteId,
    object: ObjectId,
    /// How many steps of the history are done once it is.
    step: usize,
    is_undone: bool,
}

pub fn accept(workbench: &mut Workbench, note: NoteId) {
    let Some(remark) = workbench.feature::<Review>().notes.get(note).map(|note| note.remark.clone()) else { return };
    workbench.edit_then(Command::new(AcceptNote(remark)), move |workbench| {
        let object = workbench.document().selection().first().copied();
        let (step, _) = workbench.document().history().progress();
        let review = workbench.feature_mut::<Review>();
        review.notes.set_accepted(note, object);
        review.acceptances.retain(|earlier| earlier.note != note);
        review.acceptances.extend(object.map(|object| Acceptance { note, object, step, is_undone: false }));
    });
}

/// Takes the tick from a note whose step has been undone, and gives it back if that is redone.
pub fn follow_history(review: &mut Review, document: &Document) {
    let (steps_done, _) = document.history().progress();
    for acceptance in &mut review.acceptances {
        // An object that a later step deletes has been dealt with, so its note stays ticked.
        let is_gone = document.level().map.object(acceptance.object).is_none();
        let is_undone = is_gone && (acceptance.is_undone || steps_done < acceptance.step);
        if is_undone != acceptance.is_undone {
            acceptance.is_undone = is_undone;
            review.notes.set_done(acceptance.note, !is_undone);
        }
    }
}
