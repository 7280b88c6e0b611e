//! The op `set_layer`.

use editor_edit::commands::Command;
use editor_edit::commands::layers::{EditLayer, layers_of};
use engine_map::Name;
use engine_map::project::Layer;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op =
    Op::new("set_layer", "Lists a layer in the project, or changes the keys that it gives.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of the layer.
    name: String,
    /// Its new name.
    rename: Option<String>,
    /// Red, green and blue, from 0 to 255.
    colour: Option<[u8; 3]>,
    /// Whether its objects are left out of play and export.
    editor_only: Option<bool>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let name = Name::new(&keys.name);
    let old = layers_of(context.level).into_iter().find(|layer| layer.name == name);
    let old = old.unwrap_or_else(|| Layer::named(name.clone()));
    let to = Layer {
        name: keys.rename.as_deref().map_or(old.name, Name::new),
        former_names: old.former_names,
        colour: keys.colour.or(old.colour),
        is_editor_only: keys.editor_only.unwrap_or(old.is_editor_only),
    };
    Ok(Command::new(EditLayer { name, to: Some(to) }).into())
}
