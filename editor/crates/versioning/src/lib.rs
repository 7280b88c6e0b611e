//! Versions of a map: matching, comparing and merging them, and reading them out of Git.

pub mod baseline;
pub mod compare;
pub mod git;
