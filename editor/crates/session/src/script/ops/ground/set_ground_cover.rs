//! The op `set_ground_cover`.

use editor_edit::commands::GroundEdit;
use engine_level::prelude::*;
use engine_map::project::{CoverShape, GroundCover, keys};
use schemars::{JsonSchema, Schema};
use serde::Deserialize;

use crate::schema::changes_to;
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::{JsonObject, Line};
use crate::script::op::{Context, Op, Outcome};
use crate::script::values::{Colour, OneOrMany};
use crate::script::warning::Warning;

pub const OP: Op = Op::new(
    "set_ground_cover",
    "Sets keys of a ground cover, or of a new one. A `null` removes a key.",
    &[schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of the ground cover.
    name: String,
    /// The keys of its table in `project.toml`.
    #[serde(default)]
    #[schemars(extend("allOf" = [keys_schema()]))]
    keys: JsonObject,
}

fn keys_schema() -> Schema {
    changes_to(keys::of_ground_cover(), &["name"])
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let Keys { name, keys } = line.read()?;
    let ground = &context.level.project.ground;
    let mut keys = Line::from(keys);
    let read_shape = |word: String| CoverShape::of_word(&word).ok_or_else(|| OpError::refused(UnknownShape(word)));
    let shape = keys.take_key::<Option<String>>("shape")?.flatten().map(read_shape).transpose()?;
    let mut new = match ground.cover_named(&name) {
        Ok(index) => ground.covers[index].clone(),
        Err(_) => GroundCover::named(&name, shape.unwrap_or(CoverShape::Grass)),
    };
    new.shape = shape.unwrap_or(new.shape);
    let usual = GroundCover::named(&name, new.shape);
    if let Some(colour) = keys.take_key::<Option<Colour>>("colour")? {
        new.colour = colour.map(|colour| colour.0);
    }
    keys.take_into("model", &mut new.model, None)?;
    keys.take_into("size", &mut new.size, usual.size)?;
    keys.take_into("density", &mut new.density, usual.density)?;
    keys.take_into("seed", &mut new.seed, usual.seed)?;
    for (key, names, usual) in [("on", &mut new.on, usual.on), ("keep_off", &mut new.keep_off, usual.keep_off)] {
        if let Some(given) = keys.take_key::<Option<OneOrMany<String>>>(key)? {
            *names = given.map_or(usual, |given| given.0);
        }
    }
    keys.finish()?;
    context
        .warnings
        .extend(new.model.iter().filter_map(|path| context.level.assets.locate(path).err()).map(Warning::other));
    Ok(GroundEdit::SetCover(new).into())
}

#[derive(Debug, thiserror::Error)]
#[error("there is no shape `{}`: they are {}", .0, CoverShape::ALL.map(CoverShape::word).join(", "))]
struct UnknownShape(String);
