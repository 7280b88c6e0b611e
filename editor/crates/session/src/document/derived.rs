//! Keeping the scene, the problems and the selection's outline in step with the map.

use std::sync::Arc;
use std::time::{Duration, Instant};

use engine_assets::LoadMode;
use engine_level::prelude::*;
use engine_level::scene::Placed;
use engine_map::Object;

use super::Document;

/// Checking goes on in the next frame after this long.
pub const CHECKING_TIME: Duration = Duration::from_millis(5);

impl Document {
    /// Whether assets are loading, or have loaded and are not shown yet.
    pub fn is_loading(&self) -> bool {
        self.level.assets.progress().is_some() || self.checked_generation != self.level.assets.generation()
    }

    pub fn is_checking(&self) -> bool {
        !self.checker.is_done()
    }

    /// Takes in the assets that have loaded or changed since the last call, and checks a little more.
    pub fn catch_up(&mut self) {
        self.catch_up_for(CHECKING_TIME);
    }

    pub fn catch_up_for(&mut self, time: Duration) {
        if self.checked_generation != self.level.assets.generation() {
            self.derive_all();
        } else if self.is_checking() {
            self.check(time);
        }
    }

    pub(super) fn derive_all(&mut self) {
        self.follow_assets();
        self.derive_scene();
        self.check(CHECKING_TIME);
    }

    pub(super) fn follow_assets(&mut self) {
        if std::mem::replace(&mut self.checked_generation, self.level.assets.generation()) != self.checked_generation {
            self.note_loaded_images();
        }
    }

    pub(super) fn check(&mut self, time: Duration) {
        let version = self.checker.version();
        self.checker.advance(&self.level, LoadMode::Background, Some(Instant::now() + time));
        if self.checker.version() != version {
            self.tallies.take();
        }
    }

    pub(super) fn derive_scene(&mut self) {
        self.sync_scene();
        self.derive_selection();
    }

    pub(super) fn sync_scene(&mut self) {
        let level = self.preview.as_ref().map_or(&self.level, |preview| &preview.level);
        self.objects_visited += self.scene.sync(level, LoadMode::Background);
    }

    pub(super) fn derive_selection(&mut self) {
        let derived = self.derived_from(&self.selected_objects());
        self.take_derived(derived);
    }

    /// The same for a new selection, which makes one of its zones current. `should_prune` drops what is gone or hidden.
    pub(super) fn settle_selection(&mut self, should_prune: bool) {
        let mut objects = self.level.map.objects(self.focus.selection.iter().copied());
        if should_prune && !self.scene.mask().is_empty() {
            objects.retain(|object| !self.scene.mask().hides(object));
        }
        if should_prune && objects.len() < self.focus.selection.len() {
            self.focus.selection = Arc::new(objects.iter().map(Object::id).collect());
        }
        if !objects.iter().any(|object| Some(object.zone().id()) == self.focus.zone) {
            self.focus.zone = objects.first().map(|object| object.zone().id()).or(self.focus.zone);
        }
        let derived = self.derived_from(&objects);
        self.take_derived(derived);
    }

    /// What to draw for the selected objects, and whether any is locked.
    fn derived_from(&self, objects: &[Object<'_>]) -> (Vec<Placed>, bool) {
        let is_locked = !self.locked.is_empty() && objects.iter().any(|object| self.locked.holds(object));
        (self.scene.placed_objects(self.shown(), objects), is_locked)
    }

    fn take_derived(&mut self, derived: (Vec<Placed>, bool)) {
        ((self.selected_placed, self.is_selection_locked), self.dragged_placed) = (derived, None);
        (self.version, self.selection_version) = (self.version + 1, self.selection_version + 1);
    }
}
