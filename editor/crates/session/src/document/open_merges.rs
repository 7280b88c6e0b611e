//! Putting a document's open merges into its autosave, and opening them again on recovery.

use std::sync::Arc;

use editor_versioning::compare::{self, Version};
use engine_base::path_spelling::same_path;

use super::Document;
use super::merge_state::{ConflictId, ConflictedMerge, MergeLog, MergeSource, Overwritten};
use crate::storage::{OpenMerge, OverwrittenEdits};

impl Document {
    pub(super) fn open_merges(&self) -> Vec<OpenMerge> {
        let open = self.merges.open_in(&self.context.conflicts);
        open.map(|(index, merge)| self.snapshot_of_merge(index, merge)).collect()
    }

    /// A merge with its answers, and with only the images that bear on it.
    fn snapshot_of_merge(&self, index: usize, merge: &ConflictedMerge) -> OpenMerge {
        let [base, ours, theirs] = &merge.sides;
        let edited = [ours.changed_images(base), theirs.changed_images(base)].concat();
        let is_edited = |path: &str| edited.iter().any(|edited| same_path(edited, path));
        let images = Vec::from_iter(compare::images_in_question(&merge.sides, is_edited));

        let ids = conflict_ids(index, merge);
        let mut overwritten = Vec::new();
        for edits in &self.context.conflicts.overwritten {
            let conflicts: Vec<_> = (0..ids.len()).filter(|&place| edits.conflicts.contains(&ids[place])).collect();
            if !conflicts.is_empty() {
                let [without, with] = &*edits.versions;
                let changed = with.changed_images(without);
                let versions = [with_only_images(without, &changed), with_only_images(with, &changed)];
                overwritten.push(OverwrittenEdits { conflicts, versions });
            }
        }
        OpenMerge {
            sides: merge.sides.each_ref().map(|side| with_only_images(side, &images)),
            is_from_git: merge.source == MergeSource::Git,
            answers: ids.iter().map(|id| self.answer_to(id)).collect(),
            overwritten,
        }
    }

    /// Brings back the conflicts of a merge and their answers. The map has its result already.
    pub(super) fn reopen_merge(&mut self, stored: OpenMerge) {
        let source = if stored.is_from_git { MergeSource::Git } else { MergeSource::Disk };
        let mut log = MergeLog::default();
        log.merge(source, stored.sides);
        let Some(merge) = log.conflicted.pop() else { return };
        let index = self.merges.all.len();
        let ids = conflict_ids(index, &merge);
        self.merges.all.push(Some(merge));
        let state = Arc::make_mut(&mut self.context.conflicts);
        state.open.push(index);

        // Another release may find other conflicts, and then all are asked again.
        if stored.answers.len() != ids.len() {
            return;
        }
        for (id, answer) in ids.iter().zip(stored.answers) {
            if let Some(takes_theirs) = answer {
                let answered = if takes_theirs { &mut state.took_theirs } else { &mut self.merges.kept_ours };
                answered.insert(id.clone());
            }
        }
        for edits in stored.overwritten {
            let conflicts = edits.conflicts.iter().filter_map(|&place| ids.get(place).cloned()).collect();
            state.overwritten.push(Overwritten { conflicts, versions: Arc::new(edits.versions) });
        }
    }
}

fn conflict_ids(index: usize, merge: &ConflictedMerge) -> Vec<ConflictId> {
    merge.conflicts.iter().map(|conflict| (index, conflict.subject.clone())).collect()
}

fn with_only_images(version: &Version, paths: &[String]) -> Version {
    version.clone().without_images().completed(|path| {
        let is_wanted = paths.iter().any(|wanted| same_path(wanted, path));
        if is_wanted { version.images.get(path).cloned() } else { None }
    })
}
