//! Why a guest cannot have the host's level.

use std::path::PathBuf;

use engine_map::replica::NotAReplica;
use engine_transport::Closed;

/// Why a [`Mirror`](crate::Mirror) has stopped. Each is a whole message for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MirrorError {
    #[error(transparent)]
    Closed(#[from] Closed),
    #[error(
        "the level needs {} MiB, past the limit of {} MiB for a guest's cache",
        bytes.div_ceil(1 << 20),
        limit >> 20
    )]
    TooLarge { bytes: u64, limit: u64 },
    #[error("the level is past a guest's limit of {limit} {what}")]
    PastLimit { limit: u64, what: &'static str },
    #[error("the host sent {0}")]
    Malformed(&'static str),
    #[error("the host sent a map that cannot be put together: {0}")]
    NotAMap(#[from] NotAReplica),
    #[error("cannot keep the level's files in {}: {cause}", folder.display())]
    Cache { folder: PathBuf, cause: String },
    #[error("there is no cache folder for the level's files: name one in MAP_EDITOR_CACHE")]
    NoCacheFolder,
    #[error("fetching the level has stopped unexpectedly")]
    Stopped,
}

/// Refuses an amount that is past its limit. `what` is the unit of both.
pub fn within(amount: usize, limit: usize, what: &'static str) -> Result<(), MirrorError> {
    if amount > limit { Err(MirrorError::PastLimit { limit: limit as u64, what }) } else { Ok(()) }
}
