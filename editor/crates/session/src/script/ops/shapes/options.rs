//! The keys that give a shape's options.

use editor_edit::commands::shapes::{OptionChange, options_of_style};
use editor_edit::shape::{self, BadOption, Kind, OptionKind, ShapeOption};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Name;
use engine_map::syntax::number::DecimalMark;
use schemars::{JsonSchema, Schema, json_schema};
use serde::Deserialize;
use serde_json::Value;

use crate::schema::objects::{joined, schema_of, with_keys};
use crate::schema::shape_options::{help_of, values_of};
use crate::schema::values::{described, or_null};
use crate::script::error::OpError;
use crate::script::line::{Line, read_value};
use crate::script::values::{WeightedNames, text_of};

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("there is no style `{0}`")]
    NoStyle(Name),
    #[error("`{0}` is wrong: {1}")]
    BadOption(&'static str, BadOption),
}

#[derive(Deserialize, JsonSchema)]
struct StyleKeys {
    /// A style of the project, which the other options go over.
    style: Option<String>,
}

/// Reads all the keys that are left: a `style`, and options that go over it. A `null` gives an option its default.
pub fn read_options(level: &Level, kind: Kind, mut line: Line) -> Result<Vec<OptionChange>, OpError> {
    let mut changes = Vec::new();
    let StyleKeys { style } = line.take()?;
    if let Some(name) = style.as_deref().map(Name::new) {
        let style = level.project.styles().iter().find(|style| style.name == name);
        changes = options_of_style(style.ok_or_else(|| OpError::refused(Refusal::NoStyle(name)))?, kind)?;
    }
    for option in kind.options() {
        match line.remove(option.key) {
            Some(Value::Null) => changes.push((option, None)),
            Some(given) => changes.push((option, Some(read_option(option, given)?))),
            None => {}
        }
    }
    line.finish()?;
    Ok(changes)
}

fn read_option(option: &'static ShapeOption, given: Value) -> Result<shape::Value, OpError> {
    let texts = match given {
        given if option.kind == OptionKind::Mix => {
            let WeightedNames(types) = read_value(option.key, given)?;
            shape::Value::Mix(types).written(DecimalMark::Point)
        }
        Value::Array(values) => values.into_iter().map(|value| text_of(option.key, value)).collect::<Result<_, _>>()?,
        single => vec![text_of(option.key, single)?],
    };
    option.read(&texts).map_err(|rule| OpError::refused(Refusal::BadOption(option.key, rule)))
}

/// The keys of [`read_options`] for one kind of shape.
pub fn options_schema(kind: Kind) -> Schema {
    let options = kind.options().iter().map(|option| (option.key, described(value_schema(option), &help_of(option))));
    joined([schema_of::<StyleKeys>(), with_keys(options)])
}

/// The keys of [`read_options`] for a shape of any kind. One key may have other limits in another kind.
pub fn any_options_schema() -> Schema {
    let all = || Kind::ALL.into_iter().flat_map(Kind::options);
    let of_key = |option: &'static ShapeOption| {
        let others = all().filter(|other| other.key == option.key && other.kind != option.kind);
        let schema = match Vec::from_iter(others.map(value_schema)) {
            others if others.is_empty() => value_schema(option),
            others => json_schema!({ "anyOf": ([vec![value_schema(option)], others].concat()) }),
        };
        (option.key, described(schema, option.help))
    };
    joined([schema_of::<StyleKeys>(), with_keys(all().map(of_key))])
}

fn value_schema(option: &ShapeOption) -> Schema {
    or_null(if option.kind == OptionKind::Mix { schema_of::<WeightedNames>() } else { values_of(option) })
}
