//! `set_ground_cover` sets keys of a ground cover, or of a new one. A `null` removes a key.

use editor_edit::commands::GroundEdit;
use engine_level::prelude::*;
use engine_map::project::{CoverShape, GroundCover};
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::{JsonObject, Line};
use crate::script::op::{Context, Op, Outcome};
use crate::script::values::Colour;
use crate::script::warning::Warning;

pub const OP: Op = Op::new("set_ground_cover", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    name: String,
    #[serde(default)]
    keys: JsonObject,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let Keys { name, keys } = line.read()?;
    let ground = &context.level.project.ground;
    let mut keys = Line::from(keys);
    let read_shape = |word: String| CoverShape::of_word(&word).ok_or_else(|| OpError::refused(UnknownShape(word)));
    let shape = keys.take("shape")?.map(read_shape).transpose()?;
    let mut new = match ground.cover_named(&name) {
        Ok(index) => ground.covers[index].clone(),
        Err(_) => GroundCover::named(&name, shape.unwrap_or(CoverShape::Grass)),
    };
    new.shape = shape.unwrap_or(new.shape);
    let usual = GroundCover::named(&name, new.shape);
    if let Some(colour) = keys.take::<Option<Colour>>("colour")? {
        new.colour = colour.map(|colour| colour.0);
    }
    keys.take_into("model", &mut new.model, None)?;
    keys.take_into("size", &mut new.size, usual.size)?;
    keys.take_into("density", &mut new.density, usual.density)?;
    keys.take_into("seed", &mut new.seed, usual.seed)?;
    keys.take_into("on", &mut new.on, usual.on)?;
    keys.take_into("keep_off", &mut new.keep_off, usual.keep_off)?;
    keys.finish()?;
    context
        .warnings
        .extend(new.model.iter().filter_map(|path| context.level.assets.locate(path).err()).map(Warning::other));
    Ok(GroundEdit::SetCover(new).into())
}

#[derive(Debug, thiserror::Error)]
#[error("there is no shape `{}`: they are {}", .0, CoverShape::ALL.map(CoverShape::word).join(", "))]
struct UnknownShape(String);
