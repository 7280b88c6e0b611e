//! Runs the steps that bring what shapes generate up to date, after an edit or afresh.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use engine_base::path_spelling::folded_path;
use engine_base::progress::check_cancelled;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{EditError, Map, Object, PageChanges, Uid, Zone, ZoneId};
use foldhash::HashSet;
use glam::Vec3Swizzles;

use super::clearing::Clearing;
use super::dirt::{Dirt, changed_objects, changed_shapes, has_changed_throughout};
use super::edits::keep_shapes_of_removed_zones;
use super::ground::{Files, Laying};
use super::objects::Placing;
use super::site::require_known;
use super::stack::Stack;
use super::{advice, overrides};
use crate::commands::edit::{Intention, Outcome, Planner, Precision};
use crate::commands::swap::Swap;
use crate::commands::warning::Warning;

/// One bringing up to date.
#[derive(Clone, Copy, Default)]
pub struct Regeneration<'a> {
    /// A state of the level that was up to date. Only what can differ from that is worked out, or with none, everything.
    pub since: Option<&'a Level>,
    /// Whether to take away all that the shapes generate, and leave only what is beneath them.
    pub is_lifting: bool,
    /// What becomes of each image's file, if Git decides that.
    pub files: Option<Files<'a>>,
    /// A map whose order the generated objects are to have, if they are all new.
    pub like: Option<&'a Map>,
}

/// What was out of date.
#[derive(Default)]
pub struct Report {
    /// How many objects of each shape were added, changed or removed.
    pub objects: BTreeMap<Uid, usize>,
    /// The zones whose finished images changed, each with a shape that lies there.
    pub grounds: BTreeSet<(ZoneId, Option<Uid>)>,
    /// The zones in which plain objects were cleared or given back.
    pub cleared: BTreeSet<ZoneId>,
}

impl Report {
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty() && self.grounds.is_empty() && self.cleared.is_empty()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the shapes nearby could not follow this edit, and may be out of date: {0}")]
struct NotFollowed(EditError);

/// Whether a map has shapes, or anything that one has left in its ground. This looks at no object.
pub fn has_shapes(map: &Map) -> bool {
    map.zones().iter().any(|zone| zone_has_shapes(zone))
}

/// [`has_shapes`] for one zone.
pub fn zone_has_shapes(zone: &Zone) -> bool {
    zone.has_shape_types() || zone.terrain().is_some_and(|terrain| terrain.has_underlay())
}

/// The plain paths of the images that a level's shapes read or write.
pub fn images_under_shapes(level: &Level) -> BTreeSet<String> {
    let stack = Stack::of(level);
    let shapes: Vec<_> = (0..stack.entries.len()).filter(|index| !stack.entries[*index].is_sea()).collect();
    let zones = stack.sites.iter().flat_map(|site| &site.zones).filter_map(|own| {
        let terrain = own.placed.zone.terrain()?;
        (terrain.has_underlay() || shapes.iter().any(|index| stack.may_reach(*index, own.placed.footprint)))
            .then_some(terrain)
    });
    zones.flat_map(|terrain| terrain.images()).map(folded_path).collect()
}

/// Finishes a plan, and has the shapes follow it.
pub(in crate::commands) fn finish(planner: Planner<'_>) -> Result<(Swap, Outcome), EditError> {
    let (before, precision) = (planner.level, planner.precision);
    let (swap, mut outcome) = planner.finish()?;
    Ok((follow(before, swap, &mut outcome, precision)?, outcome))
}

/// A swap that was drafted without a planner, with all that follows from it for the level's shapes.
pub fn followed(level: &Level, swap: Swap) -> Result<Swap, EditError> {
    follow(level, swap, &mut Outcome::default(), Precision::Exact)
}

fn follow(before: &Level, swap: Swap, outcome: &mut Outcome, precision: Precision) -> Result<Swap, EditError> {
    let is_remake = outcome.intention == Intention::Remake;
    let may_concern_shapes =
        || has_shapes(&before.map) || swap.zones().iter().any(|zone| may_concern_shapes(zone, before));
    if !is_remake && (outcome.intention == Intention::Finished || swap.is_empty() || !may_concern_shapes()) {
        return Ok(swap);
    }
    let mut level = before.clone();
    swap.clone().apply(&mut level);
    step(&mut level, precision, outcome, |planner| {
        planner.follows_prefabs = true;
        keep_shapes_of_removed_zones(planner, before)
    })?;
    if outcome.intention == Intention::ByHand {
        step(&mut level, precision, outcome, |planner| {
            planner.follows_prefabs = true;
            overrides::record(&mut planner.draft, before, planner.level)
        })?;
    }

    let old = Stack::of(before);
    let mut run = Run::new(
        Regeneration { since: Some(before), ..Regeneration::default() },
        &level,
        Some(&old),
        precision,
        is_remake,
    );
    advice::refuse_new_faults(&old, &run.stack, &run.changed)?;
    let is_optional = !is_remake && run.changed.is_empty() && level.images.is_same(&before.images);
    let mut finished = level.clone();
    match run.carry_out(&mut finished, outcome) {
        Ok(_) => level = finished,
        // Ground that cannot be read must not stop the placing of a lamp.
        Err(error) if is_optional && check_cancelled().is_ok() => {
            outcome.warnings.push(Warning::new(NotFollowed(error)))
        }
        Err(error) => return Err(error),
    }
    if precision == Precision::Exact {
        advice::give(&old, &run.stack, &level, &run.changed, outcome);
    }
    Ok(Swap::between(before, &level))
}

/// Whether the new state of a zone has a shape, or a generated object that it did not have.
fn may_concern_shapes(zone: &Arc<Zone>, before: &Level) -> bool {
    let old_pages = before.map.pages_of(Some(zone.id()));
    let mut new_pages = PageChanges::between(old_pages, zone.pages()).added.into_iter().map(|page| &zone.pages()[page]);
    zone.has_shape_types() || new_pages.any(|page| page.content.rows.iter().any(|row| row.is_tagged))
}

/// Plans one step on a level, and applies it.
fn step<T>(
    level: &mut Level,
    precision: Precision,
    outcome: &mut Outcome,
    plan: impl FnOnce(&mut Planner<'_>) -> Result<T, EditError>,
) -> Result<T, EditError> {
    let mut planner = Planner::new(level, precision);
    let result = plan(&mut planner)?;
    let has_changed = !std::ptr::eq(planner.draft.map().zones(), level.map.zones()) || !planner.images.is_empty();
    let own = if has_changed {
        let (mut swap, own) = planner.finish()?;
        swap.apply(level);
        own
    } else {
        planner.outcome
    };
    outcome.warnings.extend(own.warnings);
    outcome.remedies.extend(own.remedies);
    Ok(result)
}

impl Regeneration<'_> {
    /// Brings a level up to date. After an error it is as it was.
    pub fn run(self, level: &mut Level) -> Result<Report, EditError> {
        let old = self.since.map(Stack::of);
        let mut finished = level.clone();
        let mut outcome = Outcome { intention: Intention::InBulk, ..Outcome::default() };
        let report =
            Run::new(self, level, old.as_ref(), Precision::Exact, false).carry_out(&mut finished, &mut outcome)?;
        *level = finished;
        Ok(report)
    }
}

struct Run<'a> {
    regeneration: Regeneration<'a>,
    old: Option<&'a Stack>,
    stack: Stack,
    changed: BTreeSet<Uid>,
    dirt: Dirt,
    precision: Precision,
}

