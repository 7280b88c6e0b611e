//! The op `hole`.

use editor_edit::commands::land::Effect;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, brushwork_schema, take_brushwork, warn_of_soft_brush};

pub const OP: Op = Op::new("hole", "Cuts the ground away along a stroke.", &[brushwork_schema, schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// Makes the brush a square, whose sides are `radius` from its middle.
    #[serde(default)]
    square: bool,
    /// How far the square is turned, in degrees clockwise from above.
    #[serde(default)]
    turn: f64,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    warn_of_soft_brush(context, &line);
    let brushwork = take_brushwork(context, &mut line)?;
    let Keys { square, turn } = line.read()?;
    Ok(brush_ground(brushwork, if square { Effect::SquareHole(turn) } else { Effect::Hole }))
}
