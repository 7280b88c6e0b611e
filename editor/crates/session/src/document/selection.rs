//! Changing what is selected. The selection is not written to the map.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_level::scene::Marks;
use engine_map::{Name, Object, ObjectId};

use super::Document;

/// A change of the selection. Those that name no objects pass over terrains, and whatever is hidden or locked.
#[derive(Clone, Debug, PartialEq)]
pub enum SelectionChange {
    Only(Vec<ObjectId>),
    Also(Vec<ObjectId>),
    Toggle(ObjectId),
    All,
    AllInZone,
    Inverse,
    /// What was selected before the last change.
    Last,
    OfTypes(BTreeSet<Name>),
    /// Narrows the selection to one type, or with `false` takes that type out of it.
    KeepType(Name, bool),
}

impl Document {
    /// Changes the selection, and makes a zone that holds some of it current.
    pub fn change_selection(&mut self, change: SelectionChange) {
        let new = self.selection_after(change);
        let old = &self.context.selection;
        if !old.is_empty() && **old != new {
            self.last_selection = old.clone();
        }
        self.context.selection = Arc::new(new);
        self.preview = None;
        self.sync_scene();
        self.follow_new_selection(false);
    }

    fn selection_after(&self, change: SelectionChange) -> BTreeSet<ObjectId> {
        let map = &self.level.map;
        let old = &*self.context.selection;
        let all = map.zones().iter().flat_map(|zone| zone.objects());
        match change {
            SelectionChange::Only(ids) => ids.into_iter().collect(),
            SelectionChange::Also(ids) => old.iter().copied().chain(ids).collect(),
            SelectionChange::Toggle(id) => old ^ &BTreeSet::from([id]),
            SelectionChange::Last => {
                self.selectable_among(map.objects(self.last_selection.iter().copied()).into_iter())
            }
            SelectionChange::All => self.selectable_among(all),
            SelectionChange::AllInZone => match self.current_zone() {
                Some(zone) => self.selectable_among(zone.objects()),
                None => BTreeSet::new(),
            },
            SelectionChange::Inverse => self.selectable_among(all.filter(|object| !old.contains(&object.id()))),
            SelectionChange::OfTypes(types) => {
                self.selectable_among(all.filter(|object| types.contains(object.type_name())))
            }
            SelectionChange::KeepType(name, should_keep) => {
                let selected = self.selected_objects();
                selected.iter().filter(|object| (*object.type_name() == name) == should_keep).map(Object::id).collect()
            }
        }
    }

    /// Those of some objects that are not terrains, hidden or locked.
    fn selectable_among<'a>(&self, objects: impl Iterator<Item = Object<'a>>) -> BTreeSet<ObjectId> {
        let are_all_free = self.locked.is_empty() && self.scene.mask().is_empty();
        let selectable = objects.filter(|object| !object.is_terrain() && (are_all_free || self.is_free(object)));
        selectable.map(|object| object.id()).collect()
    }

    /// The selection as objects, or as their types.
    pub fn selected_marks(&self, by_type: bool) -> Marks {
        if by_type {
            let types: foldhash::HashSet<_> = self.selected_objects().iter().map(Object::type_name).collect();
            Marks { types: types.into_iter().cloned().collect(), ..Marks::default() }
        } else {
            Marks { objects: BTreeSet::clone(self.selection()), ..Marks::default() }
        }
    }
}
