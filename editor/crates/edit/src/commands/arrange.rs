//! Moving objects that are in the map: each joins the zone that it ends over.

use std::collections::BTreeMap;

use engine_level::prelude::*;
use engine_map::syntax::properties::{ROTATE, SCALE};
use engine_map::{Change, Draft, EditError, Locator, Map, Object, ObjectId, ZoneId};
use glam::{DVec3, Vec3Swizzles};

use super::{Motion, Survey};

pub fn arrange<'a>(
    draft: &mut Draft<'_>,
    survey: &Survey<'a>,
    objects: &[Object<'a>],
    motion: &Motion,
) -> Result<(), EditError> {
    let moved: Vec<_> = objects.iter().zip(motion.transforms(survey, objects)?).collect();
    let mut changes = Vec::with_capacity(objects.len());
    let mut arrivals: BTreeMap<ZoneId, Vec<ObjectId>> = BTreeMap::new();
    for in_zone in moved.chunk_by(|left, right| left.0.zone().id() == right.0.zone().id()) {
        // Objects ride with their terrain, so moving it must not move them twice.
        let terrain_shift =
            in_zone.iter().find(|(it, _)| it.is_terrain()).map(|(it, new)| new.pos - it.transform().pos);
        for &(object, mut new) in in_zone {
            let (old, own) = (object.transform(), object.zone());
            new.pos -= terrain_shift.filter(|_| !object.is_terrain()).unwrap_or_default();
            let change = Change::between(old, new);
            refuse_damaged(&survey.level.map, object, &change)?;
            let may_leave = terrain_shift.is_none() && new.pos.xz() != old.pos.xz();
            let zone = if may_leave { survey.zone_for(own, (own.centre() + new.pos).xz()) } else { own };
            if zone.id() != own.id() {
                arrivals.entry(zone.id()).or_default().push(object.id());
            }
            changes.push((object.id(), change));
        }
    }
    draft.change(changes)?;
    draft.move_to_zones(&arrivals)
}

/// Lists each object in the zone that it stands in.
pub fn rehome<'a>(draft: &mut Draft<'_>, survey: &Survey<'a>, objects: &[Object<'a>]) -> Result<(), EditError> {
    let mut arrivals: BTreeMap<ZoneId, Vec<ObjectId>> = BTreeMap::new();
    for object in objects {
        arrivals
            .entry(survey.zone_for(object.zone(), object.world_transform().pos.xz()).id())
            .or_default()
            .push(object.id());
    }
    draft.move_to_zones(&arrivals)
}

/// A warning for each terrain with no model that an edit has turned or scaled, since its ground does not follow.
pub fn idle_transforms(before: &Map, after: &Map) -> impl Iterator<Item = String> {
    before.zones().iter().zip(after.zones()).filter_map(|(old, new)| {
        let (was, terrain) = (old.terrain()?.transform, new.terrain()?);
        let now = terrain.transform;
        let is_scaled = now.scale != was.scale && now.scale != DVec3::ONE;
        let is_turned = now.rotate != was.rotate && now.rotate != DVec3::ZERO;
        let name = is_scaled.then_some(SCALE).or(is_turned.then_some(ROTATE))?;
        let has_model = before.declaration(old.id(), &terrain.type_name).is_some();
        (!has_model).then(|| format!("{name} has no effect on the ground of {}, which has no model", new.title()))
    })
}

/// A drag counts from the old value, so it would overwrite damaged text with a guess.
fn refuse_damaged(map: &Map, object: &Object<'_>, change: &Change) -> Result<(), EditError> {
    let Some((name, _)) = change.vectors().find(|(name, numbers)| *numbers != [None; 3] && object.has_damaged(name))
    else {
        return Ok(());
    };
    let line = Locator::new(map).place(&object.spot(Some(name))).map_or(0, |place| place.line);
    Err(EditError::new(format!(
        "{name} of this {} is damaged on line {line}: set its numbers first",
        object.type_name()
    )))
}
