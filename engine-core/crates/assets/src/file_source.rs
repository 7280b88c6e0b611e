//! Files that come from somewhere else than a folder on disk.

use std::io;
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};

use crate::paths::NotFound;

/// Stands in for the file system. Assets that have one never look for a file on disk, whatever a map or a model names.
///
/// The paths that it gives only tell files apart and name them in messages. They are never opened.
pub trait FileSource: Send + Sync + RefUnwindSafe {
    /// The file that a path in a map or a project means.
    fn find(&self, written: &str) -> Result<PathBuf, NotFound>;

    /// The file that a model names, by the first of these spellings that it knows.
    fn find_for_model(&self, model: &Path, spellings: &[String]) -> Result<PathBuf, NotFound>;

    /// The size of a file in bytes.
    fn size(&self, file: &Path) -> io::Result<u64>;

    fn read(&self, file: &Path) -> io::Result<Vec<u8>>;

    /// A number that changes whenever reading a file could give another answer. `None` if there is no such file.
    fn version(&self, file: &Path) -> Option<u64>;
}
