//! The real file behind each path that a map writes, so that a file with many names is loaded once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use engine_base::real_path::RealPath;

use crate::error::AssetError;
use crate::lock::lock;
use crate::paths::{NotFound, Resolver};

pub struct Locator {
    pub root: PathBuf,
    pub resolver: Resolver,
    located: Mutex<HashMap<String, Result<PathBuf, AssetError>>>,
}

impl Locator {
    pub fn new(root: PathBuf) -> Self {
        Self { root, resolver: Resolver::default(), located: Mutex::default() }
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
        real_file(self.resolver.find(&self.root, written), written, &self.root)
    }

    /// The file that a name in a model means: that of the first of its spellings that is found.
    pub fn find_for_model(&self, model: &Path, spellings: &[String]) -> Result<PathBuf, AssetError> {
        let mut found = Err(NotFound::Absent);
        for written in spellings {
            found = self.resolver.find_for_model(model, &self.root, written);
            if found.is_ok() {
                break;
            }
        }
        real_file(found, spellings.first().map_or("", String::as_str), model.parent().unwrap_or(&self.root))
    }

    /// Looks for every path again, and gives the files that a path did not lead to before.
    pub fn refresh(&self) -> Vec<PathBuf> {
        self.resolver.forget();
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
        self.resolver.forget();
        lock(&self.located).retain(|_, found| found.is_ok());
    }
}

/// The canonical path of a file that was looked for under `folder`, or else the error that says why there is none.
pub fn real_file(found: Result<PathBuf, NotFound>, written: &str, folder: &Path) -> Result<PathBuf, AssetError> {
    match found {
        Ok(path) => path.real_path().map_err(|error| AssetError::bad(&path, error)),
        Err(NotFound::Absent) => Err(AssetError::Missing { written: written.to_owned(), folder: folder.to_owned() }),
        Err(NotFound::Network) => Err(AssetError::Network { written: written.to_owned() }),
    }
}
