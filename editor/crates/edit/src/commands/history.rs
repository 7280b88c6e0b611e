//! Undo and redo. This is the only user of the `undo` crate.
//!
//! A change that somebody else made to the files is not a step. It leaves the steps on either side of it *stale*: their
//! swaps no longer fit the level. The nearest stale step on each side remembers the level that it does fit, and is
//! [rebased](History::rebase) just before it is undone or redone, which passes that role on to the next.

use std::cell::{Cell, RefCell};

use engine_level::Level;

use super::{Planned, Swap};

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
    number: u64,
    /// `undo::Record` cannot drop its oldest steps by size, so they are emptied.
    content: RefCell<Option<Content<C>>>,
    /// The level that the swap fits, if the step is stale, and about how many bytes only that holds.
    fits: RefCell<Option<(Level, usize)>>,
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

    fn whole_weight(&self) -> usize {
        self.weight.get() + self.fits.borrow().as_ref().map_or(0, |(_, weight)| *weight)
    }

    /// A step that is stale already still fits the older level.
    fn make_stale(&self, fits: &Level, weight: usize) {
        if self.content.borrow().is_some() {
            self.fits.borrow_mut().get_or_insert_with(|| (fits.clone(), weight));
        }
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
    last_number: u64,
    outside_changes: u64,
    /// In bytes. Past it, the oldest steps are forgotten, though never the last.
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

    /// The same, even where only the context changes.
    pub fn record(&mut self, level: &mut Level, label: String, swap: Swap, contexts: [C; 2]) -> Option<C> {
        self.last_number += 1;
        let (number, reach) = (self.last_number, swap.weight_beside(level));
        let content = RefCell::new(Some(Box::new((swap, contexts))));
        let step = Step { label, number, content, fits: RefCell::default(), weight: Cell::default(), reach };
        let context = self.record.edit(level, step);
        // Weighing visits every step, which is wasted where there is no limit.
        let mut weight = if self.budget == usize::MAX { 0 } else { self.weight() };
        while let Some(oldest) =
            self.step(self.forgotten).filter(|_| weight > self.budget && self.forgotten + 1 < self.record.len())
        {
            weight -= oldest.whole_weight();
            oldest.weight.take();
            oldest.fits.take();
            oldest.content.take();
            self.forgotten += 1;
        }
        context
    }

    /// About how many bytes the steps hold.
    pub fn weight(&self) -> usize {
        (self.forgotten..self.record.len()).filter_map(|index| self.step(index)).map(Step::whole_weight).sum()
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
        for step in head.checked_sub(1).into_iter().chain([head]).filter_map(|index| self.step(index)) {
            step.make_stale(before, weight);
        }
        self.outside_changes += 1;
    }

    /// Changes what comes back with every step.
    pub fn change_contexts(&mut self, change: impl Fn(&mut C)) {
        for step in (self.forgotten..self.record.len()).filter_map(|index| self.step(index)) {
            if let Some((_, contexts)) = step.content.borrow_mut().as_deref_mut() {
                contexts.iter_mut().for_each(&change);
            }
        }
    }

    /// For each step on the way there, in order: the level that it fits if it is stale, and what `ask` makes of its
    /// contexts before and after.
    pub fn staleness_to<T>(&self, done: usize, ask: impl Fn(&[C; 2]) -> T) -> Vec<(Option<Level>, T)> {
        let of_step = |step: &Step<C>| {
            let fits = step.fits.borrow().as_ref().map(|(level, _)| level.clone());
            Some((fits, ask(&step.content.borrow().as_ref()?.1)))
        };
        self.steps_to(done).into_iter().filter_map(of_step).collect()
    }

    /// Gives the steps on the way there swaps that fit, in order. `beyond` is the level that the step after them fits.
    pub fn rebase(&mut self, done: usize, swaps: Vec<Swap>, beyond: &Level) {
        let mut weight = 0;
        for (step, swap) in self.steps_to(done).into_iter().zip(swaps) {
            if let Some((own, _)) = step.content.borrow_mut().as_deref_mut() {
                *own = swap;
            }
            weight += step.fits.take().map_or(0, |(_, weight)| weight);
        }
        let next = if done < self.record.head() { done.checked_sub(1) } else { Some(done) };
        if let Some(step) = next.and_then(|index| self.step(index)) {
            step.make_stale(beyond, weight);
        }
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
        let step = done.checked_sub(1).and_then(|last| self.step(last)).map_or(0, |step| step.number);
        Revision { step, outside_changes: self.outside_changes }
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
