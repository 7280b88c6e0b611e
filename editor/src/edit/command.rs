//! Edits as plain data. Everything that can fail fails in [`Command::plan`], before the map is touched.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use engine_core::Level;
use engine_core::map::{
    Change, Declaration, Draft, EditError, Locator, Map, Name, Object, ObjectId, Patch, Zone, ZoneId,
};
use glam::Vec3Swizzles;

use super::copies::{self, Copy};
use super::{Fragment, Landing, Motion, Survey, TypeEdit, label};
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
    /// A drag, or the like: each object joins the zone that it ends over.
    Arrange(Vec<ObjectId>, Motion),
    /// The same, done to copies.
    Duplicate(Vec<ObjectId>, Motion),
    /// Carries on from originals and their copies, to lay a row.
    Repeat {
        pairs: Vec<(ObjectId, ObjectId)>,
        count: usize,
    },
    /// With no landing, the objects go where they were in the world.
    Paste {
        fragment: Arc<Fragment>,
        zone: ZoneId,
        landing: Option<Landing>,
    },
    /// Gives objects another type. The model is for a location that lacks one.
    Replace {
        targets: Vec<ObjectId>,
        type_name: Name,
        model: Option<Declaration>,
    },
    Reorder {
        targets: Vec<ObjectId>,
        after: ObjectId,
    },
    Remove(Vec<ObjectId>),
    Types(TypeEdit),
}

/// A command that is sure to apply.
pub struct Planned {
    /// For the Edit menu, such as "Move 3 objects".
    pub label: String,
    pub patch: Patch,
    /// The new bytes of `project.toml`, if they change.
    pub project: Option<Vec<u8>>,
    pub added: Vec<ObjectId>,
    /// Each newest copy after the object that it follows, for a repeat to carry on from.
    pub pairs: Vec<(ObjectId, ObjectId)>,
    pub warnings: Vec<String>,
}

impl Command {
    pub fn plan(&self, level: &Level) -> Result<Planned, EditError> {
        let (map, survey, mut draft) = (&level.map, Survey::new(level), level.draft());
        let (mut project, mut added, mut pairs, mut warnings) = (None, Vec::new(), Vec::new(), Vec::new());
        let named = |targets: &[ObjectId]| label::objects(map, targets.iter().copied());
        let label = match self {
            Self::Add(new) => {
                new.model.iter().for_each(|model| draft.offer_model(model.clone()));
                added = draft.add(new.zone, &[(new.type_name.clone(), new.values.clone())])?;
                format!("Place {}", new.type_name)
            }
            Self::Set(changes) => {
                draft.change(changes.iter().cloned())?;
                label::changes(map, changes)
            }
            Self::Arrange(targets, motion) => {
                let mut objects = existing(map, targets)?;
                // A terrain moves with its objects, and turns or scales alone. The rest is not for it.
                let is_alone = objects.len() == 1 && matches!(motion, Motion::Turn { .. } | Motion::Scale { .. });
                objects.retain(|object| !object.is_terrain() || is_alone || matches!(motion, Motion::Move { .. }));
                arrange(&mut draft, &survey, &objects, motion)?;
                label::motion(motion, &named(targets))
            }
            Self::Duplicate(targets, motion) => {
                let objects = without_terrains(existing(map, targets)?, "duplicated")?;
                let transforms = motion.transforms(&survey, &objects);
                let copies: Vec<_> =
                    objects.iter().zip(transforms).map(|(it, to)| Copy::of(&survey, *it, to)).collect();
                added = copies::add(&mut draft, &survey, &copies)?;
                pairs = objects.iter().map(Object::id).zip(added.iter().copied()).collect();
                format!("Duplicate {}", named(targets))
            }
            Self::Repeat { pairs: last, count } => {
                added = copies::add(&mut draft, &survey, &copies::row(&survey, last, *count)?)?;
                let row: Vec<_> = last.iter().map(|(_, copy)| *copy).chain(added.iter().copied()).collect();
                let ends = &row[row.len().saturating_sub(2 * last.len())..];
                pairs = ends.iter().copied().zip(ends[last.len()..].iter().copied()).collect();
                format!("Repeat {}", named(&row[..last.len()]))
            }
            Self::Paste { fragment, zone, landing } => {
                let zone: &Zone = map.zone(*zone).ok_or_else(|| EditError::new("the zone is no longer in the map"))?;
                let placed = fragment.objects().into_iter().zip(fragment.layout(&survey, zone, *landing));
                let copy = |(source, transform)| Copy { source, model: fragment.model_of(&source), zone, transform };
                added = copies::add(&mut draft, &survey, &placed.map(copy).collect::<Vec<_>>())?;
                warnings
                    .extend(fragment.left_out.first().map(|reason| format!("some text was left out, from {reason}")));
                format!("Paste {}", counted(added.len(), "object"))
            }
            Self::Replace { targets, type_name, model } => {
                let objects = without_terrains(existing(map, targets)?, "replaced")?;
                model.iter().for_each(|model| draft.offer_model(model.clone()));
                draft.replace_type(&objects.iter().map(Object::id).collect::<Vec<_>>(), type_name)?;
                format!("Replace {} with {type_name}", named(targets))
            }
            Self::Reorder { targets, after } => {
                draft.reorder(targets, *after)?;
                format!("Reorder {}", named(targets))
            }
            Self::Remove(targets) => {
                draft.remove(targets)?;
                format!("Delete {}", named(targets))
            }
            Self::Types(edit) => {
                project = edit.plan(&mut draft, level)?;
                edit.label()
            }
        };
        let (patch, more_warnings) = draft.finish()?;
        warnings.extend(more_warnings);
        Ok(Planned { label, patch, project, added, pairs, warnings })
    }

    /// The objects whose own text it would change, which a lock forbids.
    pub fn targets(&self) -> Vec<ObjectId> {
        match self {
            Self::Set(changes) => changes.iter().map(|(id, _)| *id).collect(),
            Self::Arrange(targets, _) | Self::Replace { targets, .. } | Self::Remove(targets) => targets.clone(),
            _ => Vec::new(),
        }
    }
}

fn existing<'a>(map: &'a Map, targets: &[ObjectId]) -> Result<Vec<Object<'a>>, EditError> {
    let targets: HashSet<_> = targets.iter().copied().collect();
    let objects = map.objects(targets.iter().copied());
    if objects.len() < targets.len() { Err(EditError::new("the object is no longer in the map")) } else { Ok(objects) }
}

/// A terrain among other objects is passed over. Alone, it gets a refusal.
fn without_terrains<'a>(mut objects: Vec<Object<'a>>, done: &str) -> Result<Vec<Object<'a>>, EditError> {
    objects.retain(|object| !object.is_terrain());
    if objects.is_empty() { Err(EditError::new(format!("a terrain cannot be {done}"))) } else { Ok(objects) }
}

fn arrange<'a>(
    draft: &mut Draft<'_>,
    survey: &Survey<'a>,
    objects: &[Object<'a>],
    motion: &Motion,
) -> Result<(), EditError> {
    let moved: Vec<_> = objects.iter().zip(motion.transforms(survey, objects)).collect();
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
    arrivals.iter().try_for_each(|(zone, ids)| draft.move_to_zone(ids, *zone))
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
