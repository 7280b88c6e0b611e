//! The session, driven with no window: by its requests, its events and its wake callback alone.

use std::sync::mpsc;
use std::time::Duration;

use editor_edit::commands::{Command, Motion};
use editor_session::document::{Destination, Document, Unfinished};
use editor_session::{Event, Poll, SaveError, Session, SessionOptions, UserActivity};
use editor_testing::{Project, YARD, forest};
use glam::DVec3;

const TIMEOUT: Duration = Duration::from_secs(60);

/// A session on the project's map, and the channel on which it asks to be updated.
fn start(project: &Project) -> (Session, mpsc::Receiver<()>) {
    let (wake, wakes) = mpsc::channel();
    let options = SessionOptions { data_folder: Some(project.folder.path().join("data")), undo_budget: usize::MAX };
    let document = Document::open(&project.map, None).unwrap();
    let session = Session::new(document, options, move || _ = wake.send(()));
    (session, wakes)
}

fn move_the_well(session: &mut Session, by: f64) {
    let well = session.document().level().map.zones()[0].object(1).unwrap().id();
    let pending = session.edit(Command::Arrange(vec![well], Motion::by(DVec3::X * by)));
    assert!(session.wait(pending).unwrap().unwrap().is_step);
}

fn save(session: &mut Session, project: &Project) -> Result<(), SaveError> {
    let pending = session.save(Destination::at(&project.map));
    session.wait(pending).unwrap().map(drop)
}

#[test]
fn the_session_edits_saves_and_reloads_with_no_window() {
    let project = Project::new(YARD);
    let (mut session, wakes) = start(&project);
    move_the_well(&mut session, 1.0);
    save(&mut session, &project).unwrap();
    assert_eq!(project.text(), YARD.replace("-6.00;", "-5;"));
    assert_eq!(session.earlier_saves().len(), 1);

    let theirs = project.text().replace("6; 0; 5", "6; 0; 9.5");
    project.write("yard.map", &theirs);
    // It is updated only when it asks to be.
    while !std::iter::from_fn(|| session.next_event()).any(|event| matches!(event, Event::ExternalChange(_))) {
        wakes.recv_timeout(TIMEOUT).unwrap();
        session.update(UserActivity::default());
    }
    assert_eq!(session.document().level().map.to_bytes(), theirs.as_bytes());
    assert!(!session.document().has_unsaved_work());
}

#[test]
fn a_save_merges_a_change_on_disk_or_stops_on_its_conflict() {
    let project = Project::new(YARD);
    let (mut session, _wakes) = start(&project);
    move_the_well(&mut session, 1.0);
    project.write("yard.map", YARD.replace("6; 0; 5", "6; 0; 9"));
    save(&mut session, &project).unwrap();
    assert_eq!(project.text(), YARD.replace("-6.00;", "-5;").replace("6; 0; 5", "6; 0; 9"));

    move_the_well(&mut session, 1.0);
    let theirs = project.text().replace("Pos = -5;", "Pos = -9;");
    project.write("yard.map", &theirs);
    assert!(matches!(save(&mut session, &project), Err(SaveError::UnsettledConflicts)));
    assert_eq!(project.text(), theirs);
    session.keep_ours();
    save(&mut session, &project).unwrap();
    assert_eq!(project.text(), theirs.replace("Pos = -9;", "Pos = -4;"));
}

#[test]
fn of_the_saves_asked_for_during_another_only_the_last_is_written() {
    let project = Project::new(YARD);
    let (mut session, _wakes) = start(&project);
    let [first, second, third] =
        ["a.map", "b.map", "c.map"].map(|name| session.save(Destination::at(&project.folder.path().join(name))));
    assert!(session.wait(third).unwrap().is_ok());
    assert!(matches!(first.poll(), Poll::Ready(Ok(_))) && matches!(second.poll(), Poll::Dropped));
    assert!(!project.folder.path().join("b.map").exists());
    assert_eq!(session.document().file_name(), "c.map");
}

#[test]
fn a_cancelled_job_never_answers() {
    let project = Project::new(&forest(1, 10));
    let (mut session, _wakes) = start(&project);
    let (release, released) = mpsc::channel();
    let pending = session.run_job("Waiting", move || released.recv_timeout(TIMEOUT));
    assert!(session.is_job_running());
    session.cancel_job();
    release.send(()).unwrap();
    assert!(session.wait(pending).is_none());
    let mut events = std::iter::from_fn(|| session.next_event());
    assert!(events.any(|event| matches!(event, Event::JobCancelled(title) if title == "Waiting")));
}

#[test]
fn another_session_recovers_the_autosave_of_one_that_ended() {
    let project = Project::new(YARD);
    let (mut ended, _wakes) = start(&project);
    move_the_well(&mut ended, 1.0);
    ended.autosave(Unfinished::default());
    drop(ended);

    let (mut session, _wakes) = start(&project);
    let autosave = session.abandoned_autosaves().pop().unwrap();
    let pending = session.recover(autosave);
    session.wait(pending).unwrap().unwrap();
    assert_eq!(session.document().level().map.to_bytes(), YARD.replace("-6.00;", "-5;").as_bytes());
    assert_eq!(project.text(), YARD);
}
