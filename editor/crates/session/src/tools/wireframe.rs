//! The lines that stand for fixtures in the viewport: the edges of volumes, and the ways of routes.

use std::f64::consts::TAU;

use engine_map::ZoneId;
use engine_map::points::Route;
use engine_runtime::Volume;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::output::GroundLine;
use crate::document::{Document, Extent, Fixture};

/// A line is drawn in pieces, so that most of it still shows when one end is behind the camera.
const PIECES_OF_AN_EDGE: u32 = 6;
const PIECES_OF_A_CIRCLE: u32 = 40;
/// The length of the pieces in which a route follows the ground, unless that would make more than so many.
const ROUTE_STEP: f64 = 2.0;
const MOST_ROUTE_PIECES: f64 = 200.0;

/// The twelve edges of a box, or the three circles of a sphere.
pub fn of_volume(volume: &Volume) -> Vec<Vec<DVec3>> {
    let matrix = volume.matrix();
    let mut lines = Vec::new();
    for axis in 0..3 {
        let [along, across, up] = [0, 1, 2].map(|offset| DVec3::AXES[(axis + offset) % 3] * 0.5);
        if volume.is_round {
            let turns = shares(PIECES_OF_A_CIRCLE).map(|share| DVec2::from_angle(share * TAU));
            lines.push(turns.map(|at| matrix.transform_point3(across * at.x + up * at.y)).collect());
            continue;
        }
        for middle in [across + up, across - up, up - across, -across - up] {
            let points = shares(PIECES_OF_AN_EDGE).map(|share| (middle - along).lerp(middle + along, share));
            lines.push(points.map(|point| matrix.transform_point3(point)).collect());
        }
    }
    lines
}

/// A route, laid on the ground.
pub fn of_route(document: &Document, zone: ZoneId, route: &Route) -> Vec<DVec3> {
    let closing = route.stops.first().filter(|_| route.is_closed);
    let stops: Vec<_> = route.stops.iter().chain(closing).map(|stop| stop.at.extend(0.0).xzy()).collect();
    let length: f64 = stops.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    let points = in_pieces(&stops, ROUTE_STEP.max(length / MOST_ROUTE_PIECES));
    GroundLine::draped(document, zone, points.into_iter().map(|point| point.xz())).points
}

/// A line with more points on it, so that no piece is longer than some length.
pub fn in_pieces(line: &[DVec3], longest: f64) -> Vec<DVec3> {
    let mut points: Vec<_> = line.first().copied().into_iter().collect();
    for ends in line.windows(2) {
        let pieces = (ends[0].distance(ends[1]) / longest).ceil().max(1.0) as u32;
        points.extend(shares(pieces).skip(1).map(|share| ends[0].lerp(ends[1], share)));
    }
    points
}

/// Where a fixture's icon is. That of a route lies on the ground at its first point.
pub fn icon_point(document: &Document, zone: ZoneId, fixture: &Fixture) -> DVec3 {
    match fixture.extent {
        Extent::Route(_) => GroundLine::draped(document, zone, [fixture.position.xz()]).points[0],
        Extent::None | Extent::Facing(_) | Extent::Volume(_) | Extent::Text(_) => fixture.position,
    }
}

/// The numbers from 0 to 1, both included, in so many steps.
pub fn shares(steps: u32) -> impl Iterator<Item = f64> {
    (0..=steps).map(move |step| f64::from(step) / f64::from(steps))
}
