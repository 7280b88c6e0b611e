//! Edits as plain data. Everything that can fail fails in [`Command::plan`], before the map is touched.

use std::sync::Arc;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::splice::Splice;
use engine_map::{Change, Declaration, EditError, Map, Name, Object, ObjectId, Zone, ZoneId};

use super::arrange::{arrange, idle_transforms, rehome};
use super::batch::plan_batch;
use super::copies::{self, PlacedCopy};
use super::land::{Care, Progress};
use super::refusal::existing_zone;
use super::scatter::Scatter;
use super::stamps::restamp;
use super::{Displaced, Fragment, LandEdit, Landing, Motion, Offer, Outcome, Survey, Swap, TypeEdit, ZoneEdit, label};
use crate::wording::counted;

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
    /// Lists objects in the zones that they stand in.
    Rehome(Vec<ObjectId>),
    /// Has a type declared in time wherever it is used.
    Declare(Name),
    /// By their places among a zone's declarations.
    Undeclare(ZoneId, Vec<usize>),
    /// Splices the text of a zone, or that above the first, and keeps no rule.
    Text(Option<ZoneId>, Vec<Splice>),
    Types(TypeEdit),
    Zones(ZoneEdit),
    Land(LandEdit),
    Scatter(Box<Scatter>),
    /// Several, one after another, as one step with this label.
    Batch(String, Vec<Self>),
}

/// A command that is sure to apply.
pub struct Planned {
    /// For the Edit menu, such as "Move 3 objects".
    pub label: String,
    pub swap: Swap,
    pub new_zone: Option<ZoneId>,
    pub displaced: Vec<Displaced>,
    pub added: Vec<ObjectId>,
    /// Each newest copy after the object that it follows, for a repeat to carry on from.
    pub pairs: Vec<(ObjectId, ObjectId)>,
    pub warnings: Vec<String>,
    pub offers: Vec<Offer>,
}

impl Command {
    pub fn plan(&self, level: &Level) -> Result<Planned, EditError> {
        self.plan_further(level, (&mut None, Care::Exact))
    }

