//! Objects along a path: end to end for a fence, or at intervals for an avenue.

use engine_level::prelude::*;
use engine_map::{EditError, ZoneId};
use glam::{DVec2, I64Vec2};

use super::models::ModelFit;
use super::placer::{Placer, ScatterWarning};
use super::polyline::{self, OnLine, curve_through};
use crate::commands::geometry::around;
use crate::commands::refusal::{check_points, require};
use crate::commands::zone_layout::{PlacedZone, ZoneLayout};
use crate::palette::usual_scale;

const MOST_OBJECTS: f64 = 100_000.0;

/// A path, and how objects are laid along it.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The zone that it began in, which decides the location where several lie in the same place.
    pub zone: ZoneId,
    /// X and Z in the world.
    pub points: Vec<DVec2>,
    /// The distance between objects. With none, they stand end to end and lean with the ground.
    pub spacing: Option<f64>,
    /// More than 0 makes two rows, this far to either side.
    pub offset: f64,
    /// Whether its corners are rounded.
    pub is_curved: bool,
}

impl Row {
    /// The line that is followed.
    pub fn line(&self) -> Vec<DVec2> {
        let mut points = self.points.clone();
        points.dedup_by(|next, last| next.distance(*last) < 1e-6);
        if self.is_curved { curve_through(&points) } else { points }
    }

    pub(super) fn lay(&self, placer: &mut Placer<'_>) -> Result<(), EditError> {
        check_points(&self.points)?;
        require((0.0..=1e6).contains(&self.offset), "the offset must be 0 or more")?;
        let line = self.line();
        let model = self.fit_model(placer)?;
        let spacing = self.spacing.unwrap_or(model.length);
        require(spacing >= 0.01, "the spacing must be 0.01 or more")?;
        require(polyline::length(&line) / spacing <= MOST_OBJECTS, "that would be more than 100,000 objects")?;
        let layout = ZoneLayout::around(placer.level, self.zone);
        let zones = placer.load_zones(&layout, around(line.iter().copied(), self.offset * 2.0));
        let sides: &[f64] = if self.offset > 0.0 { &[1.0, -1.0] } else { &[0.0] };
        for (row, side) in (0..).zip(sides) {
            let line = polyline::offset(&line, side * self.offset);
            let stretches =
                if self.spacing.is_some() { intervals(&line, spacing) } else { self.pieces(&line, spacing) };
            for (index, [from, to]) in (0..).zip(stretches) {
                let Some((zone, pos)) = placer.on_ground(&zones, from.midpoint(to)) else { continue };
                let order = placer.level.project.rotation_order;
                let transform = match self.spacing {
                    Some(_) => Some(model.upright(pos, to - from)),
                    None => {
                        rise_between(placer, &zones, [from, to]).map(|rise| model.spanning(pos, to - from, rise, order))
                    }
                };
                if let Some(transform) = transform {
                    placer.place(zone.id(), I64Vec2::new(index, row), transform);
                }
            }
        }
        Ok(())
    }

    /// Measures the model of the first type. Objects cannot stand end to end unless it can be read.
    fn fit_model(&self, placer: &mut Placer<'_>) -> Result<ModelFit, EditError> {
        let type_name = &placer.mix.types[0].0;
        let bounds = match placer.models.bounds_of(self.zone, type_name) {
            Ok(bounds) => bounds,
            Err(cause) if self.spacing.is_none() => {
                return Err(EditError::new(format!("the length of a `{type_name}` is unknown: {cause}")));
            }
            Err(cause) => {
                placer.warnings.push(ScatterWarning::UnknownLength { type_name: type_name.clone(), cause });
                None
            }
        };
        Ok(ModelFit::of(bounds, usual_scale(placer.level, type_name)))
    }

    /// The ends of pieces that fill the line exactly, stretched a little. None goes round a sharp corner.
    fn pieces(&self, line: &[DVec2], piece_length: f64) -> Vec<[DVec2; 2]> {
        let runs: Vec<_> = if self.is_curved { vec![line] } else { line.windows(2).collect() };
        let mut pieces = Vec::new();
        for run in runs {
            let total = polyline::length(run);
            if total > piece_length / 4.0 {
                let count = (total / piece_length).round().max(1.0);
                let end = |step| Some(polyline::along(run, total * f64::from(step) / count)?.point);
                let ends: Vec<_> = (0..=count as u32).filter_map(end).collect();
                pieces.extend(ends.windows(2).map(|ends| [ends[0], ends[1]]));
            }
        }
        pieces
    }
}

/// How much higher the ground is at the second end of a piece. `None` if an end is on unknown ground.
fn rise_between(placer: &Placer<'_>, zones: &[PlacedZone], [from, to]: [DVec2; 2]) -> Option<f64> {
    if placer.is_unknown_at(zones, from) || placer.is_unknown_at(zones, to) {
        return None;
    }
    let height = |end| placer.on_ground(zones, end).map(|(zone, pos)| zone.centre().y + pos.y);
    Some(height(to).zip(height(from)).map_or(0.0, |(to, from)| to - from))
}

/// Places at even intervals from the start of a line, each as a very short piece that also gives the direction there.
fn intervals(line: &[DVec2], spacing: f64) -> Vec<[DVec2; 2]> {
    // A line that closes has its first object at its end already.
    let is_closed = line.len() > 2 && line[0].distance(line[line.len() - 1]) < spacing / 2.0;
    let last = polyline::length(line) / spacing + if is_closed { -0.5 } else { 1e-6 };
    let places = (0..=last as u32).filter_map(|step| polyline::along(line, f64::from(step) * spacing));
    places.map(|OnLine { point, direction }| [point - direction * 1e-3, point + direction * 1e-3]).collect()
}
