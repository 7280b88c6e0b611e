//! The op `export_heightmap`.

use std::path::PathBuf;

use editor_edit::commands::land::heightmap;
use editor_exchange::export::Export;
use schemars::JsonSchema;
use serde::Deserialize;

use super::prepare::prepare;
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{ZoneKeys, take_zones};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new(
    "export_heightmap",
    "Writes the heights of some zones as an image.",
    &[schema_of::<ZoneKeys>, schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The image to write. Its path counts from the script's folder.
    file: PathBuf,
    /// The heights of black and white.
    range: Option<[f64; 2]>,
    /// Whether a TIFF holds floats in place of 16 bits.
    #[serde(default)]
    float: bool,
}

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let zones = take_zones(context.level, &mut line)?;
    let keys: Keys = line.read()?;
    let range = keys.range.unwrap_or_else(|| heightmap::usual_range(context.level, &zones));
    prepare(context, &Export::Heightmap { range, zones, is_float: keys.float }, &keys.file)
}
