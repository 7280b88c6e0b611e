//! Comparing the words of a map, whose letter case never matters.

/// Whether two words differ at most in letter case.
pub fn same_word(left: &str, right: &str) -> bool {
    left.eq_ignore_ascii_case(right)
        || (!left.is_ascii() && !right.is_ascii() && left.to_lowercase() == right.to_lowercase())
}
