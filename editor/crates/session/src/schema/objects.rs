//! The schemas of objects: deriving them from structs, and joining them.
//!
//! An object's schema is left open to other keys until it is [`closed`], so that it can be joined with another.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, json_schema};
use serde_json::{Map, Value, json};

/// The schema of what a type is read from. The doc comments of its fields describe their keys.
pub fn schema_of<T: JsonSchema>() -> Schema {
    let mut settings = SchemaSettings::draft07().with_transform(RecursiveTransform(drop_rust_detail));
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema
}

/// Strict validators refuse formats such as `uint32`, and the lines of a doc comment are no paragraphs.
fn drop_rust_detail(schema: &mut Schema) {
    schema.remove("format");
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}

/// An object with these keys, none of which it needs.
pub fn with_keys<'a>(keys: impl IntoIterator<Item = (&'a str, Schema)>) -> Schema {
    let keys: Map<_, _> = keys.into_iter().map(|(name, schema)| (name.to_owned(), schema.to_value())).collect();
    json_schema!({ "type": "object", "properties": keys })
}

/// An object that has the keys of all the parts, and the rules of each. Of two keys with one name, the later counts.
pub fn joined(parts: impl IntoIterator<Item = Schema>) -> Schema {
    let mut keys = Map::new();
    let mut required = Vec::new();
    let mut rules = Vec::new();
    for mut part in parts {
        for (keyword, value) in std::mem::take(part.ensure_object()) {
            match (keyword.as_str(), value) {
                ("properties", Value::Object(own)) => keys.extend(own),
                ("required", Value::Array(own)) => required.extend(own),
                ("allOf", Value::Array(own)) => rules.extend(own),
                ("type" | "description" | "additionalProperties", _) => {}
                (_, value) => rules.push(json!({ keyword: value })),
            }
        }
    }
    let mut schema = json_schema!({ "type": "object", "properties": keys });
    for (keyword, list) in [("required", required), ("allOf", rules)] {
        if !list.is_empty() {
            schema.insert(keyword.to_owned(), list.into());
        }
    }
    schema
}

/// An object that has the keys of both parts, and needs those that one of them requires.
pub fn either(mut parts: [Schema; 2]) -> Schema {
    let required = parts.each_mut().map(|part| json!({ "required": part.remove("required") }));
    joined(parts.into_iter().chain([json_schema!({ "anyOf": required })]))
}

/// The same object, with no other keys allowed.
pub fn closed(mut object: Schema) -> Schema {
    object.insert("additionalProperties".to_owned(), false.into());
    object
}

/// A rule that holds for an object only where one of its keys fits a schema.
pub fn where_key(key: &str, fits: Schema, rule: Schema) -> Schema {
    json_schema!({ "if": { "properties": { key: fits }, "required": [key] }, "then": rule })
}

/// A schema as a file of its own.
pub fn document(title: &str, mut schema: Schema) -> Schema {
    let mut document = json_schema!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": title });
    document.ensure_object().append(schema.ensure_object());
    document
}
