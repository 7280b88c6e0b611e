//! What a guest asks of its player.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::player::{Input, Player};

const RUNS: u8 = 1;
const JUMPS: u8 = 2;
const INTERACTS: u8 = 4;
const FLIES: u8 = 8;

/// The input of one step. It is coarse so as to be small, and both ends move by these very values, so they agree.
/// Any bytes make a fair one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Command {
    movement: [i8; 2],
    climb: i8,
    yaw: u16,
    pitch: i8,
    buttons: u8,
}

/// A run of commands, each with the next number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Commands {
    pub(crate) first: u32,
    pub(crate) commands: Vec<Command>,
}

impl Command {
    /// The command of a player who has already turned as the input says.
    pub fn of(player: &Player, input: &Input) -> Self {
        let coarse = |share: f64| (share * f64::from(i8::MAX)).round() as i8;
        let buttons =
            [(input.run, RUNS), (input.jump, JUMPS), (input.interact, INTERACTS), (player.flight.is_some(), FLIES)];
        Self {
            movement: input.movement.clamp_length_max(1.0).to_array().map(coarse),
            climb: coarse(input.climb),
            yaw: (player.yaw.rem_euclid(TAU) / TAU * 65_536.0).round() as u32 as u16,
            pitch: coarse(player.pitch / FRAC_PI_2),
            buttons: buttons.into_iter().filter_map(|(is_down, bit)| is_down.then_some(bit)).sum(),
        }
    }

    /// The same view and way of getting about, with no key held.
    pub fn idle(self) -> Self {
        Self { yaw: self.yaw, pitch: self.pitch, buttons: self.buttons & FLIES, ..Self::default() }
    }

    /// Turns a player, starts or ends their flight, and gives the input for their step.
    pub fn steer(self, player: &mut Player, may_fly: bool) -> Input {
        let share = |coarse: i8| f64::from(coarse) / f64::from(i8::MAX);
        player.yaw = f64::from(self.yaw) / 65_536.0 * TAU;
        player.pitch = share(self.pitch) * FRAC_PI_2;
        player.set_flying(may_fly && self.buttons & FLIES != 0);
        Input {
            movement: DVec2::from(self.movement.map(share)),
            look: DVec2::ZERO,
            run: self.buttons & RUNS != 0,
            jump: self.buttons & JUMPS != 0,
            interact: self.buttons & INTERACTS != 0,
            climb: share(self.climb),
        }
    }
}
