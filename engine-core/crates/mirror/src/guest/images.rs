//! The guest's copies of the terrain images that have unsaved edits.
//!
//! Each is its base with some tiles put in, and those wait until the base has arrived. The level keeps an image's last
//! pixels until it has newer ones, or until the file that it was saved as has arrived, so the ground never jumps back.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use engine_assets::Raster;
use engine_base::path_spelling::folded_path;
use engine_level::images::Images;

use super::files::Files;
use super::fresh::{Fresh, MISFIT};
use super::source::CacheSource;
use crate::error::{MirrorError, within};
use crate::limits::{LONGEST_IMAGE_SIDE, LONGEST_PATH, MOST_EDITED_PIXELS, MOST_PATHS};
use crate::wire::{ImageChange, ImageForm, ImageStart};

struct EditedImage {
    path: String,
    start: ImageStart,
    /// `None` until its base has arrived.
    pixels: Option<Arc<Raster>>,
    /// The packed tiles that are not in the pixels yet, by their indices.
    waiting: BTreeMap<usize, Vec<u8>>,
}

/// The edited images, by their folded paths.
#[derive(Default)]
pub struct EditedImages(HashMap<String, EditedImage>);

impl EditedImages {
    pub fn remove(&mut self, path: &str) {
        self.0.remove(&folded_path(path));
    }

    /// Takes the tiles of a change. [`EditedImages::check_size`] must come before they are shown.
    pub fn apply(&mut self, change: ImageChange, fresh: &mut Fresh<'_>) -> Result<(), MirrorError> {
        within(change.path.len(), LONGEST_PATH, "bytes in a path")?;
        let key = folded_path(&change.path);
        if let Some(start) = change.start {
            let [width, height] = start.form.size;
            within(width.max(height) as usize, LONGEST_IMAGE_SIDE as usize, "pixels along a side of an image")?;
            if width.min(height) == 0 {
                return Err(MISFIT);
            }
            self.0
                .insert(key.clone(), EditedImage { path: change.path, start, pixels: None, waiting: BTreeMap::new() });
            within(self.0.len(), MOST_PATHS, "edited images")?;
        }
        let image = self.0.get_mut(&key).ok_or(MISFIT)?;
        for (index, length) in change.tiles {
            if image.start.form.largest_packed(index).is_none_or(|largest| length > largest) {
                return Err(MISFIT);
            }
            image.waiting.insert(index, fresh.take(length)?.to_vec());
        }
        Ok(())
    }

    /// Refuses too many pixels. Those that the level keeps in `shown` for a while count too.
    pub fn check_size(&self, shown: &Images) -> Result<(), MirrorError> {
        let is_current = |path: &str| self.0.get(&folded_path(path)).is_some_and(|image| image.pixels.is_some());
        let kept = shown.all().filter(|(path, _)| !is_current(path)).map(|(_, image)| ImageForm::of(image));
        let pixels: u64 = self.0.values().map(|image| image.start.form).chain(kept).map(ImageForm::pixel_count).sum();
        if pixels > MOST_EDITED_PIXELS {
            return Err(MirrorError::PastLimit { limit: MOST_EDITED_PIXELS, what: "pixels in unsaved terrain images" });
        }
        Ok(())
    }

    /// Brings a level's images up to date, as far as the files allow.
    pub fn show(&mut self, shown: &mut Images, files: &Files, source: &CacheSource) -> Result<(), MirrorError> {
        for image in self.0.values_mut().filter(|image| image.pixels.is_none() || !image.waiting.is_empty()) {
            let ImageStart { form, base } = image.start;
            let mut pixels = match (&image.pixels, base) {
                (Some(pixels), _) => Raster::clone(pixels),
                (None, None) => form.blank(),
                (None, Some(base)) if !files.has(base) => continue,
                (None, Some(base)) => {
                    // The source has it fetched again if it cannot be read.
                    let Ok(file) = source.read_content(base) else { continue };
                    form.decode(&file).ok_or(MISFIT)?
                }
            };
            for (index, packed) in std::mem::take(&mut image.waiting) {
                form.unpack_tile(&mut pixels, index, &packed).ok_or(MISFIT)?;
            }
            image.pixels = Some(Arc::new(pixels));
            shown.replace(&image.path, image.pixels.clone());
        }
        for (path, _) in shown.clone().all() {
            if !self.0.contains_key(&folded_path(path)) && !files.is_behind(path) {
                shown.replace(path, None);
            }
        }
        Ok(())
    }

    /// The paths of those whose bases have not arrived.
    pub fn awaited(&self) -> impl Iterator<Item = &str> {
        self.0.values().filter(|image| image.pixels.is_none()).map(|image| image.path.as_str())
    }
}
