//! What the session reports without being asked.

use std::path::PathBuf;

use engine_assets::AssetError;
use engine_map::project::Mistake;

use crate::document::ExternalChange;

/// Something that has happened, which the user may need to be told. See [`Session::next_event`](super::Session::next_event).
pub enum Event {
    /// Another map has become the document, so whatever was kept for the last one is stale.
    DocumentReplaced,
    /// The assets of a new document have loaded, and all its problems are known.
    FirstCheckEnded,
    /// The job with this title was cancelled, and changed nothing.
    JobCancelled(String),
    /// A job panicked, and changed nothing.
    JobFailed(anyhow::Error),
    /// The user stopped a save, and the files are as they were.
    SaveCancelled,
    /// A model or a texture changed on disk, and was loaded again.
    AssetReloaded(PathBuf),
    /// A model or a texture changed on disk, and stays as it was because it cannot be read.
    AssetNotReloaded(AssetError),
    /// `project.toml` changed on disk, and was read again. It comes with its first mistake.
    ProjectReloaded(Option<Mistake>),
    /// The map or its images changed on disk, and the document has taken that in.
    ExternalChange(Box<ExternalChange>),
    /// The map's files changed on disk, and could not be taken in.
    ExternalChangeRefused(anyhow::Error),
    /// The user stopped the search for changes on disk.
    ScanCancelled,
    /// The map's file has been deleted or moved.
    MapLost,
    /// The file of a terrain image that the document shows is gone or cannot be read.
    ImageLost { path: String, is_lfs_pointer: bool },
    /// The autosave cannot be written, for this reason.
    AutosaveFailed(String),
    /// Something went wrong or needs care, and the work goes on.
    Warning(String),
}
