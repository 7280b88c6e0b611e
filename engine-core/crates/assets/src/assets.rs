//! The assets under one root: found, loaded once, and loaded again when their files change.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use easy_ext::ext;
use engine_base::real_path::RealPath;

use crate::cache::{Cache, Dependencies, Loaded};
use crate::error::AssetError;
use crate::limits::{MAX_IMAGE_BYTES, MAX_MODEL_BYTES};
use crate::load::{self, LoadError};
use crate::lock::lock;
use crate::model::{Model, TextureSource};
use crate::paths::{NotFound, Resolver};
use crate::raster::{Pixel, Raster};
use crate::texture::Texture;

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
}

/// What a file is loaded as. One image may be both a texture and a LimTex.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum AssetKind {
    Model,
    Texture,
    LimTex,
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
    models: Cache<Model>,
    textures: Cache<Texture>,
    lim_texes: Cache<Raster>,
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
        self.models.get(&self.locate(written)?, &|path, dependencies| self.load_model(path, dependencies))
    }

    /// Frees the models and images that are no longer in use. They are read again if they are asked for.
    pub fn release_unused(&self) {
        // Models first, since they hold textures.
        self.models.release_unused();
        self.textures.release_unused();
        self.lim_texes.release_unused();
    }

    fn texture(&self, written: &str) -> Loaded<Texture> {
        self.textures.get(&self.locate(written)?, &load_texture)
    }

    /// Gives what `wait_for` gives, unless that would wait in [`LoadMode::Background`]. A worker then calls it.
    fn ask<T: 'static>(
        self: &Arc<Self>,
        written: &str,
        load_mode: LoadMode,
        kind: AssetKind,
        wait_for: fn(&Self, &str) -> Loaded<T>,
    ) -> Option<Loaded<T>> {
        let path = match self.locate(written) {
            Ok(path) if load_mode == LoadMode::Background && !self.is_ready(kind, &path) => path,
            _ => return Some(wait_for(self, written)),
        };
        if lock(&self.queue).pending.insert((path.clone(), kind)) {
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

    fn is_ready(&self, kind: AssetKind, path: &Path) -> bool {
        match kind {
            AssetKind::Model => self.models.is_ready(path),
            AssetKind::Texture => self.textures.is_ready(path),
            AssetKind::LimTex => self.lim_texes.is_ready(path),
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

    fn load_model(&self, path: &Path, dependencies: &RefCell<Dependencies>) -> Result<Model, LoadError> {
        let find = |spellings: &[String]| {
            let found = self.find_for_model(path, spellings);
            match &found {
                Ok(file) => dependencies.borrow_mut().record(file),
                Err(_) => dependencies.borrow_mut().missing.push(spellings.to_vec()),
            }
            found
        };
        let mut model = load::model(path, &find)?;
        load::attach_textures(&mut model, path, &|name| self.textures.get(&find(name)?, &load_texture));
        Ok(model)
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
            queue: Mutex::default(),
            generation: AtomicU64::new(0),
        }
    }

    /// The LimTex at a path as a map would write it. The first call waits while it loads.
    fn lim_tex(&self, written: &str) -> Loaded<Raster> {
        self.lim_texes.get(&self.locate(written)?, &load_lim_tex)
    }

    /// A model, or `None` while it loads in the background.
    fn ask_model(self: &Arc<Self>, written: &str, load_mode: LoadMode) -> Option<Loaded<Model>> {
        self.ask(written, load_mode, AssetKind::Model, Self::model)
    }

    /// A LimTex, or `None` while it loads in the background.
    fn ask_lim_tex(self: &Arc<Self>, written: &str, load_mode: LoadMode) -> Option<Loaded<Raster>> {
        self.ask(written, load_mode, AssetKind::LimTex, Self::lim_tex)
    }

    /// A texture, or `None` while it loads in the background.
    fn ask_texture(self: &Arc<Self>, written: &str, load_mode: LoadMode) -> Option<Loaded<Texture>> {
        self.ask(written, load_mode, AssetKind::Texture, Self::texture)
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
        let bytes = load::bytes(&path, MAX_MODEL_BYTES).map_err(|cause| AssetError::bad(&path, cause))?;
        let mut names = load::references(&bytes);
        // A model may have a namesake texture, which it does not name. One that cannot be loaded has none.
        if let Ok(model) = self.model(written) {
            for part in &model.parts {
                if let Some(TextureSource::File(spellings)) = &part.material.texture.source {
                    names.push(spellings.clone());
                }
            }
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
            if let Ok(path) = self.locate_afresh(&written)
                && old.as_ref() != Ok(&path)
            {
                lock(&self.located).insert(written, Ok(path.clone()));
                outcomes.push(Ok(path));
            }
        }
        let has_changed = |_: &Path, dependencies: &Dependencies| dependencies.have_changed();
        outcomes.extend(self.lim_texes.reload(has_changed, &load_lim_tex));
        // Textures go before models, which take them from the cache as they load.
        let textures = self.textures.reload(has_changed, &load_texture);
        let model_is_stale = |path: &Path, dependencies: &Dependencies| {
            dependencies.have_changed()
                || dependencies.missing.iter().any(|name| self.find_for_model(path, name).is_ok())
        };
        outcomes.extend(self.models.reload(model_is_stale, &|path, dependencies| self.load_model(path, dependencies)));
        outcomes.extend(textures);
        if !outcomes.is_empty() {
            self.generation.fetch_add(1, Ordering::SeqCst);
        }
        outcomes
    }

    /// How many files are in memory, and about how many bytes they take there.
    fn in_memory(&self) -> (usize, usize) {
        let mut sizes = self.models.sizes(|model| size_of_val(&model.vertices[..]) + size_of_val(&model.indices[..]));
        sizes.extend(self.textures.sizes(|texture| texture.levels.iter().map(|level| level.len()).sum()));
        sizes.extend(self.lim_texes.sizes(|image| image.size().element_product() as usize * size_of::<Pixel>()));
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
        load::catching_panics(|| load::model(&absolute, &find)).map_err(|cause| AssetError::bad(path, cause))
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

fn load_texture(path: &Path, _: &RefCell<Dependencies>) -> Result<Texture, LoadError> {
    Ok(load::texture(&load::bytes(path, MAX_IMAGE_BYTES)?)?)
}

fn load_lim_tex(path: &Path, _: &RefCell<Dependencies>) -> Result<Raster, LoadError> {
    Ok(Raster::decode(&load::bytes(path, MAX_IMAGE_BYTES)?)?)
}
