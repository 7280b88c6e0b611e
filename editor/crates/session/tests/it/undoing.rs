//! Undo and redo after somebody else's changes have been taken in.

use editor_edit::commands::{Command, TypeEdit};
use editor_session::document::{Destination, Document, ScanOutcome, UndoWarning};
use editor_testing::ground::{USUAL, height, quarters};
use editor_testing::{Project, YARD, text_of, yard_with};
use engine_map::{Change, Name};

use crate::driven;
use crate::fixtures::{open, sculpt};
use crate::support::reload_from_disk;

fn setting_x(document: &Document, index: usize, x: f64) -> Command {
    let id = document.level().map.zones()[0].object(index).unwrap().id();
    Command::Set(vec![(id, Change { pos: [Some(x), None, None], ..Change::default() })])
}

fn set_x(document: &mut Document, index: usize, x: f64) {
    document.execute(&setting_x(document, index, x)).unwrap();
}

fn xs(document: &Document) -> Vec<f64> {
    document.level().map.zones()[0].objects().skip(1).map(|object| object.transform().pos.x).collect()
}

/// A colleague opens the map, edits it and saves, and the document takes that in.
fn colleague(project: &Project, document: &mut Document, edit: impl FnOnce(&mut Document)) {
    let mut theirs = open(project);
    edit(&mut theirs);
    theirs.save_to(&project.map).unwrap();
    assert!(!matches!(reload_from_disk(document), ScanOutcome::Outdated));
}

#[test]
fn any_order_of_edits_undos_saves_and_reloads_takes_back_only_our_own() {
    for seed in 0..30 {
        let rocks: Vec<_> = (0..4).map(|row| ("rock", [0.0, 0.0, f64::from(row) * 3.0 - 11.0])).collect();
        let project = Project::new(&yard_with(&rocks));
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut ours = open(&project);
        // The first three objects are ours to move, and the other three theirs.
        let mut states = vec![xs(&ours)[..3].to_vec()];
        let mut done = 0;
        let mut theirs = xs(&ours)[3..].to_vec();
        for turn in 1..40 {
            let index = rng.usize(..3);
            let x = f64::from(turn) / 8.0;
            match rng.u8(..7) {
                0..=2 => {
                    set_x(&mut ours, index + 1, x);
                    states.truncate(done + 1);
                    states.push(states[done].clone());
                    done += 1;
                    states[done][index] = x;
                }
                3 => {
                    colleague(&project, &mut ours, |document| set_x(document, index + 4, x));
                    theirs[index] = x;
                }
                4 => drop(ours.save_to(&project.map).unwrap()),
                _ => {
                    done = rng.usize(..states.len());
                    assert_eq!(ours.go_to(done), None);
                }
            }
            assert_eq!(xs(&ours), [&states[done][..], &theirs].concat(), "seed {seed}, turn {turn}");
            assert!(ours.has_unsaved_work() || text_of(ours.level()) == project.text(), "seed {seed}, turn {turn}");
        }
    }
}

#[test]
fn an_edit_that_somebody_else_has_built_on_is_not_taken_back() {
    let project = Project::new(YARD);
    let mut ours = open(&project);
    set_x(&mut ours, 1, -5.0);
    set_x(&mut ours, 2, 7.0);
    ours.save_to(&project.map).unwrap();
    colleague(&project, &mut ours, |theirs| set_x(theirs, 2, 8.0));
    assert!(matches!(ours.undo(), Some(UndoWarning::Conflict { title }) if title.contains("rock")));
    assert_eq!((ours.undo(), xs(&ours)), (None, vec![-6.0, 8.0]));
    assert_eq!((ours.go_to(2), xs(&ours)), (None, vec![-5.0, 8.0]));
}

#[test]
fn a_conflict_stays_open_through_an_undo_and_taking_theirs_is_final_once_saved() {
    let project = Project::new(YARD);
    let mut ours = driven::start(&project);
    ours.edit_now(&setting_x(ours.document(), 2, 7.0)).unwrap();
    let mut theirs = open(&project);
    set_x(&mut theirs, 2, 8.0);
    theirs.save_to(&project.map).unwrap();
    ours.request_scan();
    driven::run_until_idle(&mut ours);

    driven::go_to_step(&mut ours, 0);
    assert_eq!((ours.document().unsettled_conflicts(), xs(ours.document())[1]), (1, 6.0));
    driven::go_to_step(&mut ours, 1);
    ours.settle(ours.document().conflicts().map(|conflict| conflict.id).collect(), true);
    driven::run_until_idle(&mut ours);
    driven::save(&mut ours, Destination::at(&project.map));
    assert_eq!(driven::go_to_step(&mut ours, 0), [UndoWarning::TheirsWasSaved.to_string()]);
    assert_eq!(xs(ours.document())[1], 8.0);
}

#[test]
fn strokes_are_taken_back_around_a_colleague_s_but_not_from_under_it() {
    let project = quarters([USUAL; 4]);
    let mut ours = open(&project);
    let places = [[-26.0, -26.0], [-8.0, -8.0], [-26.0, -8.0]];
    let raised = |document: &Document| places.map(|at| height(document.level(), at) > 0.2);
    sculpt(&mut ours, places[0]);
    sculpt(&mut ours, places[1]);
    ours.save_to(&project.map).unwrap();
    colleague(&project, &mut ours, |theirs| sculpt(theirs, places[2]));
    assert_eq!((ours.go_to(0), raised(&ours)), (None, [false, false, true]));
    ours.save_to(&project.map).unwrap();
    assert_eq!(raised(&open(&project)), [false, false, true]);
    assert_eq!((ours.go_to(2), raised(&ours)), (None, [true; 3]));

    ours.save_to(&project.map).unwrap();
    colleague(&project, &mut ours, |theirs| sculpt(theirs, [-9.0, -8.0]));
    let hill = |document: &Document| [-10.0, -8.0, -6.0].map(|x| height(document.level(), [x, -8.0]));
    let theirs = hill(&ours);
    assert!(ours.go_to(0).is_some());
    assert_eq!((hill(&ours), raised(&ours)), (theirs, [false, true, true]));
}

#[test]
fn a_type_s_edit_is_taken_back_and_a_colleague_s_stays() {
    let project = Project::new(YARD);
    let remove = |document: &mut Document, name: &str| {
        document.execute(&Command::Types(TypeEdit::Remove(Name::new(name)))).unwrap();
    };
    let listed = |document: &Document| {
        ["oak", "pine"].map(|name| document.level().project.object_type(&Name::new(name)).is_some())
    };
    let mut ours = open(&project);
    remove(&mut ours, "oak");
    ours.save_to(&project.map).unwrap();
    colleague(&project, &mut ours, |theirs| remove(theirs, "pine"));
    assert!(listed(&ours) == [false; 2] && !ours.has_unsaved_work());
    ours.undo();
    ours.save_to(&project.map).unwrap();
    assert_eq!(listed(&open(&project)), [true, false]);
    assert_eq!((ours.redo(), listed(&ours)), (None, [false; 2]));
}

#[test]
fn only_steps_from_before_a_change_need_merging_and_only_once() {
    let project = Project::new(YARD);
    let mut ours = open(&project);
    set_x(&mut ours, 1, -5.0);
    colleague(&project, &mut ours, |theirs| set_x(theirs, 2, 8.0));
    set_x(&mut ours, 1, -4.0);
    assert!(ours.prepare_going_to(1).is_none() && ours.prepare_going_to(0).is_some());
    ours.go_to(0);
    assert!(ours.prepare_going_to(2).is_none());
}
