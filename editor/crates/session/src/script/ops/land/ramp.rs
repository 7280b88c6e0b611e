//! The op `ramp`.

use editor_edit::commands::land::Effect;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, brushwork_schema, take_brushwork};

pub const OP: Op = Op::new(
    "ramp",
    "Makes an even slope from each point of a stroke to the next.",
    &[brushwork_schema, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The height at each of `points`. With none, those of the ground.
    heights: Option<Vec<f64>>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    context.warn_if_given(&line, "strength", "on this op");
    let given_points = line.get("points").and_then(Value::as_array).map_or(0, Vec::len);
    let brushwork = take_brushwork(context, &mut line)?;
    let keys: Keys = line.read()?;
    // A curve has more points than were given, evenly between them.
    let steps = brushwork.trail.points.len().saturating_sub(1) / given_points.saturating_sub(1).max(1);
    let heights = keys.heights.map(|heights| subdivide(&heights, steps));
    Ok(brush_ground(brushwork, Effect::Ramp(heights)))
}

/// Divides the way from each height to the next into so many even steps.
fn subdivide(heights: &[f64], steps: usize) -> Vec<f64> {
    let mut divided = Vec::from_iter(heights.first().copied());
    for ends in heights.windows(2) {
        for step in 1..=steps {
            divided.push(ends[0] + (ends[1] - ends[0]) * step as f64 / steps as f64);
        }
    }
    divided
}