    /// The same, but a stroke that only carries on from `progress`, made on this same level, does not start again.
    pub fn plan_further(&self, level: &Level, progress: (&mut Option<Progress>, Care)) -> Result<Planned, EditError> {
        let (map, survey, mut draft) = (&level.map, Survey::new(level), level.draft());
        let (mut project, mut added, mut pairs, mut warnings) = (None, Vec::new(), Vec::new(), Vec::new());
        let mut outcome = Outcome::default();
        let is_final = progress.1 == Care::Exact;
        let mut keep = |planned: Outcome| {
            outcome = planned;
            outcome.label.clone()
        };
        let named = |targets: &[ObjectId]| label::objects(map, targets.iter().copied());
        let label = match self {
            Self::Add(new) => {
                new.model.iter().for_each(|model| draft.offer_model(model.clone()));
                added = draft.add(new.zone, &[(new.type_name.clone(), new.values.clone())])?;
                format!("Place {}", level.project.current_name(&new.type_name))
            }
            Self::Set(changes) => {
                draft.change(changes.iter().cloned())?;
                label::changes(map, changes)
            }
            Self::Arrange(targets, motion) => {
                let mut objects = existing(map, targets)?;
                // A terrain moves with its objects, and turns or scales alone. The rest is not for it.
                let is_alone = objects.len() == 1 && matches!(motion, Motion::Turn { .. } | Motion::Scale { .. });
                objects.retain(|object| {
                    !object.is_terrain() || is_alone || matches!(motion, Motion::Move { .. } | Motion::Nudge(_))
                });
                arrange(&mut draft, &survey, &objects, motion)?;
                label::motion(motion, &named(targets))
            }
            Self::Duplicate(targets, motion) => {
                let objects = without_terrains(existing(map, targets)?, "duplicated")?;
                let transforms = motion.transforms(&survey, &objects)?;
                let copies: Vec<_> =
                    objects.iter().zip(transforms).map(|(it, to)| PlacedCopy::of(&survey, *it, to)).collect();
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
                let zone: &Zone = existing_zone(map, *zone)?;
                let fragment = &fragment.with_current_names(&level.project)?;
                let placed = fragment.objects().into_iter().zip(fragment.layout(&survey, zone, *landing)?);
                let copy = |(source, transform)| PlacedCopy {
                    source,
                    model: fragment.model_of(level, &source),
                    zone,
                    transform,
                };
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
            Self::Rehome(targets) => {
                rehome(&mut draft, &survey, &existing(map, targets)?)?;
                format!("Move {} to another zone", named(targets))
            }
            Self::Declare(name) => {
                draft.ensure_declared(name.clone());
                format!("Declare {name}")
            }
            Self::Undeclare(zone, places) => {
                draft.remove_declarations(*zone, places)?;
                format!("Remove {}", counted(places.len(), "declaration"))
            }
            Self::Text(zone, splices) => {
                draft.splice_text(*zone, splices)?;
                "Edit the text".to_owned()
            }
            Self::Types(edit) => {
                project = edit.plan(&mut draft, level)?;
                edit.label()
            }
            Self::Zones(edit) => keep(edit.plan(&mut draft, &survey)?),
            Self::Land(edit) => keep(edit.plan(&mut draft, level, progress)?),
            Self::Scatter(scatter) => keep(scatter.plan(&mut draft, level)?),
            Self::Batch(label, commands) => return plan_batch(label, commands, level),
        };
        warnings.extend(survey.warning());
        if matches!(self, Self::Set(_) | Self::Arrange(..)) {
            warnings.extend(idle_transforms(map, draft.map()));
        }
        if is_final {
            restamp(&mut draft, level, &outcome.images)?;
        }
        let displaced = Displaced::find(&draft, map);
        let (patch, more_warnings) = draft.finish()?;
        warnings.extend(outcome.warnings.into_iter().chain(more_warnings));
        Ok(Planned {
            label,
            swap: Swap::new(level, patch, project, outcome.images),
            new_zone: outcome.new_zone,
            offers: outcome.offers,
            displaced,
            added,
            pairs,
            warnings,
        })
    }

    /// Whether it names places in the text, which any other edit may move.
    pub fn counts_on_text(&self) -> bool {
        match self {
            Self::Batch(_, commands) => commands.iter().any(Self::counts_on_text),
            _ => matches!(self, Self::Text(..) | Self::Undeclare(..)),
        }
    }

    /// The objects whose own text it would change, which a lock forbids.
    pub fn targets(&self) -> Vec<ObjectId> {
        match self {
            Self::Set(changes) => changes.iter().map(|(id, _)| *id).collect(),
            Self::Arrange(targets, _) | Self::Replace { targets, .. } | Self::Remove(targets) => targets.clone(),
            Self::Batch(_, commands) => commands.iter().flat_map(Self::targets).collect(),
            _ => Vec::new(),
        }
    }
}

fn existing<'a>(map: &'a Map, targets: &[ObjectId]) -> Result<Vec<Object<'a>>, EditError> {
    let mut targets = targets.to_vec();
    targets.sort_unstable();
    targets.dedup();
    let objects = map.objects(targets.iter().copied());
    if objects.len() < targets.len() { Err(EditError::new("the object is no longer in the map")) } else { Ok(objects) }
}

/// A terrain among other objects is passed over. Alone, it gets a refusal.
fn without_terrains<'a>(mut objects: Vec<Object<'a>>, done: &str) -> Result<Vec<Object<'a>>, EditError> {
    objects.retain(|object| !object.is_terrain());
    if objects.is_empty() { Err(EditError::new(format!("a terrain cannot be {done}"))) } else { Ok(objects) }
}
