//! Chooses heights that images of different bit depths and ranges can all hold.

use super::edge::Edge;
use crate::commands::land::canvas::Canvas;

/// How much of the gap that a closed edge may have is left for rounding to a file's depth.
pub const ROUNDING: f64 = 0.07;
/// The cost of one open seam, which outweighs any distance from the wanted heights.
const SEAM_COST: f64 = 1e9;

/// Whether rounding to its depth could by itself open a seam.
pub fn is_shallow(canvas: &Canvas) -> bool {
    canvas.step() / 2.0 > ROUNDING
}

/// Clamps a height to the range of each canvas in turn.
pub fn within_limits<'a>(mut height: f64, canvases: impl IntoIterator<Item = &'a Canvas>) -> f64 {
    for canvas in canvases {
        let [low, high] = canvas.lattice.limits();
        height = height.clamp(low, high);
    }
    height
}

/// Heights that a canvas can hold, the nearest to the wanted one first.
pub fn candidates(canvas: &Canvas, wanted: f64, step: f64) -> impl Iterator<Item = f64> {
    [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0, -4.0]
        .into_iter()
        .map(move |steps| canvas.rounded(wanted + steps * step))
}

/// Fits the leading edge to a follower that has few heights to choose from.
pub struct DepthFit<'a> {
    pub lead_edge: Edge,
    pub follower_edge: Edge,
    pub lead: &'a Canvas,
    pub follower: &'a Canvas,
    /// The heights of the leading edge before the edit.
    pub base: &'a [f64],
    /// The knots of the leading edge that may move, in order.
    pub free: &'a [usize],
}

/// A knot of the follower, within one cell of the leading edge.
#[derive(Clone)]
struct FollowerKnot {
    /// How far into that cell it is, from 0 to 1.
    share: f64,
    allowed_gap: f64,
}

/// One height for one knot, with the cheapest way of getting there.
struct Choice {
    height: f64,
    cost: f64,
    /// The index of the choice for the knot before on that way.
    previous: usize,
}

impl DepthFit<'_> {
    /// Replaces the wanted heights with the nearest line that the follower can hold, by dynamic programming.
    /// `allowed_gap` gives how far the edges may be apart at a place.
    pub fn apply(&self, heights: &mut [f64], allowed_gap: impl Fn(f64) -> f64) {
        let mut knots_by_cell = vec![Vec::new(); self.lead_edge.cells];
        for knot in 0..=self.follower_edge.cells {
            let at = self.follower_edge.at(knot);
            let (cell, share) = self.lead_edge.locate(at);
            knots_by_cell[cell].push(FollowerKnot { share, allowed_gap: allowed_gap(at) });
        }
        let mut choices = vec![vec![Choice { height: heights[0], cost: 0.0, previous: 0 }]];
        for (knot, &wanted) in heights.iter().enumerate().skip(1) {
            let cheapest = |height| self.cheapest_way(&choices[knot - 1], &knots_by_cell[knot - 1], height, wanted);
            let row = self.heights_to_try(knot, wanted).into_iter().filter_map(cheapest).collect();
            choices.push(row);
        }
        // The last knot is a corner, which has only one choice.
        let mut index = 0;
        for (height, row) in heights.iter_mut().zip(&choices).rev() {
            *height = row[index].height;
            index = row[index].previous;
        }
    }

    fn heights_to_try(&self, knot: usize, wanted: f64) -> Vec<f64> {
        if self.free.binary_search(&knot).is_err() {
            return vec![wanted];
        }
        let step = if self.lead.image.is_16_bit() { self.follower.step() } else { self.lead.step() };
        let mut heights = vec![self.lead.rounded(wanted)];
        heights.extend(candidates(self.lead, self.follower.rounded(wanted), step));
        heights.push(self.base[knot]);
        heights
    }

    /// The cheapest way to a height from the choices for the knot before, past the follower's knots between the two.
    fn cheapest_way(&self, before: &[Choice], between: &[FollowerKnot], height: f64, wanted: f64) -> Option<Choice> {
        let ways = before.iter().enumerate().map(|(previous, from)| {
            let opens_seam = |knot: &&FollowerKnot| {
                let on_line = from.height + (height - from.height) * knot.share;
                (self.follower.rounded(on_line) - on_line).abs() > knot.allowed_gap
            };
            let seams = between.iter().filter(opens_seam).count();
            Choice { height, cost: from.cost + seams as f64 * SEAM_COST + (height - wanted).powi(2), previous }
        });
        ways.min_by(|left, right| left.cost.total_cmp(&right.cost))
    }
}
