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
use crate::workbench::keys::{ctrl_shift, plain, shift};
use crate::workbench::{Action, Group, Registry, Request, Workbench};
use panel::Problems;

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[SHOW_PROBLEMS, PROVE, WATCH]);
    registry.add_feature::<Problems>();
    registry.on_update(take_in_proof);
    registry.on_event(announce_first_check);
}

pub const SHOW_PROBLEMS: Action = Action::new(Group::Window, "ShowProblems", "Show problems", |workbench| {
    workbench.layout.reveal(Tab::Problems);
})
.found_by("errors warnings check validate")
.keys(&[ctrl_shift(Key::M)]);

const PROVE: Action = Action::new(Group::Play, "Prove", "Prove that the level can be finished", |workbench| {
    let navigator = navmesh::navigator(workbench);
    let (problems, session) = workbench.feature_and_session::<Problems>();
    problems.prover.start(session, navigator);
    workbench.layout.reveal(Tab::Problems);
})
.found_by("proof validate check quest playable")
.keys(&[plain(Key::F12)])
.enabled_when(|workbench| workbench.document().current_zone().is_some());

const WATCH: Action = Action::new(Group::Play, "WatchRoute", "Watch the route", |workbench| {
    if let Some(route) = workbench.feature::<Problems>().prover.route() {
        let itinerary = route.itinerary.clone();
        play::watch(workbench, itinerary);
    }
})
.keys(&[shift(Key::F12)])
.enabled_when(|workbench| {
    let outcome = workbench.feature::<Problems>().prover.outcome.as_ref();
    outcome.is_some_and(|outcome| outcome.route.is_some() && outcome.is_current(workbench.document()))
});

/// The proof's part of the Play menu.
pub const MENU: &[&[Action]] = &[&[PROVE, WATCH]];

fn take_in_proof(workbench: &mut Workbench) {
    if let Err(error) = workbench.feature_mut::<Problems>().prover.catch_up()
        && !error.is::<Cancelled>()
    {
        workbench.notices.error(format!("Cannot prove the level: {error:#}"));
    }
}

/// Tells of the problems of a map that was just opened, once all are known. Mere warnings open no panel.
fn announce_first_check(workbench: &mut Workbench, event: &Event) {
    let Event::FirstCheckEnded = event else { return };
    let document = workbench.session.document();
    let count = document.problems().count();
    let text = format!("{} has {}", document.file_name(), counted(count, "problem"));
    if count > 0 && document.unsettled_conflicts() > 0 {
        workbench.notices.warn(text);
        workbench.layout.reveal(Tab::Conflicts);
    } else if document.tally(None).errors > 0 {
        workbench.notices.warn(text);
        workbench.layout.reveal(Tab::Problems);
    } else if count > 0 {
        workbench.notices.warn_and_offer(text, "Show them", SHOW_PROBLEMS);
    }
}

/// Asks for some problems to be fixed as one step.
fn fix_all(problems: Vec<Problem>) -> Request {
    let run = move |workbench: &mut Workbench| {
        let title = format!("Fixing {}", counted(problems.len(), "problem"));
        let level = workbench.document().level().clone();
        let find_fixes = move || check::fix_all(problems.iter(), &level);
        workbench.run_job(title, find_fixes, |workbench, fixes| {
            if let Some(command) = fixes {
                workbench.edit(command);
            }
        });
    };
    Request::AtText { run: Box::new(run), is_edit: true }
}
