//! Copies a model under the root, with every file that it names.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use editor_edit::palette;
use engine_assets::AssetError;
use engine_base::held_file;
use engine_base::path_spelling::{join_ignoring_case, last_part};
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::MeshKind;

use super::archive::is_staged;
use super::error::{ImportError, ImportWarning};
use super::kit_model::KitModel;
use super::layout::{Destination, Source, numbered_folders};
use super::paths::{is_material_library, map_path, real_path, with_portable_name};
use crate::files::have_same_bytes;

/// Where models go in a project that has none yet.
const DEFAULT_FOLDER: &str = "Models";
/// Where the images go that no model finds by itself.
const TEXTURE_FOLDER: &str = "Textures";

/// A model that is under the root.
pub struct ImportedModel {
    /// Its path, as a map writes it.
    pub path: String,
    pub kind: MeshKind,
    /// False if it was under the root already.
    pub is_copy: bool,
    pub warnings: Vec<String>,
    pub withheld: Option<Withheld>,
}

/// The files of one model that are only copied if the designer agrees, because they may be private: those that it
/// names by an absolute path, and those outside its folder that are neither images nor buffers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Withheld {
    model: String,
    root: PathBuf,
    /// Each path from the root, with the file that would be copied there.
    files: BTreeMap<PathBuf, PathBuf>,
}

impl Withheld {
    /// Says which files were not copied.
    pub fn warning(&self) -> String {
        let files: Vec<_> = self.files.values().map(|file| file.display().to_string()).collect();
        format!("{} names files elsewhere on this computer, which were not copied: {}", self.model, files.join(", "))
    }

    /// Copies the files after all.
    pub fn copy(&self, level: &Level) -> anyhow::Result<()> {
        // Several models may name one file, so it can be there by now.
        let mut missing = self.files.iter().filter(|(path, file)| !have_same_bytes(&self.root.join(path), file));
        let outcome = missing.try_for_each(|(path, file)| copy_file(file, &self.root, path).map(drop));
        level.assets.look_again();
        Ok(outcome?)
    }
}

/// Copies one model after another into a project.
pub(super) struct ModelCopier {
    destination: Destination,
    /// The files that have been copied since [`ModelCopier::begin`].
    copied: Vec<PathBuf>,
}

impl ModelCopier {
    pub fn new(level: &Level) -> Result<Self, ImportError> {
        let root = real_path(level.assets.root())?;
        let models_folder = models_folder(level, &root);
        Ok(Self { destination: Destination::new(root, models_folder), copied: Vec::new() })
    }

    /// Starts on another kit.
    pub fn begin(&mut self) {
        self.copied.clear();
        self.destination.forget_kit_folders();
    }

