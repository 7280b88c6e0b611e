//! Finds and compares the files that importing, exporting and copying write to.

use std::path::{Path, PathBuf};
use std::{fs, io};

use engine_base::path_spelling::folded_path;
use engine_base::real_path::RealPath;

/// Where a relative path leads under a root, whether or not it exists yet. As in a map, letter case does not count.
pub fn join_ignoring_case(root: &Path, relative: &Path) -> PathBuf {
    let mut path = root.to_owned();
    for part in relative {
        let exact = path.join(part);
        path = if exact.exists() { exact } else { entry_named(&path, &part.to_string_lossy()).unwrap_or(exact) };
    }
    path
}

/// The entry of a folder that has a name in any letter case.
fn entry_named(folder: &Path, name: &str) -> Option<PathBuf> {
    let wanted = folded_path(name);
    let mut entries = folder.read_dir().ok()?.flatten();
    entries.find(|entry| folded_path(&entry.file_name().to_string_lossy()) == wanted).map(|entry| entry.path())
}

/// The full path of a file that need not exist, without links or `..` in those of its folders that do.
pub fn in_real_folder(file: &Path) -> io::Result<PathBuf> {
    let full = std::path::absolute(file)?;
    let Some(folder) = full.ancestors().skip(1).find(|folder| folder.is_dir()) else { return Ok(full) };
    Ok(folder.real_path()?.join(full.strip_prefix(folder).unwrap_or(&full)))
}

/// Whether two files have the same content. A file that cannot be read is like no other.
pub fn have_same_bytes(left: &Path, right: &Path) -> bool {
    let compare = || -> io::Result<bool> {
        Ok(left.metadata()?.len() == right.metadata()?.len() && fs::read(left)? == fs::read(right)?)
    };
    left == right || compare().unwrap_or(false)
}

/// The largest image that is read: one of the most pixels, with four floats each.
pub const MOST_IMAGE_BYTES: u64 = 1 << 32;
