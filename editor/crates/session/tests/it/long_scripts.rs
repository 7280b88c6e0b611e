//! A script defers its type edits and gathers its new objects, which must not change what it builds.

use editor_testing::{Project, YARD, text_of};
use engine_level::Level;
use engine_level::prelude::*;
use serde_json::{Value, json};

use crate::fixtures::{edit, edited};

const ISLAND: &str =
    "[zone 2\\]\n  [nanoterra\\]\n    Pos = 900; 0; 0;\n    Location = island;\n  [\\nanoterra]\n[\\zone 2]\n";

fn random_op(rng: &mut fastrand::Rng) -> Value {
    let mut random_name = || rng.choice(["well", "coin", "door", "a", "B", "b", "c", "d"]).unwrap();
    let name = random_name();
    let other = random_name();
    let model = rng.choice(["Models\\rock.x", "Models\\oak.glb"]).unwrap();
    // Only one zone of each location gets objects, or a declaration that moves would leave an empty block behind.
    let zone = rng.choice([0, 2]).unwrap();
    let set_type = |keys| json!({"op": "set_type", "type": name, "keys": keys});
    match rng.u32(..14) {
        0..3 => json!({"op": "add", "zone": zone, "type": name, "properties": {"Needs": other}}),
        3..6 => json!({"op": "add", "zone": zone, "type": name, "model": model}),
        6 | 7 => set_type(json!({"model": model})),
        8 => set_type(json!({"scale": rng.u32(1..3)})),
        9 => set_type(json!({"name": other})),
        10 => json!({"op": "remove_type", "type": name}),
        11 => json!({"op": "translate", "zone": 0, "index": 1, "by": [0, 1, 0]}),
        12 => json!({"op": "fix", "code": "unknown-clip"}),
        _ => set_type(json!({"clip": "dance", "animated": true})),
    }
}

fn outcome(level: &Level) -> (String, String, u32) {
    (text_of(level), format!("{:#?}", level.project.types), level.project.next_code())
}

#[test]
fn a_script_builds_what_its_lines_build_one_at_a_time_and_undoes_them_one_at_a_time() {
    let start = Project::new(&format!("{YARD}{ISLAND}"));
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut level = start.level();
        let mut ops = Vec::new();
        let mut states = vec![outcome(&level)];
        for op in (0..30).map(|_| random_op(&mut rng)) {
            match editor_session::script::run(&mut level, &op.to_string()) {
                Ok(_) => ops.push(op),
                Err(alone) => {
                    let script: String = ops
                        .iter()
                        .chain([&op, &ops.last().cloned().unwrap_or_default()])
                        .map(|line| format!("{line}\n"))
                        .collect();
                    let together = editor_session::script::run(&mut start.level(), &script).unwrap_err();
                    assert_eq!(
                        (together.line, together.cause.to_string()),
                        (ops.len() + 1, alone.cause.to_string()),
                        "seed {seed}"
                    );
                }
            }
            states.push(outcome(&level));
        }
        states.dedup();
        assert_eq!(outcome(&edited(&start, &ops)), outcome(&level), "seed {seed}");

        let undone = rng.usize(1..states.len());
        ops.extend(vec![json!({"op": "undo"}); undone]);
        assert_eq!(outcome(&edited(&start, &ops)), states[states.len() - 1 - undone], "seed {seed}");
        ops.extend(vec![json!({"op": "redo"}); undone]);
        assert_eq!(outcome(&edited(&start, &ops)), outcome(&level), "seed {seed}");
    }
}

#[test]
fn a_model_that_the_location_does_not_take_gets_a_warning() {
    let add = |name, model| json!({"op": "add", "zone": 0, "type": name, "model": model});
    let ops = [add("well", "Models/WELL.x"), add("well", "Models\\rock.x"), add("new", "a.x"), add("new", "b.x")];
    let warnings = edit(&mut Project::new(YARD).level(), &ops);
    assert!(warnings.len() == 2 && warnings[0].contains("well.x") && warnings[1].contains("a.x"), "{warnings:?}");
}

#[test]
fn undo_and_redo_in_the_middle_of_a_script_take_one_line_each() {
    let project = Project::new(YARD);
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut ops = Vec::new();
        let mut done = Vec::new();
        let mut undone = Vec::new();
        for line in 0..14 {
            let op = match rng.u32(..9) {
                0..3 => json!({"op": "add", "zone": 0, "type": "oak", "pos": [line, 0, 0]}),
                3 => json!({"op": "set_type", "type": "coin", "keys": {"scale": line + 1}}),
                4 => json!({"op": "translate", "zone": 0, "index": 1, "by": [0, 1, 0]}),
                5 => json!({"op": "set", "zone": 0, "index": 1}),
                6 => json!({"op": "redo"}),
                _ => json!({"op": "undo"}),
            };
            match op["op"].as_str().unwrap() {
                "undo" => undone.extend(done.pop()),
                "redo" => done.extend(undone.pop()),
                // It changes nothing, and so makes no step.
                "set" => {}
                _ => {
                    done.push(op.clone());
                    undone.clear();
                }
            }
            ops.push(op);
        }
        assert_eq!(outcome(&edited(&project, &ops)), outcome(&edited(&project, &done)), "seed {seed}");
    }
}
