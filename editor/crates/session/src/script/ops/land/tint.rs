//! The op `tint`.

use editor_edit::commands::land::Effect;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, brushwork_schema, take_brushwork};
use crate::script::values::Colour;

pub const OP: Op = Op::new(
    "tint",
    "Colours the ground along a stroke. White takes the colour off again.",
    &[brushwork_schema, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The tint, as "#ffcc88" or as three numbers up to 255.
    colour: Colour,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let brushwork = take_brushwork(context, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(brush_ground(brushwork, Effect::Tint(keys.colour.0)))
}
