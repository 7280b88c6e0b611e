//! `erase` deletes the objects along a stroke, of some types or of any.

use editor_edit::commands::{Command, scatter};
use editor_edit::palette;
use engine_level::Level;
use engine_map::{Name, Object};

use super::keys::take_types;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{take_trail, warn_of_soft_brush};

pub const OP: Op = Op::new("erase", run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    warn_of_soft_brush(context, &line);
    let level = context.level;
    line.remove("op");
    let types: Option<Vec<_>> = take_types(&mut line)?.map(|types| types.into_iter().map(|(name, _)| name).collect());
    let trail = take_trail(level, &mut line)?;
    if let Some(types) = &types
        && let Some(unknown) = types.iter().find(|name| !is_known_type(level, name))
    {
        return Err(OpError::NoSuchType(unknown.to_string()));
    }
    trail.check()?;
    line.finish()?;
    let erased = scatter::under(level, &trail, types.as_deref());
    Ok(Command::Remove(erased.iter().map(Object::id).collect()).into())
}

fn is_known_type(level: &Level, name: &Name) -> bool {
    palette::editable(level, name).is_some()
        || level.prefabs.file(name).is_some()
        || level.map.zones().iter().any(|zone| zone.object_types().contains(name))
}
