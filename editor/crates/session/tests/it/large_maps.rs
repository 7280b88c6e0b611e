//! What only comes into play where a zone has many pages and cells.

use editor_edit::commands::{Command, Motion};
use editor_session::document::{Document, Search, SelectionChange, VisibilityChange};
use editor_testing::{Project, forest, text_of};
use editor_versioning::compare::{self, Strategy, Verb, Version};
use engine_assets::LoadMode;
use engine_base::progress::ProgressHandle;
use engine_base::space::Ray;
use engine_level::prelude::*;
use engine_level::scene::{Marks, Scene};
use engine_map::{Change, Map, ObjectId};
use glam::DVec3;

use crate::fixtures::catch_up;
use crate::support::drawn;

fn open(project: &Project) -> Document {
    let mut document = Document::open(&project.map, None).unwrap();
    catch_up(&mut document);
    document
}

fn ids(map: &Map) -> Vec<ObjectId> {
    map.zones()
        .iter()
        .flat_map(|zone| zone.objects())
        .filter(|object| !object.is_terrain())
        .map(|object| object.id())
        .collect()
}

fn values(map: &Map) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    let objects = map.zones().iter().flat_map(|zone| zone.objects());
    objects
        .map(|object| {
            (object.zone().object_types().clone(), object.text().to_owned(), object.transform(), object.properties())
        })
        .collect()
}

#[test]
fn all_that_is_kept_up_step_by_step_equals_a_rebuild() {
    let project = Project::new(&forest(2, 900));
    let mut rng = fastrand::Rng::with_seed(2008);
    let mut document = open(&project);
    let mut searches = ["pine", "7"].map(|text| (text, None));
    for step in 0..40 {
        let mut some = ids(&document.level().map);
        let share = [1, 300, 4][step % 3];
        some.retain(|_| rng.usize(..1000) < share || rng.usize(..1000) == 0);
        let by = DVec3::new(rng.f64() * 300.0 - 150.0, 0.0, 0.5);
        let after = document.level().map.zones()[0].object(5).unwrap().id();
        let command = match rng.usize(..8) {
            0 => Some(Command::Remove(some)),
            1 => Some(Command::Duplicate(some, Motion::by(DVec3::ZERO)))
                .filter(|command| *command != Command::Duplicate(Vec::new(), Motion::by(DVec3::ZERO))),
            2 => Some(Command::Set(
                some.iter().map(|id| (*id, Change::property("Title", vec![step.to_string()]))).collect(),
            )),
            3 => {
                some.retain(|id| *id != after && document.level().map.object(*id).unwrap().zone().number() == Some(0));
                Some(Command::Reorder { targets: some, after })
            }
            4 => document.undo().and(None),
            5 => {
                let marks = Marks { objects: some.into_iter().collect(), ..Marks::default() };
                document.change_visibility(if rng.bool() {
                    VisibilityChange::Hide(marks)
                } else {
                    VisibilityChange::ShowAll
                });
                None
            }
            _ => Some(Command::Arrange(some, Motion::by(by))),
        };
        if let Some(command) = &command {
            document.execute(command).unwrap();
        }
        catch_up(&mut document);

        let level = document.level();
        let mut rebuilt = Scene::of(document.level());
        rebuilt.set_mask(document.scene().mask().clone());
        assert!(drawn(document.scene()) == drawn(&rebuilt), "the scene after step {step}");
        assert!(
            values(&level.map) == values(&Map::read(level.map.to_bytes()).unwrap()),
            "the values after step {step}"
        );
        let problems = editor_edit::check::locate(level, document.problems());
        assert_eq!(
            (document.tally(None).warnings, &problems),
            (problems.len(), &editor_edit::check::check(level, LoadMode::Wait))
        );
        let zone = &level.map.zones()[0];
        for (text, kept) in &mut searches {
            let search = Search::of(zone, text, kept.take());
            let holds = |object: &engine_map::Object<'_>| {
                let by_value = object.property("Title").is_some_and(|values| values[0].contains(*text));
                object.type_name().as_str().contains(*text) || by_value || object.index().to_string() == *text
            };
            let wanted: Vec<_> = zone.objects().filter(holds).map(|object| object.index()).collect();
            assert_eq!((0..search.count()).map(|place| search.index(place).unwrap()).collect::<Vec<_>>(), wanted);
            assert!((0..zone.object_count()).filter_map(|index| search.place(index)).eq(0..wanted.len()));
            *kept = Some(search);
        }
    }
}

#[test]
fn a_pick_finds_what_trying_every_object_finds() {
    let project = Project::new(&forest(5, 600));
    let level = project.level();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut objects_hit = 0;
    let scene = Scene::of(&level);
    let models: Vec<_> = (level.map.objects(ids(&level.map)).iter())
        .map(|object| {
            let model = level
                .assets
                .model(&level.map.declaration(object.zone().id(), object.type_name()).unwrap().path)
                .unwrap();
            (object.id(), model, object.world_transform().matrix(level.project.rotation_order).inverse())
        })
        .collect();
    for _ in 0..60 {
        let [origin, target] = [40.0, 0.0].map(|y| DVec3::new(rng.f64() * 900.0 - 50.0, y, rng.f64() * 180.0 - 90.0));
        let ray = Ray { origin, direction: (target - origin).normalize() };
        let met =
            models.iter().filter_map(|(id, model, inverse)| Some((model.cast(&ray.transformed(inverse))?, Some(*id))));
        let mut wanted: Vec<_> = met.chain([(origin.distance(target), None)]).collect();
        wanted.sort_by(|left, right| left.0.total_cmp(&right.0));
        assert!(scene.hits(&ray, 0.0).iter().map(|hit| hit.object).eq(wanted.iter().map(|hit| hit.1)));
        assert_eq!(scene.pick(&ray, 0.0).unwrap().object, wanted[0].1);
        objects_hit += usize::from(wanted[0].1.is_some());
    }
    assert!((20..60).contains(&objects_hit), "{objects_hit}");
}

