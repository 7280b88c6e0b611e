//! Edits as plain data. Everything that can fail fails in [`Command::plan`], before the map is touched.

use std::collections::{BTreeMap, HashMap};

use engine_core::Level;
use engine_core::map::{Change, Declaration, Draft, EditError, Locator, Map, Name, Object, ObjectId, Patch, ZoneId};
use engine_core::space::{Side, Transform};
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::counted;

#[derive(Clone, Debug, PartialEq)]
pub struct NewObject {
    pub zone: ZoneId,
    pub type_name: Name,
    pub values: Change,
    /// The model to declare if the type is new to the location, where the project's is not wanted.
    pub model: Option<Declaration>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Add(Box<NewObject>),
    /// Changes only what it names. Objects stay in their zones.
    Set(Vec<(ObjectId, Change)>),
    /// A drag: each object gets a transform, relative to its present zone, and joins the zone that it ends over.
    Transform(Vec<(ObjectId, Transform)>),
    Translate {
        targets: Vec<ObjectId>,
        by: DVec3,
    },
    Remove(Vec<ObjectId>),
}

/// A command that is sure to apply.
pub struct Planned {
    /// For the Edit menu, such as "Move 3 objects".
    pub label: String,
    pub patch: Patch,
    pub added: Vec<ObjectId>,
    pub warnings: Vec<String>,
}

impl Command {
    pub fn plan(&self, level: &Level) -> Result<Planned, EditError> {
        let (mut draft, mut added) = (level.draft(), Vec::new());
        let map = &level.map;
        let label = match self {
            Self::Add(new) => {
                new.model.iter().for_each(|model| draft.offer_model(model.clone()));
                added = draft.add(new.zone, &[(new.type_name.clone(), new.values.clone())])?;
                format!("Place {}", new.type_name)
            }
            Self::Set(changes) => {
                draft.change(changes.iter().cloned())?;
                describe_changes(map, changes)
            }
            Self::Transform(transforms) => {
                let transforms: HashMap<_, _> = transforms.iter().copied().collect();
                drag(&mut draft, level, &transforms.keys().copied().collect::<Vec<_>>(), |it| transforms[&it.id()])?
            }
            Self::Translate { targets, by } => {
                drag(&mut draft, level, targets, |it| Transform { pos: it.transform().pos + *by, ..it.transform() })?
            }
            Self::Remove(targets) => {
                draft.remove(targets)?;
                format!("Delete {}", describe_objects(map, targets.iter().copied()))
            }
        };
        let (patch, warnings) = draft.finish()?;
        Ok(Planned { label, patch, added, warnings })
    }
}

/// Gives the label of what it did.
fn drag(
    draft: &mut Draft<'_>,
    level: &Level,
    targets: &[ObjectId],
    new: impl Fn(&Object<'_>) -> Transform,
) -> Result<String, EditError> {
    let objects = level.map.objects(targets.iter().copied());
    if objects.len() < targets.iter().collect::<std::collections::HashSet<_>>().len() {
        return Err(EditError::new("the object is no longer in the map"));
    }
    let mut changes = Vec::with_capacity(objects.len());
    let mut arrivals: BTreeMap<ZoneId, Vec<ObjectId>> = BTreeMap::new();
    for in_zone in objects.chunk_by(|left, right| left.zone().id() == right.zone().id()) {
        let zone = in_zone[0].zone();
        // Objects ride with their terrain, so moving it must not move them twice.
        let terrain_shift = in_zone.iter().find(|it| it.is_terrain()).map(|it| new(it).pos - it.transform().pos);
        let footprint = terrain_shift.is_none().then(|| level.footprint(zone)).flatten();
        for object in in_zone {
            let (old, mut new) = (object.transform(), new(object));
            new.pos -= terrain_shift.filter(|_| !object.is_terrain()).unwrap_or_default();
            let change = Change::between(old, new);
            refuse_damaged(&level.map, object, &change)?;
            let in_world = (zone.centre() + new.pos).xz();
            let has_left = new.pos != old.pos && footprint.is_some_and(|own| !own.contains(in_world));
            if let Some(other) = has_left.then(|| zone_under(level, object, in_world)).flatten() {
                arrivals.entry(other).or_default().push(object.id());
            }
            changes.push((object.id(), change));
        }
    }
    let label = describe_changes(&level.map, &changes);
    draft.change(changes)?;
    arrivals.iter().try_for_each(|(zone, ids)| draft.move_to_zone(ids, *zone))?;
    Ok(label)
}

/// Where zones overlap, as separate locations may, a neighbour comes first, then the same location.
fn zone_under(level: &Level, object: &Object<'_>, point: DVec2) -> Option<ZoneId> {
    let (map, zone) = (&level.map, object.zone());
    let neighbors = Side::ALL.into_iter().filter_map(|side| map.neighbor(zone, side));
    let mut near = neighbors.chain(&map.zones()[map.location_of(zone.id())?.zones()]);
    let found = near.find(|zone| level.footprint(zone).is_some_and(|footprint| footprint.contains(point)));
    found.or_else(|| level.zone_at(point)).map(|zone| zone.id())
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

fn describe_changes(map: &Map, changes: &[(ObjectId, Change)]) -> String {
    let any = |numbers: fn(&Change) -> [Option<f64>; 3]| changes.iter().any(|(_, change)| numbers(change) != [None; 3]);
    let verb = match (any(|it| it.pos), any(|it| it.rotate), any(|it| it.scale)) {
        (_, true, false) => "Rotate",
        (_, false, true) => "Scale",
        (true, false, false) => "Move",
        _ => "Edit",
    };
    format!("{verb} {}", describe_objects(map, changes.iter().map(|(id, _)| *id)))
}

fn describe_objects(map: &Map, mut ids: impl ExactSizeIterator<Item = ObjectId>) -> String {
    let count = ids.len();
    let only = ids.next().filter(|_| count == 1).and_then(|id| map.object(id));
    only.map_or_else(|| counted(count, "object"), |object| object.type_name().to_string())
}
