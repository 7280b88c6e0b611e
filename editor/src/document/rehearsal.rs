//! Working out a long step on a snapshot, which any thread can do, so that taking it is quick.

use engine_core::Level;
use engine_core::assets::Patience;
use engine_core::map::EditError;
use engine_core::meter;
use engine_core::scene::Scene;

use super::{Document, Remarks};
use crate::edit::{Command, Planned, Swap};

/// Going through steps that change more bytes than this takes more than a frame or two.
const SLIGHT_REACH: usize = 4 << 20;

/// An edit that is ready for the state of the document that it was rehearsed on.
pub struct Rehearsed {
    command: Command,
    planned: Planned,
    scene: Scene,
}

fn scene_after(mut level: Level, mut scene: Scene, swaps: impl IntoIterator<Item = Swap>) -> Scene {
    swaps.into_iter().for_each(|mut swap| swap.apply(&mut level));
    scene.sync(&level, Patience::Later);
    scene
}

impl Document {
    pub fn rehearse(&self, command: Command) -> impl FnOnce() -> Result<Rehearsed, EditError> + Send + use<> {
        let (level, scene, allowed) = (self.level.clone(), self.scene.clone(), self.refuse_locked(&command));
        move || {
            let planned = allowed.and_then(|()| command.plan(&level))?;
            meter::go_on()?;
            Ok(Rehearsed { scene: scene_after(level, scene, [planned.swap.clone()]), command, planned })
        }
    }

    pub fn perform(&mut self, Rehearsed { command, planned, scene }: Rehearsed) -> Remarks {
        (self.scene, self.preview) = (scene, None);
        self.commit(&command, planned)
    }

    /// The scene once so many steps are done. `None` if going there is quick anyway.
    pub fn rehearse_going_to(&self, done: usize) -> Option<impl FnOnce() -> Scene + Send + use<>> {
        (self.history.reach_to(done) > SLIGHT_REACH).then(|| {
            let (level, scene, swaps) = (self.level.clone(), self.scene.clone(), self.history.swaps_to(done));
            move || scene_after(level, scene, swaps)
        })
    }

    pub fn go_to_rehearsed(&mut self, done: usize, scene: Scene) -> Option<&'static str> {
        self.scene = scene;
        self.go_to(done)
    }
}
