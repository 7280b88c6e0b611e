//! The conflicts of merges that have not been saved yet, and resolving them.
//!
//! Until the user answers, the map has ours. An answer redoes the merge with that side, and carries the difference over
//! to the map as it is now. So edits made since the merge stay, and those to the very same thing count as ours.

use std::collections::BTreeSet;
use std::sync::Arc;

use editor_edit::wording::counted;
use editor_versioning::compare::{self, Conflict, Strategy, Subject, Version};

use super::delta::Delta;
use super::merge_state::{ConflictId, ConflictState, ConflictedMerge, MergeSource, Overwritten};
use super::{Document, StepContext};

/// A conflict, and the user's answer to it.
pub struct Choice<'a> {
    pub id: ConflictId,
    pub party: MergeSource,
    pub conflict: &'a Conflict,
    /// `None` until the user has answered. Meanwhile the map has ours.
    pub takes_theirs: Option<bool>,
}

/// An answer to some conflicts. It fits only the state of the document that it was prepared on.
pub(crate) struct Resolution {
    conflicts: Vec<ConflictId>,
    takes_theirs: bool,
    /// `None` if the map has that side already.
    step: Option<(Delta, ConflictState)>,
}

/// A merge whose answers change, with the subjects in which theirs is taken before and after.
struct Remerge {
    sides: [Version; 3],
    theirs_before: BTreeSet<Subject>,
    theirs_after: BTreeSet<Subject>,
}

/// The result of a merge with its old answers, and with its new ones.
struct Outcomes {
    before: Version,
    after: Version,
}

impl Remerge {
    fn run(self) -> Outcomes {
        let merge = |theirs| compare::merge(self.sides.each_ref(), &Strategy::All(theirs)).result;
        Outcomes { before: merge(self.theirs_before), after: merge(self.theirs_after) }
    }
}

