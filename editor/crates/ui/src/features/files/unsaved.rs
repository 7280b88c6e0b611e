//! Unsaved work, counting what is on screen but is not in the document yet.

use editor_session::document::Unfinished;

use crate::features::source;
use crate::workspace::{Phase, Workspace};

fn unfinished_work(workspace: &Workspace) -> Unfinished {
    Unfinished { typed: source::typed_text(workspace), path: workspace.toolbox.drawn_so_far().cloned() }
}

pub fn has_unsaved_work(workspace: &Workspace) -> bool {
    workspace.document().has_unsaved_work() || !unfinished_work(workspace).is_empty()
}

/// Brings the autosave up to date, unless the user is quitting and so has dealt with the work.
pub fn autosave(workspace: &mut Workspace) {
    if workspace.phase != Phase::Quitting {
        workspace.session.autosave(unfinished_work(workspace));
        workspace.follow_session();
    }
}
