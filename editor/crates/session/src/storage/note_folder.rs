//! The folder that holds one map's notes from play-tests: a JSON file for each, and beside it the picture.

use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use engine_base::content_hash::ContentHash;
use engine_base::held_file;
use engine_level::store;
use serde::{Deserialize, Serialize};

use super::content_store::ContentStore;
use super::error::StorageError;

const FOLDER: &str = "notes";
/// No more than this is read of a picture's file, which is more than any that was stored.
const MOST_BYTES_READ: u64 = 1 << 20;

/// What the JSON file of a note holds.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredNote {
    pub author: String,
    pub text: String,
    pub zone: Option<u32>,
    pub at: [f64; 3],
    pub eye: [f64; 3],
    pub yaw: f64,
    pub pitch: f64,
    pub received: SystemTime,
    pub has_picture: bool,
    pub picture_fault: Option<String>,
    pub is_done: bool,
}

/// A note's files are named after its number alone.
#[derive(PartialEq)]
pub(crate) struct NoteFolder(PathBuf);

impl NoteFolder {
    /// `map` is any bytes that stand for the map, such as its path.
    pub fn of(data_folder: &Path, map: &[u8]) -> Self {
        Self(data_folder.join(FOLDER).join(String::from(ContentHash::of(map))))
    }

    fn store(&self) -> ContentStore {
        ContentStore { folder: self.0.clone() }
    }

    fn picture_file(&self, id: u64) -> PathBuf {
        self.0.join(format!("{id:016x}.jpg"))
    }

    /// The numbers of the notes that it holds.
    pub fn list(&self) -> Result<Vec<u64>, StorageError> {
        let unlisted = |cause| StorageError::ReadIndex { file: self.0.clone(), cause };
        let entries = match self.0.read_dir() {
            Ok(entries) => entries,
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(Vec::new());
            }
            Err(cause) => return Err(unlisted(cause)),
        };
        let mut ids = Vec::new();
        for entry in entries {
            let name = entry.map_err(unlisted)?.file_name();
            ids.extend(name.to_str().and_then(|name| u64::from_str_radix(name.strip_suffix(".json")?, 16).ok()));
        }
        Ok(ids)
    }

    pub fn read(&self, id: u64) -> Result<StoredNote, StorageError> {
        self.store().read_index(&index_name(id))
    }

    pub fn read_picture(&self, id: u64) -> Result<Vec<u8>, StorageError> {
        let file = self.picture_file(id);
        let mut bytes = Vec::new();
        let read = fs::File::open(&file).and_then(|opened| opened.take(MOST_BYTES_READ).read_to_end(&mut bytes));
        read.map_err(|cause| StorageError::OpenBlob { file, cause })?;
        Ok(bytes)
    }

    pub fn write(&self, id: u64, note: &StoredNote) -> Result<(), StorageError> {
        self.store().write_index(&index_name(id), note)
    }

    pub fn write_picture(&self, id: u64, jpeg: &[u8]) -> Result<(), StorageError> {
        let file = self.picture_file(id);
        store::put_file(&file, jpeg).map_err(|cause| StorageError::Write { file, cause })
    }

    pub fn remove(&self, id: u64) -> Result<(), StorageError> {
        for path in [self.picture_file(id), self.0.join(index_name(id))] {
            match held_file::change(|| fs::remove_file(&path)) {
                Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(StorageError::Remove { path, cause }),
                Ok(()) | Err(_) => {}
            }
        }
        Ok(())
    }
}

fn index_name(id: u64) -> String {
    format!("{id:016x}.json")
}
