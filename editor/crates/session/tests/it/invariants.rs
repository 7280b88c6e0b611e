//! The invariants of `docs/architecture.md`, on seeded random maps and edits.

use std::collections::HashMap;
use std::sync::Arc;

use editor_edit::check::check;
use editor_edit::commands::{Command, Fragment, Motion, NewObject};
use editor_session::document::{Document, Home};
use editor_testing::{Project, YARD, seeded};
use engine_assets::{Assets, LoadMode};
use engine_base::space::Transform;
use engine_level::scene::Scene;
use engine_level::{Level, store};
use engine_map::syntax::splice::Splice;
use engine_map::{Change, Locator, Map, ObjectId};
use engine_runtime::prelude::*;
use engine_runtime::{Input, Play, Start};
use glam::{DVec3, Vec3Swizzles};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::fixtures::catch_up;
use crate::support::drawn;

const DAMAGE: [&str; 14] = [
    "[rock\\]",
    "[\\rock]",
    "[rock]",
    "[\\zone 0]",
    "[zone 5\\]",
    "Pos = 1, 2",
    "'",
    "//",
    "\n",
    "\r",
    ";",
    "\n<<<<<<< ours\n",
    "ж",
    "[zoneobjects\\]",
];

/// The yard, with enough rocks to fill more than one page, and a second location.
fn world(rocks: usize) -> String {
    let rock =
        |index| format!("  [rock\\] // number {index}\n    Pos = {}.50; 0; -3; Note = 'ёж';\n  [\\rock]\n", index % 9);
    let island =
        "[zone 2\\]\n  [nanoterra\\] Pos = 24; 1; 0; Size = 24; 24; Location = island; [\\nanoterra]\n[\\zone 2]\n";
    YARD.replace("[\\zone 0]", &((0..rocks).map(rock).collect::<String>() + "[\\zone 0]")) + island
}

fn maps() -> impl Strategy<Value = Vec<u8>> {
    let damage = prop_oneof![Just(Vec::new()), prop::collection::vec((any::<Index>(), select(&DAMAGE[..])), 1..5)];
    (select(&[2, 126, 129][..]), 0..6, 0..3, damage).prop_map(|(rocks, style, encoding, damage)| {
        let mut text = world(rocks);
        text = match style {
            0 => text.replace('\n', "\r\n"),
            1 => text.replace('\n', "\r").replace("  ", "\t"),
            2 => text.replace(";\n", "\n").replace(".5", ",5"),
            3 => text.replace(" // ", "\n//").replace(";\n", "; ").replace("\\]\n    ", "\\] "),
            _ => text,
        };
        for (at, fragment) in damage {
            text.insert_str(text.floor_char_boundary(at.index(text.len())), fragment);
        }
        match encoding {
            0 => text.into_bytes(),
            1 => encoding_rs::WINDOWS_1251.encode(&text).0.into_owned(),
            _ => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        }
    })
}

#[derive(Clone, Debug)]
struct Step {
    kind: u8,
    /// Counted back from the last object, where the page boundary is, or else anywhere.
    target: Index,
    near_end: bool,
    vector: [i16; 3],
    text: &'static str,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let texts = select(&["plain", "it's; [odd\\] // text", "", "水", "two\nlines"][..]);
    let step = (0..11_u8, any::<Index>(), any::<bool>(), [-300..300_i16, -1..1_i16, -300..300_i16], texts);
    prop::collection::vec(
        step.prop_map(|(kind, target, near_end, vector, text)| Step { kind, target, near_end, vector, text }),
        1..8,
    )
}

