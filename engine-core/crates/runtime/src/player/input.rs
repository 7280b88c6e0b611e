//! What the player is asked to do, and how fast they do it.

use easy_ext::ext;
use glam::DVec2;

use crate::stature::JUMP_HEIGHT;

/// What the person playing asks for during one update. To make one, set the fields of `Input::default()`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// To the right and forwards, each from -1 to 1.
    pub movement: DVec2,
    /// Radians to turn right, and to look down.
    pub look: DVec2,
    /// Run rather than walk.
    pub run: bool,
    /// Leave the ground, if on it.
    pub jump: bool,
    /// Use what the [prompt](crate::Play::prompt) offers. Set it for one update, as for a jump.
    pub interact: bool,
    /// Upwards while flying, from -1 to 1.
    pub climb: f64,
}

/// The speeds that an [`Input`] gives with the usual [`Gait`].
#[ext(InputExt)]
pub impl Input {
    /// The usual walking speed, in units a second.
    const WALKING_SPEED: f64 = 5.0;

    /// The usual running speed, in units a second.
    const RUNNING_SPEED: f64 = 12.0;
}

/// How the player gets about.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gait {
    /// In units a second.
    pub walking_speed: f64,
    /// In units a second.
    pub running_speed: f64,
    /// In units.
    pub jump_height: f64,
}

impl Default for Gait {
    fn default() -> Self {
        Self { walking_speed: Input::WALKING_SPEED, running_speed: Input::RUNNING_SPEED, jump_height: JUMP_HEIGHT }
    }
}
