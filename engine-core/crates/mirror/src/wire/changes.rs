//! The difference between two states of a level. Indices are into the state before.

use serde::{Deserialize, Serialize};

use super::content::{Content, Listing};
use super::tiles::ImageForm;

/// Its parts take their fresh bytes in the order of these fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changes {
    /// Whether the state before is an empty level, as for a new guest or another root.
    pub starts_afresh: bool,
    pub project: Option<ProjectChange>,
    /// The text above the first zone.
    pub head: Option<Splice>,
    /// All the zones, if any differ.
    pub zones: Option<Vec<ZoneRun>>,
    /// The paths of the images that are left to their files again.
    pub unedited_images: Vec<String>,
    pub images: Vec<ImageChange>,
    /// The manifest's entries that differ, by their paths as the level writes them. `None` withdraws one.
    pub listings: Vec<(String, Option<Listing>)>,
    /// About how large all the files are, those that have not been listed yet included.
    pub expected_bytes: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProjectChange {
    /// The text of `project.toml`, without `[play]`.
    pub text: Splice,
    pub player_model: Option<String>,
}

/// A text that keeps the start and the end of the one before, with fresh bytes between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Splice {
    pub kept_start: usize,
    pub fresh: usize,
    pub kept_end: usize,
}

impl Splice {
    pub fn between(old: &[u8], new: &[u8]) -> Self {
        let kept_start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let from_the_end = old[kept_start..].iter().rev().zip(new[kept_start..].iter().rev());
        let kept_end = from_the_end.take_while(|(old, new)| old == new).count();
        Self { kept_start, fresh: new.len() - kept_start - kept_end, kept_end }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ZoneRun {
    Kept {
        first: usize,
        count: usize,
    },
    /// A zone by the counter of its id. Its runs refer to the pages that it had, if it was there before.
    Changed {
        id: u32,
        pages: Vec<PageRun>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PageRun {
    Kept { first: usize, count: usize },
    New { text: Vec<TextRun>, ids: Vec<IdRun> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextRun {
    Kept { page: usize, start: usize, length: usize },
    Fresh { length: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum IdRun {
    Kept { page: usize, row: usize, count: usize },
    Counted { first: u32, count: u32 },
}

/// The tiles of an edited terrain image that differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImageChange {
    /// Its path as the map writes it.
    pub path: String,
    /// With none, the tiles go onto the image as it was.
    pub start: Option<ImageStart>,
    /// The index of each tile, and how many fresh bytes it takes.
    pub tiles: Vec<(usize, usize)>,
}

/// What an edited image is before its tiles are put in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImageStart {
    pub form: ImageForm,
    /// The file that it was edited from. With none, every tile is sent.
    pub base: Option<Content>,
}
