//! Welds the corners at which two or more canvases meet.

use super::depth::{ROUNDING, candidates, is_shallow, within_limits};
use super::join::{CanvasPixel, Join};
use crate::commands::land::canvas::Canvas;

/// The pixels of several canvases that lie in one place.
struct Corner {
    pixels: Vec<CanvasPixel>,
    is_forced: bool,
    /// The corner moves in steps of this, so that a shallow follower has a whole step for each of its cells. With 0 it
    /// moves freely.
    stride: f64,
}

/// Gives the pixels of each closed corner one height, which all of them can hold.
pub fn weld_corners(canvases: &mut [Canvas], joins: &[Join]) {
    for corner in closed_corners(canvases, joins) {
        let welded = corner.welded_height(canvases);
        for pixel in corner.pixels {
            let height = welded.unwrap_or_else(|| base_height(canvases, pixel));
            canvases[pixel.canvas].set_result(pixel.at, height);
        }
    }
}

fn closed_corners(canvases: &[Canvas], joins: &[Join]) -> Vec<Corner> {
    let mut corners: Vec<Corner> = Vec::new();
    for join in joins {
        let follower = &canvases[join.follower.canvas];
        let stride =
            if is_shallow(follower) { follower.step() * (join.lead.cell / join.follower.cell).round() } else { 0.0 };
        let was_closed = |[a, b]: &[CanvasPixel; 2]| {
            (base_height(canvases, *a) - base_height(canvases, *b)).abs() <= join.closed_within
        };
        for pair in join.shared_corners().filter(was_closed) {
            let mut corner = Corner { pixels: pair.to_vec(), is_forced: join.is_forced(), stride };
            for known in corners.extract_if(.., |known| pair.iter().any(|pixel| known.pixels.contains(pixel))) {
                corner.pixels.extend(known.pixels);
                corner.is_forced |= known.is_forced;
                corner.stride = corner.stride.max(known.stride);
            }
            corners.push(corner);
        }
    }
    corners
}

fn base_height(canvases: &[Canvas], pixel: CanvasPixel) -> f64 {
    let canvas = &canvases[pixel.canvas];
    canvas.lattice.pixel_height(&canvas.base, pixel.at)
}

impl Corner {
    /// The height for all its pixels, which the canvas with the coarsest steps decides. `None` if the edit has not
    /// moved it, so that each pixel keeps the height that it had.
    fn welded_height(&self, canvases: &[Canvas]) -> Option<f64> {
        let members = || self.pixels.iter().map(|pixel| &canvases[pixel.canvas]);
        let step_of = |pixel: &CanvasPixel| canvases[pixel.canvas].step();
        let deciding = *self.pixels.iter().max_by(|left, right| step_of(left).total_cmp(&step_of(right)))?;
        let coarsest = &canvases[deciding.canvas];
        let before = base_height(canvases, deciding);
        let mut wanted = within_limits(coarsest.lattice.pixel_height(&coarsest.wanted, deciding.at), members());
        if !self.is_forced {
            if self.stride > 0.0 {
                wanted = before + ((wanted - before) / self.stride).round() * self.stride;
            }
            if coarsest.rounded(wanted) == before {
                return None;
            }
        }
        let suits_all =
            |height: &f64| members().all(|canvas| (canvas.rounded(*height) - height).abs() <= ROUNDING / 2.0);
        let shared = candidates(coarsest, wanted, coarsest.step().max(self.stride)).find(suits_all);
        Some(shared.unwrap_or(coarsest.rounded(wanted)))
    }
}
