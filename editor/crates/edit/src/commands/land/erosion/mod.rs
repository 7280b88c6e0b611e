//! Wears the ground down, by water or by its own weight.
//!
//! The heights are copied to one grid that knows nothing of zones, and what erosion has changed there is added to each
//! canvas. So no border shows in the result.

mod hydraulic;
pub(super) mod thermal;

use engine_base::progress::Stage;
use engine_base::space::Footprint;
use engine_level::prelude::*;
use engine_level::terrain::noise::smoothstep;
use engine_map::{EditError, ZoneId};
use glam::{DVec2, IVec2, UVec2};

use super::canvas::Layer;
use super::canvas_set::CanvasSet;
use super::field::Field;
use super::lattice::Lattice;
use crate::commands::edit::Planner;
use crate::commands::geometry::{around, around_all};
use crate::commands::refusal::require;
use crate::commands::zone_layout::ZoneLayout;

/// The most cells a side of the grid that whole zones erode on, and of the one under a brush.
const MOST_CELLS: f64 = 2048.0;
const MOST_BRUSH_CELLS: f64 = 96.0;
/// Over so many cells, erosion fades out towards a zone that is not eroded.
const FADE_CELLS: f64 = 24.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Erosion {
    /// Rain cuts gullies and fills hollows.
    Hydraulic { seed: u64 },
    /// Slopes that are steeper than this slide down.
    Thermal { degrees: f64 },
}

/// What erosion has changed in an area.
pub(super) struct Wear {
    area: Footprint,
    change: Field,
}

impl Wear {
    pub fn at(&self, point: DVec2) -> f64 {
        self.change.sample((point - self.area.min) / self.area.size())
    }
}

impl Erosion {
    /// About the angle at which loose stones lie.
    pub const USUAL_DEGREES: f64 = 35.0;
    pub const USUAL_AMOUNT: f64 = 0.5;

    pub(super) fn check(self) -> Result<(), EditError> {
        match self {
            Self::Hydraulic { .. } => Ok(()),
            Self::Thermal { degrees } => {
                require((1.0..=89.0).contains(&degrees), "the slope must be from 1 to 89 degrees")
            }
        }
    }

    /// What one dab of a brush wears away. Each dab of a stroke has another `number`, and so other rain.
    pub(super) fn under_brush(self, set: &CanvasSet, centre: DVec2, radius: f64, number: u64) -> Wear {
        let area = around([centre], radius * 1.2);
        let cells = cells_for(set, area, MOST_BRUSH_CELLS);
        let lattice = Lattice { footprint: area, cells, range: [0.0, 1.0] };
        let sources: Vec<_> = set.canvases.iter().map(|canvas| (canvas.lattice, &canvas.wanted)).collect();
        let before = Field::from_fn(cells + 1, |at| {
            let point = lattice.point(at);
            let under = sources.iter().find(|(own, _)| own.footprint.contains(point));
            under.map_or(f32::NAN, |(own, image)| own.height_at(image, point) as f32)
        });
        Wear { area, change: self.change_to(&before, lattice.cell(), 0.35, number) }
    }

    /// How much each height changes. `amount` is from 0 to 1.
    fn change_to(self, before: &Field, cell: DVec2, amount: f64, salt: u64) -> Field {
        let mut after = before.clone();
        match self {
            Self::Hydraulic { seed } => hydraulic::erode(&mut after, amount * 0.6, seed ^ (salt << 32)),
            Self::Thermal { degrees } => thermal::erode(&mut after, cell, degrees, (amount * 30.0).ceil() as u32),
        }
        let change = Field::from_fn(before.size(), |at| {
            let change = after.get(at.as_ivec2()) - before.get(at.as_ivec2());
            if change.is_finite() { change } else { 0.0 }
        });
        // A single drop cuts a groove of one cell, which would show as noise.
        if matches!(self, Self::Hydraulic { .. }) { softened(&change) } else { change }
    }

