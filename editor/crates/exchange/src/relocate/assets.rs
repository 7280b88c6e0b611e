//! Taking a map's models, textures, prefabs and `project.toml` to another root.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use engine_assets::Assets;
use engine_base::path_spelling::plain_path;
use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::project;

use super::{Copier, files_used, written_as};

impl Copier {
    pub(super) fn copy_assets(&mut self, level: &Level) -> Result<()> {
        let terrain_images = level.map.terrain_images().filter_map(|path| level.assets.locate(path).ok());
        let mut done: BTreeSet<_> = terrain_images.chain([level.project_file().real_or_given()]).collect();
        let declared = level.map.zones().iter().flat_map(|zone| zone.declarations());
        let models: BTreeMap<_, _> = declared.map(|model| (plain_path(&model.path), &model.path)).collect();
        for written in models.into_values() {
            // A model that is missing has nothing to copy, and stays among the map's problems.
            let Ok(files) = level.assets.files_of_model(written) else { continue };
            self.copy_model(written, &files)?;
            done.extend(files);
        }
        let mut kept = Vec::new();
        for file in files_used(level).difference(&done) {
            match self.relative(file) {
                Some(relative) if self.is_taken(&relative, file) => kept.push(written_as(&relative)),
                Some(relative) => self.copy(file, &relative)?,
                None => {}
            }
        }
        if !kept.is_empty() {
            self.warn(format!("{} keeps its own {}", self.to.display(), kept.join(", ")));
        }
        self.copy_project(level)
    }

    /// A file's path under the old root. `None`, with a warning, if it cannot be copied.
    fn relative(&mut self, file: &Path) -> Option<PathBuf> {
        match file.strip_prefix(&self.from) {
            Ok(relative) if file.exists() => return Some(relative.to_owned()),
            Ok(_) => self.warn(format!("{} is gone, and was not copied", file.display())),
            Err(_) => self.warn(format!("{} is outside the root, and was not copied", file.display())),
        }
        None
    }

    /// `files` has the model's own file first. If the place of any is taken, all go into a folder of their own.
    fn copy_model(&mut self, written: &str, files: &[PathBuf]) -> Result<()> {
        let copies: Vec<_> = files.iter().filter_map(|file| Some((file, self.relative(file)?))).collect();
        let Some((_, model)) = copies.first().filter(|(file, _)| Some(*file) == files.first()) else { return Ok(()) };
        let folder_named = |number: u32| match number {
            0 => PathBuf::new(),
            1 => PathBuf::from(&self.name),
            _ => PathBuf::from(format!("{}-{number}", self.name)),
        };
        let is_free = |folder: &PathBuf| {
            !self.place(folder).is_file()
                && copies.iter().all(|(file, relative)| !self.is_taken(&folder.join(relative), file))
        };
        let folder = (0..u32::MAX).map(folder_named).find(is_free).context("no folder is free for a model")?;
        copies.iter().try_for_each(|(file, relative)| self.copy(file, &folder.join(relative)))?;
        if folder.as_os_str().is_empty() {
            return Ok(());
        }
        // A file that the model names from the root would still be the new root's. Beside the model, ours wins.
        let model = folder.join(model);
        let found = Assets::new(self.to.clone()).files_of_model(&written_as(&model))?;
        for (file, relative) in &copies {
            if !found.contains(&self.place(&folder.join(relative)).real_or_given()) {
                self.copy(file, &model.with_file_name("").join(relative))?;
            }
        }
        self.warn(format!("Models whose names were taken went to {}", self.to.join(folder).display()));
        self.copied.renames.models.push((written.to_owned(), written_as(&model)));
        Ok(())
    }

    fn copy_project(&mut self, level: &Level) -> Result<()> {
        let (file, own) = (self.to.join(project::FILE_NAME), &level.project.source);
        if !file.exists() && (level.project.file.is_some() || !own.is_empty()) {
            store::put_file(&file, own).with_context(|| format!("cannot write {}", file.display()))?;
        } else if fs::read(&file).is_ok_and(|other| other != *own) {
            self.warn(format!("The map now has the types and settings of {}", file.display()));
        }
        Ok(())
    }
}
