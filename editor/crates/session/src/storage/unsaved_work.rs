//! What an autosave holds, as it is in memory.

use std::path::PathBuf;
use std::sync::Arc;

use editor_edit::typed_text::TypedText;
use editor_versioning::compare::Version;
use serde::{Deserialize, Serialize};

use super::view::Viewpoint;

/// Where the map of some unsaved work came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    File,
    /// The map has a project, but no file yet.
    Untitled,
    /// The map's root is a temporary folder, so the autosave holds that too.
    BuiltIn,
}

/// A snapshot of all that a crash would lose.
#[derive(Clone)]
pub struct UnsavedWork {
    pub(crate) origin: Origin,
    /// The map's file, or only its name if it has none.
    pub(crate) map: PathBuf,
    pub root: PathBuf,
    /// Keeps a built-in map's root on disk until this is written, even while a panic takes the editor down.
    #[expect(dead_code, reason = "it is held for its drop")]
    pub(crate) temporary_root: Option<Arc<tempfile::TempDir>>,
    /// What the work started from, so that it can be merged with files that have changed since.
    pub(crate) saved: Version,
    pub(crate) current: Version,
    pub(crate) merges: Vec<OpenMerge>,
    /// The signature of a merge that Git has left unfinished, and that the work has taken in.
    pub(crate) git_merge: Option<Vec<u8>>,
    /// What is in the Source panel, and not in `current`.
    pub(crate) typed: Option<TypedText>,
    pub(crate) viewpoint: Option<Viewpoint>,
}

/// A merge that had conflicts, and has not been saved. `V` is a version, in memory or as it is stored.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct OpenMerge<V = Version> {
    /// The base, ours and theirs.
    pub sides: [V; 3],
    pub is_from_git: bool,
    /// For each conflict, whether theirs was taken.
    pub answers: Vec<Option<bool>>,
    #[serde(rename = "given_up", default = "Vec::new")]
    pub overwritten: Vec<OverwrittenEdits<V>>,
}

/// Edits made since a merge, which taking theirs wrote over, and which taking ours again brings back.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct OverwrittenEdits<V = Version> {
    /// The conflicts in which theirs was taken, by their places among those of the merge.
    pub conflicts: Vec<usize>,
    /// The map without the edits and with them.
    pub versions: [V; 2],
}

impl<V> OpenMerge<V> {
    /// The same merge with each of its versions converted.
    pub(super) fn try_map<W, E>(&self, mut convert: impl FnMut(&V) -> Result<W, E>) -> Result<OpenMerge<W>, E> {
        let mut overwritten = Vec::new();
        for edits in &self.overwritten {
            let [without, with] = &edits.versions;
            let versions = [convert(without)?, convert(with)?];
            overwritten.push(OverwrittenEdits { conflicts: edits.conflicts.clone(), versions });
        }
        let [base, ours, theirs] = &self.sides;
        Ok(OpenMerge {
            sides: [convert(base)?, convert(ours)?, convert(theirs)?],
            is_from_git: self.is_from_git,
            answers: self.answers.clone(),
            overwritten,
        })
    }

    pub(super) fn versions(&self) -> impl Iterator<Item = &V> {
        self.sides.iter().chain(self.overwritten.iter().flat_map(|edits| &edits.versions))
    }
}
