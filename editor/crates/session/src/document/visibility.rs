//! What is hidden, isolated and locked. None of it is written to the map.

use std::collections::BTreeSet;
use std::sync::Arc;

use editor_edit::commands::Command;
use editor_edit::wording::object_name;
use engine_level::prelude::*;
use engine_level::scene::{Marks, Mask};
use engine_map::{EditError, Map, Name, Object, ObjectId};

use super::Document;

/// A change of what is hidden or locked.
#[derive(Clone, Debug, PartialEq)]
pub enum VisibilityChange {
    Hide(Marks),
    Show(Marks),
    ShowAll,
    /// Shows nothing but these objects and types. `None` ends the isolation.
    Isolate(Option<Marks>),
    Lock(Marks),
    Unlock(Marks),
    UnlockAll,
}

impl Document {
    /// Changes what is hidden or locked. That leaves the selection, so that the next key cannot act on it unseen.
    pub fn change_visibility(&mut self, change: VisibilityChange) {
        let map = &self.level.map;
        let whole = |marks: Marks| with_members(map, marks);
        let mut mask = self.scene.mask().clone();
        let deselects = matches!(
            change,
            VisibilityChange::Hide(_) | VisibilityChange::Isolate(Some(_)) | VisibilityChange::Lock(_)
        );
        match change {
            VisibilityChange::Hide(marks) => add_marks(&mut mask.hidden, whole(marks)),
            VisibilityChange::Show(marks) => {
                let marks = whole(marks);
                remove_marks(map, &mut mask.hidden, &marks);
                if let Some(isolated) = &mut mask.isolated {
                    add_marks(isolated, marks);
                }
            }
            VisibilityChange::ShowAll => mask = Mask { cut_above: mask.cut_above, ..Mask::default() },
            VisibilityChange::Isolate(marks) => {
                let marks = marks.map(whole);
                if let Some(marks) = &marks {
                    remove_marks(map, &mut mask.hidden, marks);
                }
                mask.isolated = marks;
            }
            VisibilityChange::Lock(marks) => add_marks(&mut self.locked, whole(marks)),
            VisibilityChange::Unlock(marks) => remove_marks(map, &mut self.locked, &whole(marks)),
            VisibilityChange::UnlockAll => self.locked = Marks::default(),
        }
        self.scene.set_mask(mask);
        self.view_version += 1;
        if deselects {
            let kept = self.selected_objects().iter().filter(|object| self.is_free(object)).map(Object::id).collect();
            self.context.selection = Arc::new(kept);
        }
        self.derive_selection();
    }

    pub(crate) fn view_version(&self) -> u64 {
        self.view_version
    }

    pub(crate) fn follow_renamed_layer(&mut self, old: &Name, new: &Name) {
        let mut mask = self.scene.mask().clone();
        for marks in [&mut mask.hidden, &mut self.locked].into_iter().chain(&mut mask.isolated) {
            // The old name stays marked too, for an undo to come back to.
            if marks.layers.contains(&Some(old.clone())) {
                marks.layers.insert(Some(new.clone()));
            }
        }
        self.scene.set_mask(mask);
        let current =
            if self.current_layer.as_ref() == Some(old) { Some(new.clone()) } else { self.current_layer.clone() };
        self.set_current_layer(current);
    }

    /// Hides and locks the objects that have come into groups or shapes that are, as the new pieces of a prefab do.
    pub(super) fn mark_new_members(&mut self) {
        let map = &self.level.map;
        let mask = self.scene.mask();
        let has_wholes = !map.relations().members.is_empty() || !map.relations().generated.is_empty();
        if (mask.hidden.objects.is_empty() && self.locked.objects.is_empty()) || !has_wholes {
            return;
        }
        self.locked = with_members(map, std::mem::take(&mut self.locked));
        self.scene.set_mask(Mask { hidden: with_members(map, mask.hidden.clone()), ..mask.clone() });
    }

