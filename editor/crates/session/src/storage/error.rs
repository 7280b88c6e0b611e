//! What can go wrong with an autosave, a backup or a note.

use std::io;
use std::path::PathBuf;

use engine_map::ReadError;

/// Why an autosave, a backup or a note could not be written or read.
#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    #[error("cannot write in {}: {cause}", folder.display())]
    WriteIn { folder: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", file.display())]
    Write { file: PathBuf, cause: io::Error },
    #[error("cannot remove {}: {cause}", path.display())]
    Remove { path: PathBuf, cause: io::Error },
    #[error("cannot copy {}: {cause}", folder.display())]
    Copy { folder: PathBuf, cause: Box<StorageError> },
    #[error("cannot open {}: {cause}", file.display())]
    OpenBlob { file: PathBuf, cause: io::Error },
    #[error("{} is damaged", file.display())]
    DamagedBlob { file: PathBuf },
    #[error("cannot read {}: {cause}", file.display())]
    ReadIndex { file: PathBuf, cause: io::Error },
    #[error("cannot read {}: {cause}", file.display())]
    DamagedIndex { file: PathBuf, cause: serde_json::Error },
    #[error("cannot read {}: another version of the editor wrote it", file.display())]
    OtherFormat { file: PathBuf },
    #[error("the copy of {path}: {cause}")]
    DecodeImage { path: String, cause: String },
    #[error("{cause}")]
    EncodeImage { path: String, cause: String },
    /// The map's own file could not be read, to make a backup of it.
    #[error("the map cannot be read")]
    MapUnreadable,
    /// The stored copy of the map is not a map.
    #[error(transparent)]
    Map(#[from] ReadError),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}
