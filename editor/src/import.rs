//! Bringing model files into a project, as types.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use engine_core::assets::Assets;
use engine_core::map::{Declaration, MeshKind, Name};
use engine_core::meter::Stage;
use engine_core::project::ObjectType;
use engine_core::real_path::RealPath;
use engine_core::syntax::name::same_path;
use engine_core::syntax::reader::is_type_name;
use engine_core::syntax::scanner::is_name_letter;
use engine_core::{Level, store};

use crate::palette;

pub const EXTENSIONS: [&str; 3] = ["x", "gltf", "glb"];
const USUAL_FOLDER: &str = "Models";
/// Deep enough for any art folder, and an end to links that loop.
const DEEPEST: usize = 12;

#[derive(Default)]
pub struct Imported {
    pub types: Vec<ObjectType>,
    pub warnings: Vec<String>,
    /// Why each file that gave no type did not.
    pub failures: Vec<String>,
}

/// A model that is under the root.
pub struct Brought {
    /// As a map writes it.
    pub path: String,
    pub kind: MeshKind,
    pub is_copy: bool,
    pub warnings: Vec<String>,
}

pub fn is_model(path: &Path) -> bool {
    path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// A type for each model among some files and folders. A folder's name becomes the category.
pub fn types(level: &Level, paths: &[PathBuf]) -> Imported {
    let known: Vec<_> = palette::known(level).collect();
    let mut names: HashSet<Name> = known.iter().map(|model| model.name.clone()).collect();
    names.extend(level.project.types.iter().flat_map(|listed| listed.former_names.iter().cloned()));
    let mut imported = Imported::default();
    for path in paths {
        let mut files = Vec::new();
        match find_models(path, 0, &mut files) {
            Ok(()) if files.is_empty() => {
                imported.failures.push(format!("{} holds no .x, .gltf or .glb file", path.display()))
            }
            Ok(()) => {}
            Err(error) => imported.failures.push(format!("{error:#}")),
        }
        let stage = Stage::begin("Adding models", files.len());
        for file in files {
            // Those that are in already still become types.
            if stage.advance(1).is_err() {
                return imported;
            }
            let Ok(brought) = bring(level, &file).inspect_err(|it| imported.failures.push(format!("{it:#}"))) else {
                continue;
            };
            let mut others = known.iter().copied().chain(imported.types.iter().map(|it| &it.declaration));
            if let Some(same) = others.find(|model| same_path(&model.path, &brought.path)) {
                imported.warnings.push(format!("{} is the type `{}` already", brought.path, same.name));
                continue;
            }
            let name = free_name(&file, &mut names);
            let mut new = ObjectType::new(Declaration { kind: brought.kind, name, path: brought.path });
            let folder = file.parent().filter(|_| path.is_dir()).and_then(Path::file_name);
            new.category = Some(folder.map_or("Added".into(), |name| name.to_string_lossy().into_owned()));
            imported.types.push(new);
            imported.warnings.extend(brought.warnings);
        }
    }
    imported
}

/// Reads a model and copies it with its textures and buffers under the root if it is not there. It overwrites no file.
pub fn bring(level: &Level, file: &Path) -> Result<Brought> {
    let real = |path: &Path| path.real_path().with_context(|| format!("cannot read {}", path.display()));
    let (root, file) = (real(level.assets.root())?, real(file)?);
    let (folder, name) = (file.parent().unwrap_or(&file), Path::new(file.file_name().unwrap_or_default()));
    let (source, relative) = match file.strip_prefix(&root) {
        Ok(relative) => (Assets::new(root.clone()), relative),
        Err(_) => (Assets::new(folder.to_owned()), name),
    };
    let model = source.model(&written(relative)?)?;
    let (mut path, mut warnings, is_copy) = (relative.to_owned(), model.warnings.clone(), !file.starts_with(&root));
    if is_copy {
        // A texture from outside the model's folder goes beside it, where it is looked for by its last name.
        let place = |file: &Path| {
            file.strip_prefix(folder).unwrap_or(Path::new(file.file_name().unwrap_or_default())).to_owned()
        };
        let read = |file: PathBuf| {
            Ok((place(&file), fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?))
        };
        let files = source.files_of_model(&written(name)?)?.into_iter().map(read).collect::<Result<_>>()?;
        path = copy_in(&root, &usual_folder(level, &root), name, &files)?.join(name);
        level.assets.look_again();
        if !warnings.is_empty() {
            // The textures that it lacked may be in the project.
            let left = Assets::new(root.clone()).model(&written(&path)?)?.warnings.clone();
            warnings = if left.len() < warnings.len() { left } else { warnings };
        }
    }
    let moves = model.rig.clips.iter().any(|clip| clip.seconds() > 0.0);
    Ok(Brought {
        path: written(&path)?,
        kind: if moves || (model.rig.skinned && !model.rig.clips.is_empty()) {
            MeshKind::Animated
        } else {
            MeshKind::Static
        },
        is_copy,
        warnings: warnings.iter().map(|warning| format!("a texture of {}: {warning}", name.display())).collect(),
    })
}

/// Gives the folder, from the root: the usual one, or one of the model's own where a name is taken there.
fn copy_in(root: &Path, usual: &Path, name: &Path, files: &BTreeMap<PathBuf, Vec<u8>>) -> Result<PathBuf> {
    let stem = name.file_stem().unwrap_or_default().display();
    let own = (1..).map(|number| usual.join(if number == 1 { stem.to_string() } else { format!("{stem}-{number}") }));
    let present = Assets::new(root.to_owned());
    let has_room = |folder: &PathBuf| {
        files.iter().all(|(place, bytes)| match present.locate(&folder.join(place).to_string_lossy()) {
            Ok(taken) => fs::read(taken).is_ok_and(|there| there == *bytes),
            Err(_) => !root.join(folder).join(place).exists(),
        })
    };
    let folder = std::iter::once(usual.to_owned()).chain(own).find(has_room).unwrap_or_default();
    for (place, bytes) in
        files.iter().filter(|(place, _)| present.locate(&folder.join(place).to_string_lossy()).is_err())
    {
        let copy = root.join(&folder).join(place);
        store::put_file(&copy, bytes).with_context(|| format!("cannot write {}", copy.display()))?;
    }
    Ok(folder)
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

fn find_models(path: &Path, depth: usize, found: &mut Vec<PathBuf>) -> Result<()> {
    if !path.is_dir() {
        ensure!(depth > 0 || is_model(path), "{} is not a .x, .gltf or .glb file", path.display());
        found.extend(Some(path.to_owned()).filter(|path| is_model(path)));
        return Ok(());
    }
    let entries = path.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>());
    let mut entries = entries.with_context(|| format!("cannot read {}", path.display()))?;
    entries
        .retain(|entry| depth < DEEPEST && !entry.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."));
    entries.sort();
    entries.iter().try_for_each(|entry| find_models(entry, depth + 1, found))
}

fn free_name(file: &Path, taken: &mut HashSet<Name>) -> Name {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy().replace(|it| !is_name_letter(it), "_");
    let stem = if is_type_name(&stem) && !Name::new(&stem).names_a_terrain() { stem } else { format!("model_{stem}") };
    let mut names =
        std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}{number}"))).map(|it| Name::new(&it));
    names.find(|name| taken.insert(name.clone())).unwrap_or_else(|| Name::new(&stem))
}
