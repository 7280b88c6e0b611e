//! Offering the unsaved work that an earlier run left behind.

use editor_session::storage::{self, AbandonedAutosave};

use super::closing::close_then;
use crate::dock::Tab;
use crate::features::source;
use crate::workbench::{Action, Feature, Group, Question, Workbench};

pub const RECOVER: Action = Action::new(Group::Versions, "Recover", "Recover unsaved work…", |workbench| {
    offer_recovery(workbench);
    if workbench.dialog.is_none() {
        workbench.notices.info("No unsaved work has been left behind");
    }
})
.found_by("autosave crash restore");

/// The autosaves that are on offer. The first is the one that is asked about.
#[derive(Default)]
pub struct Recoverable(Vec<AbandonedAutosave>);

impl Feature for Recoverable {}

/// Asks about the unsaved work that has been left behind, if there is any.
pub fn offer_recovery(workbench: &mut Workbench) {
    // One that is still held from the last offer would look as if it belonged to a running editor.
    workbench.feature_mut::<Recoverable>().0.clear();
    workbench.feature_mut::<Recoverable>().0 = workbench.session.abandoned_autosaves();
    ask_about_first(workbench);
}

fn ask_about_first(workbench: &mut Workbench) {
    let Some(autosave) = workbench.feature::<Recoverable>().0.first() else { return };
    let text = format!(
        "The editor stopped with unsaved changes to {}, last edited {}.\n\nRecovering them changes no file until you save.",
        autosave.map().display(),
        storage::ago(autosave.time())
    );
    let question = Question::new("Recover unsaved work?", text)
        .button("Recover", |workbench| close_then(workbench, recover_first))
        .button("Discard it", discard_first)
        .button("Later", |workbench| workbench.feature_mut::<Recoverable>().0.clear());
    workbench.ask(question);
}

fn discard_first(workbench: &mut Workbench) {
    let autosaves = &mut workbench.feature_mut::<Recoverable>().0;
    if !autosaves.is_empty()
        && let Err(error) = autosaves.remove(0).discard()
    {
        workbench.notices.warn(format!("{error:#}"));
    }
    ask_about_first(workbench);
}

fn recover_first(workbench: &mut Workbench) {
    let mut autosaves = std::mem::take(&mut workbench.feature_mut::<Recoverable>().0).into_iter();
    let Some(autosave) = autosaves.next() else { return };
    let has_more = autosaves.next().is_some();
    let pending = workbench.session.recover(autosave);
    workbench.when_ready(pending, move |workbench, recovered| {
        let recovery = match recovered {
            Ok(recovery) => recovery,
            Err(error) => return workbench.alert("The work was not recovered", error),
        };
        if let Some(text) = recovery.refused_text {
            source::restore(workbench, text);
        }
        workbench.notices.info("The work is back, and not saved yet");
        workbench.notices.warn_of(recovery.notes);
        if has_more {
            workbench.notices.warn("There is more, under File > Recover unsaved work");
        }
        if workbench.document().conflicts().next().is_some() {
            workbench.layout.reveal(Tab::Conflicts);
        }
    });
}
