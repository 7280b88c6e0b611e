//! Undo and redo. This is the only user of the `undo` crate.

use engine_core::map::{Map, Patch};

/// Names one state of a map. Undoing returns to an earlier revision, which is how "saved" is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision(u64);

struct Step<C> {
    label: String,
    patch: Patch,
    revision: Revision,
    before: C,
    after: C,
}

/// A patch is its own inverse, so doing and undoing are the same swap.
impl<C: Clone> undo::Edit for Step<C> {
    type Target = Map;
    type Output = C;

    fn edit(&mut self, map: &mut Map) -> Self::Output {
        map.apply(&mut self.patch);
        self.after.clone()
    }

    fn undo(&mut self, map: &mut Map) -> Self::Output {
        map.apply(&mut self.patch);
        self.before.clone()
    }
}

/// `C` is whatever should come back with each step, such as the selection.
pub struct History<C> {
    record: undo::Record<Step<C>>,
    last_revision: u64,
}

impl<C: Clone> Default for History<C> {
    fn default() -> Self {
        Self { record: undo::Record::new(), last_revision: 0 }
    }
}

impl<C: Clone> History<C> {
    /// Applies a patch as one step. One that changes nothing leaves no step, and keeps what can be redone.
    pub fn apply(&mut self, map: &mut Map, label: String, patch: Patch, [before, after]: [C; 2]) -> Option<C> {
        (!patch.is_empty()).then(|| {
            self.last_revision += 1;
            self.record.edit(map, Step { label, patch, revision: Revision(self.last_revision), before, after })
        })
    }

    pub fn undo(&mut self, map: &mut Map) -> Option<C> {
        self.record.undo(map)
    }

    pub fn redo(&mut self, map: &mut Map) -> Option<C> {
        self.record.redo(map)
    }

    pub fn revision(&self) -> Revision {
        self.last_done().map_or(Revision::default(), |step| step.revision)
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.last_done().map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.record.get_entry(self.record.head()).map(|entry| entry.as_ref().label.as_str())
    }

    fn last_done(&self) -> Option<&Step<C>> {
        self.record.get_entry(self.record.head().checked_sub(1)?).map(AsRef::as_ref)
    }
}
