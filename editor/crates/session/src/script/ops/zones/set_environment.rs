//! The op `set_environment`.

use editor_edit::commands::Command;
use editor_edit::commands::environment::SetEnvironment;
use engine_assets::LoadMode;
use engine_level::prelude::*;
use engine_map::look::{Environment, PRESETS, Settings};
use engine_map::project::keys::Key;
use engine_map::project::{BadValue, PropertyValue};
use schemars::{JsonSchema, Schema};
use serde::Deserialize;

use crate::schema::changes_to;
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::{JsonObject, Line};
use crate::script::lookup::zone_id;
use crate::script::op::{Context, Op, Outcome};
use crate::script::values::read_properties;
use crate::script::warning::Warning;

pub const OP: Op = Op::new(
    "set_environment",
    "Sets the hour, sky and weather of a zone's location. A `null` gives a key its default.",
    &[schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("anyOf" = [{ "required": ["keys"] }, { "required": ["preset"] }]))]
struct Keys {
    /// A zone of the location.
    zone: u32,
    /// An environment to start from, which sets every key.
    #[schemars(extend("enum" = preset_names()))]
    preset: Option<String>,
    /// The settings to change.
    #[schemars(extend("anyOf" = [keys_schema(), { "type": "null" }]))]
    keys: Option<JsonObject>,
}

fn keys_schema() -> Schema {
    changes_to(Environment::ALL.iter().map(Key::of_setting).collect(), &[])
}

/// The values of `preset`.
fn preset_names() -> Vec<Option<&'static str>> {
    PRESETS.iter().map(|(name, _)| Some(*name)).chain([None]).collect()
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let Keys { zone, preset, keys } = line.read()?;
    let zone = zone_id(context.level, zone)?;
    let mut edit = match preset {
        Some(name) => {
            let preset = Environment::preset(&name).ok_or_else(|| OpError::refused(Refusal::UnknownPreset(name)))?;
            SetEnvironment::to_all_of(zone, &preset)
        }
        None if keys.is_none() => return Err(OpError::refused(Refusal::Nothing)),
        None => SetEnvironment { zone, values: Vec::new() },
    };
    for (key, values) in read_properties(keys)? {
        let Some(setting) = Environment::setting(&key) else { return Err(OpError::refused(Refusal::UnknownKey(key))) };
        let value = match values {
            Some(values) => setting.read(&values).map_err(|rule| OpError::refused(Refusal::BadValue { key, rule }))?,
            None => setting.get(&Environment::default()),
        };
        if let PropertyValue::Text(path) = &value
            && !path.is_empty()
            && let Some(Err(error)) = context.level.assets.ask_panorama(path, LoadMode::Wait)
        {
            context.warnings.push(Warning::other(error));
        }
        edit.values.push((setting.key, value));
    }
    Ok(Command::new(edit).into())
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("set_environment needs `keys`, `preset` or both")]
    Nothing,
    #[error("there is no preset `{}`. There are {}", .0, PRESETS.map(|(name, _)| name).join(", "))]
    UnknownPreset(String),
    #[error("an environment has no key `{}`. It has {}", .0, Vec::from_iter(Environment::ALL.iter().map(|setting| setting.key)).join(", "))]
    UnknownKey(String),
    #[error("`{key}` {rule}")]
    BadValue { key: String, rule: BadValue },
}
