//! A save that was committed and then cut short: reading through it, and finishing it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_base::held_file;
use engine_map::prelude::*;
use engine_map::project::Project;

use super::disk::Disk;
use super::error::{StoreError, cannot_save};
use super::file_system::{folder_of, real_file};
use super::lock::lock;
use super::manifest::{self, Entry, Manifest, ManifestError};
use super::places::{Part, Places};
use super::reading::read_level;
use crate::level::{Level, LevelExt};
use crate::prefabs::PrefabFile;
use engine_map::Name;

/// What to do with an interrupted save if one of its files has changed since.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfChanged {
    /// Changes nothing, and gives an error.
    Refuse,
    /// Keeps the changed file under a name that ends in `.changed`.
    Finish,
    /// Keeps the files that were not yet in place under names that end in `.unsaved`.
    Abandon,
}

/// Why an interrupted save cannot just be finished.
#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("its manifest cannot be read: {0}")]
    UnreadableManifest(ManifestError),
    #[error(transparent)]
    UnusablePath(StoreError),
    #[error("{} has changed since", .0.display())]
    FileChanged(PathBuf),
}

impl Obstacle {
    /// The documented error holds its cause as text.
    fn into_error(self, map: &Path) -> StoreError {
        StoreError::Interrupted { path: map.to_owned(), cause: self.to_string() }
    }
}

/// One file of an interrupted save.
struct SavedFile {
    part: Part,
    path: PathBuf,
    /// Its new version, if that is whole and not yet in place.
    waiting: Option<PathBuf>,
    /// Whether it holds its new version, or else its old one with the new one waiting.
    is_as_expected: bool,
}

impl SavedFile {
    fn inspect(manifest: &Manifest, entry: &Entry, path: PathBuf) -> Self {
        let temporary = manifest.temporary(&path);
        // The temporary file is read first, since another program may be renaming it right now.
        let in_temporary = ContentHash::of_file(&temporary);
        let in_place = ContentHash::of_file(&path);
        let is_waiting = in_temporary.is_ok_and(|hash| hash == Some(entry.new)) && !temporary.is_symlink();
        let is_as_expected = in_place.is_ok_and(|hash| hash == Some(entry.new) || (is_waiting && hash == entry.old));
        Self { part: entry.part.clone(), path, waiting: is_waiting.then_some(temporary), is_as_expected }
    }
}

/// A save that was committed and is not finished.
pub(super) struct Interrupted {
    manifest: Manifest,
    /// The map of the save, with the other files as they are.
    level: Level,
    files: Vec<SavedFile>,
}

impl Interrupted {
    /// Looks for the interrupted save of a map. It writes nothing.
    pub fn find(map: &Path, root: Option<&Path>) -> Result<Option<Self>, StoreError> {
        let manifest = Manifest::read(map).map_err(|cause| Obstacle::UnreadableManifest(cause).into_error(map))?;
        let Some(manifest) = manifest else { return Ok(None) };
        let new_map = manifest.temporary(&real_file(map).map_err(cannot_save(map))?);
        // The new map may be in place already.
        let level = read_level(&new_map, map, root, None).or_else(|_| read_level(map, map, root, None))?;
        let places = Places::of(&level, map);
        let mut files = Vec::new();
        for entry in &manifest.files {
            let path = places.file(&entry.part).map_err(|cause| Obstacle::UnusablePath(cause).into_error(map))?;
            files.push(SavedFile::inspect(&manifest, entry, path));
        }
        Ok(Some(Self { manifest, level, files }))
    }

    /// The first of its files that somebody has changed since.
    fn changed_file(&self) -> Option<&Path> {
        self.files.iter().find(|file| !file.is_as_expected).map(|file| &*file.path)
    }

