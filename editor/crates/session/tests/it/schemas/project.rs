use engine_map::prelude::*;
use engine_map::project::{Mistake, Project};
use serde_json::{Value, json};

use super::validator::{Validator, beyond_limits, count_described_keys, examples, of_no_kind, with};

/// Where each kind of table is in the [`sample`].
const TABLES: [&str; 10] = [
    "",
    "/types/0",
    "/types/0/lights/0",
    "/types/0/properties/0",
    "/ground_textures/0",
    "/ground_rules/0",
    "/ground_covers/0",
    "/play",
    "/layers/0",
    "/styles/0",
];

/// One table of each kind, whose property is of this kind.
fn sample(kind: &str) -> Value {
    let property = json!({ "name": "Wood", "kind": kind, "choices": ["oak"] });
    json!({
        "types": [{ "name": "torch", "model": "torch.glb", "lights": [{}], "properties": [property] }],
        "ground_textures": [{ "name": "gravel" }],
        "ground_rules": [{ "texture": "grass" }],
        "ground_covers": [{ "name": "meadow" }],
        "play": {},
        "layers": [{ "name": "Blockout" }],
        "styles": [{ "name": "Avenue", "shape": "road" }],
    })
}

pub fn validator() -> Validator {
    Validator::new(editor_session::schema::project())
}

fn mistakes_in(project: &Value) -> Vec<Mistake> {
    Project::parse(&toml::to_string(project).unwrap()).mistakes
}

/// The keys that the schema has for the table at a pointer into a project.
fn keys_at<'a>(schema: &'a Value, table: &str) -> &'a serde_json::Map<String, Value> {
    let step = |schema: &'a Value, key: &str| if key == "0" { &schema["items"] } else { &schema["properties"][key] };
    table.split('/').skip(1).fold(schema, step)["properties"].as_object().unwrap()
}

#[test]
fn it_accepts_every_example() {
    let validator = validator();
    for text in examples("toml", "project.toml") {
        validator.assert_accepts(&toml::from_str(&text).unwrap());
    }
    validator.assert_accepts(&json!({ "types": [{ "name": "NanoTerra2" }] }));
}

#[test]
fn it_describes_every_key() {
    assert!(count_described_keys(&validator().schema) > 100);
}

#[test]
fn it_has_just_the_keys_that_are_read() {
    let validator = validator();
    for table in TABLES {
        let keys = keys_at(&validator.schema, table);
        for key in keys.keys() {
            let wrong = ["number", "choice"].map(|kind| with(&sample(kind), table, key, of_no_kind()));
            assert!(!validator.accepts(&wrong[0]), "{table}/{key}");
            assert!(wrong.iter().flat_map(mistakes_in).any(|mistake| !mistake.is_unknown_key), "{table}/{key}");
        }
        let unknown = with(&sample("number"), table, "nonsense", 1.into());
        assert!(!validator.accepts(&unknown), "{table}");
        // The options of a style are judged when it is used.
        if table != "/styles/0" {
            let known = Vec::from_iter(keys.keys().map(String::as_str)).join(", ");
            assert_eq!(mistakes_in(&unknown)[0].message, format!("`nonsense` is ignored: the keys here are {known}"));
        }
    }
}

#[test]
fn it_agrees_with_the_reader_on_choices_limits_and_what_is_required() {
    let validator = validator();
    let mut verdicts = Vec::new();
    for sample in ["number", "choice"].map(sample) {
        for table in TABLES {
            for (key, schema) in keys_at(&validator.schema, table) {
                let mut values = beyond_limits(schema);
                values.extend(schema["enum"].as_array().into_iter().flatten().cloned());
                // The least code is that of the terrain.
                if key != "code" {
                    values.extend(["minimum", "maximum"].into_iter().filter_map(|limit| schema.get(limit).cloned()));
                }
                let mut without = sample.clone();
                without.pointer_mut(table).unwrap().as_object_mut().unwrap().remove(key);
                for project in values.into_iter().map(|value| with(&sample, table, key, value)).chain([without]) {
                    let mistakes = mistakes_in(&project);
                    assert_eq!(validator.accepts(&project), mistakes.is_empty(), "{key} in {project}: {mistakes:?}");
                    verdicts.push(mistakes.is_empty());
                }
            }
        }
    }
    assert!(verdicts.iter().filter(|is_accepted| !**is_accepted).count() > 50);
}

#[test]
fn a_style_has_the_options_of_its_shape() {
    let validator = validator();
    let accepts = |key, value| validator.accepts(&with(&sample("text"), "/styles/0", key, value));
    assert!(accepts("grade", json!(20)) && accepts("fences", json!(["fence 3", "wall"])));
    assert!(!accepts("grade", json!(101)) && !accepts("depth", json!(2)));
}
