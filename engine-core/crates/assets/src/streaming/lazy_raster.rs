//! One terrain image, whose pixels may or may not be in memory.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, Weak};

use engine_base::content_hash::{ContentHash, FileStamp};
use engine_base::sync::lock;

use super::outline::Outline;
use super::shared::{Shared, Slot};
use super::summary::{Detail, Summary, reduced};
use super::workers::Urgency;
use crate::cache::Loaded;
use crate::error::AssetError;
use crate::limits::MAX_IMAGE_BYTES;
use crate::load::{self, LoadError};
use crate::load_mode::LoadMode;
use crate::raster::Raster;

/// One state of an image. It always gives the same pixels, or an error if its file no longer holds them.
pub struct LazyRaster {
    source: Source,
    state: Mutex<State>,
    /// It is held while the outline is found, so that a second thread waits instead of reading too.
    outlining: Mutex<()>,
}

enum Source {
    Memory(Arc<Raster>),
    File { written: String, shared: Arc<Shared> },
}

#[derive(Default)]
struct State {
    outline: Option<Result<Outline, AssetError>>,
    is_outline_asked: bool,
    errors: Option<[f32; 2]>,
    /// The file as it was when it was first looked at.
    seen: Option<(PathBuf, FileStamp)>,
    content: Option<ContentHash>,
    /// Whether `content` is that of the file itself, and not only what the cache says.
    has_been_read: bool,
    /// One for each [`Detail`].
    slots: [Weak<Slot>; 3],
    /// The pixels may outlive their slot, and are then not read again.
    full: Weak<Raster>,
}

/// Keeps an image's pixels in memory. Dropping it before a worker has started on them calls that off.
#[derive(Clone)]
pub struct Lease {
    image: Arc<LazyRaster>,
    detail: Detail,
    slot: Arc<Slot>,
}

impl Lease {
    /// The pixels, or `None` while they load in the background.
    pub fn get(&self, load_mode: LoadMode) -> Option<Loaded<Raster>> {
        let Self { image, detail, slot } = self;
        match &image.source {
            Source::File { shared, .. } if load_mode == LoadMode::Background && !self.is_at_hand() => {
                if !slot.is_asked.swap(true, Ordering::SeqCst) {
                    let (image, detail, slot) = (image.clone(), *detail, Arc::downgrade(slot));
                    shared
                        .workers
                        .add(Urgency::Needed, move || drop(slot.upgrade().map(|slot| image.fill(detail, &slot))));
                }
                None
            }
            Source::File { .. } | Source::Memory(_) => Some(image.fill(*detail, slot)),
        }
    }

    /// Whether [`Lease::get`] would answer without reading a file.
    fn is_at_hand(&self) -> bool {
        let state = lock(&self.image.state);
        self.slot.loaded.get().is_some()
            || matches!(state.outline, Some(Err(_)))
            || (self.detail == Detail::Full && state.full.strong_count() > 0)
    }

    /// How much memory its pixels take, or 0 until they have loaded.
    pub fn bytes(&self) -> usize {
        self.slot.loaded.get().map_or(0, |(_, bytes)| *bytes)
    }

    pub fn is_on(&self, image: &LazyRaster) -> bool {
        self.image.is_same(image)
    }
}

impl LazyRaster {
    /// An image that is in no file, and so is never forgotten.
    pub fn in_memory(image: Arc<Raster>) -> Arc<Self> {
        Self::of(Source::Memory(image))
    }

    pub(super) fn in_file(written: &str, shared: &Arc<Shared>) -> Arc<Self> {
        Self::of(Source::File { written: written.to_owned(), shared: shared.clone() })
    }

    fn of(source: Source) -> Arc<Self> {
        Arc::new(Self { source, state: Mutex::default(), outlining: Mutex::default() })
    }

    /// Whether the two are sure to give the same pixels.
    pub fn is_same(&self, other: &Self) -> bool {
        match (&self.source, &other.source) {
            (Source::Memory(own), Source::Memory(other)) => Arc::ptr_eq(own, other),
            _ => std::ptr::eq(self, other),
        }
    }

