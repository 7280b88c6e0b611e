//! The point that several objects turn about, and are pasted by.

use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_map::Object;
use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::OBJECTS_A_TASK;

/// The centre of the smallest circle around their origins, seen from above, half way up. Unlike a mean it is not
/// drawn towards a crowd, and unlike the middle of a box it stays where it is while they turn about it.
pub fn middle_of(objects: &[Object<'_>]) -> DVec3 {
    let Some(first) = objects.first().map(|object| object.world_transform().pos) else { return DVec3::ZERO };
    let each = objects.par_iter().with_min_len(OBJECTS_A_TASK);
    let (points, mut rim): (Vec<_>, _) = (each.map(|object| object.world_transform().pos).collect(), vec![DVec2::ZERO]);
    // A few points decide the circle, and the farthest from the circle so far is the likeliest to be one.
    loop {
        let (centre, on_rim) = smallest_circle(&rim);
        let (mut most, mut farthest) = ((on_rim.distance(centre) + 1e-7).powi(2), on_rim);
        for point in points.iter().map(|point| (*point - first).xz()) {
            if point.distance_squared(centre) > most {
                (most, farthest) = (point.distance_squared(centre), point);
            }
        }
        if rim.contains(&farthest) || !farthest.is_finite() {
            return (first.xz() + centre).extend(Bounds::around(points).centre().y).xzy();
        }
        rim.insert(0, farthest);
    }
}

/// Its centre and a point on it, by Welzl's method.
fn smallest_circle(points: &[DVec2]) -> (DVec2, DVec2) {
    let is_outside =
        |point: DVec2, (centre, on_rim): (DVec2, DVec2)| point.distance(centre) > on_rim.distance(centre) + 1e-7;
    let mut circle = (points[0], points[0]);
    for (index, &a) in points.iter().enumerate() {
        if !is_outside(a, circle) {
            continue;
        }
        circle = (a, a);
        for (index, &b) in points[..index].iter().enumerate() {
            if is_outside(b, circle) {
                let through = |c: DVec2| {
                    a + ((b - a) * (c - a).length_squared() - (c - a) * (b - a).length_squared()).perp()
                        / (2.0 * (b - a).perp_dot(c - a))
                };
                let widen =
                    |circle, &c| if is_outside(c, circle) && through(c).is_finite() { (through(c), a) } else { circle };
                circle = points[..index].iter().fold((a.midpoint(b), a), widen);
            }
        }
    }
    circle
}
