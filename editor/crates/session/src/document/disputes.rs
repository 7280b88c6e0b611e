//! The conflicts of merges that have not been saved yet, and the designer's answers to them.

use std::collections::BTreeSet;
use std::sync::Arc;

use editor_versioning::compare::{self, Conflict, Merged, Subject, Version, Wish};
use engine_base::path_spelling::same_path;

use super::Document;
use super::rewrite::Rewrite;
use crate::keeping::{GivenUp, OpenMerge};

/// Whose work a merge took in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    Disk,
    Git,
}

/// A merge that had conflicts.
pub struct Dispute {
    pub party: Party,
    pub conflicts: Vec<Conflict>,
    sides: [Version; 3],
}

impl Dispute {
    /// Merges the sides, keeping ours in each conflict. Its notes are added to `notes`.
    pub(super) fn merge(party: Party, sides: [Version; 3], notes: &mut Vec<String>) -> (Version, Option<Self>) {
        let Merged { result, conflicts, notes: more } = compare::merge(sides.each_ref(), &Wish::default());
        notes.extend(more);
        (result, (!conflicts.is_empty()).then_some(Self { party, conflicts, sides }))
    }
}

/// One conflict, by the place of its dispute among all that the document has had.
pub type ConflictId = (usize, Subject);

/// What undoing a step takes back of the disputes.
#[derive(Clone, Default)]
pub(super) struct Standing {
    open: Vec<usize>,
    theirs: BTreeSet<ConflictId>,
    overwritten: Vec<Overwritten>,
}

impl Standing {
    /// Whether it has taken theirs since `before`, in a conflict that can no longer be asked about.
    pub(super) fn took_theirs_for_good(&self, before: &Self, disputes: &Disputes) -> bool {
        self.theirs.difference(&before.theirs).any(|(at, _)| disputes.all[*at].is_none())
    }
}

/// Edits made since a merge, which taking theirs in some conflicts wrote over. Taking ours again brings them back.
#[derive(Clone)]
struct Overwritten {
    ids: BTreeSet<ConflictId>,
    /// The map without them and with them.
    versions: Arc<[Version; 2]>,
}

#[derive(Default)]
pub(super) struct Disputes {
    /// `None` once it has been saved.
    all: Vec<Option<Dispute>>,
    kept_ours: BTreeSet<ConflictId>,
}

pub struct Settlement {
    ids: Vec<ConflictId>,
    takes_theirs: bool,
    /// `None` if the map has that side already.
    step: Option<(Rewrite, Standing)>,
}

fn set_chosen(chosen: &mut BTreeSet<ConflictId>, id: &ConflictId, is_chosen: bool) {
    _ = if is_chosen { chosen.insert(id.clone()) } else { chosen.remove(id) };
}

fn with_only_images(version: &Version, paths: &[String]) -> Version {
    let wanted = |path: &str| version.images.get(path).filter(|_| paths.iter().any(|it| same_path(it, path)));
    version.clone().without_images().completed(|path| wanted(path).cloned())
}

/// A conflict, and how it stands.
pub struct Choice<'a> {
    pub id: ConflictId,
    pub party: Party,
    pub conflict: &'a Conflict,
    /// `None` until the designer has said. Meanwhile the map has ours.
    pub takes_theirs: Option<bool>,
}

impl Document {
    pub(super) fn rewrite_with(&mut self, label: String, rewrite: Rewrite, disputes: Vec<Dispute>) -> bool {
        let (mut standing, known) = ((*self.focus.standing).clone(), self.disputes.all.len());
        standing.open.extend(known..known + disputes.len());
        let standing = Some(standing).filter(|_| !disputes.is_empty());
        self.disputes.all.extend(disputes.into_iter().map(Some));
        self.rewrite(label, rewrite, standing)
    }

