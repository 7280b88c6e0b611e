//! The assets under one root: found, loaded once, and loaded again when their files change.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use easy_ext::ext;
use engine_base::path_spelling::{last_part, same_path};
use engine_base::real_path::RealPath;
use engine_base::space::Fit;

use crate::cache::{Cache, Dependencies, Loaded};
use crate::error::AssetError;
use crate::limits::{MAX_IMAGE_BYTES, MAX_PANORAMA_BYTES};
use crate::load::{self, LoadError};
use crate::lock::lock;
use crate::model::mesh::ModelExt;
use crate::model::variants::ModelVariantsExt;
use crate::model::{Material, Model, variants};
use crate::panorama::Panorama;
use crate::paths::{NotFound, Resolver};
use crate::raster::{Pixel, Raster};
use crate::rig::ClipLibrary;
use crate::texture::{Texture, Usage};
use crate::{formats, texturing};

/// Whether to wait for an asset that is not loaded yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadMode {
    /// Answer once it has loaded.
    Wait,
    /// Answer `None`, and have a worker thread load it.
    Background,
}

/// How many of the files asked for in the background are done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LoadProgress {
    pub done: usize,
    pub total: usize,
}

/// A file that a model names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// What the name may stand for, in the order in which they are tried. There is at least one.
    pub spellings: Vec<String>,
    /// The path by which it was found, with its links and `..` not yet resolved.
    pub found: Option<PathBuf>,
    /// The index of the spelling by which it was found.
    pub found_as: usize,
}

/// The files that a type gives its model, each by a path as a map would write it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Additions {
    /// The images to use in place of some that it names. Each key is such a name, whole or without its folders.
    pub textures: BTreeMap<String, String>,
    /// The models whose clips it gets.
    pub clip_files: Vec<String>,
}

/// What a file is loaded as. One image may be both a texture and a LimTex.
#[derive(Clone, PartialEq, Eq, Hash)]
enum AssetKind {
    Model(Additions),
    Texture,
    LimTex,
    Panorama,
}

/// The loads that run in the background.
#[derive(Default)]
struct Queue {
    pending: HashSet<(PathBuf, AssetKind)>,
    /// How many have ended since the queue was last empty.
    done: usize,
}

/// The models and images under one root, by the paths that a map writes. Each file is loaded once, and threads can
/// share it.
pub struct Assets {
    root: PathBuf,
    resolver: Resolver,
    /// The real file behind each written path, so that a file with many names is loaded once.
    located: Mutex<HashMap<String, Result<PathBuf, AssetError>>>,
    models: Cache<Model, Additions>,
    textures: Cache<Texture, Usage>,
    lim_texes: Cache<Raster, ()>,
    panoramas: Cache<Panorama, ()>,
    /// What the maps that are drawn on models are loaded for.
    drawn_usage: Usage,
    queue: Mutex<Queue>,
    generation: AtomicU64,
}

impl Assets {
    /// The folder that paths start at.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The model at a path as a map would write it, with its textures. The first call waits while it loads.
    pub fn model(&self, written: &str) -> Result<Arc<Model>, AssetError> {
        self.model_with(written, &Additions::default())
    }

    /// Frees the models and images that are no longer in use. They are read again if they are asked for.
    pub fn release_unused(&self) {
        // Textures are shared with other caches, so who holds one says nothing of whether these models do.
        let mut textures = HashSet::new();
        self.models.release_unused(|model, _| {
            let is_used = variants::is_in_use(model);
            if is_used {
                let slots = model.materials().flat_map(Material::slots);
                textures.extend(slots.filter_map(|slot| slot.image.as_ref()).map(Arc::as_ptr));
            }
            is_used
        });
        self.textures.release_unused(|texture, usage| match usage {
            Usage::Ground => Arc::strong_count(texture) > 1,
            Usage::Colour | Usage::Data | Usage::Stored => textures.contains(&Arc::as_ptr(texture)),
        });
        self.lim_texes.release_unused(|image, ()| Arc::strong_count(image) > 1);
        self.panoramas.release_unused(|image, ()| Arc::strong_count(image) > 1);
    }

    fn texture(&self, written: &str) -> Loaded<Texture> {
        self.textures.get(&self.locate(written)?, &Usage::Ground, &load_texture)
    }

    fn model_with(&self, written: &str, additions: &Additions) -> Loaded<Model> {
        let load =
            |path: &Path, additions: &Additions, dependencies: &_| self.load_model(path, additions, dependencies);
        self.models.get(&self.locate(written)?, additions, &load)
    }

