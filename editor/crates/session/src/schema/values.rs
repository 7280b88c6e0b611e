//! The schemas of the values that both scripts and `project.toml` have.

use schemars::{Schema, json_schema};

/// The JSON types of what a map can hold as one value.
pub const SCALAR: [&str; 3] = ["string", "number", "boolean"];

pub fn text() -> Schema {
    json_schema!({ "type": "string" })
}

pub fn flag() -> Schema {
    json_schema!({ "type": "boolean" })
}

pub fn scalar() -> Schema {
    json_schema!({ "type": SCALAR })
}

/// A number within limits, which may be infinite.
pub fn number([least, most]: [f64; 2]) -> Schema {
    let mut schema = json_schema!({ "type": "number" });
    for (keyword, limit) in [("minimum", least), ("maximum", most)] {
        if limit.is_finite() {
            schema.insert(keyword.to_owned(), limit.into());
        }
    }
    schema
}

/// A whole number within finite limits.
pub fn whole([least, most]: [f64; 2]) -> Schema {
    json_schema!({ "type": "integer", "minimum": least as i64, "maximum": most as i64 })
}

pub fn choice(words: &[&str]) -> Schema {
    json_schema!({ "type": "string", "enum": words })
}

pub fn colour() -> Schema {
    let hexadecimal = json_schema!({ "type": "string", "pattern": "^#?[0-9a-fA-F]{6}$" });
    json_schema!({ "anyOf": [hexadecimal, exactly(3, number([0.0, 255.0]))] })
}

pub fn list(item: Schema) -> Schema {
    json_schema!({ "type": "array", "items": item })
}

/// A list of just so many items.
pub fn exactly(count: usize, item: Schema) -> Schema {
    json_schema!({ "type": "array", "items": item, "minItems": count, "maxItems": count })
}

pub fn one_or_list(item: Schema) -> Schema {
    json_schema!({ "anyOf": [item, list(item.clone())] })
}

pub fn or_null(schema: Schema) -> Schema {
    json_schema!({ "anyOf": [schema, { "type": "null" }] })
}

/// The schema with a description, from help that lacks its last full stop.
pub fn described(mut schema: Schema, help: &str) -> Schema {
    schema.insert("description".to_owned(), format!("{help}.").into());
    schema
}
