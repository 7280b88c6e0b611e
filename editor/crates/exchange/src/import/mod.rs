//! Imports model files into a project, as types.
//!
//! A model outside the root is copied under it with every file that it names (`copy`), to paths at which those names
//! still lead to the same files (`layout`). No file is ever overwritten or rewritten. Files that may be private are
//! [`Withheld`] until the designer agrees. The [`Importer`] then gives each model a type, for the caller to add.

mod copy;
mod error;
mod layout;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use editor_edit::palette;
use engine_base::path_spelling::folded_path;
use engine_base::progress::Stage;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::ObjectType;
use engine_map::syntax::reader::is_type_name;
use engine_map::syntax::scanner::is_name_letter;
use engine_map::{Declaration, Name};

use copy::ModelCopier;
use error::ImportWarning;

pub use copy::{ImportedModel, Withheld};
pub use error::ImportError;

/// How many folders down a search goes. It is enough for any art folder, and puts an end to links that loop.
const MOST_DEPTH: usize = 12;

/// The outcome of importing some files and folders.
#[derive(Default)]
pub struct Imported {
    pub types: Vec<ObjectType>,
    pub warnings: Vec<String>,
    pub withheld: Vec<Withheld>,
    /// Why each file or folder that was asked for gave no model at all.
    pub failures: Vec<String>,
    /// Why each file in a folder was passed over, where others in it were good.
    pub skipped: Vec<String>,
}

/// Whether a file has the extension of a model.
pub fn is_model(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| engine_assets::formats::extensions().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Reads a model, and copies it with the files that it names under the root if it is not there. It overwrites no file.
pub fn bring(level: &Level, file: &Path) -> anyhow::Result<ImportedModel> {
    let brought = ModelCopier::new(level)?.copy_into_project(file);
    level.assets.look_again();
    Ok(brought?)
}

/// Makes types of models. It serves for as long as the level gains no other types than those that it gave.
pub struct Importer {
    copier: ModelCopier,
    taken_names: HashSet<Name>,
    /// The type that has each model, by its plain path.
    type_of_model: HashMap<String, Name>,
}

impl Importer {
    pub fn new(level: &Level) -> anyhow::Result<Self> {
        let former_names = level.project.types.iter().flat_map(|listed| &listed.former_names);
        let taken_names = palette::known(level).map(|model| &model.name).chain(former_names).cloned().collect();
        let mut type_of_model = HashMap::new();
        for model in palette::known(level) {
            type_of_model.entry(folded_path(&model.path)).or_insert_with(|| model.name.clone());
        }
        Ok(Self { copier: ModelCopier::new(level)?, taken_names, type_of_model })
    }

    /// Makes a type for each model among some files and folders. A folder's name becomes the category.
    pub fn import(&mut self, level: &Level, paths: &[PathBuf]) -> Imported {
        let mut imported = Imported::default();
        for path in paths {
            self.import_path(path, &mut imported);
        }
        level.assets.look_again();
        imported
    }

    fn import_path(&mut self, path: &Path, imported: &mut Imported) {
        let mut files = Vec::new();
        let mut errors = Vec::new();
        find_models(path, 0, &mut files, &mut errors);
        if files.is_empty() && errors.is_empty() {
            errors.push(ImportError::NoModels { folder: path.to_owned() });
        }
        let stage = Stage::begin("Adding models", files.len());
        let mut has_good_model = false;
        for file in &files {
            // After a cancellation, the models that are in already still become types.
            if stage.advance(1).is_err() {
                break;
            }
            let category = match file.parent().and_then(Path::file_name) {
                Some(folder) if file != path => folder.to_string_lossy().into_owned(),
                _ => "Added".to_owned(),
            };
            match self.import_model(file, category, imported) {
                Ok(()) => has_good_model = true,
                Err(error) => errors.push(error),
            }
        }
        let list = if has_good_model { &mut imported.skipped } else { &mut imported.failures };
        list.extend(errors.iter().map(ImportError::to_string));
    }

    fn import_model(&mut self, file: &Path, category: String, imported: &mut Imported) -> Result<(), ImportError> {
        let ImportedModel { path, kind, warnings, withheld, .. } = self.copier.copy_into_project(file)?;
        imported.withheld.extend(withheld);
        if let Some(name) = self.type_of_model.get(&folded_path(&path)) {
            imported.warnings.push(ImportWarning::AlreadyAType { path, name: name.clone() }.to_string());
            return Ok(());
        }
        let name = self.take_free_name(file);
        self.type_of_model.insert(folded_path(&path), name.clone());
        let mut new_type = ObjectType::new(Declaration { kind, name, path });
        new_type.category = Some(category);
        imported.types.push(new_type);
        imported.warnings.extend(warnings);
        Ok(())
    }

    /// A type name that is made from a file's name, and that no other type has or had.
    fn take_free_name(&mut self, file: &Path) -> Name {
        let mut stem =
            file.file_stem().unwrap_or_default().to_string_lossy().replace(|letter| !is_name_letter(letter), "_");
        if !is_type_name(&stem) || Name::new(&stem).names_a_terrain() {
            stem = format!("model_{stem}");
        }
        let mut name = Name::new(&stem);
        let mut number = 1;
        while !self.taken_names.insert(name.clone()) {
            number += 1;
            name = Name::new(&format!("{stem}{number}"));
        }
        name
    }
}

/// Adds the models at or under a path, in the order of their names. Hidden files and folders are passed over.
fn find_models(path: &Path, depth: usize, models: &mut Vec<PathBuf>, errors: &mut Vec<ImportError>) {
    if !path.is_dir() {
        if is_model(path) {
            models.push(path.to_owned());
        } else if depth == 0 {
            errors.push(ImportError::NotAModel { file: path.to_owned() });
        }
        return;
    }
    if depth == MOST_DEPTH {
        errors.push(ImportError::TooDeep { folder: path.to_owned(), depth });
        return;
    }
    match path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>()) {
        Ok(mut entries) => {
            entries.retain(|entry| !entry.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."));
            entries.sort();
            for entry in entries {
                find_models(&entry, depth + 1, models, errors);
            }
        }
        Err(cause) => errors.push(ImportError::Read { file: path.to_owned(), cause }),
    }
}
