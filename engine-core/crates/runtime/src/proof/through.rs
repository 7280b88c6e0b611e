//! The way over the navmesh through some regions in order.

use glam::{DVec3, Vec3Swizzles};

use super::regions::Edge;
use super::setting::Setting;
use crate::navigation::{Corridor, NavMesh, PathQuery, PolyId, Spot, Step, Traversal, Waypoint, find_path};
use crate::wiring::{Contact, Mark};

/// How far into a sensor, or out of it, a way goes before it may turn back.
const DEPTH: f64 = 0.5;

struct Through<'a> {
    setting: &'a Setting,
    first_region: usize,
    edges: &'a [&'a Edge],
    /// With none, it ends as soon as it is in the last region.
    end: Option<PolyId>,
    /// For each stage, where to head for, and the least distance that is left from there.
    headings: Vec<(DVec3, f64)>,
}

impl PathQuery for Through<'_> {
    fn stage_after(&self, mesh: &NavMesh, stage: usize, step: &Step) -> Option<usize> {
        let region = self.setting.region_of(mesh, step.to).filter(|_| step.crossing.traversal() != Traversal::Fall)?;
        let marks = step.crossing.marks();
        if self.edges.get(stage).is_some_and(|edge| edge.to == region && edge.marks == marks) {
            return Some(stage + 1);
        }
        let here = stage.checked_sub(1).map_or(self.first_region, |last| self.edges[last].to);
        let matters = |mark: &Mark| {
            let Setting { circuit, relevance, .. } = self.setting;
            mark.is_obstacle() || circuit.part(mark.object).is_some_and(|part| relevance.is_sprung_by_touch(&part))
        };
        (region == here && !marks.iter().any(matters)).then_some(stage)
    }

    fn is_done(&self, _: &NavMesh, stage: usize, poly: PolyId) -> bool {
        stage == self.edges.len() && self.end.is_none_or(|end| end == poly)
    }

    fn heading(&self, stage: usize) -> (DVec3, f64) {
        self.headings[stage]
    }
}

/// The way from a spot of a region over some edges, and on to an `end` if there is one. It also gives where that ends.
pub fn way_through(
    setting: &Setting,
    mesh: &mut NavMesh,
    (first_region, from): (usize, Spot),
    edges: &[&Edge],
    end: Option<Spot>,
) -> (Vec<Waypoint>, Spot) {
    let mut points = Vec::new();
    for edge in edges {
        points.push(edge.entry_nearest(points.last().copied().unwrap_or(from.at)).at);
    }
    points.push(end.map_or(points.last().copied().unwrap_or(from.at), |end| end.at));
    let mut headings = vec![(DVec3::ZERO, 0.0); points.len()];
    let mut rest = 0.0;
    for (index, point) in points.iter().enumerate().rev() {
        rest += points.get(index + 1).map_or(0.0, |next| next.xz().distance(point.xz()));
        headings[index] = (*point, rest);
    }
    let query = Through { setting, first_region, edges, end: end.map(|end| end.poly), headings };
    let path = find_path(mesh, from, &query);

    let sensors =
        |region: usize| setting.regions.all[region].marks.iter().filter(|mark| mark.contact == Contact::Inside);
    let region_at = |stage: usize| stage.checked_sub(1).map_or(first_region, |last| edges[last].to);
    let mut corridor = Corridor::new(from);
    let mut last = from;
    let mut last_stage = 0;
    for (step, stage) in &path.steps {
        corridor.take(mesh, step);
        last = mesh.rough_spot(step.to, step.crossing.end().xz(), DEPTH);
        last.at.y = step.crossing.end().y;
        // A taut way would only graze a sensor that it goes into and straight out of again.
        let turns_back = *stage < edges.len() && sensors(region_at(stage + 1)).eq(sensors(region_at(last_stage)));
        if turns_back && !sensors(region_at(*stage)).eq(sensors(region_at(last_stage))) {
            corridor.pass(mesh, last.at);
        }
        last_stage = *stage;
    }
    let last = mesh.spot(corridor.poly(), end.unwrap_or(last).at.xz(), 0.0);
    corridor.pass(mesh, last.at);
    (corridor.straightened(), last)
}
