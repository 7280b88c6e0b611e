//! Where a model and the files that it names go under the root.
//!
//! A model's file is never rewritten, so each name in it must still lead to the right file from the new path. Layouts
//! are tried from the plainest on, and each is checked by following every name as the loader would.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use engine_assets::Reference;
use engine_assets::paths::{Resolver, SearchPath, is_absolute, places_for_model};
use engine_base::file_name::portable_file_name;
use engine_base::path_spelling::{folded_path, join_ignoring_case};
use engine_base::real_path::RealPath;

use super::kit_model::KitModel;
use super::paths::{file_name, is_art, with_portable_name};
use crate::files::have_same_bytes;

/// A file that a model names, and that exists.
pub(super) struct Dependency<'a> {
    spellings: &'a [String],
    /// Its path as the model reaches it, through any links.
    path: PathBuf,
    pub real: PathBuf,
    /// The spelling by which it was found.
    found_as: &'a str,
    is_named_absolutely: bool,
}

impl<'a> Dependency<'a> {
    pub fn of(reference: &'a Reference) -> Option<Self> {
        let found = reference.found.as_ref()?;
        let real = found.real_or_given();
        let found_as = &reference.spellings[reference.found_as];
        let is_named_absolutely = is_absolute(found_as) && Path::new(found_as).is_same_file(&real);
        Some(Self { spellings: &reference.spellings, path: without_dots(found), real, found_as, is_named_absolutely })
    }

    /// Whether it may be any file of the designer's, which a downloaded model could get into a shared project.
    pub fn needs_consent(&self, model_folder: &Path) -> bool {
        let is_suspect = !is_art(&self.real) || is_absolute(self.found_as);
        self.is_named_absolutely || (is_suspect && !self.real.starts_with(model_folder))
    }
}

/// The paths from the root of a model and of each of its dependencies.
pub(super) struct Layout {
    pub model: PathBuf,
    pub dependencies: Vec<PathBuf>,
}

/// A model outside the root, with all that it names.
pub(super) struct Source<'a> {
    pub model: &'a Path,
    pub dependencies: Vec<Dependency<'a>>,
    pub references: &'a [Reference],
    in_kit: &'a KitModel,
}

impl<'a> Source<'a> {
    pub fn of(in_kit: &'a KitModel) -> Self {
        let references = &in_kit.references;
        Self {
            model: &in_kit.file,
            dependencies: references.iter().filter_map(Dependency::of).collect(),
            references,
            in_kit,
        }
    }

    /// The layout in which everything goes beside the model, as far as it is not below it already.
    fn flat_layout(&self, folder: &Path) -> Layout {
        self.layout_from(self.model.parent().unwrap_or(self.model), folder, 1)
    }

    /// The layout in which the folders stay as they are around the model. An absolute path keeps its last `kept_parts`.
    fn nested_layout(&self, folder: &Path, kept_parts: usize) -> Layout {
        let holds_all = |top: &&Path| {
            self.dependencies
                .iter()
                .all(|dependency| dependency.is_named_absolutely || dependency.path.starts_with(top))
        };
        let top = self.model.ancestors().skip(1).find(holds_all).or(self.model.parent());
        self.layout_from(top.unwrap_or(self.model), folder, kept_parts)
    }

    /// Puts what is below `top` at the same path below `folder`, and the rest beside the model.
    fn layout_from(&self, top: &Path, folder: &Path, kept_parts: usize) -> Layout {
        let model = with_portable_name(&folder.join(self.model.strip_prefix(top).unwrap_or(self.model)));
        let new_path = |dependency: &Dependency<'_>| match dependency.path.strip_prefix(top) {
            Ok(relative) if !dependency.is_named_absolutely => folder.join(relative),
            _ => model.with_file_name(last_parts(&dependency.path, kept_parts)),
        };
        Layout { dependencies: self.dependencies.iter().map(new_path).collect(), model }
    }

    /// Each path in a layout, with the file that goes there.
    fn files<'s>(&'s self, layout: &'s Layout) -> impl Iterator<Item = (&'s Path, &'s Path)> {
        let dependencies = layout.dependencies.iter().zip(&self.dependencies);
        dependencies.map(|(path, dependency)| (&**path, &*dependency.real)).chain([(&*layout.model, self.model)])
    }

    /// Whether it would find a file only by a guess at its extension or its folder. Among other models, the next file
    /// of that name that any of them brings could be a likelier guess.
    fn relies_on_guesses(&self, layout: &Layout) -> bool {
        self.dependencies.iter().zip(&layout.dependencies).any(|(dependency, path)| {
            let named = &dependency.spellings[0];
            let extension = |name: &str| name.rsplit('.').next().map(str::to_lowercase);
            extension(named) != extension(dependency.found_as)
                || (named != dependency.found_as && path.parent() != layout.model.parent())
        })
    }

    /// The names that lead to no file where the model is now.
    fn missing_references(&self) -> impl Iterator<Item = &Reference> {
        self.references.iter().filter(|reference| reference.found.is_none())
    }
}

