//! Replacing several files as one.
//!
//! Their new versions are written and synced beside them. Then a manifest is renamed into place beside the map,
//! which commits the save. Then each file is renamed, and the manifest is removed.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use engine_base::content_hash::ContentHash;
use engine_base::held_file;
use engine_base::progress;
use serde::{Deserialize, Serialize};

use super::access::Access;
use super::disk::Disk;
use super::error::{StoreError, cannot_save};
use super::file_system::{folder_of, real_file};
use super::places::{Part, Places};

const VERSION: u32 = 1;

/// One file of a save.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub part: Part,
    /// What the file held before the save, or `None` if it is new.
    pub old: Option<ContentHash>,
    pub new: ContentHash,
}

/// Writes the new bytes of a file.
pub type Writer<'a> = Box<dyn Fn(&mut dyn Write) -> io::Result<()> + 'a>;

/// A file to replace.
pub struct Replacement<'a> {
    pub entry: Entry,
    pub write: Writer<'a>,
}

/// The list of the files of a committed save.
#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    /// Names the temporary files. It is the same for each save of a map, so that crashes do not leave more and more.
    tag: ContentHash,
    pub files: Vec<Entry>,
}

/// Why a manifest cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum ManifestError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("{}", .0.message())]
    Syntax(#[from] toml::de::Error),
    #[error("a later version of the program wrote it")]
    LaterVersion,
}

/// Where the manifest of a map is while a save is under way.
pub fn path_for(map: &Path) -> io::Result<PathBuf> {
    let map = real_file(map)?;
    let mut name = std::ffi::OsString::from(".");
    name.push(map.file_name().unwrap_or_default());
    Ok(map.with_file_name(name).with_added_extension("saving"))
}

impl Manifest {
    /// Reads the manifest of a map. There is none unless a save of it was interrupted.
    pub fn read(map: &Path) -> Result<Option<Self>, ManifestError> {
        let path = path_for(map)?;
        if !path.is_file() {
            return Ok(None);
        }
        let manifest: Self = toml::from_str(&io::read_to_string(held_file::open(path)?)?)?;
        if manifest.version != VERSION {
            return Err(ManifestError::LaterVersion);
        }
        Ok(Some(manifest))
    }

    /// Where the new version of a file waits.
    pub fn temporary(&self, file: &Path) -> PathBuf {
        // Where letter case does not matter, the map may be opened again under another spelling.
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = [&self.tag.0.to_le_bytes()[..], name.as_bytes()].concat();
        file.with_file_name(format!(".saving-{:016x}", ContentHash::of(&name).0 as u64))
    }

    /// Renames the files that are `waiting`, and removes the manifest at `path` once `all` are safely in place.
    pub fn finish(&self, path: &Path, waiting: &[PathBuf], all: &[PathBuf], disk: Disk<'_>) -> Result<(), StoreError> {
        for file in waiting {
            disk.rename(&self.temporary(file), file).map_err(cannot_save(file))?;
        }
        sync_folders(all, disk)?;
        disk.remove(path).map_err(cannot_save(path))?;
        disk.sync_folder(folder_of(path)).map_err(cannot_save(path))
    }
}

/// Replaces some files, all or nothing. An error means that nothing has changed. One from past the commit point is
/// handed back inside `Ok`: the save stands, and the next program to open the map for writing finishes it.
pub fn replace_all(
    places: &Places,
    replacements: &[Replacement<'_>],
    disk: Disk<'_>,
) -> Result<Option<StoreError>, StoreError> {
    let manifest_path = path_for(&places.map).map_err(cannot_save(&places.map))?;
    let manifest = Manifest {
        version: VERSION,
        tag: ContentHash::of(manifest_path.as_os_str().as_encoded_bytes()),
        files: replacements.iter().map(|replacement| replacement.entry.clone()).collect(),
    };
    let targets = manifest.files.iter().map(|entry| places.file(&entry.part)).collect::<Result<_, _>>()?;
    let transaction = Transaction { map: &places.map, manifest, manifest_path, targets, disk };
    if let Err(error) = transaction.write_temporaries(replacements).and_then(|()| transaction.commit()) {
        transaction.remove_temporaries();
        return Err(error);
    }
    Ok(transaction.finish().err())
}

/// The steps of one save.
struct Transaction<'a> {
    /// The map's path as the user gave it, for errors to name.
    map: &'a Path,
    manifest: Manifest,
    manifest_path: PathBuf,
    /// The file of each entry of the manifest.
    targets: Vec<PathBuf>,
    disk: Disk<'a>,
}

impl Transaction<'_> {
    fn write_temporaries(&self, replacements: &[Replacement<'_>]) -> Result<(), StoreError> {
        for (target, replacement) in self.targets.iter().zip(replacements) {
            let named = if replacement.entry.part == Part::Map { self.map } else { target };
            self.write_temporary(target, replacement).map_err(cannot_save(named))?;
        }
        Ok(())
    }

    fn write_temporary(&self, target: &Path, replacement: &Replacement<'_>) -> io::Result<()> {
        if matches!(replacement.entry.part, Part::Image(_) | Part::Prefab(_)) {
            self.disk.create_folder(folder_of(target))?;
        }
        self.disk.create(&self.manifest.temporary(target), Access::of(target)?, &replacement.write)
    }

    /// Makes the one rename after which the save stands. It is the last chance to cancel.
    fn commit(&self) -> Result<(), StoreError> {
        progress::check_cancelled().map_err(io::Error::from).map_err(cannot_save(self.map))?;
        // One file needs no manifest.
        if let [target] = &self.targets[..] {
            return self.disk.rename(&self.manifest.temporary(target), target).map_err(cannot_save(target));
        }
        sync_folders(&self.targets, self.disk)?;
        let text =
            toml::to_string(&self.manifest).map_err(io::Error::other).map_err(cannot_save(&self.manifest_path))?;
        let temporary = self.manifest.temporary(&self.manifest_path);
        self.disk.create(&temporary, None, |out| out.write_all(text.as_bytes())).map_err(cannot_save(self.map))?;
        self.disk.rename(&temporary, &self.manifest_path).map_err(cannot_save(self.map))
    }

    fn remove_temporaries(&self) {
        for target in self.targets.iter().chain([&self.manifest_path]) {
            let temporary = self.manifest.temporary(target);
            if let Err(cause) = self.disk.remove(&temporary) {
                log::warn!("cannot remove {}: {cause}", temporary.display());
            }
        }
    }

    /// Makes the commit survive a power cut, and then puts the files in place.
    fn finish(&self) -> Result<(), StoreError> {
        sync_folders(std::slice::from_ref(&self.manifest_path), self.disk)?;
        if self.targets.len() == 1 {
            return Ok(());
        }
        self.manifest.finish(&self.manifest_path, &self.targets, &self.targets, self.disk)
    }
}

fn sync_folders(files: &[PathBuf], disk: Disk<'_>) -> Result<(), StoreError> {
    let folders: BTreeSet<_> = files.iter().map(|file| folder_of(file)).filter(|folder| folder.is_dir()).collect();
    for folder in folders {
        disk.sync_folder(folder).map_err(cannot_save(folder))?;
    }
    Ok(())
}
