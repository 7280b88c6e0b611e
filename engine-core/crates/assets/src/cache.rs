//! The assets under one root: found, loaded once, and loaded again when their files change.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use easy_ext::ext;
use engine_base::real_path::RealPath;

use super::model::TextureSource;
use super::paths::{NotFound, Resolver};
use super::shelf::{Loaded, Shelf, Sources};
use super::texture::Texture;
use super::{AssetError, MAX_MODEL_BYTES, Model, Raster, Reference, load, lock, references};

/// Whether to wait for an asset that is not loaded yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadMode {
    Wait,
    /// Answer `None`, and have a worker thread load it.
    Background,
}

/// How many of the files asked for in the background are done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

#[derive(Default)]
struct Queue {
    pending: HashSet<(PathBuf, &'static str)>,
    done: usize,
}

/// The models and images under one root, by the paths that a map writes. Each file is loaded once, and threads can
/// share it.
pub struct Assets {
    root: PathBuf,
    resolver: Resolver,
    /// The real file behind each written path, so that a file with many names is loaded once.
    located: Mutex<HashMap<String, Result<PathBuf, AssetError>>>,
    models: Shelf<Model>,
    textures: Shelf<Texture>,
    lim_texes: Shelf<Raster>,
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
        self.models.get(&self.locate(written)?, &|path, sources| self.load_model(path, sources)).loaded.clone()
    }

    fn ask<T: 'static>(
        self: &Arc<Self>,
        written: &str,
        load_mode: LoadMode,
        (kind, shelf): (&'static str, &Shelf<T>),
        wait_for: fn(&Self, &str) -> Loaded<T>,
    ) -> Option<Loaded<T>> {
        let path = match self.locate(written) {
            Ok(path) if load_mode == LoadMode::Background && shelf.peek(&path).is_none() => path,
            _ => return Some(wait_for(self, written)),
        };
        if lock(&self.queue).pending.insert((path.clone(), kind)) {
            let (assets, written) = (self.clone(), written.to_owned());
            rayon::spawn(move || {
                // The outcome stays on the shelf for the next to ask.
                drop(wait_for(&assets, &written));
                assets.generation.fetch_add(1, Ordering::SeqCst);
                let mut queue = lock(&assets.queue);
                queue.pending.remove(&(path, kind));
                queue.done = if queue.pending.is_empty() { 0 } else { queue.done + 1 };
            });
        }
        None
    }

    /// Frees the models and images that are no longer in use. They are read again if they are asked for.
    pub fn release_unused(&self) {
        // Models first, since they hold textures.
        self.models.release_unused();
        self.textures.release_unused();
        self.lim_texes.release_unused();
    }

    fn locate_afresh(&self, written: &str) -> Result<PathBuf, AssetError> {
        real_file(self.resolver.find(&self.root, written), written, &self.root)
    }

    fn find_for_model(&self, model: &Path, spellings: &[String]) -> Result<PathBuf, AssetError> {
        let attempts = spellings.iter().map(|written| self.resolver.find_for_model(model, &self.root, written));
        let found = attempts.reduce(|first, next| first.or(next)).unwrap_or(Err(NotFound::Absent));
        real_file(found, spellings.first().map_or("", String::as_str), model.parent().unwrap_or(&self.root))
    }

    fn load_model(&self, path: &Path, sources: &RefCell<Sources>) -> Result<Model, String> {
        let find = |spellings: &[String]| {
            let found = self.find_for_model(path, spellings);
            match &found {
                Ok(file) => sources.borrow_mut().note(file),
                Err(_) => sources.borrow_mut().unfound.push(spellings.to_vec()),
            }
            found
        };
        let mut model = load::model(path, &find)?;
        load::attach_textures(&mut model, path, &|name| self.textures.get(&find(name)?, &load_texture).loaded.clone());
        Ok(model)
    }
}

#[ext(AssetsExt)]
pub impl Assets {
    /// A cache with nothing loaded yet.
    fn new(root: PathBuf) -> Self {
        Self {
            root,
            resolver: Resolver::default(),
            located: Mutex::default(),
            models: Shelf::default(),
            textures: Shelf::default(),
            lim_texes: Shelf::default(),
            queue: Mutex::default(),
            generation: AtomicU64::new(0),
        }
    }

    fn lim_tex(&self, written: &str) -> Loaded<Raster> {
        self.lim_texes.get(&self.locate(written)?, &load_lim_tex).loaded.clone()
    }

    fn ask_model(self: &Arc<Self>, written: &str, load_mode: LoadMode) -> Option<Loaded<Model>> {
        self.ask(written, load_mode, ("model", &self.models), Self::model)
    }

    fn ask_lim_tex(self: &Arc<Self>, written: &str, load_mode: LoadMode) -> Option<Loaded<Raster>> {
        self.ask(written, load_mode, ("LimTex", &self.lim_texes), Self::lim_tex)
    }

    fn ask_texture(self: &Arc<Self>, written: &str, load_mode: LoadMode) -> Option<Loaded<Texture>> {
        let load =
            |assets: &Self, written: &str| assets.textures.get(&assets.locate(written)?, &load_texture).loaded.clone();
        self.ask(written, load_mode, ("texture", &self.textures), load)
    }

