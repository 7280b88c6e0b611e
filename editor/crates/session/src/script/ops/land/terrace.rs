//! `terrace` cuts the slopes along a stroke into level steps.

use editor_edit::commands::land::Effect;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, take_brushwork};

pub const OP: Op = Op::new("terrace", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    /// The height of each step.
    step: f64,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let brushwork = take_brushwork(context, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(brush_ground(brushwork, Effect::Terrace(keys.step)))
}
