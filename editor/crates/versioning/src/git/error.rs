//! What can go wrong in asking Git. Each message includes its cause.

use std::io;
use std::path::PathBuf;
use std::string::FromUtf8Error;

use engine_base::lfs::NOT_FETCHED;
use engine_level::store::StoreError;
use engine_map::ReadError;

use crate::compare::Unreadable;

/// Why Git could not give or take what was asked. A `path` is from the top of the repository, and a `file` is in full.
#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("cannot run git: {0}")]
    Run(io::Error),
    #[error("cannot write to git: {0}")]
    Write(io::Error),
    /// Git ran and failed.
    #[error("Git says: {message}")]
    Failed { message: String },
    #[error("Git cannot reach {}, since Windows has no ordinary path to it", file.display())]
    VerbatimPath { file: PathBuf },
    #[error("Git did not name all three files")]
    MissingIds,
    #[error("it has no folder")]
    NoFolder,
    #[error("the repository's path is not Unicode: {0}")]
    RepositoryNotUnicode(FromUtf8Error),
    #[error("the path of an unmerged file is not Unicode")]
    UnmergedPathNotUnicode,
    #[error("{} is not Unicode", file.display())]
    FileNotUnicode { file: PathBuf },
    #[error("cannot open {}: {cause}", file.display())]
    Open { file: PathBuf, cause: io::Error },
    #[error("cannot save {}: {cause}", file.display())]
    Save { file: PathBuf, cause: io::Error },
    #[error("cannot read {path} from Git: {cause}")]
    ReadBlob { path: String, cause: Box<Self> },
    #[error("cannot read a committed version of {}: {cause}", file.display())]
    ParseCommitted { file: PathBuf, cause: ParseError },
    #[error("the last commit has no {}", file.display())]
    NotCommitted { file: PathBuf },
    #[error("cannot get {path} out of Git LFS: {cause}")]
    LfsSmudge { path: String, cause: Box<Self> },
    #[error("cannot put {path} into Git LFS: {cause}")]
    LfsClean { path: String, cause: Box<Self> },
    #[error("cannot read {path}: {NOT_FETCHED}")]
    LfsNotFetched { path: String },
    #[error("Git has left none of the map's files unmerged")]
    NothingUnmerged,
    #[error("the branches have several merge bases, and their commits cannot be found")]
    MergeBasesNotFound,
    #[error("one side of the merge has deleted {path}")]
    DeletedOnOneSide { path: String },
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Map(#[from] ReadError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Why the content of a file is not what its kind of file should hold.
#[derive(Debug, thiserror::Error)]
pub enum ParseError {
    #[error(transparent)]
    Map(#[from] ReadError),
    #[error(transparent)]
    Image(#[from] Unreadable),
}
