//! Versions of a map: matching, comparing and merging them, and reading them out of Git.

pub mod compare;
pub mod git;
