//! The op `paint`.

use editor_edit::commands::land::Effect;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, brushwork_schema, take_brushwork};

pub const OP: Op =
    Op::new("paint", "Puts a ground texture along a stroke.", &[brushwork_schema, schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of the ground texture.
    texture: String,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let brushwork = take_brushwork(context, &mut line)?;
    let keys: Keys = line.read()?;
    let texture = context.level.project.ground.texture_named(&keys.texture).map_err(OpError::refused)?;
    Ok(brush_ground(brushwork, Effect::Paint(texture)))
}
