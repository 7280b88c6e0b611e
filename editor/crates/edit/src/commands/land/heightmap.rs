//! One grey image for the heights of a block of zones. It covers the rectangle around them, as a LimTex covers a zone.

use std::io::Cursor;
use std::path::Path;

use engine_assets::raster::grid;
use engine_assets::{LoadMode, Raster};
use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{EditError, ZoneId};
use glam::{DVec2, UVec2, Vec3Swizzles};
use image::ColorType;

use super::lattice::Lattice;
use super::patchwork::Patchwork;
use super::sheet::{Layer, Sheet};
use super::weld::SEAM;
use crate::commands::new_ground::usual_cells;
use crate::commands::plots::{Plot, around, distance_to};
use crate::commands::refusal::{check_heights, require};
use crate::commands::{Command, LandEdit, Offer};

/// A zone takes no more cells than this from an image, and an exported image has no more than it can be read with.
const MOST_CELLS_A_ZONE: u32 = 2048;
const MOST_CELLS_IN_ALL: u32 = 8192;

/// The keyword of the PNG text chunk in which an exported image records its range.
const RANGE_KEYWORD: &str = "HeightRange";

pub struct Heightmap {
    pub image: Raster,
    /// The heights in the world of black and of white, if the file records them.
    pub range: Option<[f64; 2]>,
}

pub fn read(file: &Path) -> Result<Heightmap, String> {
    let failed = |cause: String| format!("cannot open {}: {cause}", file.display());
    let bytes = std::fs::read(file).map_err(|error| failed(error.to_string()))?;
    Ok(Heightmap { image: Raster::decode(&bytes).map_err(failed)?, range: recorded_range(&bytes).map_err(failed)? })
}

fn recorded_range(bytes: &[u8]) -> Result<Option<[f64; 2]>, String> {
    // The other image formats record none.
    let Ok(reader) = png::Decoder::new(Cursor::new(bytes)).read_info() else { return Ok(None) };
    let Some(chunk) = reader.info().uncompressed_latin1_text.iter().find(|it| it.keyword == RANGE_KEYWORD) else {
        return Ok(None);
    };
    let heights: Option<Vec<f64>> = chunk.text.split(';').map(|it| it.trim().parse().ok()).collect();
    let range = heights.and_then(|it| it.try_into().ok());
    range.map(Some).ok_or_else(|| format!("the {RANGE_KEYWORD} that it records, `{}`, is not two heights", chunk.text))
}

/// A 16-bit grey PNG of an image's heights, which records their range.
pub fn encode(image: &Raster, [low, high]: [f64; 2]) -> Result<Vec<u8>, png::EncodingError> {
    let size = image.size();
    let heights: Vec<u8> = grid(size).flat_map(|at| image.get(at.with_y(size.y - 1 - at.y))[0].to_be_bytes()).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.x, size.y);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk(RANGE_KEYWORD.to_owned(), format!("{low}; {high}"))?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&heights)?;
    writer.finish()?;
    Ok(bytes)
}

/// The heights in the world of black and of white, unless told otherwise: what all the zones can hold.
pub fn usual_range(level: &Level, zones: &[ZoneId]) -> [f64; 2] {
    let ranges = zones.iter().filter_map(|zone| {
        let zone = level.map.zone(*zone)?;
        Some(level.ground(zone, LoadMode::Wait)?.height_range.map(|it| it + zone.centre().y))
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

/// Tells of the linked zones that an import has left at another height, and offers to bend them to meet it.
pub(super) fn offer_to_stitch(patchwork: &Patchwork) -> Option<Offer> {
    let map = &patchwork.level.map;
    let has_moved = |sheet: &Sheet, side: Side| {
        let (lattice, way) = (&sheet.lattice, side.along().as_uvec2());
        (0..=lattice.cells.dot(way))
            .map(|step| lattice.cells * side.outward().as_uvec2() + way * step)
            .any(|at| (lattice.height(sheet.image.get(at)[0]) - lattice.height(sheet.base.get(at)[0])).abs() > SEAM)
    };
    let (mut titles, mut stitches) = (Vec::new(), Vec::new());
    for (sheet, side) in patchwork.sheets.iter().flat_map(|sheet| Side::ALL.map(|side| (sheet, side))) {
        if let Some(beyond) = map.neighbor(&sheet.zone, side)
            && patchwork.sheets.iter().all(|other| other.zone.id() != beyond.id())
            && has_moved(sheet, side)
        {
            titles.push(beyond.title());
            let stitch = LandEdit::Stitch { zone: beyond.id(), side: side.opposite(), to: sheet.zone.id() };
            stitches.push(Command::Land(stitch));
        }
    }
    (!stitches.is_empty()).then(|| Offer {
        warning: format!("the import has moved the edges beside {}", titles.join(", ")),
        button: "Close the seams".to_owned(),
        command: Command::Batch("Close the seams".to_owned(), stitches),
    })
}

/// At 16 bits, and as fine as the finest of the zones. Where there is no zone, the nearest one's edge goes on.
pub fn export(level: &Level, zones: &[ZoneId], range: [f64; 2]) -> Result<Raster, EditError> {
    check_range(range)?;
    require(!zones.is_empty(), "it needs at least one zone")?;
    let with_ground = |zone: &ZoneId| {
        let plot = Plot::of(level, *zone)?;
        let ground = level.known_ground(&plot.zone)?;
        Ok((plot, ground))
    };
    let plots = zones.iter().map(with_ground).collect::<Result<Vec<_>, EditError>>()?;
    let footprint = block(plots.iter().map(|(plot, _)| plot.footprint));
    let cell = |(plot, ground): &(Plot, engine_level::terrain::Ground)| {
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
