//! `turn` rotates objects about their middle, or each about its origin.

use editor_edit::commands::{About, Command, Motion};
use glam::DVec3;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{Axis, shared_pivot, take_targets};

pub const OP: Op = Op::new("turn", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    /// In radians.
    by: f64,
    axis: Option<Axis>,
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
