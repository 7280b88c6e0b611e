//! An older version that a map is compared with again and again, while the map is edited.
//!
//! A large land has more images than fit in memory. So they stay where they are, and only a pair that can differ is
//! read, compared and dropped. What that gave is remembered for as long as the map's own image stays the same.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};

use anyhow::Result;
use engine_assets::{Assets, Raster};
use engine_base::content_hash::FileStamp;
use engine_base::path_spelling::folded_path;
use engine_base::progress::Stage;
use engine_base::sync::lock;
use engine_level::prelude::*;
use rayon::prelude::*;

use crate::compare::beneath_shapes::without_shapes;
use crate::compare::{self, ComparedImages, Differences, ImageChange, Subject, Unreadable, Version};

/// Where the images of a version are kept.
pub trait ImageSource: Send + Sync {
    fn read(&self, path: &str) -> Result<Arc<Raster>, Unreadable>;

    /// For each image's path and a file, whether that file is sure to be the image. This decodes nothing.
    fn are_in_files(&self, images: &[(&str, PathBuf)]) -> Result<Vec<bool>>;
}

impl ImageSource for Assets {
    /// This passes by the cache, from which it would drive what is in view.
    fn read(&self, path: &str) -> Result<Arc<Raster>, Unreadable> {
        let file = self.locate(path).map_err(Unreadable::because)?;
        Unreadable::decode(&std::fs::read(file).map_err(Unreadable::because)?)
    }

    fn are_in_files(&self, images: &[(&str, PathBuf)]) -> Result<Vec<bool>> {
        let is_in_file = |(path, file): &(&str, PathBuf)| {
            let Ok(own) = self.locate(path) else { return false };
            own == *file || matches!([&own, file].map(std::fs::read), [Ok(own), Ok(other)] if own == other)
        };
        Ok(images.par_iter().map(is_in_file).collect())
    }
}

/// A clone is cheap, and shares what has been compared.
#[derive(Clone)]
pub struct Baseline {
    version: Version,
    /// Where the images are that the version does not hold. With none, only their stamps are known.
    source: Option<Arc<dyn ImageSource>>,
    outcomes: Arc<Mutex<HashMap<String, Outcome>>>,
}

/// What comparing one image gave.
struct Outcome {
    state: ImageState,
    change: Option<ImageChange>,
}

/// Tells one state of the newer image from another.
enum ImageState {
    Held(Weak<Raster>),
    InFile(PathBuf, FileStamp),
    Unreadable(Unreadable),
}

impl ImageState {
    /// `None` if nothing says where the image is.
    fn of(version: &Version, path: &str) -> Option<Self> {
        if let Some(image) = version.images.get(path) {
            return Some(Self::Held(Arc::downgrade(image)));
        }
        let assets = version.assets.as_ref()?;
        Some(match (assets.locate(path), assets.terrain_image(path).known()) {
            (Err(error), _) | (_, Some(Err(error))) => Self::Unreadable(Unreadable::because(error)),
            (Ok(file), _) => {
                let stamp = FileStamp::of(&file);
                Self::InFile(file, stamp)
            }
        })
    }

    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Held(own), Self::Held(other)) => own.ptr_eq(other),
            (Self::InFile(file, stamp), Self::InFile(other_file, other)) => file == other_file && stamp == other,
            (Self::Held(_) | Self::InFile(..) | Self::Unreadable(_), _) => false,
        }
    }
}

impl Baseline {
    /// A version that has only the images that it holds.
    pub fn held(version: Version) -> Self {
        Self { version, source: None, outcomes: Arc::default() }
    }

    /// A version whose other images are in a source, such as the assets under a root.
    pub fn with_source(version: Version, source: Arc<dyn ImageSource>) -> Self {
        Self { source: Some(source), ..Self::held(version) }
    }

    /// Lists all that differs in a newer version. The images that it does not hold are those under its assets' root.
    pub fn diff(&self, new: &Version) -> Result<Differences> {
        Ok(compare::diff_with(&self.version, new, &self.compare_images(new)?))
    }