    /// Gives what `wait_for` gives, unless that would wait in [`LoadMode::Background`]. A worker then calls it.
    fn ask<T: 'static>(
        self: &Arc<Self>,
        written: &str,
        load_mode: LoadMode,
        kind: AssetKind,
        wait_for: impl FnOnce(&Self, &str) -> Loaded<T> + Send + 'static,
    ) -> Option<Loaded<T>> {
        let path = match self.locate(written) {
            Ok(path) if load_mode == LoadMode::Background && !self.is_ready(&kind, &path) => path,
            _ => return Some(wait_for(self, written)),
        };
        if lock(&self.queue).pending.insert((path.clone(), kind.clone())) {
            let assets = self.clone();
            let written = written.to_owned();
            rayon::spawn(move || {
                // The outcome stays in the cache for the next to ask.
                drop(wait_for(&assets, &written));
                assets.generation.fetch_add(1, Ordering::SeqCst);
                let mut queue = lock(&assets.queue);
                queue.pending.remove(&(path, kind));
                queue.done = if queue.pending.is_empty() { 0 } else { queue.done + 1 };
            });
        }
        None
    }

    fn is_ready(&self, kind: &AssetKind, path: &Path) -> bool {
        match kind {
            AssetKind::Model(additions) => self.models.is_ready(path, additions),
            AssetKind::Texture => self.textures.is_ready(path, &Usage::Ground),
            AssetKind::LimTex => self.lim_texes.is_ready(path, &()),
            AssetKind::Panorama => self.panoramas.is_ready(path, &()),
        }
    }

    fn locate_afresh(&self, written: &str) -> Result<PathBuf, AssetError> {
        real_file(self.resolver.find(&self.root, written), written, &self.root)
    }

    /// The file that a name in a model means: that of the first of its spellings that is found.
    fn find_for_model(&self, model: &Path, spellings: &[String]) -> Result<PathBuf, AssetError> {
        let mut found = Err(NotFound::Absent);
        for written in spellings {
            found = self.resolver.find_for_model(model, &self.root, written);
            if found.is_ok() {
                break;
            }
        }
        real_file(found, spellings.first().map_or("", String::as_str), model.parent().unwrap_or(&self.root))
    }

    fn load_model(
        &self,
        path: &Path,
        additions: &Additions,
        dependencies: &RefCell<Dependencies>,
    ) -> Result<Arc<Model>, LoadError> {
        let find = |named: &[String]| {
            let (spellings, found) = match named.first().and_then(|name| relinked(&additions.textures, name)) {
                Some(written) => (std::slice::from_ref(written), self.locate_afresh(written)),
                None => (named, self.find_for_model(path, named)),
            };
            match &found {
                Ok(file) => dependencies.borrow_mut().record(file),
                Err(_) => dependencies.borrow_mut().missing.push(spellings.to_vec()),
            }
            found
        };
        let mut libraries = Vec::new();
        let mut failures = Vec::new();
        for written in &additions.clip_files {
            match self.load_clips(written, dependencies) {
                Ok(library) => libraries.push(library),
                Err(error) => failures.push(error),
            }
        }
        let mut model = load::model(path, &find, &libraries)?;
        model.warnings.extend(failures);
        let from_file = |name: &[String], usage| self.textures.get(&find(name)?, &usage, &load_texture);
        texturing::attach_textures(&mut model, path, self.drawn_usage, &from_file);
        Ok(Arc::new(model))
    }

    fn load_clips(&self, written: &str, dependencies: &RefCell<Dependencies>) -> Result<ClipLibrary, AssetError> {
        let found = self.locate_afresh(written);
        let file = found.inspect_err(|_| dependencies.borrow_mut().missing.push(vec![written.to_owned()]))?;
        dependencies.borrow_mut().record(&file);
        let model = load::model(&file, &|name| self.find_for_model(&file, name), &[]);
        let model = model.map_err(|cause| AssetError::bad(&file, cause))?;
        Ok(ClipLibrary::new(&model.rig, &file.file_stem().unwrap_or_default().to_string_lossy()))
    }
}

/// Loading in the background, reloading, and listing the files behind an asset.
#[ext(AssetsExt)]
pub impl Assets {
    /// A cache with nothing loaded yet.
    fn new(root: PathBuf) -> Self {
        Self {
            root,
            resolver: Resolver::default(),
            located: Mutex::default(),
            models: Cache::default(),
            textures: Cache::default(),
            lim_texes: Cache::default(),
            panoramas: Cache::default(),
            drawn_usage: Usage::Colour,
            queue: Mutex::default(),
            generation: AtomicU64::new(0),
        }
    }

    /// A cache whose models are for measuring, and not for drawing. It checks their images without decoding them.
    fn for_inspecting(root: PathBuf) -> Self {
        Self { drawn_usage: Usage::Stored, ..Self::new(root) }
    }

