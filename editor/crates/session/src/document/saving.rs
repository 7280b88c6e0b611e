//! Saving a snapshot of a document, which any thread can do while editing goes on.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use editor_edit::commands::{Command, Revision};
use editor_exchange::relocate::Renames;
use editor_versioning::compare::{self, Version, Wish};
use engine_assets::{Assets, LoadMode, Raster};
use engine_base::content_hash::ContentHash;
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::project::Project;
use rayon::prelude::*;

use super::files::Saved;
use super::rewrite::Rewrite;
use super::{Document, Home};
use crate::save::{Save, Written};

pub use crate::save::Destination;

pub struct SaveJob {
    save: Save,
    revision: Revision,
    /// The images that have been decoded before, by their files' content.
    decoded: HashMap<ContentHash, Arc<Raster>>,
}

/// A save that has been written, for [`Document::finish_save`].
pub struct FinishedSave {
    save: Save,
    revision: Revision,
    /// What the files hold now.
    version: Version,
    renames: Renames,
    /// Those under a new root, loaded already so that the view does not go blank.
    new_assets: Option<Arc<Assets>>,
}

pub enum SaveOutcome {
    /// With what the designer should be told.
    Done(Box<FinishedSave>, Vec<String>),
    /// Nothing was written, since this edit must come first. It comes with the reason.
    NeedsEdit(Box<Command>, String),
}

impl SaveJob {
    /// What it replaces is kept among the earlier saves in `keeping`, the editor's own folder.
    pub fn run(mut self, keeping: Option<&Path>) -> Result<SaveOutcome> {
        self.save.keeping = keeping.map(Path::to_owned);
        if let Some((edit, reason)) = self.save.edit_needed()? {
            return Ok(SaveOutcome::NeedsEdit(Box::new(edit), reason));
        }
        let unwritable = self.include_lost_images();
        let Self { mut save, revision, .. } = self;
        let Written { renames, mut warnings } = save.write()?;
        let level = &save.level;
        let new_assets = save.to.new_root.as_deref().map(|root| loaded_under(root, level));
        if new_assets.is_none() {
            let lost = unwritable.into_iter().chain(lost_models(level));
            warnings.extend(lost.map(|path| format!("{path} is no longer on disk as shown, and cannot be put back")));
        }
        // An image that the map does not use was not written.
        let version = Version::of(level).without_images().completed(|path| {
            let in_file = || match &new_assets {
                Some(assets) => assets.lim_tex(path).ok(),
                None => save.saved.images.get(path).cloned(),
            };
            level.images.get(path).cloned().or_else(in_file)
        });
        Ok(SaveOutcome::Done(Box::new(FinishedSave { save, revision, version, renames, new_assets }), warnings))
    }

    /// Has the save write each image that is shown and that its file no longer holds. If something else is in that
    /// file, the save then stops for a merge or a question. Gives those whose format cannot be written.
    fn include_lost_images(&mut self) -> Vec<String> {
        let Save { level, saved, .. } = &mut self.save;
        let is_in_file = |path: &str, image: &Arc<Raster>| {
            let file = level.assets.locate(path).or_else(|_| store::place_for(level.assets.root(), path));
            let Ok(bytes) = file.and_then(std::fs::read) else { return false };
            match self.decoded.get(&ContentHash::of(&bytes)) {
                Some(known) => known == image,
                None => Raster::decode(&bytes).is_ok_and(|pixels| pixels == **image),
            }
        };
        let lost = |path: String| {
            let image = saved.images.get(&path).filter(|image| !is_in_file(&path, image))?;
            Some((image.clone(), path))
        };
        let lost: Vec<_> = Version::of(level).image_paths().into_par_iter().filter_map(lost).collect();
        let mut unwritable = Vec::new();
        for (image, path) in lost {
            if image.is_writable() && store::place_for(level.assets.root(), &path).is_ok() {
                let shown = level.images.get(&path).cloned().unwrap_or(image);
                level.images.replace(&path, Some(shown));
                saved.images.replace(&path, None);
            } else {
                unwritable.push(path);
            }
        }
        unwritable
    }
}

