//! `erode` wears the ground down, along a stroke or in whole zones.

use editor_edit::commands::LandEdit;
use editor_edit::commands::land::{Effect, Erosion};
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::take_zones;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, take_brushwork};

pub const OP: Op = Op::new("erode", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    /// How far whole zones erode, from 0 to 1.
    amount: Option<f64>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let erosion = take_erosion(context, &mut line)?;
    if line.has("points") {
        context.warn_if_given(&line, "amount", "with `points`");
        let brushwork = take_brushwork(context, &mut line)?;
        line.read::<Keys>()?;
        return Ok(brush_ground(brushwork, Effect::Erode(erosion)));
    }
    let zones = take_zones(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    Ok(LandEdit::Erode { zones, erosion, amount: keys.amount.unwrap_or(Erosion::USUAL_AMOUNT) }.into())
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Hydraulic,
    Thermal,
}

fn take_erosion(context: &mut Context<'_>, line: &mut Line) -> Result<Erosion, OpError> {
    let kind = line.take("kind")?.unwrap_or(Kind::Hydraulic);
    match kind {
        Kind::Hydraulic => context.warn_if_given(line, "degrees", "on hydraulic erosion"),
        Kind::Thermal => context.warn_if_given(line, "seed", "on thermal erosion"),
    }
    let seed = line.take("seed")?.unwrap_or(1);
    let degrees = line.take("degrees")?.unwrap_or(Erosion::USUAL_DEGREES);
    Ok(match kind {
        Kind::Hydraulic => Erosion::Hydraulic { seed },
        Kind::Thermal => Erosion::Thermal { degrees },
    })
}
