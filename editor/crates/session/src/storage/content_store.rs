//! A folder of blobs named after their content, so that what has not changed is not written again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use editor_versioning::compare::Version;
use engine_assets::Raster;
use engine_base::content_hash::ContentHash;
use engine_base::held_file;
use engine_level::prefabs::Prefabs;
use engine_level::prelude::*;
use engine_level::store;
use engine_map::project::Project;
use engine_map::{Map, Name};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::error::StorageError;

/// The format of the JSON indexes. One of a later format is refused, and left alone.
const FORMAT: u32 = 1;
/// A map is cut after one page in this many, chosen by its content, so an edit changes one blob of about a megabyte.
const PAGES_PER_BLOB: u128 = 64;

/// A [`Version`], as the blobs that hold it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredVersion {
    /// The blobs that make the map's file when they are joined.
    pub map: Vec<ContentHash>,
    pub project: Vec<ContentHash>,
    pub images: BTreeMap<String, ContentHash>,
    /// `None` if they are not known, as in what release 0.1.0 stored.
    #[serde(default)]
    pub prefabs: Option<BTreeMap<String, ContentHash>>,
}

impl StoredVersion {
    pub fn blobs(&self) -> impl Iterator<Item = ContentHash> + '_ {
        self.map
            .iter()
            .chain(&self.project)
            .chain(self.images.values())
            .chain(self.prefabs.iter().flat_map(BTreeMap::values))
            .copied()
    }
}

/// An index, with the format that it is written in.
#[derive(Serialize)]
struct WithFormat<'a, T> {
    format: u32,
    #[serde(flatten)]
    content: &'a T,
}

#[derive(Clone)]
pub(super) struct ContentStore {
    pub folder: PathBuf,
}

impl ContentStore {
    fn file(&self, blob: ContentHash) -> PathBuf {
        self.folder.join(String::from(blob))
    }

    fn write(&self, file: &Path, bytes: &[u8]) -> Result<(), StorageError> {
        store::put_file(file, bytes).map_err(|cause| StorageError::WriteIn { folder: self.folder.clone(), cause })
    }

    /// Stores a blob, unless it is there already.
    pub fn put(&self, bytes: &[u8]) -> Result<ContentHash, StorageError> {
        let blob = ContentHash::of(bytes);
        if self.size_of(blob) != Some(bytes.len() as u64) {
            self.write(&self.file(blob), bytes)?;
        }
        Ok(blob)
    }

    pub fn put_map(&self, map: &Map) -> Result<Vec<ContentHash>, StorageError> {
        let mut blobs = Vec::new();
        let mut bytes = Vec::new();
        for page in map.encoded() {
            bytes.extend_from_slice(&page);
            if ContentHash::of(&page).0.is_multiple_of(PAGES_PER_BLOB) {
                blobs.push(self.put(&bytes)?);
                bytes.clear();
            }
        }
        blobs.push(self.put(&bytes)?);
        Ok(blobs)
    }

    /// Stores the prefabs that could be read.
    pub fn put_prefabs(&self, prefabs: &Prefabs) -> Result<BTreeMap<String, ContentHash>, StorageError> {
        let readable = prefabs.all().filter_map(|(name, file)| Some((name, file.bytes()?)));
        readable.map(|(name, bytes)| Ok((name.to_string(), self.put(bytes)?))).collect()
    }

    /// The size of a blob in bytes. `None` if it is not there.
    pub fn size_of(&self, blob: ContentHash) -> Option<u64> {
        let metadata = self.file(blob).metadata().ok()?;
        if metadata.is_file() { Some(metadata.len()) } else { None }
    }

    /// Reads a blob, and refuses it if it does not have its hash.
    pub fn get(&self, blob: ContentHash) -> Result<Vec<u8>, StorageError> {
        let file = self.file(blob);
        match held_file::read(&file) {
            Ok(bytes) if ContentHash::of(&bytes) == blob => Ok(bytes),
            Ok(_) => Err(StorageError::DamagedBlob { file }),
            Err(cause) => Err(StorageError::OpenBlob { file, cause }),
        }
    }

    fn get_joined(&self, blobs: &[ContentHash]) -> Result<Vec<u8>, StorageError> {
        let mut bytes = Vec::new();
        for blob in blobs {
            bytes.extend(self.get(*blob)?);
        }
        Ok(bytes)
    }

    pub fn get_version(&self, stored: &StoredVersion) -> Result<Version, StorageError> {
        let project = Project::from_bytes(PathBuf::new(), self.get_joined(&stored.project)?);
        let mut version = Version::of_map(Map::read_in(self.get_joined(&stored.map)?, project.code_page, None)?);
        version.project = project.source;
        if let Some(prefabs) = &stored.prefabs {
            let files = prefabs.iter().map(|(name, blob)| Ok((Name::new(name), self.get(*blob)?)));
            version.prefabs = Some(files.collect::<Result<_, StorageError>>()?);
        }
        for (path, blob) in &stored.images {
            let image = Raster::decode(&self.get(*blob)?)
                .map_err(|cause| StorageError::DecodeImage { path: path.clone(), cause: cause.to_string() })?;
            version.images.replace(path, Some(Arc::new(image)));
        }
        Ok(version)
    }

    pub fn write_index(&self, name: &str, content: &impl Serialize) -> Result<(), StorageError> {
        let json = serde_json::to_vec_pretty(&WithFormat { format: FORMAT, content })?;
        self.write(&self.folder.join(name), &json)
    }

    pub fn read_index<T: DeserializeOwned>(&self, name: &str) -> Result<T, StorageError> {
        let file = self.folder.join(name);
        let bytes = held_file::read(&file).map_err(|cause| StorageError::ReadIndex { file: file.clone(), cause })?;
        let damaged = |cause| StorageError::DamagedIndex { file: file.clone(), cause };
        let value: serde_json::Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        let format: u32 = serde_json::from_value(value["format"].clone()).map_err(damaged)?;
        if format != FORMAT {
            return Err(StorageError::OtherFormat { file });
        }
        serde_json::from_value(value).map_err(damaged)
    }

    /// Removes every blob but these. Files that are not blobs are left alone.
    pub fn keep_only(&self, wanted: &BTreeSet<ContentHash>) -> Result<(), StorageError> {
        // Blobs that cannot be listed only take up room, until a later call finds them.
        let Ok(entries) = self.folder.read_dir() else { return Ok(()) };
        for entry in entries.flatten() {
            if let Ok(name) = entry.file_name().into_string()
                && let Ok(blob) = ContentHash::try_from(name)
                && !wanted.contains(&blob)
                && self.size_of(blob).is_some()
            {
                let path = entry.path();
                held_file::change(|| fs::remove_file(&path)).map_err(|cause| StorageError::Remove { path, cause })?;
            }
        }
        Ok(())
    }
}
