//! `map-tool export`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::{Outcome, coordinates, open, print_json, zone_numbered};
use crate::edit::land::heightmap;
use crate::export::Export;

#[derive(clap::Args)]
pub struct Arguments {
    map: PathBuf,
    /// A .map gets the format of 2008, with its models and images. A .png is a heightmap
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The zones of a heightmap, instead of the first location's
    #[arg(long, value_name = "N", value_delimiter = ',')]
    zone: Vec<u32>,
    /// The heights of a heightmap's black and white, instead of what the zones can hold
    #[arg(long, value_name = "LOW,HIGH", value_parser = coordinates::<2>, allow_hyphen_values = true)]
    range: Option<[f64; 2]>,
}

pub fn run(Arguments { map, output, zone, range }: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let (level, mut report) = (open(map, root)?, json!({}));
    let export = match output.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "map" => {
            ensure!(
                zone.is_empty() && range.is_none(),
                "--zone and --range are for a heightmap: a map is exported whole"
            );
            Export::OldFormat
        }
        "png" => {
            let mut zones =
                zone.iter().map(|number| zone_numbered(&level, map, *number)).collect::<Result<Vec<_>>>()?;
            let first =
                level.map.locations().all().first().filter(|_| zones.is_empty()).map(|location| location.zones());
            zones.extend(level.map.zones()[first.unwrap_or_default()].iter().map(|zone| zone.id()));
            let range = range.unwrap_or_else(|| heightmap::usual_range(&level, &zones));
            report["range"] = json!(range);
            Export::Heightmap { zones, range }
        }
        _ => bail!("cannot export {}: its name must end in .map or .png", output.display()),
    };
    let exported = export.prepare(&level, Some(map), output)?;
    exported.write()?;
    report["not_carried_over"] = json!(exported.losses);
    print_json(&report).map(|()| Outcome::AllWell)
}
