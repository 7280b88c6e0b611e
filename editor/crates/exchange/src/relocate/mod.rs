//! Saving a map somewhere that its paths do not lead from, and taking its assets along.

mod assets;
mod ground;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use editor_edit::commands::{Command, LandEdit, Swap};
use editor_edit::prefabs;
use engine_assets::paths::Resolver;
use engine_base::path_spelling::{plain_path, same_path};
use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::{Declaration, EditError};

/// The files that were copied under new paths, since the new root has other files at their old ones.
#[derive(Clone, Default)]
pub struct Renames {
    /// Each is an old path and a new one, as a map writes them.
    images: Vec<(String, String)>,
    models: Vec<(String, String)>,
}

impl Renames {
    pub fn is_empty(&self) -> bool {
        self.images.is_empty() && self.models.is_empty()
    }

    /// Has the map use the new paths.
    pub fn apply(&self, level: &mut Level) -> Result<(), EditError> {
        if !self.images.is_empty() {
            Command::Land(LandEdit::CopyImages(self.images.clone())).plan(level)?.swap.apply(level);
        }
        if !self.models.is_empty() {
            let mut draft = level.draft();
            draft.redeclare(0..level.map.zones().len(), |model| {
                let (_, path) = self.models.iter().find(|(old, _)| same_path(old, &model.path))?;
                Some(Declaration { path: path.clone(), ..model.clone() })
            })?;
            let (patch, _) = draft.finish()?;
            Swap::new(level, patch, None, Vec::new()).apply(level);
        }
        Ok(())
    }
}

/// What copying a map's files to another root came to.
#[derive(Default)]
pub struct Copied {
    pub renames: Renames,
    pub warnings: Vec<String>,
}

/// The root that a map saved at `path` would have, if that is not its present one.
pub fn other_root(level: &Level, path: &Path) -> Option<PathBuf> {
    let (folder, root) = (path.parent()?.real_or_given(), level.assets.root().real_or_given());
    match store::project_folder(&folder) {
        Some(project) => (project != root).then_some(project),
        None if folder.starts_with(&root) => has_other_ground(level, &folder).then_some(folder),
        None => (!files_used(level).is_empty()).then_some(folder),
    }
}

/// Whether a path of one of the map's terrain images leads from this folder to some other file.
pub fn has_other_ground(level: &Level, folder: &Path) -> bool {
    let resolver = Resolver::default();
    level.map.terrain_images().any(|written| {
        let is_own = |file: &Path| level.assets.locate(written).is_ok_and(|own| own.is_same_file(file));
        resolver.find(folder, written).is_ok_and(|file| !is_own(&file))
    })
}

/// The folder to make a project in, given the one that the user chose: that one if it is empty, else a new
/// one inside it, since a `project.toml` becomes the root of every map below it.
pub fn project_folder_in(chosen: &Path, name: &str) -> PathBuf {
    let is_free =
        |folder: &PathBuf| !folder.exists() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    let numbered = (2..).map(|number| chosen.join(format!("{name}-{number}")));
    [chosen.to_owned(), chosen.join(name)].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

/// Readies a level to be saved as `map` under another root. It copies the terrain images there, and with `with_assets`
/// also the models, textures, prefabs and `project.toml`. No file is overwritten: one whose place is taken gets another,
/// and the level is changed to use that. Edited images are left for the save to write.
pub fn copy_files(level: &mut Level, new_root: &Path, map: &Path, with_assets: bool) -> Result<Copied> {
    fs::create_dir_all(new_root).with_context(|| format!("cannot make {}", new_root.display()))?;
    let [from, to] = [level.assets.root(), new_root].map(RealPath::real_or_given);
    let mut copier = Copier { from, to, name: plain_stem(map), copied: Copied::default() };
    copier.copy_ground(level)?;
    if with_assets {
        copier.copy_assets(level)?;
    }
    copier.copied.renames.apply(level)?;
    Ok(copier.copied)
}

/// A file's name without its extension, in letters that a map of any encoding can hold.
pub fn plain_stem(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let stem: String = stem.chars().filter(|letter| letter.is_ascii_alphanumeric() || "-_".contains(*letter)).collect();
    if stem.is_empty() { "map".to_owned() } else { stem }
}

struct Copier {
    /// The old root and the new one.
    from: PathBuf,
    to: PathBuf,
    /// The map's name, which goes into new paths.
    name: String,
    copied: Copied,
}

impl Copier {
    /// Where a path leads under the new root. As in a map, letter case does not count.
    fn place(&self, relative: &Path) -> PathBuf {
        relative.iter().fold(self.to.clone(), |folder, part| {
            let exact = folder.join(part);
            if exact.exists() {
                return exact;
            }
            let wanted = plain_path(&part.to_string_lossy());
            let mut entries = folder.read_dir().into_iter().flatten().flatten();
            let found = entries.find(|entry| plain_path(&entry.file_name().to_string_lossy()) == wanted);
            found.map_or(exact, |entry| entry.path())
        })
    }

    /// Whether the new root has a file with other content at this path.
    fn is_taken(&self, relative: &Path, file: &Path) -> bool {
        let there = self.place(relative);
        there.exists() && !fs::read(file).is_ok_and(|own| fs::read(&there).is_ok_and(|other| other == own))
    }

    /// Copies a file, unless there is one at that path already.
    fn copy(&self, file: &Path, relative: &Path) -> Result<()> {
        let copy = self.place(relative);
        if copy.exists() {
            return Ok(());
        }
        fs::read(file)
            .and_then(|bytes| store::put_file(&copy, &bytes))
            .with_context(|| format!("cannot copy {} to {}", file.display(), copy.display()))
    }

    fn warn(&mut self, warning: String) {
        if !self.copied.warnings.contains(&warning) {
            self.copied.warnings.push(warning);
        }
    }
}

/// A relative path as a map writes it.
fn written_as(relative: &Path) -> String {
    relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("\\")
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
