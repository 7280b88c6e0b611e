//! A grid of numbers that can be sampled anywhere: a heightmap, a mask, a brush's shape, or ground that is eroding.

use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};
use rayon::prelude::*;

/// The steps from a value to the eight around it.
pub(super) const NEIGHBOURS: [[i32; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];

/// Its values count from the bottom left, row by row. A clone shares them.
#[derive(Clone)]
pub struct Field {
    size: UVec2,
    values: Arc<Vec<f32>>,
}

impl Field {
    /// `size` must be at least 1 each way.
    pub fn from_fn(size: UVec2, value: impl Fn(UVec2) -> f32 + Sync) -> Self {
        let mut values = vec![0.0; size.x as usize * size.y as usize];
        values.par_chunks_mut(size.x as usize).enumerate().for_each(|(y, row)| {
            for (x, own) in row.iter_mut().enumerate() {
                *own = value(UVec2::new(x as u32, y as u32));
            }
        });
        Self { size, values: Arc::new(values) }
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn cells(&self) -> UVec2 {
        (self.size - 1).max(UVec2::ONE)
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        Arc::make_mut(&mut self.values).as_mut_slice()
    }

    /// A value. Past an edge, it is the nearest one.
    #[inline]
    pub fn get(&self, at: IVec2) -> f32 {
        let at = at.clamp(IVec2::ZERO, self.size.as_ivec2() - 1);
        self.values[at.y as usize * self.size.x as usize + at.x as usize]
    }

    /// Its least and its greatest value.
    pub fn extremes(&self) -> [f32; 2] {
        let widen = |[low, high]: [f32; 2], value: &f32| [low.min(*value), high.max(*value)];
        self.values.iter().fold([f32::INFINITY, f32::NEG_INFINITY], widen)
    }

    /// The value at a place from (0, 0) to (1, 1), on a Catmull-Rom spline that never overshoots at a cliff.
    pub fn sample(&self, place: DVec2) -> f64 {
        let at = place.clamp(DVec2::ZERO, DVec2::ONE) * (self.size - 1).as_dvec2();
        if at.abs_diff_eq(at.round(), 1e-6) {
            return self.get(at.round().as_ivec2()).into();
        }
        let cell = at.as_ivec2();
        let last = self.size.as_ivec2() - 1;
        let fraction = at.fract();
        let row = |y| spline(|x| self.get(IVec2::new(x, y)).into(), cell.x, last.x, fraction.x);
        spline(row, cell.y, last.y, fraction.y)
    }

    /// The same values on another number of cells.
    pub fn resized(&self, cells: UVec2) -> Self {
        Self::from_fn(cells + 1, |at| self.sample(at.as_dvec2() / cells.as_dvec2()) as f32)
    }

    pub(super) fn transposed(&self) -> Self {
        Self::from_fn(UVec2::new(self.size.y, self.size.x), |at| self.get(IVec2::new(at.y as i32, at.x as i32)))
    }
}

/// Interpolates between the values at `index` and at the next. Past 0 and `last`, the slope goes on.
#[inline]
fn spline(value: impl Fn(i32) -> f64, index: i32, last: i32, fraction: f64) -> f64 {
    let from = value(index);
    let to = value(index + 1);
    let before = if index > 0 { value(index - 1) } else { 2.0 * from - to };
    let after = if index + 2 <= last { value(index + 2) } else { 2.0 * to - from };
    let cubic = 3.0 * (from - to) + after - before;
    let square = 2.0 * before - 5.0 * from + 4.0 * to - after;
    let curved = from + 0.5 * fraction * (to - before + fraction * (square + fraction * cubic));
    curved.max(from.min(to)).min(from.max(to))
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && (Arc::ptr_eq(&self.values, &other.values) || self.values == other.values)
    }
}

impl std::fmt::Debug for Field {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "a field of {} x {}", self.size.x, self.size.y)
    }
}
