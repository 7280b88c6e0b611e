//! The op `mirror`.

use editor_edit::commands::{About, Command, Motion};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{Axis, TargetKeys, shared_pivot, take_targets};

pub const OP: Op = Op::new(
    "mirror",
    "Reflects objects along an axis of the world, about their middle or each about its origin.",
    &[schema_of::<TargetKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The axis of the world along which they are reflected.
    axis: Axis,
    /// Whether each object does so about its own origin, and not all about their middle.
    #[serde(default)]
    each: bool,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    let about = shared_pivot(context.level, &targets, keys.each).unwrap_or(About::EachWithWorldAxes);
    Ok(Command::Arrange(targets, Motion::Mirror { axis: keys.axis as usize, about }).into())
}
