//! Bringing model files into a project, as types.

mod copy;
mod layout;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use editor_edit::palette;
use engine_base::path_spelling::plain_path;
use engine_base::progress::Stage;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::ObjectType;
use engine_map::syntax::reader::is_type_name;
use engine_map::syntax::scanner::is_name_letter;
use engine_map::{Declaration, Name};

use copy::Copier;

pub use copy::{Brought, Withheld};

pub const EXTENSIONS: [&str; 3] = ["x", "gltf", "glb"];
/// Deep enough for any art folder, and an end to links that loop.
const DEEPEST: usize = 12;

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

pub fn is_model(path: &Path) -> bool {
    path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Reads a model, and copies it with the files that it names under the root if it is not there. It overwrites no file.
pub fn bring(level: &Level, file: &Path) -> Result<Brought> {
    let brought = Copier::new(level)?.bring(file);
    level.assets.look_again();
    brought
}

/// Makes types of models. It serves for as long as the level gains no other types than those that it gave.
pub struct Importer {
    copier: Copier,
    taken_names: HashSet<Name>,
    /// The type that has each model, by its plain path.
    type_of_model: HashMap<String, Name>,
}

impl Importer {
    pub fn new(level: &Level) -> Result<Self> {
        let former_names = level.project.types.iter().flat_map(|listed| &listed.former_names);
        let taken_names = palette::known(level).map(|model| &model.name).chain(former_names).cloned().collect();
        let mut type_of_model = HashMap::new();
        for model in palette::known(level) {
            type_of_model.entry(plain_path(&model.path)).or_insert_with(|| model.name.clone());
        }
        Ok(Self { copier: Copier::new(level)?, taken_names, type_of_model })
    }

    /// A type for each model among some files and folders. A folder's name becomes the category.
    pub fn import(&mut self, level: &Level, paths: &[PathBuf]) -> Imported {
        let mut imported = Imported::default();
        for path in paths {
            let (mut files, mut faults, mut has_good_model) = (Vec::new(), Vec::new(), false);
            find_models(path, 0, &mut files, &mut faults);
            if files.is_empty() && faults.is_empty() {
                faults.push(format!("{} holds no .x, .gltf or .glb file", path.display()));
            }
            let stage = Stage::begin("Adding models", files.len());
            // After a cancellation, those that are in already still become types.
            for file in files.iter().take_while(|_| stage.advance(1).is_ok()) {
                let folder = file.parent().filter(|_| file != path).and_then(Path::file_name);
                let category = folder.map_or("Added".into(), |name| name.to_string_lossy().into_owned());
                match self.add(file, category, &mut imported) {
                    Ok(()) => has_good_model = true,
                    Err(error) => faults.push(format!("{error:#}")),
                }
            }
            if has_good_model { &mut imported.skipped } else { &mut imported.failures }.extend(faults);
        }
        level.assets.look_again();
        imported
    }

    fn add(&mut self, file: &Path, category: String, imported: &mut Imported) -> Result<()> {
        let brought = self.copier.bring(file)?;
        imported.withheld.extend(brought.withheld);
        if let Some(same) = self.type_of_model.get(&plain_path(&brought.path)) {
            imported.warnings.push(format!("{} is the type `{same}` already", brought.path));
            return Ok(());
        }
        let name = free_name(file, &mut self.taken_names);
        self.type_of_model.insert(plain_path(&brought.path), name.clone());
        let mut new = ObjectType::new(Declaration { kind: brought.kind, name, path: brought.path });
        new.category = Some(category);
        imported.types.push(new);
        imported.warnings.extend(brought.warnings);
        Ok(())
    }
}

fn find_models(path: &Path, depth: usize, found: &mut Vec<PathBuf>, faults: &mut Vec<String>) {
    if !path.is_dir() {
        if is_model(path) {
            found.push(path.to_owned());
        } else if depth == 0 {
            faults.push(format!("{} is not a .x, .gltf or .glb file", path.display()));
        }
        return;
    }
    if depth == DEEPEST {
        return faults.push(format!("{} is {DEEPEST} folders down, which is too deep to search", path.display()));
    }
    match path.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>()) {
        Ok(mut entries) => {
            entries.retain(|entry| !entry.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."));
            entries.sort();
            entries.iter().for_each(|entry| find_models(entry, depth + 1, found, faults));
        }
        Err(error) => faults.push(format!("cannot read {}: {error}", path.display())),
    }
}

fn free_name(file: &Path, taken: &mut HashSet<Name>) -> Name {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy().replace(|it| !is_name_letter(it), "_");
    let stem = if is_type_name(&stem) && !Name::new(&stem).names_a_terrain() { stem } else { format!("model_{stem}") };
    let mut names =
        std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}{number}"))).map(|it| Name::new(&it));
    names.find(|name| taken.insert(name.clone())).unwrap_or_else(|| Name::new(&stem))
}
