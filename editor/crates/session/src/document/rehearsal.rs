//! Working out a long step on a snapshot, which any thread can do, so that taking it is quick.

use editor_edit::commands::{Command, Planned, Swap};
use engine_assets::LoadMode;
use engine_base::progress;
use engine_level::Level;
use engine_level::scene::Scene;
use engine_map::EditError;

use super::{Document, Remarks};

/// An edit that is ready for the state of the document that it was rehearsed on.
pub struct Rehearsed {
    command: Command,
    planned: Planned,
    scene: Scene,
}

pub(super) fn scene_after(mut level: Level, mut scene: Scene, swaps: impl IntoIterator<Item = Swap>) -> Scene {
    swaps.into_iter().for_each(|mut swap| swap.apply(&mut level));
    scene.sync(&level, LoadMode::Background);
    scene
}

impl Document {
    pub fn rehearse(&self, command: Command) -> impl FnOnce() -> Result<Rehearsed, EditError> + Send + use<> {
        let (level, scene, allowed) = (self.level.clone(), self.scene.clone(), self.refuse_locked(&command));
        move || {
            let planned = allowed.and_then(|()| command.plan(&level))?;
            progress::go_on()?;
            Ok(Rehearsed { scene: scene_after(level, scene, [planned.swap.clone()]), command, planned })
        }
    }

    pub fn perform(&mut self, Rehearsed { command, planned, scene }: Rehearsed) -> Remarks {
        (self.scene, self.preview) = (scene, None);
        self.commit(&command, planned)
    }
}