    /// Whether an object is hidden, other than by the cut-away. A group is if all that is in it is.
    pub fn is_put_away(&self, object: &Object<'_>) -> bool {
        let mask = self.scene.mask();
        mask.has_put_away(object)
            && self.level.map.descendants_of(object).iter().all(|member| mask.has_put_away(member))
    }

    pub fn locked(&self) -> &Marks {
        &self.locked
    }

    /// Whether any selected object is locked.
    pub fn is_selection_locked(&self) -> bool {
        self.is_selection_locked
    }

    /// Whether an object is neither hidden nor locked.
    pub(crate) fn is_free(&self, object: &Object<'_>) -> bool {
        let is_hidden =
            if self.level.is_group(object) { self.is_put_away(object) } else { self.scene.mask().hides(object) };
        !self.locked.holds(object) && !is_hidden
    }

    /// Refuses a command that would change a locked object.
    pub(super) fn refuse_locked(&self, command: &Command) -> Result<(), EditError> {
        if self.locked.is_empty() {
            return Ok(());
        }
        let map = &self.level.map;
        match map.with_descendants(map.objects(command.targets())).iter().find(|object| self.locked.holds(object)) {
            Some(object) => Err(EditError::new(format!("this {} is locked", object_name(object)))),
            None => Ok(()),
        }
    }

    /// Shows new objects, which must not vanish as they are placed.
    pub(super) fn reveal(&mut self, added: &[ObjectId]) {
        if added.is_empty() || self.scene.mask().is_empty() {
            return;
        }
        let mut mask = self.scene.mask().clone();
        let map = &self.level.map;
        let mut hidden = map.with_descendants(map.objects(added.iter().copied()));
        hidden.retain(|object| mask.has_put_away(object));
        for object in hidden {
            mask.hidden.types.remove(object.type_name());
            mask.hidden.layers.remove(&object.layer().cloned());
            self.view_version += 1;
            if let Some(isolated) = &mut mask.isolated {
                isolated.objects.insert(object.id());
            }
        }
        self.scene.set_mask(mask);
    }
}

/// Adds the members of the marked groups, and the objects that the marked shapes have generated.
fn with_members(map: &Map, mut marks: Marks) -> Marks {
    let generated = &map.relations().generated;
    let makers =
        generated.keys().filter(|uid| map.holder(uid).is_some_and(|shape| marks.objects.contains(&shape.id())));
    let made: Vec<_> = makers.flat_map(|uid| generated.get(uid)).collect();
    marks.objects.extend(made);
    if !marks.objects.is_empty() && !map.relations().members.is_empty() {
        marks.objects.extend(map.with_descendants(map.objects(marks.objects.iter().copied())).iter().map(Object::id));
    }
    marks
}

fn add_marks(to: &mut Marks, marks: Marks) {
    to.objects.extend(marks.objects);
    to.types.extend(marks.types);
    to.layers.extend(marks.layers);
}

/// Unmarks objects, types and layers. A type or a layer takes its single objects along, and an object its whole type,
/// its layer and the groups that it is in.
fn remove_marks(map: &Map, from: &mut Marks, marks: &Marks) {
    for object in map.objects(from.objects.iter().copied()) {
        if marks.holds(&object) {
            from.objects.remove(&object.id());
        }
    }
    let objects = map.objects(marks.objects.iter().copied());
    for group in objects.iter().flat_map(|object| map.ancestors(object)) {
        from.objects.remove(&group.id());
    }
    let layers: BTreeSet<_> =
        objects.iter().filter(|object| !object.is_terrain()).map(|object| object.layer()).collect();
    from.layers.retain(|layer| !marks.layers.contains(layer) && !layers.contains(&layer.as_ref()));
    let types: BTreeSet<_> = objects.iter().map(Object::type_name).collect();
    from.types.retain(|name| !marks.types.contains(name) && !types.contains(name));
}
