//! Writing a level to its files, as the session and the command line both do it.
//!
//! A save may need an edit first, which gives the map its own copies of images that other maps use. The session makes
//! that edit a step of its history. [`save_level`] is a whole save for a caller that has no history.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use editor_edit::commands::Command;
use editor_exchange::relocate::{self, Renames};
use editor_versioning::compare::Version;
use engine_base::held_file;
use engine_base::real_path::RealPath;
use engine_level::Level;
use engine_level::images::Images;
use engine_level::prefabs::Prefabs;
use engine_level::prelude::*;
use engine_level::store::{self, Disk, Known, Places, StoreError};
use engine_map::Name;

use crate::shared_images::PlannedSave;
use crate::storage::{EarlierSaves, StorageError};

pub use crate::shared_images::{ImagesCopied, SharingError};

/// Where to save, and how.
#[derive(Clone, Debug, Default)]
pub struct Destination {
    pub path: PathBuf,
    /// Where the map's assets are looked for from now on, if that changes.
    pub new_root: Option<PathBuf>,
    /// Whether the models and textures that the map uses are copied to the new root.
    pub copies_assets: bool,
    /// The files that may be written although somebody else has changed them, since the user has said so.
    pub overwrites: Vec<PathBuf>,
}

impl Destination {
    /// A file in the root that the map has now.
    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), ..Self::default() }
    }
}

/// What the user should be told of a save that succeeded.
#[derive(Debug, thiserror::Error)]
pub enum SaveWarning {
    #[error(transparent)]
    ImagesCopied(ImagesCopied),
    /// A warning from copying the assets to a new root.
    #[error("{0}")]
    Relocation(String),
    #[error("The earlier save was not kept: {0}")]
    NoBackup(StorageError),
    #[error("The save is safe, but will only be in place when the map is next opened: {0}")]
    NotInPlace(StoreError),
    #[error("{path} is no longer on disk as shown, and cannot be put back")]
    AssetLost { path: String },
    #[error("The new project has another prefab `{0}`, which was kept. The instances are as they were")]
    OtherPrefab(Name),
}

/// Saves a level, with whatever else differs from `opened`, which is the level as it was read from `origin`.
///
/// The level takes on the edits that the save makes: its own copies of shared images, and paths under a new root.
pub fn save_level(level: &mut Level, opened: &Level, origin: &Path, to: Destination) -> Result<Vec<SaveWarning>> {
    // Only the images that have been edited need reading.
    let saved = Version::of(opened).completed(|path| {
        level.images.get(path)?;
        opened.assets.lim_tex(path).ok()
    });
    let mut save = Save { to, level: level.clone(), origin: Some(origin.to_owned()), saved, data_folder: None };
    let mut warnings = Vec::new();
    if let Some((edit, reason)) = save.edit_needed()? {
        edit.plan(&save.level)?.swap.apply(&mut save.level);
        warnings.push(reason);
    }
    warnings.extend(save.write()?.warnings);
    *level = save.level;
    Ok(warnings)
}

/// A level that is about to be written.
pub struct Save {
    pub to: Destination,
    pub level: Level,
    /// The file that the level came from.
    pub origin: Option<PathBuf>,
    /// What the files held when they were last read or written.
    pub saved: Version,
    /// The editor's data folder, where what the save replaces is kept as a backup.
    pub data_folder: Option<PathBuf>,
}

/// The outcome of [`Save::write`].
pub struct Written {
    /// The asset paths that were changed for a new root. They have been applied to the level that was saved.
    pub renames: Renames,
    pub warnings: Vec<SaveWarning>,
}

impl Save {
    /// The edit that must come first, so that no other map changes, and the reason to give for it.
    pub fn edit_needed(&self) -> Result<Option<(Command, SaveWarning)>, SharingError> {
        // Under a new root, no file that is there is ever changed.
        if self.to.new_root.is_some() {
            return Ok(None);
        }
        let planned = PlannedSave {
            level: &self.level,
            path: &self.to.path,
            origin: self.origin.as_deref(),
            saved: &self.saved,
            data_folder: self.data_folder.as_deref(),
        };
        Ok(planned.copies_needed()?.map(|(edit, report)| (edit, SaveWarning::ImagesCopied(report))))
    }

