//! The op `terrace`.

use editor_edit::commands::land::Effect;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, brushwork_schema, take_brushwork};

pub const OP: Op =
    Op::new("terrace", "Cuts the slopes along a stroke into level steps.", &[brushwork_schema, schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The height of each step.
    #[schemars(range(min = 0.05, max = 10000))]
    step: f64,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let brushwork = take_brushwork(context, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(brush_ground(brushwork, Effect::Terrace(keys.step)))
}
