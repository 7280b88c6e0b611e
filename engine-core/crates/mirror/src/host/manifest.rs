//! What the host has found so far for the paths that its level uses. Only what is in here can be fetched.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use super::survey::{FoundFile, Survey};
use crate::wire::{Content, Digest, Listing};

pub type Surveys = BTreeMap<Arc<str>, Arc<Survey>>;

#[derive(Default)]
pub struct Manifest {
    pub root: PathBuf,
    pub surveys: Surveys,
    pub files: HashMap<Digest, (Content, Arc<FoundFile>)>,
    pub expected_bytes: u64,
}

impl Manifest {
    /// `unsurveyed_bytes` is the size of the files that are not among the surveys yet.
    pub fn new(root: PathBuf, surveys: Surveys, unsurveyed_bytes: u64) -> Self {
        let shared = surveys.values().flat_map(|survey| &survey.shared);
        let files: HashMap<_, _> = shared.map(|file| (file.0.digest, file.clone())).collect();
        let expected_bytes = files.values().map(|(content, _)| content.size).sum::<u64>() + unsurveyed_bytes;
        Self { root, surveys, files, expected_bytes }
    }

    /// The entries that differ from those of an earlier manifest, starting with those that are gone.
    pub fn changes_from(&self, old: &Self) -> Vec<(String, Option<Listing>)> {
        if std::ptr::eq(self, old) {
            return Vec::new();
        }
        let withdrawn = old.surveys.keys().filter(|path| !self.surveys.contains_key(*path));
        let mut changes: Vec<_> = withdrawn.map(|path| (path.to_string(), None)).collect();
        for (path, survey) in &self.surveys {
            if old.surveys.get(path).is_none_or(|old| !Arc::ptr_eq(old, survey) && old.listing != survey.listing) {
                changes.push((path.to_string(), Some(survey.listing.clone())));
            }
        }
        changes
    }
}