    /// Those of an outside change, which stay open whatever is undone.
    pub(super) fn open_disputes(&mut self, disputes: Vec<Dispute>) {
        if disputes.is_empty() {
            return;
        }
        let new = self.disputes.all.len()..self.disputes.all.len() + disputes.len();
        self.disputes.all.extend(disputes.into_iter().map(Some));
        let open = |focus: &mut super::Focus| Arc::make_mut(&mut focus.standing).open.extend(new.clone());
        open(&mut self.focus);
        self.history.change_contexts(open);
        self.version += 1;
    }

    pub fn conflicts(&self) -> impl Iterator<Item = Choice<'_>> {
        let (standing, disputes) = (&self.focus.standing, &self.disputes);
        let open = standing.open.iter().filter_map(|at| Some((*at, disputes.all[*at].as_ref()?)));
        open.flat_map(move |(at, dispute)| {
            dispute.conflicts.iter().map(move |conflict| {
                let id = (at, conflict.subject.clone());
                let takes_theirs =
                    standing.theirs.contains(&id).then_some(true).or(disputes.kept_ours.contains(&id).then_some(false));
                Choice { id, party: dispute.party, conflict, takes_theirs }
            })
        })
    }

    pub fn unsettled_conflicts(&self) -> usize {
        self.conflicts().filter(|choice| choice.takes_theirs.is_none()).count()
    }

    /// Works out, on any thread, how to take one side in some conflicts. Edits made since the merge stay. Those to
    /// the very same thing count as ours.
    pub fn plan_settlement(
        &self,
        ids: Vec<ConflictId>,
        takes_theirs: bool,
    ) -> impl FnOnce() -> Settlement + Send + use<> {
        let (before, mut after) = (&self.focus.standing, (*self.focus.standing).clone());
        ids.iter().for_each(|id| set_chosen(&mut after.theirs, id, takes_theirs));
        let redone = |at: &usize| {
            let chosen = [&**before, &after]
                .map(|it| it.theirs.iter().filter(|id| id.0 == *at).map(|id| id.1.clone()).collect());
            (chosen[0] != chosen[1]).then_some((self.disputes.all[*at].as_ref()?.sides.clone(), chosen))
        };
        let (merges, current): (Vec<_>, _) = (before.open.iter().filter_map(redone).collect(), self.current_version());
        let changed: BTreeSet<_> = before.theirs.symmetric_difference(&after.theirs).cloned().collect();
        move || {
            let carried =
                |onto: &Version, [from, to]: [&Version; 2], wish| compare::merge([from, onto, to], &wish).result;
            let outcomes = |(sides, chosen): &([Version; 3], [BTreeSet<Subject>; 2])| {
                chosen.clone().map(|chosen| compare::merge(sides.each_ref(), &Wish::All(chosen)).result)
            };
            let turns: Vec<_> = merges.iter().map(outcomes).collect();
            let mut wanted =
                turns.iter().fold(current.clone(), |onto, turn| carried(&onto, turn.each_ref(), Wish::Theirs));
            if takes_theirs {
                let back =
                    turns.iter().rfold(wanted.clone(), |onto, [from, to]| carried(&onto, [to, from], Wish::Theirs));
                let lost = (!back.is_same(&current)).then(|| Arc::new([back, current.clone()]));
                after.overwritten.extend(lost.map(|versions| Overwritten { ids: changed.clone(), versions }));
            } else {
                for lost in after.overwritten.iter_mut().rev().filter(|lost| !lost.ids.is_disjoint(&changed)) {
                    // Where theirs still stands, this is a conflict, which leaves it.
                    wanted = carried(&wanted, lost.versions.each_ref(), Wish::default());
                    lost.ids.retain(|id| !changed.contains(id));
                }
                after.overwritten.retain(|lost| !lost.ids.is_empty());
            }
            let standing = (!changed.is_empty()).then_some(after);
            Settlement { ids, takes_theirs, step: standing.map(|standing| (Rewrite::new(&current, &wanted), standing)) }
        }
    }

    pub fn settle(&mut self, Settlement { ids, takes_theirs, step }: Settlement) {
        // Theirs counts for more, so undoing it brings an earlier answer back.
        self.disputes.kept_ours.extend(ids.iter().filter(|_| !takes_theirs).cloned());
        self.version += 1;
        if let Some((rewrite, standing)) = step {
            let side = if takes_theirs { "theirs" } else { "ours" };
            self.rewrite(
                format!("Take {side} in {}", editor_edit::wording::counted(ids.len(), "conflict")),
                rewrite,
                Some(standing),
            );
        }
    }

    pub(super) fn close_disputes_with(&mut self, party: Party) {
        self.disputes.all.iter_mut().for_each(|dispute| drop(dispute.take_if(|it| it.party == party)));
        self.version += 1;
    }

    pub(super) fn open_merges(&self) -> Vec<OpenMerge> {
        let open = self.focus.standing.open.iter().filter_map(|at| Some((*at, self.disputes.all[*at].as_ref()?)));
        let question = |(at, dispute): (usize, &Dispute)| {
            let answers: Vec<_> = self.conflicts().filter(|it| it.id.0 == at).map(|it| it.takes_theirs).collect();
            let edited = [1, 2].map(|side| dispute.sides[side].changed_images(&dispute.sides[0])).concat();
            let is_edited = |path: &str| edited.iter().any(|it| same_path(it, path));
            let paths = Vec::from_iter(compare::images_in_question(&dispute.sides, is_edited));
            let given_up = |lost: &Overwritten| {
                let is_among = |place: &usize| lost.ids.contains(&(at, dispute.conflicts[*place].subject.clone()));
                let conflicts: Vec<_> = (0..dispute.conflicts.len()).filter(is_among).collect();
                let [without, with] = &*lost.versions;
                let changed = with.changed_images(without);
                let versions = [without, with].map(|it| with_only_images(it, &changed));
                (!conflicts.is_empty()).then_some(GivenUp { conflicts, versions })
            };
            OpenMerge {
                sides: dispute.sides.each_ref().map(|side| with_only_images(side, &paths)),
                is_from_git: dispute.party == Party::Git,
                answers,
                given_up: self.focus.standing.overwritten.iter().filter_map(given_up).collect(),
            }
        };
        open.map(question).collect()
    }

    /// The map has the outcome already, so this only brings back the questions and their answers.
    pub(super) fn reopen(&mut self, OpenMerge { sides, is_from_git, answers, given_up }: OpenMerge) {
        let party = if is_from_git { Party::Git } else { Party::Disk };
        let Some(dispute) = Dispute::merge(party, sides, &mut Vec::new()).1 else { return };
        let (at, standing) = (self.disputes.all.len(), Arc::make_mut(&mut self.focus.standing));
        // Another release may find other conflicts, and then all are asked again.
        for (conflict, answer) in
            dispute.conflicts.iter().zip(&answers).filter(|_| answers.len() == dispute.conflicts.len())
        {
            let chosen = answer
                .map(|takes_theirs| if takes_theirs { &mut standing.theirs } else { &mut self.disputes.kept_ours });
            chosen.into_iter().for_each(|chosen| chosen.extend([(at, conflict.subject.clone())]));
        }
        for GivenUp { conflicts, versions } in given_up.into_iter().filter(|_| answers.len() == dispute.conflicts.len())
        {
            let id = |place: &usize| Some((at, dispute.conflicts.get(*place)?.subject.clone()));
            let ids = conflicts.iter().filter_map(id).collect();
            standing.overwritten.push(Overwritten { ids, versions: Arc::new(versions) });
        }
        standing.open.push(at);
        self.disputes.all.push(Some(dispute));
    }

    /// Once the map has been saved. True if Git was waiting for them.
    pub fn close_disputes(&mut self) -> bool {
        let had_git = self.conflicts().any(|choice| choice.party == Party::Git);
        self.disputes.all.fill_with(|| None);
        had_git
    }
}
