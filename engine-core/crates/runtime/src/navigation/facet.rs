//! A solid triangle as it is seen from above: the heights at which it stops a body, and at which it holds one up.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::stature::CLIMBABLE;

pub struct Facet {
    corners: [Vec3; 3],
    /// The least and greatest X and Z.
    pub min: Vec2,
    pub max: Vec2,
    /// How its height changes along X and Z. An upright one has none.
    gradient: Option<Vec2>,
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
        Some(Self {
            corners: [first, second, third],
            min: first.min(second).min(third).xz(),
            max: first.max(second).max(third).xz(),
            gradient: (normal.y.abs() > 1e-3).then(|| -normal.xz() / normal.y),
            is_floor: f64::from(normal.y.abs()) >= CLIMBABLE,
        })
    }

    fn edges(&self) -> [(Vec3, Vec3); 3] {
        let [first, second, third] = self.corners;
        [(first, second), (second, third), (third, first)]
    }

    /// Its height over a point, if it lies there.
    #[inline]
    pub fn height_at(&self, point: Vec2) -> Option<f32> {
        let is_inside = |(from, to): &(Vec3, Vec3)| (to.xz() - from.xz()).perp_dot(point - from.xz()) >= -1e-6;
        let gradient = self.gradient.filter(|_| self.edges().iter().all(is_inside))?;
        Some(self.corners[0].y + gradient.dot(point - self.corners[0].xz()))
    }

    /// The lowest and highest of its points that are within some distance of an upright line.
    ///
    /// Height is linear over a triangle, so those lie where its edges enter the circle, or straight up and down its
    /// slope.
    #[inline]
    pub fn heights_within(&self, centre: Vec2, radius: f32) -> Option<[f32; 2]> {
        let mut low = f32::INFINITY;
        let mut high = f32::NEG_INFINITY;
        let mut include = |height: f32| {
            low = low.min(height);
            high = high.max(height);
        };
        for (from, to) in self.edges() {
            if let Some(shares) = within_circle(from.xz() - centre, to.xz() - from.xz(), radius) {
                for share in shares {
                    include(from.y + (to.y - from.y) * share);
                }
            }
        }
        if let Some(gradient) = self.gradient {
            let uphill = gradient.normalize_or_zero() * radius;
            [centre + uphill, centre - uphill].into_iter().filter_map(|point| self.height_at(point)).for_each(include);
        }
        (low <= high).then_some([low, high])
    }
}

/// The shares of a line's length between which it is within a circle around the origin.
#[inline]
fn within_circle(start: Vec2, way: Vec2, radius: f32) -> Option<[f32; 2]> {
    let length_squared = way.length_squared();
    if length_squared < 1e-10 {
        return (start.length_squared() <= radius * radius).then_some([0.0, 1.0]);
    }
    let nearest = -start.dot(way) / length_squared;
    let room = radius * radius - (start + way * nearest).length_squared();
    if room < 0.0 {
        return None;
    }
    let half = (room / length_squared).sqrt();
    let [from, to] = [(nearest - half).max(0.0), (nearest + half).min(1.0)];
    (from <= to).then_some([from, to])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_part_of_a_triangle_that_is_near_counts() {
        let side_of_an_arch = Facet::new([Vec3::ZERO, Vec3::Y * 4.0, Vec3::new(4.0, 4.0, 0.0)]).unwrap();
        assert_eq!(side_of_an_arch.heights_within(Vec2::new(3.0, 0.0), 0.5), Some([2.5, 4.0]));
        assert_eq!(side_of_an_arch.heights_within(Vec2::new(3.0, 0.6), 0.5), None);
        let ramp = Facet::new([Vec3::ZERO, Vec3::Z * 10.0, Vec3::new(10.0, 5.0, 0.0)]).unwrap();
        assert_eq!(ramp.heights_within(Vec2::new(4.0, 2.0), 0.5), Some([1.75, 2.25]));
    }
}
