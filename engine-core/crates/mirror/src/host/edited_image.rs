//! A terrain image with unsaved edits, as the tiles in which it differs from its file.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_assets::Raster;

use super::survey::FoundFile;
use crate::wire::{Content, ImageChange, ImageForm, ImageStart};

#[derive(Clone)]
pub struct EditedImage {
    pub image: Arc<Raster>,
    pub start: ImageStart,
    /// Every tile that differs from the base, and perhaps some that no longer do.
    touched: BTreeSet<usize>,
}

impl EditedImage {
    /// Compares an image with the file that is there now. One that cannot be read, or has another form, is no base.
    pub fn against(image: &Arc<Raster>, file: Option<&FoundFile>) -> Self {
        let form = ImageForm::of(image);
        let bytes = file.and_then(|file| std::fs::read(&file.path).ok());
        let base = bytes.and_then(|bytes| Some((Content::of(&bytes), form.decode(&bytes)?)));
        let touched = match &base {
            Some((_, pixels)) => differing_tiles(pixels, image).collect(),
            None => (0..image.tiles().len()).collect(),
        };
        Self { image: image.clone(), start: ImageStart { form, base: base.map(|(content, _)| content) }, touched }
    }

    /// A later state of the image, which must have the same form.
    pub fn followed_by(&self, image: &Arc<Raster>) -> Self {
        let mut next = Self { image: image.clone(), ..self.clone() };
        next.touched.extend(differing_tiles(&self.image, image));
        next
    }

    /// What a guest who has `old` needs, if anything.
    pub fn change_from(&self, old: Option<&Self>, path: &str, fresh: &mut Vec<u8>) -> Option<ImageChange> {
        let (start, tiles): (_, Vec<_>) = match old.filter(|old| old.start == self.start) {
            Some(old) if Arc::ptr_eq(&old.image, &self.image) => return None,
            Some(old) => (None, differing_tiles(&old.image, &self.image).collect()),
            None => (Some(self.start), self.touched.iter().copied().collect()),
        };
        let mut change = ImageChange { path: path.to_owned(), start, tiles: Vec::new() };
        for index in tiles {
            let packed = self.start.form.pack_tile(&self.image, index);
            change.tiles.push((index, packed.len()));
            fresh.extend(packed);
        }
        (start.is_some() || !change.tiles.is_empty()).then_some(change)
    }
}

/// The indices of the tiles whose pixels differ between two images of one size.
fn differing_tiles<'a>(old: &'a Raster, new: &'a Raster) -> impl Iterator<Item = usize> + 'a {
    let form = ImageForm::of(new);
    (0..new.tiles().len()).filter(move |&index| form.tile_area(index).is_some_and(|area| !new.matches_in(old, area)))
}
