//! `tint` colours the ground along a stroke. White takes the colour off again.

use editor_edit::commands::land::Effect;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, take_brushwork};
use crate::script::values::Colour;

pub const OP: Op = Op::new("tint", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    colour: Colour,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let brushwork = take_brushwork(context, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(brush_ground(brushwork, Effect::Tint(keys.colour.0)))
}
