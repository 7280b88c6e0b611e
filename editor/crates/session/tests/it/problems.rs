//! Each rule finds its problem once, at its line, and its first fix puts that right.

use editor_edit::check::{Checker, check, fix_all, fixes, waiver};
use editor_edit::commands::{Command, ZoneEdit};
use editor_testing::{Project, YARD, codes_in, text_of, yard_with};
use engine_assets::LoadMode;
use engine_level::Level;

fn apply(level: &mut Level, command: &Command) {
    command.plan(level).unwrap().swap.apply(level);
}

fn in_second_zone(text: &str) -> String {
    YARD.replace("[\\zone 1]", &format!("{text}\n[\\zone 1]"))
}

#[test]
fn each_fault_is_reported_at_its_line_and_its_fix_leaves_a_clean_map() {
    let second = |text: &str| YARD.replace("[zone 1\\]", &format!("[zone 1\\] {text}"));
    let far = "[zone 2\\] [nanoterra\\] Pos = 24; 0; 0; Size = 24; 24; Neighbors = 0; -1; -1; -1; Waive = one-way-link; [\\nanoterra] [\\zone 2]";
    let restored = Some(YARD.to_owned());
    let cases = [
        (YARD.replace("  [\\well]\n", ""), "unclosed-tag", 12, restored.clone()),
        (YARD.replace("  [\\zoneobjects]\n", ""), "unclosed-tag", 3, restored.clone()),
        (YARD.replace("[\\zone 0]\n", ""), "unclosed-tag", 2, restored.clone()),
        (YARD.replace("[\\zone 0]", "  [\\oak]\n[\\zone 0]"), "mismatched-tag", 20, restored.clone()),
        (YARD.replace("6; 0; 5", "6, 0, 5"), "bad-value", 16, restored.clone()),
        (YARD.replace("Pos = 6", "Pos 6"), "syntax", 16, restored.clone()),
        (
            YARD.replace(
                "    Pos = 6; 0; 5;\n",
                "<<<<<<< a\n    Pos = 6; 0; 5;\n=======\n    Pos = 7; 0; 5;\n>>>>>>> b\n",
            ),
            "syntax",
            16,
            restored.clone(),
        ),
        (YARD.replace("    Pos = 0; 0; 24;\n", ""), "terrain-without-pos", 22, restored.clone()),
        (second("[rock\\] [\\rock]"), "terrain-not-first", 22, None),
        (format!("{YARD}[zone 2\\]\n[\\zone 2]"), "terrain-missing", 28, None),
        (
            format!("{YARD}[zone 1\\] [nanoterra\\] Pos = 500; 0; 0; [\\nanoterra] [\\zone 1]"),
            "duplicate-zone",
            28,
            None,
        ),
        (
            YARD.replace("[well", "[wlel")
                .replace("[\\well", "[\\wlel")
                .replace("[\\zone 1]", "[well\\] [\\well] [\\zone 1]"),
            "undeclared-mesh",
            12,
            None,
        ),
        (YARD.replace("-1; 1; -1", "8; 1; -1"), "unknown-neighbor", 9, restored.clone()),
        (YARD.replace("    mesh rock 'Models\\rock.x';\n", ""), "undeclared-mesh", 14, restored.clone()),
        (
            second("[zoneobjects\\] mesh rock Models\\rock.x [\\zoneobjects]")
                .replace("    mesh rock 'Models\\rock.x';\n", ""),
            "declared-late",
            14,
            None,
        ),
        (
            second("[zoneobjects\\] mesh rock Models/ROCK.x [\\zoneobjects]")
                .replace("[\\zone 1]", "[well\\] [\\well] [\\zone 1]"),
            "redeclared-mesh",
            21,
            None,
        ),
        (
            YARD.replace("  [\\zoneobjects]", "    mesh oak 'Models\\oak.glb';\n  [\\zoneobjects]"),
            "unused-mesh",
            6,
            restored.clone(),
        ),
        (YARD.replace("    Pos = 6;", "    pos = 1; 0; 1;\n    Pos = 6;"), "duplicate-property", 17, restored.clone()),
        (yard_with(&[("well", [-6.0, 0.0, 2.0])]), "duplicate-object", 20, restored.clone()),
        (YARD.replace("-2; 2; 2", "-2; 0; 2"), "zero-scale", 18, restored.clone()),
        (YARD.replace("-1; -1; -1; 0", "-1; -1; -1; -1"), "one-way-link", 9, restored.clone()),
        (YARD.replace("0; 0; 24", "24; 0; 0"), "link-mismatch", 24, None),
        (
            format!("{YARD}[zone 2\\] [nanoterra\\] Pos = 20; 0; 0; Size = 24; 24; [\\nanoterra] [\\zone 2]"),
            "zone-overlap",
            28,
            None,
        ),
        (format!("{YARD}{far}"), "unreachable-zone", 28, None),
        (in_second_zone("[rock\\] Pos = 1; 0; -20; [\\rock]"), "outside-zone", 27, None),
        (YARD.replace("6; 0; 5", "60; 0; 5"), "outside-zone", 16, None),
        (YARD.replace("6; 0; 5", "6; 0.6; 5"), "floating", 16, restored.clone()),
        (YARD.replace("6; 0; 5", "6; -3; 5"), "buried", 16, restored.clone()),
        (YARD.replace("0; 0; 24", "0; 0.2; 24"), "seam", 24, restored),
        (YARD.replace("0; 0; 24;", "0; 0; 24; LimTex = wall.png;"), "blocked-border", 24, None),
    ];
    let project = Project::new("");
    image::RgbImage::from_pixel(2, 2, [0, 255, 0].into()).save(project.folder.path().join("wall.png")).unwrap();
    for (text, code, line, expected) in cases {
        project.write("yard.map", &text);
        let mut level = project.level();
        let found = check(&level, LoadMode::Wait);
        assert_eq!(
            found.iter().map(|finding| (finding.problem.code, finding.line)).collect::<Vec<_>>(),
            [(code, line)],
            "{text}"
        );
        let fix = fixes(&found[0].problem, &level).remove(0);
        apply(&mut level, &fix.command);
        assert_eq!(codes_in(&level), [""; 0], "{}: {}", fix.label, text_of(&level));
        assert!(expected.is_none_or(|expected| expected == text_of(&level)), "{}: {}", fix.label, text_of(&level));
    }
}

