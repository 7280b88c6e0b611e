//! A solid triangle as it is seen from above: the heights at which it stops a body, and at which it holds one up.
//!
//! The crown of one tree has thousands, each near many cells, so the three edges are worked on at once, one in each
//! lane.

use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};

use crate::stature::CLIMBABLE;

pub struct Facet {
    /// The X, the Y and the Z of its three corners.
    x: Vec3A,
    y: Vec3A,
    z: Vec3A,
    /// The least and greatest X and Z.
    pub min: Vec2,
    pub max: Vec2,
    /// How its height changes along X and Z. An upright one has none.
    gradient: Option<Vec2>,
    /// The direction in which it rises.
    uphill: Vec2,
    pub is_floor: bool,
}

impl Facet {
    /// The facet of a triangle, or `None` if that has no area.
    pub fn new([first, mut second, mut third]: [Vec3; 3]) -> Option<Self> {
        let normal = (second - first).cross(third - first).try_normalize()?;
        // One winding for all makes the test of what is inside one comparison an edge.
        if (second - first).xz().perp_dot((third - first).xz()) < 0.0 {
            std::mem::swap(&mut second, &mut third);
        }
        let gradient = (normal.y.abs() > 1e-3).then(|| -normal.xz() / normal.y);
        Some(Self {
            x: Vec3A::new(first.x, second.x, third.x),
            y: Vec3A::new(first.y, second.y, third.y),
            z: Vec3A::new(first.z, second.z, third.z),
            min: first.min(second).min(third).xz(),
            max: first.max(second).max(third).xz(),
            gradient,
            uphill: gradient.unwrap_or_default().normalize_or_zero(),
            is_floor: f64::from(normal.y.abs()) >= CLIMBABLE,
        })
    }

    /// Its lowest and its highest point.
    #[inline]
    pub fn heights(&self) -> [f32; 2] {
        [self.y.min_element(), self.y.max_element()]
    }

    /// Its height over a point, if it lies there.
    #[inline]
    pub fn height_at(&self, point: Vec2) -> Option<f32> {
        let gradient = self.gradient?;
        let offset_x = point.x - self.x;
        let offset_z = point.y - self.z;
        let inwards = along_edges(self.x) * offset_z - along_edges(self.z) * offset_x;
        let is_inside = inwards.cmpge(Vec3A::splat(-1e-6)).all();
        is_inside.then(|| self.y.x + gradient.dot(Vec2::new(offset_x.x, offset_z.x)))
    }

    /// The lowest and highest of its points that are within some distance of an upright line.
    ///
    /// Height is linear over a triangle, so those lie where its edges enter the circle, or straight up and down its
    /// slope.
    #[inline]
    pub fn heights_within(&self, centre: Vec2, radius: f32) -> Option<[f32; 2]> {
        let [mut low, mut high] = self.heights_of_edges_within(centre, radius);
        if let Some(height) = self.height_at(centre - self.uphill * radius) {
            low = low.min(height);
            high = high.max(height);
        }
        if let Some(height) = self.height_at(centre + self.uphill * radius) {
            low = low.min(height);
            high = high.max(height);
        }
        (low <= high).then_some([low, high])
    }

    /// The lowest and highest points of its edges within a circle. With none, the first is above the second.
    #[inline]
    fn heights_of_edges_within(&self, centre: Vec2, radius: f32) -> [f32; 2] {
        let start_x = self.x - centre.x;
        let start_z = self.z - centre.y;
        let way_x = along_edges(self.x);
        let way_z = along_edges(self.z);
        // An upright edge has no length from above, and is then within the circle whole or not at all.
        let length_squared = (way_x * way_x + way_z * way_z).max(Vec3A::splat(1e-30));
        // These are shares of each edge's length: where it is nearest, and between which it is within the circle.
        let nearest = -(start_x * way_x + start_z * way_z) / length_squared;
        let miss_x = start_x + way_x * nearest;
        let miss_z = start_z + way_z * nearest;
        let room = radius * radius - (miss_x * miss_x + miss_z * miss_z);
        let half = (room.max(Vec3A::ZERO) / length_squared).sqrt();
        let from = (nearest - half).max(Vec3A::ZERO);
        let to = (nearest + half).min(Vec3A::ONE);

        let is_within = room.cmpge(Vec3A::ZERO) & from.cmple(to);
        let at_from = self.y + along_edges(self.y) * from;
        let at_to = self.y + along_edges(self.y) * to;
        [
            Vec3A::select(is_within, at_from.min(at_to), Vec3A::INFINITY).min_element(),
            Vec3A::select(is_within, at_from.max(at_to), Vec3A::NEG_INFINITY).max_element(),
        ]
    }
}

/// How much one coordinate changes from each corner to the next.
#[inline]
fn along_edges(corners: Vec3A) -> Vec3A {
    corners.yzx() - corners
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_part_of_a_triangle_that_is_near_counts() {
        let side_of_an_arch = Facet::new([Vec3::ZERO, Vec3::Y * 4.0, Vec3::new(4.0, 4.0, 0.0)]).unwrap();
        assert_eq!(side_of_an_arch.heights_within(Vec2::new(3.0, 0.0), 0.5), Some([2.5, 4.0]));
        assert_eq!(side_of_an_arch.heights_within(Vec2::new(3.0, 0.6), 0.5), None);
        assert_eq!(side_of_an_arch.heights_within(Vec2::new(-0.4, 0.0), 0.5).map(|[low, _]| low), Some(0.0));
        assert_eq!(side_of_an_arch.heights_within(Vec2::new(-0.6, 0.0), 0.5), None);
        let ramp = Facet::new([Vec3::ZERO, Vec3::Z * 10.0, Vec3::new(10.0, 5.0, 0.0)]).unwrap();
        assert_eq!(ramp.heights_within(Vec2::new(4.0, 2.0), 0.5), Some([1.75, 2.25]));
    }
}
