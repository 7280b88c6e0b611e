//! The JSON Schema of one line.

use schemars::{Schema, json_schema};

use super::op::Op;
use super::ops;
use crate::schema::objects::{closed, document, joined, where_key, with_keys};

/// The schema of one line of a script.
pub fn schema() -> Schema {
    let names: Vec<_> = ops::names().collect();
    // With a rule for each op, and not a choice of them, a validator says what is wrong for the op that is named.
    let rules: Vec<_> = ops::all().map(rule_of).collect();
    let line = json_schema!({
        "type": "object",
        "properties": { "op": { "description": "What the line does.", "type": "string", "enum": names } },
        "required": ["op"],
        "allOf": rules,
    });
    document("One line of an edit script", line)
}

fn rule_of(op: &Op) -> Schema {
    let name = with_keys([("op", json_schema!({ "description": op.help, "const": op.name }))]);
    let keys = joined([name].into_iter().chain(op.keys.iter().map(|part| part())));
    where_key("op", json_schema!({ "const": op.name }), closed(keys))
}
