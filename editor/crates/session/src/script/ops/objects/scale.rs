//! `scale` multiplies the scale of objects, about their middle or each about its origin.

use editor_edit::commands::{About, Command, Motion};
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{shared_pivot, take_targets};

pub const OP: Op = Op::new("scale", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    by: [f64; 3],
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
