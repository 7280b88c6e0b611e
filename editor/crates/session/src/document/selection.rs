//! What is selected, hidden and locked. None of it is written to the map.

use std::collections::BTreeSet;
use std::sync::Arc;

use editor_edit::commands::Command;
use engine_level::prelude::*;
use engine_level::scene::Marks;
use engine_map::{EditError, Name, Object, ObjectId};

use super::Document;

/// A change of the selection. Those that name no objects pass over terrains, and whatever is hidden or locked.
#[derive(Clone, Debug, PartialEq)]
pub enum Choose {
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

#[derive(Clone, Debug, PartialEq)]
pub enum Veil {
    Hide(Marks),
    Show(Marks),
    ShowAll,
    /// `None` ends it.
    Isolate(Option<Marks>),
    Lock(Marks),
    Unlock(Marks),
    UnlockAll,
}

impl Document {
    /// Also makes a zone that holds some of the selection current.
    pub fn choose(&mut self, choose: Choose) {
        let (map, old) = (&self.level.map, &self.focus.selection);
        let all = || map.zones().iter().flat_map(|zone| zone.objects());
        let free = |objects: &mut dyn Iterator<Item = Object<'_>>| {
            let are_all_free = self.locked.is_empty() && self.scene.mask().is_empty();
            objects
                .filter(|object| !object.is_terrain() && (are_all_free || self.is_free(object)))
                .map(|object| object.id())
                .collect()
        };
        let new = match choose {
            Choose::Only(ids) => ids.into_iter().collect(),
            Choose::Also(ids) => old.iter().copied().chain(ids).collect(),
            Choose::Toggle(id) => &**old ^ &BTreeSet::from([id]),
            Choose::Last => free(&mut map.objects(self.last_selection.iter().copied()).into_iter()),
            Choose::All => free(&mut all()),
            Choose::AllInZone => free(&mut self.current_zone().into_iter().flat_map(|zone| zone.objects())),
            Choose::Inverse => free(&mut all().filter(|object| !old.contains(&object.id()))),
            Choose::OfTypes(types) => free(&mut all().filter(|object| types.contains(object.type_name()))),
            Choose::KeepType(name, keep) => {
                self.selected_objects().iter().filter(|it| (*it.type_name() == name) == keep).map(Object::id).collect()
            }
        };
        if !old.is_empty() && **old != new {
            self.last_selection = old.clone();
        }
        (self.focus.selection, self.preview) = (Arc::new(new), None);
        self.sync_scene();
        self.settle_selection(false);
    }

    /// What is hidden or locked leaves the selection, so that the next key cannot act on it unseen.
    pub fn veil(&mut self, veil: Veil) {
        let mut mask = self.scene.mask().clone();
        let deselects = matches!(veil, Veil::Hide(_) | Veil::Isolate(Some(_)) | Veil::Lock(_));
        match veil {
            Veil::Hide(marks) => add(&mut mask.hidden, marks),
            Veil::Show(marks) => {
                self.take_out(&mut mask.hidden, &marks);
                mask.isolated.iter_mut().for_each(|isolated| add(isolated, marks.clone()));
            }
            Veil::ShowAll => mask = Default::default(),
            Veil::Isolate(marks) => {
                marks.iter().for_each(|marks| self.take_out(&mut mask.hidden, marks));
                mask.isolated = marks;
            }
            Veil::Lock(marks) => add(&mut self.locked, marks),
            Veil::Unlock(marks) => {
                let mut locked = std::mem::take(&mut self.locked);
                self.take_out(&mut locked, &marks);
                self.locked = locked;
            }
            Veil::UnlockAll => self.locked = Marks::default(),
        }
        self.scene.set_mask(mask);
        if deselects {
            let kept = self.selected_objects().iter().filter(|object| self.is_free(object)).map(Object::id).collect();
            self.focus.selection = Arc::new(kept);
        }
        self.derive_selection();
    }

    pub fn locked(&self) -> &Marks {
        &self.locked
    }

    pub fn is_selection_locked(&self) -> bool {
        self.is_selection_locked
    }

    /// Neither hidden nor locked.
    pub fn is_free(&self, object: &Object<'_>) -> bool {
        !self.locked.holds(object) && !self.scene.mask().hides(object)
    }

    /// The selection as objects, or as their types.
    pub fn selected_marks(&self, by_type: bool) -> Marks {
        match by_type {
            true => {
                let types: foldhash::HashSet<_> = self.selected_objects().iter().map(Object::type_name).collect();
                Marks { types: types.into_iter().cloned().collect(), ..Marks::default() }
            }
            false => Marks { objects: BTreeSet::clone(self.selection()), ..Marks::default() },
        }
    }

    pub(super) fn refuse_locked(&self, command: &Command) -> Result<(), EditError> {
        let targets = if self.locked.is_empty() { Vec::new() } else { self.level.map.objects(command.targets()) };
        let locked = targets.iter().find(|object| self.locked.holds(object));
        locked.map_or(Ok(()), |object| Err(EditError::new(format!("this {} is locked", object.type_name()))))
    }

    /// New objects must not vanish as they are placed.
    pub(super) fn reveal(&mut self, added: &[ObjectId]) {
        if added.is_empty() || self.scene.mask().is_empty() {
            return;
        }
        let mut mask = self.scene.mask().clone();
        let hidden: Vec<_> =
            self.level.map.objects(added.iter().copied()).into_iter().filter(|it| mask.hides(it)).collect();
        for object in hidden {
            mask.hidden.types.remove(object.type_name());
            mask.isolated.iter_mut().for_each(|isolated| isolated.objects.extend([object.id()]));
        }
        self.scene.set_mask(mask);
    }

    /// A type takes its single objects along, and an object its whole type.
    fn take_out(&self, from: &mut Marks, marks: &Marks) {
        let map = &self.level.map;
        let freed: Vec<_> =
            map.objects(from.objects.iter().copied()).into_iter().filter(|it| marks.holds(it)).collect();
        let types: BTreeSet<_> = map.objects(marks.objects.iter().copied()).iter().map(Object::type_name).collect();
        from.objects = &from.objects - &freed.iter().map(Object::id).collect();
        from.types.retain(|name| !marks.types.contains(name) && !types.contains(name));
    }
}

fn add(to: &mut Marks, marks: Marks) {
    to.objects.extend(marks.objects);
    to.types.extend(marks.types);
}
