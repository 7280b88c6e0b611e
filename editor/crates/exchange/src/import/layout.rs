//! Where a model and the files that it names go under the root.
//!
//! A model's file is never rewritten, so each name in it must still lead to the right file from the new place. Layouts
//! are tried from the plainest on, and each is checked by following every name as the loader would.

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use engine_assets::Reference;
use engine_assets::paths::{Place, Resolver, is_absolute, places_for_model};
use engine_base::path_spelling::plain_path;
use engine_base::real_path::RealPath;

/// What a model may bring along unasked from outside its own folder.
const ART_EXTENSIONS: &[&str] = &[
    "avif", "basis", "bin", "bmp", "dds", "exr", "fx", "gif", "hdr", "jpeg", "jpg", "ktx", "ktx2", "png", "psd", "tga",
    "tif", "tiff", "webp",
];

/// A file that a model names, and that exists.
pub(super) struct Dependency<'a> {
    spellings: &'a [String],
    /// As the model reaches it, through any links.
    path: PathBuf,
    pub real: PathBuf,
    is_named_absolutely: bool,
}

impl<'a> Dependency<'a> {
    pub fn of(reference: &'a Reference) -> Option<Self> {
        let found = reference.found.as_ref()?;
        let real = found.real_or_given();
        let is_named_absolutely =
            reference.spellings.iter().any(|name| is_absolute(name) && Path::new(name).is_same_file(&real));
        Some(Self { spellings: &reference.spellings, path: without_dots(found), real, is_named_absolutely })
    }

    /// Whether it may be any file of the designer's, which a downloaded model could get into a shared project.
    pub fn needs_consent(&self, model_folder: &Path) -> bool {
        let is_art =
            self.real.extension().is_some_and(|own| ART_EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)));
        let is_suspect = !is_art || self.spellings.iter().any(|name| is_absolute(name));
        self.is_named_absolutely || (is_suspect && !self.real.starts_with(model_folder))
    }
}

/// The places of a model and of each of its dependencies, from the root.
pub(super) struct Layout {
    pub model: PathBuf,
    pub dependencies: Vec<PathBuf>,
}

/// A model outside the root, with all that it names.
pub(super) struct Source<'a> {
    pub model: &'a Path,
    pub dependencies: Vec<Dependency<'a>>,
    pub references: &'a [Reference],
}

impl Source<'_> {
    /// Everything goes beside the model, as far as it is not below it already.
    fn flat(&self, folder: &Path) -> Layout {
        self.below(self.model.parent().unwrap_or(self.model), folder, 1)
    }

    /// The folders stay as they are around the model. An absolute path keeps its last `parts`.
    fn nested(&self, folder: &Path, parts: usize) -> Layout {
        let holds_all =
            |top: &&Path| self.dependencies.iter().all(|it| it.is_named_absolutely || it.path.starts_with(top));
        let top = self.model.ancestors().skip(1).find(holds_all).or(self.model.parent());
        self.below(top.unwrap_or(self.model), folder, parts)
    }

    /// Puts what is below `top` at the same place below `folder`, and the rest beside the model.
    fn below(&self, top: &Path, folder: &Path, parts: usize) -> Layout {
        let model = folder.join(self.model.strip_prefix(top).unwrap_or(self.model));
        let place = |dependency: &Dependency<'_>| match dependency.path.strip_prefix(top) {
            Ok(relative) if !dependency.is_named_absolutely => folder.join(relative),
            _ => model.with_file_name(last_parts(&dependency.path, parts)),
        };
        Layout { dependencies: self.dependencies.iter().map(place).collect(), model }
    }

    /// Each place in a layout, with the file that goes there.
    fn files<'s>(&'s self, layout: &'s Layout) -> impl Iterator<Item = (&'s Path, &'s Path)> {
        let dependencies = layout.dependencies.iter().zip(&self.dependencies);
        dependencies.map(|(place, it)| (&**place, &*it.real)).chain([(&*layout.model, self.model)])
    }
}

/// The files under a root, in any letter case.
pub(super) struct Destination {
    pub root: PathBuf,
    /// The folder that holds most of the project's models, from the root.
    usual: PathBuf,
    resolver: Resolver,
    /// The resolver lists each folder only once, so it does not know these in another letter case.
    copies: HashMap<String, PathBuf>,
}

impl Destination {
    pub fn new(root: PathBuf, usual: PathBuf) -> Self {
        Self { root, usual, resolver: Resolver::default(), copies: HashMap::new() }
    }

    /// The file that is at a place.
    pub fn file_at(&self, place: &Path) -> Option<PathBuf> {
        let listed = || self.resolver.find(&self.root, &place.to_string_lossy()).ok();
        self.copies.get(&key(place)).cloned().or_else(listed)
    }

    pub fn note_copy(&mut self, place: &Path, file: PathBuf) {
        self.copies.insert(key(place), file);
    }

