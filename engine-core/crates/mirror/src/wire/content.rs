//! Content, and the manifest's entries that name it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::limits::BLOCK;

/// The BLAKE3 hash of some bytes.
pub type Digest = [u8; 32];

/// Some bytes that a guest can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Content {
    pub digest: Digest,
    pub size: u64,
}

impl Content {
    pub fn of(bytes: &[u8]) -> Self {
        Self { digest: blake3::hash(bytes).into(), size: bytes.len() as u64 }
    }

    /// The content of all that has been hashed.
    pub fn hashed_by(hasher: &blake3::Hasher) -> Self {
        Self { digest: hasher.finalize().into(), size: hasher.count() }
    }

    /// How many blocks it has. Empty content has one.
    pub fn blocks(self) -> u64 {
        self.size.div_ceil(BLOCK).max(1)
    }

    /// The bytes of one of its blocks.
    pub fn block(self, index: u64) -> Option<Range<u64>> {
        (index < self.blocks()).then(|| index * BLOCK..self.size.min((index + 1).saturating_mul(BLOCK)))
    }
}

/// What a guest asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlockId {
    pub digest: Digest,
    pub index: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedFile {
    /// Its path from the host's root. A guest uses it as a label, and a model's reader for its stem and its extension.
    pub name: String,
    pub content: Content,
}

/// What the host has found for a path that the level names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// `None` if it is missing, or is not shared.
    pub file: Option<SharedFile>,
    /// The files that it names, if it is a model, each with the spelling by which the host found it.
    pub named: Vec<(String, SharedFile)>,
}

impl Listing {
    pub fn files(&self) -> impl Iterator<Item = &SharedFile> {
        self.file.iter().chain(self.named.iter().map(|(_, file)| file))
    }
}
