//! What the player is seen as from outside.

use std::sync::{Arc, LazyLock};

use engine_assets::rig::Pace;
use engine_assets::{Model, model_from_bytes};
use engine_level::Level;

use crate::pace_clips::PaceClips;
use crate::world::{Component, Event, World};

/// The player's model with its clips, and the scale that it is drawn at.
pub struct Figure {
    model: Arc<Model>,
    pub clips: PaceClips,
    pub scale: f64,
}

impl Figure {
    /// The type that the project says is the player, or else its `player_model`, or else the built-in figure.
    pub fn of(world: &mut World, level: &Level) -> Option<Self> {
        let listed = level.project.types.iter().find(|listed| listed.is_player);
        let own = match listed {
            Some(listed) => Some(level.model(&listed.declaration)),
            None => level.project.player_model.as_ref().map(|path| level.assets.model(path)),
        };
        let (model, listed) = match own {
            Some(Ok(model)) => (model, listed),
            Some(Err(error)) => {
                world.send(Event::Warning(format!("the player's model: {error}")));
                (figure()?, None)
            }
            None => (figure()?, None),
        };
        let scale = listed.and_then(|listed| listed.scale).unwrap_or(1.0);
        Some(Self { clips: PaceClips::of(&model, listed), model, scale })
    }

    pub fn component(&self) -> Component {
        Component::skeletal_mesh(self.model.clone(), self.clips.name(Pace::Idle))
    }
}

/// The built-in model of a person, which the editor also shows for scale.
pub fn figure() -> Option<Arc<Model>> {
    FIGURE.clone()
}

static FIGURE: LazyLock<Option<Arc<Model>>> = LazyLock::new(|| {
    let model = model_from_bytes(include_bytes!("../../../../../assets/stock/Models/figure.glb"), &|_| {
        Err(std::io::ErrorKind::NotFound.into())
    });
    model.inspect_err(|cause| log::error!("the built-in figure: {cause}")).ok().map(Arc::new)
});
