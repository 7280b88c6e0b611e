//! Changing what is selected. The selection is not written to the map.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_level::prelude::*;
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
    /// The objects of some types, in whatever group they are.
    OfTypes(BTreeSet<Name>),
    /// The outermost objects and groups on a layer, or with `None` on none.
    OnLayer(Option<Name>),
    /// What has the type of a selected object, or is an instance of the same prefab.
    Alike,
    /// Opens a group, and selects nothing in it.
    Open(ObjectId),
    /// Closes the open group, and selects it.
    Leave,
    /// Narrows the selection to one type, or with `false` takes that type out of it.
    KeepType(Name, bool),
}

impl Document {
    /// Changes the selection, and makes a zone that holds some of it current.
    pub fn change_selection(&mut self, change: SelectionChange) {
        if let SelectionChange::Open(group) = change {
            self.context.open_group = Some(group);
        }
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
            SelectionChange::Open(_) => BTreeSet::new(),
            SelectionChange::Leave => self.context.open_group.into_iter().collect(),
            SelectionChange::All => self.units_among(self.free_among(all)),
            SelectionChange::AllInZone => match self.current_zone() {
                Some(zone) => self.units_among(self.free_among(zone.objects())),
                None => BTreeSet::new(),
            },
            SelectionChange::Inverse => &self.units_among(self.free_among(all)) - old,
            SelectionChange::OnLayer(layer) => {
                let on_it = self.free_among(all.filter(|object| object.layer() == layer.as_ref()));
                map.outermost_among(on_it.collect()).iter().map(Object::id).collect()
            }
            SelectionChange::Alike => {
                let kind = |object: &Object<'_>| (object.type_name().clone(), object.prefab().cloned());
                let kinds: foldhash::HashSet<_> = self.selected_objects().iter().map(kind).collect();
                let types: foldhash::HashSet<_> = kinds.iter().map(|(type_name, _)| type_name).collect();
                let alike = all.filter(|object| types.contains(object.type_name()) && kinds.contains(&kind(object)));
                let open = self.context.open_group;
                self.selectable_among(alike.filter(|object| map.parent_of(object).map(|group| group.id()) == open))
            }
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
    fn free_among<'a>(&self, objects: impl Iterator<Item = Object<'a>>) -> impl Iterator<Item = Object<'a>> {
        let are_all_free = self.locked.is_empty() && self.scene.mask().is_empty();
        objects.filter(move |object| !object.is_terrain() && (are_all_free || self.is_free(object)))
    }

    fn selectable_among<'a>(&self, objects: impl Iterator<Item = Object<'a>>) -> BTreeSet<ObjectId> {
        self.free_among(objects).map(|object| object.id()).collect()
    }

    /// The selection as objects, or as their types.
    pub fn selected_marks(&self, by_type: bool) -> Marks {
        if by_type {
            let objects = self.level.map.with_descendants(self.selected_objects());
            let drawn = objects.iter().filter(|object| !self.level.is_group(object));
            let types: foldhash::HashSet<_> = drawn.map(Object::type_name).collect();
            Marks { types: types.into_iter().cloned().collect(), ..Marks::default() }
        } else {
            Marks { objects: BTreeSet::clone(self.selection()), ..Marks::default() }
        }
    }
}
