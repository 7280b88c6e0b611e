//! Copies a model under the root, with every file that it names.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use editor_edit::palette;
use engine_assets::{AssetError, Assets, Model, Reference};
use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::MeshKind;
use engine_map::syntax::name::same_word;

use super::layout::{Dependency, Destination, Source, have_same_bytes};

const USUAL_FOLDER: &str = "Models";

/// A model that is under the root.
pub struct Brought {
    /// As a map writes it.
    pub path: String,
    pub kind: MeshKind,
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
    /// Each place from the root, with the file that would go there.
    files: BTreeMap<PathBuf, PathBuf>,
}

impl Withheld {
    pub fn warning(&self) -> String {
        let files: Vec<_> = self.files.values().map(|file| file.display().to_string()).collect();
        format!("{} names files elsewhere on this computer, which were not copied: {}", self.model, files.join(", "))
    }

    /// Several models may name one file, so it can be there by now.
    pub fn copy(&self, level: &Level) -> Result<()> {
        let mut due = self.files.iter().filter(|(place, file)| !have_same_bytes(&self.root.join(place), file));
        let outcome = due.try_for_each(|(place, file)| copy_file(file, &self.root, place).map(drop));
        level.assets.look_again();
        outcome
    }
}

/// Brings one model after another into a project.
pub(super) struct Copier {
    destination: Destination,
    /// Reads the models of the folder that the last one was in, so that the folder is listed only once.
    reader: Assets,
}

impl Copier {
    pub fn new(level: &Level) -> Result<Self> {
        let root = real(level.assets.root())?;
        let usual = usual_folder(level, &root);
        Ok(Self { reader: Assets::new(root.clone()), destination: Destination::new(root, usual) })
    }

    /// Reads a model, and copies it under the root if it is not there. It overwrites no file.
    pub fn bring(&mut self, file: &Path) -> Result<Brought> {
        let (file, root) = (real(file)?, self.destination.root.clone());
        let is_copy = !file.starts_with(&root);
        let folder = if is_copy { file.parent().unwrap_or(&file) } else { &root };
        if self.reader.root() != folder {
            self.reader = Assets::new(folder.to_owned());
        }
        let relative = file.strip_prefix(folder)?;
        let model = self.reader.model(&written(relative)?)?;
        // Only now, so that a kit's shared texture is not read again for each model.
        self.reader.release_unused();
        let references = self.reader.references_of_model(&written(relative)?)?;
        let dependencies = references.iter().filter_map(Dependency::of).collect();
        let source = Source { model: &file, dependencies, references: &references };

        let (place, withheld) = if is_copy { self.copy(&source)? } else { (relative.to_owned(), None) };
        let name = file.file_name().unwrap_or_default().display();
        let mut warnings = self.lacks(&model, &references, &place);
        warnings.iter_mut().for_each(|warning| *warning = format!("a texture of {name}: {warning}"));
        for outside in source.dependencies.iter().filter(|it| !is_copy && !it.real.starts_with(&root)) {
            warnings.push(format!(
                "{name} uses {}, which is outside the project: put it beside the model",
                outside.real.display()
            ));
        }
        let moves = model.rig.clips.iter().any(|clip| clip.seconds() > 0.0);
        let is_animated = moves || (model.rig.skinned && !model.rig.clips.is_empty());
        let kind = if is_animated { MeshKind::Animated } else { MeshKind::Static };
        Ok(Brought { path: written(&place)?, kind, is_copy, warnings, withheld })
    }

    /// Gives the model's place from the root.
    fn copy(&mut self, source: &Source<'_>) -> Result<(PathBuf, Option<Withheld>)> {
        let layout = self.destination.choose_layout(source).with_context(|| {
            format!("{} names two files that cannot be told apart in a project: rename one", source.model.display())
        })?;
        let folder = source.model.parent().unwrap_or(source.model);
        // A file that the project has, or that the model also names in a harmless way, gives nothing away.
        let is_harmless = |file: &Path| {
            file.starts_with(&self.destination.root)
                || source.dependencies.iter().any(|it| it.real == file && !it.needs_consent(folder))
        };
        let files = layout.dependencies.into_iter().zip(source.dependencies.iter().map(|it| it.real.clone()));
        let (harmless, withheld): (BTreeMap<_, _>, BTreeMap<_, _>) = files
            .filter(|(place, _)| self.destination.file_at(place).is_none())
            .partition(|(_, file)| is_harmless(file));
        // The model comes last, so that one in the project is never without its files.
        for (place, file) in harmless.into_iter().chain([(layout.model.clone(), source.model.to_owned())]) {
            if self.destination.file_at(&place).is_none() {
                let copy = copy_file(&file, &self.destination.root, &place)?;
                self.destination.note_copy(&place, copy);
            }
        }
        let (model, root) = (written(&layout.model)?, self.destination.root.clone());
        Ok((layout.model, (!withheld.is_empty()).then_some(Withheld { model, root, files: withheld })))
    }

    /// What is wrong with the files that a model names. One that it lacked may be in the project.
    fn lacks(&self, model: &Model, references: &[Reference], place: &Path) -> Vec<String> {
        let is_lost = |it: &&Reference| {
            it.found.is_none() && self.destination.follow(place, &it.spellings, &HashMap::new()).is_none()
        };
        let lost = references.iter().filter(is_lost).filter_map(|it| it.spellings.first());
        let unreadable = model.warnings.iter().filter(|it| matches!(it, AssetError::Bad { .. }));
        lost.map(|name| format!("{name} is not found")).chain(unreadable.map(AssetError::to_string)).collect()
    }
}

/// Gives the copy. It goes into the folders that are there, whatever their letter case, and replaces no file.
fn copy_file(file: &Path, root: &Path, place: &Path) -> Result<PathBuf> {
    let mut copy = root.to_owned();
    for part in place.parent().into_iter().flatten() {
        let in_other_case = || {
            let mut names = copy.read_dir().ok()?.flatten().map(|entry| entry.file_name());
            names.find(|name| same_word(&name.to_string_lossy(), &part.to_string_lossy()))
        };
        let name = if copy.join(part).exists() { None } else { in_other_case() };
        copy.push(name.as_deref().unwrap_or(part));
    }
    copy.extend(place.file_name());
    anyhow::ensure!(!copy.exists(), "{} is there already", copy.display());
    let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    store::put_file(&copy, &bytes).with_context(|| format!("cannot write {}", copy.display()))?;
    Ok(copy)
}

fn real(path: &Path) -> Result<PathBuf> {
    path.real_path().with_context(|| format!("cannot read {}", path.display()))
}

/// Where most of the level's models are, from the root.
fn usual_folder(level: &Level, root: &Path) -> PathBuf {
    let mut counts = BTreeMap::<PathBuf, usize>::new();
    for model in palette::known(level) {
        let file = level.assets.locate(&model.path).ok();
        if let Some(folder) = file.as_ref().and_then(|file| file.parent()?.strip_prefix(root).ok()) {
            *counts.entry(folder.to_owned()).or_default() += 1;
        }
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map_or(USUAL_FOLDER.into(), |(folder, _)| folder)
}

fn written(relative: &Path) -> Result<String> {
    let parts = relative.iter().map(|part| part.to_str()).collect::<Option<Vec<_>>>();
    Ok(parts
        .with_context(|| format!("the name of {} is not Unicode, so a map cannot hold it", relative.display()))?
        .join("\\"))
}
