//! The op `repeat`.

use editor_edit::commands::Command;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("repeat", "Carries the last duplicate on into a row.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// How many more copies to add.
    #[schemars(extend("default" = 1))]
    count: Option<usize>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    Ok(Command::Repeat { pairs: context.last_duplicate.clone(), count: keys.count.unwrap_or(1) }.into())
}
