//! One grey image for the heights of a block of zones. It covers the rectangle around them, as a LimTex covers a zone.

use std::cell::Cell;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use engine_assets::raster::grid;
use engine_assets::{ImageError, LoadMode, Raster};
use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{EditError, ZoneId};
use glam::{DVec2, UVec2, Vec3Swizzles};
use image::ColorType;

use super::canvas::{Canvas, Layer};
use super::canvas_set::CanvasSet;
use super::lattice::Lattice;
use super::stitch::{CloseSeams, Stitch};
use super::weld::SEAM;
use crate::commands::edit::Planner;
use crate::commands::geometry::{around_all, distance_to};
use crate::commands::new_ground::usual_cells;
use crate::commands::refusal::{check_heights, require};
use crate::commands::zone_layout::PlacedZone;

/// The most cells each way that a zone takes from an image.
const MOST_CELLS_A_ZONE: u32 = 2048;
/// The most cells each way of an exported image, so that it can be read again.
const MOST_CELLS_IN_ALL: u32 = 8192;

/// The keyword of the PNG text chunk in which an exported image records its range.
const RANGE_KEYWORD: &str = "HeightRange";

/// A heightmap as read from a file.
pub struct Heightmap {
    pub image: Raster,
    /// The heights in the world of black and of white, if the file records them.
    pub range: Option<[f64; 2]>,
}

#[derive(Debug, thiserror::Error)]
#[error("the import has moved the edges beside {}", zones.join(", "))]
struct EdgesMoved {
    zones: Vec<String>,
}

/// Why a file cannot be used as a heightmap.
#[derive(Debug, thiserror::Error)]
#[error("cannot open {}: {fault}", file.display())]
pub struct HeightmapError {
    file: PathBuf,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error("the {RANGE_KEYWORD} that it records, `{0}`, is not two heights")]
    BadRange(String),
}

/// Reads an image file as a heightmap.
pub fn read(file: &Path) -> Result<Heightmap, HeightmapError> {
    decode(file).map_err(|fault| HeightmapError { file: file.to_owned(), fault })
}

fn decode(file: &Path) -> Result<Heightmap, Fault> {
    let bytes = std::fs::read(file)?;
    Ok(Heightmap { image: Raster::decode(&bytes)?, range: recorded_range(&bytes)? })
}

fn recorded_range(bytes: &[u8]) -> Result<Option<[f64; 2]>, Fault> {
    // Only a PNG records a range.
    let Ok(reader) = png::Decoder::new(Cursor::new(bytes)).read_info() else { return Ok(None) };
    let chunks = &reader.info().uncompressed_latin1_text;
    let Some(chunk) = chunks.iter().find(|chunk| chunk.keyword == RANGE_KEYWORD) else { return Ok(None) };
    let heights: Vec<_> = chunk.text.split(';').map(|height| height.trim().parse::<f64>()).collect();
    match heights[..] {
        [Ok(black), Ok(white)] => Ok(Some([black, white])),
        _ => Err(Fault::BadRange(chunk.text.clone())),
    }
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
    let mut low = f64::INFINITY;
    let mut high = f64::NEG_INFINITY;
    for zone in zones.iter().filter_map(|zone| level.map.zone(*zone)) {
        let Some(ground) = level.ground(zone, LoadMode::Wait) else { continue };
        for height in ground.height_range {
            low = low.min(height + zone.centre().y);
            high = high.max(height + zone.centre().y);
        }
    }
    if low < high { [low, high] } else { [0.0, 64.0] }
}

/// Gives zones the heights of an image. Each gets finer, deeper or a wider range where it needs that to hold them.
pub(super) fn import(
    planner: &mut Planner<'_>,
    zones: &[ZoneId],
    image: &Raster,
    range: [f64; 2],
) -> Result<String, EditError> {
    check_range(range)?;
    let mut set = CanvasSet::of(planner.level, Layer::Heights, zones)?;
    let footprint = around_all(set.canvases.iter().map(|canvas| canvas.lattice.footprint));
    let source = Lattice { footprint, cells: image.cells(), range };
    for canvas in &mut set.canvases {
        let own = canvas.lattice;
        let source_cells = (own.footprint.size() / source.cell()).round().as_uvec2();
        let cells = source_cells.min(UVec2::splat(MOST_CELLS_A_ZONE)).max(own.cells);
        if cells != own.cells || (image.is_16_bit() && !canvas.image.is_16_bit()) {
            canvas.remake(cells, own.range);
        }
        canvas.make_room(image.extremes().map(|share| range[0] + (range[1] - range[0]) * share));
        canvas.shape(canvas.whole_area(), |point, _, _| source.height_at(image, point));
    }
    set.weld(&|_, _, _| true);
    set.plan(planner)?;
    offer_to_stitch(planner, &set);
    Ok("Import a heightmap".to_owned())
}

