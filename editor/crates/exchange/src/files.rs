//! Finds and compares the files that importing, exporting and copying write to.

use std::path::{Path, PathBuf};
use std::{fs, io};

use engine_base::real_path::RealPath;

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
