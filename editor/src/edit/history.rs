//! Undo and redo. This is the only user of the `undo` crate.

use std::cell::{Cell, RefCell};

use engine_core::Level;

use super::{Planned, Swap};

/// Names one state of a map. Undoing returns to an earlier revision, which is how "saved" is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision(u64);

/// What comes back with each step, such as the selection.
pub trait Context: Clone {
    /// About how many bytes it holds that the one before it does not share.
    fn weight_beside(&self, before: &Self) -> usize;
}

impl<T: Clone> Context for Vec<T> {
    fn weight_beside(&self, _: &Self) -> usize {
        size_of_val(&self[..])
    }
}

/// With the context before and after.
type Content<C> = Box<(Swap, [C; 2])>;

struct Step<C> {
    label: String,
    revision: Revision,
    /// `undo::Record` cannot drop its oldest steps by size, so they are emptied.
    content: RefCell<Option<Content<C>>>,
    weight: Cell<usize>,
    /// About how many bytes it changes.
    reach: usize,
}

impl<C: Context> Step<C> {
    fn swap(&mut self, level: &mut Level, towards: usize) -> Option<C> {
        let (swap, contexts) = self.content.get_mut().as_deref_mut()?;
        swap.apply(level);
        let weight = swap.weight_beside(level);
        self.reach = self.reach.max(weight);
        self.weight.set(weight + contexts[1].weight_beside(&contexts[0]));
        Some(contexts[towards].clone())
    }
}

impl<C: Context> undo::Edit for Step<C> {
    type Target = Level;
    type Output = Option<C>;

    fn edit(&mut self, level: &mut Level) -> Self::Output {
        self.swap(level, 1)
    }

    fn undo(&mut self, level: &mut Level) -> Self::Output {
        self.swap(level, 0)
    }
}

pub struct History<C> {
    record: undo::Record<Step<C>>,
    last_revision: u64,
    /// In bytes. Past it, the oldest steps are forgotten, though never the last.
    pub budget: usize,
    forgotten: usize,
}

impl<C: Context> Default for History<C> {
    fn default() -> Self {
        Self { record: undo::Record::new(), last_revision: 0, budget: usize::MAX, forgotten: 0 }
    }
}

impl<C: Context> History<C> {
    /// Applies a plan as one step. One that changes nothing leaves no step, and keeps what can be redone.
    pub fn apply(&mut self, level: &mut Level, planned: Planned, contexts: [C; 2]) -> Option<C> {
        let Planned { label, swap, .. } = planned;
        if swap.is_empty() { None } else { self.record(level, label, swap, contexts) }
    }

    /// The same, even where only the context changes.
    pub fn record(&mut self, level: &mut Level, label: String, swap: Swap, contexts: [C; 2]) -> Option<C> {
        self.last_revision += 1;
        let (revision, reach) = (Revision(self.last_revision), swap.weight_beside(level));
        let content = RefCell::new(Some(Box::new((swap, contexts))));
        let context = self.record.edit(level, Step { label, revision, content, weight: Cell::default(), reach });
        let mut weight = self.weight();
        while let Some(oldest) =
            self.step(self.forgotten).filter(|_| weight > self.budget && self.forgotten + 1 < self.record.len())
        {
            weight -= oldest.weight.take();
            oldest.content.take();
            self.forgotten += 1;
        }
        context
    }

    /// About how many bytes the steps hold.
    pub fn weight(&self) -> usize {
        (self.forgotten..self.record.len()).filter_map(|index| self.step(index)).map(|step| step.weight.get()).sum()
    }

    /// How many of the first steps can no longer be undone.
    pub fn forgotten(&self) -> usize {
        self.forgotten
    }

    /// Undoes or redoes until so many steps are done. `None` if that takes no step.
    pub fn go_to(&mut self, level: &mut Level, done: usize) -> Option<C> {
        self.record.go_to(level, done.max(self.forgotten)).pop().flatten()
    }

    /// Whether going there would pass a step that edited `project.toml`.
    pub fn passes_project_edit(&self, done: usize) -> bool {
        self.steps_to(done).iter().any(|step| step.content.borrow().as_ref().is_some_and(|it| it.0.edits_project()))
    }

    /// About how many bytes going there would change.
    pub fn reach_to(&self, done: usize) -> usize {
        self.steps_to(done).iter().map(|step| step.reach).sum()
    }

    /// What going there would apply, in order.
    pub fn swaps_to(&self, done: usize) -> Vec<Swap> {
        self.steps_to(done).iter().filter_map(|step| Some(step.content.borrow().as_ref()?.0.clone())).collect()
    }

    fn steps_to(&self, done: usize) -> Vec<&Step<C>> {
        let head = self.record.head();
        (done.max(self.forgotten)..head).rev().chain(head..done).map_while(|index| self.step(index)).collect()
    }

    pub fn undo(&mut self, level: &mut Level) -> Option<C> {
        self.go_to(level, self.record.head().checked_sub(1)?)
    }

    pub fn redo(&mut self, level: &mut Level) -> Option<C> {
        self.record.redo(level).flatten()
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
        self.label(self.record.head().checked_sub(1).filter(|last| *last >= self.forgotten)?)
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.label(self.record.head())
    }

    fn step(&self, index: usize) -> Option<&Step<C>> {
        self.record.get_entry(index).map(AsRef::as_ref)
    }
}
