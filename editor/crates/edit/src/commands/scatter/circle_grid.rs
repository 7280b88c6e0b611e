//! A spatial hash of circles on the ground, for finding those that cover a point.

use foldhash::HashMap;
use glam::{DVec2, I64Vec2};

use crate::commands::geometry::{around, cell_at, cells_under};

/// A circle that is more cells wide than this stays out of the grid, and is tested for every point.
const WIDEST: f64 = 8.0;

#[derive(Clone, Copy)]
struct Circle<T> {
    centre: DVec2,
    radius: f64,
    item: T,
}

/// Circles that each stand for a `T`.
pub struct CircleGrid<T> {
    cell_size: f64,
    cells: HashMap<I64Vec2, Vec<Circle<T>>>,
    large: Vec<Circle<T>>,
}

impl<T: Copy> CircleGrid<T> {
    pub fn new(usual_radius: f64) -> Self {
        Self { cell_size: (usual_radius * 3.0).max(2.0), cells: HashMap::default(), large: Vec::new() }
    }

    pub fn add(&mut self, centre: DVec2, radius: f64, item: T) {
        let circle = Circle { centre, radius, item };
        if radius * 2.0 / self.cell_size > WIDEST {
            self.large.push(circle);
            return;
        }
        for cell in cells_under(around([centre], radius), self.cell_size) {
            self.cells.entry(cell).or_default().push(circle);
        }
    }

    /// The items of the circles that a point is inside.
    pub fn covering(&self, point: DVec2) -> impl Iterator<Item = T> {
        let near = self.cells.get(&cell_at(point, self.cell_size)).into_iter().flatten().chain(&self.large);
        near.filter(move |circle| circle.centre.distance(point) < circle.radius).map(|circle| circle.item)
    }
}
