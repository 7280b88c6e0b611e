//! Driving a session from a test, by calls that return once it has nothing left to do.

use std::time::Duration;

use editor_session::save::{Destination, SaveWarning};
use editor_session::{Event, Session, SessionOptions, UserActivity};
use editor_testing::Project;

use crate::fixtures::open;

/// A session on the project's map, which keeps no autosave and no backups.
pub fn start(project: &Project) -> Session {
    let mut session = Session::new(open(project), SessionOptions { data_folder: None, undo_budget: usize::MAX }, || {});
    run_until_idle(&mut session);
    session
}

pub fn run_until_idle(session: &mut Session) {
    session.update(UserActivity::default());
    while session.is_busy() {
        std::thread::sleep(Duration::from_millis(1));
        session.update(UserActivity::default());
    }
}

/// Makes a save that must succeed.
pub fn save(session: &mut Session, to: Destination) -> Vec<SaveWarning> {
    let pending = session.save(to);
    let report = session.wait(pending).unwrap().unwrap();
    run_until_idle(session);
    report.warnings
}

/// Undoes or redoes until so many steps are done, and gives the warnings of that.
pub fn go_to_step(session: &mut Session, done: usize) -> Vec<String> {
    while session.next_event().is_some() {}
    session.go_to_step(done);
    run_until_idle(session);
    let mut warnings = Vec::new();
    while let Some(event) = session.next_event() {
        if let Event::Warning(warning) = event {
            warnings.push(warning);
        }
    }
    warnings
}
