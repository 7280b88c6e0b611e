//! The schema of `project.toml`.

use editor_edit::shape::Kind;
use engine_map::project::keys::{self, Key, KeyKind, Presence};
use schemars::{Schema, json_schema};

use super::objects::{closed, document, joined, where_key, with_keys};
use super::shape_options::{help_of, values_of};
use super::values::{
    choice, colour, described, exactly, flag, list, number, one_or_list, or_null, scalar, text, whole,
};

/// The schema of a whole `project.toml`.
pub fn project() -> Schema {
    document("project.toml", closed(table(&keys::of_project())))
}

/// An object that sets any keys of a table but those `left_out`, where `null` gives a key its default.
pub fn changes_to(keys: Vec<Key>, left_out: &[&str]) -> Schema {
    let kept = keys.iter().filter(|key| !left_out.contains(&key.name));
    closed(with_keys(kept.map(|key| (key.name, described(or_null(value(&key.kind)), key.help)))))
}

fn table(keys: &[Key]) -> Schema {
    let all = with_keys(keys.iter().map(|key| (key.name, described(value(&key.kind), key.help))));
    joined([all].into_iter().chain(keys.iter().filter_map(presence_rule)))
}

fn presence_rule(own: &Key) -> Option<Schema> {
    let required = json_schema!({ "required": [own.name] });
    let rule = match own.presence {
        Presence::Optional => return None,
        Presence::Required => return Some(required),
        Presence::RequiredIf { key, is } => where_key(key, json_schema!({ "const": is }), required),
        Presence::RequiredUnless { key, starts_with } => {
            let any_case: String = starts_with.chars().map(|own| format!("[{own}{}]", own.to_uppercase())).collect();
            where_key(key, json_schema!({ "not": { "pattern": format!("^{any_case}") } }), required)
        }
    };
    Some(json_schema!({ "allOf": [rule] }))
}

fn value(kind: &KeyKind) -> Schema {
    match kind {
        KeyKind::Text => text(),
        KeyKind::Flag => flag(),
        KeyKind::Number(limits) => number(*limits),
        KeyKind::Positive => json_schema!({ "type": "number", "exclusiveMinimum": 0 }),
        KeyKind::Whole(limits) => whole(*limits),
        KeyKind::Span(limits) => exactly(2, number(*limits)),
        KeyKind::Vector => exactly(3, json_schema!({ "type": "number" })),
        KeyKind::Choice(words) => choice(words),
        KeyKind::Colour => colour(),
        KeyKind::CodePage => json_schema!({ "type": ["string", "integer"] }),
        KeyKind::List => list(text()),
        KeyKind::TextOrList => one_or_list(text()),
        KeyKind::Values => json_schema!({ "type": "array", "items": scalar(), "minItems": 1 }),
        KeyKind::ValueOrList => one_or_list(scalar()),
        KeyKind::TextByName => json_schema!({ "type": "object", "additionalProperties": text() }),
        KeyKind::Table(keys) => closed(table(keys)),
        KeyKind::Tables(keys, most) => {
            let mut tables = list(closed(table(keys)));
            if let Some(most) = *most {
                tables.insert("maxItems".to_owned(), most.into());
            }
            tables
        }
        KeyKind::Styles(keys) => list(style(keys)),
    }
}

/// A style has its own keys, and the options of the kind of shape that it names.
fn style(keys: &[Key]) -> Schema {
    let of_kind = |kind: Kind| {
        let options = kind.options().iter().map(|option| (option.key, described(values_of(option), &help_of(option))));
        where_key("shape", json_schema!({ "const": kind.word() }), closed(joined([table(keys), with_keys(options)])))
    };
    joined([table(keys), json_schema!({ "allOf": Kind::ALL.map(of_kind) })])
}
