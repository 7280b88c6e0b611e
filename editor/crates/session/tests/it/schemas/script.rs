use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use editor_session::script::{self, OpError, ScriptError, ScriptWarning};
use editor_testing::{Project, in_repository};
use engine_level::Level;
use serde_json::{Value, json};

use super::validator::{Validator, beyond_limits, count_described_keys, examples, of_no_kind, with};

fn validator() -> Validator {
    Validator::new(script::schema())
}

fn lines_of(script: &str) -> impl Iterator<Item = Value> {
    script.lines().filter(|line| line.starts_with('{')).map(|line| serde_json::from_str(line).unwrap())
}

/// The schema of each key of an op.
fn keys_of<'a>(schema: &'a Value, op: &Value) -> &'a serde_json::Map<String, Value> {
    let mut rules = schema["allOf"].as_array().unwrap().iter();
    let rule = rules.find(|rule| rule["if"]["properties"]["op"]["const"] == *op).unwrap();
    rule["then"]["properties"].as_object().unwrap()
}

fn run(level: &Level, line: &Value) -> Result<Vec<ScriptWarning>, ScriptError> {
    script::run(&mut level.clone(), &line.to_string())
}

/// Runs the script of every op, and shows each line to `visit` with the level that it applies to. Gives the last level.
fn with_every_op(mut visit: impl FnMut(&Level, &Value)) -> Level {
    let project = Project::new("");
    project.write("project.toml", "");
    let mut level = project.level();
    let mut before_run = level.clone();
    let mut run = String::new();
    for line in lines_of(&fs::read_to_string(in_repository("editor/tests/releases/every-op.jsonl")).unwrap()) {
        visit(&level, &line);
        // These go on from the lines before them, and so must be in one script with those.
        if !["repeat", "undo", "redo"].iter().any(|op| line["op"] == *op) {
            before_run = level;
            run.clear();
        }
        run += &format!("{line}\n");
        level = before_run.clone();
        script::run(&mut level, &run).unwrap_or_else(|error| panic!("{line}: {error}"));
    }
    level
}

/// The keys that the reader lists when it refuses an unknown one, in the object at a pointer into a line.
fn keys_read(level: &Level, line: &Value, pointer: &str) -> Vec<&'static str> {
    match run(level, &with(line, pointer, "nonsense", 1.into())) {
        Err(ScriptError { cause: OpError::UnknownKey { known, .. }, .. }) => known,
        other => panic!("{line}: {other:?}"),
    }
}

#[test]
fn it_accepts_every_example() {
    let validator = validator();
    for script in examples("jsonl", ".jsonl") {
        for line in lines_of(&script) {
            validator.assert_accepts(&line);
        }
    }
}

#[test]
fn it_describes_every_key() {
    assert!(count_described_keys(&validator().schema) > 500);
}

#[test]
fn it_has_just_the_ops_and_keys_that_are_read() {
    let validator = validator();
    let mut read = BTreeMap::<String, BTreeSet<&str>>::new();
    let built = with_every_op(|level, line| {
        let op = line["op"].as_str().unwrap();
        read.entry(op.to_owned()).or_default().extend(keys_read(level, line, ""));
        assert!(!validator.accepts(&with(line, "", "nonsense", 1.into())), "{line}");
        if ["set_ground_texture", "set_ground_cover"].contains(&op) {
            let listed = keys_of(&validator.schema, &line["op"])["keys"]["allOf"][0]["properties"].as_object().unwrap();
            let listed: BTreeSet<_> = listed.keys().map(String::as_str).collect();
            assert_eq!(listed, keys_read(level, line, "/keys").into_iter().collect());
        }
    });
    for op in script::op_names() {
        let listed = keys_of(&validator.schema, &op.into()).keys().map(String::as_str).collect();
        assert_eq!(read.get(op), Some(&listed), "{op}, whose lines in every-op.jsonl must take each of its forms");
    }
    // What the ops write into `project.toml` fits that file's schema in turn.
    super::project::validator().assert_accepts(&toml::from_slice(&built.project.source).unwrap());
}

#[test]
fn it_and_the_reader_refuse_wrong_values_and_missing_keys_alike() {
    let validator = validator();
    with_every_op(|level, line| {
        for (key, schema) in keys_of(&validator.schema, &line["op"]) {
            let wrong = with(line, "", key, of_no_kind());
            assert!(!validator.accepts(&wrong) && run(level, &wrong).is_err(), "{wrong}");

            let mut without = line.clone();
            without.as_object_mut().unwrap().remove(key);
            if !validator.accepts(&without) {
                assert!(run(level, &without).is_err(), "{without}");
            }
            for beyond in beyond_limits(schema).into_iter().map(|value| with(line, "", key, value)) {
                // A key that has no effect in a line is only warned of.
                let passes = || run(level, &beyond).is_ok_and(|warnings| warnings.is_empty());
                assert!(validator.accepts(&beyond) || !passes(), "{beyond}");
            }
        }
    });
}

#[test]
fn it_refuses_the_usual_slips() {
    let validator = validator();
    for line in [
        json!({ "zone": 0 }),
        json!({ "op": "explode" }),
        json!({ "op": "remove" }),
        json!({ "op": "remove", "zone": 0 }),
        json!({ "op": "remove", "zone": 0, "index": 1, "uids": ["@gate"] }),
        json!({ "op": "remove", "uids": ["gate"] }),
        json!({ "op": "add", "type": "pine" }),
        json!({ "op": "add", "type": "pine", "at": [1, 2, 3] }),
        json!({ "op": "add", "type": "pine", "at": [1, 2], "properties": { "Title": {} } }),
        json!({ "op": "raise", "points": [[0, 0]] }),
        json!({ "op": "raise", "points": [[0, 0]], "radius": 2, "strength": 1.5 }),
        json!({ "op": "erode", "points": [[0, 0]] }),
        json!({ "op": "link", "zone": 0, "side": "north", "to": 1 }),
        json!({ "op": "add_road", "points": [[0, 0], { "at": [9, 9], "wide": 3 }] }),
        json!({ "op": "add_road", "points": [[0, 0], [9, 9]], "depth": 2 }),
        json!({ "op": "set_type", "type": "pine", "keys": { "code": 7 } }),
        json!({ "op": "set_environment", "zone": 0, "keys": { "hour": 25 } }),
        json!({ "op": "set_environment", "zone": 0, "preset": "noon" }),
    ] {
        assert!(!validator.accepts(&line), "{line}");
    }
}

#[test]
fn a_wrong_value_is_refused_with_its_key() {
    let project = Project::new(editor_testing::YARD);
    let line = json!({ "op": "translate", "zone": 0, "index": 1, "by": [1, 0, 0], "local": "yes" });
    let error = run(&project.level(), &line).unwrap_err().to_string();
    assert_eq!(error, "1: `local`: invalid type: string \"yes\", expected a boolean");
}
