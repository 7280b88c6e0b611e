//! Unsaved work, counting what is on screen but is not in the document yet.

use editor_session::document::Unfinished;

use crate::features::source;
use crate::workbench::{Phase, Workbench};

fn unfinished_work(workbench: &Workbench) -> Unfinished {
    Unfinished { typed: source::typed_text(workbench), path: workbench.toolbox.drawn_so_far().cloned() }
}

pub fn has_unsaved_work(workbench: &Workbench) -> bool {
    workbench.document().has_unsaved_work() || !unfinished_work(workbench).is_empty()
}

/// Brings the autosave up to date, unless the user is quitting and so has dealt with the work.
pub fn autosave(workbench: &mut Workbench) {
    if workbench.phase != Phase::Quitting {
        workbench.session.autosave(unfinished_work(workbench));
        workbench.follow_session();
    }
}
