//! The map's problems, and their fixes.

mod filter;
mod fixes;
mod panel;

use editor_edit::check::{self, Problem};
use editor_edit::wording::counted;
use editor_session::Event;
use eframe::egui::Key;

use crate::dock::Tab;
use crate::workspace::keys::ctrl_shift;
use crate::workspace::{Action, Group, Registry, Request, Workspace};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[SHOW_PROBLEMS]);
    registry.add_feature::<panel::Problems>();
    registry.on_event(announce_first_check);
}

pub const SHOW_PROBLEMS: Action = Action::new(Group::Window, "ShowProblems", "Show problems", |workspace| {
    workspace.layout.reveal(Tab::Problems);
})
.keys(&[ctrl_shift(Key::M)]);

/// Shows the problems of a map that was just opened, once all are known.
fn announce_first_check(workspace: &mut Workspace, event: &Event) {
    let Event::FirstCheckEnded = event else { return };
    let document = workspace.session.document();
    let count = document.problems().count();
    if count > 0 {
        workspace.notices.warn(format!("{} has {}", document.file_name(), counted(count, "problem")));
        workspace.layout.reveal(if document.unsettled_conflicts() > 0 { Tab::Conflicts } else { Tab::Problems });
    }
}

/// Asks for some problems to be fixed as one step.
fn fix_all(problems: Vec<Problem>) -> Request {
    let run = move |workspace: &mut Workspace| {
        let title = format!("Fixing {}", counted(problems.len(), "problem"));
        let level = workspace.document().level().clone();
        let find_fixes = move || check::fix_all(problems.iter(), &level);
        workspace.run_job(title, find_fixes, |workspace, fixes| {
            if let Some(command) = fixes {
                workspace.edit(command);
            }
        });
    };
    Request::AtText { run: Box::new(run), is_edit: true }
}
