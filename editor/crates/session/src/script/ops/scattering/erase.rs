//! The op `erase`.

use editor_edit::commands::{Command, scatter};
use editor_edit::palette;
use engine_level::Level;
use engine_map::{Name, Object};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{take_trail, trail_schema, warn_of_soft_brush};
use crate::script::values::WeightedNames;

pub const OP: Op = Op::new(
    "erase",
    "Deletes the objects along a stroke, of some types or of any.",
    &[trail_schema, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The types or prefabs to erase. With none, any.
    types: Option<WeightedNames>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    warn_of_soft_brush(context, &line);
    let level = context.level;
    let trail = take_trail(level, &mut line)?;
    let keys: Keys = line.read()?;
    let types: Option<Vec<_>> = keys.types.map(|types| types.0.into_iter().map(|(name, _)| name).collect());
    if let Some(types) = &types
        && let Some(unknown) = types.iter().find(|name| !is_known_type(level, name))
    {
        return Err(OpError::NoSuchType(unknown.to_string()));
    }
    trail.check()?;
    let erased = scatter::under(level, &trail, types.as_deref());
    Ok(Command::Remove(erased.iter().map(Object::id).collect()).into())
}

fn is_known_type(level: &Level, name: &Name) -> bool {
    palette::editable(level, name).is_some()
        || level.prefabs.file(name).is_some()
        || level.map.zones().iter().any(|zone| zone.object_types().contains(name))
}
