//! Autosaves on disk. Each running editor has a folder of its own, and holds a lock on it.
//!
//! A folder whose lock is free was left by an editor that has ended, and so can be offered for recovery.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use editor_edit::typed_text::TypedText;
use editor_versioning::compare::Version;
use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_base::held_file;
use engine_level::store;
use serde::{Deserialize, Serialize};

use super::content_store::{ContentStore, StoredVersion};
use super::error::StorageError;
use super::unsaved_work::{OpenMerge, Origin, UnsavedWork};
use super::view::Viewpoint;

const FOLDER: &str = "unsaved";
/// Every release must use this name, since a folder without it is removed as empty.
const INDEX: &str = "work.json";
const LOCK: &str = "lock";

/// A path in JSON, which has no way to spell one that is not Unicode.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredPath {
    Text(String),
    Raw(OsString),
}

impl StoredPath {
    fn of(path: &Path) -> Self {
        match path.to_str() {
            Some(text) => Self::Text(text.to_owned()),
            None => Self::Raw(path.into()),
        }
    }

    fn path(&self) -> &Path {
        match self {
            Self::Text(text) => Path::new(text),
            Self::Raw(raw) => Path::new(raw),
        }
    }
}

/// What `work.json` holds. A new field needs `#[serde(default)]`, or work from an earlier release cannot be read.
#[derive(Serialize, Deserialize)]
struct Index {
    origin: Origin,
    map: StoredPath,
    root: StoredPath,
    time: SystemTime,
    saved: StoredVersion,
    current: StoredVersion,
    merges: Vec<OpenMerge<StoredVersion>>,
    #[serde(rename = "unmerged")]
    git_merge: Option<Vec<u8>>,
    #[serde(default)]
    typed: Option<TypedText>,
    #[serde(default)]
    viewpoint: Option<Viewpoint>,
    /// The files of a built-in map, by their paths under its root.
    files: BTreeMap<String, ContentHash>,
}

impl Index {
    fn blobs(&self) -> BTreeSet<ContentHash> {
        let versions = [&self.saved, &self.current].into_iter().chain(self.merges.iter().flat_map(OpenMerge::versions));
        versions.flat_map(StoredVersion::blobs).chain(self.files.values().copied()).collect()
    }
}

/// An image, and the blob that holds its encoding.
struct EncodedImage {
    image: Arc<Raster>,
    blob: ContentHash,
}

/// The folder of one autosave, whose lock this program holds.
pub(super) struct AutosaveFolder {
    store: ContentStore,
    _lock: File,
    /// The images of the last write, which are remembered because encoding is slow.
    encoded: Vec<EncodedImage>,
}

impl AutosaveFolder {
    /// Makes a new folder under the editor's data folder.
    pub fn create(data_folder: &Path) -> Result<Self, StorageError> {
        let parent = data_folder.join(FOLDER);
        Self::create_in(&parent).map_err(|cause| StorageError::WriteIn { folder: parent, cause })
    }

    fn create_in(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        let folder = tempfile::Builder::new().prefix("").rand_bytes(12).tempdir_in(parent)?.keep();
        let lock = File::create_new(folder.join(LOCK))?;
        // A file system that has no locks must still get an autosave.
        ignore(ErrorKind::Unsupported, lock.lock())?;
        Ok(Self::new(folder, lock))
    }

