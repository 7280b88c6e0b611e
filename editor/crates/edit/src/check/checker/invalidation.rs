//! Forgets the checker's results that the changes to a level have made out of date.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::images::Images;
use engine_level::prelude::*;
use engine_level::terrain::GroundSource;
use engine_map::project::Project;
use engine_map::{Locations, Map, Page, Zone};
use foldhash::HashMap;

use super::Checker;
use crate::check::rules::files;
use crate::check::zone_state::ZoneState;

/// What every check may depend on, as of the last call.
pub(super) struct SharedInputs {
    project: Arc<Project>,
    locations: Arc<Locations>,
    images: Images,
    /// The text above the first zone.
    head: Arc<Page>,
    asset_generation: u64,
}

/// Which of the shared inputs have changed since the last call.
struct InputChanges {
    project: bool,
    models: bool,
    /// The plain paths of the terrain images that have been edited.
    images: BTreeSet<String>,
    head: bool,
}

impl Checker {
    /// Forgets the results that the level's changes have made out of date.
    pub(super) fn invalidate(&mut self, level: &Level, load_mode: LoadMode) {
        let Some(changed) = self.update_inputs(level) else { return };
        let has_new_list = self.follow_zone_list(&level.map);
        let may_have_new_grounds = changed.project || changed.models;
        // An edited image may stand in for a file that could not be read, or leave its path to one.
        let may_have_new_files = !changed.images.is_empty()
            && (self.world.iter().flatten().any(files::is_about_a_file)
                || changed.images.iter().any(|path| level.images.get(path).is_none()));
        let mut has_new_outline = may_have_new_grounds || may_have_new_files || changed.head;
        let mut has_new_numbers = has_new_list;
        let revision_before = self.last_revision;
        for (index, zone) in level.map.zones().iter().enumerate() {
            let known = &self.zones[index];
            if may_have_new_grounds
                || has_new_list
                || !Arc::ptr_eq(&known.zone, zone)
                || known.uses_any(&changed.images)
            {
                self.shapes.note(zone);
                has_new_numbers |= zone.number() != known.zone.number();
                has_new_outline |=
                    self.invalidate_zone(index, zone, level.sure_ground_source(zone, load_mode), &changed);
            }
        }
        self.related.invalidate(level);
        // A zone starts afresh when its terrain, its ground or the project has changed.
        self.support.invalidate(level, changed.models || has_new_list || self.last_revision != revision_before);
        if has_new_numbers {
            for (index, state) in self.zones.iter_mut().enumerate() {
                state.forget_pages(|depends_on| depends_on.zone_numbers);
                if state.is_due() {
                    self.due.insert(index);
                }
            }
        }
        if has_new_outline || has_new_numbers {
            self.world = None;
            self.borders.invalidate_all();
            self.version += 1;
        }
    }

    fn update_inputs(&mut self, level: &Level) -> Option<InputChanges> {
        let now = SharedInputs {
            project: level.project.clone(),
            locations: level.map.locations().clone(),
            images: level.images.clone(),
            head: level.map.pages_of(None).first()?.clone(),
            asset_generation: level.assets.generation(),
        };
        let changed = match &self.inputs {
            Some(before) => InputChanges {
                project: !Arc::ptr_eq(&before.project, &now.project),
                models: before.asset_generation != now.asset_generation
                    || !Arc::ptr_eq(&before.locations, &now.locations),
                images: before.images.differing_paths(&now.images),
                head: !Arc::ptr_eq(&before.head, &now.head),
            },
            None => InputChanges { project: true, models: true, images: BTreeSet::new(), head: true },
        };
        self.inputs = Some(now);
        Some(changed)
    }

    /// Lines the states up with the map's zones, and returns whether any zone has come, gone or changed its index.
    fn follow_zone_list(&mut self, map: &Map) -> bool {
        // Comparing the addresses first spares a visit to each zone.
        let is_in_place =
            |(state, zone): (&ZoneState, &Arc<Zone>)| Arc::ptr_eq(&state.zone, zone) || state.zone.id() == zone.id();
        if self.zones.len() == map.zones().len() && self.zones.iter().zip(map.zones()).all(is_in_place) {
            return false;
        }
        let mut old: HashMap<_, _> = self.zones.drain(..).map(|state| (state.zone.id(), state)).collect();
        self.zones =
            map.zones().iter().map(|zone| old.remove(&zone.id()).unwrap_or_else(|| ZoneState::new(zone))).collect();
        self.due = (0..self.zones.len()).filter(|index| self.zones[*index].is_due()).collect();
        true
    }

    /// Forgets what is out of date in one zone, and returns whether the outline of the world has changed with it.
    fn invalidate_zone(
        &mut self,
        index: usize,
        zone: &Arc<Zone>,
        ground: Option<GroundSource>,
        changed: &InputChanges,
    ) -> bool {
        let state = &mut self.zones[index];
        let is_changed_throughout =
            changed.project || state.revision == 0 || !state.has_same_terrain(zone, ground.as_ref());
        let has_new_place = is_changed_throughout && !state.differs_only_in_pixels(zone, ground.as_ref());
        let has_new_outline = has_new_place || !state.zone.same_outline(zone);
        if is_changed_throughout {
            self.borders.invalidate_at(zone.id());
            self.version += 1;
            self.last_revision += 1;
            *state = ZoneState::new(zone);
            state.ground = ground.map(Arc::new);
            state.revision = self.last_revision;
        } else if !Arc::ptr_eq(&state.zone, zone) {
            let drops_problems = state.keep_unchanged_pages(zone);
            self.version += u64::from(drops_problems);
        }
        if changed.models {
            state.forget_pages(|depends_on| depends_on.models);
        }
        if state.is_due() {
            self.due.insert(index);
        }
        has_new_outline
    }
}