    /// Erodes whole zones, on grids from coarse to fine, so that there are valleys as well as gullies.
    pub(super) fn plan(self, planner: &mut Planner<'_>, zones: &[ZoneId], amount: f64) -> Result<String, EditError> {
        self.check()?;
        require((0.0..=1.0).contains(&amount), "the amount must be from 0 to 1")?;
        let mut set = CanvasSet::of(planner.level, Layer::Heights, zones)?;
        let area = around_all(set.canvases.iter().map(|canvas| canvas.lattice.footprint));
        let lattice = Lattice { footprint: area, cells: cells_for(&set, area, MOST_CELLS), range: [0.0, 1.0] };
        let change = self.at_every_scale(&gather(&set, lattice), area, amount)?;
        let wear = Wear { area, change };

        let margin = lattice.cell().max_element() * FADE_CELLS;
        let layout = ZoneLayout::around(planner.level, zones[0]);
        let others = layout.under(area.grown(margin)).filter(|placed| !set.has_canvas_for(placed.zone.id()));
        let others: Vec<_> = others.map(|placed| placed.footprint).collect();
        set.change_all("Eroding", |canvas| {
            let surroundings = canvas.lattice.footprint.grown(margin);
            let near: Vec<_> = others.iter().filter(|other| other.overlaps(&surroundings)).collect();
            let fade =
                |point| near.iter().map(|other| smoothstep(other.distance_to(point), 0.0, margin)).product::<f64>();
            let [lowest, highest] = canvas.lattice.limits();
            canvas.shape_whole(|point, now| (now + wear.at(point) * fade(point)).clamp(lowest, highest));
        })?;
        set.weld(&|_, _, _| false);
        set.plan(planner)?;
        Ok("Erode the ground".to_owned())
    }

    fn at_every_scale(self, before: &Field, area: Footprint, amount: f64) -> Result<Field, EditError> {
        let is_fine_enough = |step: &u32| *step == 1 || before.cells().min_element() / step >= 32;
        let steps: Vec<_> = [8, 4, 2, 1].into_iter().filter(is_fine_enough).collect();
        let stage = Stage::begin("Eroding", steps.iter().map(|step| (64 / step / step) as usize).sum());
        let mut total = Field::from_fn(before.size(), |_| 0.0);
        for step in steps {
            let cells = before.cells() / step;
            let now = Field::from_fn(cells + 1, |at| {
                let nearest = (at.as_dvec2() / cells.as_dvec2() * before.cells().as_dvec2()).round().as_ivec2();
                before.get(nearest) + total.get(nearest)
            });
            let change =
                self.change_to(&now, area.size() / cells.as_dvec2(), amount, step.into()).resized(before.cells());
            total = Field::from_fn(before.size(), |at| total.get(at.as_ivec2()) + change.get(at.as_ivec2()));
            stage.advance((64 / step / step) as usize).map_err(EditError::new)?;
        }
        Ok(total)
    }
}

/// The cells of a grid over an area that is as fine as the finest canvas, or else has `most` a side.
fn cells_for(set: &CanvasSet, area: Footprint, most: f64) -> UVec2 {
    let finest = set.canvases.iter().map(|canvas| canvas.lattice.cell().min_element()).fold(f64::INFINITY, f64::min);
    (area.size() / finest.max(area.size().max_element() / most)).round().as_uvec2().max(UVec2::splat(2))
}

/// The heights of all the canvases on one grid, with NaN where there is none.
fn gather(set: &CanvasSet, lattice: Lattice) -> Field {
    let mut field = Field::from_fn(lattice.cells + 1, |_| f32::NAN);
    let values = field.values_mut();
    for canvas in &set.canvases {
        let [first, last] = lattice.pixels_in(canvas.lattice.footprint.grown(1e-6));
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let height = canvas.lattice.height_at(&canvas.image, lattice.point(UVec2::new(x, y)));
                values[(y * (lattice.cells.x + 1) + x) as usize] = height as f32;
            }
        }
    }
    field
}

fn softened(field: &Field) -> Field {
    Field::from_fn(field.size(), |at| {
        let value = |x, y| field.get(at.as_ivec2() + IVec2::new(x, y));
        let row = |y| value(-1, y) + 2.0 * value(0, y) + value(1, y);
        (row(-1) + 2.0 * row(0) + row(1)) / 16.0
    })
}