    /// Its outline or why it cannot be read, as far as that has been found out. This reads nothing.
    pub fn known(&self) -> Option<Result<Outline, AssetError>> {
        match &self.source {
            Source::Memory(image) => Some(Ok(Outline::of(image))),
            Source::File { .. } => lock(&self.state).outline.clone(),
        }
    }

    /// Its outline or why it cannot be read, or `None` while that is found out in the background.
    pub fn outline(self: &Arc<Self>, load_mode: LoadMode) -> Option<Result<Outline, AssetError>> {
        let (None, Source::File { shared, .. }) = (self.known(), &self.source) else { return self.known() };
        if load_mode == LoadMode::Wait {
            self.find_outline(shared);
        } else if !std::mem::replace(&mut lock(&self.state).is_outline_asked, true) {
            let image = Arc::downgrade(self);
            shared
                .workers
                .add(Urgency::Later, move || drop(image.upgrade().map(|image| image.outline(LoadMode::Wait))));
        }
        self.known()
    }

    /// How far its red is off at a level of detail, from 0 to 1. It is known once such a level has loaded.
    pub fn error_at(&self, detail: Detail) -> Option<f32> {
        if detail == Detail::Full { Some(0.0) } else { Some(lock(&self.state).errors?[detail as usize]) }
    }

    pub fn lease(self: &Arc<Self>, detail: Detail) -> Lease {
        let known = &mut lock(&self.state).slots[detail as usize];
        let slot = known.upgrade().unwrap_or_default();
        *known = Arc::downgrade(&slot);
        Lease { image: self.clone(), detail, slot }
    }

    /// All its pixels, or `None` while they load in the background.
    pub fn pixels(self: &Arc<Self>, load_mode: LoadMode) -> Option<Loaded<Raster>> {
        let lease = self.lease(Detail::Full);
        match &self.source {
            Source::Memory(image) => Some(Ok(image.clone())),
            Source::File { shared, .. } if load_mode == LoadMode::Background && !lease.is_at_hand() => {
                // The worker holds the lease, since the caller does not.
                if !lease.slot.is_asked.swap(true, Ordering::SeqCst) {
                    shared.workers.add(Urgency::Needed, move || drop(lease.get(LoadMode::Wait)));
                }
                None
            }
            Source::File { .. } => lease.get(LoadMode::Wait),
        }
    }

    /// Its pixels at a level of detail, if a lease or their recent use has kept them.
    pub fn resident(&self, detail: Detail) -> Option<Arc<Raster>> {
        if let (Source::Memory(image), Detail::Full) = (&self.source, detail) {
            return Some(image.clone());
        }
        lock(&self.state).slots[detail as usize].upgrade()?.loaded.get()?.0.clone().ok()
    }

    /// All its pixels, if anybody at all still holds them.
    pub(super) fn held(&self) -> Option<Arc<Raster>> {
        self.resident(Detail::Full).or_else(|| lock(&self.state).full.upgrade())
    }

    /// The file that it was read from, as it was then.
    pub(super) fn seen(&self) -> Option<(PathBuf, FileStamp)> {
        lock(&self.state).seen.clone()
    }

    pub(super) fn set_seen(&self, seen: Option<(PathBuf, FileStamp)>) {
        lock(&self.state).seen = seen;
    }

    fn fill(self: &Arc<Self>, detail: Detail, slot: &Arc<Slot>) -> Loaded<Raster> {
        let mut is_new = false;
        let (loaded, bytes) = slot.loaded.get_or_init(|| {
            is_new = true;
            let loaded = match detail {
                Detail::Full => self.read(),
                Detail::Coarse | Detail::Middle => self.summary().map(|summary| reduced(&summary, detail)),
            };
            let bytes = loaded.as_ref().map_or(0, |image| image.unshared_bytes(None));
            (loaded, bytes)
        });
        if let Source::File { shared, .. } = &self.source {
            if loaded.is_ok() {
                lock(&shared.recent).touch(slot, *bytes);
            }
            // A failure counts as a change, and only once however often it is asked for.
            if is_new && loaded.is_ok() {
                shared.note_arrival();
            }
        }
        loaded.clone()
    }

