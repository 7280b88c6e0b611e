//! `raise` lifts the ground along a stroke.

use editor_edit::commands::land::Effect;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, take_brushwork};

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
    let brushwork = take_brushwork(context, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(brush_ground(brushwork, Effect::Raise(keys.by)))
}
