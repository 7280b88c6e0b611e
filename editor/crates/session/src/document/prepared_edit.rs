//! Working out a long edit on a snapshot, which any thread can do, so that applying it is quick.

use editor_edit::commands::{Command, Planned, Swap};
use engine_assets::LoadMode;
use engine_base::progress;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::Scene;
use engine_map::EditError;

use super::{Document, EditWarnings};

/// An edit and the scene that it leads to. It fits only the state of the document that it was prepared on.
pub struct PreparedEdit {
    command: Command,
    planned: Planned,
    scene: Scene,
    /// The count of replaced terrain images when the work began.
    terrain_changes: u64,
}

/// The scene of a level after some swaps, built on its scene from before them.
pub(super) fn scene_after(mut level: Level, mut scene: Scene, swaps: impl IntoIterator<Item = Swap>) -> Scene {
    for mut swap in swaps {
        swap.apply(&mut level);
    }
    scene.sync(&level, LoadMode::Background);
    scene
}

impl Document {
    /// Gives the work of preparing an edit, for any thread to run.
    pub fn prepare_edit(&self, command: Command) -> impl FnOnce() -> Result<PreparedEdit, EditError> + Send + use<> {
        let level = self.level.clone();
        let scene = self.scene.clone();
        let lock_check = self.refuse_locked(&command);
        let directed = self.directed(&command);
        move || {
            lock_check?;
            let terrain_changes = level.assets.terrain_changes();
            let planned = directed.plan(&level)?;
            progress::check_cancelled()?;
            let scene = scene_after(level, scene, [planned.swap.clone()]);
            Ok(PreparedEdit { command, planned, scene, terrain_changes })
        }
    }

    /// Applies a prepared edit as one step of the history. If a terrain image has changed on disk meanwhile, it is planned
    /// again.
    pub fn apply_prepared(&mut self, edit: PreparedEdit) -> Result<EditWarnings, EditError> {
        if self.level.assets.terrain_changes() != edit.terrain_changes {
            return self.execute(&edit.command);
        }
        self.scene = edit.scene;
        self.preview = None;
        Ok(self.commit(&edit.command, edit.planned))
    }
}
