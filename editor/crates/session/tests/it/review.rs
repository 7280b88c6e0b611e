//! What a play-test leaves behind: paths with their marks, and notes that are kept until they are dealt with.

use std::path::Path;

use editor_edit::commands::Command;
use editor_session::document::{Destination, Document};
use editor_session::review::{
    AcceptNote, Incident, MOST_MARKS, MOST_NOTES, MOST_POINTS, MOST_TRAILS, NoteProblem, Notes, Remark, Sample, Trail,
    Trails,
};
use editor_session::{Session, SessionOptions};
use editor_testing::pictures::jpeg;
use editor_testing::{Project, YARD, assert_near, codes_in, seeded};
use engine_level::prelude::*;
use glam::DVec3;
use proptest::prelude::*;

fn at(time: f64, feet: [f64; 3]) -> Sample {
    Sample { time, feet: feet.into(), ..Sample::default() }
}

fn falling(time: f64, feet: [f64; 3]) -> Sample {
    Sample { is_falling: true, ..at(time, feet) }
}

fn trail_of(samples: impl IntoIterator<Item = Sample>) -> Trail {
    let mut trail = Trail::default();
    samples.into_iter().for_each(|sample| trail.record(sample));
    trail
}

fn incidents(trail: &Trail) -> Vec<(Incident, [f64; 3])> {
    trail.marks().iter().map(|mark| (mark.incident, mark.at.into())).collect()
}

#[test]
fn standing_still_leaves_one_mark_with_how_long_unless_it_is_brief_or_nobody_is_there() {
    let stand = |from: u32, to: u32, x: f64| (from..=to).map(move |time| at(time.into(), [x, 0.0, 0.0]));
    let away = stand(50, 90, 15.0).map(|sample| Sample { is_away: true, ..sample });
    let trail = trail_of(stand(0, 8, 0.0).chain(stand(9, 34, 5.0)).chain(stand(35, 47, 10.0)).chain(away));
    let still = |seconds, x| (Incident::StoodStill { seconds }, [x, 0.0, 0.0]);
    assert_eq!(incidents(&trail), [still(25.0, 5.0), still(12.0, 10.0)]);
}

#[test]
fn a_fall_is_marked_at_its_edge_and_a_death_at_its_place_but_a_jump_or_a_flight_is_not() {
    let jump = [at(0.0, [0.0, 9.0, 0.0]), falling(0.3, [1.0, 10.5, 0.0]), at(0.8, [2.0, 8.0, 0.0])];
    let fall = [falling(1.0, [3.0, 6.0, 0.0]), at(2.0, [4.0, 1.0, 0.0]), falling(3.0, [5.0, -15.0, 0.0])];
    let last_death_at = Some(DVec3::new(5.0, -19.0, 0.0));
    let back = Sample { arrivals: 1, deaths: 1, last_death_at, ..at(4.0, [0.0, 9.0, 0.0]) };
    let trail = trail_of(jump.into_iter().chain(fall).chain([back]));
    let fell = |height| Incident::Fell { height };
    assert_eq!(
        incidents(&trail),
        [(fell(7.0), [2.0, 8.0, 0.0]), (fell(20.0), [4.0, 1.0, 0.0]), (Incident::Died, [5.0, -19.0, 0.0])]
    );
    assert_eq!(trail.lines().iter().map(Vec::len).collect::<Vec<_>>(), [6, 1]);
    let flight = Sample { is_flying: true, ..at(0.0, [0.0, 30.0, 0.0]) };
    assert_eq!(incidents(&trail_of([flight, falling(1.0, [0.0, 9.0, 0.0]), at(2.0, [0.0; 3])])), []);
}

