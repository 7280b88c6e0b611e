//! The guest's state for one of the host's roots: its level, and what that is made from.

use std::sync::Arc;
use std::time::{Duration, Instant};

use engine_assets::Assets;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::used::have_same_paths;
use engine_map::Map;
use engine_map::project::Project;

use super::cache::Cache;
use super::files::Files;
use super::fresh::{Fresh, MISFIT};
use super::images::EditedImages;
use super::map_replica::MapReplica;
use super::source::{CacheSource, ROOT};
use crate::error::{MirrorError, within};
use crate::limits::{LARGEST_PROJECT, LONGEST_PATH};
use crate::wire::{Changes, ProjectChange};

/// Far files are shown in batches this far apart, since play builds its zones again for each.
const BATCH_INTERVAL: Duration = Duration::from_secs(2);
/// A load that was under way while files were shown may have missed them, so the assets look again after this long.
const SECOND_LOOK: Duration = Duration::from_millis(500);

pub struct Replica {
    pub level: Level,
    pub files: Files,
    pub source: Arc<CacheSource>,
    /// Whether the level, or what its assets give, has changed since this was last cleared.
    pub has_changed: bool,
    /// Whether the level may use other paths than those that its assets know of.
    pub has_new_paths: bool,
    project_text: String,
    map: MapReplica,
    images: EditedImages,
    shown_at: Instant,
    needs_second_look: bool,
}

impl Replica {
    pub fn empty(cache: &Cache) -> Result<Self, MirrorError> {
        let source = Arc::new(CacheSource::new(cache.clone()));
        let assets = Arc::new(Assets::of_source(ROOT.into(), source.clone()));
        let map = Map::read(Vec::new()).map_err(|_| MirrorError::Stopped)?;
        Ok(Self {
            level: Level::of_parts(map, Arc::default(), assets),
            files: Files::default(),
            source,
            has_changed: true,
            has_new_paths: true,
            project_text: String::new(),
            map: MapReplica::default(),
            images: EditedImages::default(),
            shown_at: Instant::now(),
            needs_second_look: false,
        })
    }

    /// Takes in one revision. After an error the replica is of no further use.
    pub fn apply(&mut self, changes: Changes, fresh: &[u8]) -> Result<(), MirrorError> {
        let mut fresh = Fresh(fresh);
        let before = self.level.clone();
        let has_map_changes = changes.head.is_some() || changes.zones.is_some();
        self.has_changed |= has_map_changes || changes.project.is_some();
        if let Some(change) = changes.project {
            self.change_project(change, &mut fresh)?;
        }
        if has_map_changes {
            self.map.apply(&mut self.level.map, changes.head, changes.zones, &mut fresh)?;
        }
        self.has_new_paths |= !have_same_paths(&before, &self.level);

        for path in changes.unedited_images {
            self.images.remove(&path);
        }
        let starts_images = changes.images.iter().any(|image| image.start.is_some());
        for change in changes.images {
            self.images.apply(change, &mut fresh)?;
        }
        if starts_images {
            self.images.check_size(&self.level.images)?;
        }
        for (path, listing) in changes.listings {
            self.files.set_listing(path, listing)?;
        }
        self.files.expected_bytes = changes.expected_bytes.unwrap_or(self.files.expected_bytes);
        if fresh.0.is_empty() { Ok(()) } else { Err(MISFIT) }
    }

    fn change_project(&mut self, change: ProjectChange, fresh: &mut Fresh<'_>) -> Result<(), MirrorError> {
        within(change.player_model.as_ref().map_or(0, String::len), LONGEST_PATH, "bytes in a path")?;
        self.project_text = fresh.splice(&self.project_text, change.text, LARGEST_PROJECT, "bytes in project.toml")?;
        let mut project = Project::parse(&self.project_text);
        project.play_command.clear();
        project.player_model = change.player_model;
        // Their lines are not those of the host's file, and only the host can mend them.
        project.mistakes.clear();
        self.level.project = Arc::new(project);
        Ok(())
    }

    /// Shows the level the files that are due, and the images that those allow.
    pub fn show(&mut self) -> Result<(), MirrorError> {
        let age = self.shown_at.elapsed();
        if self.has_new_paths || self.files.has_urgent_arrivals() || (age > BATCH_INTERVAL && self.files.has_arrivals())
        {
            self.has_new_paths = false;
            self.source.set_table(self.files.show());
            self.refresh_assets();
            self.shown_at = Instant::now();
            self.needs_second_look = true;
        } else if age > SECOND_LOOK && std::mem::take(&mut self.needs_second_look) {
            self.refresh_assets();
        }
        let before = self.level.images.clone();
        self.images.show(&mut self.level.images, &self.files, &self.source)?;
        self.has_changed |= !before.is_same(&self.level.images);
        Ok(())
    }

    fn refresh_assets(&mut self) {
        let assets = &self.level.assets;
        let generation = assets.generation();
        // Play asks for each asset again, and reports those that cannot be read.
        assets.refresh();
        self.has_changed |= assets.generation() != generation;
    }

    /// Whether the level has all that the player's surroundings need.
    pub fn has_surroundings(&self) -> bool {
        self.files.shows_surroundings() && !self.images.awaited().any(|path| self.files.is_near(path))
    }

    pub fn is_complete(&self) -> bool {
        self.files.is_complete() && self.images.awaited().next().is_none()
    }
}
