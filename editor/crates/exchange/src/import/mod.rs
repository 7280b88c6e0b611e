//! Imports model files into a project, as types.
//!
//! It takes three steps, so that a designer can look before anything changes. A [`Kit`] is what some files, folders and
//! zips hold. [`Importer::propose`] says which type each model would become, or which it updates. [`Importer::import`]
//! then copies the files, and gives one edit for the caller to make.
//!
//! A model outside the root is copied under it with every file that it names (`copy`), to paths at which those names
//! still lead to the same files (`layout`). No file is ever overwritten or rewritten, so an update is a new copy, and
//! can be undone. Files that may be private are [`Withheld`] until the designer agrees.

mod archive;
mod companions;
mod copy;
mod error;
pub mod ground_textures;
mod image_check;
mod kit;
mod kit_model;
mod known_types;
mod layout;
mod naming;
mod panorama;
mod paths;
mod proposal;
mod search;
pub mod textures;

use std::collections::HashSet;
use std::path::Path;

use editor_edit::commands::TypeEdit;
use editor_edit::wording::counted;
use engine_base::path_spelling::{last_part, same_path};
use engine_base::progress::Stage;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::MeshKind;
use engine_map::project::ObjectType;

use copy::ModelCopier;
use error::ImportWarning;
use known_types::KnownTypes;

pub use copy::{ImportedModel, Withheld};
pub use error::ImportError;
pub use kit::Kit;
pub use kit_model::KitModel;
pub use panorama::bring_panorama;
pub use paths::{is_art, is_importable, is_model};
pub use proposal::{Choices, Proposal, Standing};

/// More warnings than this of models that are types already become one.
const MOST_NAMED_AS_KNOWN: usize = 3;

/// The outcome of importing a kit.
#[derive(Default)]
pub struct Imported {
    pub added: Vec<ObjectType>,
    /// The types that have a new model or new settings.
    pub updated: Vec<ObjectType>,
    pub warnings: Vec<String>,
    pub withheld: Vec<Withheld>,
    /// Why some of the models could not be copied.
    pub failures: Vec<String>,
}

impl Imported {
    /// The one edit that adds and updates the types.
    pub fn edit(&self) -> TypeEdit {
        if self.updated.is_empty() {
            return TypeEdit::Add(self.added.clone());
        }
        let label = match self.added.len() {
            0 => format!("Update {}", counted(self.updated.len(), "type")),
            added => format!("Add {}, and update {}", counted(added, "type"), self.updated.len()),
        };
        TypeEdit::Update { label, types: [&self.updated[..], &self.added].concat() }
    }
}

/// Reads a model, and copies it with the files that it names under the root if it is not there. It overwrites no file.
pub fn bring(level: &Level, file: &Path) -> anyhow::Result<ImportedModel> {
    let kit = Kit::survey(level.assets.root(), &[file.to_owned()])?;
    let [model] = &kit.models[..] else {
        anyhow::ensure!(kit.models.is_empty(), "{} holds several models", file.display());
        anyhow::bail!("{}", kit.failures.join("; "));
    };
    let brought = ModelCopier::new(level)?.copy_into_project(model);
    level.assets.look_again();
    Ok(brought?)
}

/// Gives a type some files of clips, each in place of any that it has of the same name.
fn add_clip_files(listed: &mut ObjectType, paths: &[String]) {
    let own = &mut listed.model_settings.clip_files;
    for path in paths {
        match own.iter_mut().find(|old| same_path(last_part(old), last_part(path))) {
            Some(old) => old.clone_from(path),
            None => own.push(path.clone()),
        }
        listed.declaration.kind = MeshKind::Animated;
    }
}

/// Makes types of models. It serves for as long as the level's types change only by the edits that it gave.
pub struct Importer {
    copier: ModelCopier,
    known: KnownTypes,
}

impl Importer {
    pub fn new(level: &Level) -> anyhow::Result<Self> {
        Ok(Self { copier: ModelCopier::new(level)?, known: KnownTypes::of(level) })
    }