    /// The version with just the images that it takes to revert some subjects, or with `None` everything.
    pub fn for_revert(&self, new: &Version, subjects: Option<&[Subject]>) -> Result<Version> {
        let wanted = match subjects {
            Some(subjects) => compare::images_to_restore(&self.version.map, &new.map, subjects),
            None => {
                let compared = self.compare_images(new)?;
                let paths = self.version.map.terrain_images().map(folded_path);
                paths.filter(|path| !matches!(compared.get(path), Some(None))).collect()
            }
        };
        let read = |path: &str| if wanted.contains(&folded_path(path)) { self.image(path) } else { None };
        Ok(self.version.clone().without_images().with_images_read(read))
    }

    /// `None` if only its stamp is known.
    fn image(&self, path: &str) -> Option<Result<Arc<Raster>, Unreadable>> {
        match (self.version.images.get(path), self.version.unreadable_image(path)) {
            (Some(image), _) => Some(Ok(image.clone())),
            (None, Some(unreadable)) => Some(Err(unreadable.clone())),
            (None, None) => Some(self.source.as_ref()?.read(path)),
        }
    }

    /// Compares each image of a newer version, as far as both are known.
    fn compare_images(&self, new: &Version) -> Result<ComparedImages> {
        let own_paths: BTreeSet<_> = self.version.map.terrain_images().map(folded_path).collect();
        let outcomes = lock(&self.outcomes);
        let mut compared = ComparedImages::new();
        let mut open = Vec::new();
        for path in new.image_paths() {
            let Some(state) = ImageState::of(new, &path) else { continue };
            let key = folded_path(&path);
            let can_be_read = self.source.is_some() || self.version.images.get(&path).is_some();
            if let ImageState::Unreadable(unreadable) = state {
                compared.insert(key, Some(ImageChange::IsUnreadable(unreadable)));
            } else if let Some(outcome) = outcomes.get(&key).filter(|outcome| outcome.state.is_same(&state)) {
                compared.insert(key, outcome.change.clone());
            } else if can_be_read && own_paths.contains(&key) {
                open.push((path, state));
            }
        }
        // The lock is not held while workers run, since one of them may take up another comparison meanwhile.
        drop(outcomes);
        let same = self.paths_in_same_files(&open)?;
        let stage = Stage::begin("Comparing the ground", open.len());
        let compare = |(path, state): (String, ImageState)| {
            let change = if same.contains(&path) { None } else { self.compare_image(new, &path) };
            stage.advance(1).map(|()| (folded_path(&path), Outcome { state, change }))
        };
        let found: Vec<_> = open.into_par_iter().map(compare).collect::<Result<_, _>>()?;
        compared.extend(found.iter().map(|(key, outcome)| (key.clone(), outcome.change.clone())));
        lock(&self.outcomes).extend(found);
        Ok(compared)
    }

    /// The paths of the images whose newer files are sure to be what the source has.
    fn paths_in_same_files(&self, images: &[(String, ImageState)]) -> Result<BTreeSet<String>> {
        let Some(source) = &self.source else { return Ok(BTreeSet::new()) };
        let mut files = Vec::new();
        for (path, state) in images {
            if let (ImageState::InFile(file, _), None) = (state, self.version.images.get(path)) {
                files.push((path.as_str(), file.clone()));
            }
        }
        let answers = files.iter().zip(source.are_in_files(&files)?);
        Ok(answers.filter(|(_, is_same)| *is_same).map(|((path, _), _)| (*path).to_owned()).collect())
    }

    fn compare_image(&self, new: &Version, path: &str) -> Option<ImageChange> {
        let after = |path: &str| match new.images.get(path) {
            Some(image) => Some(Ok(image.clone())),
            None => Some(ImageSource::read(&**new.assets.as_ref()?, path)),
        };
        let change = ImageChange::of_read(self.image(path)?, after(path)?)?;
        Some(without_shapes(
            change,
            [&self.version.map, &new.map],
            path,
            [&|path| self.image(path)?.ok(), &|path| after(path)?.ok()],
        ))
    }
}