#[test]
fn wrapping_links_backdrops_and_other_locations_in_the_same_place_are_no_problem() {
    let wrapped = YARD.replace("-1; 1; -1; -1", "0; 1; 0; 1").replace("-1; -1; -1; 0", "-1; 0; -1; 0");
    let backdrop = "[zone 2\\] [nanoterra\\] Pos = 0; 9; 48; Size = 24; 24; [\\nanoterra] [\\zone 2]\n";
    let cellar = "[zone 3\\] [nanoterra\\] Pos = 0; -50; 0; Location = cellar; [\\nanoterra] [\\zone 3]";
    assert_eq!(codes_in(&Project::new(&format!("{wrapped}{backdrop}{cellar}")).level()), [""; 0]);
}

#[test]
fn a_limtex_that_disagrees_with_its_model_is_reported() {
    let project = Project::new(
        "[zone 0\\] [zoneobjects\\] mesh nanoterra Models/water.glb; [\\zoneobjects]\n[nanoterra\\] Pos = 0; 0; 0; HeightRange = 0; 4;\nLimTex = slope.png; [\\nanoterra] [\\zone 0]",
    );
    let found = check(&project.level(), LoadMode::Wait);
    assert_eq!(
        found.iter().map(|finding| (finding.problem.code, finding.line)).collect::<Vec<_>>(),
        [("limtex-mismatch", 3)]
    );
}

