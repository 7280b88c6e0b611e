//! Zone and location edits keep the world whole.

use std::collections::HashMap;

use editor_edit::check::{Severity, check, locate};
use editor_edit::commands::{Command, Motion, NewObject, ZoneEdit};
use editor_session::document::{Document, Home};
use editor_session::script;
use editor_testing::ground::height;
use editor_testing::{Project, YARD, codes_in, in_repository, seeded, text_of};
use engine_assets::LoadMode;
use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Change, Map, ObjectId, ZoneId};
use glam::{DVec3, Vec3Swizzles};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::fixtures::catch_up;

/// The yard, then a location that is known only by declaring again, and a named one. Both have modelled terrains
/// under the name that the yard's sculpted ones have.
fn world() -> String {
    let zone = |number: u32, x: i32, declared: &str, more: &str| {
        format!(
            "\n// Zone {number}\n[zone {number}\\]\n{declared}  [nanoterra\\]\n    Pos = {x}; 0; 0;\n    Size = 24; 24;\n{more}  [\\nanoterra]\n  [rock\\]\n    Pos = 1; 0; 1;\n  [\\rock]\n[\\zone {number}]\n"
        )
    };
    let declared = |rock| {
        format!(
            "  [zoneobjects\\]\n    mesh nanoterra 'Models\\water.glb';\n    mesh rock 'Models\\{rock}';\n  [\\zoneobjects]\n"
        )
    };
    YARD.to_owned()
        + &zone(5, 24, &declared("rock.x"), "    Neighbors = -1; -1; 4; -1;\n")
        + &zone(4, 48, "", "    Neighbors = 5; -1; -1; -1;\n")
        + &zone(9, -48, &declared("boulder.glb"), "    Location = coast;\n")
}

fn edited(text: &str, script: &str) -> Level {
    let project = Project::new(text);
    let mut level = project.level();
    script::run(&mut level, script).unwrap();
    assert!(!codes_in(&level).contains(&"redeclared-mesh"));
    level
}

fn locations(map: &Map) -> Vec<Vec<u32>> {
    map.locations()
        .all()
        .iter()
        .map(|location| map.zones()[location.zones()].iter().map(|zone| zone.number().unwrap()).collect())
        .collect()
}

