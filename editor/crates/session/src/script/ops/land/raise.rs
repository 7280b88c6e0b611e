//! `raise` lifts the ground along a stroke.

use editor_edit::commands::land::Effect;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, take_trail};

pub const OP: Op = Op::new("raise", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    /// Exactly how far, under the brush's middle.
    by: Option<f64>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    if line.has("by") {
        context.warn_if_given(&line, "strength", "with `by`");
    }
    let trail = take_trail(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(brush_ground(trail, Effect::Raise(keys.by)))
}