/// The models that are drawn from memory, since their files have gone.
fn lost_models(level: &Level) -> BTreeSet<String> {
    let declared = level.map.zones().iter().flat_map(|zone| zone.declarations()).map(|model| &model.path);
    declared.filter(|path| level.assets.locate(path).is_ok_and(|file| !file.exists())).cloned().collect()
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
        let mut saved = self.saved.version.clone();
        // An undo may have brought back ground that the last save did not use.
        for path in self.level.map.terrain_images() {
            if saved.images.get(path).or(self.level.images.get(path)).is_none() {
                saved
                    .images
                    .replace(path, self.level.assets.ask_lim_tex(path, LoadMode::Background).and_then(Result::ok));
            }
        }
        let origin = self.file().map(Path::to_owned);
        SaveJob {
            save: Save { to, level: self.level.clone(), origin, saved, keeping: None },
            revision: self.history.revision(),
            decoded: self.seen.images.clone(),
        }
    }

    /// The destination becomes the map's file.
    pub fn finish_save(&mut self, FinishedSave { save, revision, mut version, renames, new_assets }: FinishedSave) {
        let mut revision = Some(revision);
        if let Some((root, assets)) = save.to.new_root.zip(new_assets) {
            let before = self.history.revision();
            version.project = self.move_to_root(&root, assets, &save.level.project.source);
            let has_followed = self.follow_renames(&renames);
            if before != self.history.revision() || !has_followed {
                revision = (revision == Some(before) && has_followed).then(|| self.history.revision());
            }
        }
        self.saved = Saved { revision, version, serial: self.saved.serial + 1, lacks_files: false };
        self.seen.lost_images.clear();
        self.level.name_images_for(&save.to.path);
        self.home = Home::File(save.to.path);
    }

    /// `written` is the project as the save had it. Gives the new root's.
    fn move_to_root(&mut self, root: &Path, assets: Arc<Assets>, written: &[u8]) -> Vec<u8> {
        // An undo may bring back a path that the new root lacks, or has another image for.
        self.level = self.level_with_images();
        let (before, mut project) = (self.level.clone(), Project::load(root));
        let on_disk = project.source.clone();
        if before.project.source != written {
            let merged = compare::merge_projects([written, &before.project.source, &on_disk], &Wish::default()).result;
            project = Project::from_bytes(root.join(engine_map::project::FILE_NAME), merged);
        }
        (self.level.project, self.level.assets) = (Arc::new(project), assets);
        if self.level.project.source != before.project.source {
            // Or undoing an edit of a type would put the whole of the old project's file in place of this one.
            self.history.note_outside_change(&before, before.project.source.len());
        }
        self.preview = None;
        self.derive_all();
        on_disk
    }

    /// Makes the edit that the save made to its snapshot. False if what was edited meanwhile does not allow it.
    fn follow_renames(&mut self, renames: &Renames) -> bool {
        if renames.is_empty() {
            return true;
        }
        let mut renamed = self.level.clone();
        let is_done = renames.apply(&mut renamed).inspect_err(|error| log::error!("{error}")).is_ok();
        let rewrite = Rewrite::new(&Version::of(&self.level), &Version::of(&renamed));
        // It is no step, since undoing it would have the map use the other project's files.
        self.take_outside_change(rewrite);
        is_done
    }

    /// All of a save, on this thread. Gives what the designer should be told.
    pub fn save_to(&mut self, path: &Path) -> Result<Vec<String>> {
        self.save_as(&Destination::at(path))
    }

    pub fn save_as(&mut self, to: &Destination) -> Result<Vec<String>> {
        let mut remarks = Vec::new();
        loop {
            match self.start_save(to.clone()).run(None)? {
                SaveOutcome::NeedsEdit(command, reason) => self.execute(&command).map(|_| remarks.push(reason))?,
                SaveOutcome::Done(save, warnings) => {
                    self.finish_save(*save);
                    return Ok([remarks, warnings].concat());
                }
            }
        }
    }
}
