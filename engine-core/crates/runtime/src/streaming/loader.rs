//! Loads locations, each on a worker of its own.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::JoinHandle;

use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{ModelState, Scene, ZoneScene};
use engine_map::project::Collision;
use rayon::prelude::*;

/// Dropping it drops whatever its workers go on to load.
#[derive(Default)]
pub struct Loader {
    /// The workers that are loading, by the index of their location.
    workers: BTreeMap<usize, JoinHandle<Vec<ZoneScene>>>,
    /// A scene whose batches are taken over instead of being built again.
    prepared: Scene,
}

impl Loader {
    pub fn new(prepared: Scene) -> Self {
        Self { workers: BTreeMap::new(), prepared }
    }

    pub fn is_busy(&self) -> bool {
        !self.workers.is_empty()
    }

    /// Starts to load a location, unless it is at that already.
    pub fn start(&mut self, level: &Level, location: usize) {
        self.workers.entry(location).or_insert_with(|| {
            let level = level.clone();
            let prepared = self.prepared.clone();
            std::thread::spawn(move || load(&level, location, &prepared))
        });
    }

    /// The scenes of each location that has loaded, and of each that it `waits_for`.
    pub fn take(&mut self, waits_for: impl Fn(usize) -> bool) -> Vec<Vec<ZoneScene>> {
        let due = self.workers.extract_if(.., |location, worker| waits_for(*location) || worker.is_finished());
        due.map(|(_, worker)| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    }
}

/// Loads the assets of a location, and builds the scenes of its zones.
fn load(level: &Level, location: usize, prepared: &Scene) -> Vec<ZoneScene> {
    let location = &level.map.locations().all()[location];
    // The models load side by side. What cannot be loaded is reported when the zones are taken in.
    let declarations: Vec<_> = location.declarations().collect();
    declarations.into_par_iter().for_each(|declaration| drop(level.model(declaration)));

    let mut scenes = Vec::new();
    for index in location.zones() {
        let zone = &level.map.zones()[index];
        let old = prepared.zones().get(index).filter(|old| old.zone.id() == zone.id());
        let (scene, _) = ZoneScene::build(level, zone, old.map(Arc::as_ref), LoadMode::Wait);
        scenes.push(scene);
    }
    // Colliders are built now, or the first step against a large model would stall.
    for shape in scenes.iter().flat_map(ZoneScene::shapes) {
        if shape.collision == Collision::Mesh && shape.state == ModelState::Loaded {
            shape.model.solid();
        }
    }
    scenes
}