impl Step {
    /// The command, and the object that it is about.
    fn command(&self, level: &Level) -> Option<(Command, ObjectId)> {
        let all: Vec<_> = level.map.zones().iter().flat_map(|zone| zone.objects()).collect();
        let pool = Some(&all[if self.near_end { all.len().saturating_sub(8) } else { 0 }..])
            .filter(|candidates| !candidates.is_empty())?;
        let object = self.target.get(pool);
        let vector = DVec3::from(self.vector.map(f64::from)) / 10.0;
        let id = object.id();
        let note = Change::property("Note", vec![self.text.to_owned()]);
        let command = match self.kind {
            0 => Command::Arrange(vec![id], Motion::by(vector)),
            6 => Command::Duplicate(vec![id], Motion::Slide(vector.xz())),
            7 => Command::Replace { targets: vec![id], type_name: "well".into(), model: None },
            8 => Command::Reorder {
                targets: vec![id],
                after: object
                    .zone()
                    .object(usize::from(self.vector[0].unsigned_abs()) % object.zone().object_count())?
                    .id(),
            },
            10 => {
                let spot = object.text_span(None);
                let at = level.map.page_offset(&spot) + spot.bytes.start;
                let text = DAMAGE[usize::from(self.vector[0].unsigned_abs()) % DAMAGE.len()].to_owned();
                Command::Text(spot.zone, vec![Splice::insert(at + object.text().len(), text)])
            }
            9 => {
                let text = Fragment::write(level, &[*object]).ok()?;
                Command::Paste {
                    fragment: Arc::new(Fragment::parse(&text).unwrap()),
                    zone: object.zone().id(),
                    landing: None,
                }
            }
            1 => Command::Set(vec![(id, Change::to(Transform { rotate: vector, ..object.transform() }))]),
            2 => Command::Set(vec![(id, note)]),
            3 => Command::Set(vec![(id, Change { properties: vec![("note".into(), None)], ..Change::default() })]),
            4 => Command::Remove(vec![id]),
            _ => Command::Add(Box::new(NewObject {
                zone: object.zone().id(),
                type_name: "well".into(),
                values: note,
                model: None,
            })),
        };
        Some((command, id))
    }
}

/// With no assets, so that nothing loads in the background.
fn document(bytes: &[u8]) -> Document {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.map"), bytes).unwrap();
    let mut level: Level = store::open(&folder.path().join("a.map"), Some(folder.path())).unwrap();
    level.assets = Arc::new(Assets::new(folder.path().join("nothing")));
    Document::new(level, Home::Untitled)
}

/// Runs each step, and hands over the map before it, the document after it and the step's object.
fn after_each(bytes: &[u8], steps: &[Step], mut inspect: impl FnMut(&Map, &Document, ObjectId, bool)) -> Document {
    let mut document = document(bytes);
    for step in steps {
        let before = document.level().map.clone();
        if let Some((command, target)) = step.command(document.level()) {
            let is_accepted = document.execute(&command).is_ok();
            inspect(&before, &document, target, is_accepted);
        }
    }
    document
}

fn values(map: &Map) -> Vec<String> {
    let mut locator = Locator::new(map);
    let damage = map
        .damage()
        .map(|(spot, fault)| format!("{fault:?} {:?}", locator.place(&spot).map(|place| (place.line, place.column))));
    let mut damage: Vec<_> = damage.collect();
    damage.sort();
    let zones = map
        .zones()
        .iter()
        .map(|zone| format!("{:?} {:?} {:?}", zone.number(), zone.declarations(), zone.object_types()));
    let objects = map.zones().iter().flat_map(|zone| zone.objects());
    let objects = objects.map(|object| {
        format!(
            "{} {} {} {:?} {:?}",
            object.index(),
            object.type_name(),
            object.is_terrain(),
            object.transform(),
            object.properties()
        )
    });
    zones.chain(objects).chain(damage).chain([format!("{:?}", map.locations())]).collect()
}