#[test]
fn a_new_zone_follows_the_file_s_style_and_leaves_the_next_zone_its_comment() {
    let text = world().replace('\n', "\r\n");
    let level = edited(&text, r#"{"op": "add_zone", "beside": 0, "side": "left"}"#);
    let new = "\n[zone 10\\]\n  [nanoterra2\\]\n    Pos = -24; 0; 0;\n    Neighbors = -1; -1; 0; -1;\n    LimTex = Terrain\\zone10-HASH.png;\n    \
               Size = 24; 24;\n    HeightRange = -16; 48;\n  [\\nanoterra2]\n[\\zone 10]\n\n// Zone 5";
    let hash = &level.map.zone_numbered(10).unwrap().terrain().unwrap().lim_tex.as_ref().unwrap()[15..23];
    assert_eq!(
        text_of(&level).replace(hash, "HASH"),
        world().replace("-1; 1; -1; -1", "10; 1; -1; -1").replace("\n// Zone 5", new).replace('\n', "\r\n")
    );
}

#[test]
fn a_zone_added_into_a_hole_meets_all_four_edges() {
    let mut level = engine_level::store::open(&in_repository("samples/valley/valley.map"), None).unwrap();
    let ops = [
        r#"{"op": "remove_zone", "zone": 0}"#,
        r#"{"op": "add_zone", "beside": 3, "side": "left"}"#,
        r#"{"op": "link_touching", "zone": 26}"#,
    ];
    script::run(&mut level, &ops.join("\n")).unwrap();
    // The way back from the cave led to zone 0.
    assert_eq!(
        (codes_in(&level), level.map.zone_numbered(26).unwrap().terrain().unwrap().neighbors),
        (vec!["dead-portal"], [2, 4, 3, 1])
    );
}

#[test]
fn a_removed_zone_hands_on_its_declarations_and_its_location_s_name() {
    let named = world().replace("-1; -1; 4; -1;", "-1; -1; 4; -1; Location = east;");
    let level = edited(&named, r#"{"op": "remove_zone", "zone": 5}"#);
    assert_eq!(locations(&level.map), [vec![0, 1], vec![4], vec![9]]);
    let heir = &level.map.zones()[2];
    assert_eq!(
        (heir.declarations().len(), heir.terrain().unwrap().location.as_deref(), heir.terrain().unwrap().neighbors),
        (2, Some("east"), [-1; 4])
    );
}

#[test]
fn renumbering_changes_the_tags_and_the_links_and_warns() {
    let mut level = Project::new(YARD).level();
    let warnings = script::run(&mut level, r#"{"op": "renumber_zone", "zone": 1, "number": 12}"#).unwrap();
    assert_eq!(text_of(&level), YARD.replace("zone 1", "zone 12").replace("-1; 1; -1", "-1; 12; -1"));
    assert!(warnings[0].message.to_string().contains("2008"));
    assert!(script::run(&mut level, r#"{"op": "renumber_zone", "zone": 12, "number": 0}"#).is_err());
}

#[test]
fn a_zone_takes_its_comment_and_its_ground_to_another_location() {
    let level = edited(&world(), r#"{"op": "move_to_location", "zone": 4, "with": 0}"#);
    assert_eq!(locations(&level.map), [vec![0, 1, 4], vec![5], vec![9]]);
    let text = text_of(&level);
    assert!(text.contains("[\\zone 1]\n\n// Zone 4\n[zone 4\\]") && text.contains("[\\zone 5]\n\n// Zone 9"), "{text}");
    assert!(
        text.contains("mesh nanoterra2 'Models\\water.glb';")
            && level.map.declaration(level.map.zones()[0].id(), &"nanoterra".into()).is_none()
    );
}

#[test]
fn starting_a_location_and_merging_it_back_gives_the_same_models() {
    let start = r#"{"op": "start_location", "zone": 4, "name": "far east"}"#;
    assert_eq!(locations(&edited(&world(), start).map), [vec![0, 1], vec![5], vec![4], vec![9]]);
    let merged = edited(&world(), &format!("{start}\n{}", r#"{"op": "merge_locations", "zone": 4, "with": 5}"#));
    assert_eq!(text_of(&merged).replace("  [zoneobjects\\]\n  [\\zoneobjects]\n", ""), world());
}

#[derive(Clone, Debug)]
struct Step {
    kind: u8,
    zones: [Index; 2],
    object: Index,
    side: Side,
}

impl Step {
    /// With the zone or the object that it tells to move, if any.
    fn command(&self, map: &Map) -> (Command, Option<ZoneId>, Option<ObjectId>) {
        let [zone, other] = self.zones.map(|index| index.get(map.zones()));
        let id = zone.id();
        let side = self.side;
        let step = self.side.outward().extend(0.0).xzy() * 24.0;
        let object = zone.object(self.object.index(zone.object_count())).unwrap().id();
        let edit = match self.kind {
            0 => ZoneEdit::Add { beside: id, side, is_backdrop: id == other.id() },
            1 => ZoneEdit::Remove(id),
            2 => return (Command::Zones(ZoneEdit::Move(id, step)), Some(id), None),
            3 => ZoneEdit::Duplicate(id, step),
            4 => ZoneEdit::Renumber(id, None),
            5 => ZoneEdit::Link { zone: id, side, to: other.id() },
            6 => ZoneEdit::Unlink(id, None),
            7 => ZoneEdit::LinkTouching(None),
            8 => ZoneEdit::StartLocation(id, "it's; new".into()),
            9 => ZoneEdit::Join(vec![id], other.id()),
            10 => ZoneEdit::merge(map, id, other.id()),
            11 => ZoneEdit::Secede(id, "apart".into()),
            12 => {
                let is_terrain = zone.terrain().unwrap().id == object;
                return (
                    Command::Arrange(vec![object], Motion::by(other.centre() - zone.centre())),
                    is_terrain.then_some(id),
                    Some(object),
                );
            }
            13 => {
                return (
                    Command::Duplicate(vec![object], Motion::by(other.centre() - zone.centre() + DVec3::X)),
                    None,
                    None,
                );
            }
            14 => return (Command::Remove(vec![object]), None, None),
            _ => {
                return (
                    Command::Add(Box::new(NewObject {
                        zone: id,
                        type_name: "well".into(),
                        values: Change::default(),
                        model: None,
                    })),
                    None,
                    None,
                );
            }
        };
        (Command::Zones(edit), None, None)
    }
}

/// Where each object is, and for a terrain also its model.
fn places(map: &Map) -> HashMap<ObjectId, (ZoneId, DVec3, Option<String>)> {
    let model = |object: &engine_map::Object<'_>| {
        if !object.is_terrain() {
            return None;
        }
        map.declaration(object.zone().id(), object.type_name()).map(|declaration| declaration.path.clone())
    };
    map.zones()
        .iter()
        .flat_map(|zone| zone.objects())
        .map(|object| (object.id(), (object.zone().id(), object.world_transform().pos, model(&object))))
        .collect()
}

fn location_mates(map: &Map) -> HashMap<ZoneId, usize> {
    map.zones().iter().enumerate().map(|(index, zone)| (zone.id(), map.locations().index_of_zone(index))).collect()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn random_edits_keep_a_clean_world_whole(
        style in 0..3,
        steps in prop::collection::vec(
            (0..16_u8, any::<[Index; 2]>(), any::<Index>(), select(&Side::ALL[..])).prop_map(|(kind, zones, object, side)| Step { kind, zones, object, side }),
            1..12,
        ),
    ) {
        let text = [world(), world().replace('\n', "\r\n").trim_end().to_owned() + "\u{1a}", world().replace("]\n\n// Zone 4\n", "] ")][style as usize].clone();
        let project = Project::new(&text);
        let mut document = Document::new(project.level(), Home::Untitled);
        for step in &steps {
            let before = document.level().map.clone();
            let (command, moved_zone, moved_object) = step.command(&before);
            let refusal = document.execute(&command).err().map(|error| error.to_string()).unwrap_or_default();
            prop_assert!(["", "is there already", "terrain", "at least one zone"].iter().any(|reason| refusal == *reason || (!reason.is_empty() && refusal.contains(reason))), "{refusal}");
            catch_up(&mut document);
            let level = document.level();
            let after = places(&document.level().map);
            let fresh = check(level, LoadMode::Wait);
            prop_assert!(fresh.iter().all(|finding| finding.problem.severity == Severity::Warning && finding.problem.code != "redeclared-mesh" && finding.problem.code != "one-way-link"), "{fresh:?}\n{}", text_of(level));
            prop_assert_eq!(locate(level, document.problems()), fresh);
            for (id, (zone, place, model)) in places(&before).into_iter().filter(|(id, _)| after.contains_key(id)) {
                prop_assert!(after[&id].2 == model && (after[&id].1 == place || Some(zone) == moved_zone || Some(id) == moved_object), "{}", text_of(level));
            }
            let [was, is] = [&before, &level.map].map(location_mates);
            let kept: Vec<_> = was.keys().filter(|id| is.contains_key(id) && !(8..12).contains(&step.kind)).collect();
            prop_assert!(kept.iter().all(|a| kept.iter().all(|b| (was[a] == was[b]) == (is[a] == is[b]))), "a boundary moved:\n{}", text_of(level));
            prop_assert_eq!(locations(&Map::read(level.map.to_bytes()).unwrap()), locations(&level.map));
            prop_assert_eq!(text_of(level).find('\u{1a}'), text.find('\u{1a}').map(|_| text_of(level).len() - 1));
        }
        document.go_to(0);
        catch_up(&mut document);
        prop_assert_eq!((text_of(document.level()), document.problems().count()), (text, 0));
    }
}

#[test]
fn portals_follow_a_renumbered_zone_and_other_objects_do_not() {
    let objects = "[portal\\] Zone = 1; [\\portal] [portal\\] Zone = 0; [\\portal] [rock\\] Zone = 1; [\\rock]\n";
    let mut level = Project::new(&YARD.replace("[\\zone 0]", &format!("{objects}[\\zone 0]"))).level();
    script::run(&mut level, r#"{"op": "renumber_zone", "zone": 1, "number": 7}"#).unwrap();
    assert!(text_of(&level).contains(&objects.replacen("Zone = 1", "Zone = 7", 1)));
}

#[test]
fn a_new_zone_runs_out_from_a_hill_with_no_ridges() {
    let mut level = Project::new("").level();
    let script = r#"{"op": "add_grid", "size": 64}
        {"op": "raise", "points": [[32, 0]], "radius": 16, "falloff": 1, "by": 20}
        {"op": "add_zone", "beside": 0, "side": "right"}"#;
    script::run(&mut level, script).unwrap();
    let heights: Vec<_> = (32..96).map(|x| height(&level, [f64::from(x), 0.0])).collect();
    let bends: Vec<_> = heights
        .windows(3)
        .map(|triple| triple[0] - 2.0 * triple[1] + triple[2])
        .filter(|bend| bend.abs() > 0.005)
        .collect();
    assert!(heights.is_sorted_by(|near, far| near >= far) && heights[0] > 19.0, "{heights:?}");
    assert_eq!(bends.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count(), 1, "{bends:?}");
}

#[test]
fn a_portal_is_a_problem_while_its_zone_is_gone() {
    let text =
        YARD.replace("[\\zone 0]", "[portal\\] Zone = 1; [\\portal] [portal\\] Zone = 7; [\\portal]\n[\\zone 0]");
    let mut level = Project::new(&text).level();
    let mut checker = editor_edit::check::Checker::default();
    for (op, dead) in [
        ("", &["zone 7"][..]),
        (r#"{"op": "renumber_zone", "zone": 1, "number": 7}"#, &[]),
        (r#"{"op": "remove_zone", "zone": 7}"#, &["zone 7", "zone 7"]),
    ] {
        script::run(&mut level, op).unwrap();
        checker.advance(&level, engine_assets::LoadMode::Wait, None);
        let found: Vec<_> = checker
            .problems()
            .filter(|problem| problem.code == "dead-portal")
            .map(|problem| &*problem.message)
            .collect();
        let wanted: Vec<_> =
            dead.iter().map(|target| format!("this portal leads to {target}, which does not exist")).collect();
        assert_eq!(found, wanted, "{op}");
    }
}
