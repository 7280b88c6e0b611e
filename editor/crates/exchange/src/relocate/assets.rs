//! Takes a map's models, textures, panoramas, prefabs and `project.toml` to another root.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use engine_assets::Assets;
use engine_base::path_spelling::folded_path;
use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::look::panoramas;
use engine_map::project;

use super::copier::{RootCopier, map_path};
use super::error::{CopyError, CopyWarning};
use super::files_used;

/// Copies all that a level uses but its terrain images.
pub fn copy_assets(copier: &mut RootCopier, level: &Level) -> Result<(), CopyError> {
    let terrain_images = level.map.terrain_images().filter_map(|path| level.assets.locate(path).ok());
    let mut done: BTreeSet<_> = terrain_images.chain([level.project_file().real_or_given()]).collect();
    let declared = level.map.zones().iter().flat_map(|zone| zone.declarations());
    let models: BTreeMap<_, _> = declared.map(|model| (folded_path(&model.path), &model.path)).collect();
    for path in models.into_values() {
        // A model that is missing has nothing to copy, and stays among the map's problems.
        let Ok(files) = level.assets.files_of_model(path) else { continue };
        copy_model(copier, path, &files)?;
        done.extend(files);
    }

    for path in BTreeSet::from_iter(panoramas(&level.map)) {
        let Ok(file) = level.assets.locate(&path) else { continue };
        copy_panorama(copier, &path, &file)?;
        done.insert(file);
    }

    // The map does not name the other files, so they cannot be given new paths.
    let mut kept = Vec::new();
    for file in files_used(level).difference(&done) {
        let Some(relative) = relative_to_old_root(copier, file) else { continue };
        if copier.is_taken(&relative, file) {
            kept.push(map_path(&relative));
        } else {
            copier.copy(file, &relative)?;
        }
    }
    if !kept.is_empty() {
        copier.warn(CopyWarning::KeptExisting { root: copier.new_root.clone(), paths: kept });
    }
    copy_project(copier, level)
}

/// A file's path under the old root. `None`, with a warning, if it cannot be copied.
fn relative_to_old_root(copier: &mut RootCopier, file: &Path) -> Option<PathBuf> {
    match file.strip_prefix(&copier.old_root) {
        Ok(relative) if file.exists() => return Some(relative.to_owned()),
        Ok(_) => copier.warn(CopyWarning::Gone { file: file.to_owned() }),
        Err(_) => copier.warn(CopyWarning::OutsideRoot { file: file.to_owned() }),
    }
    None
}

/// Copies a model's `files`, of which its own is the first. If the path of any is taken, all go into a new folder.
fn copy_model(copier: &mut RootCopier, path: &str, files: &[PathBuf]) -> Result<(), CopyError> {
    let copies: Vec<_> = files.iter().filter_map(|file| Some((file, relative_to_old_root(copier, file)?))).collect();
    let model = match copies.first() {
        Some((file, relative)) if Some(*file) == files.first() => relative,
        // The model's own file cannot be copied, and the others are of no use without it.
        _ => return Ok(()),
    };
    let folder = free_folder(copier, &copies)?;
    for (file, relative) in &copies {
        copier.copy(file, &folder.join(relative))?;
    }
    if folder.as_os_str().is_empty() {
        return Ok(());
    }

    // A file that the model names from the root would still be the new root's. A copy beside the model is found first.
    let new_model = folder.join(model);
    let found = Assets::new(copier.new_root.clone()).files_of_model(&map_path(&new_model))?;
    for (file, relative) in &copies {
        if !found.contains(&copier.destination(&folder.join(relative)).real_or_given()) {
            copier.copy(file, &new_model.with_file_name("").join(relative))?;
        }
    }
    copier.warn(CopyWarning::ModelsMoved { folder: copier.new_root.join(folder) });
    copier.renames.models.push((path.to_owned(), map_path(&new_model)));
    Ok(())
}

/// Copies a panorama. If its path is taken, it goes into a new folder.
fn copy_panorama(copier: &mut RootCopier, path: &str, file: &PathBuf) -> Result<(), CopyError> {
    let Some(relative) = relative_to_old_root(copier, file) else { return Ok(()) };
    let new_path = free_folder(copier, &[(file, relative.clone())])?.join(&relative);
    if new_path != relative {
        copier.renames.panoramas.push((path.to_owned(), map_path(&new_path)));
    }
    copier.copy(file, &new_path)
}

/// The first folder in which the paths of some files are all free: the new root itself, or one named after the map.
fn free_folder(copier: &RootCopier, copies: &[(&PathBuf, PathBuf)]) -> Result<PathBuf, CopyError> {
    let folder_numbered = |number: u32| match number {
        0 => PathBuf::new(),
        1 => PathBuf::from(&copier.map_name),
        _ => PathBuf::from(format!("{}-{number}", copier.map_name)),
    };
    let is_free = |folder: &PathBuf| {
        !copier.destination(folder).is_file()
            && copies.iter().all(|(file, relative)| !copier.is_taken(&folder.join(relative), file))
    };
    (0..u32::MAX).map(folder_numbered).find(is_free).ok_or(CopyError::NoFreeFolder)
}

/// Writes the level's `project.toml`, unless the new root has one of its own.
fn copy_project(copier: &mut RootCopier, level: &Level) -> Result<(), CopyError> {
    let file = copier.new_root.join(project::FILE_NAME);
    let source = &level.project.source;
    let has_project = level.project.file.is_some() || !source.is_empty();
    if has_project && !file.exists() {
        store::put_file(&file, source).map_err(|cause| CopyError::Write { file, cause })?;
    } else if fs::read(&file).is_ok_and(|existing| existing != *source) {
        copier.warn(CopyWarning::OtherProject { file });
    }
    Ok(())
}
