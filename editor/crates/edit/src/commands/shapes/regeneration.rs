//! Runs the steps that bring what shapes generate up to date, where an edit can have changed it or everywhere.

use std::collections::{BTreeMap, BTreeSet};

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{EditError, Map, Object, Uid, ZoneId};
use foldhash::HashSet;
use glam::Vec3Swizzles;

use super::advice;
use super::changes::{changed_objects, changed_shapes, has_changed_throughout};
use super::clearing::Clearing;
use super::dirty::Dirty;
use super::git_files::Files;
use super::objects::Placing;
use super::site::require_known;
use super::stack::Stack;
use super::zone_laying::Laying;
use crate::commands::edit::{Intention, Outcome, Planner, Precision};

/// How a level is to be brought up to date.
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

/// A regeneration whose region has been found.
pub(super) struct Run<'a> {
    regeneration: Regeneration<'a>,
    old: Option<&'a Stack>,
    pub(super) stack: Stack,
    /// The shapes that have come, gone or changed.
    pub(super) changed: BTreeSet<Uid>,
    dirty: Dirty,
    precision: Precision,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        regeneration: Regeneration<'a>,
        level: &Level,
        old: Option<&'a Stack>,
        precision: Precision,
        is_afresh: bool,
    ) -> Self {
        let mut stack = Stack::of(level);
        let changed = old.map(|old| changed_shapes(old, &stack)).unwrap_or_default();
        let dirty = match old.filter(|old| !is_afresh && !has_changed_throughout(old, &stack)) {
            // A shape with a new fault is about to be refused, and may be too large to look at.
            Some(old) if advice::refuse_new_faults(old, &stack, &changed).is_ok() => {
                Dirty::between(old, &stack, &changed, precision)
            }
            Some(_) | None => {
                if !regeneration.is_lifting {
                    stack = Stack::afresh(level);
                }
                Dirty { shapes: changed.clone(), ..Dirty::everywhere(&stack) }
            }
        };
        Self { regeneration, old, stack, changed, dirty, precision }
    }

    pub(super) fn carry_out(&mut self, level: &mut Level, outcome: &mut Outcome) -> Result<Report, EditError> {
        let Regeneration { since, is_lifting, files, like } = self.regeneration;
        let stack = &self.stack;
        let precision = self.precision;
        let counts = &|_| !is_lifting;
        let mut report = Report::default();

        let laying = Laying { stack, dirty: &self.dirty, counts, before: since, files, is_lifting };
        report.grounds.extend(step(level, precision, outcome, |planner| laying.plan(planner))?);

        let mut placed_by_hand = HashSet::default();
        if let Some(before) = since
            && !stack.entries.is_empty()
        {
            self.dirty.add_objects(before, level);
            if outcome.intention == Intention::ByHand && self.changed.is_empty() {
                let place = |object: &Object<'_>| object.world_transform().pos.xz();
                let [_, news] = changed_objects(&before.map, &stack.level.map);
                let is_placed =
                    |new: &&Object<'_>| before.map.object(new.id()).is_none_or(|old| place(&old) != place(new));
                placed_by_hand.extend(news.iter().filter(is_placed).map(Object::id));
            }
        }
        let uncleared = level.clone();
        let clearing = Clearing { stack, counts };
        let cleared =
            step(level, precision, outcome, |planner| clearing.plan(planner, &self.dirty.objects, &placed_by_hand))?;
        report.cleared.extend(level.map.objects(cleared).iter().map(|object| object.zone().id()));
        self.dirty.add_objects(&uncleared, level);

        let placing = Placing { stack, old: self.old, is_lifting, like };
        report.objects = step(level, precision, outcome, |planner| placing.plan(planner, &mut self.dirty))?;
        require_known(&stack.sites)?;
        Ok(report)
    }
}

/// Plans one step on a level, and applies it.
pub(super) fn step<T>(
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