    /// The LimTex at a path as a map would write it. The first call waits while it loads.
    fn lim_tex(&self, written: &str) -> Loaded<Raster> {
        self.lim_texes.get(&self.locate(written)?, &(), &load_lim_tex)
    }

    /// A model, or `None` while it loads in the background.
    fn ask_model(self: &Arc<Self>, written: &str, load_mode: LoadMode) -> Option<Loaded<Model>> {
        self.ask_fitted_model(written, &Fit::default(), &Additions::default(), load_mode)
    }

    /// A model as a type has it, or `None` while it loads in the background.
    fn ask_fitted_model(
        self: &Arc<Self>,
        written: &str,
        fit: &Fit,
        additions: &Additions,
        load_mode: LoadMode,
    ) -> Option<Loaded<Model>> {
        let kind = AssetKind::Model(additions.clone());
        let additions = additions.clone();
        let whole =
            self.ask(written, load_mode, kind, move |assets, written| assets.model_with(written, &additions))?;
        Some(whole.and_then(|whole| whole.fitted(fit).map_err(|cause| AssetError::bad(Path::new(written), cause))))
    }

    /// A LimTex, or `None` while it loads in the background.
    fn ask_lim_tex(self: &Arc<Self>, written: &str, load_mode: LoadMode) -> Option<Loaded<Raster>> {
        self.ask(written, load_mode, AssetKind::LimTex, Self::lim_tex)
    }

    /// A texture for the ground, or `None` while it loads in the background.
    fn ask_texture(self: &Arc<Self>, written: &str, load_mode: LoadMode) -> Option<Loaded<Texture>> {
        self.ask(written, load_mode, AssetKind::Texture, Self::texture)
    }

    /// A panorama, or `None` while it loads in the background.
    fn ask_panorama(self: &Arc<Self>, written: &str, load_mode: LoadMode) -> Option<Loaded<Panorama>> {
        let wait_for =
            |assets: &Self, written: &str| assets.panoramas.get(&assets.locate(written)?, &(), &load_panorama);
        self.ask(written, load_mode, AssetKind::Panorama, wait_for)
    }

    /// How far loading in the background has got. `None` when nothing is loading.
    fn progress(&self) -> Option<LoadProgress> {
        let queue = lock(&self.queue);
        if queue.pending.is_empty() {
            return None;
        }
        Some(LoadProgress { done: queue.done, total: queue.done + queue.pending.len() })
    }

    /// A counter that goes up whenever asking again could give another answer.
    fn generation(&self) -> u64 {
        self.generation.load(Ordering::SeqCst)
    }

    /// The file that a written path means.
    fn locate(&self, written: &str) -> Result<PathBuf, AssetError> {
        if let Some(known) = lock(&self.located).get(written) {
            return known.clone();
        }
        let found = self.locate_afresh(written);
        lock(&self.located).insert(written.to_owned(), found.clone());
        found
    }

    /// A model's own file, and every one that it names and that exists, whether or not it is drawn.
    fn files_of_model(&self, written: &str) -> Result<Vec<PathBuf>, AssetError> {
        let mut files = vec![self.locate(written)?];
        // A model that cannot be read is still listed, so that whoever copies it meets that error.
        let references = self.references_of_model(written).unwrap_or_default();
        for found in references.into_iter().filter_map(|reference| reference.found) {
            let file = real_file(Ok(found), written, &self.root)?;
            if !files.contains(&file) {
                files.push(file);
            }
        }
        Ok(files)
    }

    /// Each name of a file in a model, once, with the file that it means.
    fn references_of_model(&self, written: &str) -> Result<Vec<Reference>, AssetError> {
        let path = self.locate(written)?;
        let named = load::catching_panics(|| load::references(&path, &|name| self.find_for_model(&path, name)));
        let mut names = named.map_err(|cause| AssetError::bad(&path, cause))?;
        // A model may have a namesake texture, which it does not name. One that cannot be loaded has none.
        if formats::by_extension(&path).is_some_and(|format| format.takes_namesake_texture)
            && let Ok(model) = self.model(written)
        {
            let sources = model.materials().filter_map(|material| material.texture.source.as_ref());
            names.extend(sources.flat_map(|source| source.files()).map(<[String]>::to_vec));
        }
        let mut seen = HashSet::new();
        names.retain(|spellings| !spellings.is_empty() && seen.insert(spellings.clone()));
        let follow = |spellings: Vec<String>| {
            let find = |(index, name): (_, &String)| {
                Some((index, self.resolver.find_for_model(&path, &self.root, name).ok()?))
            };
            let (found_as, found) = spellings.iter().enumerate().find_map(find).unzip();
            Reference { found, found_as: found_as.unwrap_or(0), spellings }
        };
        Ok(names.into_iter().map(follow).collect())
    }