    /// In the usual folder if possible, else in a folder of the model's own. `None` if its names cannot be kept apart.
    pub fn choose_layout(&self, source: &Source<'_>) -> Option<Layout> {
        let stem = source.model.file_stem().unwrap_or_default().display();
        let own_folder =
            |number| self.usual.join(if number == 1 { stem.to_string() } else { format!("{stem}-{number}") });
        let in_own_folder = |lay_out: &dyn Fn(&Path) -> Layout| {
            // A folder that is there is another model's, unless this one was brought into it before.
            let is_own = |folder: &Path, layout: &Layout| {
                !self.root.join(folder).exists() || self.file_at(&layout.model).is_some()
            };
            (1..)
                .map(own_folder)
                .find_map(|folder| Some(lay_out(&folder)).filter(|it| is_own(&folder, it) && self.has_room(source, it)))
        };
        // A file that a model lacks may be one of the project's. If it is not, then among other models this one would
        // take the next file of that name that any of them brings.
        let is_whole = |layout: &Layout| {
            let mut lacking = source.references.iter().filter(|reference| reference.found.is_none());
            lacking.all(|reference| self.follow(&layout.model, &reference.spellings, &HashMap::new()).is_some())
        };
        let shared = Some(source.flat(&self.usual))
            .filter(|it| is_whole(it) && self.has_room(source, it) && !self.hides_a_file(source, it));
        let longest = source.dependencies.iter().map(|it| it.path.iter().count()).max().unwrap_or(1);
        (shared.into_iter())
            .chain(std::iter::once_with(|| in_own_folder(&|folder| source.flat(folder))).flatten())
            .chain((1..=longest).filter_map(|parts| in_own_folder(&|folder| source.nested(folder, parts))))
            .find(|layout| self.keeps_meaning(source, layout))
    }

    fn has_room(&self, source: &Source<'_>, layout: &Layout) -> bool {
        source.files(layout).all(|(place, file)| match self.file_at(place) {
            Some(present) => have_same_bytes(&present, file),
            None => !self.root.join(place).exists(),
        })
    }

    /// Whether a model that is in the usual folder already could take a new file for one that it finds further away.
    fn hides_a_file(&self, source: &Source<'_>, layout: &Layout) -> bool {
        let mut new = layout.dependencies.iter().zip(&source.dependencies).filter(|it| self.file_at(it.0).is_none());
        new.any(|(place, dependency)| {
            let name = place.strip_prefix(&self.usual).unwrap_or(place);
            let shorter = (1..name.iter().count()).map(|parts| self.usual.join(last_parts(name, parts)));
            let mut others = shorter.chain([name.to_owned()]).filter_map(|other| self.file_at(&other));
            others.any(|other| !have_same_bytes(&other, &dependency.real))
        })
    }

    /// Whether every name leads to the file that it led to, and none that led nowhere leads to another of the model's.
    fn keeps_meaning(&self, source: &Source<'_>, layout: &Layout) -> bool {
        let planned: HashMap<_, _> = source.files(layout).map(|(place, file)| (key(place), file)).collect();
        let follow = |spellings: &[String]| self.follow(&layout.model, spellings, &planned);
        let is_kept = |it: &Dependency<'_>| follow(it.spellings).is_some_and(|file| have_same_bytes(&file, &it.real));
        let is_taken =
            |it: &Reference| follow(&it.spellings).is_some_and(|file| planned.values().any(|it| *it == file));
        source.dependencies.iter().all(is_kept)
            && !source.references.iter().filter(|it| it.found.is_none()).any(is_taken)
    }

    /// The file under the root that a model at a place would find for a name, once the `planned` files are in.
    /// `None` also if it would find one outside the root first, since that one may go, or differ on another computer.
    pub fn follow(&self, model: &Path, spellings: &[String], planned: &HashMap<String, &Path>) -> Option<PathBuf> {
        let model = self.root.join(model);
        for place in spellings.iter().flat_map(|name| places_for_model(&model, &self.root, name)) {
            let path = match place {
                Place::Below(folder, parts) => without_dots(&folder.join(parts.iter().collect::<PathBuf>())),
                Place::Absolute(path) => path.to_owned(),
            };
            let found = match path.strip_prefix(&self.root) {
                Ok(place) => planned.get(&key(place)).map(|file| file.to_path_buf()).or_else(|| self.file_at(place)),
                Err(_) if path.is_file() => return None,
                Err(_) => None,
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }
}

fn key(place: &Path) -> String {
    plain_path(&place.to_string_lossy())
}

/// A file that cannot be read is like no other.
pub(super) fn have_same_bytes(left: &Path, right: &Path) -> bool {
    let compare = || -> std::io::Result<bool> {
        Ok(left.metadata()?.len() == right.metadata()?.len() && fs::read(left)? == fs::read(right)?)
    };
    left == right || compare().unwrap_or(false)
}

fn last_parts(path: &Path, count: usize) -> PathBuf {
    let names: Vec<_> = path.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    names[names.len().saturating_sub(count)..].iter().collect()
}

/// Takes each `..` by its spelling, since the folders need not exist yet.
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
