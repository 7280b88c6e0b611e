//! Decides, for one thing at a time, whose version of it a merge takes.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use engine_map::ObjectId;

use crate::compare::{Figure, Subject};

/// Places in an array of the three versions.
pub const BASE: usize = 0;
pub const OURS: usize = 1;
pub const THEIRS: usize = 2;

/// How much of their work to take.
#[derive(Clone, Debug)]
pub enum Wish {
    /// All of it. A conflict keeps ours, unless it is one of these.
    All(BTreeSet<Subject>),
    /// All of it, whatever it conflicts with.
    Theirs,
    Only(Vec<Subject>),
}

impl Default for Wish {
    fn default() -> Self {
        Self::All(BTreeSet::new())
    }
}

#[derive(Clone, Debug)]
pub struct Conflict {
    pub subject: Subject,
    pub title: String,
    /// What we did, and what they did.
    pub sides: [String; 2],
    pub figures: [Option<Figure>; 2],
    /// In our version.
    pub object: Option<ObjectId>,
}

impl Conflict {
    /// Whether the result has both sides' work, which does not fit together. There is then no side to choose.
    pub fn keeps_both(&self) -> bool {
        matches!(self.subject, Subject::Fit(..))
    }

    pub fn new(subject: Subject, title: String, sides: [String; 2]) -> Self {
        Self { subject, title, sides, figures: [None, None], object: None }
    }
}

impl std::fmt::Display for Conflict {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}\n  ours:   {}\n  theirs: {}", self.title, self.sides[0], self.sides[1])
    }
}

pub struct Judge<'a> {
    wish: &'a Wish,
    /// Each is put into words at the end, unless it came with its own.
    conflicts: RefCell<BTreeMap<Subject, Option<Conflict>>>,
    notes: RefCell<Vec<String>>,
}

impl<'a> Judge<'a> {
    pub fn new(wish: &'a Wish) -> Self {
        Self { wish, conflicts: RefCell::default(), notes: RefCell::default() }
    }

    /// Whether a change that only they made is wanted.
    pub fn takes(&self, subject: &Subject) -> bool {
        !matches!(self.wish, Wish::Only(only) if !only.contains(subject))
    }

    /// Whether only some of their changes are wanted, as they are when a difference is taken back.
    pub fn is_reverting(&self) -> bool {
        matches!(self.wish, Wish::Only(_))
    }

    /// The side to take. Two different changes are a conflict.
    pub fn side<T: PartialEq>(&self, subject: &Subject, values: [T; 3]) -> usize {
        self.uncontested(subject, &values).unwrap_or_else(|| self.contest(subject))
    }

    /// The same for mere spelling, where ours stands without a word.
    pub fn spelling<T: PartialEq>(&self, subject: &Subject, values: [T; 3]) -> usize {
        self.uncontested(subject, &values).unwrap_or(OURS)
    }

    pub fn uncontested<T: PartialEq>(&self, subject: &Subject, [base, ours, theirs]: &[T; 3]) -> Option<usize> {
        if theirs == base || theirs == ours || !self.takes(subject) {
            Some(OURS)
        } else {
            (ours == base).then_some(THEIRS)
        }
    }

    pub fn contest(&self, subject: &Subject) -> usize {
        self.conflicts.borrow_mut().entry(subject.clone()).or_default();
        match self.wish {
            Wish::All(chosen) if !chosen.contains(subject) => OURS,
            _ if self.takes(subject) => THEIRS,
            _ => OURS,
        }
    }

    pub fn report(&self, conflict: Conflict) -> usize {
        let subject = conflict.subject.clone();
        self.conflicts.borrow_mut().insert(subject.clone(), Some(conflict));
        self.contest(&subject)
    }

    pub fn note(&self, note: String) {
        self.notes.borrow_mut().push(note);
    }

    pub fn put_into_words(&self, describe: impl Fn(&Subject) -> Conflict) {
        for (subject, conflict) in self.conflicts.borrow_mut().iter_mut() {
            conflict.get_or_insert_with(|| describe(subject));
        }
    }

    pub fn finish(self) -> (Vec<Conflict>, Vec<String>) {
        (self.conflicts.into_inner().into_values().flatten().collect(), self.notes.into_inner())
    }
}