impl<'a> Run<'a> {
    fn new(
        regeneration: Regeneration<'a>,
        level: &Level,
        old: Option<&'a Stack>,
        precision: Precision,
        is_afresh: bool,
    ) -> Self {
        let mut stack = Stack::of(level);
        let changed = old.map(|old| changed_shapes(old, &stack)).unwrap_or_default();
        let dirt = match old.filter(|old| !is_afresh && !has_changed_throughout(old, &stack)) {
            // A shape with a new fault is about to be refused, and may be too large to look at.
            Some(old) if advice::refuse_new_faults(old, &stack, &changed).is_ok() => {
                Dirt::between(old, &stack, &changed, precision)
            }
            Some(_) | None => {
                stack = if regeneration.is_lifting { stack } else { Stack::afresh(level) };
                Dirt { shapes: changed.clone(), ..Dirt::everywhere(&stack) }
            }
        };
        Self { regeneration, old, stack, changed, dirt, precision }
    }

    fn carry_out(&mut self, level: &mut Level, outcome: &mut Outcome) -> Result<Report, EditError> {
        let Regeneration { since, is_lifting, files, like } = self.regeneration;
        let (stack, precision) = (&self.stack, self.precision);
        let counts = &|_| !is_lifting;
        let mut report = Report::default();

        let laying = Laying { stack, dirt: &self.dirt, counts, before: since, files, is_lifting };
        report.grounds.extend(step(level, precision, outcome, |planner| laying.plan(planner))?);

        let mut placed_by_hand = HashSet::default();
        if let Some(before) = since.filter(|_| !stack.entries.is_empty()) {
            self.dirt.add_objects(before, level);
            if outcome.intention == Intention::ByHand && self.changed.is_empty() {
                let place = |object: &Object<'_>| object.world_transform().pos.xz();
                let news = changed_objects([&before.map, &stack.level.map]).into_iter().filter(|(side, _)| *side == 1);
                let is_placed =
                    |new: &Object<'_>| before.map.object(new.id()).is_none_or(|old| place(&old) != place(new));
                placed_by_hand.extend(news.filter(|(_, new)| is_placed(new)).map(|(_, new)| new.id()));
            }
        }
        let uncleared = level.clone();
        let clearing = Clearing { stack, counts };
        let cleared =
            step(level, precision, outcome, |planner| clearing.plan(planner, &self.dirt.objects, &placed_by_hand))?;
        report.cleared.extend(level.map.objects(cleared).iter().map(|object| object.zone().id()));
        self.dirt.add_objects(&uncleared, level);

        let placing = Placing { stack, old: self.old, is_lifting, like };
        report.objects = step(level, precision, outcome, |planner| placing.plan(planner, &mut self.dirt))?;
        require_known(&stack.sites)?;
        Ok(report)
    }
}
