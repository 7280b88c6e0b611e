//! Content on the guest's disk, in one folder that several guests may share.
//!
//! A file is named by its digest and nothing else. It is written under a temporary name and then renamed, and is
//! checked whenever it is read, so no lock is needed and a damaged one only costs fetching it again. The time at which
//! it was modified says when it was last used.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::NamedTempFile;

use crate::error::MirrorError;
use crate::limits::CACHE_CLUSTER;
use crate::wire::{Content, Digest};

/// How the name of a file starts while it is written.
const UNFINISHED: &str = "unfinished-";
/// An unfinished file that has not been written to for this long was left by a program that has ended.
const ABANDONED_AFTER: Duration = Duration::from_hours(1);
/// The folder is measured again after this share of the limit has been written, since others may be writing too.
const MEASURED_EVERY: u64 = 64;

/// What a file of some size counts for.
pub fn room_for(size: u64) -> u64 {
    size.div_ceil(CACHE_CLUSTER).max(1).saturating_mul(CACHE_CLUSTER)
}

#[derive(Clone)]
pub struct Cache {
    pub folder: PathBuf,
    pub limit: u64,
}

impl Cache {
    /// Whether it has some content undamaged, which then counts as used.
    pub fn has(&self, content: Content) -> bool {
        let check = || {
            let mut hasher = blake3::Hasher::new();
            hasher.update_reader(self.open(content)?)?;
            io::Result::Ok(Content::hashed_by(&hasher) == content)
        };
        if !check().unwrap_or(false) {
            return false;
        }
        let opened = File::options().write(true).open(self.path_of(content.digest));
        if let Err(error) = opened.and_then(|file| file.set_modified(SystemTime::now())) {
            log::warn!("cannot mark a file in {} as used: {error}", self.folder.display());
        }
        true
    }

    pub fn read(&self, content: Content) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(content)?.read_to_end(&mut bytes)?;
        if Content::of(&bytes) == content { Ok(bytes) } else { Err(damaged()) }
    }

    fn open(&self, content: Content) -> io::Result<File> {
        let file = File::open(self.path_of(content.digest))?;
        if file.metadata()?.len() == content.size { Ok(file) } else { Err(damaged()) }
    }

    fn path_of(&self, digest: Digest) -> PathBuf {
        self.folder.join(blake3::Hash::from(digest).to_hex().as_str())
    }

    fn error(&self, cause: impl std::fmt::Display) -> MirrorError {
        MirrorError::Cache { folder: self.folder.clone(), cause: cause.to_string() }
    }
}

fn damaged() -> io::Error {
    io::Error::other("its copy in the cache is damaged")
}

/// Content that is arriving. Dropping it removes its file.
pub struct Unfinished {
    file: NamedTempFile,
    hasher: blake3::Hasher,
}

/// Adds to a cache, and keeps that within its limit.
pub struct CacheWriter {
    pub cache: Cache,
    /// What may be written before the folder is measured again.
    allowance: u64,
}

impl CacheWriter {
    pub fn new(cache: Cache) -> Self {
        Self { cache, allowance: 0 }
    }

    /// Makes room for some content, by removing what was used longest ago and is not `needed`.
    pub fn begin(&mut self, content: Content, needed: &HashSet<Digest>) -> Result<Unfinished, MirrorError> {
        let room = room_for(content.size);
        if room > self.allowance {
            self.allowance = self.make_room(room, needed).map_err(|cause| self.cache.error(cause))?;
        }
        self.allowance = self.allowance.checked_sub(room).ok_or_else(|| self.cache.error("it is full"))?;
        let create = || {
            // The user may empty their cache folder at any time.
            fs::create_dir_all(&self.cache.folder)?;
            let file = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(&self.cache.folder)?;
            // With its whole size from the start, it counts in full for the others who measure the folder.
            file.as_file().set_len(content.size)?;
            io::Result::Ok(Unfinished { file, hasher: blake3::Hasher::new() })
        };
        create().map_err(|cause| self.cache.error(cause))
    }

    pub fn append(&self, unfinished: &mut Unfinished, bytes: &[u8]) -> Result<(), MirrorError> {
        unfinished.hasher.update(bytes);
        unfinished.file.write_all(bytes).map_err(|cause| self.cache.error(cause))
    }

    /// Keeps what has arrived if it is that content, and says whether it was.
    pub fn finish(&self, unfinished: Unfinished, content: Content) -> Result<bool, MirrorError> {
        if Content::hashed_by(&unfinished.hasher) != content {
            return Ok(false);
        }
        match unfinished.file.persist(self.cache.path_of(content.digest)) {
            // Windows may refuse to replace a file that another guest has just put there, and is reading.
            Err(cause) if !self.cache.has(content) => Err(self.cache.error(cause.error)),
            Ok(_) | Err(_) => Ok(true),
        }
    }

    /// Gives what may be written now, which is less than `room` if not enough can be removed.
    fn make_room(&self, room: u64, needed: &HashSet<Digest>) -> io::Result<u64> {
        let Cache { folder, limit } = &self.cache;
        fs::create_dir_all(folder)?;
        let mut used = 0_u64;
        let mut removable = Vec::new();
        for entry in folder.read_dir()? {
            let entry = entry?;
            // Another guest may have just removed it.
            let Ok(metadata) = entry.metadata() else { continue };
            let name = entry.file_name();
            let modified = metadata.modified()?;
            let size = room_for(metadata.len());
            if let Ok(digest) = blake3::Hash::from_hex(name.as_encoded_bytes()) {
                if !needed.contains(digest.as_bytes()) {
                    removable.push((modified, size, entry.path()));
                }
            } else {
                let is_ours = name.as_encoded_bytes().starts_with(UNFINISHED.as_bytes());
                let is_abandoned = modified.elapsed().is_ok_and(|age| age > ABANDONED_AFTER);
                if !is_ours || (is_abandoned && remove(&entry.path())) {
                    continue;
                }
            }
            used = used.saturating_add(size);
        }
        let wanted = room.max(limit / MEASURED_EVERY);
        removable.sort();
        for (_, size, path) in removable {
            if used.saturating_add(wanted) <= *limit {
                break;
            }
            if remove(&path) {
                used = used.saturating_sub(size);
            }
        }
        Ok(wanted.min(limit.saturating_sub(used)))
    }
}

/// Whether a file is gone.
fn remove(file: &Path) -> bool {
    match fs::remove_file(file) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            log::warn!("cannot remove {} from the cache: {error}", file.display());
            false
        }
        Ok(()) | Err(_) => true,
    }
}
