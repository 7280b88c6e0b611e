//! Takes a map's terrain images to another root. They are part of the map, so they always go along.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use editor_edit::commands::USUAL_FOLDER;
use engine_assets::paths::Resolver;
use engine_assets::{LoadMode, Raster};
use engine_base::path_spelling::{folded_path, same_path};
use engine_level::Level;
use engine_level::prelude::*;

use super::copier::{RootCopier, map_path};
use super::error::{CopyError, CopyWarning};
use crate::files::have_same_bytes;

const SEPARATORS: [char; 2] = ['\\', '/'];

pub fn copy_images(copier: &mut RootCopier, level: &mut Level) -> Result<(), CopyError> {
    let paths: BTreeMap<_, _> = level.map.terrain_images().map(|path| (folded_path(path), path.to_owned())).collect();
    for path in paths.values() {
        copy_image(copier, level, path)?;
    }
    Ok(())
}

fn copy_image(copier: &mut RootCopier, level: &mut Level, path: &str) -> Result<(), CopyError> {
    // Most images are copied as files, and a large land has thousands.
    let image = level.lazy_image(path);
    let pixels = LazyCell::new(|| image.pixels(LoadMode::Wait).and_then(Result::ok));
    let file = level.assets.locate(path).ok().filter(|file| file.is_file());
    if file.is_none() {
        // The pixels in memory are the only ones, so the save must write them.
        level.images.replace(path, pixels.clone());
    }
    let relative = file.as_ref().and_then(|file| file.strip_prefix(&copier.old_root).ok());
    let holds_this_image = |other: &Path| match (&*pixels, &file) {
        (Some(pixels), _) => {
            fs::read(other).is_ok_and(|bytes| Raster::decode(&bytes).is_ok_and(|raster| raster == **pixels))
        }
        (None, Some(file)) => have_same_bytes(file, other),
        (None, None) => false,
    };

    // The image keeps its path if that leads to the same image under the new root, or to a free place inside it.
    let existing = Resolver::default().find(&copier.new_root, path).ok();
    if existing.as_deref().is_some_and(holds_this_image) {
        return Ok(());
    }
    let stays_inside = !path.split(SEPARATORS).any(|part| part == "..");
    if existing.is_none() && stays_inside {
        if let (Some(file), Some(relative)) = (&file, relative) {
            copier.copy(file, relative)?;
        }
        return Ok(());
    }

    // What is outside the root and is no image has no business in the copy.
    if pixels.is_none() && relative.is_none() {
        if let Some(file) = existing {
            copier.warn(CopyWarning::OtherImage { path: path.to_owned(), file });
        }
        return Ok(());
    }
    // An earlier copy of the same map may have left this very image there.
    let is_free = |destination: &Path| !destination.exists() || holds_this_image(destination);
    let new_path = free_image_path(copier, level, path, relative, is_free).ok_or(CopyError::NoFreeName)?;
    let is_edited = level.images.get(path).is_some();
    if !is_edited && let Some(file) = &file {
        copier.copy(file, &new_path)?;
    }
    if copier.renames.images.is_empty() {
        copier.warn(CopyWarning::ImagesRenamed { path: map_path(&new_path) });
    }
    copier.renames.images.push((path.to_owned(), map_path(&new_path)));
    Ok(())
}

/// A path in the image's own folder that the map does not use, and whose destination under the new root `is_free`.
fn free_image_path(
    copier: &RootCopier,
    level: &Level,
    path: &str,
    relative: Option<&Path>,
    is_free: impl Fn(&Path) -> bool,
) -> Option<PathBuf> {
    let folder = relative.and_then(Path::parent).unwrap_or(Path::new(USUAL_FOLDER));
    let file_name = path.rsplit(SEPARATORS).next()?;
    let numbered = |number: u32| match number {
        1 => folder.join(format!("{}-{file_name}", copier.map_name)),
        _ => folder.join(format!("{}-{number}-{file_name}", copier.map_name)),
    };
    let new_paths = copier.renames.images.iter().map(|(_, new)| new.as_str());
    let used: Vec<_> = level.map.terrain_images().chain(new_paths).collect();
    let is_used = |candidate: &Path| used.iter().any(|used| same_path(used, &map_path(candidate)));
    (1..u32::MAX).map(numbered).find(|candidate| is_free(&copier.destination(candidate)) && !is_used(candidate))
}
