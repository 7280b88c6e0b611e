//! Offering the unsaved work that an earlier run left behind.

use editor_session::storage::{self, AbandonedAutosave};

use super::closing::close_then;
use crate::dock::Tab;
use crate::features::source;
use crate::workspace::{Action, Feature, Group, Question, Workspace};

pub const RECOVER: Action = Action::new(Group::Versions, "Recover", "Recover unsaved work…", |workspace| {
    offer_recovery(workspace);
    if workspace.dialog.is_none() {
        workspace.notices.info("No unsaved work has been left behind");
    }
});

/// The autosaves that are on offer. The first is the one that is asked about.
#[derive(Default)]
pub struct Recoverable(Vec<AbandonedAutosave>);

impl Feature for Recoverable {}

/// Asks about the unsaved work that has been left behind, if there is any.
pub fn offer_recovery(workspace: &mut Workspace) {
    // One that is still held from the last offer would look as if it belonged to a running editor.
    workspace.feature_mut::<Recoverable>().0.clear();
    workspace.feature_mut::<Recoverable>().0 = workspace.session.abandoned_autosaves();
    ask_about_first(workspace);
}

fn ask_about_first(workspace: &mut Workspace) {
    let Some(autosave) = workspace.feature::<Recoverable>().0.first() else { return };
    let text = format!(
        "The editor stopped with unsaved changes to {}, last edited {}.\n\nRecovering them changes no file until you save.",
        autosave.map().display(),
        storage::ago(autosave.time())
    );
    let question = Question::new("Recover unsaved work?", text)
        .button("Recover", |workspace| close_then(workspace, recover_first))
        .button("Discard it", discard_first)
        .button("Later", |workspace| workspace.feature_mut::<Recoverable>().0.clear());
    workspace.ask(question);
}

fn discard_first(workspace: &mut Workspace) {
    let autosaves = &mut workspace.feature_mut::<Recoverable>().0;
    if !autosaves.is_empty()
        && let Err(error) = autosaves.remove(0).discard()
    {
        workspace.notices.warn(format!("{error:#}"));
    }
    ask_about_first(workspace);
}

fn recover_first(workspace: &mut Workspace) {
    let mut autosaves = std::mem::take(&mut workspace.feature_mut::<Recoverable>().0).into_iter();
    let Some(autosave) = autosaves.next() else { return };
    let has_more = autosaves.next().is_some();
    let pending = workspace.session.recover(autosave);
    workspace.when_ready(pending, move |workspace, recovered| {
        let recovery = match recovered {
            Ok(recovery) => recovery,
            Err(error) => return workspace.alert("The work was not recovered", error),
        };
        if let Some(text) = recovery.refused_text {
            source::restore(workspace, text);
        }
        workspace.notices.info("The work is back, and not saved yet");
        workspace.notices.warn_of(recovery.notes);
        if has_more {
            workspace.notices.warn("There is more, under File > Recover unsaved work");
        }
        if workspace.document().conflicts().next().is_some() {
            workspace.layout.reveal(Tab::Conflicts);
        }
    });
}
