//! Why a model is not imported, and what is wrong with one that is. Each message includes its cause.

use std::io;
use std::path::PathBuf;

use engine_assets::formats::listed_names;
use engine_assets::{AssetError, ImageError};
use engine_base::file_name::FileNameError;
use engine_base::progress::Cancelled;
use engine_level::store::NameError;
use engine_map::Name;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("cannot read {}: {cause}", file.display())]
    Read { file: PathBuf, cause: io::Error },
    #[error("cannot read {}: {cause}", file.display())]
    Image { file: PathBuf, cause: ImageError },
    #[error("cannot write {}: {cause}", file.display())]
    Write { file: PathBuf, cause: io::Error },
    #[error("{} is there already", file.display())]
    Exists { file: PathBuf },
    #[error("{} is neither a zip nor a {} file", file.display(), listed_names())]
    NotAModel { file: PathBuf },
    #[error("{} has no triangles", file.display())]
    NothingToPlace { file: PathBuf },
    #[error("{} has only clips: add it together with a character that has its skeleton and its format", file.display())]
    OnlyClips { file: PathBuf },
    #[error("{} is not opened, since there are models beside it: add it by itself", archive.display())]
    ArchiveAmongModels { archive: PathBuf },
    #[error("{} holds no {} file", folder.display(), listed_names())]
    NoModels { folder: PathBuf },
    #[error("{} is {depth} folders down, which is too deep to search", folder.display())]
    TooDeep { folder: PathBuf, depth: usize },
    #[error("{} names two files that cannot be told apart in a project: rename one", model.display())]
    AmbiguousNames { model: PathBuf },
    #[error("{} uses {}, and {cause}: rename it, in the model too", model.display(), file.display())]
    Name { model: PathBuf, file: PathBuf, cause: NameError },
    #[error("the name of {} is not Unicode, so a map cannot hold it", file.display())]
    NotUnicode { file: PathBuf },
    #[error("{} is damaged or cut short, or is not a zip: {cause}", archive.display())]
    Archive { archive: PathBuf, cause: zip::result::ZipError },
    #[error("{} has more than the limit of {limit} files", archive.display())]
    TooManyEntries { archive: PathBuf, limit: usize },
    #[error("{} in {}: {fault}", entry.escape_debug(), archive.display())]
    Entry { archive: PathBuf, entry: String, fault: EntryFault },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Asset(#[from] AssetError),
}

/// Why one file of an archive is not unpacked.
#[derive(Debug, thiserror::Error)]
pub enum EntryFault {
    #[error("its path leads out of the archive's folder")]
    LeadsOut,
    #[error("{0}, and a model would not find it under another")]
    Name(#[from] FileNameError),
    #[error("another file of the archive has its name, or has it in another letter case")]
    NameTaken,
    #[error("it is a link, which could lead anywhere")]
    Link,
    #[error("it would unpack to {} MiB, and only {} MiB are left of the limit for this archive", .size >> 20, .room >> 20)]
    TooLarge { size: u64, room: u64 },
    #[error("it unpacks to more than it says")]
    LongerThanDeclared,
    #[error("{0}")]
    Zip(#[from] zip::result::ZipError),
    #[error("{0}")]
    Io(#[from] io::Error),
}

/// A `model` is the name of the model's file.
#[derive(Debug, thiserror::Error)]
pub enum ImportWarning {
    #[error("{path} is the type `{name}` already")]
    AlreadyAType { path: String, name: Name },
    #[error("{count} of the models are types already, and have not changed")]
    AlreadyTypes { count: usize },
    #[error("the materials of {model}: {library} is not found")]
    MissingMaterials { model: String, library: String },
    #[error("a texture of {model}: {texture} is not found")]
    MissingTexture { model: String, texture: String },
    #[error("a texture of {model}: {cause}")]
    UnreadableTexture { model: String, cause: AssetError },
    #[error("{model} uses {}, which is outside the project: put it beside the model", file.display())]
    OutsideProject { model: String, file: PathBuf },
}