/// The files under a root, in any letter case.
pub(super) struct Destination {
    pub root: PathBuf,
    /// The folder that holds most of the project's models, from the root.
    models_folder: PathBuf,
    resolver: Resolver,
    /// The files copied so far. The resolver lists each folder only once, so it lacks these in another letter case.
    copies: HashMap<String, PathBuf>,
    /// The new folder of each kit of this import, for those of its models that cannot go among the others.
    kit_folders: HashMap<PathBuf, PathBuf>,
}

impl Destination {
    pub fn new(root: PathBuf, models_folder: PathBuf) -> Self {
        Self { root, models_folder, resolver: Resolver::default(), copies: HashMap::new(), kit_folders: HashMap::new() }
    }

    pub fn forget_kit_folders(&mut self) {
        self.kit_folders.clear();
    }

    /// The file that is at a path from the root.
    pub fn file_at(&self, path: &Path) -> Option<PathBuf> {
        match self.copies.get(&key(path)) {
            Some(copy) => Some(copy.clone()),
            None => self.resolver.find(&self.root, &path.to_string_lossy()).ok(),
        }
    }

    pub fn record_copy(&mut self, path: &Path, copy: PathBuf) {
        self.copies.insert(key(path), copy);
    }

    /// Puts a model among the other models if possible, or else with the rest of its kit, or else in a folder of its
    /// own. `None` if its names cannot be kept apart.
    pub fn choose_layout(&mut self, source: &Source<'_>) -> Option<Layout> {
        if !source.in_kit.wants_own_folder {
            let shared = source.flat_layout(&self.models_folder);
            if self.lacks_nothing(source, &shared)
                && !source.relies_on_guesses(&shared)
                && self.can_share(&self.models_folder, source, &shared)
            {
                return Some(shared);
            }
            if let Some(with_kit) = self.with_its_kit(source) {
                return Some(with_kit);
            }
        }
        let flat = self.in_own_folder(source, |folder| source.flat_layout(folder));
        if self.keeps_references(source, &flat) {
            return Some(flat);
        }
        let most_parts = source.dependencies.iter().map(|dependency| dependency.path.iter().count()).max().unwrap_or(1);
        (1..=most_parts)
            .map(|kept_parts| self.in_own_folder(source, |folder| source.nested_layout(folder, kept_parts)))
            .find(|nested| self.keeps_references(source, nested))
    }

    /// Puts a model in a new folder for its kit, or else in one inside that for the kit's folder that it was in.
    fn with_its_kit(&mut self, source: &Source<'_>) -> Option<Layout> {
        let kit = source.in_kit.kit_name.as_ref()?;
        let mut folder = self.models_folder.clone();
        for from in [Path::new(kit), source.model.parent()?] {
            let is_free = |folder: &PathBuf| !join_ignoring_case(&self.root, folder).exists();
            let first_free = || numbered_folders(&folder, &file_name(from)).find(is_free).unwrap_or_default();
            folder = self.kit_folders.entry(from.to_owned()).or_insert_with(first_free).clone();
            let layout = source.flat_layout(&folder);
            if self.can_share(&folder, source, &layout) {
                return Some(layout);
            }
        }
        None
    }

    fn can_share(&self, folder: &Path, source: &Source<'_>, layout: &Layout) -> bool {
        self.has_room(source, layout)
            && !self.shadows_a_file(folder, source, layout)
            && self.keeps_references(source, layout)
    }

    fn lacks_nothing(&self, source: &Source<'_>, layout: &Layout) -> bool {
        // A file that a model lacks may be one of the project's. If it is not, then among other models this one would
        // take the next file of that name that any of them brings.
        let is_in_project =
            |missing: &Reference| self.resolve(&layout.model, &missing.spellings, &HashMap::new()).is_some();
        source.missing_references().all(is_in_project)
    }

