//! The op `raise`.

use editor_edit::commands::land::Effect;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, brushwork_schema, take_brushwork};

pub const OP: Op = Op::new("raise", "Lifts the ground along a stroke.", &[brushwork_schema, schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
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
