//! `set_ground_rules` replaces the rules that give unpainted ground its textures.

use editor_edit::commands::GroundEdit;
use engine_map::project::GroundRule;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("set_ground_rules", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    texture: String,
    slope: Option<[f64; 2]>,
    altitude: Option<[f64; 2]>,
    shore: Option<f64>,
}
