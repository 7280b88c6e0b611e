//! What is hidden, isolated and locked. None of it is written to the map.

use std::collections::BTreeSet;
use std::sync::Arc;

use editor_edit::commands::Command;
use engine_level::prelude::*;
use engine_level::scene::Marks;
use engine_map::{EditError, Map, Object, ObjectId};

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
        let mut mask = self.scene.mask().clone();
        let deselects = matches!(
            change,
            VisibilityChange::Hide(_) | VisibilityChange::Isolate(Some(_)) | VisibilityChange::Lock(_)
        );
        match change {
            VisibilityChange::Hide(marks) => add_marks(&mut mask.hidden, marks),
            VisibilityChange::Show(marks) => {
                remove_marks(map, &mut mask.hidden, &marks);
                if let Some(isolated) = &mut mask.isolated {
                    add_marks(isolated, marks);
                }
            }
            VisibilityChange::ShowAll => mask = Default::default(),
            VisibilityChange::Isolate(marks) => {
                if let Some(marks) = &marks {
                    remove_marks(map, &mut mask.hidden, marks);
                }
                mask.isolated = marks;
            }
            VisibilityChange::Lock(marks) => add_marks(&mut self.locked, marks),
            VisibilityChange::Unlock(marks) => remove_marks(map, &mut self.locked, &marks),
            VisibilityChange::UnlockAll => self.locked = Marks::default(),
        }
        self.scene.set_mask(mask);
        if deselects {
            let kept = self.selected_objects().iter().filter(|object| self.is_free(object)).map(Object::id).collect();
            self.context.selection = Arc::new(kept);
        }
        self.derive_selection();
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
        !self.locked.holds(object) && !self.scene.mask().hides(object)
    }

    /// Refuses a command that would change a locked object.
    pub(super) fn refuse_locked(&self, command: &Command) -> Result<(), EditError> {
        if self.locked.is_empty() {
            return Ok(());
        }
        match self.level.map.objects(command.targets()).iter().find(|object| self.locked.holds(object)) {
            Some(object) => Err(EditError::new(format!("this {} is locked", object.type_name()))),
            None => Ok(()),
        }
    }

    /// Shows new objects, which must not vanish as they are placed.
    pub(super) fn reveal(&mut self, added: &[ObjectId]) {
        if added.is_empty() || self.scene.mask().is_empty() {
            return;
        }
        let mut mask = self.scene.mask().clone();
        let mut hidden = self.level.map.objects(added.iter().copied());
        hidden.retain(|object| mask.hides(object));
        for object in hidden {
            mask.hidden.types.remove(object.type_name());
            if let Some(isolated) = &mut mask.isolated {
                isolated.objects.insert(object.id());
            }
        }
        self.scene.set_mask(mask);
    }
}

fn add_marks(to: &mut Marks, marks: Marks) {
    to.objects.extend(marks.objects);
    to.types.extend(marks.types);
}

/// Unmarks objects and types. A type takes its single objects along, and an object its whole type.
fn remove_marks(map: &Map, from: &mut Marks, marks: &Marks) {
    for object in map.objects(from.objects.iter().copied()) {
        if marks.holds(&object) {
            from.objects.remove(&object.id());
        }
    }
    let types: BTreeSet<_> = map.objects(marks.objects.iter().copied()).iter().map(Object::type_name).collect();
    from.types.retain(|name| !marks.types.contains(name) && !types.contains(name));
}