    /// The whole level that it saved, unless that is no longer to be had.
    pub fn into_saved_level(self) -> Option<Level> {
        if self.changed_file().is_some() {
            return None;
        }
        let mut level = self.level;
        for SavedFile { part, path, waiting, .. } in self.files {
            let Some(waiting) = waiting else { continue };
            // Another program may have put it in place meanwhile.
            let bytes = || held_file::read(&waiting).or_else(|_| held_file::read(&path)).ok();
            match part {
                Part::Map => {}
                Part::Project => level.project = Arc::new(Project::from_bytes(level.project_file(), bytes()?)),
                Part::Prefab(name) => {
                    level.prefabs.replace(&Name::new(&name), Some(PrefabFile::Bytes(bytes()?.into())));
                }
                Part::Image(path_in_map) => {
                    let image = Raster::decode(&bytes()?).ok()?;
                    level.images.replace(&path_in_map, Some(Arc::new(image)));
                }
            }
        }
        Some(level)
    }
}

/// Whether a save of this map has been committed and is not finished.
pub fn is_interrupted(map: &Path) -> bool {
    manifest::path_for(map).is_ok_and(|path| path.is_file())
}

/// Finishes an interrupted save, if there is one. Gives the files that it set aside.
pub fn finish_save(
    map: &Path,
    root: Option<&Path>,
    if_changed: IfChanged,
    disk: Disk<'_>,
) -> Result<Vec<PathBuf>, StoreError> {
    if !is_interrupted(map) {
        return Ok(Vec::new());
    }
    let manifest_path = manifest::path_for(map).map_err(cannot_save(map))?;
    let _locks = lock(&[folder_of(&manifest_path)]).map_err(io::Error::from).map_err(cannot_save(map))?;
    finish_while_locked(map, root, if_changed, disk)
}

/// [`finish_save`], for a caller who holds the lock of the map's folder.
pub(super) fn finish_while_locked(
    map: &Path,
    root: Option<&Path>,
    if_changed: IfChanged,
    disk: Disk<'_>,
) -> Result<Vec<PathBuf>, StoreError> {
    let manifest_path = manifest::path_for(map).map_err(cannot_save(map))?;
    let save = match Interrupted::find(map, root) {
        Ok(Some(save)) => save,
        Ok(None) => return Ok(Vec::new()),
        Err(StoreError::Interrupted { .. }) if if_changed == IfChanged::Abandon => {
            return Ok(vec![set_aside(&manifest_path, &manifest_path, "damaged", disk)?]);
        }
        Err(error) => return Err(error),
    };
    let is_abandoned = match (save.changed_file(), if_changed) {
        (Some(file), IfChanged::Refuse) => return Err(Obstacle::FileChanged(file.to_owned()).into_error(map)),
        (Some(_), IfChanged::Abandon) => true,
        (Some(_), IfChanged::Finish) | (None, _) => false,
    };
    let mut kept = Vec::new();
    let mut waiting = Vec::new();
    for file in &save.files {
        let Some(new_version) = &file.waiting else { continue };
        if is_abandoned {
            kept.push(set_aside(new_version, &file.path, "unsaved", disk)?);
            continue;
        }
        if !file.is_as_expected && file.path.exists() {
            kept.push(set_aside(&file.path, &file.path, "changed", disk)?);
        }
        waiting.push(file.path.clone());
    }
    let all: Vec<_> = save.files.iter().map(|file| file.path.clone()).collect();
    save.manifest.finish(&manifest_path, &waiting, &all, disk)?;
    Ok(kept)
}

/// Renames a file to the name of `beside` with an ending added, and a number too if that is taken. Gives its new path.
fn set_aside(file: &Path, beside: &Path, ending: &str, disk: Disk<'_>) -> Result<PathBuf, StoreError> {
    let mut new_path = beside.with_added_extension(ending);
    let mut number = 1;
    while new_path.symlink_metadata().is_ok() {
        number += 1;
        new_path = beside.with_added_extension(format!("{number}.{ending}"));
    }
    disk.rename(file, &new_path).map_err(cannot_save(&new_path))?;
    Ok(new_path)
}
