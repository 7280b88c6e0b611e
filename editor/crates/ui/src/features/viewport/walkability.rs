//! Tinting the ground where the player can get to.

use std::sync::Arc;

use engine_level::scene::{Batch, GroundScene, Placed, Scene};
use engine_map::ZoneId;

use crate::workbench::WalkableGround;

/// The images that the ground is tinted by, if any. Two are equal only if they come from the same search.
pub struct Walkability(pub Option<Arc<WalkableGround>>);

impl PartialEq for Walkability {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl Walkability {
    /// Everything in the scene, with each zone's ground carrying the raster of where the player can get to.
    pub fn placed(&self, scene: &Scene) -> Vec<Placed> {
        let with_walkability = |zone: ZoneId, placed: Placed| {
            let Some((ground, reached)) =
                placed.batch.ground.as_ref().zip(self.0.as_ref().and_then(|found| found.get(&zone)))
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
