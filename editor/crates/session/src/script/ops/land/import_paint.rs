//! The op `import_paint`.

use std::path::PathBuf;

use editor_edit::commands::LandEdit;
use editor_exchange::heightmap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{ZoneKeys, take_zones};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new(
    "import_paint",
    "Paints a ground texture on some zones as a mask says.",
    &[schema_of::<ZoneKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The mask, which is white where the texture lies. Its path counts from the script's folder.
    file: PathBuf,
    /// The name of the ground texture.
    texture: String,
    /// The width and height of a RAW file that is not square.
    size: Option<[u32; 2]>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let zones = take_zones(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    let texture = context.level.project.ground.texture_named(&keys.texture).map_err(OpError::refused)?;
    let file = context.files.folder.join(keys.file);
    let mask = heightmap::read_mask(&file, keys.size.map(Into::into)).map_err(OpError::refused)?;
    Ok(LandEdit::ImportPaint { zones, texture, mask }.into())
}
