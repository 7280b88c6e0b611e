//! Why a model is not imported, and what is wrong with one that is. Each message includes its cause.

use std::io;
use std::path::PathBuf;

use engine_assets::AssetError;
use engine_map::Name;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("cannot read {}: {cause}", file.display())]
    Read { file: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", file.display())]
    Write { file: PathBuf, cause: io::Error },
    #[error("{} is there already", file.display())]
    Exists { file: PathBuf },
    #[error("{} is not a .x, .gltf or .glb file", file.display())]
    NotAModel { file: PathBuf },
    #[error("{} holds no .x, .gltf or .glb file", folder.display())]
    NoModels { folder: PathBuf },
    #[error("{} is {depth} folders down, which is too deep to search", folder.display())]
    TooDeep { folder: PathBuf, depth: usize },
    #[error("{} names two files that cannot be told apart in a project: rename one", model.display())]
    AmbiguousNames { model: PathBuf },
    #[error("the name of {} is not Unicode, so a map cannot hold it", file.display())]
    NotUnicode { file: PathBuf },
    #[error(transparent)]
    Asset(#[from] AssetError),
}

/// A `model` is the name of the model's file.
#[derive(Debug, thiserror::Error)]
pub enum ImportWarning {
    #[error("{path} is the type `{name}` already")]
    AlreadyAType { path: String, name: Name },
    #[error("a texture of {model}: {texture} is not found")]
    MissingTexture { model: String, texture: String },
    #[error("a texture of {model}: {cause}")]
    UnreadableTexture { model: String, cause: AssetError },
    #[error("{model} uses {}, which is outside the project: put it beside the model", file.display())]
    OutsideProject { model: String, file: PathBuf },
}
