//! One spelling for each file.

use std::io;
use std::path::{Path, PathBuf};

pub trait RealPath {
    /// [`Path::canonicalize`], but on Windows without the `\\?\` that Git refuses and that no other path starts with.
    fn real_path(&self) -> io::Result<PathBuf>;

    /// The path as it is, where that fails.
    fn real_or_given(&self) -> PathBuf;

    /// False unless both exist.
    fn is_same_file(&self, other: &Path) -> bool;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }

    fn real_or_given(&self) -> PathBuf {
        self.real_path().unwrap_or_else(|_| self.to_owned())
    }

    fn is_same_file(&self, other: &Path) -> bool {
        self.real_path().is_ok_and(|own| other.real_path().is_ok_and(|other| other == own))
    }
}