/// Warns of the linked zones that an import has left at another height, and offers to bend them to meet it.
fn offer_to_stitch(planner: &mut Planner<'_>, set: &CanvasSet) {
    let mut zones = Vec::new();
    let mut stitches = Vec::new();
    for canvas in &set.canvases {
        for side in Side::ALL {
            if let Some(beyond) = set.level.map.neighbor(&canvas.zone, side)
                && !set.has_canvas_for(beyond.id())
                && has_edge_moved(canvas, side)
            {
                zones.push(beyond.title());
                stitches.push(Stitch { zone: beyond.id(), side: side.opposite(), to: canvas.zone.id() });
            }
        }
    }
    if !stitches.is_empty() {
        planner.offer(EdgesMoved { zones }, CloseSeams::LABEL, CloseSeams(stitches));
    }
}

fn has_edge_moved(canvas: &Canvas, side: Side) -> bool {
    let lattice = &canvas.lattice;
    let along = side.along().as_uvec2();
    let first = lattice.cells * side.outward().as_uvec2();
    (0..=lattice.cells.dot(along)).any(|step| {
        let at = first + along * step;
        (lattice.pixel_height(&canvas.image, at) - lattice.pixel_height(&canvas.base, at)).abs() > SEAM
    })
}

/// The heights of zones as one image: at 16 bits, and as fine as the finest of them. Where there is no zone, the
/// nearest one's edge goes on.
pub fn export(level: &Level, zones: &[ZoneId], range: [f64; 2]) -> Result<Raster, EditError> {
    check_range(range)?;
    require(!zones.is_empty(), "it needs at least one zone")?;
    let mut placed_zones = Vec::new();
    let mut grounds = Vec::new();
    let mut finest_cell = DVec2::INFINITY;
    for zone in zones {
        let placed = PlacedZone::of(level, *zone)?;
        let ground = level.known_ground(&placed.zone)?;
        let cells = ground.cells().unwrap_or(usual_cells(&placed.footprint));
        finest_cell = finest_cell.min(placed.footprint.size() / cells.as_dvec2());
        placed_zones.push(placed);
        grounds.push(ground);
    }
    let footprint = around_all(placed_zones.iter().map(|placed| placed.footprint));
    let cells = (footprint.size() / finest_cell).round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(MOST_CELLS_IN_ALL));
    let lattice = Lattice { footprint, cells, range };
    // Most pixels lie on the same zone as the one before them, so the search starts there.
    let nearest = Cell::new(0);
    let pixel = |at: UVec2| {
        let point = lattice.point(at);
        let distance = |index: &usize| distance_to(&placed_zones[*index].footprint, point);
        if distance(&nearest.get()) > 0.0 {
            nearest.set((0..zones.len()).min_by(|left, right| distance(left).total_cmp(&distance(right))).unwrap_or(0));
        }
        let centre = placed_zones[nearest.get()].zone.centre();
        let ground = &grounds[nearest.get()];
        let local = (point - centre.xz()).clamp(ground.footprint.min, ground.footprint.max);
        let red = ground.height(local).map_or(0, |height| lattice.red(height + centre.y));
        [red, red, red, u16::MAX]
    };
    Ok(Raster::from_fn(cells + 1, ColorType::L16, pixel))
}

/// Refuses a range of heights that is empty, upside down or too far out.
pub fn check_range(range: [f64; 2]) -> Result<(), EditError> {
    check_heights(range)?;
    require(range[1] - range[0] >= 0.001, "a range goes from a lower height to a higher one")
}
