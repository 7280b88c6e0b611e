//! The assets under one root: found, loaded once, and loaded again when their files change.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use easy_ext::ext;
use engine_base::path_spelling::{last_part, same_path};
use engine_base::space::Fit;
use engine_base::sync::lock;

use crate::cache::{Cache, Dependencies, Loaded};
use crate::error::AssetError;
use crate::file_source::FileSource;
use crate::ground_surface::{GroundMaps, GroundSurface};
use crate::limits::{MAX_IMAGE_BYTES, MAX_PANORAMA_BYTES};
use crate::load::{self, LoadError};
use crate::load_mode::{LoadMode, LoadProgress};
use crate::locator::{Locator, Origin};
use crate::model::mesh::ModelExt;
use crate::model::variants::ModelVariantsExt;
use crate::model::{Material, Model, variants};
use crate::panorama::Panorama;
use crate::paths::Resolver;
use crate::raster::Raster;
use crate::rig::ClipLibrary;
use crate::streaming::{LazyRaster, RasterStore};
use crate::texture::{Texture, Usage};
use crate::{formats, texturing};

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

/// What a file is loaded as.
#[derive(Clone, PartialEq, Eq, Hash)]
enum AssetKind {
    Model(Additions),
    GroundSurface(GroundMaps),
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
    locator: Arc<Locator>,
    models: Cache<Model, Additions>,
    textures: Cache<Texture, Usage>,
    ground_surfaces: Cache<GroundSurface, GroundMaps>,
    terrain_images: RasterStore,
    panoramas: Cache<Panorama, ()>,
    /// What the maps that are drawn on models are loaded for.
    drawn_usage: Usage,
    queue: Mutex<Queue>,
    generation: AtomicU64,
}

impl Assets {
    /// The folder that paths start at.
    pub fn root(&self) -> &Path {
        &self.locator.root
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
        self.textures.release_unused(|texture, _| textures.contains(&Arc::as_ptr(texture)));
        self.ground_surfaces.release_unused(|surface, _| Arc::strong_count(surface) > 1);
        self.terrain_images.release_unused();
        self.panoramas.release_unused(|image, ()| Arc::strong_count(image) > 1);
    }

    fn with_locator(locator: Locator) -> Self {
        let locator = Arc::new(locator);
        Self {
            terrain_images: RasterStore::new(locator.clone()),
            models: Cache::new(&locator),
            textures: Cache::new(&locator),
            ground_surfaces: Cache::new(&locator),
            panoramas: Cache::new(&locator),
            locator,
            drawn_usage: Usage::Colour,
            queue: Mutex::default(),
            generation: AtomicU64::new(0),
        }
    }

    fn load_texture(&self, path: &Path, usage: Usage) -> Result<Arc<Texture>, LoadError> {
        Ok(Texture::of_file(load::bytes(&self.locator, path, MAX_IMAGE_BYTES)?.into(), usage)?)
    }

    fn load_panorama(&self, path: &Path) -> Result<Arc<Panorama>, LoadError> {
        Ok(Arc::new(Panorama::decode(&load::bytes(&self.locator, path, MAX_PANORAMA_BYTES)?)?))
    }

