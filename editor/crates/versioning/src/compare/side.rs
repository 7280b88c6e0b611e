//! The order of the three versions of a merge.

/// The index of the common ancestor in an array of a merge's three versions.
pub const BASE: usize = 0;
/// The index of our version in an array of a merge's three versions.
pub const OURS: usize = 1;
/// The index of their version in an array of a merge's three versions.
pub const THEIRS: usize = 2;

/// Theirs for ours, and ours for theirs.
pub fn other_side(side: usize) -> usize {
    if side == OURS { THEIRS } else { OURS }
}