    /// Lays a model out in the first folder that is named after it and is free for it.
    fn in_own_folder(&self, source: &Source<'_>, lay_out: impl Fn(&Path) -> Layout) -> Layout {
        let mut layouts =
            numbered_folders(&self.models_folder, &source.in_kit.name).map(|folder| (lay_out(&folder), folder));
        let is_free = |(layout, folder): &(Layout, PathBuf)| {
            // A folder that is there is another model's, unless this one was imported into it before.
            let is_own = !self.root.join(folder).exists() || self.file_at(&layout.model).is_some();
            is_own && self.has_room(source, layout)
        };
        layouts.find(is_free).expect("the numbers never run out").0
    }

    /// Whether each path of a layout is free, or has the right file already.
    fn has_room(&self, source: &Source<'_>, layout: &Layout) -> bool {
        source.files(layout).all(|(path, file)| match self.file_at(path) {
            Some(present) => have_same_bytes(&present, file),
            None => !self.root.join(path).exists(),
        })
    }

    /// Whether a model that is in a folder already could take a new file for one that it finds further away.
    fn shadows_a_file(&self, folder: &Path, source: &Source<'_>, layout: &Layout) -> bool {
        let dependencies = layout.dependencies.iter().zip(&source.dependencies);
        dependencies.filter(|(path, _)| self.file_at(path).is_none()).any(|(path, dependency)| {
            let name = path.strip_prefix(folder).unwrap_or(path);
            let shorter = (1..name.iter().count()).map(|parts| folder.join(last_parts(name, parts)));
            let mut shadowed = shorter.chain([name.to_owned()]).filter_map(|other| self.file_at(&other));
            shadowed.any(|other| !have_same_bytes(&other, &dependency.real))
        })
    }

    /// Whether every name leads to the file that it led to, and none that led nowhere leads to another of the model's.
    fn keeps_references(&self, source: &Source<'_>, layout: &Layout) -> bool {
        let planned: HashMap<_, _> = source.files(layout).map(|(path, file)| (key(path), file)).collect();
        let resolve = |spellings: &[String]| self.resolve(&layout.model, spellings, &planned);
        let finds_own_file = |dependency: &Dependency<'_>| {
            resolve(dependency.spellings).is_some_and(|found| have_same_bytes(&found, &dependency.real))
        };
        let finds_planned_file = |missing: &Reference| {
            resolve(&missing.spellings).is_some_and(|found| planned.values().any(|file| *file == found))
        };
        source.dependencies.iter().all(finds_own_file) && !source.missing_references().any(finds_planned_file)
    }

    /// The file under the root that a model at a path would find for a name, once the `planned` files are in.
    /// `None` also if it would find one outside the root first, since that one may go, or differ on another computer.
    pub fn resolve(&self, model: &Path, spellings: &[String], planned: &HashMap<String, &Path>) -> Option<PathBuf> {
        let model = self.root.join(model);
        for place in spellings.iter().flat_map(|name| places_for_model(&model, &self.root, name)) {
            let candidate = match place {
                SearchPath::Below(folder, parts) => without_dots(&folder.join(parts.iter().collect::<PathBuf>())),
                SearchPath::Absolute(path) => path.to_owned(),
            };
            let found = match candidate.strip_prefix(&self.root) {
                Ok(path) => planned.get(&key(path)).map(|file| file.to_path_buf()).or_else(|| self.file_at(path)),
                Err(_) if candidate.is_file() => return None,
                Err(_) => None,
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }
}

/// The folders `name`, `name-2`, `name-3` and so on, without end.
pub(super) fn numbered_folders(parent: &Path, name: &str) -> impl Iterator<Item = PathBuf> {
    // A map holds the path in quotes, and these could end it.
    let name = portable_file_name(name.replace(['\'', ';'], "_").trim_start_matches(['.', ' ']));
    (1_u64..).map(move |number| parent.join(if number == 1 { name.clone() } else { format!("{name}-{number}") }))
}

/// A form of a path that is the same for all its spellings.
fn key(path: &Path) -> String {
    folded_path(&path.to_string_lossy())
}

fn last_parts(path: &Path, count: usize) -> PathBuf {
    let names: Vec<_> = path.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    names[names.len().saturating_sub(count)..].iter().collect()
}

/// Resolves each `..` by its spelling alone, since the folders need not exist yet.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}
