//! One side of a canvas, as a row of knots: the pixels along it.

use engine_assets::Raster;
use engine_base::space::Side;
use engine_level::prelude::*;
use glam::UVec2;

use crate::commands::land::canvas::Canvas;

/// Ends this close are the same corner.
pub const SAME_PLACE: f64 = 0.06;

/// One side of one canvas. A place along it is an X or a Z in the world.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The index of the canvas.
    pub canvas: usize,
    first_pixel: UVec2,
    /// The step from the pixel of one knot to that of the next.
    direction: UVec2,
    /// The place of the first knot.
    start: f64,
    /// The distance from one knot to the next.
    pub cell: f64,
    pub cells: usize,
}

impl Edge {
    pub fn of(canvases: &[Canvas], index: usize, side: Side) -> Self {
        let lattice = &canvases[index].lattice;
        let along = side.along();
        Self {
            canvas: index,
            first_pixel: lattice.cells * side.outward().as_uvec2(),
            direction: along.as_uvec2(),
            start: lattice.footprint.min.dot(along),
            cell: lattice.cell().dot(along),
            cells: lattice.cells.dot(along.as_uvec2()) as usize,
        }
    }

    /// Whether the edit has touched it since the last plan.
    pub fn is_touched(&self, canvases: &[Canvas]) -> bool {
        let Some([first, last]) = canvases[self.canvas].touched else { return false };
        first.cmple(self.pixel(self.cells)).all() && self.first_pixel.cmple(last).all()
    }

    pub fn pixel(&self, knot: usize) -> UVec2 {
        self.first_pixel + self.direction * knot as u32
    }

    /// The place of a knot.
    pub fn at(&self, knot: usize) -> f64 {
        self.start + self.cell * knot as f64
    }

    pub fn length(&self) -> f64 {
        self.at(self.cells) - self.start
    }

    pub fn covers(&self, at: f64) -> bool {
        (self.start - SAME_PLACE..=self.at(self.cells) + SAME_PLACE).contains(&at)
    }

    /// The cell that a place is in, and how far in, from 0 to 1.
    pub fn locate(&self, at: f64) -> (usize, f64) {
        let knots = ((at - self.start) / self.cell).clamp(0.0, self.cells as f64);
        let knots = if (knots - knots.round()).abs() < 1e-6 { knots.round() } else { knots };
        let cell = (knots as usize).min(self.cells - 1);
        (cell, knots - cell as f64)
    }

    /// Interpolates the heights of the knots at a place.
    pub fn sample(&self, heights: &[f64], at: f64) -> f64 {
        let (cell, share) = self.locate(at);
        heights[cell] * (1.0 - share) + heights[cell + 1] * share
    }

    /// The heights of the knots before the edit.
    pub fn base_heights(&self, canvas: &Canvas) -> Vec<f64> {
        (0..=self.cells).map(|knot| self.height(canvas, &canvas.base, knot)).collect()
    }

    /// The heights that the edit asks for. Those of the corners are as they have been welded.
    pub fn wanted_heights(&self, canvas: &Canvas) -> Vec<f64> {
        let image_of = |knot| if knot == 0 || knot == self.cells { &canvas.image } else { &canvas.wanted };
        (0..=self.cells).map(|knot| self.height(canvas, image_of(knot), knot)).collect()
    }

    fn height(&self, canvas: &Canvas, image: &Raster, knot: usize) -> f64 {
        canvas.lattice.pixel_height(image, self.pixel(knot))
    }
}
