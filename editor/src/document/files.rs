//! A document and the files that it comes from and goes to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::assets::Assets;
use engine_core::images::Images;
use engine_core::map::Map;
use engine_core::project::{self, Project};
use engine_core::store::StoreError;
use engine_core::{Level, store};

use super::Document;
use crate::edit::Revision;
use crate::prefabs::{self, Prefab};
use crate::shared_images::Saving;

pub const NEW_MAP_NAME: &str = "untitled.map";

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

/// What became of a file that was read again.
pub enum Reloaded {
    Shown,
    /// It holds what the editor itself saved.
    OurOwn,
    /// It is a terrain image that has unsaved edits too.
    Clashes,
}

/// What the files held when they were last read or written.
pub(super) struct Saved {
    revision: Revision,
    map: Map,
    project: Vec<u8>,
    images: Images,
    /// Those that have changed since, and that the user has agreed to overwrite.
    overwritable: Vec<PathBuf>,
    /// Terrain images that changed on disk while they had unsaved edits.
    clashing_images: Vec<PathBuf>,
    lacks_files: bool,
}

impl Saved {
    pub fn of(level: &Level) -> Self {
        let (map, project) = (level.map.clone(), level.project.source.clone());
        Self {
            revision: Revision::default(),
            map,
            project,
            images: Images::default(),
            overwritable: Vec::new(),
            clashing_images: Vec::new(),
            lacks_files: false,
        }
    }
}

impl Document {
    pub fn open(path: &Path, root: Option<&Path>) -> Result<Self, StoreError> {
        let level = store::open(path, root)?;
        Ok(Self::new(level, Home::File(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))))
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.home, Home::BuiltIn { .. })
    }

    pub fn file_name(&self) -> String {
        match &self.home {
            Home::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            Home::Untitled => NEW_MAP_NAME.to_owned(),
            Home::BuiltIn { file_name, .. } => (*file_name).to_owned(),
        }
    }

    pub fn saved_revision(&self) -> Revision {
        self.saved.revision
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.history.revision() != self.saved.revision || self.saved.lacks_files || self.has_unsaved_types()
    }

    fn has_unsaved_types(&self) -> bool {
        self.level.project.source != self.saved.project
    }

    /// A file in which saving would overwrite somebody else's change. One that cannot be read has none to lose.
    pub fn changed_on_disk(&self) -> Option<&Path> {
        let differs = |path: &Path, saved: &[u8]| {
            !self.saved.overwritable.iter().any(|it| it == path)
                && std::fs::read(path).is_ok_and(|bytes| bytes != saved)
        };
        let project = self.level.project.file.as_deref().filter(|_| self.has_unsaved_types());
        match &self.home {
            Home::File(path) if differs(path, &self.saved.map.to_bytes()) => Some(path),
            _ => (project.filter(|path| differs(path, &self.saved.project))).or(self
                .saved
                .clashing_images
                .iter()
                .find(|it| !self.saved.overwritable.contains(it))
                .map(PathBuf::as_path)),
        }
    }

    /// For the next save only.
    pub fn agree_to_overwrite(&mut self, file: PathBuf) {
        self.saved.overwritable.push(file);
    }

    /// Drops the unsaved edits to `project.toml`, and reads it again.
    pub fn revert_types(&mut self) {
        self.saved.project = self.level.project.source.clone();
        self.reload_project();
    }

    /// Writes `project.toml`, if its types were edited.
    pub fn save_types(&mut self) -> Result<(), StoreError> {
        if self.has_unsaved_types() {
            store::save_project(&self.level.project)?;
            self.saved.project = self.level.project.source.clone();
        }
        Ok(())
    }

    /// Saves to `path`, which becomes the map's file. With `new_root`, its assets are looked for there from now on.
    /// Gives what the designer should be told.
    pub fn save_to(&mut self, path: &Path, new_root: Option<&Path>) -> anyhow::Result<Option<String>> {
        self.saved.overwritable.clear();
        self.save_types()?;
        if new_root.is_some() {
            self.saved.images = Images::default();
        }
        let origin = if let Home::File(origin) = &self.home { Some(&**origin) } else { None };
        let saving =
            Saving { path, root: new_root.unwrap_or(self.level.assets.root()), origin, saved: &self.saved.images };
        let (copies, remark) = saving.own_copies(&self.level).unzip();
        copies.iter().try_for_each(|command| self.execute(command).map(drop))?;
        store::save_images(&self.level, &mut self.saved.images, new_root.unwrap_or(self.level.assets.root()))?;
        store::save(&self.level.map, path)?;
        if let Some(root) = new_root {
            self.level.project = Arc::new(Project::load(root));
            self.level.assets = Arc::new(Assets::new(root.to_owned()));
            self.preview = None;
            self.derive_all();
        }
        self.saved =
            Saved { revision: self.history.revision(), images: self.saved.images.clone(), ..Saved::of(&self.level) };
        self.home = Home::File(path.to_owned());
        Ok(remark)
    }

    /// Where `project.toml` is, or would be.
    pub fn project_file(&self) -> PathBuf {
        self.level.project.file.clone().unwrap_or_else(|| self.level.assets.root().join(project::FILE_NAME))
    }

    /// Takes in a `project.toml` that was changed by hand, unless that would drop unsaved edits. True if it did.
    pub fn reload_project(&mut self) -> bool {
        let file = self.project_file();
        // A file that is gone or unreadable is usually in the middle of being saved.
        let bytes = std::fs::read(&file).ok().filter(|bytes| *bytes != self.saved.project && !self.has_unsaved_types());
        let Some(bytes) = bytes else { return false };
        self.saved.project = bytes.clone();
        self.level.project = Arc::new(Project::from_bytes(file, bytes));
        self.derive_all();
        true
    }

    /// Takes in a file that was read again. An edited terrain image stands in for its file, which must not hide
    /// what somebody else wrote there.
    pub fn follow_image(&mut self, file: &Path) -> Reloaded {
        let (level, none) = (&mut self.level, Images::default());
        let held =
            level.images.changed_from(&none).find(|(path, _)| level.assets.locate(path).is_ok_and(|it| it == file));
        let Some((path, own)) = held.map(|(path, image)| (path.to_owned(), image.clone())) else {
            return Reloaded::Shown;
        };
        let (Ok(on_disk), saved) = (level.assets.lim_tex(&path), self.saved.images.get(&path)) else {
            return Reloaded::Shown;
        };
        if *own == *on_disk || saved.is_some_and(|saved| **saved == *on_disk) {
            return Reloaded::OurOwn;
        }
        if saved.is_none_or(|saved| **saved != *own) && self.history.revision() != self.saved.revision {
            self.saved.clashing_images.push(file.to_owned());
            return Reloaded::Clashes;
        }
        level.images.replace(&path, Some(on_disk.clone()));
        self.saved.images.replace(&path, Some(on_disk));
        self.preview = None;
        self.derive_all();
        Reloaded::Shown
    }

    /// A built-in map's folder goes when the map does, so a file put there is unsaved work.
    pub fn note_new_file(&mut self) {
        self.saved.lacks_files |= self.is_built_in();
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
