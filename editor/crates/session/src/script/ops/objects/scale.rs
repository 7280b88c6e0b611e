//! The op `scale`.

use editor_edit::commands::{About, Command, Motion};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, shared_pivot, take_targets};

pub const OP: Op = Op::new(
    "scale",
    "Multiplies the scale of objects, about their middle or each about its origin.",
    &[schema_of::<TargetKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The factors along X, Y and Z.
    #[schemars(extend("items" = { "type": "number", "exclusiveMinimum": 0 }))]
    by: [f64; 3],
    /// Whether each object does so about its own origin, and not all about their middle.
    #[serde(default)]
    each: bool,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    if keys.by.iter().any(|factor| *factor <= 0.0) {
        return Err(OpError::refused(FactorNotPositive));
    }
    let about = shared_pivot(context.level, &targets, keys.each).unwrap_or(About::EachWithOwnAxes);
    Ok(Command::Arrange(targets, Motion::Scale { by: keys.by.into(), about }).into())
}

#[derive(Debug, thiserror::Error)]
#[error("the factors of `by` must be more than 0: `set` can mirror an object")]
struct FactorNotPositive;
