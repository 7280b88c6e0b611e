//! Why a map's files cannot be copied to another root, and what a copy has to say. Each message includes its cause.

use std::io;
use std::path::PathBuf;

use engine_assets::AssetError;

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error("cannot make {}: {cause}", folder.display())]
    MakeFolder { folder: PathBuf, cause: io::Error },
    #[error("cannot copy {} to {}: {cause}", from.display(), to.display())]
    Copy { from: PathBuf, to: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", file.display())]
    Write { file: PathBuf, cause: io::Error },
    #[error("no folder is free for a model")]
    NoFreeFolder,
    #[error("no name is free for an image")]
    NoFreeName,
    #[error(transparent)]
    Asset(#[from] AssetError),
}

/// A `path` is spelt as a map writes it.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum CopyWarning {
    #[error("{} keeps its own {}", root.display(), paths.join(", "))]
    KeptExisting { root: PathBuf, paths: Vec<String> },
    #[error("{} is gone, and was not copied", file.display())]
    Gone { file: PathBuf },
    #[error("{} is outside the root, and was not copied", file.display())]
    OutsideRoot { file: PathBuf },
    #[error("Models whose names were taken went to {}", folder.display())]
    ModelsMoved { folder: PathBuf },
    #[error("The map now has the types and settings of {}", file.display())]
    OtherProject { file: PathBuf },
    #[error("{path} could not be read, and now leads to {}", file.display())]
    OtherImage { path: String, file: PathBuf },
    #[error("The ground went to new images, such as {path}, to keep it apart")]
    ImagesRenamed { path: String },
}
