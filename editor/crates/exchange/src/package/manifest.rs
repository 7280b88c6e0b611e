//! `level.json`, which lies beside the player.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use engine_base::content_hash::ContentHash;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of this format. Its name also tells the file from another program's.
    package_format: u32,
    pub title: String,
    /// The map's path from the manifest's folder, with `/`.
    pub map: String,
    /// The hash of every other file of the package, by such a path.
    pub(super) files: BTreeMap<String, ContentHash>,
}

#[derive(Debug, thiserror::Error)]
pub enum ManifestError {
    #[error("cannot read {}: {cause}", file.display())]
    Read { file: PathBuf, cause: io::Error },
    #[error("{} is damaged: {cause}", file.display())]
    Damaged { file: PathBuf, cause: serde_json::Error },
    #[error("{} is from a later release", .0.display())]
    Later(PathBuf),
}

impl Manifest {
    pub const FILE_NAME: &str = "level.json";
    const FORMAT: u32 = 1;

    pub(super) fn new(title: &str, map: &str, files: BTreeMap<String, ContentHash>) -> Self {
        Self { package_format: Self::FORMAT, title: title.to_owned(), map: map.to_owned(), files }
    }

    /// The manifest of the package that a folder is, or `None` if it has none.
    pub fn of_folder(folder: &Path) -> Result<Option<Self>, ManifestError> {
        let file = folder.join(Self::FILE_NAME);
        match fs::read(&file) {
            Ok(bytes) => Self::parse(&bytes, file).map(Some),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(ManifestError::Read { file, cause }),
        }
    }

    pub(super) fn parse(bytes: &[u8], file: PathBuf) -> Result<Self, ManifestError> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        match serde_json::from_str::<Self>(&text) {
            Ok(manifest) if manifest.package_format > Self::FORMAT => Err(ManifestError::Later(file)),
            Ok(manifest) => Ok(manifest),
            Err(cause) => Err(ManifestError::Damaged { file, cause }),
        }
    }
}
