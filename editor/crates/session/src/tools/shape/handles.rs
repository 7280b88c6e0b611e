//! The handles of the shape that is being edited.

use editor_edit::shape::Kind;
use editor_edit::shape::catalogue::CURVED;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::outline::Outline;
use crate::tools::input::{Projection, ToolContext};
use crate::tools::output::{HandleKind, ShapeHandle};

/// How many points from a handle the pointer still takes it.
const GRAB_RADIUS: f64 = 9.0;
/// How many points a handle keeps from the point that it belongs to.
const CLEARANCE: f64 = 20.0;

/// How many points on the screen a unit upwards is, at a place in the world.
pub fn points_per_height(projection: &Projection, at: DVec3) -> Option<f64> {
    let [from, up, aside] =
        [DVec3::ZERO, DVec3::Y, projection.camera.rotation * DVec3::X].map(|way| projection.project(at + way * 0.01));
    // Seen from above, a height cannot be dragged.
    Some(from?.y - up?.y)
        .filter(|rise| aside.zip(from).is_some_and(|(aside, from)| *rise > 0.2 * aside.distance(from)))
        .map(|rise| rise * 100.0)
}

/// Every handle. Only the `chosen` point has those for its width and its height.
pub fn of(outline: &Outline, chosen: Option<usize>, projection: &Projection) -> Vec<ShapeHandle> {
    let Outline { shape, curve, line, points, .. } = outline;
    let handle = |kind, index: usize, at| ShapeHandle { kind, index, at, anchor: points[index], is_active: false };
    let on_screen =
        |from, to| projection.project(from).zip(projection.project(to)).map_or(0.0, |(from, to)| from.distance(to));
    let station_of = |index: usize| {
        curve.stations.iter().position(|station| station.is_point && station.at == shape.points[index].at)
    };
    let mut handles = Vec::new();
    for (index, point) in shape.points.iter().enumerate() {
        let is_sharp = shape.kind != Kind::Lake && point.is_sharp(shape.options.flag(&CURVED));
        handles.push(handle(HandleKind::Point { is_sharp }, index, points[index]));
    }
    if let Some(index) = chosen {
        let anchor = points[index];
        if (shape.kind.has_width() || shape.kind == Kind::Lake)
            && let Some(scale) = points_per_height(projection, anchor)
        {
            handles.push(handle(HandleKind::Height, index, anchor + DVec3::Y * 2.0 * CLEARANCE / scale));
        }
        if let Some(station) = station_of(index).filter(|_| shape.kind.has_width()) {
            let aside = (curve.direction(station).perp() * curve.stations[station].half_width).extend(0.0).xzy();
            let edges =
                [anchor + aside, anchor - aside].into_iter().filter(|edge| on_screen(anchor, *edge) > CLEARANCE / 2.0);
            handles.extend(edges.map(|edge| handle(HandleKind::Width, index, edge)));
        }
    }
    for index in (0..points.len()).filter(|_| shape.kind != Kind::Lake) {
        let Some(from) = station_of(index) else { continue };
        let Some(steps) = curve.stations[from + 1..].iter().position(|station| station.is_point) else { continue };
        let middle = line[from + steps.div_ceil(2)].midpoint(line[from + steps / 2 + 1]);
        if on_screen(points[index], middle) > CLEARANCE {
            handles.push(handle(HandleKind::Insert, index, middle));
        }
    }
    handles
}

pub fn under(handles: &[ShapeHandle], projection: &Projection, at: DVec2) -> Option<ShapeHandle> {
    let distances = handles.iter().filter_map(|handle| Some((projection.project(handle.at)?.distance(at), *handle)));
    let nearest = distances.min_by(|left, right| left.0.total_cmp(&right.0));
    nearest.filter(|(distance, _)| *distance <= GRAB_RADIUS).map(|(_, handle)| handle)
}

/// The handle of a point that would lengthen an open shape to the ground under the pointer, from its nearer end.
pub fn for_new_end(outline: &Outline, context: &ToolContext<'_>, at: DVec2) -> Option<ShapeHandle> {
    let point = context.surface_at(at).filter(|_| outline.shape.kind.has_ends() && !outline.shape.is_closed())?.point;
    let is_nearer_the_start = outline.points.first()?.distance(point) < outline.points.last()?.distance(point);
    let index = if is_nearer_the_start { 0 } else { outline.points.len() };
    Some(ShapeHandle { kind: HandleKind::Point { is_sharp: false }, index, at: point, anchor: point, is_active: true })
}
