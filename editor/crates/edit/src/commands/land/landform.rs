//! The large shapes that a new land can start with.
//!
//! Land rises where a landform says, and rivers wear it down until the two are in balance. By the stream power law, a
//! river's slope is then the steeper the less land drains through it. That is solved on a coarse grid and refined, so
//! that each finer one adds tributaries to the valleys of the last.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use engine_base::progress::{Cancelled, Stage};
use engine_level::terrain::noise::{cell_hash, layered, smoothstep};
use glam::{DVec2, IVec2, UVec2};
use serde::{Deserialize, Serialize};

use super::erosion::thermal;
use super::field::{Field, NEIGHBOURS};

/// The height of the sea around an island. Ground is sandy from a little above it.
pub const SEA_LEVEL: f64 = -2.0;
const SEA_DEPTH: f64 = 12.0;
const MOST_CELLS: u32 = 1024;
const ROUNDS: u32 = 5;
/// How much a river's slope falls with the area that it drains.
const CONCAVITY: f32 = 0.45;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Landform {
    #[default]
    Hills,
    Island,
    Valley,
    Mountains,
}

impl Landform {
    /// How far inland a place from (0, 0) to (1, 1) lies. Where that is not above 0, the rivers end.
    fn inland(self, place: DVec2, seed: u64) -> f64 {
        let at = place * 2.0 - 1.0;
        let noise = |scale: f64, layers, salt: u64| layered(at * scale + 7.3, layers, seed ^ salt) - 0.5;
        match self {
            Self::Island => {
                let coast = 0.72 - at.length() + noise(1.7, 6, 0x11) * 0.85;
                coast.min((0.93 - at.abs().max_element()) * 1.5)
            }
            Self::Valley => {
                let bend =
                    (layered(DVec2::new(at.y * 1.3, 0.5), 2, seed) - layered(DVec2::new(0.0, 0.5), 2, seed)) * 0.7;
                (at.x - bend).abs() - 0.05 + noise(4.0, 4, 0x22) * 0.08
            }
            Self::Hills | Self::Mountains => {
                (at.length() - 0.03 + noise(9.0, 3, 0x33) * 0.04).min(1.0 - at.abs().max_element())
            }
        }
    }

    /// How fast the land rises at a place.
    fn uplift(self, place: DVec2, inland: f64, seed: u64) -> f64 {
        let ranges = smoothstep(layered(place * 3.5, 3, seed ^ 0x44), 0.3, 0.7);
        match self {
            Self::Island => 0.04 + smoothstep(inland, 0.05, 0.5) * (0.12 + ranges),
            Self::Valley => 0.03 + smoothstep(inland, 0.02, 0.5) * (0.5 + ranges * 0.5),
            Self::Hills | Self::Mountains => 0.05 + smoothstep(inland, 0.0, 0.15) * (0.3 + ranges),
        }
    }

    /// The heights of a land of this size, whose highest peak is about `peak`. `most_cells` is how fine its zones are.
    pub(super) fn heights(self, size: DVec2, most_cells: u32, peak: f64, seed: u64) -> Result<Field, Cancelled> {
        let cells_for = |longest: u32| (size / size.max_element() * f64::from(longest)).as_uvec2().max(UVec2::splat(4));
        let finest = (most_cells / 2).clamp(32, MOST_CELLS);
        let levels: Vec<_> = (0..6).rev().map(|halvings| finest >> halvings).filter(|side| *side >= 32).collect();
        let stage = Stage::begin("Shaping the land", levels.iter().map(|side| (side * side * ROUNDS) as usize).sum());
        let mut heights = Field::from_fn(UVec2::splat(2), |_| 0.0);
        let mut inland = heights.clone();
        for side in levels {
            let cells = cells_for(side);
            let place = |at: UVec2| at.as_dvec2() / cells.as_dvec2();
            inland = Field::from_fn(cells + 1, |at| self.inland(place(at), seed) as f32);
            let uplift =
                Field::from_fn(cells + 1, |at| self.uplift(place(at), inland.get(at.as_ivec2()).into(), seed) as f32);
            heights = heights.resized(cells);
            for round in 0..ROUNDS {
                approach_balance(&mut heights, &inland, &uplift, seed ^ u64::from(side * ROUNDS + round) << 20);
                stage.advance((side * side) as usize)?;
            }
        }
        let scale = peak / f64::from(heights.extremes()[1]).max(1e-9);
        let mut heights = Field::from_fn(heights.size(), |at| {
            let above = f64::from(heights.get(at.as_ivec2())) * scale;
            let inland = f64::from(inland.get(at.as_ivec2()));
            let shelf = (inland * size.min_element() * 0.04).clamp(-SEA_DEPTH, -SEA_LEVEL);
            (if self == Self::Island { SEA_LEVEL + shelf + above } else { above }) as f32
        });
        let cell = size / heights.cells().as_dvec2();
        thermal::erode(&mut heights, cell, 42.0, 12);
        thermal::erode(&mut heights, cell, 0.0, 1);
        Ok(heights)
    }
}

