//! Finds the zones along a ray without trying them all. Zones that are listed together mostly lie together, so this
//! keeps a box around each half of the list, each quarter, and so on.

use engine_assets::prelude::*;
use engine_base::space::{Bounds, Ray};

/// The box at `n` is around those at `2n` and `2n + 1`. The zones' own are the second half.
#[derive(Clone, Default)]
pub struct Atlas(Vec<Bounds>);

impl Atlas {
    pub fn with_room(zones: usize) -> Self {
        Self(vec![Bounds::EMPTY; 2 * zones.next_power_of_two().max(2)])
    }

    pub fn set(&mut self, zone: usize, bounds: Bounds) {
        let mut at = self.0.len() / 2 + zone;
        self.0[at] = bounds;
        while at > 1 {
            at /= 2;
            self.0[at] = self.0[2 * at].union(self.0[2 * at + 1]);
        }
    }

    /// Visits the zones that a ray meets before `limit`, roughly the nearest first. A visit may lower the limit.
    pub fn along(&self, ray: &Ray, limit: &mut f64, visit: &mut impl FnMut(usize, &mut f64)) {
        if !self.0.is_empty() {
            self.descend(1, ray, limit, visit);
        }
    }

    fn descend(&self, at: usize, ray: &Ray, limit: &mut f64, visit: &mut impl FnMut(usize, &mut f64)) {
        if let Some(zone) = at.checked_sub(self.0.len() / 2) {
            return visit(zone, limit);
        }
        for (enter, half) in super::nearer_first(ray, [self.0[2 * at], self.0[2 * at + 1]]) {
            if enter <= *limit {
                self.descend(2 * at + half, ray, limit, visit);
            }
        }
    }
}