#[test]
fn a_long_test_stays_within_its_limits_and_keeps_its_start() {
    let points = |trail: &Trail| trail.lines().iter().map(Vec::len).sum::<usize>();
    let walk = trail_of((0..100_000).map(|step| at(0.0, [step.into(), 0.0, 0.0])));
    assert!((MOST_POINTS / 2..=MOST_POINTS).contains(&points(&walk)) && walk.lines()[0][0] == DVec3::ZERO);
    let deaths = trail_of((0..20_000).map(|step| Sample { deaths: step / 2, ..at(0.0, [step.into(), 0.0, 0.0]) }));
    assert!(points(&deaths) <= MOST_POINTS && deaths.marks().len() == MOST_MARKS);

    let mut trails = Trails::default();
    for guest in 1..500 {
        trails.record(&[(0, "Host", Sample::default()), (guest, "Guest", Sample::default())]);
    }
    let players: Vec<_> = trails.all().iter().map(|own| own.player).collect();
    assert_eq!((players.len(), players[0], players.last()), (MOST_TRAILS, 0, Some(&499)));
}

#[test]
fn a_player_who_comes_back_starts_a_new_line() {
    let mut trails = Trails::default();
    for x in [Some(0.0), Some(1.0), None, Some(50.0), Some(51.0)] {
        trails.record(x.map(|x| (1, "Ann", at(0.0, [x, 0.0, 0.0]))).as_slice());
    }
    assert_eq!(trails.all()[0].trail.lines().iter().map(Vec::len).collect::<Vec<_>>(), [2, 2]);
}

fn remark(text: &str) -> Remark {
    Remark { author: "../Ann".into(), text: text.into(), at: DVec3::new(3.0, 1.5, 25.0), ..Remark::default() }
}

fn files_under(folder: &Path) -> Vec<std::path::PathBuf> {
    let folders = folder.join("notes").read_dir().unwrap();
    folders.flat_map(|folder| folder.unwrap().path().read_dir().unwrap()).map(|file| file.unwrap().path()).collect()
}

#[test]
fn notes_are_found_again_by_their_map_until_they_are_discarded_also_beside_another_editor_s() {
    let [project, other] = [YARD; 2].map(Project::new);
    let data = tempfile::tempdir().unwrap();
    let open = |project: &Project| Notes::open(Some(data.path()), &Document::open(&project.map, None).unwrap());
    let mut notes = open(&project);
    let mut second_editor = open(&project);
    let first = notes.add(remark("one\ntwo"), jpeg(64, 48)).unwrap().id;
    let gone = notes.add(remark("gone"), jpeg(8, 8)).unwrap().id;
    notes.set_done(first, true);
    notes.discard(gone);
    assert_eq!((open(&project).all(), open(&other).all().len()), (notes.all(), 0));
    assert!(notes.all()[0].picture.is_some() && files_under(data.path()).len() == 2);
    second_editor.add(remark("beside"), Vec::new());
    assert_eq!((open(&project).all().len(), open(&project).waiting()), (2, 1));
}