    /// The types that a kit would give, in the order of its models.
    pub fn propose(&self, level: &Level, kit: &Kit, choices: &Choices) -> Vec<Proposal> {
        proposal::all(level, &self.known, kit, choices)
    }

    /// Copies the files of some proposals. If that is cancelled, it leaves nothing behind, and the importer is spent.
    pub fn import(&mut self, level: &Level, kit: &Kit, proposals: &[Proposal]) -> Result<Imported, ImportError> {
        let mut imported = Imported::default();
        let mut unchanged = Vec::new();
        let stage = Stage::begin("Copying models", proposals.len());
        self.copier.begin();
        for of_model in proposals.chunk_by(|left, right| left.model == right.model) {
            if let Err(cancelled) = stage.advance(of_model.len()) {
                self.copier.take_back()?;
                return Err(cancelled.into());
            }
            if let Err(error) =
                self.import_model(level, &kit.models[of_model[0].model], of_model, &mut imported, &mut unchanged)
            {
                imported.failures.push(kit.in_users_terms(error.to_string()));
            }
        }
        if unchanged.len() > MOST_NAMED_AS_KNOWN {
            unchanged = vec![ImportWarning::AlreadyTypes { count: unchanged.len() }];
        }
        let warnings =
            std::mem::take(&mut imported.warnings).into_iter().chain(unchanged.iter().map(ToString::to_string));
        imported.warnings = warnings.map(|warning| kit.in_users_terms(warning)).collect();
        level.assets.look_again();
        Ok(imported)
    }

    fn import_model(
        &mut self,
        level: &Level,
        model: &KitModel,
        proposals: &[Proposal],
        imported: &mut Imported,
        unchanged: &mut Vec<ImportWarning>,
    ) -> Result<(), ImportError> {
        // A pack that has gained a piece need not be copied again.
        let same = proposals.iter().find(|proposal| proposal.standing == Standing::Unchanged);
        let mut warnings = Vec::new();
        let path = match same {
            Some(same) => same.object_type.declaration.path.clone(),
            None => {
                let copy = self.copier.copy_into_project(model)?;
                imported.withheld.extend(copy.withheld);
                warnings = copy.warnings;
                copy.path
            }
        };
        let mut textures = Vec::new();
        for (name, image) in &model.stray_textures {
            textures.push((name.clone(), self.copier.copy_image(image)?));
        }
        let mut clip_files = Vec::new();
        for clips in &model.clip_files {
            clip_files.push(self.copier.copy_into_project(clips)?.path);
        }
        let before = imported.added.len() + imported.updated.len();
        for proposal in proposals {
            let mut new = proposal.object_type.clone();
            new.model_settings.textures.extend(textures.clone());
            add_clip_files(&mut new, &clip_files);
            if proposal.standing != Standing::Unchanged {
                new.declaration.path.clone_from(&path);
                new.model_settings.source = (!model.is_in_project).then(|| model.source.clone());
            }
            let holder = match proposal.standing {
                Standing::New => self.known.holder_of(&path, new.model_settings.fit.node.as_deref()),
                _ if editor_edit::palette::editable(level, &new.declaration.name).as_ref() == Some(&new) => {
                    Some(&new.declaration.name)
                }
                Standing::Changed | Standing::Unchanged => None,
            };
            if let Some(name) = holder {
                unchanged.push(ImportWarning::AlreadyAType { path: path.clone(), name: name.clone() });
                continue;
            }
            if proposal.standing == Standing::New {
                new.declaration.name = self.known.free_name(new.declaration.name.as_str(), &HashSet::new());
            }
            self.known.add(&new);
            if proposal.standing == Standing::New { &mut imported.added } else { &mut imported.updated }.push(new);
        }
        if imported.added.len() + imported.updated.len() > before {
            imported.warnings.extend(warnings);
        }
        Ok(())
    }
}
