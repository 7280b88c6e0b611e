//! Validating against a schema, and finding values to try it with.

use std::fs;
use std::path::PathBuf;

use editor_testing::in_repository;
use serde_json::{Value, json};

pub struct Validator {
    pub schema: Value,
    compiled: boon::Schemas,
    root: boon::SchemaIndex,
}

impl Validator {
    /// Compiling also checks the schema against its draft.
    pub fn new(schema: impl Into<Value>) -> Self {
        let schema = schema.into();
        let mut compiled = boon::Schemas::new();
        let mut compiler = boon::Compiler::new();
        compiler.add_resource("urn:schema", schema.clone()).unwrap();
        let root = compiler.compile("urn:schema", &mut compiled).unwrap_or_else(|error| panic!("{error:#}"));
        Self { schema, compiled, root }
    }

    pub fn accepts(&self, value: &Value) -> bool {
        self.compiled.validate(value, self.root).is_ok()
    }

    pub fn assert_accepts(&self, value: &Value) {
        if let Err(error) = self.compiled.validate(value, self.root) {
            panic!("{value}\n{error:#}");
        }
    }
}

/// A value that no key takes.
pub fn of_no_kind() -> Value {
    json!([[[[]]]])
}

/// A copy of an object, with one key set in the object at a JSON pointer.
pub fn with(whole: &Value, pointer: &str, key: &str, value: Value) -> Value {
    let mut changed = whole.clone();
    changed.pointer_mut(pointer).unwrap()[key] = value;
    changed
}

/// The values that lie just outside each limit of a key's schema.
pub fn beyond_limits(schema: &Value) -> Vec<Value> {
    let is_whole = schema["type"] == "integer" || schema["type"][0] == "integer";
    let step = if is_whole { 1.0 } else { 0.0001 };
    let mut values = Vec::new();
    for (keyword, shift) in [("minimum", -step), ("maximum", step), ("exclusiveMinimum", 0.0)] {
        let beyond = schema[keyword].as_f64().map(|limit| limit + shift);
        values.extend(beyond.map(|number| if is_whole { json!(number as i64) } else { json!(number) }));
    }
    if let Some(count) = schema["maxItems"].as_u64() {
        values.extend(beyond_limits(&schema["items"]).into_iter().map(|item| json!(vec![item; count as usize])));
    }
    values.extend(schema["anyOf"].as_array().into_iter().flatten().flat_map(beyond_limits));
    values
}

/// Checks that every key at any depth says what it means, and gives how many there are.
pub fn count_described_keys(schema: &Value) -> usize {
    match schema {
        Value::Array(items) => items.iter().map(count_described_keys).sum(),
        Value::Object(keywords) => {
            let mut count = 0;
            for (keyword, value) in keywords {
                match keyword.as_str() {
                    "if" => {}
                    "properties" => {
                        for (key, own) in value.as_object().unwrap() {
                            assert!(own["description"].as_str().is_some_and(|text| text.len() > 5), "{key}: {own}");
                            count += 1 + count_described_keys(own);
                        }
                    }
                    _ => count += count_described_keys(value),
                }
            }
            count
        }
        _ => 0,
    }
}

/// The files in a folder of the repository and below it whose names end so.
pub fn files_in(folder: &str, ending: &str) -> Vec<PathBuf> {
    let mut pending = vec![in_repository(folder)];
    let mut found = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.to_string_lossy().ends_with(ending) {
            found.push(path);
        }
    }
    found
}

/// The text of the manual's code blocks in a language, and of the samples and fixtures whose names end so.
pub fn examples(language: &str, ending: &str) -> Vec<String> {
    let read = |file: PathBuf| String::from_utf8_lossy(&fs::read(file).unwrap()).replace("\r\n", "\n");
    let files = ["assets", "samples", "editor/tests/releases"].into_iter().flat_map(|folder| files_in(folder, ending));
    let mut texts: Vec<_> = files.map(read).collect();
    for page in files_in("docs", ".md").into_iter().map(read) {
        let fence = format!("```{language}\n");
        texts.extend(page.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()));
    }
    assert!(texts.len() > 8, "{texts:?}");
    texts
}
