//! Saving a map somewhere that its paths do not lead from, and taking its assets along.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use engine_core::real_path::RealPath;
use engine_core::{Level, store};

use crate::prefabs;

/// The root that a map saved at `path` would have, if that is not its present one.
pub fn other_root(level: &Level, path: &Path) -> Option<PathBuf> {
    let (folder, root) = (path.parent()?.real_or_given(), level.assets.root().real_or_given());
    match store::project_folder(&folder) {
        Some(project) => (project != root).then_some(project),
        None => (!folder.starts_with(&root) && !files_used(level).is_empty()).then_some(folder),
    }
}

/// The folder to make a project in, given the one that the user chose: that one if it is empty, else a new
/// one inside it, since a `project.toml` becomes the root of every map below it.
pub fn project_folder_in(chosen: &Path, name: &str) -> PathBuf {
    let is_free =
        |folder: &PathBuf| !folder.exists() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    let numbered = (2..).map(|number| chosen.join(format!("{name}-{number}")));
    [chosen.to_owned(), chosen.join(name)].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

/// Copies every file that the level uses to the same place under another root. It never overwrites a file.
/// Gives a warning for each that was left behind.
pub fn copy_assets(level: &Level, new_root: &Path) -> Result<Vec<String>> {
    let root = level.assets.root();
    let root = root.real_path().with_context(|| format!("cannot read {}", root.display()))?;
    let mut warnings = Vec::new();
    for file in files_used(level) {
        let Ok(relative) = file.strip_prefix(&root) else {
            warnings.push(format!("{} is outside the root, and was not copied", file.display()));
            continue;
        };
        let copy = new_root.join(relative);
        let failed = || format!("cannot copy {} to {}", relative.display(), new_root.display());
        let bytes = fs::read(&file).with_context(failed)?;
        if !copy.exists() {
            store::put_file(&copy, &bytes).with_context(failed)?;
        } else if fs::read(&copy).with_context(failed)? != bytes {
            warnings.push(format!("{} is there already and differs, so it was kept", copy.display()));
        }
    }
    Ok(warnings)
}

/// Files that are missing have nothing to copy, and stay among the map's problems.
pub fn files_used(level: &Level) -> BTreeSet<PathBuf> {
    let zones = || level.map.zones().iter();
    let models =
        zones().flat_map(|zone| zone.declarations()).chain(level.project.types.iter().map(|it| &it.declaration));
    let textures = level.project.own_ground_textures.iter().filter_map(|texture| texture.image.as_deref());
    let images = level.map.terrain_images().chain(textures);
    let images = images.filter_map(|path| level.assets.locate(path).ok());
    let player = level.project.player_model.iter().filter_map(|path| level.assets.files_of_model(path).ok()).flatten();
    let project = level.project.file.as_ref().and_then(|file| file.real_path().ok());
    models
        .filter_map(|model| level.assets.files_of_model(&model.path).ok())
        .flatten()
        .chain(images)
        .chain(player)
        .chain(project)
        .chain(prefabs::files(level.assets.root()).into_iter().flatten().filter_map(|file| file.real_path().ok()))
        .collect()
}
