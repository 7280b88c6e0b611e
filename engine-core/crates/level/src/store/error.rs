//! What can go wrong in opening and saving.

use std::io;
use std::path::{Path, PathBuf};

use engine_map::ReadError;

/// Why a map could not be opened or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The file could not be read.
    #[error("cannot open {}: {cause}", path.display())]
    #[expect(missing_docs)]
    #[non_exhaustive]
    Open { path: PathBuf, cause: io::Error },
    /// The file is not a map, or is past a limit.
    #[error("cannot open {}: {cause}", path.display())]
    #[expect(missing_docs)]
    #[non_exhaustive]
    Refused { path: PathBuf, cause: ReadError },
    /// The file could not be written, or not made sure of. It holds the whole old map or the whole new one.
    #[error("cannot save {}: {cause}", path.display())]
    #[expect(missing_docs)]
    #[non_exhaustive]
    Save { path: PathBuf, cause: io::Error },
    /// Somebody else has changed the file since it was read. Nothing was written.
    #[error("cannot save {}: it has changed on disk since it was read", path.display())]
    // Hidden, since the documented `save` makes no such check. Only the editor's save does.
    #[doc(hidden)]
    Changed { path: PathBuf },
    /// An earlier save was cut short, and somebody must say what is to become of it.
    #[error("the last save of {} was interrupted, and {cause}", path.display())]
    #[expect(missing_docs)]
    #[non_exhaustive]
    Interrupted { path: PathBuf, cause: String },
}

/// Turns an I/O error into a [`StoreError::Open`] of a path.
pub fn cannot_open(path: &Path) -> impl FnOnce(io::Error) -> StoreError + '_ {
    |cause| StoreError::Open { path: path.to_owned(), cause }
}

/// Turns an I/O error into a [`StoreError::Save`] of a path.
pub fn cannot_save(path: &Path) -> impl FnOnce(io::Error) -> StoreError + '_ {
    |cause| StoreError::Save { path: path.to_owned(), cause }
}
