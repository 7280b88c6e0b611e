//! Blocks the ground that is too steep to walk on.

use engine_assets::lim_tex::with_limit;
use engine_map::{EditError, ZoneId};
use glam::UVec2;

use super::canvas::{Canvas, Layer};
use super::canvas_set::CanvasSet;
use crate::commands::edit::Planner;
use crate::commands::refusal::require;

#[derive(Debug, thiserror::Error)]
#[error("nothing changed: no free ground there is steeper than {degrees} degrees")]
struct NothingSteeper {
    degrees: f64,
}

pub fn plan(
    planner: &mut Planner<'_>,
    zones: &[ZoneId],
    degrees: f64,
    frees_the_rest: bool,
) -> Result<String, EditError> {
    require((0.0..=90.0).contains(&degrees), "a slope is from 0 to 90 degrees")?;
    let mut set = CanvasSet::of(planner.level, Layer::Limits, zones)?;
    for canvas in &mut set.canvases {
        block_slopes(canvas, degrees, frees_the_rest);
    }
    set.plan(planner)?;
    if planner.images.is_empty() {
        planner.warn(NothingSteeper { degrees });
    }
    Ok("Block steep slopes".to_owned())
}

fn block_slopes(canvas: &mut Canvas, degrees: f64, frees_the_rest: bool) {
    let lattice = canvas.lattice;
    let base = canvas.base.clone();
    let steepest = degrees.to_radians().tan();
    canvas.update(canvas.whole_area(), |at, _, pixel| {
        let slope = |axis: UVec2| {
            let from = at.saturating_sub(axis);
            let to = (at + axis).min(lattice.cells);
            let rise = lattice.pixel_height(&base, to) - lattice.pixel_height(&base, from);
            rise / lattice.point(from).distance(lattice.point(to))
        };
        let is_steep = slope(UVec2::X).hypot(slope(UVec2::Y)) > steepest;
        if is_steep || frees_the_rest { with_limit(pixel, is_steep) } else { pixel }
    });
}
