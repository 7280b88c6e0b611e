//! Takes a map's files along when it is saved somewhere that its paths do not lead from.
//!
//! Every path in a map starts at its **root**. Under another root the same paths may lead nowhere, or to other files.
//! So the terrain images always go along (`ground`), and the models and the project if that is asked for (`assets`).
//! No file under the new root is overwritten: where a path is taken the copy gets another, and [`Renames`] makes the
//! map use that.

mod assets;
mod copier;
mod error;
mod ground;
mod renames;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use engine_assets::paths::Resolver;
use engine_base::file_name::portable_file_name;
use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::{Level, prefabs, store};
use engine_map::look::panoramas;

use copier::RootCopier;
use error::{CopyError, CopyWarning};

pub use renames::Renames;

/// The outcome of copying a map's files to another root.
#[derive(Default)]
pub struct Copied {
    pub renames: Renames,
    pub warnings: Vec<String>,
}

/// The root that a map saved at `path` would have, if that is not its present one.
pub fn other_root(level: &Level, path: &Path) -> Option<PathBuf> {
    let folder = path.parent()?.real_or_given();
    let root = level.assets.root().real_or_given();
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
/// also the models, textures, prefabs and `project.toml`. No file is overwritten: one whose place is taken gets
/// another, and the level is changed to use that. Edited images are left for the save to write.
pub fn copy_files(level: &mut Level, new_root: &Path, map: &Path, with_assets: bool) -> anyhow::Result<Copied> {
    fs::create_dir_all(new_root).map_err(|cause| CopyError::MakeFolder { folder: new_root.to_owned(), cause })?;
    let mut copier = RootCopier {
        old_root: level.assets.root().real_or_given(),
        new_root: new_root.real_or_given(),
        map_name: plain_stem(map),
        renames: Renames::default(),
        warnings: Vec::new(),
    };
    ground::copy_images(&mut copier, level)?;
    if with_assets {
        assets::copy_assets(&mut copier, level)?;
    }
    copier.renames.apply(level)?;
    Ok(Copied { renames: copier.renames, warnings: copier.warnings.iter().map(CopyWarning::to_string).collect() })
}

/// A file's name without its extension, in letters that a map of any encoding can hold.
pub fn plain_stem(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let stem: String = stem.chars().filter(|letter| letter.is_ascii_alphanumeric() || "-_".contains(*letter)).collect();
    if stem.is_empty() { "map".to_owned() } else { portable_file_name(&stem) }
}

/// The real paths of all the files that a level uses, apart from its map. Those that are missing or cannot be read are
/// left out, and stay among the map's problems.
pub fn files_used(level: &Level) -> BTreeSet<PathBuf> {
    let Level { map, project, assets, .. } = level;
    let mut files = BTreeSet::new();

    let declared = map.zones().iter().flat_map(|zone| zone.declarations());
    let listed = project.types.iter().map(|listed| &listed.declaration);
    for path in
        declared.chain(listed).map(|model| &model.path).chain(&project.player_model).chain(project.ground.models())
    {
        files.extend(assets.files_of_model(path).unwrap_or_default());
    }

    files.extend(project.types.iter().flat_map(|listed| listed.model_settings.added_files(assets)));

    files.extend(map.terrain_images().chain(project.ground.images()).filter_map(|path| assets.locate(path).ok()));

    files.extend(panoramas(map).filter_map(|path| assets.locate(&path).ok()));

    let prefabs = prefabs::files_under(assets.root()).unwrap_or_default();
    files.extend(project.file.iter().chain(&prefabs).filter_map(|file| file.real_path().ok()));
    files
}