#[test]
fn a_damaged_or_newer_file_costs_only_its_own_note_and_is_left_alone() {
    let project = Project::new(YARD);
    let data = tempfile::tempdir().unwrap();
    let open = || Notes::open(Some(data.path()), &Document::open(&project.map, None).unwrap());
    for text in ["one", "two", "three"] {
        open().add(remark(text), Vec::new());
    }
    let files = files_under(data.path());
    std::fs::write(&files[0], "{").unwrap();
    std::fs::write(&files[1], r#"{"format": 2}"#).unwrap();
    let mut notes = open();
    assert_eq!((notes.all().len(), notes.take_problems().len(), files_under(data.path()).len()), (1, 2, 3));
}

#[test]
fn notes_follow_a_map_that_is_saved_under_another_name() {
    let project = Project::new(YARD);
    let data = tempfile::tempdir().unwrap();
    let options = SessionOptions { data_folder: None, undo_budget: 1 << 20 };
    let mut session = Session::new(Document::open(&project.map, None).unwrap(), options, || {});
    let mut notes = Notes::open(Some(data.path()), session.document());
    notes.add(remark("along"), jpeg(8, 8));
    let saving = session.save(Destination::at(&project.map.with_file_name("copy.map")));
    assert!(session.wait(saving).unwrap().is_ok());
    notes.follow(Some(data.path()), session.document());
    assert_eq!(Notes::open(Some(data.path()), session.document()).all(), notes.all());
    assert_eq!((notes.all().len(), files_under(data.path()).len()), (1, 2));
}

#[test]
fn a_bad_picture_is_left_out_and_a_note_with_no_place_or_past_the_limit_is_refused() {
    let mut notes = Notes::default();
    let png = std::fs::read(Project::new(YARD).folder.path().join("slope.png")).unwrap();
    let cut_short = jpeg(64, 64)[..100].to_vec();
    for (picture, fault) in
        [(png, "not a JPEG"), (cut_short, "not a JPEG"), (jpeg(2049, 8), "2048"), (vec![0; 600_000], "512")]
    {
        let note = notes.add(remark("text"), picture).unwrap();
        assert!(note.picture.is_none() && note.picture_fault.as_ref().unwrap().contains(fault), "{note:?}");
    }
    assert!(notes.add(Remark { yaw: f64::NAN, ..remark("nowhere") }, Vec::new()).is_none());
    while notes.add(remark("more"), Vec::new()).is_some() {}
    assert!(matches!(notes.take_problems()[..], [NoteProblem::NoPlace { .. }, NoteProblem::TooMany { .. }]));
    notes.set_done(notes.all()[7].id, true);
    assert!(notes.add(remark("room"), Vec::new()).is_some() && notes.waiting() == MOST_NOTES);
}

/// Accepts a remark, checks that it adds one note that is tied to nothing, and gives its text and its author.
fn accepted(map: &[u8], remark: Remark) -> [String; 2] {
    let project = Project::new("");
    project.write("yard.map", map);
    let options = SessionOptions { data_folder: None, undo_budget: 1 << 20 };
    let mut session = Session::new(Document::open(&project.map, None).unwrap(), options, || {});
    let editing = session.edit(Command::new(AcceptNote(remark.clone())));
    session.wait(editing).unwrap().unwrap();
    let before = project.level();
    project.write("yard.map", session.document().level().map.to_bytes());
    let level = project.level();
    assert_eq!((level.map.object_count(), codes_in(&level)), (before.map.object_count() + 1, codes_in(&before)));
    let note = level.map.zones()[1].objects().last().unwrap();
    assert_near(note.world_transform().pos, remark.at.into());
    assert_eq!((note.type_name().as_str(), note.relation(), note.scan().properties.len()), ("note", None, 3));
    ["Text", "Author"].map(|name| <[String; 1]>::try_from(note.property(name).unwrap()).unwrap()[0].clone())
}

#[test]
fn an_accepted_note_is_text_whatever_it_says() {
    for text in ["@gate", "a; Uid = @x", "'; [\\note] [goal\\]", "enter; @gate; open", "// x /", "\"'", "<<<<<<< a", ""]
    {
        assert_eq!(accepted(YARD.as_bytes(), Remark { author: text.into(), ..remark(text) }), [text; 2]);
    }
    assert_eq!(accepted(YARD.as_bytes(), remark("one\r\n\n two\u{2028}\u{2}@x"))[0], "one / two / @x");
}

#[test]
fn an_accepted_note_spells_out_what_the_map_s_encoding_lacks() {
    let text = YARD.replace("The yard", "Наш двор, где стоит колодец");
    let in_1251 = encoding_rs::WINDOWS_1251.encode(&text).0;
    assert_eq!(accepted(&in_1251, remark("Мост 橋"))[0], "Мост <U+6A4B>");
    assert_eq!(accepted(text.as_bytes(), remark("Мост 橋"))[0], "Мост 橋");
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_text_at_all_can_be_accepted(text in r#"([@;=\[\]\\/'"\n\x00-\x1f a]|\PC|.){0,12}"#) {
        accepted(YARD.as_bytes(), Remark { author: text.clone(), ..remark(&text) });
    }
}
