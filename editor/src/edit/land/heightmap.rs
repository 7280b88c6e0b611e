//! One grey image for the heights of a block of zones. It covers the rectangle around them, as a LimTex covers a zone.

use std::path::Path;

use engine_core::Level;
use engine_core::assets::{Patience, Raster};
use engine_core::map::{EditError, ZoneId};
use engine_core::space::Footprint;
use glam::{DVec2, UVec2, Vec3Swizzles};
use image::ColorType;

use super::lattice::Lattice;
use super::patchwork::Patchwork;
use super::sheet::Layer;
use crate::edit::new_ground::usual_cells;
use crate::edit::plots::{Plot, around, distance_to};
use crate::edit::refusal::{check_heights, lost_ground, require};

/// A zone takes no more cells than this from an image, and an exported image has no more than it can be read with.
const MOST_CELLS_A_ZONE: u32 = 2048;
const MOST_CELLS_IN_ALL: u32 = 8192;

pub fn read(file: &Path) -> Result<Raster, String> {
    let bytes = std::fs::read(file).map_err(|error| error.to_string());
    bytes.and_then(|bytes| Raster::decode(&bytes)).map_err(|cause| format!("cannot open {}: {cause}", file.display()))
}

/// The heights in the world of black and of white, unless told otherwise: what all the zones can hold.
pub fn usual_range(level: &Level, zones: &[ZoneId]) -> [f64; 2] {
    let ranges = zones.iter().filter_map(|zone| {
        let zone = level.map.zone(*zone)?;
        Some(level.ground(zone, Patience::Wait)?.height_range.map(|it| it + zone.centre().y))
    });
    let [low, high] =
        ranges.flatten().fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], it| [low.min(it), high.max(it)]);
    if low < high { [low, high] } else { [0.0, 64.0] }
}

pub(super) fn import(level: &Level, zones: &[ZoneId], image: &Raster, range: [f64; 2]) -> Result<Patchwork, EditError> {
    check_range(range)?;
    let mut patchwork = Patchwork::of(level, Layer::Heights, zones)?;
    let source = Lattice {
        footprint: block(patchwork.sheets.iter().map(|it| it.lattice.footprint)),
        cells: image.cells(),
        range,
    };
    for sheet in &mut patchwork.sheets {
        let own = sheet.lattice;
        let cells = (own.footprint.size() / source.cell())
            .round()
            .as_uvec2()
            .min(UVec2::splat(MOST_CELLS_A_ZONE))
            .max(own.cells);
        if cells != own.cells || (image.is_deep() && !sheet.image.is_deep()) {
            sheet.remake(cells, own.range);
        }
        sheet.make_room(image.extremes().map(|share| range[0] + (range[1] - range[0]) * share));
        sheet.shape(around([own.footprint.min, own.footprint.max], 1.0), |point, _, _| source.height_at(image, point));
    }
    patchwork.weld(&|_, _, _| true);
    Ok(patchwork)
}

/// At 16 bits, and as fine as the finest of the zones. Where there is no zone, the nearest one's edge goes on.
pub fn export(level: &Level, zones: &[ZoneId], range: [f64; 2]) -> Result<Raster, EditError> {
    check_range(range)?;
    require(!zones.is_empty(), "it needs at least one zone")?;
    let with_ground = |zone: &ZoneId| {
        let plot = Plot::of(level, *zone)?;
        let ground = level.sure_ground(&plot.zone, Patience::Wait).ok_or_else(|| lost_ground(&plot.zone))?;
        Ok((plot, ground))
    };
    let plots = zones.iter().map(with_ground).collect::<Result<Vec<_>, EditError>>()?;
    let footprint = block(plots.iter().map(|(plot, _)| plot.footprint));
    let cell = |(plot, ground): &(Plot, engine_core::terrain::Ground)| {
        plot.footprint.size() / ground.cells().unwrap_or(usual_cells(&plot.footprint)).as_dvec2()
    };
    let finest = plots.iter().map(cell).fold(DVec2::INFINITY, DVec2::min);
    let cells = (footprint.size() / finest).round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(MOST_CELLS_IN_ALL));
    let (lattice, last) = (Lattice { footprint, cells, range }, std::cell::Cell::new(0));
    let pixel = |at: UVec2| {
        let point = lattice.point(at);
        let distance = |index: &usize| distance_to(&plots[*index].0.footprint, point);
        if distance(&last.get()) > 0.0 {
            last.set((0..plots.len()).min_by(|left, right| distance(left).total_cmp(&distance(right))).unwrap_or(0));
        }
        let (centre, ground) = (plots[last.get()].0.zone.centre(), &plots[last.get()].1);
        let local = (point - centre.xz()).clamp(ground.footprint.min, ground.footprint.max);
        let red = ground.height(local).map_or(0, |height| lattice.red(height + centre.y));
        [red, red, red, u16::MAX]
    };
    Ok(Raster::from_fn(cells + 1, ColorType::L16, pixel))
}

fn block(footprints: impl Iterator<Item = Footprint>) -> Footprint {
    around(footprints.flat_map(|it| [it.min, it.max]), 0.0)
}

pub fn check_range(range: [f64; 2]) -> Result<(), EditError> {
    check_heights(range)?;
    require(range[1] - range[0] >= 0.001, "a range goes from a lower height to a higher one")
}
