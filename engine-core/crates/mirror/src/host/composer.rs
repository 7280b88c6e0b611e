//! Makes a [`State`] of the latest level and the latest manifest.

use std::collections::HashMap;
use std::sync::Arc;

use engine_assets::Raster;
use engine_base::path_spelling::folded_path;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::used::have_same_paths;
use engine_map::project::shared_text;

use super::edited_image::EditedImage;
use super::hub::{Hub, ToCompose};
use super::manifest::{Manifest, Surveys};
use super::state::{EditedImages, SharedProject, State};
use super::survey::{Finder, Survey};
use crate::limits::LONGEST_PATH;
use crate::signal::IDLE_TICK;
use crate::wire::{Content, ImageForm};

pub fn run(hub: &Hub, level: Level) {
    let mut composer = Composer::new(hub, level);
    composer.compose(0);
    let mut number = 0;
    while !hub.is_stopped() {
        let take =
            |work: &mut ToCompose| (work.level.is_some() || work.manifest.is_some()).then(|| std::mem::take(work));
        let Some(work) = hub.to_compose.wait(IDLE_TICK, take) else { continue };
        match work.level {
            Some(level) if level.assets.root() == composer.manifest.root => composer.take_level(level),
            Some(level) => composer = Composer::new(hub, level),
            None => {}
        }
        if let Some(manifest) = work.manifest.filter(|manifest| manifest.root == composer.manifest.root) {
            composer.manifest = manifest;
        }
        number += 1;
        composer.compose(number);
    }
}

/// The composer for one root.
struct Composer<'a> {
    hub: &'a Hub,
    level: Level,
    asset_generation: u64,
    project: Arc<SharedProject>,
    manifest: Arc<Manifest>,
    /// How the map spells each of its terrain images, by their folded paths.
    image_paths: HashMap<String, String>,
    images: EditedImages,
    /// For each edited image, what the manifest listed when it was last compared with its file.
    listed_then: HashMap<String, Option<Content>>,
}

impl<'a> Composer<'a> {
    fn new(hub: &'a Hub, level: Level) -> Self {
        let mut composer = Self {
            hub,
            asset_generation: level.assets.generation(),
            project: shared_project(&level),
            manifest: Arc::new(Manifest::new(level.assets.root().to_owned(), Surveys::new(), 0)),
            level,
            image_paths: HashMap::new(),
            images: EditedImages::new(),
            listed_then: HashMap::new(),
        };
        composer.take_paths();
        composer
    }

    fn take_level(&mut self, level: Level) {
        let old = std::mem::replace(&mut self.level, level);
        if !Arc::ptr_eq(&old.project, &self.level.project) {
            self.project = shared_project(&self.level);
        }
        if !have_same_paths(&old, &self.level) {
            self.take_paths();
        }
        let generation = self.level.assets.generation();
        if generation != self.asset_generation || !Arc::ptr_eq(&old.assets, &self.level.assets) {
            self.asset_generation = generation;
            self.hub.ask_for_recheck();
        }
    }

    fn take_paths(&mut self) {
        let paths = self.level.map.terrain_images().filter(|path| path.len() <= LONGEST_PATH);
        self.image_paths = paths.map(|path| (folded_path(path), path.to_owned())).collect();
        let level = Some(self.level.clone());
        self.hub.to_survey.change(|work| work.level = level);
    }

    fn compose(&mut self, number: u64) {
        self.follow_images();
        let state = Arc::new(State {
            number,
            map: self.level.map.clone(),
            project: self.project.clone(),
            images: self.images.clone(),
            manifest: self.manifest.clone(),
        });
        self.hub.latest.change(|latest| latest.replace(state));
    }

    fn follow_images(&mut self) {
        let mut old_images = std::mem::take(&mut self.images);
        for (path, image) in self.level.images.clone().all() {
            let Some(path) = self.image_paths.get(&folded_path(path)).cloned() else { continue };
            if let Some(edited) = self.follow_image(&path, old_images.remove(&path), image) {
                self.images.insert(path, edited);
            }
        }
        // An image that has been saved stays until its new file is listed, or guests would see the old one meanwhile.
        for (path, image) in old_images {
            let is_listed = |survey: &Arc<Survey>| survey.is_current(&path, &self.finder());
            if self.image_paths.get(&folded_path(&path)) == Some(&path)
                && !self.manifest.surveys.get(path.as_str()).is_some_and(is_listed)
            {
                self.hub.ask_for_recheck();
                self.images.insert(path, image);
            }
        }
        self.listed_then.retain(|path, _| self.images.contains_key(path));
    }

    /// `None` if its file is not shared.
    fn follow_image(
        &mut self,
        path: &str,
        old: Option<Arc<EditedImage>>,
        image: &Arc<Raster>,
    ) -> Option<Arc<EditedImage>> {
        let survey = self.manifest.surveys.get(path);
        let listed = survey.and_then(|survey| survey.listing.file.as_ref()).map(|file| file.content);
        if let Some(old) = old.filter(|old| old.start.form == ImageForm::of(image)) {
            // Guests can fetch only what is listed, so a base must follow its file.
            let has_lost_base = survey.is_some()
                && old.start.base.is_some()
                && old.start.base != listed
                && self.listed_then.get(path) != Some(&listed);
            if old.start.base == listed {
                self.listed_then.remove(path);
            }
            if !has_lost_base {
                return Some(if Arc::ptr_eq(&old.image, image) { old } else { Arc::new(old.followed_by(image)) });
            }
        }
        let finder = self.finder();
        let file = finder.find(path);
        if file.as_ref().is_some_and(|file| finder.shared_name(file).is_err()) {
            return None;
        }
        let edited = EditedImage::against(image, file.as_ref());
        if survey.is_some() {
            self.listed_then.insert(path.to_owned(), listed);
        }
        if edited.start.base.is_some() && edited.start.base != listed {
            self.hub.ask_for_recheck();
        }
        Some(Arc::new(edited))
    }

    fn finder(&self) -> Finder {
        Finder::new(&self.manifest.root)
    }
}

fn shared_project(level: &Level) -> Arc<SharedProject> {
    Arc::new(SharedProject { text: shared_text(&level.project), player_model: level.project.player_model.clone() })
}
