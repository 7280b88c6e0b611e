//! One spelling for each file.

use std::io;
use std::path::{Path, PathBuf};

pub trait RealPath {
    /// [`Path::canonicalize`], but on Windows without the `\\?\` that Git refuses and that no other path starts with.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}
