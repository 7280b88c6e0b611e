//! Why an asset cannot be used.

use std::path::{Path, PathBuf};

/// Why a model, texture or LimTex cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages show what the fields are")]
pub enum AssetError {
    /// No file has this path.
    #[error("{written} is not found under {}", folder.display())]
    #[non_exhaustive]
    Missing { written: String, folder: PathBuf },
    /// The path is on another machine.
    #[error("{written} is a network path, which is never opened: copy the file under the map's root")]
    #[non_exhaustive]
    Network { written: String },
    /// The file is there, but could not be read or understood.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Bad { path: PathBuf, cause: String },
    // Hidden, since it passes by itself, and only the guest of a shared game meets it.
    #[doc(hidden)]
    #[error("{written} has not yet arrived from the host")]
    #[non_exhaustive]
    Awaited { written: String },
}

impl AssetError {
    /// The error of a file that is there, but could not be read or understood.
    pub(crate) fn bad(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Bad { path: path.to_owned(), cause: cause.to_string() }
    }
}
