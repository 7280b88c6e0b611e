//! The op `set_ground_texture`.

use editor_edit::commands::GroundEdit;
use engine_level::prelude::*;
use engine_map::project::{GroundTexture, keys};
use schemars::{JsonSchema, Schema};
use serde::Deserialize;

use crate::schema::changes_to;
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::{JsonObject, Line};
use crate::script::op::{Context, Op, Outcome};
use crate::script::warning::Warning;

pub const OP: Op = Op::new(
    "set_ground_texture",
    "Sets keys of a ground texture, or of a new one. A `null` removes a key.",
    &[schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of the ground texture.
    name: String,
    /// The keys of its table in `project.toml`.
    #[serde(default)]
    #[schemars(extend("allOf" = [keys_schema()]))]
    keys: JsonObject,
}

fn keys_schema() -> Schema {
    changes_to(keys::of_ground_texture(), &["former_names", "channel"])
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let Keys { name, keys } = line.read()?;
    let ground = &context.level.project.ground;
    let old = ground.find_texture(&name).map(|index| &ground.textures[index]);
    let mut new = old.cloned().unwrap_or_else(|| GroundTexture::named(&name, None));
    let usual = GroundTexture::named(&new.name, new.channel);
    let mut keys = Line::from(keys);
    keys.take_into("name", &mut new.name, usual.name)?;
    keys.take_into("image", &mut new.image, None)?;
    keys.take_into("normal", &mut new.normal, None)?;
    keys.take_into("roughness", &mut new.roughness, None)?;
    keys.take_into("height", &mut new.height, None)?;
    keys.take_into("flip_normal", &mut new.is_normal_flipped, false)?;
    keys.take_into("span", &mut new.span, usual.span)?;
    keys.take_into("regular", &mut new.is_regular, false)?;
    keys.finish()?;
    context.warnings.extend(new.files().filter_map(|path| context.level.assets.locate(path).err()).map(Warning::other));
    Ok(match old {
        Some(_) => GroundEdit::SetTexture(name, Box::new(new)).into(),
        None => GroundEdit::AddTextures(vec![new]).into(),
    })
}
