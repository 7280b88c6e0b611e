//! The guest's stand-in for the host's root. It looks names up in the manifest, and reads only from the cache.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use engine_assets::FileSource;
use engine_assets::paths::NotFound;
use engine_base::sync::lock;

use super::cache::Cache;
use crate::wire::{Content, Listing, SharedFile};

/// What messages call the root.
pub const ROOT: &str = "the host's root";

/// The files that the assets see. Its paths are labels.
#[derive(Default)]
pub struct FileTable {
    by_written: HashMap<String, Result<PathBuf, NotFound>>,
    /// For each model, the files that it names by their spellings.
    named: HashMap<PathBuf, HashMap<String, PathBuf>>,
    contents: HashMap<PathBuf, Content>,
    /// How often some content has been fetched again after it was lost from the cache.
    pub repairs: HashMap<Content, u64>,
}

impl FileTable {
    /// Adds a path that the level uses. With no listing, it is awaited.
    pub fn add(&mut self, written: &str, listing: Option<&Listing>) {
        let found = match listing {
            None => Err(NotFound::Awaited),
            Some(Listing { file: None, .. }) => Err(NotFound::Absent),
            Some(Listing { file: Some(file), named }) => {
                let own = self.add_file(file);
                for (spelling, file) in named {
                    let label = self.add_file(file);
                    self.named.entry(own.clone()).or_default().insert(spelling.clone(), label);
                }
                Ok(own)
            }
        };
        self.by_written.insert(written.to_owned(), found);
    }

    fn add_file(&mut self, file: &SharedFile) -> PathBuf {
        let label = PathBuf::from(format!("{ROOT}/{}", file.name.replace(char::is_control, "\u{fffd}")));
        self.contents.insert(label.clone(), file.content);
        label
    }
}

pub struct CacheSource {
    cache: Cache,
    table: Mutex<Arc<FileTable>>,
    /// The content that could not be read from the cache after all.
    lost: Mutex<Vec<Content>>,
}

impl CacheSource {
    pub fn new(cache: Cache) -> Self {
        Self { cache, table: Mutex::default(), lost: Mutex::default() }
    }

    pub fn set_table(&self, table: FileTable) {
        *lock(&self.table) = Arc::new(table);
    }

    /// Reads from the cache. What is not there is noted, so that it is fetched again.
    pub fn read_content(&self, content: Content) -> io::Result<Vec<u8>> {
        self.cache.read(content).inspect_err(|_| lock(&self.lost).push(content))
    }

    pub fn take_lost(&self) -> Vec<Content> {
        std::mem::take(&mut lock(&self.lost))
    }

    fn table(&self) -> Arc<FileTable> {
        lock(&self.table).clone()
    }

    fn content(&self, file: &Path) -> io::Result<Content> {
        self.table().contents.get(file).copied().ok_or_else(|| io::Error::other("the host no longer shares it"))
    }
}

impl FileSource for CacheSource {
    fn find(&self, written: &str) -> Result<PathBuf, NotFound> {
        self.table().by_written.get(written).cloned().unwrap_or(Err(NotFound::Absent))
    }

    fn find_for_model(&self, model: &Path, spellings: &[String]) -> Result<PathBuf, NotFound> {
        let table = self.table();
        let named = table.named.get(model).and_then(|named| spellings.iter().find_map(|spelling| named.get(spelling)));
        // This is also how the assets ask whether a relinked texture or a file of clips has turned up.
        let from_root = || spellings.iter().find_map(|spelling| table.by_written.get(spelling)?.as_ref().ok());
        named.or_else(from_root).cloned().ok_or(NotFound::Absent)
    }

    fn size(&self, file: &Path) -> io::Result<u64> {
        Ok(self.content(file)?.size)
    }

    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        self.read_content(self.content(file)?)
    }

    fn version(&self, file: &Path) -> Option<u64> {
        let table = self.table();
        let content = table.contents.get(file)?;
        let repairs = table.repairs.get(content).copied().unwrap_or(0);
        Some(u64::from_le_bytes(*content.digest.first_chunk()?).wrapping_add(repairs))
    }
}
