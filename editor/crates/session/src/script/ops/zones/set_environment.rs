//! `set_environment` sets the hour, sky and weather of a zone's location. A `null` gives a key its default.

use editor_edit::commands::Command;
use editor_edit::commands::environment::SetEnvironment;
use engine_assets::LoadMode;
use engine_level::prelude::*;
use engine_map::look::{Environment, PRESETS, Settings};
use engine_map::project::{BadValue, PropertyValue};
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::{JsonObject, Line};
use crate::script::lookup::zone_id;
use crate::script::op::{Context, Op, Outcome};
use crate::script::values::read_properties;
use crate::script::warning::Warning;

pub const OP: Op = Op::new("set_environment", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    zone: u32,
    preset: Option<String>,
    keys: Option<JsonObject>,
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
            Some(values) => {
                setting.kind().read(&values).map_err(|rule| OpError::refused(Refusal::BadValue { key, rule }))?
            }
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