    fn ground_surface(&self, written: &str, maps: &GroundMaps) -> Loaded<GroundSurface> {
        let load =
            |path: &Path, maps: &_, dependencies: &_| GroundSurface::load(path, maps, &self.locator, dependencies);
        self.ground_surfaces.get(&self.locate(written)?, maps, &load)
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
            AssetKind::GroundSurface(maps) => self.ground_surfaces.is_ready(path, maps),
            AssetKind::Panorama => self.panoramas.is_ready(path, &()),
        }
    }

    fn load_model(
        &self,
        path: &Path,
        additions: &Additions,
        dependencies: &RefCell<Dependencies>,
    ) -> Result<Arc<Model>, LoadError> {
        let find = |named: &[String]| {
            let (spellings, found) = match named.first().and_then(|name| relinked(&additions.textures, name)) {
                Some(written) => (std::slice::from_ref(written), self.locator.locate_afresh(written)),
                None => (named, self.locator.find_for_model(path, named)),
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
        let mut model = load::model(&self.locator, path, &find, &libraries)?;
        model.warnings.extend(failures);
        let from_file = |name: &[String], usage| {
            self.textures.get(&find(name)?, &usage, &|file, usage, _| self.load_texture(file, *usage))
        };
        texturing::attach_textures(&mut model, path, self.drawn_usage, &from_file);
        Ok(Arc::new(model))
    }

    fn load_clips(&self, written: &str, dependencies: &RefCell<Dependencies>) -> Result<ClipLibrary, AssetError> {
        let found = self.locator.locate_afresh(written);
        let file = found.inspect_err(|_| dependencies.borrow_mut().missing.push(vec![written.to_owned()]))?;
        dependencies.borrow_mut().record(&file);
        let model = load::model(&self.locator, &file, &|name| self.locator.find_for_model(&file, name), &[]);
        let model = model.map_err(|cause| AssetError::bad(&file, cause))?;
        Ok(ClipLibrary::new(&model.rig, &file.file_stem().unwrap_or_default().to_string_lossy()))
    }
}

/// Loading in the background, reloading, and listing the files behind an asset.
#[ext(AssetsExt)]
pub impl Assets {
    /// A cache with nothing loaded yet.
    fn new(root: PathBuf) -> Self {
        Self::with_locator(Locator::new(root, Origin::Disk(Resolver::default())))
    }

    /// A cache that takes all its files from a source. `root` only stands for that in messages.
    fn of_source(root: PathBuf, source: Arc<dyn FileSource>) -> Self {
        Self::with_locator(Locator::new(root, Origin::Source(source)))
    }

    /// A cache whose models are for measuring, and not for drawing. It checks their images without decoding them.
    fn for_inspecting(root: PathBuf) -> Self {
        Self { drawn_usage: Usage::Stored, ..Self::new(root) }
    }

    /// The terrain image at a path as a map would write it. This reads nothing.
    fn terrain_image(&self, written: &str) -> Arc<LazyRaster> {
        self.terrain_images.get(written)
    }

    /// The pixels of a terrain image. It waits while they load.
    fn lim_tex(&self, written: &str) -> Loaded<Raster> {
        self.terrain_image(written).pixels(LoadMode::Wait).expect("waiting always gives an answer")
    }

    /// The terrain images whose pixels are in view or were used lately, with their paths.
    fn resident_terrain_images(&self) -> Vec<(String, Arc<Raster>)> {
        self.terrain_images.resident()
    }

    /// The files that have been read as terrain images without a fault.
    fn readable_terrain_files(&self) -> Vec<PathBuf> {
        self.terrain_images.readable_files()
    }

    /// Has the summaries of terrain images kept under a folder.
    fn keep_summaries_in(&self, folder: PathBuf) {
        self.terrain_images.keep_summaries_in(folder);
    }

    /// Sets how many bytes of terrain images are kept for having been used lately.
    fn set_terrain_budget(&self, bytes: usize) {
        self.terrain_images.set_budget(bytes);
    }

    /// A counter that goes up whenever a terrain image has been replaced, or has turned out to be unreadable.
    fn terrain_changes(&self) -> u64 {
        self.terrain_images.changes()
    }

    /// The part of [`AssetsExt::refresh`] that is about terrain images.
    fn refresh_terrain_images(&self) -> Vec<Result<PathBuf, AssetError>> {
        self.terrain_images.refresh()
    }

    /// A counter that goes up whenever something of a terrain image has been read. That changes no answer but `None`.
    fn terrain_arrivals(&self) -> u64 {
        self.terrain_images.arrivals()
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

    /// A material of the ground by the path of its colours, or `None` while it loads in the background.
    fn ask_ground_surface(
        self: &Arc<Self>,
        written: &str,
        maps: GroundMaps,
        load_mode: LoadMode,
    ) -> Option<Loaded<GroundSurface>> {
        let kind = AssetKind::GroundSurface(maps.clone());
        self.ask(written, load_mode, kind, move |assets, written| assets.ground_surface(written, &maps))
    }

    /// A panorama, or `None` while it loads in the background.
    fn ask_panorama(self: &Arc<Self>, written: &str, load_mode: LoadMode) -> Option<Loaded<Panorama>> {
        let wait_for = |assets: &Self, written: &str| {
            assets.panoramas.get(&assets.locate(written)?, &(), &|file, (), _| assets.load_panorama(file))
        };
        self.ask(written, load_mode, AssetKind::Panorama, wait_for)
    }

    /// How far loading in the background has got. `None` when nothing is loading.
    fn progress(&self) -> Option<LoadProgress> {
        let of_terrain = self.terrain_images.progress();
        let queue = lock(&self.queue);
        let done = queue.done + of_terrain.done;
        let total = queue.done + queue.pending.len() + of_terrain.total;
        (total > 0).then_some(LoadProgress { done, total })
    }

    /// Whether anything but terrain images is loading in the background. Those of a large land can take minutes.
    fn is_loading_models(&self) -> bool {
        !lock(&self.queue).pending.is_empty()
    }

    /// A counter that goes up whenever asking again could give another answer.
    fn generation(&self) -> u64 {
        self.generation.load(Ordering::SeqCst) + self.terrain_images.changes()
    }

    /// The file that a written path means.
    fn locate(&self, written: &str) -> Result<PathBuf, AssetError> {
        self.locator.locate(written)
    }

    /// The file that a name in the model at `model` means, with the index of the spelling by which it was found.
    fn locate_for_model(&self, model: &Path, spellings: &[String]) -> Option<(usize, PathBuf)> {
        let find = |name| self.locator.find_for_model(model, std::slice::from_ref(name)).ok();
        spellings.iter().enumerate().find_map(|(index, name)| Some((index, find(name)?)))
    }

    /// A model's own file, and every one that it names and that exists, whether or not it is drawn.
    fn files_of_model(&self, written: &str) -> Result<Vec<PathBuf>, AssetError> {
        let mut files = vec![self.locate(written)?];
        // A model that cannot be read is still listed, so that whoever copies it meets that error.
        let references = self.references_of_model(written).unwrap_or_default();
        for found in references.into_iter().filter_map(|reference| reference.found) {
            let file = self.locator.real_file(Ok(found), written, &self.locator.root)?;
            if !files.contains(&file) {
                files.push(file);
            }
        }
        Ok(files)
    }

    /// Each name of a file in a model, once, with the file that it means.
    fn references_of_model(&self, written: &str) -> Result<Vec<Reference>, AssetError> {
        let path = self.locate(written)?;
        let named = load::catching_panics(|| {
            load::references(&self.locator, &path, &|name| self.locator.find_for_model(&path, name))
        });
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
                Some((index, self.locator.search_for_model(&path, std::slice::from_ref(name)).ok()?))
            };
            let (found_as, found) = spellings.iter().enumerate().find_map(find).unzip();
            Reference { found, found_as: found_as.unwrap_or(0), spellings }
        };
        Ok(names.into_iter().map(follow).collect())
    }

    /// Loads again whatever changed on disk, and looks again for what was missing. A file that no longer
    /// reads, as a half-written one does not, keeps its last good version. Gives each file's outcome.
    fn refresh(&self) -> Vec<Result<PathBuf, AssetError>> {
        let mut outcomes: Vec<_> = self.locator.refresh().into_iter().map(Ok).collect();
        let has_changed = |_: &Path, dependencies: &Dependencies| dependencies.have_changed();
        outcomes.extend(self.terrain_images.refresh());
        let surface_is_stale = |_: &Path, dependencies: &Dependencies| {
            dependencies.have_changed() || dependencies.missing.iter().flatten().any(|name| self.locate(name).is_ok())
        };
        let load =
            |path: &Path, maps: &_, dependencies: &_| GroundSurface::load(path, maps, &self.locator, dependencies);
        outcomes.extend(self.ground_surfaces.reload(surface_is_stale, &load));
        outcomes.extend(self.panoramas.reload(has_changed, &|file, (), _| self.load_panorama(file)));
        // Textures go before models, which take them from the cache as they load.
        let textures = self.textures.reload(has_changed, &|file, usage, _| self.load_texture(file, *usage));
        let model_is_stale = |path: &Path, dependencies: &Dependencies| {
            dependencies.have_changed()
                || dependencies.missing.iter().any(|name| self.locator.find_for_model(path, name).is_ok())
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
        sizes.extend(self.ground_surfaces.sizes(GroundSurface::bytes));
        sizes.extend(self.terrain_images.resident().iter().map(|(_, image)| image.unshared_bytes(None)));
        sizes.extend(self.panoramas.sizes(|own| own.levels.iter().map(|level| size_of_val(&level.pixels[..])).sum()));
        (sizes.len(), sizes.iter().sum())
    }

    /// Forgets which files were missing, since some have just been put in place.
    fn look_again(&self) {
        self.locator.forget_missing();
        self.terrain_images.forget_missing();
        self.generation.fetch_add(1, Ordering::SeqCst);
    }

    /// Reads a model file alone, without its textures.
    fn read_model_file(path: &Path) -> Result<Model, AssetError> {
        let absolute = std::path::absolute(path).map_err(|error| AssetError::bad(path, error))?;
        let assets = Self::new(absolute.parent().unwrap_or(&absolute).to_owned());
        let find = |spellings: &[String]| assets.locator.find_for_model(&absolute, spellings);
        load::catching_panics(|| load::model(&assets.locator, &absolute, &find, &[]))
            .map_err(|cause| AssetError::bad(path, cause))
    }
}

/// The path that stands for a name in a model. A key that is the whole name goes before one that is its last part.
fn relinked<'a>(relinks: &'a BTreeMap<String, String>, name: &str) -> Option<&'a String> {
    let path_for = |name: &str| relinks.iter().find(|(key, _)| same_path(key, name)).map(|(_, path)| path);
    path_for(name).or_else(|| path_for(last_part(name)))
}
