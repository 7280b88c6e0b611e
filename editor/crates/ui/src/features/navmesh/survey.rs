//! The work that is done off the window's thread: flooding the navmesh, and making what is drawn of it.

use std::sync::{Arc, Mutex, MutexGuard};

use engine_base::progress::Cancelled;
use engine_level::Level;
use engine_level::scene::Scene;
use engine_runtime::Navigator;

use super::models::TileModels;
use crate::workbench::WalkableGround;

/// A navigator that tasks take turns with. Its clones share it.
#[derive(Clone, Default)]
pub struct SharedNavigator(Arc<Mutex<Navigator>>);

impl SharedNavigator {
    /// Waits for its turn, so the window's thread must not call this.
    pub fn lock(&self) -> MutexGuard<'_, Navigator> {
        self.0.lock().unwrap_or_else(|poisoned| {
            // A task that panicked may have left the mesh half built.
            self.0.clear_poison();
            let mut navigator = poisoned.into_inner();
            *navigator = Navigator::default();
            navigator
        })
    }
}

/// Which of the two pictures are switched on.
#[derive(Clone, Copy, PartialEq)]
pub struct Wanted {
    pub tiles: bool,
    pub ground: bool,
}

/// What is drawn for one state of a level.
#[derive(Clone, Default)]
pub struct Survey {
    pub tiles: TileModels,
    /// It is `None` if the tiles were not wanted.
    pub polygon_count: Option<usize>,
    pub ground: Option<Arc<WalkableGround>>,
}

impl Survey {
    /// The tiles that have not changed keep the models that they had `before`.
    pub fn of(
        navigator: &SharedNavigator,
        level: &Level,
        scene: &Scene,
        wanted: Wanted,
        before: &TileModels,
    ) -> Result<Self, Cancelled> {
        let overview = navigator.lock().overview(level, scene)?;
        Ok(Self {
            tiles: if wanted.tiles { TileModels::of(&overview, before)? } else { TileModels::default() },
            polygon_count: wanted.tiles.then(|| overview.polygon_count()),
            ground: wanted.ground.then(|| Arc::new(overview.walkable_ground())),
        })
    }

    pub fn has_more_than(&self, wanted: Wanted) -> bool {
        (self.polygon_count.is_some() && !wanted.tiles) || (self.ground.is_some() && !wanted.ground)
    }

    /// A copy without what is not wanted.
    pub fn only(&self, wanted: Wanted) -> Self {
        let with_tiles = if wanted.tiles { self.clone() } else { Self::default() };
        Self { ground: self.ground.clone().filter(|_| wanted.ground), ..with_tiles }
    }
}