#[test]
fn all_of_a_kind_are_fixed_in_one_step_across_pages_and_zones() {
    let rocks = |closing: &str| {
        (0..300)
            .map(|index| format!("  [rock\\]\n    Pos = 1; 0; {};\n{closing}", f64::from(index) / 100.0))
            .collect::<Vec<_>>()
            .concat()
    };
    let with = |closing| YARD.replace("[\\zone ", &(rocks(closing) + "[\\zone "));
    let project = Project::new(&with(""));
    let mut level = project.level();
    let found = check(&level, LoadMode::Wait);
    let command = fix_all(found.iter().map(|finding| &finding.problem), &level).unwrap();
    apply(&mut level, &command);
    assert_eq!(
        found.iter().map(|finding| finding.problem.code).filter(|code| *code != "unclosed-tag").collect::<Vec<_>>(),
        [""; 0]
    );
    assert_eq!((found.len(), text_of(&level)), (600, with("  [\\rock]\n")));
}

#[test]
fn a_waiver_goes_with_its_object_and_a_type_or_a_tolerance_covers_many() {
    let project =
        Project::new(&yard_with(&[("rock", [9.0, 2.0, 9.0]), ("well", [-9.0, 3.0, -9.0]), ("well", [9.0, 0.8, -9.0])]));
    let mut level = project.level();
    let first = |level: &Level| check(level, LoadMode::Wait).remove(0).problem;
    let waive = waiver::toggle(&level, &first(&level)).unwrap();
    apply(&mut level, &waive);
    let zone = level.map.zones()[0].id();
    let ids: Vec<_> = level.map.zones()[0].objects().map(|object| object.id()).collect();
    apply(&mut level, &Command::Reorder { targets: vec![ids[3]], after: ids[0] });
    apply(&mut level, &Command::Zones(ZoneEdit::Secede(zone, "far".into())));
    project.write("yard.map", text_of(&level));
    assert!(codes_in(&project.level()) == ["floating"; 2] && text_of(&level).contains("Waive = floating;"));

    let waive = waiver::toggle_for_type(&level, &first(&level)).unwrap();
    apply(&mut level, &waive);
    assert_eq!(codes_in(&level), [""; 0]);
    project.write("project.toml", "ground_tolerance = 1");
    assert_eq!(codes_in(&project.level()), ["floating"]);
}

#[test]
fn a_waiver_between_two_zones_holds_whichever_comes_first() {
    let project = Project::new(&YARD.replace("0; 0; 24;", "0; 1; 24; Waive = seam:bottom;"));
    let mut level = project.level();
    let first = level.map.zones()[0].id();
    apply(&mut level, &Command::Zones(ZoneEdit::Secede(first, "last".into())));
    assert!(level.map.zones()[1].id() == first && !codes_in(&level).contains(&"seam"));
}

#[test]
fn fixing_all_seams_moves_the_zone_that_is_out_of_step_once() {
    let project = Project::new("");
    let mut level = project.level();
    let script = r#"{"op": "add_grid", "columns": 3, "rows": 3, "size": 16, "cells": 4}
        {"op": "move_zone", "zone": 0, "by": [0, 3, 0]}
        {"op": "fix", "code": "seam"}"#;
    editor_session::script::run(&mut level, script).unwrap();
    assert!(level.map.zones().iter().all(|zone| zone.centre().y == 0.0));
}

#[test]
fn fixing_all_keeps_both_fixes_of_an_object_whose_problems_are_listed_apart() {
    let rock = |x: i32| format!("[rock\\] Pos = {x}; 0; 0; Waive = nothing; Tint = nothing; [\\rock]\n");
    let project = Project::new(&YARD.replace("[\\zone 0]", &format!("{}{}[\\zone 0]", rock(1), rock(3))));
    let mut level = project.level();
    let mut checker = Checker::default();
    checker.advance(&level, LoadMode::Wait, None);
    assert_eq!(checker.problems().map(|problem| problem.code).collect::<Vec<_>>(), ["no-effect"; 4]);
    let command = fix_all(checker.problems(), &level).unwrap();
    apply(&mut level, &command);
    assert_eq!(codes_in(&level), [""; 0]);
}
