//! Replacing several files as one.
//!
//! Their new versions are written and synced beside them. Then a manifest is renamed into place beside the map,
//! which commits the save. Then each file is renamed, and the manifest is removed.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use engine_base::content_hash::ContentHash;
use engine_base::progress;
use serde::{Deserialize, Serialize};

use super::access::Access;
use super::disk::{Disk, folder_of, real_file};
use super::{StoreError, root};
use crate::level::{Level, LevelExt};

const VERSION: u32 = 1;

/// A manifest names no path but an image's, which counts from the root and cannot leave it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Map,
    Project,
    Image(String),
}

/// Where the files of a level are.
#[derive(Clone, Debug)]
pub struct Places {
    pub map: PathBuf,
    pub project: PathBuf,
    pub root: PathBuf,
}

impl Places {
    pub fn of(level: &Level, map: &Path) -> Self {
        Self { map: map.to_owned(), project: level.project_file(), root: level.assets.root().to_owned() }
    }

    pub fn file(&self, part: &Part) -> Result<PathBuf, StoreError> {
        match part {
            Part::Map => real_file(&self.map).map_err(failed(&self.map)),
            Part::Project => real_file(&self.project).map_err(failed(&self.project)),
            Part::Image(path) => {
                root::place_for(&self.root, path).and_then(|it| real_file(&it)).map_err(failed(Path::new(path)))
            }
        }
    }
}

pub(super) fn failed(path: &Path) -> impl FnOnce(io::Error) -> StoreError + use<> {
    let path = path.to_owned();
    move |cause| StoreError::Save { path, cause }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub part: Part,
    /// Absent for a new file.
    pub old: Option<ContentHash>,
    pub new: ContentHash,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    /// Names the temporary files. It is the same for each save of a map, so that a crash leaves no growing litter.
    tag: ContentHash,
    pub files: Vec<Entry>,
}

pub fn path_for(map: &Path) -> io::Result<PathBuf> {
    let map = real_file(map)?;
    let mut name = std::ffi::OsString::from(".");
    name.push(map.file_name().unwrap_or_default());
    Ok(map.with_file_name(name).with_added_extension("saving"))
}

/// A file to replace, and what writes its new bytes.
pub type Replacement<'a> = (Entry, Box<dyn Fn(&mut dyn Write) -> io::Result<()> + 'a>);

impl Manifest {
    /// `Ok(None)` if no save of this map was interrupted.
    pub fn read(map: &Path) -> io::Result<Option<Self>> {
        let path = path_for(map)?;
        if !path.is_file() {
            return Ok(None);
        }
        let invalid = |cause: String| io::Error::new(ErrorKind::InvalidData, cause);
        let manifest: Self =
            toml::from_str(&std::fs::read_to_string(path)?).map_err(|it| invalid(it.message().to_owned()))?;
        match manifest.version {
            VERSION => Ok(Some(manifest)),
            _ => Err(invalid("a later version of the program wrote it".to_owned())),
        }
    }

    pub fn temporary(&self, file: &Path) -> PathBuf {
        // Where letter case does not matter, the map may be opened again under another spelling.
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = [&self.tag.0.to_le_bytes()[..], name.as_bytes()].concat();
        file.with_file_name(format!(".saving-{:016x}", ContentHash::of(&name).0 as u64))
    }

    /// An error means that nothing has changed. Past the commit point, trouble is only handed back: the save stands,
    /// and the next program to open the map for writing finishes it.
    pub fn replace(
        places: &Places,
        replacements: &[Replacement<'_>],
        disk: Disk<'_>,
    ) -> Result<Option<StoreError>, StoreError> {
        let own = path_for(&places.map).map_err(failed(&places.map))?;
        let files = replacements.iter().map(|(entry, _)| entry.clone()).collect();
        let manifest = Self { version: VERSION, tag: ContentHash::of(own.as_os_str().as_encoded_bytes()), files };
        let targets = manifest.files.iter().map(|entry| places.file(&entry.part)).collect::<Result<Vec<_>, _>>()?;
        let commit = || {
            for (file, (entry, write)) in targets.iter().zip(replacements) {
                let folder = Some(folder_of(file)).filter(|_| matches!(entry.part, Part::Image(_)));
                (folder.map_or(Ok(()), |folder| disk.create_folder(folder)))
                    .and_then(|()| disk.create(&manifest.temporary(file), Access::of(file)?, write))
                    .map_err(failed(if entry.part == Part::Map { &places.map } else { file }))?;
            }
            progress::go_on().map_err(|cancelled| failed(&places.map)(cancelled.into()))?;
            // One file needs no manifest.
            if let [file] = &targets[..] {
                return disk.rename(&manifest.temporary(file), file).map_err(failed(file));
            }
            sync_folders(&targets, disk)?;
            let text = toml::to_string(&manifest).map_err(io::Error::other).map_err(failed(&own))?;
            (disk.create(&manifest.temporary(&own), None, |out| out.write_all(text.as_bytes())))
                .and_then(|()| disk.rename(&manifest.temporary(&own), &own))
                .map_err(failed(&places.map))
        };
        if let Err(error) = commit() {
            for litter in targets.iter().chain([&own]).map(|file| manifest.temporary(file)) {
                disk.remove(&litter).unwrap_or_else(|cause| log::warn!("cannot remove {}: {cause}", litter.display()));
            }
            return Err(error);
        }
        let finish = || {
            sync_folders(std::slice::from_ref(&own), disk)?;
            if targets.len() == 1 { Ok(()) } else { manifest.finish(&own, &targets, &targets, disk) }
        };
        Ok(finish().err())
    }

    /// Renames the files that are `waiting`, and removes the manifest once `all` are safely in place.
    pub fn finish(&self, own: &Path, waiting: &[PathBuf], all: &[PathBuf], disk: Disk<'_>) -> Result<(), StoreError> {
        waiting.iter().try_for_each(|file| disk.rename(&self.temporary(file), file).map_err(failed(file)))?;
        sync_folders(all, disk)?;
        disk.remove(own).and_then(|()| disk.sync_folder(folder_of(own))).map_err(failed(own))
    }
}

fn sync_folders(files: &[PathBuf], disk: Disk<'_>) -> Result<(), StoreError> {
    let folders: BTreeSet<_> = files.iter().map(|file| folder_of(file)).filter(|folder| folder.is_dir()).collect();
    folders.into_iter().try_for_each(|folder| disk.sync_folder(folder).map_err(failed(folder)))
}
