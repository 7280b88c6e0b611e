//! Canonical paths, which give each file one spelling.

use std::io;
use std::path::{Path, PathBuf};

use crate::file_name::check_file_name;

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
        match std::fs::canonicalize(self) {
            Ok(real) => Ok(without_verbatim_prefix(&real)),
            Err(error) if cfg!(windows) => real_path_by_folder(self).ok_or(error),
            Err(error) => Err(error),
        }
    }

    fn real_or_given(&self) -> PathBuf {
        self.real_path().unwrap_or_else(|_| self.to_owned())
    }

    fn is_same_file(&self, other: &Path) -> bool {
        self.real_path().is_ok_and(|own| other.real_path().is_ok_and(|other| other == own))
    }
}

/// The real path of a file that is there and is no link, from that of its folder.
///
/// Some virtual drives cannot name an open file, and Wine cannot name one with a long path.
fn real_path_by_folder(path: &Path) -> Option<PathBuf> {
    let path = without_verbatim_prefix(&std::path::absolute(path).ok()?);
    if path.symlink_metadata().ok()?.is_symlink() {
        return None;
    }
    match path.parent() {
        Some(folder) => Some(folder.real_path().ok()?.join(path.file_name()?)),
        None => Some(path),
    }
}

/// Whether a path starts with `\\?\`, which tells Windows to take the rest as it stands.
pub fn is_verbatim(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().starts_with(br"\\?\")
}

/// The ordinary spelling of a verbatim path, if it has one. Any other path stays as it is.
///
/// A long path loses its prefix too, or it would not start with that of its own folder. The standard library puts the
/// prefix back where Windows needs it.
pub fn without_verbatim_prefix(path: &Path) -> PathBuf {
    path.to_str().and_then(ordinary_spelling).map_or_else(|| path.to_owned(), PathBuf::from)
}

fn ordinary_spelling(verbatim: &str) -> Option<String> {
    let (start, rest) = verbatim.strip_prefix(r"\\?\")?.split_once('\\')?;
    // Without the prefix, a name such as `nul` or `old.` would mean something else.
    if rest.split_terminator('\\').any(|name| check_file_name(name).is_err()) {
        return None;
    }
    match start.as_bytes() {
        b"UNC" => Some(format!(r"\\{rest}")),
        [_, b':'] => Some(format!(r"{start}\{rest}")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_loses_its_verbatim_prefix_wherever_it_means_the_same_without() {
        let long = r"folder\".repeat(50);
        for (verbatim, ordinary) in [
            (r"\\?\C:\", r"C:\"),
            (r"\\?\C:\My maps\a.map", r"C:\My maps\a.map"),
            (r"\\?\UNC\server\share\a.map", r"\\server\share\a.map"),
            (&format!(r"\\?\D:\{long}a.map"), &format!(r"D:\{long}a.map")),
        ] {
            assert_eq!(without_verbatim_prefix(Path::new(verbatim)).to_str(), Some(ordinary));
        }
        for kept in [r"\\?\C:\nul\a.map", r"\\?\C:\old.\a.map", r"\\?\Volume{1}\a.map", r"C:\a.map", "/a.map"] {
            assert_eq!(without_verbatim_prefix(Path::new(kept)).to_str(), Some(kept));
        }
    }
}
