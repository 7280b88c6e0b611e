//! A document's unsaved work, to be kept and to be brought back.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use editor_edit::commands::Command;
use editor_edit::typed_text::TypedText;
use editor_versioning::compare::Version;
use engine_base::path_spelling::same_path;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::store::{self, StoreError};
use engine_map::Map;

use super::disk::{ensure_unmarked, ensure_whole};
use super::disputes::{Dispute, Party};
use super::rewrite::Rewrite;
use super::{Document, Home};
use crate::keeping::{Abandoned, Origin, Work};

/// Work that is on screen, but is no step of the history yet.
#[derive(Clone, Default, PartialEq)]
pub struct Unfinished {
    pub typed: Option<TypedText>,
    /// What finishing the path that is being drawn would do.
    pub path: Option<Command>,
}

impl Unfinished {
    pub fn is_empty(&self) -> bool {
        self.typed.is_none() && self.path.is_none()
    }
}

pub struct Recovered {
    pub document: Document,
    /// Text from the Source panel that the map does not accept as it is.
    pub refused_text: Option<TypedText>,
    /// What the designer should be told.
    pub notes: Vec<String>,
}

impl Document {
    pub fn unsaved_work(&self, unfinished: &Unfinished) -> Option<Work> {
        let (origin, map, temporary_root) = match &self.home {
            _ if !self.has_unsaved_work() && unfinished.is_empty() => return None,
            Home::File(path) => (Origin::File, path.clone(), None),
            Home::Untitled => (Origin::Untitled, PathBuf::from(self.file_name()), None),
            Home::BuiltIn { file_name, folder } => (Origin::BuiltIn, PathBuf::from(file_name), Some(folder.clone())),
        };
        // The images that have not been edited are in their files, unless those have been lost.
        let edited = |path: &str| {
            if self.lost_images().iter().any(|lost| same_path(lost, path)) {
                return self.level.images.get(path).or(self.saved.version.images.get(path));
            }
            self.level
                .images
                .get(path)
                .filter(|it| self.saved.version.images.get(path).is_none_or(|old| !Arc::ptr_eq(old, it)))
        };
        let mut level = self.level.clone();
        // A path that cannot be planned places nothing, so there is nothing of it to keep.
        if let Some(Ok(mut planned)) = unfinished.path.as_ref().map(|path| path.plan(&level)) {
            planned.swap.apply(&mut level);
        }
        let current = Version::of(&level).without_images().completed(|path| edited(path).cloned());
        let before = |path: &str| self.saved.version.images.get(path).filter(|_| edited(path).is_some()).cloned();
        let saved = self.saved.version.clone().without_images().completed(before);
        Some(Work {
            origin,
            map,
            root: self.level.assets.root().to_owned(),
            temporary_root,
            saved,
            current,
            merges: self.open_merges(),
            unmerged: self.seen.unmerged.clone(),
            typed: unfinished.typed.clone(),
        })
    }

    /// The map as its files have it now, with the work merged into it as one step. No file of the user's is written.
    pub fn recover(abandoned: &Abandoned) -> Result<Recovered> {
        let (mut work, mut notes) = (abandoned.read()?, Vec::new());
        let mut document = match work.origin {
            Origin::File if work.map.exists() => {
                Self::new(level_under(&work, &mut notes)?, Home::File(work.map.clone()))
            }
            Origin::BuiltIn => {
                let folder = tempfile::Builder::new()
                    .prefix("map-editor-")
                    .tempdir()
                    .context("cannot make a temporary folder")?;
                abandoned.unpack(folder.path())?;
                let file_name = work.map.file_name().unwrap_or_default().to_string_lossy().into_owned();
                Self::new(
                    store::open(&folder.path().join(&file_name), Some(folder.path()))?,
                    Home::BuiltIn { folder: Arc::new(folder), file_name },
                )
            }
            _ => {
                notes.extend(
                    (work.origin == Origin::File)
                        .then(|| format!("{} is gone, so this is a new map", work.map.display())),
                );
                Self::new(Level::under(work.root.clone(), Map::read("")?), Home::Untitled)
            }
        };
        // Before the merge, while the map is still the one that the text was typed over.
        let mut typed_over = document.level.clone();
        typed_over.map = work.current.map.clone();
        let mut refused_text = work.typed.take();
        if let Some(Ok(mut planned)) = refused_text.as_ref().map(|it| it.command(&typed_over.map)?.plan(&typed_over)) {
            planned.swap.apply(&mut typed_over);
            (work.current.map, refused_text) = (typed_over.map, None);
        }
        // Any of them may bear on the work, as ground that somebody has since sculpted under a new object does.
        let from_file = |path: &str| document.level.assets.lim_tex(path).ok();
        document.saved.version = document.saved.version.clone().completed(from_file);
        let now = document.current_version();
        let map = if document.file().is_some() { &now.map } else { &work.saved.map };
        let theirs = Version { map: map.clone(), ..now.clone() };
        let (merged, dispute) = Dispute::merge(Party::Disk, [work.saved, work.current, theirs], &mut notes);
        document.rewrite_with(
            "Recover unsaved work".to_owned(),
            Rewrite::new(&now, &merged),
            dispute.into_iter().collect(),
        );
        work.merges.into_iter().for_each(|merge| document.reopen(merge));
        document.seen.unmerged = work.unmerged;
        document.note_new_file();
        Ok(Recovered { document, refused_text, notes })
    }
}

/// The map as its file has it. If that is ruined, as the work knew it, so that saving asks before it overwrites.
fn level_under(work: &Work, notes: &mut Vec<String>) -> Result<Level> {
    let saved = &work.saved.map;
    let cause = match store::open_to_edit(&work.map, Some(&*work.root).filter(|root| root.is_dir())) {
        Ok(level) => match ensure_whole(&level.map, saved).and_then(|()| ensure_unmarked(&level.map, saved)) {
            Ok(()) => return Ok(level),
            Err(cause) => cause.to_string(),
        },
        Err(StoreError::Refused { cause, .. }) => cause.to_string(),
        Err(error) => return Err(error.into()),
    };
    notes.push(format!("What {} holds now was left out: {cause}", work.map.display()));
    let mut level = Level::under(work.root.clone(), saved.clone());
    level.name_images_for(&work.map);
    Ok(level)
}
