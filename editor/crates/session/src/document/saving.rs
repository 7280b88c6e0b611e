//! Saving a snapshot of a document, which any thread can do while editing goes on.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use editor_edit::commands::{Command, Revision};
use editor_exchange::relocate::Renames;
use editor_versioning::compare::{self, Strategy, Version};
use engine_assets::{Assets, LoadMode, Raster};
use engine_base::content_hash::ContentHash;
use engine_level::prefabs::Prefabs;
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::EditError;
use engine_map::project::{self, Project};
use rayon::prelude::*;

use super::delta::Delta;
use super::files::Saved;
use super::{Document, Home};
use crate::save::{Destination, Save, SaveWarning, Written};
use crate::storage::is_held_whole;

/// A save of a snapshot of the document, which any thread can run.
pub(crate) struct SaveJob {
    save: Save,
    revision: Revision,
    /// The images that have been decoded before, by the content of their files.
    decoded: HashMap<ContentHash, Arc<Raster>>,
}

/// A save that has been written, and that the document has yet to hear of.
pub(crate) struct FinishedSave {
    save: Save,
    revision: Revision,
    /// What the files hold now.
    version: Version,
    renames: Renames,
    /// The prefabs of the snapshot, before the save took them to any new root.
    prefabs: Prefabs,
    /// The assets under a new root, loaded already so that the view does not go blank.
    new_assets: Option<Arc<Assets>>,
}

/// What came of running a [`SaveJob`], for [`Document::apply_save_outcome`].
pub(crate) enum SaveOutcome {
    Written(Box<FinishedSave>, Vec<SaveWarning>),
    /// Nothing was written, since this edit must come first. The warning says why.
    NeedsEdit(Box<Command>, SaveWarning),
}

/// Where a save stands once the document has applied its outcome.
pub(crate) enum SaveProgress {
    Done(Vec<SaveWarning>),
    /// The edit that had to come first has been made, and the save has to start again.
    StartAgain(SaveWarning),
}

impl SaveJob {
    pub fn run(mut self) -> Result<SaveOutcome> {
        if let Some((edit, reason)) = self.save.edit_needed()? {
            return Ok(SaveOutcome::NeedsEdit(Box::new(edit), reason));
        }
        let unwritable_images = self.include_lost_images();
        let Self { mut save, revision, .. } = self;
        let prefabs = save.level.prefabs.clone();
        let Written { renames, mut warnings } = save.write()?;
        let level = &save.level;
        let new_assets = save.to.new_root.as_deref().map(|root| load_assets_under(root, level));
        if new_assets.is_none() {
            let lost = unwritable_images.into_iter().chain(lost_models(level));
            warnings.extend(lost.map(|path| SaveWarning::AssetLost { path }));
        }
        // An image that the map does not use was not written.
        let version = Version::of(level).without_images().completed(|path| {
            if let Some(edited) = level.images.get(path) {
                Some(edited.clone())
            } else if let Some(assets) = &new_assets {
                is_held_whole(&level.map).then(|| assets.lim_tex(path).ok()).flatten()
            } else {
                save.saved.images.get(path).cloned()
            }
        });
        Ok(SaveOutcome::Written(
            Box::new(FinishedSave { save, revision, version, renames, prefabs, new_assets }),
            warnings,
        ))
    }

