//! Matching, diffing and merging versions of a map, its terrain images and its `project.toml`.

mod diff;
mod difference;
mod ground;
mod listing;
mod loading;
mod matching;
mod merge;
mod pieces;
mod quiet;
mod rehoming;
mod sequence;
mod version;
mod wording;

pub use diff::diff;
pub use difference::{Difference, Differences, Verb};
use engine_base::space::Transform;
use engine_map::{Declaration, Name};
pub use loading::{add_images_by_stamp, images_beside, images_in_question};
pub use matching::keeping_ids;
pub use merge::{Conflict, Merged, Wish, merge, merge_images, merge_projects, revert};
pub use version::{Unreadable, Version};

/// Names a zone or an object in all the versions: by its place in the first of them that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    Base(usize),
    Ours(usize),
    Theirs(usize),
}

/// What a difference or a conflict is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    /// The map's encoding and line ends, or else all of it.
    File,
    Zone(Key),
    /// A declaration of a zone.
    Model(Key, Name),
    Object(Key),
    /// The comments in and above a zone, or around all the zones.
    Comments(Option<Key>),
    Image(String),
    /// How two zones fit together. With one zone twice, how its objects fit its ground.
    Fit(Key, Key),
    /// A key of `project.toml`, or with no name all of it.
    Setting(String),
}

/// Where in the world something is in one version, and what it looks like.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub at: Transform,
    pub model: Option<Declaration>,
    /// Half the width of a zone or a patch of ground. An object has none.
    pub reach: f64,
}

fn hash(value: &(impl std::hash::Hash + ?Sized)) -> u64 {
    use std::hash::BuildHasher;
    foldhash::quality::FixedState::default().hash_one(value)
}
