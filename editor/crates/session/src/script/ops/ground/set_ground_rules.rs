//! The op `set_ground_rules`.

use editor_edit::commands::GroundEdit;
use engine_map::project::GroundRule;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new(
    "set_ground_rules",
    "Replaces the rules that give unpainted ground its textures.",
    &[schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The rules, each laid over those before it. An empty list gives the built-in look.
    rules: Vec<Rule>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let old = &context.level.project.ground.rules;
    let rule = |(place, Rule { texture, slope, altitude, shore }): (usize, Rule)| {
        // A rule in the place of another keeps the comments around that one.
        GroundRule { texture, slope, altitude, shore, entry: old.get(place).and_then(|old| old.entry) }
    };
    Ok(GroundEdit::SetRules(keys.rules.into_iter().enumerate().map(rule).collect()).into())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rule {
    /// The ground texture that it lays.
    texture: String,
    /// The least and the greatest slope, in degrees.
    #[schemars(inner(range(min = 0, max = 90)))]
    slope: Option<[f64; 2]>,
    /// The least and the greatest height in the world.
    altitude: Option<[f64; 2]>,
    /// The greatest height above the zone's `Pos`.
    shore: Option<f64>,
}
