//! All that guests get of one moment of the host's level.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_map::Map;
use engine_map::prelude::*;

use super::edited_image::EditedImage;
use super::manifest::Manifest;
use super::map_diff::zone_runs;
use crate::wire::{Changes, ProjectChange, Splice};

/// The edited images, by their paths as the map writes them.
pub type EditedImages = BTreeMap<String, Arc<EditedImage>>;

#[derive(Default, PartialEq, Eq)]
pub struct SharedProject {
    pub text: String,
    pub player_model: Option<String>,
}

pub struct State {
    /// Counts up from one state to the next.
    pub number: u64,
    pub map: Map,
    pub project: Arc<SharedProject>,
    pub images: EditedImages,
    pub manifest: Arc<Manifest>,
}

impl State {
    /// What turns an earlier state into this one, and the fresh bytes for that.
    pub fn changes_from(&self, old: Option<&Self>) -> (Changes, Vec<u8>) {
        let old = old.filter(|old| old.manifest.root == self.manifest.root);
        let mut changes = Changes { starts_afresh: old.is_none(), ..Changes::default() };
        let mut fresh = Vec::new();

        if old.is_none_or(|old| old.project != self.project) {
            let text = splice(old.map_or("", |old| &old.project.text), &self.project.text, &mut fresh);
            changes.project = Some(ProjectChange { text, player_model: self.project.player_model.clone() });
        }
        let old_head = old.map_or("", Self::head);
        if old_head != self.head() {
            changes.head = Some(splice(old_head, self.head(), &mut fresh));
        }
        changes.zones = zone_runs(old.map(|old| &old.map), &self.map, &mut fresh);

        let old_paths = old.into_iter().flat_map(|old| old.images.keys());
        changes.unedited_images = old_paths.filter(|path| !self.images.contains_key(*path)).cloned().collect();
        for (path, image) in &self.images {
            let old_image = old.and_then(|old| old.images.get(path)).map(Arc::as_ref);
            changes.images.extend(image.change_from(old_image, path, &mut fresh));
        }

        let empty = Manifest::default();
        let old_manifest = old.map_or(&empty, |old| &old.manifest);
        changes.listings = self.manifest.changes_from(old_manifest);
        let expected_bytes = self.manifest.expected_bytes;
        changes.expected_bytes = (expected_bytes != old_manifest.expected_bytes).then_some(expected_bytes);
        (changes, fresh)
    }

    fn head(&self) -> &str {
        self.map.pages_of(None).first().map_or("", |page| page.text())
    }
}

fn splice(old: &str, new: &str, fresh: &mut Vec<u8>) -> Splice {
    let splice = Splice::between(old.as_bytes(), new.as_bytes());
    fresh.extend_from_slice(&new.as_bytes()[splice.kept_start..][..splice.fresh]);
    splice
}
