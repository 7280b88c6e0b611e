//! Undo and redo. This is the only user of the `undo` crate.

use engine_core::Level;

use super::{Planned, Swap};

/// Names one state of a map. Undoing returns to an earlier revision, which is how "saved" is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision(u64);

struct Step<C> {
    label: String,
    swap: Swap,
    revision: Revision,
    before: C,
    after: C,
}

impl<C: Clone> undo::Edit for Step<C> {
    type Target = Level;
    type Output = C;

    fn edit(&mut self, level: &mut Level) -> Self::Output {
        self.swap.apply(level);
        self.after.clone()
    }

    fn undo(&mut self, level: &mut Level) -> Self::Output {
        self.swap.apply(level);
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
    /// Applies a plan as one step. One that changes nothing leaves no step, and keeps what can be redone.
    pub fn apply(&mut self, level: &mut Level, planned: Planned, [before, after]: [C; 2]) -> Option<C> {
        let Planned { label, swap, .. } = planned;
        (!swap.is_empty()).then(|| {
            self.last_revision += 1;
            self.record.edit(level, Step { label, swap, revision: Revision(self.last_revision), before, after })
        })
    }

    /// Undoes or redoes until so many steps are done. `None` if that takes no step.
    pub fn go_to(&mut self, level: &mut Level, done: usize) -> Option<C> {
        self.record.go_to(level, done).pop()
    }

    /// Whether going there would pass a step that edited `project.toml`.
    pub fn passes_project_edit(&self, done: usize) -> bool {
        let head = self.record.head();
        (head.min(done)..head.max(done)).filter_map(|index| self.step(index)).any(|step| step.swap.edits_project())
    }

    pub fn undo(&mut self, level: &mut Level) -> Option<C> {
        self.record.undo(level)
    }

    pub fn redo(&mut self, level: &mut Level) -> Option<C> {
        self.record.redo(level)
    }

    /// How many steps are done, and how many there are with those that can be redone.
    pub fn progress(&self) -> (usize, usize) {
        (self.record.head(), self.record.len())
    }

    pub fn revision(&self) -> Revision {
        self.revision_after(self.record.head())
    }

    /// The state once so many steps are done.
    pub fn revision_after(&self, done: usize) -> Revision {
        done.checked_sub(1).and_then(|last| self.step(last)).map_or(Revision::default(), |step| step.revision)
    }

    pub fn label(&self, index: usize) -> Option<&str> {
        self.step(index).map(|step| step.label.as_str())
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.label(self.record.head().checked_sub(1)?)
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.label(self.record.head())
    }

    fn step(&self, index: usize) -> Option<&Step<C>> {
        self.record.get_entry(index).map(AsRef::as_ref)
    }
}