    /// Removes what has been copied of this kit, with the folders that this leaves empty.
    pub fn take_back(&mut self) -> Result<(), ImportError> {
        for file in self.copied.drain(..) {
            held_file::change(|| fs::remove_file(&file))
                .map_err(|cause| ImportError::Write { file: file.clone(), cause })?;
            let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != self.destination.root);
            // This stops at the first folder that holds anything.
            _ = folders.try_for_each(fs::remove_dir);
        }
        Ok(())
    }

    /// Copies a model under the root if it is not there. It overwrites no file.
    pub fn copy_into_project(&mut self, model: &KitModel) -> Result<ImportedModel, ImportError> {
        let source = Source::of(model);
        let is_copy = !model.is_in_project;
        let (path, withheld) = match model.file.strip_prefix(&self.destination.root) {
            Ok(relative) if !is_copy => (relative.to_owned(), None),
            _ => self.copy(&source)?,
        };
        let warnings = self.warnings(model, &source, &path, is_copy).iter().map(ImportWarning::to_string).collect();
        Ok(ImportedModel { path: map_path(&path)?, kind: model.kind(), is_copy, warnings, withheld })
    }

    /// An image's path from the root, after copying it there if it is not one of the project's. No file is overwritten.
    pub fn copy_image(&mut self, image: &Path) -> Result<String, ImportError> {
        let root = &self.destination.root;
        if let Ok(relative) = image.strip_prefix(root)
            && !is_staged(relative)
        {
            return map_path(relative);
        }
        let name = image.file_name().unwrap_or_default();
        let has_room = |path: &PathBuf| {
            let present = join_ignoring_case(root, path);
            !present.exists() || have_same_bytes(&present, image)
        };
        let mut paths =
            numbered_folders(Path::new(""), TEXTURE_FOLDER).map(|folder| with_portable_name(&folder.join(name)));
        let path = paths.find(has_room).expect("the numbers never run out");
        if !join_ignoring_case(root, &path).exists() {
            let copy = copy_file(image, root, &path)?;
            self.copied.push(copy.clone());
            self.destination.record_copy(&path, copy);
        }
        map_path(&path)
    }

    /// Copies a model with those of its files that need no consent. Gives its path from the root, and the others.
    fn copy(&mut self, source: &Source<'_>) -> Result<(PathBuf, Option<Withheld>), ImportError> {
        let Some(layout) = self.destination.choose_layout(source) else {
            return Err(ImportError::AmbiguousNames { model: source.model.to_owned() });
        };
        let root = self.destination.root.clone();
        let model_folder = source.model.parent().unwrap_or(source.model);
        // A file that the project has, or that the model also names in a harmless way, gives nothing away.
        let is_harmless = |file: &Path| {
            file.starts_with(&root)
                || source.dependencies.iter().any(|other| other.real == file && !other.needs_consent(model_folder))
        };
        let mut harmless = BTreeMap::new();
        let mut withheld = BTreeMap::new();
        for (path, dependency) in layout.dependencies.into_iter().zip(&source.dependencies) {
            if self.destination.file_at(&path).is_none() {
                // The model names this file and is never rewritten, so the copy cannot be given another name.
                store::check_new_path(&join_ignoring_case(&root, &path)).map_err(|cause| ImportError::Name {
                    model: source.model.to_owned(),
                    file: dependency.real.clone(),
                    cause,
                })?;
                let list = if is_harmless(&dependency.real) { &mut harmless } else { &mut withheld };
                list.insert(path, dependency.real.clone());
            }
        }
        // The model comes last, so that one in the project is never without its files.
        for (path, file) in harmless.into_iter().chain([(layout.model.clone(), source.model.to_owned())]) {
            if self.destination.file_at(&path).is_none() {
                let copy = copy_file(&file, &root, &path)?;
                self.copied.push(copy.clone());
                self.destination.record_copy(&path, copy);
            }
        }
        let model = map_path(&layout.model)?;
        Ok((layout.model, (!withheld.is_empty()).then_some(Withheld { model, root, files: withheld })))
    }

    /// What is wrong with the files that a model names, now that it is at `path` from the root.
    fn warnings(&self, model: &KitModel, source: &Source<'_>, path: &Path, is_copy: bool) -> Vec<ImportWarning> {
        let name = || source.model.file_name().unwrap_or_default().display().to_string();
        let mut warnings = Vec::new();
        for reference in source.references {
            // A file that the model lacked where it was may be in the project.
            if reference.found.is_none()
                && self.destination.resolve(path, &reference.spellings, &HashMap::new()).is_none()
                && let Some(texture) = reference.spellings.first()
                && !model.stray_textures.contains_key(last_part(texture))
            {
                warnings.push(match is_material_library(texture) {
                    true => ImportWarning::MissingMaterials { model: name(), library: texture.clone() },
                    false => ImportWarning::MissingTexture { model: name(), texture: texture.clone() },
                });
            }
        }
        for cause in model.warnings.iter().filter(|warning| matches!(warning, AssetError::Bad { .. })) {
            warnings.push(ImportWarning::UnreadableTexture { model: name(), cause: cause.clone() });
        }
        for dependency in &source.dependencies {
            if !is_copy && !dependency.real.starts_with(&self.destination.root) {
                warnings.push(ImportWarning::OutsideProject { model: name(), file: dependency.real.clone() });
            }
        }
        warnings
    }
}

/// Copies a file to a path from the root, and gives the copy. It goes into the folders that are there, whatever their
/// letter case, and replaces no file.
fn copy_file(file: &Path, root: &Path, path: &Path) -> Result<PathBuf, ImportError> {
    let mut copy = join_ignoring_case(root, path.parent().unwrap_or(Path::new("")));
    copy.extend(path.file_name());
    if copy.exists() {
        return Err(ImportError::Exists { file: copy });
    }
    let bytes = held_file::read(file).map_err(|cause| ImportError::Read { file: file.to_owned(), cause })?;
    store::put_file(&copy, &bytes).map_err(|cause| ImportError::Write { file: copy.clone(), cause })?;
    Ok(copy)
}

/// The folder that holds most of the level's own models, from the root. Imported ones do not count, or each kit would
/// go inside the folder of the one before.
fn models_folder(level: &Level, root: &Path) -> PathBuf {
    let mut counts = BTreeMap::<PathBuf, usize>::new();
    let is_imported =
        |name| level.project.object_type(name).is_some_and(|listed| listed.model_settings.source.is_some());
    for model in palette::known(level).filter(|model| !is_imported(&model.name)) {
        if let Ok(file) = level.assets.locate(&model.path)
            && let Some(folder) = file.parent().and_then(|folder| folder.strip_prefix(root).ok())
        {
            *counts.entry(folder.to_owned()).or_default() += 1;
        }
    }
    match counts.into_iter().max_by_key(|(_, count)| *count) {
        Some((folder, _)) => folder,
        None => DEFAULT_FOLDER.into(),
    }
}
