//! One grey image for the heights of a block of zones. It covers the rectangle around them, as a LimTex covers a zone.

use std::ops::Range;

use engine_assets::LoadMode;
use engine_assets::raster::grid;
use engine_base::progress::Stage;
use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{EditError, ZoneId};
use glam::{DVec2, UVec2, Vec3Swizzles};

use super::canvas::{Canvas, Layer, UnderShapes};
use super::canvas_set::CanvasSet;
use super::field::Field;
use super::lattice::Lattice;
use super::stitch::{CloseSeams, Stitch};
use super::weld::SEAM;
use crate::commands::edit::Planner;
use crate::commands::geometry::around_all;
use crate::commands::new_ground::usual_cells;
use crate::commands::refusal::{check_heights, require};
use crate::commands::zone_layout::PlacedZone;

/// The most cells each way that a zone takes from an image.
const MOST_CELLS_A_ZONE: u32 = 2048;
/// The most cells each way of an exported image, so that it can be read again.
const MOST_CELLS_IN_ALL: u32 = 8192;

#[derive(Debug, thiserror::Error)]
#[error("the import has moved the edges beside {}", zones.join(", "))]
struct EdgesMoved {
    zones: Vec<String>,
}

/// The heights in the world of black and of white, unless told otherwise: what all the zones can hold.
pub fn usual_range(level: &Level, zones: &[ZoneId]) -> [f64; 2] {
    let mut low = f64::INFINITY;
    let mut high = f64::NEG_INFINITY;
    for zone in zones.iter().filter_map(|zone| level.map.zone(*zone)) {
        let Some(ground) = level.ground_source(zone, LoadMode::Wait) else { continue };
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
    image: &Field,
    range: [f64; 2],
) -> Result<String, EditError> {
    check_range(range)?;
    let mut set = CanvasSet::of(planner.level, Layer::Heights, zones)?;
    let footprint = around_all(set.canvases.iter().map(|canvas| canvas.lattice.footprint));
    let source = Lattice { footprint, cells: image.cells(), range };
    let height_of = |share: f64| range[0] + (range[1] - range[0]) * share;
    let extremes = image.extremes().map(|share| height_of(share.into()));
    set.change_all("Importing the heights", |canvas| {
        let own = canvas.lattice;
        let finished = shows_the_shapes(canvas, |point| height_of(image.sample(source.uv(point)))).then(|| {
            let ground = canvas.stood_on().clone();
            let centre = canvas.zone.centre();
            move |point: DVec2| {
                Some(ground.height((point - centre.xz()).clamp(ground.footprint.min, ground.footprint.max))? + centre.y)
            }
        });
        let source_cells = (own.footprint.size() / source.cell()).round().as_uvec2();
        let cells = source_cells.min(UVec2::splat(MOST_CELLS_A_ZONE)).max(own.cells);
        if cells != own.cells || !canvas.image.is_16_bit() {
            canvas.remake(cells, own.range);
        }
        canvas.make_room(extremes);
        let imported = |point| height_of(image.sample(source.uv(point)));
        match finished {
            Some(finished) => {
                canvas.shape_whole(|point, beneath| beneath + imported(point) - finished(point).unwrap_or(beneath))
            }
            None => canvas.shape_whole(|point, _| imported(point)),
        }
    })?;
    set.weld(&|_, _, _| true);
    set.plan(planner)?;
    offer_to_stitch(planner, &set);
    Ok("Import a heightmap".to_owned())
}

/// Whether some heights have the cuttings and embankments of a canvas's shapes in them, as those do that were exported and
/// then worked on. Only what was done to them since then belongs to the ground beneath.
fn shows_the_shapes(canvas: &Canvas, imported: impl Fn(DVec2) -> f64) -> bool {
    if !matches!(canvas.under_shapes, UnderShapes::Lifted) {
        return false;
    }
    let mut by_shapes = 0.0;
    let mut by_import = 0.0;
    for at in grid(canvas.image.size()) {
        let point = canvas.lattice.point(at);
        let Some(finished) = canvas.former_height(point) else { continue };
        let difference = (finished - canvas.lattice.pixel_height(&canvas.base, at)).abs();
        // The deeper a cutting, the more it tells.
        by_shapes += difference * difference;
        by_import += difference * (imported(point) - finished).abs();
    }
    by_import < by_shapes / 2.0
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

/// The heights of zones as shares of a range, on a grid as fine as the finest of them. Where there is no zone, the
/// nearest one's edge goes on.
pub fn export(level: &Level, zones: &[ZoneId], range: [f64; 2]) -> Result<Field, EditError> {
    check_range(range)?;
    require(!zones.is_empty(), "it needs at least one zone")?;
    let (placed_zones, finest_cell) = measure(level, zones)?;
    let footprint = around_all(placed_zones.iter().map(|placed| placed.footprint));
    let cells = (footprint.size() / finest_cell).round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(MOST_CELLS_IN_ALL));
    let lattice = Lattice { footprint, cells, range };
    let stage = Stage::begin("Sampling the ground", zones.len());
    let mut field = Field::from_fn(cells + 1, |_| 0.0);
    let shares = field.values_mut();
    for (placed, runs) in placed_zones.iter().zip(runs_of_zones(&lattice, &placed_zones)) {
        let ground = level.known_ground(&placed.zone)?;
        let centre = placed.zone.centre();
        for Run { row, columns } in runs {
            for column in columns {
                let point = lattice.point(UVec2::new(column, row)) - centre.xz();
                let height = ground.height(point.clamp(ground.footprint.min, ground.footprint.max));
                let share = height.map_or(0.0, |height| (height + centre.y - range[0]) / (range[1] - range[0]));
                shares[(row * (cells.x + 1) + column) as usize] = share.clamp(0.0, 1.0) as f32;
            }
        }
        stage.advance(1).map_err(EditError::new)?;
    }
    Ok(field)
}

/// Where some zones lie, and the size of their finest cell.
fn measure(level: &Level, zones: &[ZoneId]) -> Result<(Vec<PlacedZone>, DVec2), EditError> {
    let stage = Stage::begin("Reading the ground", zones.len());
    let mut placed_zones = Vec::new();
    let mut finest_cell = DVec2::INFINITY;
    for zone in zones {
        let placed = PlacedZone::of(level, *zone)?;
        let cells = level.known_ground(&placed.zone)?.cells().unwrap_or(usual_cells(&placed.footprint));
        finest_cell = finest_cell.min(placed.footprint.size() / cells.as_dvec2());
        placed_zones.push(placed);
        stage.advance(1).map_err(EditError::new)?;
    }
    Ok((placed_zones, finest_cell))
}

/// Some pixels side by side.
#[derive(Clone)]
struct Run {
    row: u32,
    columns: Range<u32>,
}

/// The pixels that each zone is the nearest to. With these, only one zone's ground is needed at a time.
fn runs_of_zones(lattice: &Lattice, zones: &[PlacedZone]) -> Vec<Vec<Run>> {
    let mut runs = vec![Vec::<Run>::new(); zones.len()];
    let mut nearest = 0;
    for at in grid(lattice.cells + 1) {
        let point = lattice.point(at);
        let distance = |index: &usize| zones[*index].footprint.distance_to(point);
        // Most pixels lie on the same zone as the one before them.
        if distance(&nearest) > 0.0 {
            let mut all = 0..zones.len();
            let closest = || (0..zones.len()).min_by(|left, right| distance(left).total_cmp(&distance(right)));
            nearest = all.find(|index| zones[*index].footprint.contains(point)).or_else(closest).unwrap_or(0);
        }
        match runs[nearest].last_mut() {
            Some(run) if run.row == at.y && run.columns.end == at.x => run.columns.end += 1,
            _ => runs[nearest].push(Run { row: at.y, columns: at.x..at.x + 1 }),
        }
    }
    runs
}

/// Refuses a range of heights that is empty, upside down or too far out.
pub fn check_range(range: [f64; 2]) -> Result<(), EditError> {
    check_heights(range)?;
    require(range[1] - range[0] >= 0.001, "a range goes from a lower height to a higher one")
}
