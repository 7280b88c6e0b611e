//! A **run**: a part of a row that is filled on its own.

use engine_base::space::Transform;
use engine_map::{Name, Zone};
use glam::{DVec2, I64Vec2};

use super::Row;
use crate::commands::scatter::ModelFit;
use crate::commands::scatter::polyline::{self, OnLine};
use crate::commands::shapes::objects::wanted::{Context, Wanted};
use crate::shape::Point;

pub(super) struct Run<'a> {
    pub(super) row: &'a Row,
    pub(super) fits: &'a [(&'a Name, ModelFit)],
    pub(super) line: &'a [DVec2],
    /// How far along that line it starts and ends.
    pub(super) span: [f64; 2],
    /// The point that it starts at.
    pub(super) point: Point,
}

impl Run<'_> {
    /// Places from its start to its end, as near to a step apart as fills it.
    pub(super) fn places(&self, step: f64) -> Vec<OnLine> {
        let [from, to] = self.span;
        if to <= from {
            return Vec::new();
        }
        let count = ((to - from) / step).round().max(1.0);
        (0..=count as u32)
            .filter_map(|number| polyline::along(self.line, from + (to - from) * f64::from(number) / count))
            .collect()
    }

    /// Draws the type of a piece, which `pose` then stands in a zone.
    pub(super) fn piece(
        &self,
        context: &Context<'_>,
        number: usize,
        zone: &Zone,
        pose: impl Fn(&ModelFit) -> Transform,
    ) -> Option<Wanted> {
        let Row { letter, mix, side, .. } = self.row;
        let cell = I64Vec2::new(number as i64, (self.point.rank * 1e6) as i64 * 4 + *side as i64);
        let (name, _) = mix.draw(context.level, mix.seed, cell, Transform::IDENTITY)?;
        let (_, fit) = self.fits.iter().find(|(own, _)| *own == name)?;
        let (name, transform) = mix.draw(context.level, mix.seed, cell, pose(fit))?;
        let side = if *side < 0.0 { "r" } else { "" };
        Some(context.wanted(format!("{letter}{side}{}:{number}", self.point.spelt_rank()), zone, name, transform))
    }
}
