//! The files that a level uses in play.
//!
//! A level names them by paths, as its map and its project write them. Listing those reads nothing. A model then names
//! further files, which only [`used_files`] follows.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use engine_assets::prelude::*;
use engine_map::look::Environment;
use engine_map::prelude::*;
use engine_map::{Declaration, Zone};

use crate::level::Level;

/// A path that a level names, as it is written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UsedPath {
    pub written: String,
    /// Whether it is read as a model, which may name other files. Otherwise it is an image.
    pub is_model: bool,
}

/// Every file that a level uses in play and that exists, by its real path, which may lie outside the root. The map
/// and `project.toml` are not among them.
pub fn used_files(level: &Level) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    for UsedPath { written, is_model } in UsedPaths::of(level).paths {
        // What is missing is among the map's problems, and is no file to list.
        if is_model {
            files.extend(level.assets.files_of_model(&written).unwrap_or_default());
        } else {
            files.extend(level.assets.locate(&written).ok());
        }
    }
    files
}

/// A list of a level's paths, each once, in the order in which they were added.
pub struct UsedPaths<'a> {
    level: &'a Level,
    pub paths: Vec<UsedPath>,
    listed: HashSet<UsedPath>,
    /// The zones of a location share its declarations and its panorama, which are looked at only once.
    declarations_done: HashSet<*const Declaration>,
    locations_done: HashSet<usize>,
}

impl<'a> UsedPaths<'a> {
    /// All the paths of a level. A type that is declared but has no object is left out, since its objects may be on a
    /// layer that is only for the editor.
    pub fn of(level: &'a Level) -> Self {
        let mut used = Self::of_project(level);
        for zone in level.map.zones() {
            used.add_zone(zone);
        }
        used
    }

    /// Those that are needed wherever the player is: their own model, and the materials and covers of the ground.
    pub fn of_project(level: &'a Level) -> Self {
        let mut used = Self::none(level);
        let project = &level.project;
        if let Some(player) = project.types.iter().find(|listed| listed.is_player) {
            used.add_declaration(&player.declaration);
        }
        for model in project.player_model.iter().chain(project.ground.models()) {
            used.add(model, true);
        }
        for image in project.ground.images() {
            used.add(image, false);
        }
        used
    }

    fn none(level: &'a Level) -> Self {
        Self {
            level,
            paths: Vec::new(),
            listed: HashSet::new(),
            declarations_done: HashSet::new(),
            locations_done: HashSet::new(),
        }
    }

    /// Adds what a zone shows: its terrain's images, the models of its objects, and its location's panorama.
    pub fn add_zone(&mut self, zone: &Zone) {
        for image in zone.terrain().into_iter().flat_map(|terrain| terrain.images()) {
            self.add(image, false);
        }
        let map = &self.level.map;
        let Some(location) = map.location_of(zone.id()) else { return };
        for declaration in zone.used_types().filter_map(|name| location.declaration(name)) {
            self.add_declaration(declaration);
        }
        if self.locations_done.insert(location.zones().start) {
            self.add(&Environment::of(map, location).panorama, false);
        }
    }

    /// Adds a type's model, with the textures and the clips that the project gives it.
    fn add_declaration(&mut self, declaration: &'a Declaration) {
        if !self.declarations_done.insert(declaration) {
            return;
        }
        self.add(&declaration.path, true);
        let Some(listed) = self.level.project.object_type(&declaration.name) else { return };
        for image in listed.model_settings.textures.values() {
            self.add(image, false);
        }
        for clips in &listed.model_settings.clip_files {
            self.add(clips, true);
        }
    }

    fn add(&mut self, written: &str, is_model: bool) {
        let path = UsedPath { written: written.to_owned(), is_model };
        if !written.is_empty() && self.listed.insert(path.clone()) {
            self.paths.push(path);
        }
    }
}

/// Whether two states of a level are sure to use the same paths in each zone. It looks only at the zones that differ.
pub fn have_same_paths(old: &Level, new: &Level) -> bool {
    let is_alike = |(old_zone, new_zone): (&Arc<Zone>, &Arc<Zone>)| {
        let [old_terrain, new_terrain] = [old_zone, new_zone].map(|zone| zone.terrain_object());
        let names_the_same = || {
            let [old_paths, new_paths] = [(old, old_zone), (new, new_zone)].map(|(level, zone)| {
                let mut used = UsedPaths::none(level);
                used.add_zone(zone);
                used.paths
            });
            old_paths == new_paths
        };
        Arc::ptr_eq(old_zone, new_zone)
            || (old_zone.id() == new_zone.id()
                && old_zone.same_outline(new_zone)
                && (old_terrain.map(|own| own.text()) == new_terrain.map(|own| own.text()) || names_the_same()))
    };
    Arc::ptr_eq(&old.project, &new.project)
        && old.map.zones().len() == new.map.zones().len()
        && old.map.zones().iter().zip(new.map.zones()).all(is_alike)
}
