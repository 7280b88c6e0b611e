//! Matching, diffing and merging versions of a map, its terrain images, its prefabs and its `project.toml`.
//!
//! A [`Version`] is all that a save writes. Nothing here reads a file: the caller loads the images, and `loading` says
//! which ones matter. An image that was not loaded is known only by its path and its stamp, which is a hash of its
//! pixels that the map records. An image that could not be read is unknown, and never counts as flat or unchanged.
//!
//! Most objects have no id, so each comparison starts by **matching**: working out which zone and object of the old
//! version is which of the new. Both are named by their **index** in file order (`indexed_map`). Where the text fits
//! several explanations, the match is marked as **ambiguous**, so that a merge can stop instead of guessing.
//!
//! A [`diff`] lists a [`Difference`] for each [`Subject`] that changed, such as a zone, an object or an image. A
//! [`merge`] joins two versions that have a common base, and lists a [`Conflict`] for each subject that needs a choice.
//! A [`revert`] is a merge from the new version back to the old that takes only some subjects.
//!
//! The text is compared in **pieces**: tags, statements, objects and comments, each with the white space around it. So
//! spelling and comments survive a merge. A **run** of objects that no version touched is one piece (`unchanged`), so
//! the work grows with the changes and not with the map.

pub(crate) mod beneath_shapes;
mod diff;
mod difference;
mod image_change;
mod indexed_map;
mod loading;
mod matching;
mod membership;
mod merge;
mod pieces;
mod pixel_region;
mod sequence;
mod side;
mod subject;
mod terrain_image;
mod unchanged;
mod values;
mod version;
mod wording;

pub use diff::diff;
pub(crate) use diff::{ComparedImages, diff_with};
pub use difference::{Difference, Differences};
pub(crate) use image_change::ImageChange;
pub use loading::{add_images_by_stamp, images_in_question};
pub(crate) use loading::{images_of_same_zones, images_of_two_sided_merge, images_to_restore};
pub use matching::keeping_ids;
pub(crate) use merge::images_under_any_shape;
pub use merge::{
    BASE, Conflict, Merged, OURS, Strategy, THEIRS, merge, merge_by_pixel, merge_images, merge_into_files,
    merge_prefabs, merge_projects, revert,
};
pub use subject::{Figure, Key, Subject};
pub use version::{Unreadable, Version};
pub use wording::{Detail, Verb};
