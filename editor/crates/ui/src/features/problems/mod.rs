//! The map's problems with their fixes, and the proof that the level can be finished.

mod filter;
mod fixes;
mod panel;
mod proof;
mod route;

use editor_edit::check::{self, Problem};
use editor_edit::wording::counted;
use editor_session::Event;
use eframe::egui::Key;
use engine_base::progress::Cancelled;

use crate::dock::Tab;
use crate::features::{navmesh, play};
use crate::workspace::keys::{ctrl_shift, plain, shift};
use crate::workspace::{Action, Group, Registry, Request, Workspace};
use panel::Problems;

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[SHOW_PROBLEMS, PROVE, WATCH]);
    registry.add_feature::<Problems>();
    registry.on_update(take_in_proof);
    registry.on_event(announce_first_check);
}

pub const SHOW_PROBLEMS: Action = Action::new(Group::Window, "ShowProblems", "Show problems", |workspace| {
    workspace.layout.reveal(Tab::Problems);
})
.keys(&[ctrl_shift(Key::M)]);

const PROVE: Action = Action::new(Group::Play, "Prove", "Prove that the level can be finished", |workspace| {
    let navigator = navmesh::navigator(workspace);
    let (problems, session) = workspace.feature_and_session::<Problems>();
    problems.prover.start(session, navigator);
    workspace.layout.reveal(Tab::Problems);
})
.keys(&[plain(Key::F12)])
.enabled_when(|workspace| workspace.document().current_zone().is_some());

const WATCH: Action = Action::new(Group::Play, "WatchRoute", "Watch the route", |workspace| {
    if let Some(route) = workspace.feature::<Problems>().prover.route() {
        let itinerary = route.itinerary.clone();
        play::watch(workspace, itinerary);
    }
})
.keys(&[shift(Key::F12)])
.enabled_when(|workspace| {
    let outcome = workspace.feature::<Problems>().prover.outcome.as_ref();
    outcome.is_some_and(|outcome| outcome.route.is_some() && outcome.is_current(workspace.document()))
});

/// The proof's part of the Play menu.
pub const MENU: &[&[Action]] = &[&[PROVE, WATCH]];

fn take_in_proof(workspace: &mut Workspace) {
    if let Err(error) = workspace.feature_mut::<Problems>().prover.catch_up()
        && !error.is::<Cancelled>()
    {
        workspace.notices.error(format!("Cannot prove the level: {error:#}"));
    }
}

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
