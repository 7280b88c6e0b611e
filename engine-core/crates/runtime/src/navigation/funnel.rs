//! Pulls a way through a row of polygons taut, by the funnel algorithm.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::mesh::{NavMesh, PolyId, Spot};
use super::path::{Path, share_on};
use super::steps::{Crossing, Step};
use super::tile::{Label, Surface, Traversal};

/// How far a way keeps from the ends of a portal, where there is room.
const CLEARANCE: f64 = 0.4;

/// The end of one straight stretch.
#[derive(Clone, Debug)]
pub struct Waypoint {
    pub at: DVec3,
    pub traversal: Traversal,
    /// What the stretch depends on.
    pub marks: Label,
    pub is_on_ground: bool,
}

/// A row of polygons, as the portals between them. A point that must be passed is a portal of no width.
pub struct Corridor {
    start: DVec3,
    /// The polygon that it has come to.
    poly: PolyId,
    portals: Vec<([DVec3; 2], Waypoint)>,
}

impl Corridor {
    pub fn new(start: Spot) -> Self {
        Self { start: start.at, poly: start.poly, portals: Vec::new() }
    }

    /// The corridor of a path that was found from a spot.
    pub fn along(mesh: &NavMesh, start: Spot, path: &Path) -> Self {
        let mut corridor = Self::new(start);
        for (step, _) in &path.steps {
            corridor.take(mesh, step);
        }
        corridor
    }

    pub fn poly(&self) -> PolyId {
        self.poly
    }

    fn add(&mut self, mesh: &NavMesh, ends: [DVec3; 2]) {
        let is_on_ground = mesh.surface(self.poly) == Surface::Ground;
        let marks = mesh.label_of(self.poly).clone();
        self.portals.push((ends, Waypoint { at: ends[0], traversal: Traversal::Walk, marks, is_on_ground }));
    }

    /// Has it pass a point of the polygon that it has come to.
    pub fn pass(&mut self, mesh: &NavMesh, point: DVec3) {
        self.add(mesh, [point; 2]);
    }

    pub fn take(&mut self, mesh: &NavMesh, step: &Step) {
        match &step.crossing {
            Crossing::Portal([left, right]) => {
                let inwards = (*right - *left).clamp_length_max(2.0 * CLEARANCE) / 2.0;
                self.add(mesh, [*left + inwards, *right - inwards]);
            }
            Crossing::Hop { traversal, from, to, marks } => {
                self.pass(mesh, *from);
                let marks = marks.iter().chain(&mesh.label_of(step.to)[..]).copied().collect();
                self.portals.push(([*to; 2], Waypoint { at: *to, traversal: *traversal, marks, is_on_ground: false }));
            }
        }
        self.poly = step.to;
    }

    /// A point on each of its portals, such that the way through them is the shortest. It must end on a point.
    pub fn straightened(self) -> Vec<Waypoint> {
        let portals: Vec<_> = self.portals.iter().map(|(ends, _)| ends.map(|end| end.xz())).collect();
        let mut waypoints = Vec::with_capacity(portals.len());
        let mut apex = self.start.xz();
        while waypoints.len() < portals.len() {
            let first = waypoints.len();
            let (last, corner) = next_corner(apex, &portals[first..]);
            for (index, ([left, right], waypoint)) in self.portals[first..=first + last].iter().enumerate() {
                let from = if index == last { corner } else { apex };
                waypoints.push(Waypoint {
                    at: left.lerp(*right, share_on(portals[first + index], from, corner)),
                    ..waypoint.clone()
                });
            }
            apex = corner;
        }
        waypoints
    }
}

/// The first point at which a taut way from an apex must turn, and the index of its portal.
fn next_corner(apex: DVec2, portals: &[[DVec2; 2]]) -> (usize, DVec2) {
    // Each side of the funnel has the end that narrows it most so far. `turn` is positive towards the inside.
    let mut sides: [Option<(usize, DVec2)>; 2] = [None; 2];
    let turn =
        |side: usize, from: DVec2, to: DVec2| (from - apex).perp_dot(to - apex) * if side == 0 { -1.0 } else { 1.0 };
    for (index, ends) in portals.iter().enumerate() {
        // A portal that the apex lies on gives no direction.
        let way = ends[1] - ends[0];
        let nearest = ends[0] + way * ((apex - ends[0]).dot(way) / way.length_squared().max(1e-18)).clamp(0.0, 1.0);
        if index == 0 && nearest.distance(apex) < 1e-6 {
            return (0, apex);
        }
        for side in [0, 1] {
            if sides[side].is_some_and(|(_, known)| turn(side, known, ends[side]) < 0.0) {
                continue;
            }
            if let Some(other) =
                sides[1 - side].filter(|(place, other)| *place < index && turn(side, *other, ends[side]) > 0.0)
            {
                return other;
            }
            sides[side] = Some((index, ends[side]));
        }
        if ends[0].distance(ends[1]) < 1e-9 {
            return (index, ends[0]);
        }
    }
    (portals.len() - 1, portals[portals.len() - 1][0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_way_turns_only_at_the_end_of_a_portal_that_is_in_its_way() {
        let gate = |x: f64, low: f64, high: f64| [DVec2::new(x, high), DVec2::new(x, low)];
        let end = gate(9.0, 0.0, 0.0);
        assert_eq!(next_corner(DVec2::ZERO, &[gate(3.0, -1.0, 1.0), gate(6.0, -1.0, 5.0), end]), (2, end[0]));
        assert_eq!(
            next_corner(DVec2::ZERO, &[gate(3.0, -1.0, 4.0), gate(6.0, 2.0, 5.0), end]),
            (1, DVec2::new(6.0, 2.0))
        );
        assert_eq!(
            next_corner(DVec2::ZERO, &[gate(3.0, -4.0, -2.0), gate(6.0, -5.0, 5.0), end]),
            (0, DVec2::new(3.0, -2.0))
        );
    }
}
