//! The types and the art files of a project that no map uses.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use editor_edit::prefabs::{self, Content};
use editor_exchange::import::{is_art, is_model};
use engine_assets::{AssetError, Assets};
use engine_base::progress::{Cancelled, Stage};
use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::look::panoramas;
use engine_map::project::{self, ObjectType};
use engine_map::{Map, Name};

use crate::project_files::{files_under, maps_under};

/// What nothing in a project uses.
pub struct Unused {
    /// The listed types of which no map or prefab has an object, in the project's order.
    pub types: Vec<Name>,
    pub files: Vec<UnusedFile>,
    /// How many maps were looked through.
    pub maps: usize,
}

pub struct UnusedFile {
    /// Its path from the root.
    pub path: PathBuf,
    pub bytes: u64,
    /// An unused type that needs it, if there is one.
    pub of_type: Option<Name>,
}

/// Why nothing can be called unused.
#[derive(Debug, thiserror::Error)]
pub enum UnusedError {
    #[error("what {} uses is unknown: {cause}", file.display())]
    Map { file: PathBuf, cause: store::StoreError },
    #[error("what {} uses is unknown, since some of its text is not understood", file.display())]
    DamagedMap { file: PathBuf },
    #[error("what a model uses is unknown: {0}")]
    Model(AssetError),
    #[error("what a prefab uses is unknown: {0}")]
    Prefab(prefabs::PrefabError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// What the maps and prefabs that have been looked through use.
#[derive(Default)]
struct Uses {
    types: HashSet<Name>,
    models: BTreeSet<String>,
    images: BTreeSet<String>,
}

impl Uses {
    /// A model that a map declares counts even without objects, since the map would miss it.
    fn add(&mut self, map: &Map) {
        for zone in map.zones() {
            self.types.extend(zone.used_types().cloned());
            self.models.extend(zone.declarations().iter().map(|declared| declared.path.clone()));
        }
        self.images.extend(map.terrain_images().map(str::to_owned).chain(panoramas(map)));
    }
}

/// Looks through a level as it stands, and through every map and prefab under its root as they are saved.
pub fn find(level: &Level) -> Result<Unused, UnusedError> {
    let root = level.assets.root().real_or_given();
    let maps = maps_under(&root);
    let uses = uses_of_all(level, &root, &maps)?;
    let project = &level.project;
    let is_used = |listed: &&ObjectType| {
        listed.is_player
            || listed.declaration.name.names_a_terrain()
            || listed.names().any(|name| uses.types.contains(name))
    };
    let (used_types, unused_types): (Vec<_>, Vec<_>) = project.types.iter().partition(is_used);

    let stage = Stage::begin("Following the models", project.types.len() + uses.models.len());
    let reader = Assets::for_inspecting(root.clone());
    // The pieces of a pack share one file, which is read once.
    let mut known = HashMap::<String, Vec<PathBuf>>::new();
    let mut files_of_model = |path: &str, is_used: bool| {
        stage.advance(1)?;
        if !known.contains_key(path) {
            reader.release_unused();
            if is_used && let Err(cause @ AssetError::Bad { .. }) = reader.model(path) {
                return Err(UnusedError::Model(cause));
            }
            // A file that is missing is no file to list.
            known.insert(path.to_owned(), reader.files_of_model(path).unwrap_or_default());
        }
        Ok(known[path].clone())
    };
    let images = uses.images.iter().map(String::as_str).chain(project.ground.images());
    let mut used: HashSet<_> = images.filter_map(|path| reader.locate(path).ok()).collect();
    for path in uses.models.iter().chain(&project.player_model).chain(project.ground.models()) {
        used.extend(files_of_model(path, true)?);
    }
    for listed in used_types {
        used.extend(files_of_model(&listed.declaration.path, true)?);
        used.extend(listed.model_settings.added_files(&reader));
    }
    let mut type_of_file = BTreeMap::new();
    for listed in &unused_types {
        let own = files_of_model(&listed.declaration.path, false)?;
        for file in own.into_iter().chain(listed.model_settings.added_files(&reader)) {
            type_of_file.entry(file).or_insert(&listed.declaration.name);
        }
    }

    let all = files_under(&root, |folder| !folder.join(project::FILE_NAME).exists());
    let files =
        all.into_iter().filter(|file| (is_model(file) || is_art(file)) && !used.contains(file)).filter_map(|file| {
            let of_type = type_of_file.get(&file).copied().cloned();
            Some(UnusedFile {
                path: file.strip_prefix(&root).ok()?.to_owned(),
                bytes: file.metadata().ok()?.len(),
                of_type,
            })
        });
    let types = unused_types.iter().map(|listed| listed.declaration.name.clone()).collect();
    Ok(Unused { types, files: files.collect(), maps: maps.len() })
}

fn uses_of_all(level: &Level, root: &Path, maps: &[PathBuf]) -> Result<Uses, UnusedError> {
    let mut uses = Uses::default();
    uses.add(&level.map);
    let stage = Stage::begin("Reading the maps", maps.len());
    for file in maps {
        stage.advance(1)?;
        let saved = store::open(file, Some(root)).map_err(|cause| UnusedError::Map { file: file.clone(), cause })?;
        if saved.map.damage().next().is_some() {
            return Err(UnusedError::DamagedMap { file: file.clone() });
        }
        uses.add(&saved.map);
    }
    for prefab in prefabs::all(level) {
        match prefab.content.map_err(UnusedError::Prefab)? {
            Content::Linked(template) => uses.add(&template.map),
            Content::Loose(fragment) => uses.add(fragment.map()),
        }
    }
    Ok(uses)
}
