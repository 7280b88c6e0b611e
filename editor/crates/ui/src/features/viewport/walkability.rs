//! Where the player can get to, worked out off the UI thread whenever the map has changed.

use std::collections::HashMap;
use std::sync::Arc;

use editor_edit::commands::Revision;
use editor_session::Session;
use editor_session::task::Task;
use engine_assets::Raster;
use engine_level::scene::{Batch, GroundScene, Placed, Scene};
use engine_map::ZoneId;
use engine_runtime::prelude::*;

type WalkableGround = HashMap<ZoneId, Arc<Raster>>;

#[derive(Default)]
pub struct Walkability {
    /// The state of the map and of its assets that was last asked about.
    asked: Option<(Revision, u64)>,
    pending: Option<Task<WalkableGround>>,
    found: Option<WalkableGround>,
    /// Goes up with each answer.
    pub version: u64,
}

impl Walkability {
    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    /// Takes in a finished search, and starts another if the map has changed. Returns whether there is a result to show.
    pub fn follow(&mut self, session: &Session, is_wanted: bool) -> bool {
        let document = session.document();
        if !is_wanted {
            *self = Self { version: self.version, ..Self::default() };
            return false;
        }
        if let Some(answer) = Task::take(&mut self.pending) {
            let found = answer.inspect_err(|error| log::error!("cannot find where the player can get to: {error:#}"));
            self.found = found.ok();
            self.version += 1;
        }
        let state = Some((document.history().revision(), document.level().assets.generation()));
        if self.pending.is_none() && self.asked != state {
            let level = document.level().clone();
            self.asked = state;
            self.pending = Some(Task::start(session.waker(), move || {
                Ok(engine_runtime::Navigator::default().overview(&level, &Scene::default())?.walkable_ground())
            }));
        }
        self.found.is_some()
    }

    /// Everything in the scene, with each zone's ground carrying the raster of where the player can get to.
    pub fn placed(&self, scene: &Scene) -> Vec<Placed> {
        let with_walkability = |zone: ZoneId, placed: Placed| {
            let Some((ground, reached)) =
                placed.batch.ground.as_ref().zip(self.found.as_ref().and_then(|found| found.get(&zone)))
            else {
                return placed;
            };
            let mut ground = GroundScene::clone(ground);
            ground.reached = Some(reached.clone());
            Placed {
                batch: Arc::new(Batch { ground: Some(Arc::new(ground)), ..Batch::clone(&placed.batch) }),
                ..placed
            }
        };
        scene
            .zones()
            .iter()
            .flat_map(|zone| zone.placed().map(|placed| with_walkability(zone.zone.id(), placed)))
            .collect()
    }
}
