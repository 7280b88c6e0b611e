//! Undo and redo. This is the only user of the `undo` crate.
//!
//! A change that somebody else made to the files is not a step. It leaves the steps on either side of it *stale*: their
//! swaps no longer fit the level. The nearest stale step on each side remembers the level that it does fit, and is
//! [rebased](History::rebase) just before it is undone or redone, which passes that role on to the next.

use std::cell::{Cell, RefCell};

use engine_level::Level;

use super::command::Planned;
use super::swap::Swap;

/// Names one state of a map. Undoing returns to an earlier revision, which is how "saved" is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    step: u64,
    /// How many outside changes came before it, since each gives every step another outcome.
    outside_changes: u64,
}

/// What comes back with each step, such as the selection.
pub trait Context: Clone {
    /// About how many bytes it holds that the one before it does not share.
    fn unshared_bytes(&self, before: &Self) -> usize;
}

impl<T: Clone> Context for Vec<T> {
    fn unshared_bytes(&self, _: &Self) -> usize {
        size_of_val(&self[..])
    }
}

/// What a step needs to be undone and redone.
struct Content<C> {
    swap: Swap,
    /// The context before the step, and after it.
    contexts: [C; 2],
}

/// The level that the swap of a stale step fits.
struct StaleBase {
    level: Level,
    /// About how many bytes only that level holds.
    weight: usize,
}

struct Step<C> {
    label: String,
    number: u64,
    /// `undo::Record` cannot drop its oldest steps by size, so they are emptied.
    content: RefCell<Option<Box<Content<C>>>>,
    stale_base: RefCell<Option<StaleBase>>,
    /// About how many bytes the content holds.
    weight: Cell<usize>,
    /// About how many bytes it changes.
    changed_bytes: usize,
}

impl<C: Context> Step<C> {
    /// Applies the swap, and returns the contexts before and after the step. A forgotten step does nothing.
    fn swap(&mut self, level: &mut Level) -> Option<&[C; 2]> {
        let Content { swap, contexts } = self.content.get_mut().as_deref_mut()?;
        swap.apply(level);
        let weight = swap.unshared_bytes(level);
        self.changed_bytes = self.changed_bytes.max(weight);
        self.weight.set(weight + contexts[1].unshared_bytes(&contexts[0]));
        Some(contexts)
    }

    fn whole_weight(&self) -> usize {
        self.weight.get() + self.stale_base.borrow().as_ref().map_or(0, |base| base.weight)
    }

    /// Remembers the level that the step fits. A step that is stale already still fits the older level.
    fn make_stale(&self, fits: &Level, weight: usize) {
        if self.content.borrow().is_some() {
            self.stale_base.borrow_mut().get_or_insert_with(|| StaleBase { level: fits.clone(), weight });
        }
    }

    fn forget(&self) {
        self.weight.take();
        self.stale_base.take();
        self.content.take();
    }
}

impl<C: Context> undo::Edit for Step<C> {
    type Target = Level;
    type Output = Option<C>;

    fn edit(&mut self, level: &mut Level) -> Self::Output {
        self.swap(level).map(|[_, after]| after.clone())
    }

    fn undo(&mut self, level: &mut Level) -> Self::Output {
        self.swap(level).map(|[before, _]| before.clone())
    }
}

/// The steps that can be undone and redone, each with a context of type `C` from before it and after it.
pub struct History<C> {
    record: undo::Record<Step<C>>,
    last_number: u64,
    outside_changes: u64,
    /// The most bytes that the steps may hold. Past it, the oldest are forgotten, though never the last.
    pub budget: usize,
    forgotten: usize,
}

impl<C: Context> Default for History<C> {
    fn default() -> Self {
        Self { record: undo::Record::new(), last_number: 0, outside_changes: 0, budget: usize::MAX, forgotten: 0 }
    }
}

impl<C: Context> History<C> {
    /// Applies a plan as one step. One that changes nothing leaves no step, and keeps what can be redone.
    pub fn apply(&mut self, level: &mut Level, planned: Planned, contexts: [C; 2]) -> Option<C> {
        let Planned { label, swap, .. } = planned;
        if swap.is_empty() { None } else { self.record(level, label, swap, contexts) }
    }

    /// Applies a swap as one step, even where only the context changes.
    pub fn record(&mut self, level: &mut Level, label: String, swap: Swap, contexts: [C; 2]) -> Option<C> {
        self.last_number += 1;
        let step = Step {
            label,
            number: self.last_number,
            changed_bytes: swap.unshared_bytes(level),
            content: RefCell::new(Some(Box::new(Content { swap, contexts }))),
            stale_base: RefCell::default(),
            weight: Cell::default(),
        };
        let context = self.record.edit(level, step);
        self.keep_to_budget();
        context
    }

