//! The heights of some zones as one 16-bit PNG.

use std::path::Path;

use editor_edit::commands::land::heightmap;
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Zone, ZoneId};

use super::{ExportError, Loss};

/// The file, and what could not be carried over. `range` is the heights in the world of black and of white.
pub fn export(
    level: &Level,
    zones: &[ZoneId],
    range: [f64; 2],
    to: &Path,
) -> Result<(Vec<u8>, Vec<Loss>), ExportError> {
    if !to.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(ExportError::HeightmapNotPng);
    }
    let image = heightmap::export(level, zones, range)?;
    let bytes = heightmap::encode(&image, range).map_err(ExportError::encoding)?;
    let cut_off = zones.iter().filter_map(|zone| level.map.zone(*zone)).filter(|zone| is_cut_off(level, zone, range));
    Ok((bytes, cut_off.map(|zone| Loss::HeightsOutOfRange { zone: zone.title() }).collect()))
}

fn is_cut_off(level: &Level, zone: &Zone, [low, high]: [f64; 2]) -> bool {
    const TOLERANCE: f64 = 0.01;
    let Some(ground) = level.ground(zone, LoadMode::Wait) else { return false };
    let lowest = ground.bounds.min.y + zone.centre().y;
    let highest = ground.bounds.max.y + zone.centre().y;
    let is_within = low - TOLERANCE <= lowest && highest <= high + TOLERANCE;
    !is_within
}
