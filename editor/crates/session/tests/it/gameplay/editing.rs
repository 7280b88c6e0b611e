//! Wires and references follow copies, prefabs, deletions and merges, and bad ones can be fixed.

use editor_edit::check::{check, fixes};
use editor_edit::commands::wiring::Connect;
use editor_testing::ground::save;
use editor_testing::{codes_in, text_of};
use editor_versioning::compare::Strategy;
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Uid;
use engine_map::wire::wires_of;
use glam::Vec3Swizzles;
use serde_json::json;

use super::stage::Stage;
use crate::fixtures::edited;
use crate::merge_pieces::merged;

/// A lever at X = 4 that opens a gate at X = 6.
fn gateway() -> Stage {
    let mut stage = Stage::new();
    stage.add("lever", "lever", [4.0, 5.0], json!({})).add("gate", "gate", [6.0, 5.0], json!({}));
    stage.wire("lever", "pulled", "gate", "open");
    stage
}

/// Each wire, with its ends by their X.
fn wires(level: &Level) -> Vec<String> {
    let mut found = Vec::new();
    for source in level.map.zones().iter().flat_map(|zone| zone.objects()) {
        for wire in wires_of(&source).into_iter().map(|written| written.wire.unwrap()) {
            let target = level.map.holder(&wire.target).unwrap();
            let [from, to] = [&source, &target].map(|end| end.world_transform().pos.xz().x.round());
            found.push(format!("{from} {} {to} {}", wire.event, wire.action));
        }
    }
    found.sort();
    found
}

#[test]
fn a_copy_of_both_ends_has_its_own_wire_and_a_copy_of_one_end_shares_the_other() {
    let mut stage = gateway();
    stage.run(json!({"op": "duplicate", "uids": ["@lever", "@gate"], "by": [10, 0, 0]}));
    stage.run(json!({"op": "duplicate", "uids": ["@lever"], "by": [20, 0, 0]}));
    assert_eq!(wires(&stage.level), ["14 pulled 16 open", "24 pulled 6 open", "4 pulled 6 open"]);
    assert_eq!(codes_in(&stage.level), [""; 0]);
}

#[test]
fn each_instance_of_a_prefab_is_wired_within_itself_and_follows_the_prefab() {
    let mut stage = gateway();
    stage.run(json!({"op": "group", "uids": ["@lever", "@gate"], "uid": "@way"}));
    stage.run(json!({"op": "make_prefab", "uids": ["@way"], "name": "gateway"}));
    stage.run(json!({"op": "place_prefab", "name": "gateway", "at": [-15, 5]}));
    stage.wire("lever", "released", "gate", "close").run(json!({"op": "apply_prefab", "uids": ["@way"]}));
    let level = stage.level;
    assert_eq!(
        wires(&level),
        ["-16 pulled -14 open", "-16 released -14 close", "4 pulled 6 open", "4 released 6 close"]
    );
    assert_eq!(codes_in(&level), [""; 0]);
}

#[test]
fn deleting_a_target_takes_its_wires_along_and_undo_brings_them_back() {
    let mut stage = gateway();
    let before = text_of(&stage.level);
    let remove = json!({"op": "remove", "uids": ["@gate"]});
    crate::fixtures::edit(&mut stage.level, &[remove.clone(), json!({"op": "undo"})]);
    assert_eq!(text_of(&stage.level), before);
    stage.run(remove);
    assert_eq!(wires(&stage.level), [""; 0]);
}

#[test]
fn wires_that_two_branches_add_to_one_object_both_stay() {
    let stage = gateway();
    save(&stage.project, &stage.level);
    let connect = |event, action| json!({"op": "connect", "source": "@lever", "event": event, "target": "@gate", "action": action});
    let sides = [vec![], vec![connect("released", "close")], vec![connect("refused", "lock")]];
    let levels = sides.map(|ops| edited(&stage.project, &ops));
    let (level, conflicts) = merged(levels.each_ref(), &Strategy::default());
    assert_eq!(conflicts, [""; 0]);
    assert_eq!(wires(&level), ["4 pulled 6 open", "4 refused 6 lock", "4 released 6 close"]);
}

#[test]
fn a_merge_leaves_no_wire_to_what_the_other_side_deleted() {
    let stage = gateway();
    save(&stage.project, &stage.level);
    let connect =
        json!({"op": "connect", "source": "@lever", "event": "released", "target": "@gate", "action": "close"});
    let sides = [vec![], vec![connect], vec![json!({"op": "remove", "uids": ["@gate"]})]];
    let levels = sides.map(|ops| edited(&stage.project, &ops));
    for strategy in [Strategy::default(), Strategy::Theirs] {
        let (level, conflicts) = merged(levels.each_ref(), &strategy);
        assert_eq!((conflicts.len(), codes_in(&level).contains(&"dead-reference")), (1, false), "{}", text_of(&level));
    }
}

