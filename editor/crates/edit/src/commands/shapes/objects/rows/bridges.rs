//! Lays the decks of the stretches of a road that are bridges.

use engine_map::EditError;
use glam::Vec3Swizzles;

use super::run::Run;
use super::{Row, RowLayer};
use crate::commands::rounding::tidy;
use crate::commands::scatter::polyline::{self};
use crate::shape::catalogue as option;
use crate::shape::{Segment, Station};

/// How far a bridge reaches onto the land at each end.
const BEARING: f64 = 0.4;

impl RowLayer<'_> {
    /// Lays the deck of each stretch that is a bridge, as wide as the road.
    pub(super) fn lay_bridges(&mut self) -> Result<(), EditError> {
        let row = Row {
            letter: 'b',
            mix: self.context.mix(self.shape, &option::BRIDGE),
            spacing: None,
            side: 0.0,
            offset: 0.0,
        };
        let segments: Vec<_> = self.curve.segments().filter(|segment| segment.from.is_bridge).collect();
        if segments.is_empty() || row.mix.types.is_empty() {
            return Ok(());
        }
        let fits = self.fits(&row.mix)?;
        let order = self.context.level.project.rotation_order;
        for stretch in segments.chunk_by(|left, right| left.from.stretch == right.from.stretch) {
            let Segment { from: first, to: second } = stretch[0];
            let Segment { from: last_but_one, to: last } = stretch[stretch.len() - 1];
            let beyond = |end: Station, inner: Station| end.at + (end.at - inner.at).normalize_or_zero() * BEARING;
            let inner = stretch[1..].iter().map(|segment| segment.from.at);
            let line: Vec<_> =
                [beyond(first, second)].into_iter().chain(inner).chain([beyond(last, last_but_one)]).collect();
            let run = Run {
                row: &row,
                fits: &fits,
                line: &line,
                span: [0.0, polyline::length(&line)],
                point: self.curve.points[first.stretch],
            };
            let ends = run.places(fits[0].1.length.max(0.5));
            let count = ends.len().saturating_sub(1) as f64;
            for (number, ends) in ends.windows(2).enumerate() {
                let from = ends[0].point;
                let to = ends[1].point;
                let Some(zone) = self.site.zone_at(from.midpoint(to)).map(|own| &own.placed.zone) else { continue };
                let share = (number as f64 + 0.5) / count;
                let pos =
                    from.midpoint(to).extend(first.height + (last.height - first.height) * share).xzy() - zone.centre();
                let width = 2.0 * (first.half_width + (last.half_width - first.half_width) * share);
                self.pieces.extend(run.piece(self.context, number, zone, |fit| {
                    let mut transform = fit.spanning(pos, to - from, (last.height - first.height) / count, order);
                    transform.scale[2 - fit.axis] = tidy(width / fit.width.max(0.01));
                    transform
                }));
            }
        }
        Ok(())
    }
}
