//! Keeping the scene, the problems and the selection's outline in step with the map.

use std::sync::Arc;
use std::time::{Duration, Instant};

use editor_edit::shape::{self, Shape};
use engine_assets::LoadMode;
use engine_level::prelude::*;
use engine_level::scene::Placed;
use engine_map::Object;

use super::{Document, StepContext};

/// How long checking may take in one frame. The rest waits for the next.
pub(crate) const CHECKING_TIME: Duration = Duration::from_millis(5);

/// What is derived from the selected objects.
struct DerivedSelection {
    placed: Vec<Placed>,
    is_any_locked: bool,
}

impl Document {
    /// Whether assets are loading, or have loaded and are not shown yet.
    pub fn is_loading(&self) -> bool {
        let assets = &self.level.assets;
        assets.progress().is_some()
            || self.checked_generation != assets.generation()
            || self.seen_arrivals != assets.terrain_arrivals()
    }

    /// [`Document::is_loading`], terrain images apart. Those of a large land are read for long after it can be used.
    pub fn is_loading_models(&self) -> bool {
        self.level.assets.is_loading_models() || self.checked_generation != self.level.assets.generation()
    }

    pub fn is_checking(&self) -> bool {
        !self.checker.is_done()
    }

    /// Takes in the assets that have loaded or changed since the last call, and checks a little more.
    pub fn catch_up(&mut self) {
        self.catch_up_for(CHECKING_TIME);
    }

    pub(crate) fn catch_up_for(&mut self, checking_time: Duration) {
        if self.checked_generation != self.level.assets.generation() {
            return self.derive_all();
        }
        self.follow_terrain_arrivals();
        if self.is_checking() {
            self.check(checking_time);
        }
    }

    /// A zone's bounds are a guess until its heights have been read.
    fn follow_terrain_arrivals(&mut self) {
        let arrivals = self.level.assets.terrain_arrivals();
        if std::mem::replace(&mut self.seen_arrivals, arrivals) == arrivals {
            return;
        }
        self.hold_images();
        let before = self.scene.zones().to_vec();
        self.sync_scene();
        if !before.iter().zip(self.scene.zones()).all(|(old, new)| Arc::ptr_eq(old, new)) {
            self.version += 1;
        }
    }

    /// Follows a move through the history. `context` is what the step restores, if there was a step.
    pub(super) fn after_step(&mut self, context: Option<StepContext>) {
        let Some(context) = context else { return self.derive_all() };
        let before = std::mem::replace(&mut self.context, context);
        let map = &self.level.map;
        let candidates = [self.context.current_zone, before.current_zone, map.zones().first().map(|zone| zone.id())];
        self.context.current_zone = candidates.into_iter().flatten().find(|zone| map.zone(*zone).is_some());
        self.follow_assets();
        self.mark_new_members();
        self.sync_scene();
        self.follow_new_selection(true);
        self.check(CHECKING_TIME);
    }

    pub(super) fn derive_all(&mut self) {
        self.follow_assets();
        self.derive_scene();
        self.check(CHECKING_TIME);
    }

    /// The shapes, in the order in which they apply.
    pub fn shapes_in_order(&self) -> &[Shape] {
        self.shapes.get_or_init(|| shape::in_order(&self.level))
    }

    /// The shapes among the selection, which may be vast.
    pub fn selected_shapes(&self) -> Vec<&Shape> {
        if self.selection().is_empty() {
            return Vec::new();
        }
        self.shapes_in_order().iter().filter(|shape| self.selection().contains(&shape.id)).collect()
    }

    fn follow_assets(&mut self) {
        self.shapes.take();
        if self.prefabs.get().is_some_and(|(templates, _)| !templates.are_of(&self.level)) {
            self.prefabs.take();
        }
        self.checked_generation = self.level.assets.generation();
        self.hold_images();
    }

    fn check(&mut self, time: Duration) {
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
        self.set_derived_selection(derived);
    }

    /// Derives the outline of a new selection, and makes one of its zones current.
    ///
    /// With `should_prune`, objects that are gone or hidden leave the selection first.
    pub(super) fn follow_new_selection(&mut self, should_prune: bool) {
        let mut objects = self.level.map.objects(self.context.selection.iter().copied());
        if should_prune {
            if !self.scene.mask().is_empty() {
                objects.retain(|object| !self.is_put_away(object));
            }
            if objects.len() < self.context.selection.len() {
                self.context.selection = Arc::new(objects.iter().map(Object::id).collect());
            }
        }
        self.context.open_group = self.group_to_open(&objects);
        let is_in_current_zone = objects.iter().any(|object| Some(object.zone().id()) == self.context.current_zone);
        if !is_in_current_zone && let Some(first) = objects.first() {
            self.context.current_zone = Some(first.zone().id());
        }
        let derived = self.derived_from(&objects);
        self.set_derived_selection(derived);
    }

    fn derived_from(&self, objects: &[Object<'_>]) -> DerivedSelection {
        let objects = self.shown().map.with_descendants(objects.to_vec());
        DerivedSelection {
            placed: self.scene.placed_objects(self.shown(), &objects),
            is_any_locked: !self.locked.is_empty() && objects.iter().any(|object| self.locked.holds(object)),
        }
    }

    fn set_derived_selection(&mut self, derived: DerivedSelection) {
        self.selected_placed = derived.placed;
        self.is_selection_locked = derived.is_any_locked;
        self.dragged_placed = None;
        self.version += 1;
        self.selection_version += 1;
    }
}
