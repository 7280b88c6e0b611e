//! The room that objects take up on the ground, for keeping new ones away from them.

use std::collections::HashMap;

use glam::{DVec2, I64Vec2};

/// A circle that is more cells wide than this is looked at every time instead.
const WIDEST: f64 = 8.0;

pub struct Crowd {
    cell: f64,
    circles: HashMap<I64Vec2, Vec<(DVec2, f64)>>,
    large: Vec<(DVec2, f64)>,
}

impl Crowd {
    pub fn new(usual_radius: f64) -> Self {
        Self { cell: (usual_radius * 3.0).max(2.0), circles: HashMap::new(), large: Vec::new() }
    }

    pub fn add(&mut self, centre: DVec2, radius: f64) {
        let [first, last] = [centre - radius, centre + radius].map(|it| self.cell_of(it));
        if radius * 2.0 / self.cell > WIDEST {
            return self.large.push((centre, radius));
        }
        for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| I64Vec2::new(x, y))) {
            self.circles.entry(cell).or_default().push((centre, radius));
        }
    }

    pub fn has_room_at(&self, point: DVec2) -> bool {
        let mut near = self.circles.get(&self.cell_of(point)).into_iter().flatten().chain(&self.large);
        near.all(|(centre, radius)| centre.distance(point) >= *radius)
    }

    fn cell_of(&self, point: DVec2) -> I64Vec2 {
        (point / self.cell).floor().as_i64vec2()
    }
}
