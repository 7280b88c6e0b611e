//! Gives zones another `HeightRange`, and keeps their ground as it is.

use engine_level::prelude::*;
use engine_map::{EditError, ZoneId};

use super::canvas::{Canvas, Layer, UnderShapes};
use super::canvas_set::CanvasSet;
use super::heightmap::check_range;
use crate::commands::edit::Planner;

pub fn plan(planner: &mut Planner<'_>, ranges: &[(ZoneId, [f64; 2])]) -> Result<String, EditError> {
    let zones: Vec<_> = ranges.iter().map(|(zone, _)| *zone).collect();
    let mut set = CanvasSet::of(planner.level, Layer::Heights, &zones)?;
    for canvas in &mut set.canvases {
        if let Some((_, range)) = ranges.iter().find(|(zone, _)| *zone == canvas.zone.id()) {
            set_range(canvas, *range)?;
        }
    }
    set.plan(planner)?;
    Ok("Change HeightRange".to_owned())
}

fn set_range(canvas: &mut Canvas, range: [f64; 2]) -> Result<(), EditError> {
    check_range(range)?;
    // The ground beneath the shapes must fit too.
    let [least, most] = canvas.ground.height_range;
    let [one, other] = canvas.base.extremes().map(|share| least + (most - least) * share);
    let is_lifted = matches!(canvas.under_shapes, UnderShapes::Lifted);
    let bounds = canvas.ground.bounds;
    let lowest = if is_lifted { bounds.min.y.min(one.min(other)) } else { bounds.min.y };
    let highest = if is_lifted { bounds.max.y.max(one.max(other)) } else { bounds.max.y };
    let holds_ground = range[0] <= lowest + canvas.step() && highest - canvas.step() <= range[1];
    if !holds_ground {
        let zone = canvas.zone.title();
        return Err(EditError::new(format!(
            "the ground of {zone} goes from {lowest:.2} to {highest:.2}, which that range cannot hold"
        )));
    }
    if range != canvas.ground.height_range {
        canvas.remake(canvas.lattice.cells, range.map(|height| height + canvas.zone.centre().y));
    }
    Ok(())
}
