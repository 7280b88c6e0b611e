//! Telling files apart by their content.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

/// XXH3 at 128 bits. It is stored in files, so it must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ContentHash(pub u128);

impl ContentHash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(xxhash_rust::xxh3::xxh3_128(bytes))
    }

    pub fn of_pieces(pieces: impl Iterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hasher = Xxh3::new();
        pieces.for_each(|piece| hasher.update(piece.as_ref()));
        Self(hasher.digest128())
    }

    /// `None` if there is no such file.
    pub fn of_file(path: &Path) -> io::Result<Option<Self>> {
        match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Ok(found) if !found.is_file() => return Err(io::Error::other("it is not an ordinary file")),
            _ => {}
        }
        let (mut file, mut hasher, mut buffer) = (File::open(path)?, Xxh3::new(), vec![0; 1 << 18]);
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
    fn from(fingerprint: ContentHash) -> Self {
        format!("{:032x}", fingerprint.0)
    }
}

impl TryFrom<String> for ContentHash {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u128::from_str_radix(&text, 16).ok().filter(|_| text.len() == 32).map(Self).ok_or("expected 32 hex digits")
    }
}

/// Enough of a file's state to know when to look at its content again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileStamp(Option<(u64, Option<std::time::SystemTime>, [i64; 2])>);

impl FileStamp {
    pub fn of(path: &Path) -> Self {
        // A program can put the time of modification back, but not that of the last change.
        #[cfg(unix)]
        let changed = |it: &std::fs::Metadata| {
            use std::os::unix::fs::MetadataExt;
            [it.ctime(), it.ctime_nsec()]
        };
        #[cfg(not(unix))]
        let changed = |_: &std::fs::Metadata| [0; 2];
        Self(path.metadata().ok().map(|it| (it.len(), it.modified().ok(), changed(&it))))
    }
}