fn texts(map: &Map) -> Vec<(ObjectId, String)> {
    map.zones().iter().flat_map(|zone| zone.objects()).map(|object| (object.id(), object.text().to_owned())).collect()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_input_that_opens_saves_byte_for_byte(
        mut bytes in maps(),
        noise in prop::collection::vec((any::<Index>(), any::<u8>()), 0..6),
        code_page in select(vec![None, Some(encoding_rs::GBK), Some(encoding_rs::SHIFT_JIS), Some(encoding_rs::UTF_8)]),
    ) {
        for (at, byte) in noise {
            bytes.insert(at.index(bytes.len() + 1), byte);
        }
        let map = Map::read_in(bytes.clone(), code_page, None);
        prop_assume!(map.is_ok());
        prop_assert_eq!(map.unwrap().to_bytes(), bytes);
    }

    #[test]
    fn typed_values_equal_a_fresh_read(bytes in maps(), steps in steps()) {
        after_each(&bytes, &steps, |_, document, _, _| {
            let map = &document.level().map;
            assert_eq!(values(map), values(&Map::read(map.to_bytes()).unwrap()));
        });
    }

    #[test]
    fn an_edit_changes_only_its_own_text(bytes in maps(), mut steps in steps()) {
        // Typed text may well change what the text after it means.
        steps.retain(|step| step.kind != 10);
        let mut revision = Default::default();
        after_each(&bytes, &steps, |before, document, target, _| {
            let after = &document.level().map;
            let now = document.history().revision();
            let kept: HashMap<_, _> = texts(after).into_iter().collect();
            assert!(texts(before).iter().all(|(id, text)| *id == target || kept.get(id) == Some(text)));
            assert!(after.to_bytes().starts_with(&bytes[..12]));
            let is_unchanged = before.to_bytes() == after.to_bytes();
            assert_eq!(std::mem::replace(&mut revision, now) == now, is_unchanged, "only a real change makes a step");
        });
    }

    #[test]
    fn a_refused_command_changes_nothing(bytes in maps(), steps in steps()) {
        after_each(&bytes, &steps, |before, document, _, is_accepted| {
            let after = &document.level().map;
            assert!(is_accepted || (before.to_bytes() == after.to_bytes() && texts(before) == texts(after)));
        });
    }

    #[test]
    fn undo_restores_bytes_order_and_ids(bytes in maps(), steps in steps()) {
        let mut document = after_each(&bytes, &steps, |_, _, _, _| {});
        let edited = document.level().map.clone();
        document.go_to(0);
        prop_assert_eq!(&document.level().map.to_bytes(), &bytes);
        prop_assert_eq!(texts(&document.level().map), texts(&self::document(&bytes).level().map));
        prop_assert!(!document.has_unsaved_work());
        for _ in &steps {
assert_eq!(document.redo(), None);
}
        let map = &document.level().map;
        prop_assert_eq!((map.to_bytes(), texts(map)), (edited.to_bytes(), texts(&edited)));
        prop_assert!(texts(map).iter().all(|(id, text)| map.object(*id).unwrap().text() == text));
    }

    #[test]
    fn a_scene_kept_in_step_equals_a_rebuild(bytes in maps(), steps in steps()) {
        after_each(&bytes, &steps, |_, document, _, _| {
            assert_eq!(drawn(document.scene()), drawn(&Scene::of(document.level())));
        });
    }
}

#[test]
fn a_refused_command_keeps_what_can_be_redone() {
    let mut document = document(YARD.as_bytes());
    let [terrain, well] = [0, 1].map(|index| document.level().map.zones()[0].object(index).unwrap().id());
    document.execute(&Command::Remove(vec![well])).unwrap();
    document.undo();
    assert!(document.execute(&Command::Remove(vec![well, terrain])).is_err());
    assert_eq!((document.history().redo_label(), document.level().map.to_bytes()), (Some("Delete well"), YARD.into()));
}

#[test]
fn one_edit_visits_one_page() {
    let mut document = document(world(20_000).as_bytes());
    catch_up(&mut document);
    let rock = document.level().map.zones()[0].object(9000).unwrap().id();
    let before = document.objects_visited();
    document.execute(&Command::Arrange(vec![rock], Motion::by(DVec3::X))).unwrap();
    catch_up(&mut document);
    document.undo();
    catch_up(&mut document);
    let steps = 2;
    let visitors = ["the scene", "the checks"].len();
    assert_eq!(document.objects_visited() - before, steps * visitors * engine_map::syntax::reader::OBJECTS_PER_PAGE);
}

#[test]
fn playing_and_checking_leave_the_map_alone() {
    let project = Project::new(YARD);
    let level = store::open(&project.map, None).unwrap();
    let mut input = Input::default();
    input.movement.y = 1.0;
    let mut play = Play::start(level.clone(), Start::default()).unwrap();
    play.update(&input, 4.0);
    assert_eq!((play.zone().number(), check(&level, LoadMode::Wait)), (Some(1), Vec::new()));
    assert_eq!((level.map.to_bytes(), project.text()), (YARD.into(), YARD.into()));
}
