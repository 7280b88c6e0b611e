//! Taking a map's terrain images to another root. They are part of the map, so they always go along.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use editor_edit::commands::USUAL_FOLDER;
use engine_assets::paths::Resolver;
use engine_assets::{LoadMode, Raster};
use engine_base::path_spelling::{plain_path, same_path};
use engine_level::Level;
use engine_level::prelude::*;

use super::{Copier, written_as};

const SEPARATORS: [char; 2] = ['\\', '/'];

impl Copier {
    pub(super) fn copy_ground(&mut self, level: &mut Level) -> Result<()> {
        let paths: BTreeMap<_, _> = level.map.terrain_images().map(|it| (plain_path(it), it.to_owned())).collect();
        paths.values().try_for_each(|written| self.copy_image(level, written))
    }

    fn copy_image(&mut self, level: &mut Level, written: &str) -> Result<()> {
        let shown = level.image(written, LoadMode::Wait).and_then(Result::ok);
        let file = level.assets.locate(written).ok().filter(|file| file.is_file());
        if file.is_none() {
            // The pixels in memory are the only ones, so the save must write them.
            level.images.replace(written, shown.clone());
        }
        let relative = file.as_ref().and_then(|file| file.strip_prefix(&self.from).ok());
        let there = Resolver::default().find(&self.to, written).ok();
        let holds_the_same = |there: &Path| match (&shown, &file) {
            (Some(shown), _) => fs::read(there).is_ok_and(|it| Raster::decode(&it).is_ok_and(|it| it == **shown)),
            (None, Some(file)) => fs::read(file).is_ok_and(|own| fs::read(there).is_ok_and(|other| other == own)),
            (None, None) => false,
        };
        let stays_inside = !written.split(SEPARATORS).any(|part| part == "..");
        match (&there, file.as_deref().zip(relative)) {
            (Some(there), _) if holds_the_same(there) => return Ok(()),
            (None, Some((file, relative))) if stays_inside => return self.copy(file, relative),
            (None, None) if stays_inside => return Ok(()),
            _ => {}
        }
        // What is outside the root and is no image has no business in the copy.
        if shown.is_none() && relative.is_none() {
            if let Some(there) = there {
                self.warn(format!("{written} could not be read, and now leads to {}", there.display()));
            }
            return Ok(());
        }
        // An earlier copy of the same map may have left this very image there.
        let is_free = |there: &Path| !there.exists() || holds_the_same(there);
        let new = self.free_image_path(level, written, relative, is_free).context("no name is free for an image")?;
        if let (Some(file), None) = (&file, level.images.get(written)) {
            self.copy(file, &new)?;
        }
        if self.copied.renames.images.is_empty() {
            self.warn(format!("The ground went to new images, such as {}, to keep it apart", written_as(&new)));
        }
        self.copied.renames.images.push((written.to_owned(), written_as(&new)));
        Ok(())
    }

    /// A path in the image's own folder that the map does not use, and whose place under the new root `is_free`.
    fn free_image_path(
        &self,
        level: &Level,
        written: &str,
        relative: Option<&Path>,
        is_free: impl Fn(&Path) -> bool,
    ) -> Option<PathBuf> {
        let folder = relative.and_then(Path::parent).unwrap_or(Path::new(USUAL_FOLDER));
        let file_name = written.rsplit(SEPARATORS).next()?;
        let numbered = |number: u32| match number {
            1 => folder.join(format!("{}-{file_name}", self.name)),
            _ => folder.join(format!("{}-{number}-{file_name}", self.name)),
        };
        let given = self.copied.renames.images.iter().map(|(_, new)| new.as_str());
        let used: Vec<_> = level.map.terrain_images().chain(given).collect();
        (1..u32::MAX)
            .map(numbered)
            .find(|new| is_free(&self.place(new)) && !used.iter().any(|it| same_path(it, &written_as(new))))
    }
}
