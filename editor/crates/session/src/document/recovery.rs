//! Taking a snapshot of a document's unsaved work for the autosave, and making a document of an autosave again.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use editor_edit::commands::Command;
use editor_edit::typed_text::TypedText;
use editor_versioning::compare::Version;
use engine_assets::Raster;
use engine_base::path_spelling::same_path;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::store::{self, StoreError};
use engine_map::ReadError;

use super::delta::Delta;
use super::held_images::HeldImages;
use super::integrity::{Damage, ensure_no_new_markers, ensure_whole};
use super::merge_state::{MergeLog, MergeSource};
use super::{Document, Home};
use crate::storage::{AbandonedAutosave, Origin, StorageError, UnsavedWork};

/// Work that is on screen, but is no step of the history yet.
#[derive(Clone, Default, PartialEq)]
pub struct Unfinished {
    /// The text in the Source panel.
    pub typed: Option<TypedText>,
    /// What finishing the path that is being drawn would do.
    pub path: Option<Command>,
}

impl Unfinished {
    pub fn is_empty(&self) -> bool {
        self.typed.is_none() && self.path.is_none()
    }
}

/// A document that was made of an autosave.
pub(crate) struct Recovered {
    pub document: Document,
    /// Text from the Source panel that the map does not accept as it is.
    pub refused_text: Option<TypedText>,
    pub notes: Vec<RecoveryNote>,
}

/// What the user should be told of work that was recovered.
#[derive(Debug, thiserror::Error)]
pub enum RecoveryNote {
    #[error("{} is gone, so this is a new map", map.display())]
    MapGone { map: PathBuf },
    #[error("What {} holds now was left out: {cause}", map.display())]
    MapDamaged { map: PathBuf, cause: Damage },
    #[error("What {} holds now was left out: {cause}", map.display())]
    MapRefused { map: PathBuf, cause: ReadError },
    /// A note from the merge of the work with the files.
    #[error("{0}")]
    Merge(String),
}