    fn keep_to_budget(&mut self) {
        // Weighing visits every step, which is wasted where there is no limit.
        if self.budget == usize::MAX {
            return;
        }
        let mut weight = self.weight();
        while weight > self.budget
            && self.forgotten + 1 < self.record.len()
            && let Some(oldest) = self.step(self.forgotten)
        {
            weight -= oldest.whole_weight();
            oldest.forget();
            self.forgotten += 1;
        }
    }

    /// About how many bytes the steps hold.
    pub fn weight(&self) -> usize {
        self.remembered_steps().map(Step::whole_weight).sum()
    }

    /// How many of the first steps can no longer be undone.
    pub fn forgotten(&self) -> usize {
        self.forgotten
    }

    /// Undoes or redoes until so many steps are done. `None` if that takes no step.
    pub fn go_to(&mut self, level: &mut Level, done: usize) -> Option<C> {
        self.record.go_to(level, done.max(self.forgotten)).pop().flatten()
    }

    /// Notes that the level has been changed from `before` by something that is not a step. `weight` is about how
    /// many bytes `before` holds that the level no longer shares.
    pub fn note_outside_change(&mut self, before: &Level, weight: usize) {
        let head = self.record.head();
        for step in (head.saturating_sub(1)..=head).filter_map(|index| self.step(index)) {
            step.make_stale(before, weight);
        }
        self.outside_changes += 1;
    }

    /// Changes what comes back with every step.
    pub fn change_contexts(&mut self, change: impl Fn(&mut C)) {
        for step in self.remembered_steps() {
            if let Some(content) = step.content.borrow_mut().as_deref_mut() {
                for context in &mut content.contexts {
                    change(context);
                }
            }
        }
    }

    /// For each step on the way to `done` steps, in order: the level that it fits if it is stale, and what `ask` makes
    /// of its contexts before and after.
    pub fn staleness_to<T>(&self, done: usize, ask: impl Fn(&[C; 2]) -> T) -> Vec<(Option<Level>, T)> {
        let of_step = |step: &Step<C>| {
            let fits = step.stale_base.borrow().as_ref().map(|base| base.level.clone());
            Some((fits, ask(&step.content.borrow().as_ref()?.contexts)))
        };
        self.steps_to(done).into_iter().filter_map(of_step).collect()
    }

    /// Gives the steps on the way to `done` steps swaps that fit, in order. `beyond` is the level that the step after
    /// them fits.
    pub fn rebase(&mut self, done: usize, swaps: Vec<Swap>, beyond: &Level) {
        let mut weight = 0;
        for (step, swap) in self.steps_to(done).into_iter().zip(swaps) {
            if let Some(content) = step.content.borrow_mut().as_deref_mut() {
                content.swap = swap;
            }
            weight += step.stale_base.take().map_or(0, |base| base.weight);
        }
        let next = if done < self.record.head() { done.checked_sub(1) } else { Some(done) };
        if let Some(step) = next.and_then(|index| self.step(index)) {
            step.make_stale(beyond, weight);
        }
    }

    /// About how many bytes going to `done` steps would change.
    pub fn changed_bytes_to(&self, done: usize) -> usize {
        self.steps_to(done).iter().map(|step| step.changed_bytes).sum()
    }

    /// The swaps that going to `done` steps would apply, in order.
    pub fn swaps_to(&self, done: usize) -> Vec<Swap> {
        self.steps_to(done).iter().filter_map(|step| Some(step.content.borrow().as_ref()?.swap.clone())).collect()
    }

    fn remembered_steps(&self) -> impl Iterator<Item = &Step<C>> {
        (self.forgotten..self.record.len()).filter_map(|index| self.step(index))
    }

    /// The steps to undo or to redo, in order, until so many are done.
    fn steps_to(&self, done: usize) -> Vec<&Step<C>> {
        let head = self.record.head();
        (done.max(self.forgotten)..head).rev().chain(head..done).map_while(|index| self.step(index)).collect()
    }

    /// Undoes the last step, and returns the context from before it.
    pub fn undo(&mut self, level: &mut Level) -> Option<C> {
        self.go_to(level, self.record.head().checked_sub(1)?)
    }

    /// Redoes the next step, and returns the context from after it.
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
        let step = done.checked_sub(1).and_then(|last| self.step(last)).map_or(0, |step| step.number);
        Revision { step, outside_changes: self.outside_changes }
    }

    pub fn label(&self, index: usize) -> Option<&str> {
        self.step(index).map(|step| step.label.as_str())
    }

    pub fn undo_label(&self) -> Option<&str> {
        let done = self.record.head();
        if done > self.forgotten { self.label(done - 1) } else { None }
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.label(self.record.head())
    }

    fn step(&self, index: usize) -> Option<&Step<C>> {
        self.record.get_entry(index).map(AsRef::as_ref)
    }
}
