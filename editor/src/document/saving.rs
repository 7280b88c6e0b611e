//! Saving a snapshot of a document, which any thread can do while editing goes on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use engine_core::Level;
use engine_core::assets::Assets;
use engine_core::images::Images;
use engine_core::project::Project;
use engine_core::real_path::RealPath;
use engine_core::store::{self, Disk, Known, Places, StoreError};

use super::files::Saved;
use super::{Document, Home};
use crate::compare::Version;
use crate::edit::{Command, Revision};
use crate::keeping::EarlierSaves;
use crate::relocate;
use crate::shared_images::Saving;

/// Where to save, and how.
#[derive(Clone, Debug, Default)]
pub struct Destination {
    pub path: PathBuf,
    /// Where its assets are looked for from now on, if elsewhere.
    pub new_root: Option<PathBuf>,
    pub copies_assets: bool,
    /// Even what somebody else has changed.
    pub may_overwrite: bool,
}

pub struct SaveJob {
    to: Destination,
    level: Level,
    origin: Option<PathBuf>,
    saved: Version,
    current: Version,
    revision: Revision,
    /// Those under a new root, loaded already so that the view does not go blank.
    new_assets: Option<Arc<Assets>>,
}

pub enum SaveOutcome {
    /// With what the designer should be told.
    Done(Box<SaveJob>, Vec<String>),
    /// Nothing was written, since this edit must come first. It comes with the reason.
    NeedsEdit(Box<Command>, String),
}

impl SaveJob {
    /// What it replaces is kept among the earlier saves in `keeping`, the editor's own folder.
    pub fn run(self, keeping: Option<&Path>) -> Result<SaveOutcome> {
        let (Self { to, level, saved, .. }, no_images, mut warnings) = (&self, Images::default(), Vec::new());
        let mut places = Places::of(level, &to.path);
        let is_in_place = self.origin.as_ref().is_some_and(|it| *it == to.path || it.is_same_file(&to.path));
        let mut known = Known {
            map: Some(&saved.map).filter(|_| is_in_place),
            project: &saved.project,
            images: &saved.images,
            may_overwrite: to.may_overwrite,
        };
        if let Some(root) = &to.new_root {
            self.leave_types_in_old_root()?;
            if to.copies_assets {
                warnings = relocate::copy_assets(level, root)?;
            }
            places.root = root.clone();
            known = Known { project: &level.project.source, images: &no_images, may_overwrite: true, ..known };
        }
        let saving = Saving { path: &to.path, root: &places.root, origin: self.origin.as_deref(), saved: known.images };
        if let Some((copies, reason)) = saving.own_copies(level) {
            return Ok(SaveOutcome::NeedsEdit(Box::new(copies), reason));
        }
        let kept = keeping.map_or(Ok(()), |folder| EarlierSaves::of(folder, &to.path).keep(&places, saved));
        warnings.extend(kept.err().map(|error| format!("The earlier save was not kept: {error:#}")));
        let unfinished = store::save_level(level, &places, known, Disk::REAL)?;
        warnings.extend(
            unfinished.map(|error| {
                format!("The save is safe, but will only be in place when the map is next opened: {error}")
            }),
        );
        let new_assets = to.new_root.as_deref().map(|root| loaded_under(root, level));
        Ok(SaveOutcome::Done(Box::new(Self { new_assets, ..self }), warnings))
    }

    /// They belong to the project that they were added to, and are copied from there.
    fn leave_types_in_old_root(&self) -> Result<()> {
        let (path, new) = (self.level.project_file(), &self.level.project.source);
        if *new == self.saved.project {
            return Ok(());
        }
        if !self.to.may_overwrite && std::fs::read(&path).is_ok_and(|old| old != self.saved.project && old != *new) {
            return Err(StoreError::Changed { path }.into());
        }
        store::replace_file(&path, |out| out.write_all(new)).with_context(|| format!("cannot save {}", path.display()))
    }
}

/// A file that does not load is kept as a failure, and so becomes one of the map's problems.
fn loaded_under(root: &Path, level: &Level) -> Arc<Assets> {
    let (assets, listed) = (Assets::new(root.to_owned()), level.project.types.iter().map(|it| &it.declaration));
    let declared = level.map.zones().iter().flat_map(|zone| zone.declarations());
    declared.chain(listed).for_each(|model| drop(assets.model(&model.path)));
    level.map.terrain_images().for_each(|path| drop(assets.lim_tex(path)));
    Arc::new(assets)
}

impl Document {
    pub fn start_save(&self, to: Destination) -> SaveJob {
        SaveJob {
            to,
            level: self.level.clone(),
            origin: self.file().map(Path::to_owned),
            saved: self.saved.version.clone(),
            current: self.current_version(),
            revision: self.history.revision(),
            new_assets: None,
        }
    }

    /// The destination becomes the map's file.
    pub fn finish_save(&mut self, SaveJob { to, current, revision, level, new_assets, .. }: SaveJob) {
        // An image that the map does not use was not written.
        let mut version = current.clone().without_images().completed(|path| current.images.get(path).cloned());
        if let Some((root, assets)) = to.new_root.zip(new_assets) {
            let project = Project::load(&root);
            version.project = project.source.clone();
            let edited_since = Some(&self.level.project.source).filter(|source| **source != level.project.source);
            let project = edited_since
                .map_or(project, |it| Project::from_bytes(root.join(engine_core::project::FILE_NAME), it.clone()));
            (self.level.project, self.level.assets) = (Arc::new(project), assets);
            version.images = current.without_images().completed(|path| level.images.get(path).cloned()).images;
            self.preview = None;
            self.derive_all();
        }
        self.saved = Saved { revision: Some(revision), version, serial: self.saved.serial + 1, lacks_files: false };
        self.seen.lost_images.clear();
        self.home = Home::File(to.path);
    }

    /// All of a save, on this thread. Gives what the designer should be told.
    pub fn save_to(&mut self, path: &Path) -> Result<Vec<String>> {
        let mut remarks = Vec::new();
        loop {
            match self.start_save(Destination { path: path.to_owned(), ..Destination::default() }).run(None)? {
                SaveOutcome::NeedsEdit(command, reason) => self.execute(&command).map(|_| remarks.push(reason))?,
                SaveOutcome::Done(job, warnings) => {
                    self.finish_save(*job);
                    return Ok([remarks, warnings].concat());
                }
            }
        }
    }
}