    /// Takes the lock of a folder that is there. `None` while its editor is running.
    fn claim(folder: PathBuf) -> Option<Self> {
        let has_index = folder.join(INDEX).is_file();
        let lock = File::options().write(true).create(has_index).truncate(false).open(folder.join(LOCK)).ok()?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return None;
        }
        Some(Self::new(folder, lock))
    }

    fn new(folder: PathBuf, lock: File) -> Self {
        Self { store: ContentStore { folder }, _lock: lock, encoded: Vec::new() }
    }

    /// Replaces what the folder holds.
    pub fn write(&mut self, work: &UnsavedWork) -> Result<(), StorageError> {
        let encoded_before = std::mem::take(&mut self.encoded);
        let saved = self.put_version(&work.saved, &encoded_before)?;
        let current = self.put_version(&work.current, &encoded_before)?;
        let mut merges = Vec::new();
        for merge in &work.merges {
            merges.push(merge.try_map(|version| self.put_version(version, &encoded_before))?);
        }
        let mut files = BTreeMap::new();
        if work.origin == Origin::BuiltIn {
            self.put_folder(&work.root, "", &mut files)
                .map_err(|cause| StorageError::Copy { folder: work.root.clone(), cause: Box::new(cause) })?;
        }
        let index = Index {
            origin: work.origin,
            map: StoredPath::of(&work.map),
            root: StoredPath::of(&work.root),
            time: SystemTime::now(),
            saved,
            current,
            merges,
            git_merge: work.git_merge.clone(),
            typed: work.typed.clone(),
            viewpoint: work.viewpoint,
            files,
        };
        self.store.write_index(INDEX, &index)?;
        self.store.keep_only(&index.blobs())
    }

    fn put_version(&mut self, version: &Version, known: &[EncodedImage]) -> Result<StoredVersion, StorageError> {
        let map = self.store.put_map(&version.map)?;
        let project = vec![self.store.put(&version.project)?];
        let mut images = BTreeMap::new();
        for (path, image) in version.images.all() {
            let blob = self.put_image(path, image, known)?;
            self.encoded.push(EncodedImage { image: image.clone(), blob });
            images.insert(path.to_owned(), blob);
        }
        let prefabs = version.prefabs.as_ref().map(|prefabs| self.store.put_prefabs(prefabs)).transpose()?;
        Ok(StoredVersion { map, project, images, prefabs })
    }

    fn put_image(&self, path: &str, image: &Arc<Raster>, known: &[EncodedImage]) -> Result<ContentHash, StorageError> {
        for encoded in known {
            if Arc::ptr_eq(&encoded.image, image) && self.store.size_of(encoded.blob).is_some() {
                return Ok(encoded.blob);
            }
        }
        match image.encode() {
            Ok(bytes) => self.store.put(&bytes),
            Err(cause) => Err(StorageError::EncodeImage { path: path.to_owned(), cause: cause.to_string() }),
        }
    }

    /// Stores the files under a folder, and lists them in `files` with `prefix` before their paths.
    fn put_folder(
        &self,
        folder: &Path,
        prefix: &str,
        files: &mut BTreeMap<String, ContentHash>,
    ) -> Result<(), StorageError> {
        for entry in folder.read_dir()? {
            let entry = entry?;
            let name = format!("{prefix}{}", entry.file_name().display());
            if entry.file_type()?.is_dir() {
                self.put_folder(&entry.path(), &format!("{name}/"), files)?;
            } else {
                files.insert(name, self.store.put(&fs::read(entry.path())?)?);
            }
        }
        Ok(())
    }

    pub fn remove(self) -> Result<(), StorageError> {
        let folder = self.store.folder.clone();
        let failed = |cause| StorageError::Remove { path: folder.clone(), cause };
        // The index goes first, so that half a folder is never offered.
        ignore(ErrorKind::NotFound, held_file::change(|| fs::remove_file(folder.join(INDEX)))).map_err(failed)?;
        drop(self);
        ignore(ErrorKind::NotFound, held_file::change(|| fs::remove_dir_all(&folder))).map_err(failed)
    }
}

/// Takes one kind of error for success.
fn ignore(kind: ErrorKind, result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if error.kind() == kind => Ok(()),
        other => other,
    }
}

/// An autosave that an editor left behind. No other editor offers it while this exists.
pub struct AbandonedAutosave {
    folder: AutosaveFolder,
    index: Index,
}

impl AbandonedAutosave {
    /// Finds the autosaves that can be offered, newest first, and the reason why any other cannot.
    pub(crate) fn find(data_folder: &Path) -> (Vec<Self>, Vec<StorageError>) {
        // A folder that cannot be listed is reported when the first autosave cannot be written to it.
        let Ok(entries) = data_folder.join(FOLDER).read_dir() else { return Default::default() };
        let mut found = Vec::new();
        let mut failures = Vec::new();
        for folder in entries.flatten().filter_map(|entry| AutosaveFolder::claim(entry.path())) {
            if folder.store.folder.join(INDEX).exists() {
                match folder.store.read_index(INDEX) {
                    Ok(index) => found.push(Self { folder, index }),
                    Err(error) => failures.push(error),
                }
            } else if let Err(error) = folder.remove() {
                failures.push(error);
            }
        }
        found.sort_by_key(|autosave| std::cmp::Reverse(autosave.index.time));
        (found, failures)
    }

    /// The map's file, or only its name if it had none.
    pub fn map(&self) -> &Path {
        self.index.map.path()
    }

    /// When the autosave was last written.
    pub fn time(&self) -> SystemTime {
        self.index.time
    }

    /// Where the last edit was made from.
    pub(crate) fn viewpoint(&self) -> Option<Viewpoint> {
        self.index.viewpoint
    }

    pub(crate) fn read(&self) -> Result<UnsavedWork, StorageError> {
        let index = &self.index;
        let store = &self.folder.store;
        let mut merges = Vec::new();
        for merge in &index.merges {
            merges.push(merge.try_map(|version| store.get_version(version))?);
        }
        Ok(UnsavedWork {
            origin: index.origin,
            map: index.map.path().to_owned(),
            root: index.root.path().to_owned(),
            temporary_root: None,
            saved: store.get_version(&index.saved)?,
            current: store.get_version(&index.current)?,
            merges,
            git_merge: index.git_merge.clone(),
            typed: index.typed.clone(),
            viewpoint: index.viewpoint,
        })
    }

    /// Writes the files of a built-in map under a new root.
    pub(crate) fn unpack(&self, root: &Path) -> Result<(), StorageError> {
        for (path, blob) in &self.index.files {
            let file = store::place_for(root, path)?;
            let bytes = self.folder.store.get(*blob)?;
            fs::create_dir_all(file.parent().unwrap_or(root))?;
            fs::write(&file, bytes).map_err(|cause| StorageError::Write { file, cause })?;
        }
        Ok(())
    }

    /// Removes the autosave from the disk.
    pub fn discard(self) -> Result<(), StorageError> {
        self.folder.remove()
    }
}
