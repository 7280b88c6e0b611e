//! Where the result of a canvas is stored, and what its terrain must say for that.

use engine_assets::Raster;
use engine_base::path_spelling::same_path;
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::syntax::properties::{GROUND_TEX_NAMES, HEIGHT_RANGE};
use engine_map::{Change, ImageRole};
use glam::DVec2;

use super::{Canvas, UnderShapes};
use crate::commands::image_names::ImageOwner;
use crate::commands::new_ground::numbers;
use crate::commands::relations::references::as_text;
use crate::commands::underlay::{Underlay, underlay_path};
use crate::commands::zone_queries::own_number;

impl Canvas {
    /// The path to put the result at, and what the terrain must say for that.
    pub fn destination(&self, level: &Level) -> (String, Change) {
        let path = self.path.get_or_init(|| self.choose_path(level));
        let mut change = Change::default();
        if self.source.as_ref() != Some(path) {
            change.properties.push((self.role.property().into_owned(), Some(vec![path.clone()])));
        }
        let range = self.lattice.range.map(|height| height - self.zone.centre().y);
        if self.role == ImageRole::Heights && !DVec2::from(range).abs_diff_eq(self.ground.height_range.into(), 1e-6) {
            change.properties.push((HEIGHT_RANGE.to_owned(), Some(numbers(&level.map, range))));
        }
        // With the names beside it, the paint keeps its meaning whatever becomes of the project's list.
        let settings = &level.project.ground;
        let lacks_names = self.zone.terrain().is_some_and(|terrain| terrain.ground_tex_names().is_empty());
        if self.role == ImageRole::Paint && lacks_names && settings.lists_textures() {
            let names = self.textures.map(|own| own.map(|own| settings.textures[own].name.clone()).unwrap_or_default());
            change.properties.push((GROUND_TEX_NAMES.to_owned(), Some(names.map(as_text).into())));
        }
        (path.clone(), change)
    }

    /// Its underlay with the path to put that at, unless it needs none. What the terrain must say is added to `change`.
    pub fn underlay_destination(&self, image_path: &str, change: &mut Change) -> Option<(String, Raster)> {
        let role = self.role.underlay()?;
        let written = self.zone.terrain()?.image(&role);
        let image = match &self.under_shapes {
            UnderShapes::No => return None,
            UnderShapes::Lifted => Underlay::blank(self.image.size(), &self.role).image,
            UnderShapes::Laid { underlay, is_needed: false, .. } if underlay.is_blank() => {
                if written.is_some() {
                    change.properties.extend([(role.property().into_owned(), None), (role.stamp_property(), None)]);
                }
                return None;
            }
            UnderShapes::Laid { underlay, .. } => underlay.image.clone(),
        };
        let path = underlay_path(image_path);
        if written != Some(&path) {
            change.properties.push((role.property().into_owned(), Some(vec![path.clone()])));
        }
        Some((path, image))
    }

    /// Has the result go to the path that it came from, without the search for other zones that share that file. That
    /// is good enough for a preview.
    pub fn keep_path(&self) {
        if let Some(source) = &self.source {
            self.path.get_or_init(|| source.clone());
        }
    }

    fn choose_path(&self, level: &Level) -> String {
        if let Some(source) = &self.source
            && is_own_file(level, source)
        {
            return source.clone();
        }
        // Two zones with one number may lie in one place, and their images must still differ.
        let zone = match own_number(&level.map, &self.zone) {
            Some(number) => number.to_string(),
            None => format!("-at-{}", level.map.zone_index(self.zone.id()).unwrap_or(0)),
        };
        let location = level.map.location_of(self.zone.id()).and_then(|location| location.name());
        let owner = ImageOwner { zone, location, footprint: self.lattice.footprint };
        owner.image_path(level, &self.role, self.image.extension())
    }
}

/// Whether a file may be written, and only one terrain uses it, however others spell it.
fn is_own_file(level: &Level, path: &str) -> bool {
    // Whether other paths lead to the same file is found out at an image's first edit, since a large land has thousands.
    let file = if level.images.get(path).is_some() { None } else { level.assets.locate(path).ok() };
    let is_same = |other: &&str| same_path(other, path) || (file.is_some() && level.assets.locate(other).ok() == file);
    let users = level.map.terrain_images().filter(is_same);
    users.count() == 1 && store::place_for(level.assets.root(), path).is_ok()
}
