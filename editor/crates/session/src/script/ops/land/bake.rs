//! `bake` takes the heights of a zone's LimTex from its terrain model.

use editor_edit::commands::LandEdit;

use crate::script::error::OpError;
use crate::script::line::{Line, NoKeys};
use crate::script::lookup::{only_zone, take_zones};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("bake", run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let zones = take_zones(context.level, &mut line)?;
    line.read::<NoKeys>()?;
    Ok(LandEdit::Bake(only_zone(&zones)?).into())
}
