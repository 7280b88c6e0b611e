//! Turning a document into another version of itself, as one step that keeps the selection.

use std::sync::Arc;

use engine_core::assets::Raster;
use engine_core::map::Patch;

use super::Document;
use super::disputes::Standing;
use crate::compare::{self, Subject, Version};
use crate::edit::Swap;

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
}

impl Document {
    /// False if it changed nothing, and so left no step.
    pub(super) fn rewrite(&mut self, label: String, rewrite: Rewrite, standing: Option<Standing>) -> bool {
        if rewrite.is_empty() && standing.is_none() {
            return false;
        }
        let mut images = Vec::new();
        for (path, old, new) in rewrite.images {
            // The file may hold the new pixels already, and an undo must bring back the old.
            self.level.images.replace(&path, old);
            images.push((path, new));
        }
        let (swap, mut after) = (Swap::new(&self.level, rewrite.patch, rewrite.project, images), self.focus.clone());
        after.standing = standing.map_or(after.standing, Arc::new);
        self.preview = None;
        let step = self.history.record(&mut self.level, label, swap, [self.focus.clone(), after]);
        self.after_step(step);
        true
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
