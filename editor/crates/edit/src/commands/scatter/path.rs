//! Objects along a path: end to end for a fence, or at intervals for an avenue.

use engine_base::space::Transform;
use engine_level::prelude::*;
use engine_map::{EditError, ZoneId};
use glam::{DQuat, DVec2, DVec3, I64Vec2};

use super::planter::Planter;
use crate::commands::plots::{Plots, around};
use crate::commands::refusal::{check_points, require};

const MOST_OBJECTS: f64 = 100_000.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Decides the location, where several lie in the same place.
    pub zone: ZoneId,
    /// X and Z in the world.
    pub points: Vec<DVec2>,
    /// With none, they stand end to end and lean with the ground.
    pub spacing: Option<f64>,
    /// More than 0 makes two rows, this far to either side.
    pub offset: f64,
    /// Rounds its corners.
    pub is_curved: bool,
}

impl Row {
    /// The line that is followed.
    pub fn line(&self) -> Vec<DVec2> {
        let mut points = self.points.clone();
        points.dedup_by(|next, last| next.distance(*last) < 1e-6);
        if self.is_curved { curve_through(&points) } else { points }
    }

    pub(super) fn lay(&self, planter: &mut Planter<'_>) -> Result<(), EditError> {
        check_points(&self.points)?;
        require((0.0..=1e6).contains(&self.offset), "the offset must be 0 or more")?;
        let (line, first) = (self.line(), &planter.mix.types[0].0);
        let bounds = match planter.bounds_of(self.zone, first) {
            Ok(bounds) => bounds,
            Err(error) if self.spacing.is_none() => {
                return Err(EditError::new(format!("the length of a `{first}` is unknown: {error}")));
            }
            Err(error) => {
                planter.warnings.push(format!("the longer side of a `{first}` may not lie along the path: {error}"));
                None
            }
        };
        let extent = bounds.map_or(DVec3::ONE, |it| (it.max - it.min) * planter.usual_scale(first));
        // The longer side of the model goes along the path.
        let own_yaw = if extent.z > extent.x { std::f64::consts::FRAC_PI_2 } else { 0.0 };
        let spacing = self.spacing.unwrap_or(extent.x.max(extent.z));
        require(spacing >= 0.01, "the spacing must be 0.01 or more")?;
        require(length(&line) / spacing <= MOST_OBJECTS, "that would be more than 100,000 objects")?;
        let near =
            planter.take_in(&Plots::around(planter.level, self.zone), around(line.iter().copied(), self.offset * 2.0));
        let sides: &[f64] = if self.offset > 0.0 { &[1.0, -1.0] } else { &[0.0] };
        for (row, side) in (0..).zip(sides) {
            let line = beside(&line, side * self.offset);
            let stands = if self.spacing.is_some() { intervals(&line, spacing) } else { self.pieces(&line, spacing) };
            for (index, [from, to]) in (0..).zip(stands) {
                let Some((plot, mut pos)) = planter.footing(&near, from.midpoint(to)) else { continue };
                let (way, mut scale) = (to - from, DVec3::ONE);
                let mut rotate = DVec3::Y * (own_yaw - way.to_angle());
                if self.spacing.is_none() {
                    let height = |end| planter.footing(&near, end).map(|(plot, pos)| plot.zone.centre().y + pos.y);
                    // A piece that ends on unknown ground cannot lean with it.
                    if [from, to].into_iter().any(|end| planter.is_unknown_at(&near, end)) {
                        continue;
                    }
                    let rise = height(to).zip(height(from)).map_or(0.0, |(to, from)| to - from);
                    let across = way.normalize_or(DVec2::X).perp();
                    rotate = planter.level.project.rotation_order.turned(
                        rotate,
                        DVec3::new(across.x, 0.0, across.y),
                        rise.atan2(way.length()),
                    );
                    scale[if own_yaw == 0.0 { 0 } else { 2 }] =
                        crate::commands::tidy(way.length().hypot(rise) / spacing);
                    // A model need not have its origin in its middle.
                    let middle =
                        bounds.map_or(DVec3::ZERO, |it| it.centre().with_y(0.0)) * planter.usual_scale(first) * scale;
                    pos = (pos - DQuat::from_rotation_y(own_yaw - way.to_angle()) * middle).map(crate::commands::tidy);
                }
                planter.plant(plot.zone.id(), I64Vec2::new(index, row), Transform { pos, rotate, scale });
            }
        }
        Ok(())
    }

