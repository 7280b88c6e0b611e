//! The one error that a game sees.

/// Why a game could not be run: its arguments are wrong, its map cannot be played, no window opens, or the graphics
/// device fails.
// It holds only the text of its cause, since games may rely on its being `UnwindSafe`, which an I/O error is not.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct HostError(String);

impl HostError {
    pub(crate) fn new(cause: impl std::error::Error) -> Self {
        Self(cause.to_string())
    }
}
