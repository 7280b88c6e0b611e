//! Which terrain images the document holds as they were saved.
//!
//! A merge with somebody else's change needs an image's old pixels, which its file no longer has by then. So a small
//! land holds all its images. A large one holds those under its edits, and any other is whatever its file says.

use std::collections::BTreeSet;
use std::sync::Arc;

use editor_versioning::compare::Version;
use engine_assets::LoadMode;
use engine_base::path_spelling::folded_path;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{ImageRole, Map, Zone};

use super::Document;
use crate::storage::is_held_whole;

/// Some of a map's terrain images.
pub(crate) enum HeldImages {
    All,
    /// These, by their plain paths.
    Only(BTreeSet<String>),
}

impl HeldImages {
    /// The images that bear on the edits which made `now` of `saved`, where the two were read separately.
    pub fn under_edits(saved: &Version, now: &Version) -> Self {
        if is_held_whole(&saved.map) {
            return Self::All;
        }
        let mut paths: BTreeSet<_> = now.images.all().map(|(path, _)| folded_path(path)).collect();
        for zone in saved.map.zones() {
            let own = zone.number().and_then(|number| now.map.zone_numbered(number));
            if !own.is_some_and(|own| {
                own.objects().map(|object| object.text()).eq(zone.objects().map(|object| object.text()))
            }) {
                paths.extend(images_under_edit(zone, own.is_some()));
            }
        }
        Self::Only(paths)
    }

    /// The images of `on_disk` that stand where `held` has some, also under other paths.
    pub fn beside(on_disk: &Map, held: [&Version; 2]) -> Self {
        if is_held_whole(on_disk) {
            return Self::All;
        }
        let mut paths = BTreeSet::new();
        for version in held {
            paths.extend(version.images.all().map(|(path, _)| folded_path(path)));
            let has_held_image = |zone: &&Arc<Zone>| {
                zone.terrain().is_some_and(|terrain| terrain.images().any(|path| version.images.get(path).is_some()))
            };
            for zone in version.map.zones().iter().filter(has_held_image) {
                let same_zone = zone.number().and_then(|number| on_disk.zone_numbered(number));
                let terrain = same_zone.and_then(|zone| zone.terrain());
                paths.extend(terrain.into_iter().flat_map(|terrain| terrain.images()).map(folded_path));
            }
        }
        Self::Only(paths)
    }

    pub fn includes(&self, path: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only(paths) => paths.contains(&folded_path(path)),
        }
    }
}

/// The plain paths of the images that an edit of a zone depends on. Objects follow the heights, and nothing else.
fn images_under_edit(zone: &Zone, is_kept: bool) -> Vec<String> {
    let images = zone.terrain().into_iter().flat_map(|terrain| terrain.images_by_role());
    images.filter(|(role, _)| !is_kept || *role == ImageRole::Heights).map(|(_, path)| folded_path(path)).collect()
}

/// Follows the user's edits of a large land, to know which images to hold.
pub(super) struct EditTracker {
    /// The map as it was when it was last looked at.
    seen: Map,
    /// The plain paths of the images that are not held yet.
    wanted: BTreeSet<String>,
}

impl EditTracker {
    pub fn new(map: &Map) -> Self {
        Self { seen: map.clone(), wanted: BTreeSet::new() }
    }

    /// Passes over a change that is not the user's.
    pub fn skip_to(&mut self, map: &Map) {
        self.seen = map.clone();
    }

    fn follow(&mut self, map: &Map) {
        for (index, zone) in self.seen.zones().iter().enumerate() {
            let at_same_place = map.zones().get(index).filter(|own| own.id() == zone.id());
            let own = at_same_place.or_else(|| map.zone(zone.id()));
            if !own.is_some_and(|own| Arc::ptr_eq(own, zone)) {
                self.wanted.extend(images_under_edit(zone, own.is_some()));
            }
        }
        self.skip_to(map);
    }

    /// Takes the wanted images that a saved version lacks, with their paths as it writes them.
    fn take_wanted(&mut self, level: &Level, saved: &Version) -> Vec<String> {
        self.follow(&level.map);
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.extend(level.images.all().map(|(path, _)| folded_path(path)));
        wanted.retain(|path| saved.images.get(path).is_none());
        if wanted.is_empty() {
            return Vec::new();
        }
        saved.map.terrain_images().filter(|path| wanted.contains(&folded_path(path))).map(str::to_owned).collect()
    }
}

impl Document {
    /// Adds to the saved version the images that it should hold, as far as they have loaded, and asks for the rest.
    pub(super) fn hold_images(&mut self) {
        let saved = &mut self.saved.version;
        let paths = if is_held_whole(&saved.map) {
            self.edit_tracker.skip_to(&self.level.map);
            saved.image_paths()
        } else {
            self.edit_tracker.take_wanted(&self.level, saved)
        };
        for path in paths {
            if saved.images.get(&path).is_some() {
                continue;
            }
            // A save may replace the file of an edited image at any moment.
            let load_mode = if self.level.images.get(&path).is_some() { LoadMode::Wait } else { LoadMode::Background };
            match self.level.assets.terrain_image(&path).pixels(load_mode) {
                Some(Ok(image)) => drop(saved.images.replace(&path, Some(image))),
                // It is one of the map's problems.
                Some(Err(_)) => {}
                None => self.edit_tracker.wanted.extend([folded_path(&path)]),
            }
        }
    }
}
