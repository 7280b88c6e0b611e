//! The op `turn`.

use editor_edit::commands::{About, Command, Motion};
use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{Axis, TargetKeys, shared_pivot, take_targets};

pub const OP: Op = Op::new(
    "turn",
    "Rotates objects about their middle, or each about its origin.",
    &[schema_of::<TargetKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// How far, in radians.
    by: f64,
    /// The axis of the world to turn about. With none, Y.
    axis: Option<Axis>,
    /// Whether each object does so about its own origin, and not all about their middle.
    #[serde(default)]
    each: bool,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let targets = take_targets(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    let axis = DVec3::AXES[keys.axis.unwrap_or(Axis::Y) as usize];
    let about = shared_pivot(context.level, &targets, keys.each).unwrap_or(About::EachWithWorldAxes);
    Ok(Command::Arrange(targets, Motion::Turn { axis, radians: keys.by, about }).into())
}
