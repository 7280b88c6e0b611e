//! A save that was committed and then cut short: reading through it, and finishing it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_map::prelude::*;
use engine_map::project::Project;

use super::disk::{self, Disk};
use super::lock::lock;
use super::manifest::{self, Manifest, Part, Places, failed};
use super::{StoreError, read};
use crate::level::{Level, LevelExt};

/// What to do if one of the files has changed since.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfChanged {
    Refuse,
    /// Keeps the changed file under a name that ends in `.changed`.
    Finish,
    /// Keeps the files that were not yet in place under names that end in `.unsaved`.
    Abandon,
}

struct SavedFile {
    part: Part,
    path: PathBuf,
    /// Its new version, if that is whole and not yet in place.
    waiting: Option<PathBuf>,
    is_as_expected: bool,
}

pub(super) struct Interrupted {
    manifest: Manifest,
    /// With the map of the save, but the other files as they are.
    level: Level,
    files: Vec<SavedFile>,
}

fn refusal(map: &Path, cause: impl std::fmt::Display) -> StoreError {
    StoreError::Interrupted { path: map.to_owned(), cause: cause.to_string() }
}

impl Interrupted {
    pub fn find(map: &Path, root: Option<&Path>) -> Result<Option<Self>, StoreError> {
        let damaged = |cause| refusal(map, format_args!("its manifest cannot be read: {cause}"));
        let Some(manifest) = Manifest::read(map).map_err(damaged)? else { return Ok(None) };
        let new_map = manifest.temporary(&disk::real_file(map).map_err(failed(map))?);
        let level = read(&new_map, map, root, None).or_else(|_| read(map, map, root, None))?;
        let (places, mut files) = (Places::of(&level, map), Vec::new());
        for entry in &manifest.files {
            let path = places.file(&entry.part).map_err(|error| refusal(map, error))?;
            let temporary = manifest.temporary(&path);
            // In this order, since another program may be renaming it right now.
            let [new, now] = [&temporary, &path].map(|file| ContentHash::of_file(file).ok());
            let is_done = now == Some(Some(entry.new));
            let waiting = (new == Some(Some(entry.new)) && !temporary.is_symlink()).then_some(temporary);
            let is_as_expected = is_done || (waiting.is_some() && now == Some(entry.old));
            files.push(SavedFile { part: entry.part.clone(), path, waiting, is_as_expected });
        }
        Ok(Some(Self { manifest, level, files }))
    }

    fn changed(&self) -> Option<&Path> {
        self.files.iter().find(|file| !file.is_as_expected).map(|file| &*file.path)
    }

    /// The whole new save, unless it is no longer to be had.
    pub fn followed(self) -> Option<Level> {
        let mut level = self.changed().is_none().then_some(self.level)?;
        for SavedFile { part, path, waiting, .. } in self.files {
            let Some(waiting) = waiting else { continue };
            let bytes = || std::fs::read(&waiting).or_else(|_| std::fs::read(&path)).ok();
            match part {
                Part::Map => {}
                Part::Project => level.project = Arc::new(Project::from_bytes(level.project_file(), bytes()?)),
                Part::Image(written) => {
                    drop(level.images.replace(&written, Some(Arc::new(Raster::decode(&bytes()?).ok()?))))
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
    let own = manifest::path_for(map).map_err(failed(map))?;
    let _locks = lock(&[disk::folder_of(&own)]).map_err(|cancelled| failed(map)(cancelled.into()))?;
    finish_while_locked(map, root, if_changed, disk)
}

pub(super) fn finish_while_locked(
    map: &Path,
    root: Option<&Path>,
    if_changed: IfChanged,
    disk: Disk<'_>,
) -> Result<Vec<PathBuf>, StoreError> {
    let (own, mut kept) = (manifest::path_for(map).map_err(failed(map))?, Vec::new());
    let mut set_aside = |file: &Path, beside: &Path, ending: &str| {
        let names = (1..).map(|number| {
            beside.with_added_extension(if number == 1 { ending.into() } else { format!("{number}.{ending}") })
        });
        let aside = names.into_iter().find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        kept.push(aside.clone());
        disk.rename(file, &aside).map_err(failed(&aside))
    };
    let save = match Interrupted::find(map, root) {
        Ok(Some(save)) => save,
        Err(StoreError::Interrupted { .. }) if if_changed == IfChanged::Abandon => {
            return set_aside(&own, &own, "damaged").map(|()| kept);
        }
        other => return other.map(|_| Vec::new()),
    };
    if let Some(file) = save.changed().filter(|_| if_changed == IfChanged::Refuse) {
        return Err(refusal(map, format_args!("{} has changed since", file.display())));
    }
    let mut waiting = Vec::new();
    for (file, new) in save.files.iter().filter_map(|file| Some((file, file.waiting.as_ref()?))) {
        if if_changed == IfChanged::Abandon && save.changed().is_some() {
            set_aside(new, &file.path, "unsaved")?;
            continue;
        }
        if !file.is_as_expected && file.path.exists() {
            set_aside(&file.path, &file.path, "changed")?;
        }
        waiting.push(file.path.clone());
    }
    let all: Vec<_> = save.files.iter().map(|file| file.path.clone()).collect();
    save.manifest.finish(&own, &waiting, &all, disk).map(|()| kept)
}
