//! A bounding volume hierarchy (BVH) of zones, which finds those along a ray without trying them all.
//!
//! Zones that are listed together mostly lie together, so it keeps a box around each half of the list, each quarter,
//! and so on. It is not parry3d's, whose boxes are in f32, since these are in the world's space, which is f64. For
//! 1,024 zones a ray takes about a microsecond or less in either.

use engine_assets::prelude::*;
use engine_base::space::{Bounds, Ray};

use super::traversal::nearer_first;

/// The index of the box around all zones.
const ROOT: usize = 1;

/// A complete binary tree in a list. The box at `n` is around those at `2n` and `2n + 1`, and the zones' own boxes are
/// the second half.
#[derive(Clone, Default)]
pub struct ZoneBvh(Vec<Bounds>);

impl ZoneBvh {
    /// A tree for so many zones, whose boxes are all empty.
    pub fn with_capacity(zones: usize) -> Self {
        Self(vec![Bounds::EMPTY; 2 * zones.next_power_of_two().max(2)])
    }

    /// Sets the box of the zone at an index, and refits those above it.
    pub fn set(&mut self, zone: usize, bounds: Bounds) {
        let mut node = self.first_leaf() + zone;
        self.0[node] = bounds;
        while node > ROOT {
            node /= 2;
            self.0[node] = self.0[2 * node].union(self.0[2 * node + 1]);
        }
    }

    /// Visits the zones that a ray meets before `limit`, roughly the nearest first. A visit may lower the limit.
    pub fn visit_along(&self, ray: &Ray, mut limit: f64, mut visit: impl FnMut(usize, &mut f64)) {
        if !self.0.is_empty() {
            self.descend(ROOT, ray, &mut limit, &mut visit);
        }
    }

    fn descend(&self, node: usize, ray: &Ray, limit: &mut f64, visit: &mut impl FnMut(usize, &mut f64)) {
        if node >= self.first_leaf() {
            visit(node - self.first_leaf(), limit);
            return;
        }
        for (enter, child) in nearer_first(ray, [self.0[2 * node], self.0[2 * node + 1]]) {
            if enter <= *limit {
                self.descend(2 * node + child, ray, limit, visit);
            }
        }
    }

    fn first_leaf(&self) -> usize {
        self.0.len() / 2
    }
}