    pub fn write(&mut self) -> Result<Written> {
        store::check_new_path(&self.to.path).with_context(|| format!("cannot save {}", self.to.path.display()))?;
        let mut places = Places::of(&self.level, &self.to.path);
        let mut renames = Renames::default();
        let mut warnings = Vec::new();
        let mut prefabs_on_disk = self.saved.prefabs.clone().unwrap_or_default();
        if let Some(root) = &self.to.new_root {
            self.save_types_in_old_root()?;
            places.root = root.clone();
            let copied = relocate::copy_files(&mut self.level, root, &self.to.path, self.to.copies_assets)?;
            renames = copied.renames;
            warnings.extend(copied.warnings.into_iter().map(SaveWarning::Relocation));
            prefabs_on_disk = Prefabs::load(root);
            warnings.extend(self.take_prefabs_along(&prefabs_on_disk));
        }
        let no_images = Images::default();
        let known = self.expected_on_disk(&places, &no_images, &prefabs_on_disk);
        if let Some(folder) = &self.data_folder
            && let Err(error) = EarlierSaves::of(folder, &self.to.path).back_up(&places, &self.saved)
        {
            warnings.push(SaveWarning::NoBackup(error));
        }
        if let Some(error) = store::save_level_over(&self.level, &places, known, &self.to.overwrites, Disk::REAL)? {
            warnings.push(SaveWarning::NotInPlace(error));
        }
        Ok(Written { renames, warnings })
    }

    /// What the files should hold now, by which the save tells whether somebody else has changed them.
    fn expected_on_disk<'a>(&'a self, places: &Places, no_images: &'a Images, prefabs: &'a Prefabs) -> Known<'a> {
        let path = &self.to.path;
        let is_in_place = self.origin.as_ref().is_some_and(|origin| origin == path || origin.is_same_file(path));
        let map = if is_in_place { Some(&self.saved.map) } else { None };
        if self.to.new_root.is_some() {
            // The only images there that differ from the level's are the copies that have just been made.
            return Known { map, project: &self.level.project.source, images: no_images, prefabs, may_overwrite: true };
        }
        // A `project.toml` that has been deleted is put back.
        let project = if places.project.exists() { &self.saved.project[..] } else { &[] };
        Known { map, project, images: &self.saved.images, prefabs, may_overwrite: false }
    }

    /// Gives the level the prefabs of a new root, and those of its own that it has edited or placed.
    fn take_prefabs_along(&mut self, at_new_root: &Prefabs) -> Vec<SaveWarning> {
        let mut prefabs = at_new_root.clone();
        let mut warnings = Vec::new();
        for (name, file) in self.level.prefabs.all() {
            let saved = self.saved.prefab(name);
            if saved == Some(file) && !self.level.map.relations().instances.contains(name) {
                continue;
            }
            match at_new_root.file(name) {
                Some(other) if other != file && Some(other) != saved => {
                    warnings.push(SaveWarning::OtherPrefab(name.clone()))
                }
                Some(_) | None => drop(prefabs.replace(name, Some(file.clone()))),
            }
        }
        self.level.prefabs = prefabs;
        warnings
    }

    /// Writes unsaved edits of types to the project that the map is leaving, since they were made for that one.
    fn save_types_in_old_root(&self) -> Result<()> {
        let new = &self.level.project.source;
        if *new == self.saved.project {
            return Ok(());
        }
        let path = self.level.project_file();
        let has_changed = held_file::read(&path).is_ok_and(|old| old != self.saved.project && old != *new);
        if has_changed && !self.to.overwrites.contains(&path) {
            return Err(StoreError::Changed { path }.into());
        }
        store::replace_file(&path, |out| out.write_all(new)).with_context(|| format!("cannot save {}", path.display()))
    }
}
