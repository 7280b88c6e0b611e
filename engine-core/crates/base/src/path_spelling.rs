//! When two spellings of a path mean the same file.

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
    left == right || folded_path(left) == folded_path(right)
}

/// The file name in a path as a map or a model writes it.
pub fn last_part(written: &str) -> &str {
    path_parts(written).last().copied().unwrap_or(written)
}
