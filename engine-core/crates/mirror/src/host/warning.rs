//! What the host is told about files that its guests do not get.

use std::path::PathBuf;

use crate::limits::LONGEST_PATH;

#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Warning {
    #[error("{} is outside the root, so guests get neither it nor any file beside it", .0.display())]
    OutsideRoot(PathBuf),
    #[error("{} holds a project's settings, so guests do not get it as a model or an image", .0.display())]
    ProjectFile(PathBuf),
    #[error("guests do not get {}, since its path is longer than {LONGEST_PATH} bytes", .0.display())]
    LongPath(PathBuf),
    #[error("guests do not get {}, since it cannot be read: {cause}", file.display())]
    Unreadable { file: PathBuf, cause: String },
    #[error("the level is too large to be sent to guests")]
    TooLarge,
    #[error("sharing the level has failed: {0}")]
    Failed(String),
}

impl Warning {
    /// What tells it from a warning that has been given. A folder outside the root may hold an image for every zone, so
    /// all its files count as one.
    pub fn identity(self) -> Self {
        if let Self::OutsideRoot(file) = &self
            && let Some(folder) = file.parent()
        {
            return Self::OutsideRoot(folder.to_owned());
        }
        self
    }
}
