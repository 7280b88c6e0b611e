//! The op `erode`.

use editor_edit::commands::LandEdit;
use editor_edit::commands::land::{Effect, Erosion};
use schemars::{JsonSchema, Schema};
use serde::Deserialize;

use crate::schema::objects::{either, schema_of};
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{ZoneKeys, take_zones};
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, brushwork_schema, take_brushwork};

pub const OP: Op = Op::new(
    "erode",
    "Wears the ground down, along a stroke or in whole zones.",
    &[place_schema, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// Whether rain cuts gullies, or steep slopes crumble.
    kind: Option<Kind>,
    /// The seed of hydraulic erosion.
    #[schemars(extend("default" = 1))]
    seed: Option<u64>,
    /// The steepest slope that thermal erosion leaves.
    #[schemars(range(min = 1, max = 89), extend("default" = Erosion::USUAL_DEGREES))]
    degrees: Option<f64>,
    /// How far whole zones erode.
    #[schemars(range(min = 0, max = 1), extend("default" = Erosion::USUAL_AMOUNT))]
    amount: Option<f64>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Hydraulic,
    Thermal,
}

fn place_schema() -> Schema {
    either([brushwork_schema(), schema_of::<ZoneKeys>()])
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    if line.get("kind").is_some_and(|kind| kind == "thermal") {
        context.warn_if_given(&line, "seed", "on thermal erosion");
    } else {
        context.warn_if_given(&line, "degrees", "on hydraulic erosion");
    }
    if line.has("points") {
        context.warn_if_given(&line, "amount", "with `points`");
        let brushwork = take_brushwork(context, &mut line)?;
        return Ok(brush_ground(brushwork, Effect::Erode(erosion_of(&line.read()?))));
    }
    let zones = take_zones(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    let amount = keys.amount.unwrap_or(Erosion::USUAL_AMOUNT);
    Ok(LandEdit::Erode { zones, erosion: erosion_of(&keys), amount }.into())
}

fn erosion_of(keys: &Keys) -> Erosion {
    match keys.kind.unwrap_or(Kind::Hydraulic) {
        Kind::Hydraulic => Erosion::Hydraulic { seed: keys.seed.unwrap_or(1) },
        Kind::Thermal => Erosion::Thermal { degrees: keys.degrees.unwrap_or(Erosion::USUAL_DEGREES) },
    }
}
