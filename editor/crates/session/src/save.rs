//! Writing a level to its files, as the window and the command line both do it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use editor_edit::commands::Command;
use editor_exchange::relocate::{self, Copied, Renames};
use editor_versioning::compare::Version;
use engine_base::real_path::RealPath;
use engine_level::Level;
use engine_level::images::Images;
use engine_level::prelude::*;
use engine_level::store::{self, Disk, Known, Places, StoreError};

use crate::keeping::EarlierSaves;
use crate::shared_images::Saving;

/// Where to save, and how.
#[derive(Clone, Debug, Default)]
pub struct Destination {
    pub path: PathBuf,
    /// Where its assets are looked for from now on, if elsewhere.
    pub new_root: Option<PathBuf>,
    pub copies_assets: bool,
    /// The files that may be written although somebody else has changed them, since the user has said so.
    pub overwrites: Vec<PathBuf>,
}

pub struct Save {
    pub to: Destination,
    pub level: Level,
    /// The file that the level came from.
    pub origin: Option<PathBuf>,
    /// What the files held when they were last read or written.
    pub saved: Version,
    /// The editor's own folder, where what a save replaces is kept among the earlier saves.
    pub keeping: Option<PathBuf>,
}

#[derive(Default)]
pub struct Written {
    /// These have been applied to the level that was saved.
    pub renames: Renames,
    pub warnings: Vec<String>,
}

impl Save {
    /// The edit that must come first, so that no other map changes, and the reason to give for it.
    pub fn edit_needed(&self) -> Result<Option<(Command, String)>> {
        // Under a new root, no file that is there is ever changed.
        if self.to.new_root.is_some() {
            return Ok(None);
        }
        let saving = Saving {
            path: &self.to.path,
            root: self.level.assets.root(),
            origin: self.origin.as_deref(),
            saved: &self.saved,
            keeping: self.keeping.as_deref(),
        };
        Ok(saving.own_copies(&self.level)?)
    }

    pub fn write(&mut self) -> Result<Written> {
        let mut places = Places::of(&self.level, &self.to.path);
        let Copied { renames, mut warnings } = match self.to.new_root.clone() {
            Some(root) => {
                self.leave_types_in_old_root()?;
                places.root = root;
                relocate::copy_files(&mut self.level, &places.root, &self.to.path, self.to.copies_assets)?
            }
            None => Copied::default(),
        };
        let (Self { to, level, saved, .. }, no_images) = (&*self, Images::default());
        let is_in_place = self.origin.as_ref().is_some_and(|it| *it == to.path || it.is_same_file(&to.path));
        let map = Some(&saved.map).filter(|_| is_in_place);
        let known = match to.new_root {
            // The only images there that differ from the level's are the copies that have just been made.
            Some(_) => Known { map, project: &level.project.source, images: &no_images, may_overwrite: true },
            None => {
                // A `project.toml` that has been deleted is put back.
                let project = if places.project.exists() { &saved.project[..] } else { &[] };
                Known { map, project, images: &saved.images, may_overwrite: false }
            }
        };
        if let Some(folder) = &self.keeping
            && let Err(error) = EarlierSaves::of(folder, &to.path).keep(&places, saved)
        {
            warnings.push(format!("The earlier save was not kept: {error:#}"));
        }
        if let Some(error) = store::save_level_over(level, &places, known, &to.overwrites, Disk::REAL)? {
            warnings.push(format!("The save is safe, but will only be in place when the map is next opened: {error}"));
        }
        Ok(Written { renames, warnings })
    }

    /// They belong to the project that they were added to.
    fn leave_types_in_old_root(&self) -> Result<()> {
        let (path, new) = (self.level.project_file(), &self.level.project.source);
        if *new == self.saved.project {
            return Ok(());
        }
        let has_changed = std::fs::read(&path).is_ok_and(|old| old != self.saved.project && old != *new);
        if has_changed && !self.to.overwrites.contains(&path) {
            return Err(StoreError::Changed { path }.into());
        }
        store::replace_file(&path, |out| out.write_all(new)).with_context(|| format!("cannot save {}", path.display()))
    }
}

impl Destination {
    /// In the root that the map has now.
    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), ..Self::default() }
    }
}
