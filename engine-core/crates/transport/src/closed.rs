//! Why a link ended.

use quinn::ConnectionError;

use crate::limits::LONGEST_REASON;

/// Why a link ended.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Closed {
    /// The other side closed it, for this reason, which has been cut short and freed of control characters.
    #[error("the other side closed the connection: {0}")]
    ByPeer(String),
    #[error("the connection was closed")]
    Here,
    #[error("the connection was lost")]
    Lost,
    /// This side closed it, because the other broke a rule.
    #[error("the other side broke the protocol: {0}")]
    Violation(String),
}

impl Closed {
    pub(crate) fn from_quic(error: &ConnectionError) -> Self {
        match error {
            ConnectionError::ApplicationClosed(close) => Self::ByPeer(printable(&close.reason)),
            ConnectionError::ConnectionClosed(close) => Self::ByPeer(printable(close.to_string().as_bytes())),
            ConnectionError::TransportError(error) => Self::Violation(printable(error.to_string().as_bytes())),
            ConnectionError::LocallyClosed => Self::Here,
            ConnectionError::TimedOut
            | ConnectionError::Reset
            | ConnectionError::VersionMismatch
            | ConnectionError::CidsExhausted => Self::Lost,
        }
    }
}

/// A peer's text, made safe to show on one line of a terminal or a window.
pub(crate) fn printable(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).chars().filter(|&character| is_printable(character)).take(LONGEST_REASON).collect()
}

/// Whether a character neither controls a terminal, nor breaks a line, nor reorders the text around it.
pub fn is_printable(character: char) -> bool {
    !character.is_control() && !matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