    /// Loads again whatever changed on disk, and looks again for what was missing. A file that no longer
    /// reads, as a half-written one does not, keeps its last good version. Gives each file's outcome.
    fn refresh(&self) -> Vec<Result<PathBuf, AssetError>> {
        self.resolver.forget();
        let known = lock(&self.located).clone();
        let mut outcomes = Vec::new();
        for (written, old) in known {
            // A file that vanishes is often about to be written again, so the old one stays on screen.
            if let Ok(path) = self.locate_afresh(&written)
                && old.as_ref() != Ok(&path)
            {
                lock(&self.located).insert(written, Ok(path.clone()));
                outcomes.push(Ok(path));
            }
        }
        let has_changed = |_: &Path, dependencies: &Dependencies| dependencies.have_changed();
        outcomes.extend(self.lim_texes.reload(has_changed, &load_lim_tex));
        outcomes.extend(self.panoramas.reload(has_changed, &load_panorama));
        // Textures go before models, which take them from the cache as they load.
        let textures = self.textures.reload(has_changed, &load_texture);
        let model_is_stale = |path: &Path, dependencies: &Dependencies| {
            dependencies.have_changed()
                || dependencies.missing.iter().any(|name| self.find_for_model(path, name).is_ok())
        };
        let load =
            |path: &Path, additions: &Additions, dependencies: &_| self.load_model(path, additions, dependencies);
        outcomes.extend(self.models.reload(model_is_stale, &load));
        outcomes.extend(textures);
        if !outcomes.is_empty() {
            self.generation.fetch_add(1, Ordering::SeqCst);
        }
        outcomes
    }

    /// How many files are in memory, and about how many bytes they take there.
    fn in_memory(&self) -> (usize, usize) {
        let mut sizes = self.models.sizes(|model| size_of_val(&model.vertices[..]) + size_of_val(&model.indices[..]));
        sizes.extend(self.textures.sizes(Texture::bytes_held));
        sizes.extend(self.lim_texes.sizes(|image| image.size().element_product() as usize * size_of::<Pixel>()));
        sizes.extend(self.panoramas.sizes(|own| own.levels.iter().map(|level| size_of_val(&level.pixels[..])).sum()));
        (sizes.len(), sizes.iter().sum())
    }

    /// Forgets which files were missing, since some have just been put in place.
    fn look_again(&self) {
        self.resolver.forget();
        lock(&self.located).retain(|_, found| found.is_ok());
        self.generation.fetch_add(1, Ordering::SeqCst);
    }

    /// Reads a model file alone, without its textures.
    fn read_model_file(path: &Path) -> Result<Model, AssetError> {
        let absolute = std::path::absolute(path).map_err(|error| AssetError::bad(path, error))?;
        let assets = Self::new(absolute.parent().unwrap_or(&absolute).to_owned());
        let find = |spellings: &[String]| assets.find_for_model(&absolute, spellings);
        load::catching_panics(|| load::model(&absolute, &find, &[])).map_err(|cause| AssetError::bad(path, cause))
    }
}

/// The canonical path of a file that was looked for under `folder`, or else the error that says why there is none.
fn real_file(found: Result<PathBuf, NotFound>, written: &str, folder: &Path) -> Result<PathBuf, AssetError> {
    match found {
        Ok(path) => path.real_path().map_err(|error| AssetError::bad(&path, error)),
        Err(NotFound::Absent) => Err(AssetError::Missing { written: written.to_owned(), folder: folder.to_owned() }),
        Err(NotFound::Network) => Err(AssetError::Network { written: written.to_owned() }),
    }
}

/// The path that stands for a name in a model. A key that is the whole name goes before one that is its last part.
fn relinked<'a>(relinks: &'a BTreeMap<String, String>, name: &str) -> Option<&'a String> {
    let path_for = |name: &str| relinks.iter().find(|(key, _)| same_path(key, name)).map(|(_, path)| path);
    path_for(name).or_else(|| path_for(last_part(name)))
}

fn load_texture(path: &Path, usage: &Usage, _: &RefCell<Dependencies>) -> Result<Arc<Texture>, LoadError> {
    Ok(Texture::of_file(load::bytes(path, MAX_IMAGE_BYTES)?.into(), *usage)?)
}

fn load_panorama(path: &Path, (): &(), _: &RefCell<Dependencies>) -> Result<Arc<Panorama>, LoadError> {
    Ok(Arc::new(Panorama::decode(&load::bytes(path, MAX_PANORAMA_BYTES)?)?))
}

fn load_lim_tex(path: &Path, (): &(), _: &RefCell<Dependencies>) -> Result<Arc<Raster>, LoadError> {
    Ok(Arc::new(Raster::decode(&load::bytes(path, MAX_IMAGE_BYTES)?)?))
}
