//! A document and the files that it comes from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use editor_edit::commands::Revision;
use editor_edit::palette;
use editor_edit::prefabs::{self, Prefab};
use editor_versioning::compare::{self, Version, Wish};
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::store::{self, Places, StoreError};

use super::Document;
use super::rewrite::Rewrite;

pub const NEW_MAP_NAME: &str = "untitled.map";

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
    /// `None` if no step of the history is that.
    pub revision: Option<Revision>,
    /// An image joins it when it has loaded, so that a later change to its file can be told.
    pub version: Version,
    /// Goes up whenever the files are read or written.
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

/// Differs whenever the document or its files have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment(Revision, u64);

impl Document {
    /// It finishes a save that was interrupted.
    pub fn open(path: &Path, root: Option<&Path>) -> Result<Self, StoreError> {
        let level = store::open_to_edit(path, root)?;
        // Laying out many objects with boxes, and again with their models, takes longer than most models do to load.
        let deadline = Instant::now() + Duration::from_nanos(200) * level.map.object_count() as u32;
        palette::declared(&level).for_each(|model| drop(level.assets.ask_model(&model.path, LoadMode::Background)));
        while level.assets.progress().is_some() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(Self::new(level, Home::File(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))))
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn file(&self) -> Option<&Path> {
        if let Home::File(path) = &self.home { Some(path) } else { None }
    }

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

    pub fn saved_revision(&self) -> Option<Revision> {
        self.saved.revision
    }

    pub fn moment(&self) -> Moment {
        Moment(self.history.revision(), self.saved.serial)
    }

    pub fn has_unsaved_work(&self) -> bool {
        let lacks_files = self.saved.lacks_files || !self.lost_images().is_empty();
        Some(self.history.revision()) != self.saved.revision || lacks_files || self.has_unsaved_types()
    }

    /// Notes that what the map's file holds now could not be taken in, so that the map is on disk nowhere.
    pub fn note_ruined_file(&mut self) {
        self.saved.serial += u64::from(!std::mem::replace(&mut self.saved.lacks_files, true));
    }

    pub(super) fn has_unsaved_types(&self) -> bool {
        self.level.project.source != self.saved.version.project
    }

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

    pub(super) fn note_loaded_images(&mut self) {
        let loaded = |path: &str| self.level.assets.ask_lim_tex(path, LoadMode::Background)?.ok();
        self.saved.version = self.saved.version.clone().completed(loaded);
    }

    /// Takes in a `project.toml` that was changed by hand, unless that would drop unsaved edits. True if it did.
    pub fn reload_project(&mut self) -> bool {
        let file = self.level.project_file();
        // A map with a file merges its types along with everything else.
        let is_settled = self.file().is_none_or(|map| !self.has_unsaved_types() && !store::is_interrupted(map));
        // A file that is gone or unreadable is usually in the middle of being saved.
        let bytes = std::fs::read(&file).ok().filter(|bytes| is_settled && *bytes != self.saved.version.project);
        let Some(bytes) = bytes else { return false };
        let merged = compare::merge_projects(
            [&self.saved.version.project, &self.level.project.source, &bytes],
            &Wish::default(),
        );
        if !merged.conflicts.is_empty() {
            return false;
        }
        (self.saved.version.project, self.saved.serial) = (bytes, self.saved.serial + 1);
        let was_saved = self.saved.revision == Some(self.history.revision());
        let current = self.current_version();
        self.take_outside_change(Rewrite::new(&current, &Version { project: merged.result, ..current.clone() }));
        self.saved.revision = Some(self.history.revision()).filter(|_| was_saved);
        true
    }

    /// Whether a file is one of the map's terrain images, and not just an asset.
    pub fn has_terrain_image(&self, file: &Path) -> bool {
        let images = self.saved.version.images.all().chain(self.level.images.all());
        images.into_iter().any(|(path, _)| self.level.assets.locate(path).is_ok_and(|own| own == file))
    }

    /// A built-in map's folder goes when the map does, so a file put there is unsaved work.
    pub fn note_new_file(&mut self) {
        self.saved.lacks_files |= self.is_built_in();
        self.saved.serial += 1;
    }

    pub fn prefabs(&self) -> &[Prefab] {
        &self.prefabs
    }

    pub fn reload_prefabs(&mut self) -> Result<(), String> {
        self.prefabs = prefabs::files(self.level.assets.root())?.iter().map(|file| prefabs::load(file)).collect();
        self.version += 1;
        Ok(())
    }
}
