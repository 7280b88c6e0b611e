//! What the checker remembers of the objects that have relations. Their problems do not keep to one page or zone, so each
//! is checked again when it changes, or anything that it is related to.

use std::collections::{BTreeMap, BTreeSet};

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Map, Object, ObjectChange, ObjectId, Zone, ZoneId};

use super::findings::Findings;
use super::problem::Problem;
use super::scopes::Related;
use crate::commands::prefab_links::Templates;

#[derive(Default)]
pub struct RelatedState {
    /// The map as of the last call, and the templates that it was checked against.
    last: Option<(Map, Templates)>,
    /// The zones whose objects have yet to be looked at for the first time.
    unseen_zones: Vec<ZoneId>,
    /// That of the level's assets. Whether an object can be switched on depends on its model's lights.
    asset_generation: u64,
    due: BTreeSet<ObjectId>,
    problems: BTreeMap<ObjectId, Vec<Problem>>,
}

impl RelatedState {
    pub fn is_done(&self) -> bool {
        self.due.is_empty() && self.unseen_zones.is_empty()
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.problems.values().flatten()
    }

    /// Notes which objects the level's changes concern.
    pub fn invalidate(&mut self, level: &Level) {
        let map = &level.map;
        let Some((before, mut templates)) = self.last.take() else {
            self.asset_generation = level.assets.generation();
            self.unseen_zones = map.zones().iter().rev().map(|zone| zone.id()).collect();
            self.last = Some((map.clone(), Templates::of(level)));
            return;
        };
        for ObjectChange { before: old, after: new } in map.related_changes_since(&before) {
            let [old_kind, new_kind] = [old, new].map(|object| object.map(|own| (own.type_name(), own.relation())));
            let has_other_actions = old_kind != new_kind;
            for (state, object) in [(&before, old), (map, new)] {
                let Some(object) = object else { continue };
                self.due.insert(object.id());
                let groups = state.ancestors(&object);
                self.due.extend(groups.iter().map(Object::id));
                // Which actions a wire may end in depends on its target's type, or on the members of a group.
                if has_other_actions {
                    for uid in groups.iter().chain([&object]).filter_map(|own| own.uid()) {
                        self.due.extend(map.relations().referrers.get(uid));
                    }
                }
            }
            if old.and_then(|old| old.relation()) != new.and_then(|new| new.relation()) {
                let relations = map.relations();
                for uid in old.iter().chain(&new).filter_map(|object| object.uid()) {
                    self.due.extend(
                        relations
                            .holders
                            .get(uid)
                            .chain(relations.members.get(uid))
                            .chain(relations.referrers.get(uid)),
                    );
                }
            }
        }
        let generation = level.assets.generation();
        let has_other_models = generation != self.asset_generation;
        self.asset_generation = generation;
        if has_other_models || !templates.are_of(level) {
            let referrers = &map.relations().referrers;
            self.due.extend(referrers.keys().flat_map(|uid| referrers.get(uid)));
        }
        if !templates.are_of(level) {
            templates = Templates::of(level);
            let instances = &map.relations().instances;
            self.due.extend(instances.keys().flat_map(|name| instances.get(name)).chain(self.problems.keys().copied()));
        }
        self.last = Some((map.clone(), templates));
    }

    /// Checks objects until none is due or `is_late`, and says whether any problem may have changed.
    pub fn check<'a>(
        &mut self,
        level: &Level,
        mut run: impl FnMut(&Related<'_>) -> Findings<'a>,
        is_late: impl Fn() -> bool,
    ) -> bool {
        const OBJECTS_AT_ONCE: usize = 256;
        let Some((_, templates)) = &self.last else { return false };
        let mut has_changed = false;
        loop {
            let objects = match self.unseen_zones.pop() {
                Some(zone) => level.map.zone(zone).map(|zone| related_in(zone)).unwrap_or_default(),
                None if self.due.is_empty() => return has_changed,
                None => {
                    let ids: Vec<_> = std::iter::from_fn(|| self.due.pop_first()).take(OBJECTS_AT_ONCE).collect();
                    for id in &ids {
                        has_changed |= self.problems.remove(id).is_some();
                    }
                    level.map.objects(ids)
                }
            };
            for (done, &object) in objects.iter().enumerate() {
                let Some(relation) = object.relation() else { continue };
                let problems = run(&Related { object, relation, templates }).problems;
                if !problems.is_empty() {
                    self.problems.insert(object.id(), problems);
                    has_changed = true;
                }
                // Only an instance takes long enough to make the clock worth reading.
                if (relation.prefab.is_some() || done % OBJECTS_AT_ONCE == OBJECTS_AT_ONCE - 1) && is_late() {
                    self.due.extend(objects[done + 1..].iter().map(Object::id));
                    return has_changed;
                }
            }
        }
    }
}

fn related_in(zone: &Zone) -> Vec<Object<'_>> {
    let pages = (0..zone.pages().len()).filter(|page| !zone.pages()[*page].relations().is_empty());
    pages.flat_map(|page| zone.objects_of_page(page)).collect()
}
