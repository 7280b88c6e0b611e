//! A document and the files that it comes from.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use editor_edit::commands::Revision;
use editor_edit::palette;
use editor_versioning::compare::{self, Strategy, Version};
use engine_assets::LoadMode;
use engine_base::held_file;
use engine_level::Level;
use engine_level::prefabs::Prefabs;
use engine_level::prelude::*;
use engine_level::store::{self, Places, StoreError};
use engine_map::{Map, ReadError};

use super::Document;
use super::delta::Delta;

pub(crate) const NEW_MAP_NAME: &str = "untitled.map";

/// How long opening a map waits for its models, for each of its objects.
const MODEL_WAIT_PER_OBJECT: Duration = Duration::from_nanos(200);

/// Where a map is kept.
pub enum Home {
    File(PathBuf),
    /// A new map in a project that is on disk.
    Untitled,
    /// The map and its assets came out of the program, into a folder that lasts as long as the document.
    BuiltIn {
        folder: Arc<tempfile::TempDir>,
        file_name: String,
    },
}

/// What the files held when they were last read or written.
pub(super) struct Saved {
    /// The step of the history that the files hold. `None` if they hold none.
    pub revision: Option<Revision>,
    /// The content of the files. It holds some of the images, so that a later change to their files can be merged.
    pub version: Version,
    /// A number that goes up whenever the files are read or written.
    pub serial: u64,
    /// The map's file is gone or ruined, or a built-in map has files that would go with it.
    pub lacks_files: bool,
}

impl Saved {
    pub fn of(level: &Level) -> Self {
        let version = Version::of(level).without_images();
        Self { revision: Some(Revision::default()), version, serial: 0, lacks_files: false }
    }
}

/// A stamp that differs whenever the document or its files have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChangeStamp {
    revision: Revision,
    files_serial: u64,
}

impl Document {
    /// Opens a map, after finishing any save of it that was interrupted.
    pub fn open(path: &Path, root: Option<&Path>) -> Result<Self, StoreError> {
        let level = store::open_to_edit(path, root)?;
        // Laying out many objects with boxes, and again with their models, takes longer than most models do to load.
        let deadline = Instant::now() + MODEL_WAIT_PER_OBJECT * level.map.object_count() as u32;
        for model in palette::declared(&level) {
            // This only starts the load. A failure becomes one of the map's problems.
            drop(level.ask_model(model, LoadMode::Background));
        }
        while level.assets.progress().is_some() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
        let file = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Ok(Self::new(level, Home::File(file)))
    }

    /// An untitled map with nothing in it.
    pub(crate) fn blank(root: PathBuf) -> Result<Self, ReadError> {
        Ok(Self::new(Level::under(root, Map::read("")?), Home::Untitled))
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn file(&self) -> Option<&Path> {
        match &self.home {
            Home::File(path) => Some(path),
            Home::Untitled | Home::BuiltIn { .. } => None,
        }
    }

    /// Where the map, its project and its assets are. `None` for a map that has no file.
    pub fn places(&self) -> Option<Places> {
        self.file().map(|map| Places::of(&self.level, map))
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.home, Home::BuiltIn { .. })
    }

    pub fn file_name(&self) -> String {
        match &self.home {
            Home::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            Home::Untitled => NEW_MAP_NAME.to_owned(),
            Home::BuiltIn { file_name, .. } => file_name.clone(),
        }
    }

    /// The step of the history that the files hold, if they hold any.
    pub fn saved_revision(&self) -> Option<Revision> {
        self.saved.revision
    }

    pub fn change_stamp(&self) -> ChangeStamp {
        ChangeStamp { revision: self.history.revision(), files_serial: self.saved.serial }
    }

    pub(crate) fn files_serial(&self) -> u64 {
        self.saved.serial
    }

    pub fn has_unsaved_work(&self) -> bool {
        let lacks_files = self.saved.lacks_files || !self.lost_images().is_empty();
        Some(self.history.revision()) != self.saved.revision || lacks_files || self.has_unsaved_types()
    }

    /// Notes that what the map's file holds now could not be taken in, so that the map is on disk nowhere.
    pub(crate) fn note_ruined_file(&mut self) {
        if !self.saved.lacks_files {
            self.saved.lacks_files = true;
            self.saved.serial += 1;
        }
    }

    fn has_unsaved_types(&self) -> bool {
        self.level.project.source != self.saved.version.project
    }

    /// What the files held when they were last read or written.
    pub fn saved_version(&self) -> &Version {
        &self.saved.version
    }

    /// What a save would leave on disk.
    pub fn current_version(&self) -> Version {
        let mut images = self.saved.version.images.clone();
        for (path, image) in self.level.images.changed_from(&self.saved.version.images) {
            images.replace(path, Some(image.clone()));
        }
        Version { images, ..Version::of(&self.level) }
    }

    /// The level with the pixels of all its images, so that it stays as it is when their files change.
    pub(super) fn level_with_images(&self) -> Level {
        let mut level = self.level.clone();
        level.images = self.current_version().images;
        level
    }

    /// Takes in a `project.toml` that was changed by hand, unless that would drop unsaved edits. True if it did.
    pub fn reload_project(&mut self) -> bool {
        // A map with a file merges its types along with everything else, in a scan.
        if self.file().is_some_and(|map| self.has_unsaved_types() || store::is_interrupted(map)) {
            return false;
        }
        // A file that is gone or unreadable is usually in the middle of being saved.
        let Ok(on_disk) = held_file::read(self.level.project_file()) else { return false };
        if on_disk == self.saved.version.project {
            return false;
        }
        let sides = [&self.saved.version.project[..], &self.level.project.source, &on_disk];
        let merged = compare::merge_projects(sides, &Strategy::default());
        if !merged.conflicts.is_empty() {
            return false;
        }
        self.saved.version.project = on_disk;
        self.take_in_reloaded(Version { project: merged.result, ..self.current_version() });
        true
    }

    /// The files that are the map's terrain images, and not just assets.
    pub(crate) fn terrain_files(&self) -> HashSet<PathBuf> {
        let held = self.saved.version.images.all().chain(self.level.images.all()).map(|(path, _)| path);
        held.chain(self.level.map.terrain_images()).filter_map(|path| self.level.assets.locate(path).ok()).collect()
    }

    /// Notes a new file under the root. A built-in map's folder goes when the map does, so there it is unsaved work.
    pub(crate) fn note_new_file(&mut self) {
        self.saved.lacks_files |= self.is_built_in();
        self.saved.serial += 1;
    }

    /// Whether the prefabs on disk are not those that were last read or written.
    pub(crate) fn has_outdated_prefabs(&self, on_disk: &Prefabs) -> bool {
        self.saved.version.prefabs.as_ref() != Some(on_disk)
    }

    /// Takes in the prefabs on disk, for a map that has no file and so no scan. In a conflict, ours stays.
    pub(crate) fn reload_prefabs(&mut self, on_disk: Prefabs) {
        let Some(saved) = self.saved.version.prefabs.replace(on_disk.clone()) else { return };
        let sides = [&saved, &self.level.prefabs, &on_disk];
        let merged = compare::merge_prefabs(sides, &self.level.project.source, &Strategy::default()).result;
        self.take_in_reloaded(Version { prefabs: Some(merged), ..self.current_version() });
    }

    fn take_in_reloaded(&mut self, wanted: Version) {
        self.saved.serial += 1;
        let was_saved = self.saved.revision == Some(self.history.revision());
        self.apply_external_change(Delta::between(&self.current_version(), &wanted));
        self.saved.revision = if was_saved { Some(self.history.revision()) } else { None };
    }
}
