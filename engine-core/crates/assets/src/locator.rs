//! The real file behind each path that a map writes, so that a file with many names is loaded once.
//!
//! Every file is found, stamped and read through here, so that a [`FileSource`] replaces the disk altogether.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use engine_base::content_hash::FileStamp;
use engine_base::held_file;
use engine_base::real_path::RealPath;
use engine_base::sync::lock;

use crate::error::AssetError;
use crate::file_source::FileSource;
use crate::paths::{NotFound, Resolver};

/// Where files come from.
pub enum Origin {
    Disk(Resolver),
    Source(Arc<dyn FileSource>),
}

pub struct Locator {
    pub root: PathBuf,
    origin: Origin,
    located: Mutex<HashMap<String, Result<PathBuf, AssetError>>>,
}

impl Locator {
    pub fn new(root: PathBuf, origin: Origin) -> Self {
        Self { root, origin, located: Mutex::default() }
    }

    pub fn locate(&self, written: &str) -> Result<PathBuf, AssetError> {
        if let Some(known) = lock(&self.located).get(written) {
            return known.clone();
        }
        let found = self.locate_afresh(written);
        lock(&self.located).insert(written.to_owned(), found.clone());
        found
    }

    pub fn locate_afresh(&self, written: &str) -> Result<PathBuf, AssetError> {
        let found = match &self.origin {
            Origin::Disk(resolver) => resolver.find(&self.root, written),
            Origin::Source(source) => source.find(written),
        };
        self.real_file(found, written, &self.root)
    }

    /// The file that a name in a model means: that of the first of its spellings that is found.
    pub fn find_for_model(&self, model: &Path, spellings: &[String]) -> Result<PathBuf, AssetError> {
        let written = spellings.first().map_or("", String::as_str);
        self.real_file(self.search_for_model(model, spellings), written, model.parent().unwrap_or(&self.root))
    }

    /// The same file, with its links and `..` not yet resolved.
    pub fn search_for_model(&self, model: &Path, spellings: &[String]) -> Result<PathBuf, NotFound> {
        let resolver = match &self.origin {
            Origin::Disk(resolver) => resolver,
            Origin::Source(source) => return source.find_for_model(model, spellings),
        };
        let mut found = Err(NotFound::Absent);
        for written in spellings {
            found = resolver.find_for_model(model, &self.root, written);
            if found.is_ok() {
                break;
            }
        }
        found
    }

    pub fn stamp(&self, file: &Path) -> FileStamp {
        match &self.origin {
            Origin::Disk(_) => FileStamp::of(file),
            Origin::Source(source) => FileStamp::of_version(source.version(file)),
        }
    }

    /// A file's bytes, or `None`, before they are read, if there are more than `limit`.
    pub fn read(&self, file: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
        if let Origin::Source(source) = &self.origin {
            return if source.size(file)? > limit { Ok(None) } else { source.read(file).map(Some) };
        }
        let file = held_file::open(file)?;
        let length = file.metadata()?.len();
        if length > limit {
            return Ok(None);
        }
        let mut bytes = Vec::with_capacity(length as usize);
        file.take(limit).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    /// Looks for every path again, and gives the files that a path did not lead to before.
    pub fn refresh(&self) -> Vec<PathBuf> {
        self.forget_listings();
        let known = lock(&self.located).clone();
        let mut found = Vec::new();
        for (written, old) in known {
            // A file that vanishes is often about to be written again, so the old one stays on screen.
            if let Ok(path) = self.locate_afresh(&written)
                && old.as_ref() != Ok(&path)
            {
                lock(&self.located).insert(written, Ok(path.clone()));
                found.push(path);
            }
        }
        found
    }

    pub fn forget_missing(&self) {
        self.forget_listings();
        lock(&self.located).retain(|_, found| found.is_ok());
    }

    fn forget_listings(&self) {
        if let Origin::Disk(resolver) = &self.origin {
            resolver.forget();
        }
    }

    /// The canonical path of a file that was looked for under `folder`, or else the error that says why there is none.
    pub fn real_file(
        &self,
        found: Result<PathBuf, NotFound>,
        written: &str,
        folder: &Path,
    ) -> Result<PathBuf, AssetError> {
        let written = written.to_owned();
        match found {
            Ok(path) => match self.origin {
                Origin::Disk(_) => path.real_path().map_err(|error| AssetError::bad(&path, error)),
                Origin::Source(_) => Ok(path),
            },
            Err(NotFound::Absent) => Err(AssetError::Missing { written, folder: folder.to_owned() }),
            Err(NotFound::Network) => Err(AssetError::Network { written }),
            Err(NotFound::Awaited) => Err(AssetError::Awaited { written }),
        }
    }
}