    fn find_outline(self: &Arc<Self>, shared: &Shared) {
        let _turn = lock(&self.outlining);
        if self.known().is_some() {
            return;
        }
        // Each of these leaves the outline, or the error, in the state.
        if shared.summaries.get().is_none() {
            drop(self.pixels(LoadMode::Wait));
        } else if self.cached().is_none() {
            drop(self.summary());
        }
        shared.note_arrival();
    }

    /// The file that it is in. The first call notes that file's stamp.
    fn file(&self, written: &str, shared: &Shared) -> Result<(PathBuf, FileStamp), AssetError> {
        if let Some(seen) = self.seen() {
            return Ok(seen);
        }
        let file = shared.locator.locate(written)?;
        let stamp = shared.locator.stamp(&file);
        Ok(lock(&self.state).seen.get_or_insert((file, stamp)).clone())
    }

    /// What the cache on disk has for it.
    fn cached(&self) -> Option<super::summary_cache::Cached> {
        let Source::File { written, shared } = &self.source else { return None };
        let cache = shared.summaries.get()?;
        let (file, stamp) = self.file(written, shared).ok()?;
        let cached = cache.get(&file, &stamp)?;
        let mut state = lock(&self.state);
        if *state.content.get_or_insert(cached.content) != cached.content {
            return None;
        }
        state.outline.get_or_insert(Ok(cached.outline)).is_ok().then_some(cached)
    }

    fn summary(&self) -> Loaded<Raster> {
        let summary = match self.cached().and_then(|cached| cached.summary()) {
            Some(summary) => summary,
            None => self.make_summary()?,
        };
        lock(&self.state).errors = Some(summary.errors);
        Ok(summary.image)
    }

    fn make_summary(&self) -> Result<Summary, AssetError> {
        let full = self.read()?;
        let summary = Summary::of(&full);
        let content = lock(&self.state).content;
        if let Source::File { shared, .. } = &self.source
            && let Some(cache) = shared.summaries.get()
            && let Some(((file, stamp), content)) = self.seen().zip(content)
        {
            cache.put(&file, &stamp, content, Outline::of(&full), &summary);
        }
        Ok(summary)
    }

    /// Reads all its pixels, unless somebody still holds them. A failure is remembered.
    fn read(&self) -> Loaded<Raster> {
        let (written, shared) = match &self.source {
            Source::Memory(image) => return Ok(image.clone()),
            Source::File { written, shared } => (written, shared),
        };
        if let Some(held) = self.held() {
            return Ok(held);
        }
        self.known().transpose()?;
        let loaded = self.file(written, shared).and_then(|(file, _)| {
            let decoded =
                load::catching_panics(|| self.decode(&load::bytes(&shared.locator, &file, MAX_IMAGE_BYTES)?, shared));
            decoded.map_err(|cause| AssetError::bad(&file, cause))
        });
        let outline = loaded.as_deref().map(Outline::of).map_err(AssetError::clone);
        let mut state = lock(&self.state);
        state.outline = Some(outline);
        let image = loaded.inspect_err(|_| shared.note_change())?;
        // Another thread may have read it meanwhile, and there must be only one.
        let image = state.full.upgrade().unwrap_or(image);
        state.full = Arc::downgrade(&image);
        Ok(image)
    }

    fn decode(&self, bytes: &[u8], shared: &Shared) -> Result<Arc<Raster>, LoadError> {
        let content = ContentHash::of(bytes);
        let mut state = lock(&self.state);
        if state.content.is_some_and(|known| known != content) {
            // A file that was replaced under its old stamp has not changed in use. Only the cache is out of date.
            let unchanged = state.seen.as_ref().filter(|(file, stamp)| shared.locator.stamp(file) == *stamp);
            match (unchanged, shared.summaries.get()) {
                (Some((file, _)), Some(cache)) if !state.has_been_read => cache.remove(file),
                _ => return Err(LoadError::ChangedInUse),
            }
        }
        state.content = Some(content);
        state.has_been_read = true;
        drop(state);
        Ok(Arc::new(Raster::decode(bytes)?))
    }
}
