//! Saving, merging and recovering a land of which the document holds only some images.

use editor_edit::commands::{Command, Motion};
use editor_session::document::{Destination, Document, Unfinished};
use editor_session::{Session, SessionOptions, UserActivity};
use editor_testing::ground::{height, raising};
use editor_testing::{Project, assert_close, large_land};
use engine_level::Level;
use engine_level::prelude::*;
use glam::DVec3;
use serde_json::json;

use crate::fixtures::{edited, open, sculpt};

/// The middles of three zones, and another place in the first.
const HERE: [f64; 2] = [0.0, 0.0];
const THERE: [f64; 2] = [512.0, 0.0];
const YONDER: [f64; 2] = [-512.0, 512.0];
const NEARBY: [f64; 2] = [64.0, 64.0];

fn land() -> Project {
    large_land::project(6, 32)
}

fn start(project: &Project) -> Session {
    let options = SessionOptions { data_folder: Some(project.folder.path().join("data")), undo_budget: usize::MAX };
    let mut session = Session::new(Document::open(&project.map, None).unwrap(), options, || {});
    settle(&mut session);
    session
}

fn settle(session: &mut Session) {
    session.update(UserActivity::default());
    while session.is_busy() {
        session.update(UserActivity::default());
    }
}

fn raise(session: &mut Session, at: [f64; 2]) {
    session.edit_now(&raising(session.document().level(), &[at; 3], 1.0)).unwrap();
}

fn save(session: &mut Session, project: &Project) {
    let pending = session.save(Destination::at(&project.map));
    session.wait(pending).unwrap().unwrap();
    settle(session);
}

fn somebody_raises(project: &Project, at: [f64; 2]) {
    let mut theirs = open(project);
    sculpt(&mut theirs, at);
    theirs.save_to(&project.map).unwrap();
}

/// Whether the ground is higher than that of a new land, at each of the four places.
fn raised(level: &Level) -> [bool; 4] {
    let project = land();
    let plain = project.level();
    [HERE, THERE, YONDER, NEARBY].map(|at| height(level, at) > height(&plain, at) + 0.1)
}

#[test]
fn only_the_images_under_edits_are_held_and_a_colleague_s_work_is_merged_in_those_and_taken_in_the_rest() {
    let project = land();
    let mut session = start(&project);
    assert_eq!(session.document().saved_version().images.all().count(), 0);
    raise(&mut session, HERE);
    assert_eq!(session.document().saved_version().images.all().count(), 1);
    somebody_raises(&project, NEARBY);
    somebody_raises(&project, THERE);
    save(&mut session, &project);
    assert_eq!(raised(&project.level()), [true, true, false, true]);
    assert_eq!(raised(session.document().level()), [true, true, false, true]);
    assert!(session.document().saved_version().images.all().count() <= 2);
    session.undo();
    settle(&mut session);
    assert_eq!(raised(session.document().level()), [false, true, false, true]);
}

#[test]
fn a_stroke_on_ground_that_a_colleague_has_just_saved_keeps_their_work() {
    let project = land();
    let mut session = start(&project);
    somebody_raises(&project, NEARBY);
    session.request_scan();
    settle(&mut session);
    raise(&mut session, HERE);
    save(&mut session, &project);
    assert_eq!(raised(&project.level()), [true, false, false, true]);
}

#[test]
fn ground_that_a_colleague_saves_in_the_middle_of_an_edit_keeps_their_work() {
    for is_job in [false, true] {
        let project = land();
        let mut document = open(&project);
        let stroke = raising(document.level(), &[HERE; 3], 1.0);
        document.preview(&stroke).unwrap();
        let prepared = document.prepare_edit(stroke.clone())().unwrap();
        somebody_raises(&project, NEARBY);
        assert!(!document.level().assets.refresh().is_empty());
        if is_job { document.apply_prepared(prepared) } else { document.execute(&stroke) }.unwrap();
        assert_eq!(raised(document.level()), [true, false, false, true]);
    }
}

#[test]
fn a_moved_object_rides_what_a_colleague_sculpted_under_it() {
    let project = land();
    let level = edited(&project, &[json!({"op": "add", "type": "rock", "at": [40, 0]})]);
    let level = editor_testing::ground::save(&project, &level);
    let mut session = start(&project);
    let rock = |level: &Level| {
        level.zone_at(HERE.into()).unwrap().object(1).map(|rock| (rock.id(), rock.world_transform().pos)).unwrap()
    };
    let (id, from) = rock(session.document().level());
    let to = DVec3::new(0.0, height(&level, HERE), 0.0);
    session.edit_now(&Command::Arrange(vec![id], Motion::by(to - from))).unwrap();
    settle(&mut session);
    somebody_raises(&project, HERE);
    save(&mut session, &project);
    let merged = project.level();
    assert!(raised(&merged)[0]);
    assert_close(rock(&merged).1.y, height(&merged, HERE), 0.01);
}

#[test]
fn an_earlier_save_has_the_images_that_any_later_save_replaced_and_no_others() {
    let project = land();
    let mut session = start(&project);
    for at in [HERE, THERE, YONDER] {
        raise(&mut session, at);
        save(&mut session, &project);
    }
    let first = session.earlier_saves().last().unwrap();
    let version = session.earlier_save_store().unwrap().version(first).unwrap();
    assert_eq!(version.images.all().count(), 3);
    let pending = session.revert("Go back".to_owned(), version, None);
    assert_eq!(session.wait(pending), Some(true));
    save(&mut session, &project);
    assert_eq!(raised(&project.level()), [false; 4]);
}

#[test]
fn unsaved_work_is_recovered_onto_a_colleague_s_without_holding_the_land() {
    let project = land();
    let mut ended = start(&project);
    raise(&mut ended, HERE);
    ended.autosave(Unfinished::default());
    drop(ended);
    somebody_raises(&project, NEARBY);

    let mut session = start(&project);
    let autosave = session.abandoned_autosaves().pop().unwrap();
    let pending = session.recover(autosave);
    session.wait(pending).unwrap().unwrap();
    assert_eq!(raised(session.document().level()), [true, false, false, true]);
    assert!(session.document().saved_version().images.all().count() <= 2);
    assert_eq!(session.document().level().map.terrain_images().count(), 72);
}
