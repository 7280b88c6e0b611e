//! An open map: its history, the selection, and everything derived from them.

mod files;
mod selection;

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_core::Level;
use engine_core::assets::Patience;
use engine_core::map::{EditError, Object, ObjectId, Zone, ZoneId};
use engine_core::scene::{Marks, Placed, Scene, ZoneScene};
use files::Saved;
pub use files::{Home, NEW_MAP_NAME};
pub use selection::{Choose, Veil};

use crate::check::{Problem, check};
use crate::edit::{Command, History};
use crate::prefabs::Prefab;

/// Shared, because every step of the history remembers two.
pub type Selection = Arc<BTreeSet<ObjectId>>;

/// What comes back with a step of the history.
#[derive(Clone, Default)]
pub struct Focus {
    selection: Selection,
    /// The newest copies, each after the object that it follows.
    pairs: Arc<Vec<(ObjectId, ObjectId)>>,
}

/// The level as it would be if the gesture in progress ended now.
struct Preview {
    level: Level,
    selection: Selection,
}

pub struct Document {
    level: Level,
    home: Home,
    history: History<Focus>,
    saved: Saved,
    preview: Option<Preview>,
    focus: Focus,
    current_zone: Option<ZoneId>,
    locked: Marks,
    prefabs: Vec<Prefab>,
    /// These follow the preview, where there is one.
    scene: Scene,
    selected_placed: Vec<Placed>,
    is_selection_locked: bool,
    problems: Vec<Problem>,
    /// The generation of the assets that `problems` was found with.
    checked_generation: u64,
    version: u64,
    objects_visited: usize,
}

impl Document {
    /// Its assets load in the background: see [`Document::catch_up_with_assets`].
    pub fn new(level: Level, home: Home) -> Self {
        let mut document = Self {
            current_zone: level.map.zones().first().map(|zone| zone.id()),
            saved: Saved::of(&level),
            level,
            home,
            history: History::default(),
            preview: None,
            focus: Focus::default(),
            locked: Marks::default(),
            prefabs: Vec::new(),
            scene: Scene::default(),
            selected_placed: Vec::new(),
            is_selection_locked: false,
            problems: Vec::new(),
            checked_generation: 0,
            version: 0,
            objects_visited: 0,
        };
        document.derive_all();
        document
    }

    /// The level that would be saved.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The level to show, with the gesture in progress.
    pub fn shown(&self) -> &Level {
        self.preview.as_ref().map_or(&self.level, |preview| &preview.level)
    }

    pub fn history(&self) -> &History<Focus> {
        &self.history
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Goes up whenever anything that is shown changes.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// How many objects have been visited to keep the scene in step, for tests of how much work an edit is.
    pub fn objects_visited(&self) -> usize {
        self.objects_visited
    }

    pub fn selection(&self) -> &Selection {
        self.preview.as_ref().map_or(&self.focus.selection, |preview| &preview.selection)
    }

    pub fn selected_ids(&self) -> Vec<ObjectId> {
        self.selection().iter().copied().collect()
    }

    /// The selection as it is shown, in file order.
    pub fn selected_objects(&self) -> Vec<Object<'_>> {
        self.shown().map.objects(self.selection().iter().copied())
    }

    pub fn selected_placed(&self) -> &[Placed] {
        &self.selected_placed
    }

    pub fn current_zone(&self) -> Option<&Arc<Zone>> {
        self.shown().map.zone(self.current_zone?)
    }

    pub fn zone_scene(&self, zone: ZoneId) -> Option<&ZoneScene> {
        self.scene.zones().get(self.shown().map.zone_index(zone)?).map(|scene| &**scene)
    }

    pub fn make_current(&mut self, zone: ZoneId) {
        self.current_zone = Some(zone);
        self.version += 1;
    }

    /// The command that carries on from the last duplicate, if there was one.
    pub fn repeat(&self, count: usize) -> Option<Command> {
        self.can_repeat().then(|| Command::Repeat { pairs: self.focus.pairs.to_vec(), count })
    }

    pub fn can_repeat(&self) -> bool {
        !self.focus.pairs.is_empty()
    }

    /// Makes an edit as one step of the history, and gives its warnings. What it adds becomes the selection.
    pub fn execute(&mut self, command: &Command) -> Result<Vec<String>, EditError> {
        self.preview = None;
        let planned = self.refuse_locked(command).and_then(|()| command.plan(&self.level));
        let mut planned = planned.inspect_err(|_| self.derive_scene())?;
        let (warnings, added) = (std::mem::take(&mut planned.warnings), std::mem::take(&mut planned.added));
        let mut after = self.focus.clone();
        if !planned.pairs.is_empty() {
            after.pairs = Arc::new(std::mem::take(&mut planned.pairs));
            after.selection = Arc::new(after.pairs.iter().map(|(_, copy)| *copy).collect());
        } else if !added.is_empty() || matches!(command, Command::Remove(_)) {
            after.selection = Arc::new(added.iter().copied().collect());
        }
        let step = self.history.apply(&mut self.level, planned, [self.focus.clone(), after]);
        self.reveal(&added);
        self.after_step(step);
        Ok(warnings)
    }

    /// Shows what a command would do, without doing it.
    pub fn preview(&mut self, command: &Command) -> Result<(), EditError> {
        self.refuse_locked(command)?;
        let (mut planned, mut level) = (command.plan(&self.level)?, self.level.clone());
        level.map.apply(&mut planned.patch);
        let added = Some(planned.added).filter(|added| !added.is_empty());
        let selection = added.map_or(self.focus.selection.clone(), |added| Arc::new(added.into_iter().collect()));
        self.preview = Some(Preview { level, selection });
        self.derive_scene();
        Ok(())
    }

    pub fn cancel_preview(&mut self) {
        if self.preview.take().is_some() {
            self.derive_scene();
        }
    }

    pub fn undo(&mut self) {
        self.go_to(self.history.progress().0.saturating_sub(1));
    }

    pub fn redo(&mut self) {
        self.go_to(self.history.progress().0 + 1);
    }

    /// Undoes or redoes until so many steps are done.
    pub fn go_to(&mut self, done: usize) {
        self.preview = None;
        let step = self.history.go_to(&mut self.level, done);
        self.after_step(step);
    }

    /// Whether assets are loading, or have loaded and are not shown yet.
    pub fn is_loading(&self) -> bool {
        self.level.assets.progress().is_some() || self.checked_generation != self.level.assets.generation()
    }

    /// Takes in the assets that have loaded or changed since the last call.
    pub fn catch_up_with_assets(&mut self) {
        if self.checked_generation != self.level.assets.generation() {
            self.derive_all();
        }
    }

    fn after_step(&mut self, focus: Option<Focus>) {
        if let Some(focus) = focus {
            self.focus = focus;
            self.follow_selection();
        }
        self.derive_all();
    }

    fn derive_all(&mut self) {
        self.checked_generation = self.level.assets.generation();
        self.derive_scene();
        self.problems = check(&self.level, Patience::Later);
    }

    fn derive_scene(&mut self) {
        let level = self.preview.as_ref().map_or(&self.level, |preview| &preview.level);
        self.objects_visited += self.scene.sync(level, Patience::Later);
        self.derive_selection();
    }

    fn derive_selection(&mut self) {
        let objects = self.selected_objects();
        let is_locked = !self.locked.is_empty() && objects.iter().any(|object| self.locked.holds(object));
        (self.selected_placed, self.is_selection_locked) =
            (self.scene.placed_objects(self.shown(), &objects), is_locked);
        self.version += 1;
    }
}
