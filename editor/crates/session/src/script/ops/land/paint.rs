//! `paint` puts a ground texture along a stroke.

use editor_edit::commands::land::Effect;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, take_brushwork};

pub const OP: Op = Op::new("paint", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    texture: String,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let brushwork = take_brushwork(context, &mut line)?;
    let keys: Keys = line.read()?;
    let texture = context.level.project.ground.texture_named(&keys.texture).map_err(OpError::refused)?;
    Ok(brush_ground(brushwork, Effect::Paint(texture)))
}