    /// `None` when nothing is loading in the background.
    fn progress(&self) -> Option<Progress> {
        let queue = lock(&self.queue);
        (!queue.pending.is_empty()).then(|| Progress { done: queue.done, total: queue.done + queue.pending.len() })
    }

    /// Goes up whenever asking again could give another answer.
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
        for found in self.references_of_model(written).into_iter().flatten().filter_map(|reference| reference.found) {
            let file = real_file(Ok(found), written, &self.root)?;
            files.extend((!files.contains(&file)).then_some(file));
        }
        Ok(files)
    }

    /// Each name of a file in a model, once, with the file that it means.
    fn references_of_model(&self, written: &str) -> Result<Vec<Reference>, AssetError> {
        let path = self.locate(written)?;
        let bytes =
            load::bytes(&path, MAX_MODEL_BYTES).map_err(|cause| AssetError::Bad { path: path.clone(), cause })?;
        let mut names = references::names_in(&bytes);
        // A `.x` model may have a texture that it does not name. One that cannot be loaded has none.
        if let Ok(model) = self.model(written) {
            names.extend(model.parts.iter().filter_map(|part| match &part.material.texture.source {
                Some(TextureSource::File(spellings)) => Some(spellings.clone()),
                _ => None,
            }));
        }
        let mut seen = HashSet::new();
        names.retain(|spellings| !spellings.is_empty() && seen.insert(spellings.clone()));
        let find = |name: &String| self.resolver.find_for_model(&path, &self.root, name).ok();
        Ok(names.into_iter().map(|spellings| Reference { found: spellings.iter().find_map(find), spellings }).collect())
    }

    /// Loads again whatever changed on disk, and looks again for what was missing. A file that no longer
    /// reads, as a half-written one does not, keeps its last good version. Gives each file's outcome.
    fn refresh(&self) -> Vec<Result<PathBuf, AssetError>> {
        self.resolver.forget();
        let known = lock(&self.located).clone();
        let mut outcomes = Vec::new();
        for (written, old) in known {
            // A file that vanishes is often about to be written again, so the old one stays on screen.
            if let Some(path) = self.locate_afresh(&written).ok().filter(|path| old.as_ref() != Ok(path)) {
                lock(&self.located).insert(written, Ok(path.clone()));
                outcomes.push(Ok(path));
            }
        }
        let has_changed = |_: &Path, sources: &Sources| sources.have_changed();
        outcomes.extend(self.lim_texes.reload(has_changed, &load_lim_tex));
        let textures = self.textures.reload(has_changed, &load_texture);
        let model_is_stale = |path: &Path, sources: &Sources| {
            sources.have_changed() || sources.unfound.iter().any(|name| self.find_for_model(path, name).is_ok())
        };
        outcomes.extend(self.models.reload(model_is_stale, &|path, sources| self.load_model(path, sources)));
        outcomes.extend(textures);
        if !outcomes.is_empty() {
            self.generation.fetch_add(1, Ordering::SeqCst);
        }
        outcomes
    }

    /// How many files are in memory, and about how many bytes they take there.
    fn in_memory(&self) -> (usize, usize) {
        let shelves = [
            self.models.weigh(|model| size_of_val(&model.vertices[..]) + size_of_val(&model.indices[..])),
            self.textures.weigh(|texture| texture.levels.iter().map(|level| level.len()).sum()),
            self.lim_texes.weigh(|image| image.size().element_product() as usize * size_of::<super::raster::Pixel>()),
        ];
        shelves.into_iter().fold((0, 0), |all, shelf| (all.0 + shelf.0, all.1 + shelf.1))
    }

    /// Forgets which files were missing, since some have just been put in place.
    fn look_again(&self) {
        self.resolver.forget();
        lock(&self.located).retain(|_, found| found.is_ok());
        self.generation.fetch_add(1, Ordering::SeqCst);
    }

    /// Reads a model file alone, without its textures.
    fn read_model_file(path: &Path) -> Result<Model, AssetError> {
        let bad = |cause| AssetError::Bad { path: path.to_owned(), cause };
        let path = std::path::absolute(path).map_err(|error| bad(error.to_string()))?;
        let assets = Self::new(path.parent().unwrap_or(&path).to_owned());
        super::shelf::guarded(|| load::model(&path, &|spellings| assets.find_for_model(&path, spellings))).map_err(bad)
    }
}

fn real_file(found: Result<PathBuf, NotFound>, written: &str, folder: &Path) -> Result<PathBuf, AssetError> {
    match found {
        Ok(path) => path.real_path().map_err(|error| AssetError::Bad { path, cause: error.to_string() }),
        Err(NotFound::Absent) => Err(AssetError::Missing { written: written.to_owned(), folder: folder.to_owned() }),
        Err(NotFound::Network) => Err(AssetError::Network { written: written.to_owned() }),
    }
}

fn load_texture(path: &Path, _: &RefCell<Sources>) -> Result<Texture, String> {
    load::texture(&load::bytes(path, load::MAX_IMAGE_BYTES)?)
}

fn load_lim_tex(path: &Path, _: &RefCell<Sources>) -> Result<Raster, String> {
    Raster::decode(&load::bytes(path, load::MAX_IMAGE_BYTES)?)
}