impl Document {
    /// The conflicts of the merges that are open, answered or not.
    pub fn conflicts(&self) -> impl Iterator<Item = Choice<'_>> {
        self.merges.open_in(&self.context.conflicts).flat_map(move |(index, merge)| {
            merge.conflicts.iter().map(move |conflict| {
                let id = (index, conflict.subject.clone());
                Choice { takes_theirs: self.answer_to(&id), id, party: merge.source, conflict }
            })
        })
    }

    /// Whether theirs was taken. That outranks an answer of ours, so undoing it brings the earlier answer back.
    pub(super) fn answer_to(&self, conflict: &ConflictId) -> Option<bool> {
        if self.context.conflicts.took_theirs.contains(conflict) {
            Some(true)
        } else if self.merges.kept_ours.contains(conflict) {
            Some(false)
        } else {
            None
        }
    }

    /// How many conflicts have no answer yet.
    pub fn unsettled_conflicts(&self) -> usize {
        self.conflicts().filter(|conflict| conflict.takes_theirs.is_none()).count()
    }

    /// Applies the result of some merges as one step. Undoing it closes their conflicts too.
    pub(super) fn apply_merge_as_step(&mut self, label: String, delta: Delta, merges: Vec<ConflictedMerge>) {
        let mut conflicts = None;
        if !merges.is_empty() {
            let mut state = ConflictState::clone(&self.context.conflicts);
            state.open.extend(self.merges.add(merges));
            conflicts = Some(state);
        }
        self.apply_as_step(label, delta, conflicts);
    }

    /// Opens the merges of an external change, which stay open whatever is undone.
    pub(super) fn open_external_merges(&mut self, merges: Vec<ConflictedMerge>) {
        if merges.is_empty() {
            return;
        }
        let added = self.merges.add(merges);
        let open = |context: &mut StepContext| Arc::make_mut(&mut context.conflicts).open.extend(added.clone());
        open(&mut self.context);
        self.history.change_contexts(open);
        self.version += 1;
    }

    /// Gives the work of taking theirs, or else ours, in some conflicts, for any thread to run.
    pub(crate) fn prepare_resolution(
        &self,
        conflicts: Vec<ConflictId>,
        takes_theirs: bool,
    ) -> impl FnOnce() -> Resolution + Send + use<> {
        let before = &*self.context.conflicts;
        let mut after = before.clone();
        for conflict in &conflicts {
            if takes_theirs {
                after.took_theirs.insert(conflict.clone());
            } else {
                after.took_theirs.remove(conflict);
            }
        }
        let changed: BTreeSet<_> = before.took_theirs.symmetric_difference(&after.took_theirs).cloned().collect();
        let mut remerges = Vec::new();
        for (index, merge) in self.merges.open_in(before) {
            let theirs_before = before.theirs_in(index);
            let theirs_after = after.theirs_in(index);
            if theirs_before != theirs_after {
                remerges.push(Remerge { sides: merge.sides.clone(), theirs_before, theirs_after });
            }
        }
        let current = self.current_version();

        move || {
            if changed.is_empty() {
                return Resolution { conflicts, takes_theirs, step: None };
            }
            let outcomes: Vec<_> = remerges.into_iter().map(Remerge::run).collect();
            let mut wanted = current.clone();
            for outcome in &outcomes {
                wanted = carry_over(&outcome.before, &outcome.after, &wanted, &Strategy::Theirs);
            }
            if takes_theirs {
                after.overwritten.extend(find_overwritten(&current, &wanted, &outcomes, changed));
            } else {
                wanted = restore_overwritten(wanted, &mut after.overwritten, &changed);
            }
            Resolution { conflicts, takes_theirs, step: Some((Delta::between(&current, &wanted), after)) }
        }
    }

    pub(crate) fn apply_resolution(&mut self, resolution: Resolution) {
        let Resolution { conflicts, takes_theirs, step } = resolution;
        let side = if takes_theirs { "theirs" } else { "ours" };
        let label = format!("Take {side} in {}", counted(conflicts.len(), "conflict"));
        if !takes_theirs {
            self.merges.kept_ours.extend(conflicts);
        }
        self.version += 1;
        if let Some((delta, state)) = step {
            self.apply_as_step(label, delta, Some(state));
        }
    }

    pub(super) fn close_merges_from(&mut self, source: MergeSource) {
        for merge in &mut self.merges.all {
            merge.take_if(|merge| merge.source == source);
        }
        self.version += 1;
    }

    /// Closes every merge, once the map has been saved. True if Git was waiting for one of them.
    pub(crate) fn close_merges(&mut self) -> bool {
        let had_git_merge = self.conflicts().any(|conflict| conflict.party == MergeSource::Git);
        self.merges.all.fill_with(|| None);
        had_git_merge
    }
}

/// Makes in `onto` the change that leads from one version to another.
fn carry_over(from: &Version, to: &Version, onto: &Version, in_conflicts: &Strategy) -> Version {
    compare::merge([from, onto, to], in_conflicts).result
}

/// The edits in `current` that taking theirs writes over, which are those that taking it back would not restore.
fn find_overwritten(
    current: &Version,
    with_theirs: &Version,
    outcomes: &[Outcomes],
    conflicts: BTreeSet<ConflictId>,
) -> Option<Overwritten> {
    let mut taken_back = with_theirs.clone();
    for outcome in outcomes.iter().rev() {
        taken_back = carry_over(&outcome.after, &outcome.before, &taken_back, &Strategy::Theirs);
    }
    if taken_back.is_same(current) {
        return None;
    }
    Some(Overwritten { conflicts, versions: Arc::new([taken_back, current.clone()]) })
}

/// Brings back the edits that taking theirs in some conflicts wrote over, newest first, and forgets them.
fn restore_overwritten(
    mut version: Version,
    overwritten: &mut Vec<Overwritten>,
    conflicts: &BTreeSet<ConflictId>,
) -> Version {
    for edits in overwritten.iter_mut().rev() {
        if !edits.conflicts.is_disjoint(conflicts) {
            let [without, with] = &*edits.versions;
            // Where theirs still stands, this merge has a conflict, which leaves it standing.
            version = carry_over(without, with, &version, &Strategy::default());
            edits.conflicts.retain(|conflict| !conflicts.contains(conflict));
        }
    }
    overwritten.retain(|edits| !edits.conflicts.is_empty());
    version
}