/// Moves the heights half way to those at which the rivers that they have now would be in balance.
fn approach_balance(heights: &mut Field, inland: &Field, uplift: &Field, seed: u64) {
    let width = heights.size().x as usize;
    let cell = 1.0 / heights.cells().max_element() as f32;
    let flow = drainage(heights, inland, seed);
    let mut drained = vec![1.0; heights.values().len()];
    for &(from, to) in flow.iter().rev() {
        drained[to] += drained[from];
    }
    let mut balanced = vec![0.0; drained.len()];
    for &(from, to) in &flow {
        let is_diagonal = from.abs_diff(to) != 1 && from.abs_diff(to) != width;
        let length = if is_diagonal { cell * std::f32::consts::SQRT_2 } else { cell };
        // The added area stands for the hillside, whose slope does not grow without end towards the ridge.
        let slope = uplift.values()[from] * f32::powf(drained[from] * cell * cell + 6e-5, -CONCAVITY);
        balanced[from] = balanced[to] + slope * length;
    }
    for (height, balanced) in heights.values_mut().iter_mut().zip(balanced) {
        *height = height.midpoint(balanced);
    }
}

/// Each cell of the land with the one that it drains into, from the rivers' mouths upwards.
///
/// This is a priority flood, so water finds its way out of any hollow. A cell joins a lower neighbour at random, which
/// keeps rivers from following the grid.
fn drainage(heights: &Field, inland: &Field, seed: u64) -> Vec<(usize, usize)> {
    let size = heights.size().as_ivec2();
    let neighbours = |index: usize| {
        let at = IVec2::new(index as i32 % size.x, index as i32 / size.x);
        let around = NEIGHBOURS.into_iter().map(move |step| at + IVec2::from(step));
        around
            .filter(move |next| next.min_element() >= 0 && next.cmplt(size).all())
            .map(move |next| (next.y * size.x + next.x) as usize)
    };
    let random = |index: usize, salt: usize| cell_hash(glam::I64Vec2::new(index as i64, salt as i64), seed) as f32;
    let values = heights.values();
    let mut is_drained: Vec<_> = inland.values().iter().map(|inland| *inland <= 0.0).collect();
    let mut is_queued = is_drained.clone();
    // Positive floats sort as their bits do.
    let entry = |index: usize| Reverse((values[index].max(0.0).to_bits(), random(index, 0).to_bits(), index));
    let is_mouth = |index: &usize| is_drained[*index] && neighbours(*index).any(|next| !is_drained[next]);
    let mut queue: BinaryHeap<_> = (0..values.len()).filter(is_mouth).map(entry).collect();
    let mut flow = Vec::new();
    while let Some(Reverse((_, _, index))) = queue.pop() {
        if !is_drained[index] {
            let pull = |next: usize| ((values[index] - values[next]).max(1e-9) * (0.4 + random(index, next)), next);
            let lower = neighbours(index).filter(|next| is_drained[*next]).map(pull);
            flow.extend(lower.max_by(|left, right| left.0.total_cmp(&right.0)).map(|(_, next)| (index, next)));
            is_drained[index] = true;
        }
        for next in neighbours(index) {
            if !std::mem::replace(&mut is_queued[next], true) {
                queue.push(entry(next));
            }
        }
    }
    flow
}
