//! Telling files apart by their content.

use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::held_file;

/// A hash of some bytes: XXH3 at 128 bits. It is stored in files, so the algorithm must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ContentHash(pub u128);

impl ContentHash {
    /// The hash of these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self(xxhash_rust::xxh3::xxh3_128(bytes))
    }

    /// The hash that the pieces would have if they were joined.
    pub fn of_pieces(pieces: impl Iterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hasher = Xxh3::new();
        for piece in pieces {
            hasher.update(piece.as_ref());
        }
        Self(hasher.digest128())
    }

    /// The hash of a file, which is read a part at a time. `None` if there is no such file.
    pub fn of_file(path: &Path) -> io::Result<Option<Self>> {
        match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Ok(found) if !found.is_file() => return Err(io::Error::other("it is not an ordinary file")),
            _ => {}
        }
        let mut file = held_file::open(path)?;
        let mut hasher = Xxh3::new();
        let mut buffer = vec![0; 1 << 18];
        loop {
            match file.read(&mut buffer) {
                Ok(0) => return Ok(Some(Self(hasher.digest128()))),
                Ok(count) => hasher.update(&buffer[..count]),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }
}

impl From<ContentHash> for String {
    fn from(hash: ContentHash) -> Self {
        format!("{:032x}", hash.0)
    }
}

/// Some text is not a content hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected 32 hex digits")]
pub struct ParseHashError;

impl TryFrom<String> for ContentHash {
    type Error = ParseHashError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match u128::from_str_radix(&text, 16) {
            Ok(hash) if text.len() == 32 => Ok(Self(hash)),
            _ => Err(ParseHashError),
        }
    }
}

/// Enough of a file's state to know when to look at its content again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileStamp(Option<FileState>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct FileState {
    length: u64,
    modified: Option<SystemTime>,
    /// The seconds and nanoseconds of `ctime`. A program can put the time of modification back, but not this.
    #[cfg(unix)]
    changed: [i64; 2],
}

impl FileStamp {
    /// A hash to keep in a cache. It may differ from one release to the next.
    pub fn fingerprint(&self) -> ContentHash {
        ContentHash::of(format!("{self:?}").as_bytes())
    }

    /// A stamp for a file that is not on disk, from a number that changes whenever its content does.
    pub fn of_version(version: Option<u64>) -> Self {
        Self(version.map(|length| FileState {
            length,
            modified: None,
            #[cfg(unix)]
            changed: [0; 2],
        }))
    }

    /// The present stamp of a file. All files that are missing or out of reach have the same one.
    pub fn of(path: &Path) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;

        let Ok(metadata) = path.metadata() else { return Self(None) };
        Self(Some(FileState {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            changed: [metadata.ctime(), metadata.ctime_nsec()],
        }))
    }
}