#[test]
fn a_bad_wire_is_a_problem_and_its_first_fix_mends_it() {
    let stage = gateway();
    let text = text_of(&save(&stage.project, &stage.level));
    let mended = ["4 pulled 6 open".to_owned()];
    let slips: [(_, _, _, &[String]); 7] = [
        ("pulled;", "puled;", "bad-wire", &mended),
        ("open;", "opne;", "bad-wire", &mended),
        ("; @gate;", "; @gone;", "dead-reference", &[]),
        ("; @gate; open", ", @gate, open", "no-effect", &[]),
        ("open;", "open; 'if coin > 1'; 'if key > 1';", "bad-wire", &[]),
        ("; @gate;", "; gate;", "no-effect", &[]),
        ("open;", "open; 'delay soon';", "bad-wire", &[]),
    ];
    for (right, wrong, code, expected) in slips {
        std::fs::write(&stage.project.map, text.replace(right, wrong)).unwrap();
        let mut level = stage.project.level();
        assert_eq!(codes_in(&level), [code], "{wrong}");
        let fix = fixes(&check(&level, LoadMode::Wait)[0].problem, &level).remove(0);
        fix.command.plan(&level).unwrap().swap.apply(&mut level);
        assert_eq!((codes_in(&level), wires(&level).as_slice()), (vec![], expected), "{}", fix.label);
    }
}

#[test]
fn what_can_do_nothing_is_a_problem() {
    let mut stage = Stage::new();
    stage.volume("teleport", "portal", [5.0, 5.0], json!({})).add("spawner", "mint", [9.0, 9.0], json!({}));
    stage.add("counter", "tally", [3.0, 9.0], json!({}));
    stage.wire_with("portal", "sent", "tally", "add", json!({"with": "lots"}));
    let mut codes = codes_in(&stage.level);
    codes.sort_unstable();
    assert_eq!(codes, ["bad-wire", "loose-end", "loose-end"]);
}

#[test]
fn conditions_and_counters_follow_a_type_that_is_renamed() {
    let mut stage = gateway();
    stage.add("counter", "purse", [9.0, 9.0], json!({"Count": "coin"}));
    stage.wire_with("lever", "released", "gate", "close", json!({"if": "coin < 3", "with": "if coin"}));
    stage.run(json!({"op": "set_type", "type": "coin", "keys": {"name": "ducat"}}));
    let text = text_of(&stage.level);
    assert!(text.contains("'with if coin'; 'if ducat < 3';") && text.contains("Count = ducat;"), "{text}");
}

#[test]
fn the_likeliest_wire_suits_its_target_and_a_second_one_undoes_the_first() {
    let mut stage = gateway();
    stage.add("rock", "rock", [9.0, 9.0], json!({}));
    stage.volume("trigger", "step", [20.0, 9.0], json!({}));
    let id = |uid| stage.level.map.holder(&Uid::parse(uid).unwrap()).unwrap().id();
    let guesses =
        [("@lever", "@gate"), ("@step", "@gate"), ("@step", "@rock"), ("@lever", "@step")].map(|(source, target)| {
            let Connect { event, action, .. } = Connect::likeliest(&stage.level, id(source), id(target)).unwrap();
            format!("{event} {action}")
        });
    assert_eq!(guesses, ["released close", "enter open", "enter hide", "pulled disable"]);
}

#[test]
fn a_further_wire_keeps_to_its_target_s_own_actions_and_is_never_one_that_is_there() {
    let mut stage = gateway();
    for type_name in ["counter", "message", "timer", "rock"] {
        stage.add(type_name, type_name, [9.0, 9.0], json!({}));
    }
    stage.wire("counter", "reached", "message", "say");
    stage.wire("timer", "tick", "message", "say");
    stage.wire("lever", "pulled", "rock", "hide");
    let id = |uid| stage.level.map.holder(&Uid::parse(uid).unwrap()).unwrap().id();
    let guess = |source, target| match Connect::likeliest(&stage.level, id(source), id(target)) {
        Ok(Connect { event, action, .. }) => format!("{event} {action}"),
        Err(refusal) => refusal.to_string(),
    };
    assert_eq!(guess("@counter", "@message"), "dropped say");
    assert_eq!(guess("@lever", "@rock"), "released show");
    assert_eq!(guess("@timer", "@message"), "`tick` is wired to `say` on this message already");
}
