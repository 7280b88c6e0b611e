//! `map-tool export` writes a map for other programs, in the format that the output's name asks for.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use editor_edit::commands::land::heightmap;
use editor_exchange::export::{Export, Scope};
use editor_exchange::heightmap::SAVED_EXTENSIONS;
use engine_level::prelude::*;
use serde_json::json;

use crate::shared::arguments::coordinates;
use crate::shared::level::{open, zone_numbered};
use crate::shared::output::{Outcome, print_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// The map to export
    map: PathBuf,
    /// A .glb gets the placed world. A .map gets the format of 2008, with its models and images. A .png, .tif, .exr,
    /// .r16, .raw or .r32 is a heightmap
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Only these zones, instead of all for a GLB, or the first location's for a heightmap
    #[arg(long, value_name = "N", value_delimiter = ',')]
    zone: Vec<u32>,
    /// The heights of a heightmap's black and white, instead of what the zones can hold
    #[arg(long, value_name = "LOW,HIGH", value_parser = coordinates::<2>, allow_hyphen_values = true)]
    range: Option<[f64; 2]>,
    /// Give a TIFF heightmap 32-bit floats, instead of 16 bits
    #[arg(long)]
    float: bool,
}

pub fn run(Arguments { map, output, zone, range, float }: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let level = open(map, root)?;
    let mut report = json!({});
    let mut zones = zone.iter().map(|number| zone_numbered(&level, map, *number)).collect::<Result<Vec<_>>>()?;
    let extension = output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_heightmap = SAVED_EXTENSIONS.contains(&extension.as_str());
    ensure!(is_heightmap || !float, "--float is for a heightmap");
    let export = match extension.as_str() {
        "glb" => {
            ensure!(range.is_none(), "--range is for a heightmap");
            Export::Glb(if zones.is_empty() { Scope::World } else { Scope::Zones(zones) })
        }
        "map" => {
            ensure!(
                zone.is_empty() && range.is_none(),
                "--zone and --range are not for a .map, which is exported whole"
            );
            Export::OldFormat
        }
        _ if is_heightmap => {
            if zones.is_empty()
                && let Some(first_location) = level.map.locations().all().first()
            {
                zones.extend(level.map.zones()[first_location.zones()].iter().map(|zone| zone.id()));
            }
            let range = range.unwrap_or_else(|| heightmap::usual_range(&level, &zones));
            report["range"] = json!(range);
            Export::Heightmap { zones, range, is_float: *float }
        }
        _ => bail!(
            "cannot export {}: its name must end in .glb, .map, .png, .tif, .exr, .r16, .raw or .r32",
            output.display()
        ),
    };
    let exported = export.prepare(&level, Some(map), output)?;
    exported.write()?;
    report["not_carried_over"] = json!(exported.losses);
    print_json(&report)?;
    Ok(Outcome::AllWell)
}
