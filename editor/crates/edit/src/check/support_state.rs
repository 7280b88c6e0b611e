//! What the checker remembers of the objects that are off the ground: which of them something holds up.
//!
//! A page's check reports each one. Its problem only counts once it has been judged here, which looks at its
//! surroundings, and is done again when something there changes.

use engine_assets::LoadMode;
use engine_base::space::Bounds;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Map, Object, ObjectId, changed_pages};
use foldhash::{HashMap, HashSet};

use super::problem::{Anchor, Problem};
use crate::commands::support::{Bodies, judge};

pub const FLOATING: &str = "floating";
pub const BURIED: &str = "buried";

/// After a change to more objects than this, judging all again is quicker than finding those that it concerns.
const MOST_TRACED: usize = 256;

struct Judged {
    is_reported: bool,
    is_supported: bool,
    examined: Bounds,
}

#[derive(Default)]
pub struct SupportState {
    last: Option<Map>,
    /// A verdict that is due stays until there is a new one, so that a problem does not flicker.
    judged: HashMap<ObjectId, Judged>,
    due: HashSet<ObjectId>,
}

/// The object of a problem that has to be judged.
fn subject_of(problem: &Problem) -> Option<ObjectId> {
    let Anchor::Object(id, _) = problem.anchor else { return None };
    (problem.code == FLOATING || problem.code == BURIED).then_some(id)
}

impl SupportState {
    pub fn is_done(&self) -> bool {
        self.due.is_empty()
    }

    /// Whether a problem that a page's check has found counts.
    pub fn counts(&self, problem: &Problem) -> bool {
        subject_of(problem).is_none_or(|id| self.judged.get(&id).is_some_and(|judged| judged.is_reported))
    }

    /// Has the objects of some new problems judged.
    pub fn note(&mut self, problems: &[Problem]) {
        self.due.extend(problems.iter().filter_map(subject_of).filter(|id| !self.judged.contains_key(id)));
    }

    /// Has the objects near the level's changes judged again, or with `is_all_stale` every one.
    pub fn invalidate(&mut self, level: &Level, is_all_stale: bool) {
        let before = self.last.replace(level.map.clone());
        let Some(before) = before.filter(|_| !self.judged.is_empty()) else { return };
        let changed = if is_all_stale { None } else { changed_areas(level, before) };
        let is_stale = |judged: &Judged| {
            changed.as_ref().is_none_or(|areas| areas.iter().any(|area| area.meets(&judged.examined)))
        };
        if changed.as_ref().is_none_or(|areas| !areas.is_empty()) {
            self.due.extend(self.judged.iter().filter(|(_, judged)| is_stale(judged)).map(|(id, _)| *id));
        }
    }

    /// Judges objects until none is due or `is_late`, and says whether any problem may have changed.
    pub fn check(&mut self, level: &Level, load_mode: LoadMode, is_late: impl Fn() -> bool) -> bool {
        if self.due.is_empty() {
            return false;
        }
        let bodies = Bodies::new(level, load_mode);
        let objects = level.map.objects(self.due.iter().copied());
        let existing: HashSet<_> = objects.iter().map(Object::id).collect();
        for gone in self.due.extract_if(|id| !existing.contains(id)) {
            self.judged.remove(&gone);
        }
        for object in objects {
            if self.due.contains(&object.id()) {
                self.judge(&bodies, object);
                if is_late() {
                    break;
                }
            }
        }
        true
    }

    fn judge<'a>(&mut self, bodies: &Bodies<'a>, object: Object<'a>) {
        let is_buried = |object: &Object<'a>| match bodies.clearance(object) {
            Some(clearance) => clearance < -bodies.tolerance(),
            None => !bodies.hangs_over_a_hole(*object),
        };
        if is_buried(&object) {
            let (is_in_a_cave, examined) = bodies.is_in_a_cave(object);
            let is_reported = !is_in_a_cave && bodies.survey.level.map.descendants_of(&object).iter().all(is_buried);
            self.due.remove(&object.id());
            self.judged.insert(object.id(), Judged { is_reported, is_supported: true, examined });
            return;
        }
        let known = |id: ObjectId| {
            self.judged
                .get(&id)
                .filter(|judged| judged.is_supported && !self.due.contains(&id))
                .map(|judged| judged.examined)
        };
        let verdict = judge(bodies, object, known);
        for (id, is_at_bottom) in verdict.units {
            // Whatever is still loading may hold it up, and has it judged again when it arrives.
            let is_reported = is_at_bottom && !bodies.is_waiting();
            self.due.remove(&id);
            self.judged
                .insert(id, Judged { is_reported, is_supported: verdict.is_supported, examined: verdict.examined });
        }
    }
}

/// The boxes around the objects that differ from an earlier state of the map, as they were and as they are. `None` if
/// there are too many.
fn changed_areas(level: &Level, before: Map) -> Option<Vec<Bounds>> {
    let pages = changed_pages(before.zones(), level.map.zones());
    if pages.iter().map(Vec::len).sum::<usize>() > MOST_TRACED {
        return None;
    }
    let ids = || pages.iter().flatten().flat_map(|page| page.ids.iter().copied());
    let mut earlier = level.clone();
    earlier.map = before.clone();
    let mut areas = Vec::new();
    for (state, other) in [(&earlier, level), (level, &earlier)] {
        let others: HashMap<_, _> = other.map.objects(ids()).into_iter().map(|object| (object.id(), object)).collect();
        let bodies = Bodies::new(state, LoadMode::Background);
        for object in state.map.objects(ids()) {
            let is_same = |other: &Object<'_>| other.text() == object.text() && other.zone().id() == object.zone().id();
            if !others.get(&object.id()).is_some_and(is_same) {
                areas.push(bodies.bounds_of(object));
            }
        }
    }
    if areas.len() > MOST_TRACED { None } else { Some(areas) }
}
