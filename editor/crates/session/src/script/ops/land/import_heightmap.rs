//! The op `import_heightmap`.

use std::path::PathBuf;

use editor_edit::commands::LandEdit;
use editor_edit::commands::land::heightmap::usual_range;
use editor_exchange::heightmap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{ZoneKeys, take_zones};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new(
    "import_heightmap",
    "Gives some zones the heights of an image.",
    &[schema_of::<ZoneKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The image of heights. Its path counts from the script's folder.
    file: PathBuf,
    /// The heights of black and white.
    range: Option<[f64; 2]>,
    /// The width and height of a RAW file that is not square.
    size: Option<[u32; 2]>,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let zones = take_zones(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    let file = context.files.folder.join(keys.file);
    let imported = heightmap::read(&file, keys.size.map(Into::into)).map_err(OpError::refused)?;
    let range = keys.range.or(imported.range).unwrap_or_else(|| usual_range(context.level, &zones));
    Ok(LandEdit::Import { image: imported.shares, range, zones }.into())
}
