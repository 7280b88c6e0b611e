//! The first exchange on a connection, on its only bidirectional stream.
//!
//! The guest sends its token and then its version. The host answers with one byte, which its own version follows if
//! the two differ. Each ends where its stream ends. This format must never change, or versions could no longer tell
//! each other apart: whatever else a later version has to say belongs on a channel.

use crate::closed::printable;
use crate::identity::Token;

pub struct Greeting<'a> {
    pub token: Token,
    pub version: &'a [u8],
}

impl<'a> Greeting<'a> {
    pub fn encode(&self) -> Vec<u8> {
        [&self.token.0, self.version].concat()
    }

    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        let (token, version) = bytes.split_first_chunk()?;
        Some(Self { token: Token(*token), version })
    }
}

pub enum Answer {
    Welcome,
    Refused,
    Full,
    OtherVersion(String),
}

impl Answer {
    pub fn encode(&self) -> Vec<u8> {
        match self {
            Self::Welcome => b"W".to_vec(),
            Self::Refused => b"R".to_vec(),
            Self::Full => b"F".to_vec(),
            Self::OtherVersion(version) => [b"V", version.as_bytes()].concat(),
        }
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        match bytes {
            b"W" => Some(Self::Welcome),
            b"R" => Some(Self::Refused),
            b"F" => Some(Self::Full),
            [b'V', version @ ..] => Some(Self::OtherVersion(printable(version))),
            _ => None,
        }
    }
}
