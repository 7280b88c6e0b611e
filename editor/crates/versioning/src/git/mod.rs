//! What Git knows of a map: its last commit, the commits that a merge is joining, and a merge left unfinished.
//!
//! Everything here runs the `git` program, so that the user's settings, filters and Git LFS all apply.
//!
//! Git merges file by file, and hands a **merge driver** only the base, ours and theirs of one file. That is too little
//! for a map, whose text, terrain images and `project.toml` only have a meaning together. So the driver works out which
//! commits are being merged (`candidates`, [`CommitMerge`]), reads the other files out of those, and makes the whole
//! merge each time that it is called, keeping the one file that it was asked for. Git calls no driver for a file that
//! only one side changed, so the driver must also tell what Git will leave in such a file ([`FileOutcome`]).
//!
//! Where the branches have several **merge bases**, Git first merges those into a **virtual base**. The driver answers
//! that call with a [`placeholder`], and builds the virtual base itself in the real merge (`merge_base`).
//!
//! A conflict makes Git stop, and leave the file **unmerged**, with its three versions as **stages** in the index. The
//! editor and `map-tool resolve` find such a merge ([`Unmerged`]) and make it again ([`PendingMerge`]). They keep any
//! file that has been **resolved** by hand since, and end by adding the files to the index ([`mark_settled`]).

mod candidates;
mod command;
mod commit_merge;
mod error;
mod last_commit;
pub mod lfs;
mod merge_base;
mod pending_merge;
pub mod placeholder;
mod repository;
mod resolved;
mod staging;
mod tree;
mod unmerged;

pub use command::{DRIVER, is_merged_by_object, merge_lines, run};
pub use commit_merge::{CommitMerge, FileOutcome, MergeLookup, is_same_file};
pub use error::{GitError, ParseError};
pub use last_commit::last_commit;
pub use merge_base::{MergeFn, ThreeWay};
pub use pending_merge::PendingMerge;
pub use repository::Repository;
pub use resolved::{ResolvedFiles, has_markers, where_git_left_off};
pub use staging::mark_settled;
pub use tree::BlobForm;
pub use unmerged::{Unmerged, with_images_of_merge};
