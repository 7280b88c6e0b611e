//! Taking heights from a terrain's model: for its LimTex, or to do without the model.

use engine_assets::lim_tex::with_limit;
use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::number;
use engine_map::syntax::properties::{HEIGHT_RANGE, SIZE};
use engine_map::{Change, Draft, EditError, ObjectId, Zone, ZoneId};
use glam::{DVec2, UVec2, Vec3Swizzles};

use super::patchwork::Patchwork;
use super::sheet::{Layer, Sheet};
use crate::commands::Outcome;
use crate::commands::new_ground::{HEADROOM, numbers, usual_cells};
use crate::commands::zones::portals_to;

/// Limits stay. Ground that the model does not cover is blocked.
pub fn bake(draft: &mut Draft<'_>, level: &Level, zone: ZoneId) -> Result<Outcome, EditError> {
    let mut patchwork = open(level, zone)?;
    let sheet = &mut patchwork.sheets[0];
    sheet.make_room(model_range(sheet));
    sheet.is_remade |= sheet.ground.lim_tex.is_none();
    take_heights(sheet);
    let label = format!("Bake the LimTex of {}", sheet.zone.title());
    patchwork.plan(draft, label)
}

pub fn convert(draft: &mut Draft<'_>, level: &Level, zone: ZoneId) -> Result<Outcome, EditError> {
    let mut patchwork = open(level, zone)?;
    let sheet = &mut patchwork.sheets[0];
    let (zone, footprint, own) = (sheet.zone.clone(), sheet.ground.footprint, sheet.lattice.cells);
    let [low, high] = model_range(sheet).map(|it| it - zone.centre().y);
    let range = [low.floor() - HEADROOM[0], high.ceil() + HEADROOM[1]];
    // A multiple of the old cells keeps the limits where they were.
    let times = (usual_cells(&footprint) + own - 1) / own;
    sheet.remake(own * times.max(UVec2::ONE), range.map(|it| it + zone.centre().y));
    take_heights(sheet);
    let outcome = patchwork.plan(draft, format!("Make {} sculptable", zone.title()))?;

    // `Size` is centred on `Pos`, which the model need not have been. Nothing moves in the world.
    let shift = Some(footprint.centre()).filter(|it| it.length() > 1e-4).unwrap_or(DVec2::ZERO).extend(0.0).xzy();
    let changes = zone.objects().map(|object| {
        let old = object.transform();
        if !object.is_terrain() {
            return (object.id(), Change::between(old, Transform { pos: old.pos - shift, ..old }));
        }
        let properties = [(SIZE, footprint.size().into()), (HEIGHT_RANGE, range)]
            .map(|(name, values)| (name.to_owned(), numbers(&level.map, values)));
        (object.id(), Change { properties: properties.into(), ..Change::between(old, Transform::at(old.pos + shift)) })
    });
    draft.change(changes.filter(|(_, change)| *change != Change::default()))?;
    draft.change(arrivals_kept_in_place(level, &zone, shift.xz()))?;
    draft.part_terrain_from_model(zone.id()).map(|()| outcome)
}

/// A portal's `At` counts from the centre of the zone that it leads to, so it must change when that centre shifts.
fn arrivals_kept_in_place(level: &Level, zone: &Zone, shift: DVec2) -> Vec<(ObjectId, Change)> {
    const AT: &str = "At";
    let kept = |portal: ObjectId| {
        let written = level.map.object(portal)?.property(AT)?.join(" ");
        let at: Vec<_> =
            written.split([' ', ';']).filter(|it| !it.is_empty()).map(number::parse).collect::<Option<_>>()?;
        let at = DVec2::from(<[f64; 2]>::try_from(at).ok()?) - shift;
        Some((portal, Change::property(AT, numbers(&level.map, at.into())?)))
    };
    let number = zone.number().filter(|_| shift != DVec2::ZERO);
    number.into_iter().flat_map(|number| portals_to(level, number)).filter_map(kept).collect()
}

fn open(level: &Level, zone: ZoneId) -> Result<Patchwork, EditError> {
    let patchwork = Patchwork::of(level, Layer::Limits, &[zone])?;
    match &patchwork.sheets[0] {
        sheet if sheet.ground.surface.is_none() => {
            Err(EditError::new(format!("the terrain of {} has no model", sheet.zone.title())))
        }
        _ => Ok(patchwork),
    }
}

fn model_range(sheet: &Sheet) -> [f64; 2] {
    [sheet.ground.bounds.min.y, sheet.ground.bounds.max.y].map(|it| it + sheet.zone.centre().y)
}

fn take_heights(sheet: &mut Sheet) {
    let (ground, centre, all) = (
        sheet.ground.clone(),
        sheet.zone.centre(),
        crate::commands::plots::around([sheet.lattice.footprint.min, sheet.lattice.footprint.max], 1.0),
    );
    let height = |point: DVec2| ground.model_height(point - centre.xz());
    sheet.shape(all, |point, now, _| height(point).map_or(now, |it| it + centre.y));
    sheet.update(all, |_, point, pixel| if height(point).is_some() { pixel } else { with_limit(pixel, true) });
}