    /// Has the save write each image that is shown and that its file no longer holds. Gives those that it cannot write.
    ///
    /// If something else is in such a file, the save then stops for a merge or a question.
    fn include_lost_images(&mut self) -> Vec<String> {
        let if_lost = |path: String| {
            let image = self.save.saved.images.get(&path)?;
            if self.is_in_its_file(&path, image) { None } else { Some((path, image.clone())) }
        };
        let lost: Vec<_> = Version::of(&self.save.level).image_paths().into_par_iter().filter_map(if_lost).collect();

        let Save { level, saved, .. } = &mut self.save;
        let mut unwritable = Vec::new();
        for (path, image) in lost {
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

    fn is_in_its_file(&self, path: &str, image: &Arc<Raster>) -> bool {
        let assets = &self.save.level.assets;
        let file = assets.locate(path).or_else(|_| store::place_for(assets.root(), path));
        let Ok(bytes) = file.and_then(std::fs::read) else { return false };
        match self.decoded.get(&ContentHash::of(&bytes)) {
            Some(decoded) => decoded == image,
            None => Raster::decode(&bytes).is_ok_and(|pixels| pixels == **image),
        }
    }
}

/// The models that are drawn from memory, since their files have gone.
fn lost_models(level: &Level) -> BTreeSet<String> {
    let declared = level.map.zones().iter().flat_map(|zone| zone.declarations()).map(|model| &model.path);
    declared.filter(|path| level.assets.locate(path).is_ok_and(|file| !file.exists())).cloned().collect()
}

/// Loads a level's models from another root.
fn load_assets_under(root: &Path, level: &Level) -> Arc<Assets> {
    let assets = Assets::new(root.to_owned());
    let declared = level.map.zones().iter().flat_map(|zone| zone.declarations());
    let listed = level.project.types.iter().map(|object_type| &object_type.declaration);
    // The cache keeps a file that does not load as a failure, which becomes one of the map's problems.
    for model in declared.chain(listed) {
        drop(assets.model(&model.path));
    }
    Arc::new(assets)
}

impl Document {
    /// Takes the snapshot for a save. With a data folder, what the save replaces is kept there as a backup.
    pub(crate) fn start_save(&self, to: Destination, data_folder: Option<&Path>) -> SaveJob {
        let mut saved = self.saved.version.clone();
        // An undo may have brought back ground that the last save did not use.
        if is_held_whole(&self.level.map) {
            for path in self.level.map.terrain_images() {
                if saved.images.get(path).is_none() && self.level.images.get(path).is_none() {
                    let loaded = self.level.image(path, LoadMode::Background).and_then(Result::ok);
                    saved.images.replace(path, loaded);
                }
            }
        }
        let origin = self.file().map(Path::to_owned);
        let data_folder = data_folder.map(Path::to_owned);
        SaveJob {
            save: Save { to, level: self.level.clone(), origin, saved, data_folder },
            revision: self.history.revision(),
            decoded: self.last_scan.images.clone(),
        }
    }

    /// Records a save that was written, or makes the edit that a save needs first, as a step of the history.
    pub(crate) fn apply_save_outcome(&mut self, outcome: SaveOutcome) -> Result<SaveProgress, EditError> {
        match outcome {
            SaveOutcome::Written(save, warnings) => {
                self.finish_save(*save);
                Ok(SaveProgress::Done(warnings))
            }
            SaveOutcome::NeedsEdit(edit, reason) => {
                self.execute(&edit)?;
                Ok(SaveProgress::StartAgain(reason))
            }
        }
    }

    /// Runs a whole save on this thread, with no backup and no merging of changes on disk. Gives its warnings as text.
    pub fn save_to(&mut self, path: &Path) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        loop {
            let outcome = self.start_save(Destination::at(path), None).run()?;
            match self.apply_save_outcome(outcome)? {
                SaveProgress::StartAgain(reason) => warnings.push(reason),
                SaveProgress::Done(more) => return Ok(warnings.iter().chain(&more).map(ToString::to_string).collect()),
            }
        }
    }

    /// Makes the save's destination the map's file.
    fn finish_save(&mut self, finished: FinishedSave) {
        let FinishedSave { save, revision, mut version, renames, prefabs, new_assets } = finished;
        let mut saved_revision = Some(revision);
        if let Some(root) = &save.to.new_root
            && let Some(assets) = new_assets
        {
            let before_move = self.history.revision();
            let edited_meanwhile = self.level.prefabs.changes_from(&prefabs);
            self.level.prefabs = save.level.prefabs.clone();
            for (name, file) in edited_meanwhile {
                self.level.prefabs.replace(&name, file);
            }
            version.project = self.move_to_root(root, assets, &save.level.project.source);
            if !self.follow_renames(&renames) {
                saved_revision = None;
            } else if self.history.revision() != before_move {
                // The move gave the document a new revision, which is saved only if nothing was edited meanwhile.
                saved_revision = if revision == before_move { Some(self.history.revision()) } else { None };
            }
        }
        self.saved = Saved { revision: saved_revision, version, serial: self.saved.serial + 1, lacks_files: false };
        self.last_scan.lost_images.clear();
        self.level.name_images_for(&save.to.path);
        self.home = Home::File(save.to.path);
    }

    /// Switches to the assets and the project of a new root, and gives that root's `project.toml` as it is on disk.
    ///
    /// `saved_project` is the project as the save had it. Edits of types made since then are carried over.
    fn move_to_root(&mut self, root: &Path, assets: Arc<Assets>, saved_project: &[u8]) -> Vec<u8> {
        // An undo may bring back a path that the new root lacks, or has another image for.
        self.level = self.level_with_images();
        let before = self.level.clone();
        let mut project = Project::load(root);
        let on_disk = project.source.clone();
        if before.project.source != saved_project {
            let merged =
                compare::merge_projects([saved_project, &before.project.source, &on_disk], &Strategy::default());
            project = Project::from_bytes(root.join(project::FILE_NAME), merged.result);
        }
        self.level.project = Arc::new(project);
        self.level.assets = assets;
        self.level.use_summary_cache();
        if self.level.project.source != before.project.source {
            // Without this, undoing an edit of a type would put the old project's whole file in place of this one.
            self.history.note_outside_change(&before, before.project.source.len());
        }
        self.preview = None;
        self.derive_all();
        on_disk
    }

    /// Renames the asset paths that the save renamed in its snapshot. False if edits made meanwhile do not allow it.
    fn follow_renames(&mut self, renames: &Renames) -> bool {
        if renames.is_empty() {
            return true;
        }
        let mut renamed = self.level.clone();
        let outcome = renames.apply(&mut renamed);
        if let Err(error) = &outcome {
            log::error!("{error}");
        }
        // This is no step, since undoing it would have the map use the other project's files.
        self.apply_external_change(Delta::between(&Version::of(&self.level), &Version::of(&renamed)));
        outcome.is_ok()
    }
}
