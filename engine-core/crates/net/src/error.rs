//! Why hosting or joining failed, and why a guest's game ended. Each message is whole, for a user to read.

use engine_map::EditError;
use engine_mirror::MirrorError;
use engine_runtime::StartError;
use engine_transport::{Closed, ConnectError, ListenError};

#[derive(Debug, thiserror::Error)]
pub enum HostingError {
    #[error(transparent)]
    Listen(#[from] ListenError),
    #[error("the map is not shared, since the layers that are only for the editor cannot be left out: {0}")]
    KeptLayers(EditError),
}

#[derive(Debug, thiserror::Error)]
pub enum JoinError {
    #[error(transparent)]
    Connect(#[from] ConnectError),
    #[error(transparent)]
    Ended(#[from] Ended),
    #[error("the host's level cannot be played: {0}")]
    Start(StartError),
    #[error("the host does not answer")]
    NoWelcome,
    #[error("joining has stopped")]
    Stopped,
}

#[derive(Debug, thiserror::Error)]
pub enum Ended {
    /// The host has ended the game or removed this guest, and has said so in these words.
    #[error("{0}")]
    ByHost(String),
    #[error("the connection to the host was lost")]
    Lost,
    #[error("the connection to the host was lost, and your note may not have arrived: {0}")]
    LostWithNote(String),
    #[error("the host sent something that cannot be understood: {0}")]
    Garbled(String),
    #[error("the host's level cannot be fetched: {0}")]
    Level(MirrorError),
}

impl From<Closed> for Ended {
    fn from(closed: Closed) -> Self {
        match closed {
            Closed::ByPeer(reason) if reason.is_empty() => Self::ByHost("the host has gone".to_owned()),
            Closed::ByPeer(reason) => Self::ByHost(reason),
            Closed::Violation(cause) => Self::Garbled(cause),
            Closed::Here | Closed::Lost => Self::Lost,
        }
    }
}

impl From<postcard::Error> for Ended {
    fn from(error: postcard::Error) -> Self {
        Self::Garbled(error.to_string())
    }
}
