//! Chooses, for one thing at a time, which side's version a merge takes, and records the conflicts.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::conflict::{Conflict, MergeNote};
use super::sides::{OURS, THEIRS};
use crate::compare::Subject;

/// The strategy of a merge: which of their changes to take, and how to resolve conflicts.
#[derive(Clone, Debug)]
pub enum Strategy {
    /// Takes all their changes. A conflict is resolved for ours, unless its subject is one of these.
    All(BTreeSet<Subject>),
    /// Takes all their changes, and resolves every conflict for theirs.
    Theirs,
    /// Takes only their changes to these subjects, whatever they conflict with. A revert uses this.
    Only(Vec<Subject>),
}

impl Default for Strategy {
    fn default() -> Self {
        Self::All(BTreeSet::new())
    }
}

/// The outcome of a merge.
pub struct Merged<T> {
    /// The merged thing, in which every conflict is resolved as the strategy says.
    pub result: T,
    pub conflicts: Vec<Conflict>,
    /// What was resolved without asking, and should be known.
    pub notes: Vec<String>,
}

/// Applies a strategy. Each method that returns a `usize` gives the side to take: [`OURS`] or [`THEIRS`].
pub struct ConflictResolver<'a> {
    strategy: &'a Strategy,
    /// A conflict is `None` until [`Self::describe_conflicts`] puts it into words.
    conflicts: RefCell<BTreeMap<Subject, Option<Conflict>>>,
    notes: RefCell<Vec<MergeNote>>,
}

impl<'a> ConflictResolver<'a> {
    pub fn new(strategy: &'a Strategy) -> Self {
        Self { strategy, conflicts: RefCell::default(), notes: RefCell::default() }
    }

    /// Whether the merge takes a change that only they made to a subject.
    pub fn includes(&self, subject: &Subject) -> bool {
        match self.strategy {
            Strategy::All(_) | Strategy::Theirs => true,
            Strategy::Only(subjects) => subjects.contains(subject),
        }
    }

    /// Whether only some of their changes are taken, as they are when a difference is reverted.
    pub fn is_reverting(&self) -> bool {
        matches!(self.strategy, Strategy::Only(_))
    }

    /// Chooses between three versions of a value. Two different changes are a conflict.
    pub fn choose<T: PartialEq>(&self, subject: &Subject, values: [T; 3]) -> usize {
        self.choose_trivially(subject, &values).unwrap_or_else(|| self.conflict_on(subject))
    }

    /// Chooses between three versions of something as slight as spelling. Of two different changes, ours is kept
    /// without a conflict.
    pub fn choose_silently<T: PartialEq>(&self, subject: &Subject, values: [T; 3]) -> usize {
        self.choose_trivially(subject, &values).unwrap_or(OURS)
    }

    /// Chooses between three versions of a value. `None` if the sides changed it differently. Nothing is recorded.
    pub fn choose_trivially<T: PartialEq>(&self, subject: &Subject, [base, ours, theirs]: &[T; 3]) -> Option<usize> {
        if theirs == base || theirs == ours || !self.includes(subject) {
            Some(OURS)
        } else if ours == base {
            Some(THEIRS)
        } else {
            None
        }
    }

    /// Whether something that they moved within a list goes where they put it. If both moved it, that is a conflict.
    pub fn takes_their_move(&self, subject: &Subject, both_moved: bool) -> bool {
        if both_moved { self.conflict_on(subject) == THEIRS } else { self.includes(subject) }
    }

    /// Records and resolves a conflict that is put into words later.
    pub fn conflict_on(&self, subject: &Subject) -> usize {
        self.conflicts.borrow_mut().entry(subject.clone()).or_default();
        self.resolution(subject)
    }

    /// Records and resolves a conflict that has its words already.
    pub fn report(&self, conflict: Conflict) -> usize {
        let side = self.resolution(&conflict.subject);
        self.conflicts.borrow_mut().insert(conflict.subject.clone(), Some(conflict));
        side
    }

    fn resolution(&self, subject: &Subject) -> usize {
        let takes_theirs = match self.strategy {
            Strategy::All(for_theirs) => for_theirs.contains(subject),
            Strategy::Theirs => true,
            Strategy::Only(subjects) => subjects.contains(subject),
        };
        if takes_theirs { THEIRS } else { OURS }
    }

    pub fn has_conflicts(&self) -> bool {
        !self.conflicts.borrow().is_empty()
    }

    pub fn note(&self, note: MergeNote) {
        self.notes.borrow_mut().push(note);
    }

    /// Gives words to each conflict that has none yet.
    pub fn describe_conflicts(&self, describe: impl Fn(&Subject) -> Conflict) {
        for (subject, conflict) in self.conflicts.borrow_mut().iter_mut() {
            conflict.get_or_insert_with(|| describe(subject));
        }
    }

    pub fn finish<T>(self, result: T) -> Merged<T> {
        let conflicts = self.conflicts.into_inner().into_values().flatten().collect();
        let notes = self.notes.into_inner().iter().map(MergeNote::to_string).collect();
        Merged { result, conflicts, notes }
    }
}
