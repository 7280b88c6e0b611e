//! Takes heights from a terrain's model: for its LimTex, or to do without the model.

use engine_assets::lim_tex::with_limit;
use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::number;
use engine_map::syntax::properties::{HEIGHT_RANGE, SIZE};
use engine_map::{Change, EditError, ObjectId, Zone, ZoneId};
use glam::{DVec2, UVec2, Vec3Swizzles};

use super::canvas::{Canvas, Layer};
use super::canvas_set::CanvasSet;
use crate::commands::edit::Planner;
use crate::commands::new_ground::{HEADROOM, numbers, usual_cells};
use crate::commands::zone_queries::portals_to;

/// The property of a portal that says where it puts the player, counted from the centre of the zone that it leads to.
const AT: &str = "At";

/// Gives a zone's LimTex the heights of its model. Limits stay, and ground that the model does not cover is blocked.
pub fn bake(planner: &mut Planner<'_>, zone: ZoneId) -> Result<String, EditError> {
    let mut set = open_modelled(planner.level, zone)?;
    let canvas = &mut set.canvases[0];
    canvas.make_room(model_range(canvas));
    canvas.is_remade |= canvas.ground.lim_tex.is_none();
    take_heights(canvas);
    let label = format!("Bake the LimTex of {}", canvas.zone.title());
    set.plan(planner)?;
    Ok(label)
}

/// Replaces a terrain's model with sculptable ground of the same shape.
pub fn convert(planner: &mut Planner<'_>, zone: ZoneId) -> Result<String, EditError> {
    let level = planner.level;
    let mut set = open_modelled(level, zone)?;
    let canvas = &mut set.canvases[0];
    let zone = canvas.zone.clone();
    let footprint = canvas.ground.footprint;
    let [low, high] = model_range(canvas).map(|height| height - zone.centre().y);
    let range = [low.floor() - HEADROOM[0], high.ceil() + HEADROOM[1]];
    // A multiple of the old cells keeps the limits where they were.
    let old_cells = canvas.lattice.cells;
    let times = (usual_cells(&footprint) + old_cells - 1) / old_cells;
    canvas.remake(old_cells * times.max(UVec2::ONE), range.map(|height| height + zone.centre().y));
    take_heights(canvas);
    set.plan(planner)?;

    // `Size` is centred on `Pos`, which the model need not have been. Nothing moves in the world.
    let off_centre = if footprint.centre().length() > 1e-4 { footprint.centre() } else { DVec2::ZERO };
    let shift = off_centre.extend(0.0).xzy();
    let mut changes = Vec::new();
    for object in zone.objects() {
        let old = object.transform();
        let change = if object.is_terrain() {
            let properties = vec![
                (SIZE.to_owned(), Some(numbers(&level.map, footprint.size().into()))),
                (HEIGHT_RANGE.to_owned(), Some(numbers(&level.map, range))),
            ];
            Change { properties, ..Change::between(old, Transform::at(old.pos + shift)) }
        } else {
            Change::between(old, Transform { pos: old.pos - shift, ..old })
        };
        if change != Change::default() {
            changes.push((object.id(), change));
        }
    }
    planner.draft.change(changes)?;
    planner.draft.change(arrivals_kept_in_place(level, &zone, off_centre))?;
    planner.draft.part_terrain_from_model(zone.id())?;
    Ok(format!("Make {} sculptable", zone.title()))
}

/// The changes to portals that keep their arrival points in place when the centre of their zone shifts.
fn arrivals_kept_in_place(level: &Level, zone: &Zone, shift: DVec2) -> Vec<(ObjectId, Change)> {
    let mut changes = Vec::new();
    if let Some(number) = zone.number()
        && shift != DVec2::ZERO
    {
        for portal in portals_to(level, number) {
            if let Some(at) = arrival_point(level, portal) {
                changes.push((portal, Change::property(AT, numbers(&level.map, (at - shift).into()))));
            }
        }
    }
    changes
}

fn arrival_point(level: &Level, portal: ObjectId) -> Option<DVec2> {
    let written = level.map.object(portal)?.property(AT)?.join(" ");
    let words = written.split([' ', ';']).filter(|word| !word.is_empty());
    match words.map(number::parse).collect::<Option<Vec<_>>>()?[..] {
        [x, z] => Some(DVec2::new(x, z)),
        _ => None,
    }
}

/// Opens the LimTex of one zone, and refuses if its terrain has no model.
fn open_modelled(level: &Level, zone: ZoneId) -> Result<CanvasSet, EditError> {
    let set = CanvasSet::of(level, Layer::Limits, &[zone])?;
    let canvas = &set.canvases[0];
    if canvas.ground.surface.is_none() {
        return Err(EditError::new(format!("the terrain of {} has no model", canvas.zone.title())));
    }
    Ok(set)
}

/// The lowest and highest point of the model, in the world.
fn model_range(canvas: &Canvas) -> [f64; 2] {
    [canvas.ground.bounds.min.y, canvas.ground.bounds.max.y].map(|height| height + canvas.zone.centre().y)
}

fn take_heights(canvas: &mut Canvas) {
    let ground = canvas.ground.clone();
    let centre = canvas.zone.centre();
    let area = canvas.whole_area();
    let height = |point: DVec2| Some(ground.model_height(point - centre.xz())? + centre.y);
    canvas.shape(area, |point, now, _| height(point).unwrap_or(now));
    canvas.update(area, |_, point, pixel| if height(point).is_some() { pixel } else { with_limit(pixel, true) });
}
