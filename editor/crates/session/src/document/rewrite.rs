//! Turning a document into another version of itself, as one step that keeps the selection.

use std::sync::Arc;

use editor_edit::commands::Swap;
use editor_versioning::compare::{self, Subject, Version};
use engine_assets::Raster;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Patch;

use super::Document;
use super::disputes::Standing;

/// All that differs between two versions. Working it out can take a while, and needs no document.
pub struct Rewrite {
    patch: Patch,
    project: Option<Vec<u8>>,
    /// Each with what it was.
    images: Vec<(String, Option<Arc<Raster>>, Arc<Raster>)>,
}

impl Rewrite {
    pub fn new(from: &Version, to: &Version) -> Self {
        let image = |path: String| {
            let (old, new) = (from.images.get(&path), to.images.get(&path)?);
            (old != Some(new)).then(|| (path, old.cloned(), new.clone()))
        };
        Self {
            patch: match from.map.has_same_bytes(&to.map) {
                true => Patch::between(&from.map, &from.map),
                false => compare::keeping_ids(&from.map, &to.map),
            },
            project: Some(to.project.clone()).filter(|project| *project != from.project),
            images: to.image_paths().into_iter().filter_map(image).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.patch.is_empty() && self.project.is_none() && self.images.is_empty()
    }

    /// For a level that holds the images as they were.
    pub(super) fn into_swap(self, level: &Level) -> Swap {
        let images = self.images.into_iter().map(|(path, _, new)| (path, new)).collect();
        Swap::new(level, self.patch, self.project, images)
    }
}

impl Document {
    /// False if it changed nothing, and so left no step.
    pub(super) fn rewrite(&mut self, label: String, rewrite: Rewrite, standing: Option<Standing>) -> bool {
        if rewrite.is_empty() && standing.is_none() {
            return false;
        }
        let (swap, mut after) = (self.swap_for(rewrite), self.focus.clone());
        after.standing = standing.map_or(after.standing, Arc::new);
        self.preview = None;
        let step = self.history.record(&mut self.level, label, swap, [self.focus.clone(), after]);
        self.after_step(step);
        true
    }

    /// Takes in a change that is not the designer's own. It is no step, so no undo takes it back.
    pub(super) fn take_outside_change(&mut self, rewrite: Rewrite) {
        if rewrite.is_empty() {
            return;
        }
        let mut swap = self.swap_for(rewrite);
        let before = self.level_with_images();
        swap.apply(&mut self.level);
        self.history.note_outside_change(&before, swap.weight_beside(&self.level));
        self.preview = None;
        self.after_step(Some(self.focus.clone()));
    }

    fn swap_for(&mut self, rewrite: Rewrite) -> Swap {
        for (path, old, _) in &rewrite.images {
            // The file may hold the new pixels already, and an undo must bring back the old.
            self.level.images.replace(path, old.clone());
        }
        rewrite.into_swap(&self.level)
    }

    /// Works out, on any thread, how to take back one difference from an older version, or all of them.
    pub fn plan_reversal(
        &self,
        old: Version,
        subjects: Option<Vec<Subject>>,
    ) -> impl FnOnce() -> Rewrite + Send + use<> {
        let current = self.current_version();
        move || {
            Rewrite::new(&current, &subjects.map_or(old.clone(), |subjects| compare::revert(&old, &current, &subjects)))
        }
    }

    /// False if that changes nothing.
    pub fn revert(&mut self, label: String, reversal: Rewrite) -> bool {
        self.rewrite(label, reversal, None)
    }
}