    /// The ends of pieces that fill the line exactly, stretched a little. None goes round a sharp corner.
    fn pieces(&self, line: &[DVec2], piece: f64) -> Vec<[DVec2; 2]> {
        let runs: Vec<_> = if self.is_curved { vec![line] } else { line.windows(2).collect() };
        let of_run = |run: &[DVec2]| {
            let (total, count) = (length(run), (length(run) / piece).round().max(1.0));
            let ends: Vec<_> = (0..=count as u32)
                .filter_map(|step| Some(point_along(run, total * f64::from(step) / count)?.0))
                .collect();
            ends.windows(2).map(|ends| [ends[0], ends[1]]).filter(|_| total > piece / 4.0).collect::<Vec<_>>()
        };
        runs.into_iter().flat_map(of_run).collect()
    }
}

/// From the start on, each as a very short piece that gives its place and the way of the line there.
fn intervals(line: &[DVec2], spacing: f64) -> Vec<[DVec2; 2]> {
    // A line that closes has its first object at its end already.
    let is_closed = line.len() > 2 && line[0].distance(line[line.len() - 1]) < spacing / 2.0;
    let last = length(line) / spacing + if is_closed { -0.5 } else { 1e-6 };
    let places = (0..=last as u32).filter_map(|step| point_along(line, f64::from(step) * spacing));
    places.map(|(point, way)| [point - way * 1e-3, point + way * 1e-3]).collect()
}

fn length(line: &[DVec2]) -> f64 {
    line.windows(2).map(|ends| ends[0].distance(ends[1])).sum()
}

/// With the way of the line there.
fn point_along(line: &[DVec2], mut distance: f64) -> Option<(DVec2, DVec2)> {
    let mut segments = line.windows(2).peekable();
    while let Some(ends) = segments.next() {
        let (way, length) = (ends[1] - ends[0]).normalize_and_length();
        if distance <= length || segments.peek().is_none() {
            return Some((ends[0] + way * distance.min(length), way));
        }
        distance -= length;
    }
    None
}

fn beside(line: &[DVec2], by: f64) -> Vec<DVec2> {
    let point = |index: usize| {
        let ways =
            [index.checked_sub(1).map(|it| line[index] - line[it]), line.get(index + 1).map(|it| it - line[index])];
        let [before, after] =
            [ways[0].or(ways[1]), ways[1].or(ways[0])].map(|way| way.unwrap_or_default().normalize_or_zero());
        let mitre = (before + after).normalize_or(before);
        line[index] + mitre.perp() * by / mitre.dot(before).max(0.5)
    };
    (0..line.len()).map(point).collect()
}

/// A Catmull-Rom spline, whose turns are kept from overshooting a short stretch.
pub fn curve_through(points: &[DVec2]) -> Vec<DVec2> {
    const STEPS: u32 = 8;
    let way = |index: usize| {
        (points[(index + 1).min(points.len() - 1)] - points[index.saturating_sub(1)]).normalize_or_zero()
    };
    let stretch = |index: usize| {
        let (from, to) = (points[index - 1], points[index]);
        let handles = [from + way(index - 1) * from.distance(to) / 3.0, to - way(index) * from.distance(to) / 3.0];
        (1..=STEPS).map(move |step| {
            let (done, left) = (f64::from(step) / f64::from(STEPS), f64::from(STEPS - step) / f64::from(STEPS));
            from * left.powi(3) + (handles[0] * left + handles[1] * done) * 3.0 * left * done + to * done.powi(3)
        })
    };
    points.first().copied().into_iter().chain((1..points.len()).flat_map(stretch)).collect()
}
