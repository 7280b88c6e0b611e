//! `connect` adds a wire from an event of one object to an action of another.

use editor_edit::commands::Command;
use editor_edit::commands::wiring::Connect;
use engine_map::Name;
use engine_map::wire::WireOptions;
use serde::Deserialize;
use serde_json::Value;

use super::end::End;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::values::text_of;

pub const OP: Op = Op::new("connect", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    source: End,
    event: String,
    target: End,
    action: String,
    delay: Option<f64>,
    #[serde(rename = "if")]
    condition: Option<String>,
    #[serde(default)]
    once: bool,
    with: Option<Value>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let options = WireOptions {
        delay: keys.delay.unwrap_or(0.0),
        condition: keys.condition.map(|text| text.parse()).transpose().map_err(OpError::refused)?,
        is_once: keys.once,
        value: keys.with.map(|value| text_of("with", value)).transpose()?,
    };
    let connect = Connect {
        source: keys.source.find(context.level)?,
        event: Name::new(&keys.event),
        target: keys.target.find(context.level)?,
        action: Name::new(&keys.action),
        options,
        replaces: None,
    };
    Ok(Command::new(connect).into())
}