/// Why an autosave could not be recovered.
#[derive(Debug, thiserror::Error)]
pub enum RecoveryError {
    #[error(transparent)]
    Autosave(#[from] StorageError),
    #[error(transparent)]
    Open(#[from] StoreError),
    #[error(transparent)]
    NewMap(#[from] ReadError),
    #[error("cannot make a temporary folder: {0}")]
    NoTemporaryFolder(io::Error),
}

impl Document {
    /// A snapshot of what a crash would lose. `None` if that is nothing.
    pub fn unsaved_work(&self, unfinished: &Unfinished) -> Option<UnsavedWork> {
        if !self.has_unsaved_work() && unfinished.is_empty() {
            return None;
        }
        let mut level = self.level.clone();
        // A path that cannot be planned places nothing, so there is nothing of it to keep.
        if let Some(path) = &unfinished.path
            && let Ok(mut planned) = self.directed(path).plan(&level)
        {
            planned.swap.apply(&mut level);
        }
        let current = Version::of(&level).without_images().completed(|path| self.unsaved_image(path).cloned());
        let saved = self.saved.version.clone().without_images().completed(|path| {
            self.unsaved_image(path)?;
            self.saved.version.images.get(path).cloned()
        });
        let (origin, temporary_root) = match &self.home {
            Home::File(_) => (Origin::File, None),
            Home::Untitled => (Origin::Untitled, None),
            Home::BuiltIn { folder, .. } => (Origin::BuiltIn, Some(folder.clone())),
        };
        Some(UnsavedWork {
            origin,
            map: self.file().map_or_else(|| PathBuf::from(self.file_name()), PathBuf::from),
            root: self.level.assets.root().to_owned(),
            temporary_root,
            saved,
            current,
            merges: self.open_merges(),
            git_merge: self.last_scan.git_merge.clone(),
            typed: unfinished.typed.clone(),
            viewpoint: None,
        })
    }

    /// The pixels of an image that is in no file: it has been edited, or its file has been lost.
    fn unsaved_image(&self, path: &str) -> Option<&Arc<Raster>> {
        let shown = self.level.images.get(path);
        let saved = self.saved.version.images.get(path);
        if self.lost_images().iter().any(|lost| same_path(lost, path)) {
            return shown.or(saved);
        }
        shown.filter(|shown| saved.is_none_or(|saved| !Arc::ptr_eq(saved, shown)))
    }

    /// Opens the map as its files have it now, and merges the work into it as one step. No file of the user's is written.
    pub(crate) fn recover(autosave: &AbandonedAutosave) -> Result<Recovered, RecoveryError> {
        let mut work = autosave.read()?;
        let mut notes = Vec::new();
        let mut document = match work.origin {
            Origin::File if work.map.exists() => {
                Self::new(open_level(&work, &mut notes)?, Home::File(work.map.clone()))
            }
            Origin::File => {
                notes.push(RecoveryNote::MapGone { map: work.map.clone() });
                Self::blank(work.root.clone())?
            }
            Origin::Untitled => Self::blank(work.root.clone())?,
            Origin::BuiltIn => unpack_built_in(autosave, &work)?,
        };
        // This comes before the merge, while the map is still the one that the text was typed over.
        let refused_text = apply_typed_text(&mut work, &document.level);
        notes.extend(document.merge_work(work).into_iter().map(RecoveryNote::Merge));
        Ok(Recovered { document, refused_text, notes })
    }

    /// Merges unsaved work into a document that has just been opened, and gives the notes of the merge.
    fn merge_work(&mut self, work: UnsavedWork) -> Vec<String> {
        // An image that was not edited may bear on the work, as ground that somebody has since sculpted under a new object does.
        let under_work = HeldImages::under_edits(&work.saved, &work.current);
        let beside_work = HeldImages::beside(&self.level.map, [&work.saved, &work.current]);
        let from_file = |path: &str| {
            let is_wanted = under_work.includes(path) || beside_work.includes(path);
            is_wanted.then(|| self.level.assets.lim_tex(path).ok()).flatten()
        };
        self.saved.version = self.saved.version.clone().completed(from_file);
        let now = self.current_version();
        let their_map = if self.file().is_some() { &now.map } else { &work.saved.map };
        let theirs = Version { map: their_map.clone(), ..now.clone() };

        let mut log = MergeLog::default();
        let merged = log.merge(MergeSource::Disk, [work.saved, work.current, theirs]);
        self.apply_merge_as_step("Recover unsaved work".to_owned(), Delta::between(&now, &merged), log.conflicted);
        for merge in work.merges {
            self.reopen_merge(merge);
        }
        self.last_scan.git_merge = work.git_merge;
        self.note_new_file();
        log.notes
    }
}

/// Makes the text that was in the Source panel part of the work. It is given back if the map refuses it.
fn apply_typed_text(work: &mut UnsavedWork, level: &Level) -> Option<TypedText> {
    let typed = work.typed.take()?;
    let mut level = level.clone();
    level.map = work.current.map.clone();
    let Ok(mut planned) = typed.command(&level.map).and_then(|command| command.plan(&level)) else {
        return Some(typed);
    };
    planned.swap.apply(&mut level);
    work.current.map = level.map;
    None
}

fn unpack_built_in(autosave: &AbandonedAutosave, work: &UnsavedWork) -> Result<Document, RecoveryError> {
    let folder = tempfile::Builder::new().prefix("map-editor-").tempdir().map_err(RecoveryError::NoTemporaryFolder)?;
    autosave.unpack(folder.path())?;
    let file_name = work.map.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let level = store::open(&folder.path().join(&file_name), Some(folder.path()))?;
    Ok(Document::new(level, Home::BuiltIn { folder: Arc::new(folder), file_name }))
}

/// The level as its file has it. If that is ruined, it is as the work knew it, so that saving asks before it overwrites.
fn open_level(work: &UnsavedWork, notes: &mut Vec<RecoveryNote>) -> Result<Level, StoreError> {
    let saved = &work.saved.map;
    let root = if work.root.is_dir() { Some(work.root.as_path()) } else { None };
    let map = work.map.clone();
    notes.push(match store::open_to_edit(&work.map, root) {
        Ok(level) => match ensure_whole(&level.map, saved).and_then(|()| ensure_no_new_markers(&level.map, saved)) {
            Ok(()) => return Ok(level),
            Err(cause) => RecoveryNote::MapDamaged { map, cause },
        },
        Err(StoreError::Refused { cause, .. }) => RecoveryNote::MapRefused { map, cause },
        Err(error) => return Err(error),
    });
    let mut level = Level::under(work.root.clone(), saved.clone());
    level.name_images_for(&work.map);
    Ok(level)
}
