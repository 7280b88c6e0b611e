//! The point that several objects turn about, and are pasted by.

use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_map::Object;
use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::motion::OBJECTS_A_TASK;

/// A point that is no further than this beyond a circle counts as on it.
const TOLERANCE: f64 = 1e-7;

#[derive(Clone, Copy)]
struct Circle {
    centre: DVec2,
    /// Any point on it.
    on_rim: DVec2,
}

impl Circle {
    fn radius_with_tolerance(self) -> f64 {
        self.on_rim.distance(self.centre) + TOLERANCE
    }

    fn excludes(self, point: DVec2) -> bool {
        point.distance(self.centre) > self.radius_with_tolerance()
    }
}

/// The centre of the smallest circle around the origins of objects, seen from above, half way up. Unlike a mean it is
/// not drawn towards a crowd, and unlike the middle of a box it stays where it is while they turn about it.
pub fn middle_of(objects: &[Object<'_>]) -> DVec3 {
    let origins: Vec<_> =
        objects.par_iter().with_min_len(OBJECTS_A_TASK).map(|object| object.world_transform().pos).collect();
    let Some(&first) = origins.first() else { return DVec3::ZERO };
    // A few points decide the circle, and the farthest from the circle so far is the likeliest to be one.
    let mut deciding = vec![DVec2::ZERO];
    loop {
        let circle = smallest_circle(&deciding);
        let mut farthest = circle.on_rim;
        let mut farthest_squared = circle.radius_with_tolerance().powi(2);
        for point in origins.iter().map(|origin| (*origin - first).xz()) {
            let squared = point.distance_squared(circle.centre);
            if squared > farthest_squared {
                farthest = point;
                farthest_squared = squared;
            }
        }
        if deciding.contains(&farthest) || !farthest.is_finite() {
            return (first.xz() + circle.centre).extend(Bounds::around(origins).centre().y).xzy();
        }
        deciding.insert(0, farthest);
    }
}

/// The smallest circle around one or more points, by Welzl's method.
fn smallest_circle(points: &[DVec2]) -> Circle {
    let mut circle = Circle { centre: points[0], on_rim: points[0] };
    for (a_index, &a) in points.iter().enumerate() {
        if !circle.excludes(a) {
            continue;
        }
        circle = Circle { centre: a, on_rim: a };
        for (b_index, &b) in points[..a_index].iter().enumerate() {
            if !circle.excludes(b) {
                continue;
            }
            circle.centre = a.midpoint(b);
            for &c in &points[..b_index] {
                if circle.excludes(c) && circumcentre(a, b, c).is_finite() {
                    circle.centre = circumcentre(a, b, c);
                }
            }
        }
    }
    circle
}

/// The centre of the circle through three points. It is not finite if they lie on a line.
fn circumcentre(a: DVec2, b: DVec2, c: DVec2) -> DVec2 {
    let to_b = b - a;
    let to_c = c - a;
    a + (to_b * to_c.length_squared() - to_c * to_b.length_squared()).perp() / (2.0 * to_b.perp_dot(to_c))
}
