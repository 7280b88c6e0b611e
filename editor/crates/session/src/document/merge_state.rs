//! What a document remembers of the merges that had conflicts, until they are saved.
//!
//! The merges themselves are in [`Merges`], which only grows, so that an index names one for good. Which of them are
//! open, and where theirs was taken, is a [`ConflictState`], which undo and redo restore.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use editor_versioning::compare::{self, Conflict, Merged, Strategy, Subject, Version};

/// Where the other side of a merge came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MergeSource {
    Disk,
    Git,
}

/// Names a conflict, by the index of its merge among all that the document has had, and by its subject.
pub type ConflictId = (usize, Subject);

/// A merge that had conflicts.
pub(super) struct ConflictedMerge {
    pub source: MergeSource,
    pub conflicts: Vec<Conflict>,
    /// The base, ours and theirs.
    pub sides: [Version; 3],
}

/// Collects what some merges leave besides their results.
#[derive(Default)]
pub(super) struct MergeLog {
    pub conflicted: Vec<ConflictedMerge>,
    pub notes: Vec<String>,
}

impl MergeLog {
    /// Merges the base, ours and theirs, keeping ours in each conflict.
    pub fn merge(&mut self, source: MergeSource, sides: [Version; 3]) -> Version {
        let Merged { result, conflicts, notes } = compare::merge(sides.each_ref(), &Strategy::default());
        self.notes.extend(notes);
        if !conflicts.is_empty() {
            self.conflicted.push(ConflictedMerge { source, conflicts, sides });
        }
        result
    }
}

/// The part of a document's conflicts that no undo changes.
#[derive(Default)]
pub(super) struct Merges {
    /// Every merge that had conflicts. One becomes `None` when it is closed, as a save does.
    pub all: Vec<Option<ConflictedMerge>>,
    /// The conflicts that the user has answered with ours.
    pub kept_ours: BTreeSet<ConflictId>,
}

impl Merges {
    /// Adds merges, and gives their indices.
    pub fn add(&mut self, merges: Vec<ConflictedMerge>) -> Range<usize> {
        let first = self.all.len();
        self.all.extend(merges.into_iter().map(Some));
        first..self.all.len()
    }

    /// The merges that are open in a state, each with its index.
    pub fn open_in<'a>(&'a self, state: &'a ConflictState) -> impl Iterator<Item = (usize, &'a ConflictedMerge)> {
        state.open.iter().filter_map(|&index| Some((index, self.all[index].as_ref()?)))
    }
}

/// The part of a document's conflicts that undo and redo restore.
#[derive(Clone, Default)]
pub(super) struct ConflictState {
    /// Indices into [`Merges::all`].
    pub open: Vec<usize>,
    pub took_theirs: BTreeSet<ConflictId>,
    pub overwritten: Vec<Overwritten>,
}

impl ConflictState {
    /// Whether theirs has been taken since `before`, in a conflict that can no longer be asked about.
    pub fn took_theirs_for_good(&self, before: &Self, merges: &Merges) -> bool {
        self.took_theirs.difference(&before.took_theirs).any(|(merge, _)| merges.all[*merge].is_none())
    }

    /// The subjects of one merge in which theirs is taken.
    pub fn theirs_in(&self, merge: usize) -> BTreeSet<Subject> {
        self.took_theirs.iter().filter(|(index, _)| *index == merge).map(|(_, subject)| subject.clone()).collect()
    }
}

/// Edits made since a merge, which taking theirs in some conflicts wrote over. Taking ours again brings them back.
#[derive(Clone)]
pub(super) struct Overwritten {
    pub conflicts: BTreeSet<ConflictId>,
    /// The map without the edits and with them.
    pub versions: Arc<[Version; 2]>,
}
