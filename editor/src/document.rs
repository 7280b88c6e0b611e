//! An open map: its history, the selection, and everything derived from them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::assets::{Assets, Patience};
use engine_core::map::{EditError, Map, Object, ObjectId, Zone, ZoneId};
use engine_core::project::Project;
use engine_core::scene::{Placed, Scene, ZoneScene};
use engine_core::store::StoreError;
use engine_core::{Level, store};

use crate::check::{Problem, check};
use crate::edit::{Command, History, Revision};

pub const NEW_MAP_NAME: &str = "untitled.map";

/// Shared, because every step of the history remembers two.
pub type Selection = Arc<BTreeSet<ObjectId>>;

/// Where a map is kept.
pub enum Home {
    File(PathBuf),
    /// A new map in a project that is on disk.
    Untitled,
    /// The map and its assets came out of the program, into a folder that lasts as long as the document.
    BuiltIn {
        folder: tempfile::TempDir,
        file_name: &'static str,
    },
}

pub struct Document {
    level: Level,
    home: Home,
    history: History<Selection>,
    saved: Revision,
    /// The map as its file held it when last opened or saved.
    saved_map: Map,
    /// The level as it would be if the gesture in progress ended now.
    preview: Option<Level>,
    selection: Selection,
    current_zone: Option<ZoneId>,
    /// These follow the preview, where there is one.
    scene: Scene,
    selected_placed: Vec<Placed>,
    problems: Vec<Problem>,
    /// The generation of the assets that `problems` was found with.
    checked_generation: u64,
    version: u64,
    objects_visited: usize,
}

impl Document {
    pub fn open(path: &Path, root: Option<&Path>) -> Result<Self, StoreError> {
        let level = store::open(path, root)?;
        Ok(Self::new(level, Home::File(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))))
    }

    /// Its assets load in the background: see [`Document::catch_up_with_assets`].
    pub fn new(level: Level, home: Home) -> Self {
        let mut document = Self {
            current_zone: level.map.zones().first().map(|zone| zone.id()),
            saved_map: level.map.clone(),
            level,
            home,
            history: History::default(),
            saved: Revision::default(),
            preview: None,
            selection: Selection::default(),
            scene: Scene::default(),
            selected_placed: Vec::new(),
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
        self.preview.as_ref().unwrap_or(&self.level)
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn file_name(&self) -> String {
        match &self.home {
            Home::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            Home::Untitled => NEW_MAP_NAME.to_owned(),
            Home::BuiltIn { file_name, .. } => (*file_name).to_owned(),
        }
    }

    pub fn history(&self) -> &History<Selection> {
        &self.history
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.history.revision() != self.saved
    }

    /// Whether saving would overwrite somebody else's change. A file that cannot be read has none to lose.
    pub fn has_changed_on_disk(&self) -> bool {
        matches!(&self.home, Home::File(path) if std::fs::read(path).is_ok_and(|bytes| bytes != self.saved_map.to_bytes()))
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
        &self.selection
    }

    /// The selection as it is shown, in file order.
    pub fn selected_objects(&self) -> Vec<Object<'_>> {
        self.shown().map.objects(self.selection.iter().copied())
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

    /// Selects objects, and makes a zone that holds some of them current.
    pub fn select(&mut self, selection: Selection) {
        self.selection = selection;
        self.follow_selection();
        self.derive_selection();
    }

    /// Makes an edit as one step of the history, and gives its warnings. What it adds becomes the selection.
    pub fn execute(&mut self, command: &Command) -> Result<Vec<String>, EditError> {
        self.preview = None;
        let planned = command.plan(&self.level).inspect_err(|_| self.derive_scene())?;
        let after = match command {
            Command::Add(_) => Arc::new(planned.added.into_iter().collect()),
            Command::Remove(_) => Selection::default(),
            _ => self.selection.clone(),
        };
        let step =
            self.history.apply(&mut self.level.map, planned.label, planned.patch, [self.selection.clone(), after]);
        self.after_step(step);
        Ok(planned.warnings)
    }

    /// Shows what a command would do, without doing it.
    pub fn preview(&mut self, command: &Command) -> Result<(), EditError> {
        let mut patch = command.plan(&self.level)?.patch;
        self.preview.insert(self.level.clone()).map.apply(&mut patch);
        self.derive_scene();
        Ok(())
    }

    pub fn cancel_preview(&mut self) {
        if self.preview.take().is_some() {
            self.derive_scene();
        }
    }

    pub fn undo(&mut self) {
        self.preview = None;
        let step = self.history.undo(&mut self.level.map);
        self.after_step(step);
    }

    pub fn redo(&mut self) {
        self.preview = None;
        let step = self.history.redo(&mut self.level.map);
        self.after_step(step);
    }

    /// Saves to `path`, which becomes the map's file. With `new_root`, its assets are looked for there from now on.
    pub fn save_to(&mut self, path: &Path, new_root: Option<&Path>) -> Result<(), StoreError> {
        store::save(&self.level.map, path)?;
        (self.saved, self.saved_map) = (self.history.revision(), self.level.map.clone());
        if let Some(root) = new_root {
            self.level.project = Arc::new(Project::load(root));
            self.level.assets = Arc::new(Assets::new(root.to_owned()));
            (self.scene, self.preview) = (Scene::default(), None);
            self.derive_all();
        }
        self.home = Home::File(path.to_owned());
        Ok(())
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

    fn after_step(&mut self, selection: Option<Selection>) {
        if let Some(selection) = selection {
            self.selection = selection;
            self.follow_selection();
        }
        self.derive_all();
    }

    fn follow_selection(&mut self) {
        let objects = self.selected_objects();
        if !objects.iter().any(|object| Some(object.zone().id()) == self.current_zone) {
            self.current_zone = objects.first().map(|object| object.zone().id()).or(self.current_zone);
        }
    }

    fn derive_all(&mut self) {
        self.checked_generation = self.level.assets.generation();
        self.derive_scene();
        self.problems = check(&self.level, Patience::Later);
    }

    fn derive_scene(&mut self) {
        self.objects_visited += self.scene.sync(self.preview.as_ref().unwrap_or(&self.level), Patience::Later);
        self.derive_selection();
    }

    fn derive_selection(&mut self) {
        self.selected_placed = self.scene.placed_objects(self.shown(), &self.selected_objects());
        self.version += 1;
    }
}
