//! Git LFS pointers: the short texts that stand in a checkout for large files that have not been fetched.

/// Why a file that is a pointer cannot be read, and what to do about it.
pub const NOT_FETCHED: &str = "the file is still a Git LFS pointer: run `git lfs pull`";

/// Whether these bytes, a whole file or its first hundred bytes or more, are a Git LFS pointer.
pub fn is_pointer(bytes: &[u8]) -> bool {
    // Git LFS still accepts the names that its format had before release.
    const FIRST_LINES: [&[u8]; 3] = [
        b"version https://git-lfs.github.com/spec/",
        b"version https://hawser.github.com/spec/",
        b"version http://git-media.io/v/",
    ];
    FIRST_LINES.iter().any(|line| bytes.starts_with(line))
}

#[cfg(test)]
mod tests {
    use super::is_pointer;

    #[test]
    fn a_pointer_is_known_by_its_first_line() {
        assert!(is_pointer(b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"));
        assert!(is_pointer(b"version https://git-lfs.github.com/spec/v1\r\noid sha256:00\r\nsize 12\r\n"));
        assert!(!is_pointer(b"// version https://git-lfs.github.com/spec/v1\n[zone 0\\]"));
        assert!(!is_pointer(b"version 2 of the valley\n[zone 0\\]"));
        assert!(!is_pointer(b""));
    }
}
