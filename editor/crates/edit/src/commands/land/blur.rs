//! Blurs the ground under the smoothing brush.

use engine_assets::raster::grid;
use engine_base::prelude::*;
use glam::{DVec2, UVec2};

use super::canvas_set::CanvasSet;

/// The samples along each side of the grid.
const SIDE: u32 = 17;

/// The ground under a brush, blurred on a grid of its own, so that zones of any resolution agree on it.
pub struct BlurredGround {
    origin: DVec2,
    step: f64,
    heights: Vec<f64>,
}

impl BlurredGround {
    pub fn around(set: &CanvasSet, centre: DVec2, radius: f64) -> Self {
        let under = set.canvases.iter().filter(|canvas| canvas.lattice.footprint.distance_to(centre) <= radius);
        let step = under.map(|canvas| canvas.lattice.cell().max_element()).fold(radius / 6.0, f64::max);
        let origin = centre - step * f64::from(SIDE / 2);
        let height = |at: UVec2| set.wanted_height(origin + at.as_dvec2() * step).unwrap_or(0.0);
        Self { origin, step, heights: grid(UVec2::splat(SIDE)).map(height).collect() }
    }

    /// The height at a point, on a quadratic B-spline, which blurs as it interpolates.
    pub fn height(&self, point: DVec2) -> f64 {
        let at = ((point - self.origin) / self.step).clamp(DVec2::ONE, DVec2::splat(f64::from(SIDE - 2)));
        let nearest = (at + 0.5).as_uvec2();
        let offset = at - nearest.as_dvec2();
        let across = spline_weights(offset.x);
        let up = spline_weights(offset.y);
        let row = |y: u32| {
            let heights = &self.heights[((nearest.y + y - 1) * SIDE + nearest.x - 1) as usize..][..3];
            heights[0] * across[0] + heights[1] * across[1] + heights[2] * across[2]
        };
        row(0) * up[0] + row(1) * up[1] + row(2) * up[2]
    }
}

/// The weights of three samples in a row, at an offset of up to half a step from the middle one.
fn spline_weights(offset: f64) -> [f64; 3] {
    [(0.5 - offset).powi(2) / 2.0, 0.75 - offset * offset, (0.5 + offset).powi(2) / 2.0]
}
