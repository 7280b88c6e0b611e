//! The op `connect`.

use editor_edit::commands::Command;
use editor_edit::commands::wiring::Connect;
use engine_map::Name;
use engine_map::wire::{LONGEST_DELAY, WireOptions};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::end::End;
use crate::schema::objects::schema_of;
use crate::schema::values::SCALAR;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::values::text_of;

pub const OP: Op =
    Op::new("connect", "Adds a wire from an event of one object to an action of another.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The object whose event starts the wire: its id, or its zone and its index.
    source: End,
    /// The event of the source.
    event: String,
    /// The object that acts: its id, or its zone and its index.
    target: End,
    /// The action of the target.
    action: String,
    /// The seconds from the event to the action.
    #[schemars(range(min = 0, max = LONGEST_DELAY))]
    delay: Option<f64>,
    /// What must hold when the event happens, such as `coin >= 5`.
    #[serde(rename = "if")]
    condition: Option<String>,
    /// Whether it fires only the first time.
    #[serde(default)]
    once: bool,
    /// What is handed to the action, such as the amount to add.
    #[schemars(extend("anyOf" = [{ "type": SCALAR }, { "type": "null" }]))]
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