#[test]
fn changes_far_apart_in_a_large_zone_merge_as_if_made_in_turn() {
    let project = Project::new(&forest(2, 1500));
    let edited = |sides: &[usize]| {
        let mut document = open(&project);
        let all = ids(&document.level().map);
        for side in sides {
            let some = |first: usize| all.iter().copied().skip(first + 40 * side).step_by(331).collect::<Vec<_>>();
            document.execute(&Command::Remove(some(0))).unwrap();
            document.execute(&Command::Arrange(some(127), Motion::by(DVec3::Y))).unwrap();
        }
        text_of(document.level())
    };
    let base = project.level().map;
    for like in [None, Some(&base)] {
        let [ours, theirs] =
            [0, 1].map(|side| Version::of_map(Map::read_in(edited(&[side]).into(), None, like).unwrap()));
        let merged = compare::merge([&Version::of_map(base.clone()), &ours, &theirs], &Strategy::default());
        assert!(merged.conflicts.is_empty() && merged.result.map.to_bytes() == edited(&[0, 1]).as_bytes());
        let counts = compare::diff(&Version::of_map(base.clone()), &ours).object_counts();
        assert_eq!(Vec::from_iter(counts), [(Verb::Removed, 10), (Verb::Moved, 9)]);
    }
}

#[test]
fn a_file_of_nothing_but_errors_lists_the_first_and_counts_the_rest() {
    let project = Project::new(&forest(1, 0).replace("[\\zone ", &("oops\n".repeat(10_500) + "[\\zone ")));
    let mut problems = editor_edit::check::check(&project.level(), LoadMode::Wait);
    problems.retain(|finding| finding.problem.code == "syntax");
    let last = problems.last().unwrap();
    assert_eq!((problems.len(), last.line - problems[0].line), (10_001, 10_000));
    assert_eq!(last.problem.message, "500 more places from here on could not be understood either");
}

#[test]
fn cancelled_work_stops_and_leaves_nothing_behind() {
    let project = Project::new(&forest(1, 300));
    let handle = ProgressHandle::default();
    let mut document = open(&project);
    let text = project.text();
    let removal = Command::Remove(ids(&document.level().map));
    handle.cancel();
    assert!(handle.measure(|| Document::open(&project.map, None)).is_err());
    assert!(handle.measure(document.prepare_edit(removal.clone())).is_err());
    document.execute(&removal).unwrap();
    let files = || std::fs::read_dir(project.folder.path()).unwrap().count();
    let before = files();
    assert!(handle.measure(|| document.save_to(&project.map)).is_err());
    assert_eq!((project.text(), files(), document.has_unsaved_work()), (text, before, true));
}

#[test]
fn dragging_very_many_moves_only_their_outline_until_the_end() {
    let project = Project::new(&forest(1, 2500));
    let mut document = open(&project);
    document.change_selection(SelectionChange::All);
    let drag = Command::Arrange(document.selected_ids(), Motion::by(DVec3::Y * 3.0));
    let visited = document.objects_visited();
    let lift = |document: &Document| document.selected_placed()[0].matrix.translation.y;
    document.preview(&drag).unwrap();
    assert_eq!((lift(&document), document.objects_visited()), (3.0, visited));
    document.cancel_preview();
    assert_eq!(lift(&document), 0.0);
    document.preview(&drag).unwrap();
    let prepared = document.prepare_edit(drag)().unwrap();
    document.apply_prepared(prepared).unwrap();
    assert!(lift(&document) == 0.0 && document.selected_objects().iter().all(|object| object.transform().pos.y == 3.0));
    assert!(drawn(document.scene()) == drawn(&Scene::of(document.level())));
}

#[test]
fn a_version_that_is_read_in_parts_is_the_same_as_one_read_whole() {
    let text = forest(3, 3000).replace('\n', "\r\n");
    let base = Map::read(&*text).unwrap();
    let edited = text.replace("Pos = 1.", "Pos = 2.").replacen("[oak\\]", "[oak]", 3);
    let parts = base.read_variant(edited.as_bytes(), None).unwrap().unwrap();
    assert!(parts.to_bytes() == edited.as_bytes() && values(&parts) == values(&Map::read(&*edited).unwrap()));
    assert_eq!(parts.damage().count(), 3);
    // Only its last line shows that this one is in Windows-1251.
    assert!(base.read_variant(&[text.as_bytes(), b"// \xe5\xe6"].concat()[..], None).unwrap().is_none());
}

#[test]
fn many_links_are_mended_in_one_step() {
    let whole = forest(30, 0);
    let broken =
        (0..29).fold(whole.clone(), |text, zone| text.replace(&format!("Neighbors = {zone}; "), "Neighbors = -1; "));
    let project = Project::new(&broken);
    let mut document = open(&project);
    let one_way = document.problems().filter(|problem| problem.code == "one-way-link");
    document.execute(&editor_edit::check::fix_all(one_way, document.level()).unwrap()).unwrap();
    assert_eq!((text_of(document.level()), document.history().undo_label()), (whole, Some("Fix 29 problems")));
}
