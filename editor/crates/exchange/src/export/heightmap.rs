//! The heights of some zones as one heightmap.

use editor_edit::commands::land::heightmap;
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Zone, ZoneId};

use super::{ExportError, Loss, ground};
use crate::heightmap::Format;

/// The file, and what could not be carried over. `range` is the heights in the world of black and of white.
pub fn export(
    level: &Level,
    zones: &[ZoneId],
    range: [f64; 2],
    format: Format,
) -> Result<(Vec<u8>, Vec<Loss>), ExportError> {
    let shares = heightmap::export(level, zones, range)?;
    let bytes = format.encode(&shares, range).map_err(ExportError::Encoding)?;
    let zones = || zones.iter().filter_map(|zone| level.map.zone(*zone));
    let cut_off = zones().filter(|zone| is_cut_off(level, zone, range));
    let mut losses: Vec<_> = cut_off.map(|zone| Loss::HeightsOutOfRange { zone: zone.title() }).collect();
    if zones().any(|zone| ground::has_holes(level, zone)) {
        losses.push(Loss::HolesInHeightmap);
    }
    if format.is_raw() {
        losses.push(Loss::RawHeader { size: shares.size(), range });
    }
    Ok((bytes, losses))
}

fn is_cut_off(level: &Level, zone: &Zone, [low, high]: [f64; 2]) -> bool {
    const TOLERANCE: f64 = 0.01;
    let Some(ground) = level.ground_source(zone, LoadMode::Wait) else { return false };
    let lowest = ground.bounds.min.y + zone.centre().y;
    let highest = ground.bounds.max.y + zone.centre().y;
    let is_within = low - TOLERANCE <= lowest && highest <= high + TOLERANCE;
    !is_within
}
