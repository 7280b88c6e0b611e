//! Turning a document into another version of itself, in a way that keeps the selection.

use std::sync::Arc;

use editor_edit::commands::Swap;
use editor_versioning::compare::{self, Subject, Version};
use engine_assets::Raster;
use engine_level::Level;
use engine_level::prefabs::PrefabFile;
use engine_level::prelude::*;
use engine_map::{Name, Patch};

use super::Document;
use super::merge_state::ConflictState;

/// All that differs between two versions. Working it out can take a while, and needs no document.
pub(crate) struct Delta {
    patch: Patch,
    /// The new `project.toml`, if it differs.
    project: Option<Vec<u8>>,
    images: Vec<ImageChange>,
    prefabs: Vec<(Name, Option<PrefabFile>)>,
}

struct ImageChange {
    path: String,
    old: Option<Arc<Raster>>,
    new: Arc<Raster>,
}

impl Delta {
    pub(super) fn between(from: &Version, to: &Version) -> Self {
        let patch = if from.map.has_same_bytes(&to.map) {
            Patch::between(&from.map, &from.map)
        } else {
            compare::keeping_ids(from, to)
        };
        let project = if to.project == from.project { None } else { Some(to.project.clone()) };
        let mut images = Vec::new();
        for path in to.image_paths() {
            let old = from.images.get(&path);
            if let Some(new) = to.images.get(&path)
                && old != Some(new)
            {
                images.push(ImageChange { path, old: old.cloned(), new: new.clone() });
            }
        }
        Self { patch, project, images, prefabs: to.changed_prefabs(from) }
    }

    fn is_empty(&self) -> bool {
        self.patch.is_empty() && self.project.is_none() && self.images.is_empty() && self.prefabs.is_empty()
    }

    /// The swap that applies this to a level, which must hold the images as they were.
    pub(super) fn into_swap(self, level: &Level) -> Swap {
        let images = self.images.into_iter().map(|image| (image.path, image.new)).collect();
        let mut prefabs = level.prefabs.clone();
        for (name, file) in self.prefabs {
            prefabs.replace(&name, file);
        }
        Swap::new(level, self.patch, self.project, images).with_prefabs(level, &prefabs)
    }
}

impl Document {
    /// Applies a delta, and any new state of the conflicts, as one step. False if nothing changed, which leaves no step.
    pub(super) fn apply_as_step(&mut self, label: String, delta: Delta, conflicts: Option<ConflictState>) -> bool {
        if delta.is_empty() && conflicts.is_none() {
            return false;
        }
        let swap = self.swap_for(delta);
        let mut after = self.context.clone();
        if let Some(conflicts) = conflicts {
            after.conflicts = Arc::new(conflicts);
        }
        self.preview = None;
        let context = self.history.record(&mut self.level, label, swap, [self.context.clone(), after]);
        self.after_step(context);
        true
    }

    /// Applies a change that is not the user's own. It is no step, so no undo takes it back.
    pub(super) fn apply_external_change(&mut self, delta: Delta) {
        if delta.is_empty() {
            return;
        }
        let mut swap = self.swap_for(delta);
        let before = self.level_with_images();
        swap.apply(&mut self.level);
        self.edit_tracker.skip_to(&self.level.map);
        self.history.note_outside_change(&before, swap.unshared_bytes(&self.level));
        self.preview = None;
        self.after_step(Some(self.context.clone()));
    }

    fn swap_for(&mut self, delta: Delta) -> Swap {
        for image in &delta.images {
            // The file may hold the new pixels already, and an undo must bring back the old.
            self.level.images.replace(&image.path, image.old.clone());
        }
        delta.into_swap(&self.level)
    }

    /// Gives the work of taking some subjects, or with `None` everything, back to an older version.
    pub(crate) fn prepare_revert(
        &self,
        mut old: Version,
        subjects: Option<Vec<Subject>>,
    ) -> impl FnOnce() -> Delta + Send + use<> {
        // A prefab that has been saved since may be in use in other maps, so going back altogether does not delete it.
        if subjects.is_none()
            && let Some(prefabs) = &mut old.prefabs
        {
            for (name, file) in self.level.prefabs.all() {
                if prefabs.file(name).is_none() && self.saved.version.prefab(name).is_some() {
                    prefabs.replace(name, Some(file.clone()));
                }
            }
        }
        let current = self.current_version();
        let assets = self.level.assets.clone();
        move || {
            let current = current.completed(|path| old.images.get(path).and_then(|_| assets.lim_tex(path).ok()));
            match subjects {
                Some(subjects) => Delta::between(&current, &compare::revert(&old, &current, &subjects)),
                None => Delta::between(&current, &old),
            }
        }
    }

    /// Applies a prepared revert as one step. False if that changes nothing.
    pub(crate) fn apply_revert(&mut self, label: String, revert: Delta) -> bool {
        self.apply_as_step(label, revert, None)
    }
}
