//! The way that a patrol takes to its next stop.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::funnel::Corridor;
use super::mesh::{NavMesh, PolyId, Spot};
use super::path::{PathQuery, find_path};
use super::steps::Step;
use super::tile::{Surface, Traversal};
use crate::wiring::Logic;
use crate::world::{Corner, Way};

/// A patrol whose origin is higher than this above a floor is taken to fly.
const MOST_CLEARANCE: f64 = 1.2;
/// How much further than twice the distance it will go to get round something.
const LONGEST_DETOUR: f64 = 40.0;
/// Polygons that are within this of being the nearest to a stop are floors of one place.
const SAME_PLACE: f64 = 0.3;

struct ToStop<'a> {
    logic: &'a Logic,
    stop: DVec3,
    ends: Vec<PolyId>,
    longest: f64,
}

impl ToStop<'_> {
    fn is_open(&self, mesh: &NavMesh, poly: PolyId) -> bool {
        mesh.surface(poly) != Surface::Water && mesh.label_of(poly).iter().all(|mark| self.logic.allows(mark))
    }
}

impl PathQuery for ToStop<'_> {
    fn stage_after(&self, mesh: &NavMesh, _: usize, step: &Step) -> Option<usize> {
        (step.crossing.traversal() == Traversal::Walk && self.is_open(mesh, step.to)).then_some(0)
    }

    fn is_done(&self, _: &NavMesh, _: usize, poly: PolyId) -> bool {
        self.ends.contains(&poly)
    }

    fn heading(&self, _: usize) -> (DVec3, f64) {
        (self.stop, 0.0)
    }

    fn longest(&self) -> f64 {
        self.longest
    }
}

/// The way from a point of a location to an X and Z, with doors and the like as the logic has them now.
pub fn way_for_patrol(mesh: &mut NavMesh, logic: &Logic, location: usize, from: DVec3, to: DVec2) -> Way {
    let longest = 2.0 * from.xz().distance(to) + LONGEST_DETOUR;
    let mut query = ToStop { logic, stop: to.extend(from.y).xzy(), ends: Vec::new(), longest };
    let mut open_spots = |point: DVec2| {
        let mut spots = mesh.zone_at(location, point).map(|zone| mesh.spots_near(zone, point)).unwrap_or_default();
        spots.retain(|spot| query.is_open(mesh, spot.poly));
        spots
    };
    let is_underfoot = |spot: &Spot| (-0.6..=MOST_CLEARANCE).contains(&(from.y - spot.at.y));
    let Some(start) = open_spots(from.xz()).into_iter().find(is_underfoot) else { return Way::Straight };
    let ends = open_spots(to);
    let distance = |spot: &Spot| spot.at.xz().distance(to);
    let nearest = ends.first().map_or(0.0, distance);
    query.ends = ends.iter().filter(|spot| distance(spot) <= nearest + SAME_PLACE).map(|spot| spot.poly).collect();

    let path = find_path(mesh, start, &query);
    let mut corridor = Corridor::along(mesh, start, &path);
    let mut end = mesh.spot(corridor.poly(), to, 0.0).at;
    // A stop may be nearer to a side of its polygon than the middle of a cell is.
    if end.xz().distance(to) < SAME_PLACE / 2.0 {
        end = to.extend(end.y).xzy();
    }
    corridor.pass(mesh, end);
    let corners = corridor.straightened().into_iter();
    let corners = corners.map(|own| Corner { at: own.at, is_on_ground: own.is_on_ground, marks: own.marks.to_vec() });
    Way::Along { floor: start.at.y, corners: corners.collect(), arrives: path.arrives }
}
