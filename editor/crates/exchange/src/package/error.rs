//! Why a level cannot be packaged. Each message includes its cause.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use engine_assets::AssetError;
use engine_base::file_name::FileNameError;
use engine_base::progress::Cancelled;
use engine_level::store::StoreError;
use engine_map::EditError;

use crate::damage::DamagedMap;

#[derive(Debug, thiserror::Error)]
pub enum PackageError {
    #[error("the level uses files that cannot be packaged:{}", listed(.0))]
    BadFiles(Vec<BadFile>),
    #[error("the map has no zone to play in")]
    NoZones,
    #[error(transparent)]
    DamagedMap(#[from] DamagedMap),
    #[error("{}:{line} has a mistake, so repair that first: {message}", file.display())]
    DamagedProject { file: PathBuf, line: usize, message: String },
    #[error("the packaged map does not read as the same objects")]
    ReadsOtherwise,
    #[error("{} is there already, and is not a package. Choose a new name or an empty folder", .0.display())]
    NotAPackage(PathBuf),
    #[error("replacing the package {} would lose these files, which have been added or changed since:{}", package.display(), listed(files))]
    WouldLose { package: PathBuf, files: Vec<String> },
    #[error("there is no map-scene in {} to play the level with. Name a copy of it as the player", .0.display())]
    NoOwnPlayer(PathBuf),
    #[error("{} is not a player: choose the program map-scene of any system, or a zip that holds it", .0.display())]
    NotAPlayer(PathBuf),
    #[error("cannot read {}: {cause}", file.display())]
    Read { file: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", file.display())]
    Write { file: PathBuf, cause: io::Error },
    #[error("cannot replace {}, which may be running or open: {cause}", file.display())]
    Replace { file: PathBuf, cause: io::Error },
    #[error("cannot write project.toml: {0}")]
    ProjectText(Box<dyn std::error::Error + Send + Sync>),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(transparent)]
    Open(#[from] StoreError),
}

impl PackageError {
    pub(super) fn cannot_read<E: Into<io::Error>>(file: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::Read { file: file.to_owned(), cause: cause.into() }
    }

    pub(super) fn cannot_write<E: Into<io::Error>>(file: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::Write { file: file.to_owned(), cause: cause.into() }
    }
}

/// A file that a level uses, and that a package cannot hold.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BadFile {
    #[error("{subject}: {cause}")]
    Unreadable { subject: String, cause: AssetError },
    #[error("{written} leads outside the root, to {}", file.display())]
    OutsideRoot { written: String, file: PathBuf },
    #[error("{one} and {other} differ only in letter case, and would be one file on Windows and macOS")]
    SameName { one: String, other: String },
    #[error("{name}: {cause}")]
    Name { name: String, cause: FileNameError },
    #[error("{0} has the name of a file of the package itself")]
    OwnName(String),
}

fn listed(items: &[impl Display]) -> String {
    items.iter().map(|item| format!("\n• {item}")).collect()
}
