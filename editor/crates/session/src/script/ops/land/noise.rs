//! `noise` roughens the ground along a stroke.

use editor_edit::commands::land::Effect;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, take_brushwork};

pub const OP: Op = Op::new("noise", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    seed: Option<u64>,
    /// The width of a bump.
    scale: Option<f64>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let brushwork = take_brushwork(context, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(brush_ground(brushwork, Effect::Noise { seed: keys.seed.unwrap_or(1), scale: keys.scale, sign: 1.0 }))
}
