//! Which group a pick takes. A click selects the outermost group, but within the **open group** it selects a member.
//!
//! The open group follows the selection: it is the one that the selected objects are in. With nothing selected it stays
//! open, so that new objects go on going into it.

use std::collections::BTreeSet;

use engine_map::prelude::*;
use engine_map::{Object, ObjectId};

use super::Document;

impl Document {
    pub fn open_group(&self) -> Option<Object<'_>> {
        self.level.map.object(self.context.open_group?)
    }

    /// The open group and those around it, the innermost first.
    pub fn open_groups(&self) -> Vec<Object<'_>> {
        let Some(open) = self.open_group() else { return Vec::new() };
        [vec![open], self.level.map.ancestors(&open)].concat()
    }

    /// What picking an object selects: its outermost group that is not open, or else itself.
    pub fn unit_of<'a>(&'a self, object: Object<'a>) -> Object<'a> {
        self.unit_within(object, &self.open_groups())
    }

    /// What picking an object selects while some groups are open.
    pub(crate) fn unit_within<'a>(&'a self, object: Object<'a>, open: &[Object<'_>]) -> Object<'a> {
        let mut outermost_first = self.shown().map.ancestors(&object).into_iter().rev();
        outermost_first.find(|group| open.iter().all(|open| open.id() != group.id())).unwrap_or(object)
    }

    /// What picking some objects at once selects. While a group is open, that is only what is in it.
    pub(crate) fn units_among<'a>(&'a self, objects: impl Iterator<Item = Object<'a>>) -> BTreeSet<ObjectId> {
        let map = &self.shown().map;
        let open = self.open_groups();
        let open_id = open.first().map(Object::id);
        let mut units = Vec::new();
        let mut last_parent = None;
        for object in objects {
            let parent = object.relation().and_then(|relation| relation.parent.as_ref());
            // The members of a group tend to be listed together, and have one unit.
            if parent.is_some() && parent == last_parent {
                continue;
            }
            let unit = if parent.is_some() { self.unit_within(object, &open) } else { object };
            last_parent = if unit.id() == object.id() { None } else { parent };
            if open_id.is_none() || map.parent_of(&unit).map(|group| group.id()) == open_id {
                units.push(unit.id());
            }
        }
        units.into_iter().collect()
    }

    /// The group that is open once these objects are the selection.
    pub(super) fn group_to_open(&self, selected: &[Object<'_>]) -> Option<ObjectId> {
        let Some(first) = selected.first() else { return self.open_group().map(|open| open.id()) };
        let parent = self.level.map.parent_of(first)?;
        let is_in_it =
            |object: &Object<'_>| object.relation().is_some_and(|relation| relation.parent.as_ref() == parent.uid());
        selected.iter().all(is_in_it).then(|| parent.id())
    }
}
