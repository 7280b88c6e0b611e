//! Canonical paths, which give each file one spelling.

use std::io;
use std::path::{Path, PathBuf};

/// Resolves the links and `..` in a path.
pub trait RealPath {
    /// [`Path::canonicalize`], but on Windows without the `\\?\` that Git refuses and that no other path starts with.
    fn real_path(&self) -> io::Result<PathBuf>;

    /// The canonical path, or the path as it is if it cannot be resolved.
    fn real_or_given(&self) -> PathBuf;

    /// Whether both paths exist and lead to one file.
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
