//! When two spellings of a path mean the same file.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// A path without what its spelling may vary in: its slashes, letter case and Unicode form.
pub fn folded_path(written: &str) -> String {
    fold_file_name(&path_parts(written).join("/"))
}

/// The folders and file name of a path with either slash.
pub fn path_parts(written: &str) -> Vec<&str> {
    written.split(['\\', '/']).filter(|part| !matches!(*part, "" | ".")).collect()
}

/// A file name without its letter case and Unicode form.
pub fn fold_file_name(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    name.nfc().flat_map(char::to_lowercase).collect()
}

/// Whether two paths differ at most in their slashes, letter case and Unicode form.
pub fn same_path(left: &str, right: &str) -> bool {
    // Most paths differ near their end, which can be seen without folding them.
    let is_plain = |byte: &u8| byte.is_ascii() && !matches!(byte, b'/' | b'\\');
    let from_the_end = left.bytes().rev().zip(right.bytes().rev());
    let mut plain_ends = from_the_end.take_while(|(left, right)| is_plain(left) && is_plain(right));
    let ends_differ = !left.ends_with('.')
        && !right.ends_with('.')
        && plain_ends.any(|(left, right)| !left.eq_ignore_ascii_case(&right));
    left == right || (!ends_differ && folded_path(left) == folded_path(right))
}

/// The file name in a path as a map or a model writes it.
pub fn last_part(written: &str) -> &str {
    path_parts(written).last().copied().unwrap_or(written)
}

/// Where a relative path leads under a root, whether or not it exists yet. As in a map, letter case does not count.
pub fn join_ignoring_case(root: &Path, relative: &Path) -> PathBuf {
    let mut path = root.to_owned();
    for part in relative {
        let exact = path.join(part);
        path = if exact.exists() { exact } else { entry_named(&path, part).unwrap_or(exact) };
    }
    path
}

/// The entry of a folder that has a name in any letter case.
pub fn entry_named(folder: &Path, name: &OsStr) -> Option<PathBuf> {
    let wanted = fold_file_name(&name.to_string_lossy());
    let mut entries = folder.read_dir().ok()?.flatten();
    entries.find(|entry| fold_file_name(&entry.file_name().to_string_lossy()) == wanted).map(|entry| entry.path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_the_same_exactly_when_they_fold_alike() {
        let paths = [
            "a/B.png",
            "A\\b.PNG",
            "./a//b.png/",
            "a/b.png/.",
            "ab.png",
            "c/b.png",
            "a/\u{e9}",
            "a/e\u{301}",
            "a/e",
            "",
        ];
        for (left, right) in paths.iter().flat_map(|left| paths.map(|right| (left, right))) {
            assert_eq!(same_path(left, right), folded_path(left) == folded_path(right), "{left} and {right}");
        }
    }
}
