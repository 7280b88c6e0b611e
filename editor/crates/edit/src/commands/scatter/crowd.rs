//! Circles on the ground, indexed for finding those that cover a point.

use std::collections::HashMap;

use glam::{DVec2, I64Vec2};

/// A circle that is more cells wide than this is looked at every time instead.
const WIDEST: f64 = 8.0;

/// Each circle has a centre, a radius and a `T` that it stands for.
pub struct Crowd<T> {
    cell: f64,
    circles: HashMap<I64Vec2, Vec<(DVec2, f64, T)>>,
    large: Vec<(DVec2, f64, T)>,
}

impl<T: Copy> Crowd<T> {
    pub fn new(usual_radius: f64) -> Self {
        Self { cell: (usual_radius * 3.0).max(2.0), circles: HashMap::new(), large: Vec::new() }
    }

    pub fn add(&mut self, centre: DVec2, radius: f64, item: T) {
        let [first, last] = [centre - radius, centre + radius].map(|it| self.cell_of(it));
        if radius * 2.0 / self.cell > WIDEST {
            return self.large.push((centre, radius, item));
        }
        for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| I64Vec2::new(x, y))) {
            self.circles.entry(cell).or_default().push((centre, radius, item));
        }
    }

    pub fn covering(&self, point: DVec2) -> impl Iterator<Item = T> {
        let near = self.circles.get(&self.cell_of(point)).into_iter().flatten().chain(&self.large);
        near.filter(move |(centre, radius, _)| centre.distance(point) < *radius).map(|(.., item)| *item)
    }

    fn cell_of(&self, point: DVec2) -> I64Vec2 {
        (point / self.cell).floor().as_i64vec2()
    }
}
