//! Finding the files behind one path of a level, and deciding whether they are shared.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_assets::Assets;
use engine_assets::prelude::*;
use engine_base::content_hash::FileStamp;
use engine_base::real_path::RealPath;
use engine_map::project;

use super::warning::Warning;
use crate::limits::LONGEST_PATH;
use crate::wire::{Content, Listing, SharedFile};

/// A real path, and the state of its file when it was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FoundFile {
    pub path: PathBuf,
    pub stamp: FileStamp,
}

impl FoundFile {
    fn at(path: PathBuf) -> Self {
        Self { stamp: FileStamp::of(&path), path }
    }
}

/// A file that a model names, with the index of the spelling by which it was found.
type NamedFile = (usize, FoundFile);

/// One look at a root. It remembers what it has found, so a later look needs a new one.
pub struct Finder {
    assets: Assets,
    root: PathBuf,
}

impl Finder {
    pub fn new(root: &Path) -> Self {
        Self { assets: Assets::for_inspecting(root.to_owned()), root: root.real_or_given() }
    }

    pub fn find(&self, written: &str) -> Option<FoundFile> {
        self.assets.locate(written).ok().map(FoundFile::at)
    }

    fn find_named(&self, model: &Path, spellings: &[String]) -> Option<NamedFile> {
        self.assets.locate_for_model(model, spellings).map(|(index, path)| (index, FoundFile::at(path)))
    }

    /// What guests call a file, or why they do not get it.
    pub fn shared_name(&self, file: &FoundFile) -> Result<String, Warning> {
        let path = &file.path;
        let relative = path.strip_prefix(&self.root).map_err(|_| Warning::OutsideRoot(path.clone()))?;
        if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(project::FILE_NAME)) {
            return Err(Warning::ProjectFile(path.clone()));
        }
        let name = relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        if name.len() > LONGEST_PATH { Err(Warning::LongPath(path.clone())) } else { Ok(name) }
    }
}

/// The content of the files that have been hashed, since many models share one texture.
#[derive(Default)]
pub struct Hashes(HashMap<PathBuf, (FileStamp, Content)>);

impl Hashes {
    fn content(&mut self, file: &FoundFile) -> Result<Content, Warning> {
        if let Some((stamp, content)) = self.0.get(&file.path)
            && *stamp == file.stamp
        {
            return Ok(*content);
        }
        let mut hasher = blake3::Hasher::new();
        let hashed = File::open(&file.path).and_then(|opened| hasher.update_reader(opened));
        hashed.map_err(|cause| Warning::Unreadable { file: file.path.clone(), cause: cause.to_string() })?;
        let content = Content::hashed_by(&hasher);
        self.0.insert(file.path.clone(), (file.stamp.clone(), content));
        Ok(content)
    }
}

/// What was found for one path.
#[derive(Default)]
pub struct Survey {
    pub is_model: bool,
    pub listing: Listing,
    /// Where the content of the listing is.
    pub shared: Vec<(Content, Arc<FoundFile>)>,
    pub warnings: Vec<Warning>,
    own: Option<FoundFile>,
    /// The spellings of each name in the model, and what they led to.
    named: Vec<(Vec<String>, Option<NamedFile>)>,
}

impl Survey {
    pub fn of(written: &str, is_model: bool, finder: &Finder, hashes: &mut Hashes) -> Self {
        let own = finder.find(written);
        let mut survey = Self { is_model, own: own.clone(), ..Self::default() };
        let Some(own) = own else { return survey };
        survey.listing.file = survey.share(&own, finder, hashes);
        if !is_model || survey.listing.file.is_none() {
            return survey;
        }
        // A model that cannot be read is still shared, so that a guest meets the same error as the host.
        for reference in finder.assets.references_of_model(written).unwrap_or_default() {
            let found = finder.find_named(&own.path, &reference.spellings);
            if let Some((index, file)) = &found {
                let spelling = &reference.spellings[*index];
                if spelling.len() > LONGEST_PATH {
                    survey.warnings.push(Warning::LongPath(file.path.clone()));
                } else if let Some(shared) = survey.share(file, finder, hashes) {
                    survey.listing.named.push((spelling.clone(), shared));
                }
            }
            survey.named.push((reference.spellings, found));
        }
        finder.assets.release_unused();
        survey
    }

    /// Whether the same files would be found now, and none has changed. It reads none of them.
    pub fn is_current(&self, written: &str, finder: &Finder) -> bool {
        let has_same_named = |own: &FoundFile| {
            self.named.iter().all(|(spellings, found)| finder.find_named(&own.path, spellings) == *found)
        };
        finder.find(written) == self.own && self.own.as_ref().is_none_or(has_same_named)
    }

    fn share(&mut self, file: &FoundFile, finder: &Finder, hashes: &mut Hashes) -> Option<SharedFile> {
        let shared = finder.shared_name(file).and_then(|name| Ok(SharedFile { name, content: hashes.content(file)? }));
        let shared = shared.map_err(|warning| self.warnings.push(warning)).ok()?;
        self.shared.push((shared.content, Arc::new(file.clone())));
        Some(shared)
    }
}
