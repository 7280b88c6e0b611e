//! A guest's own player, who moves at once, and is put right if the host comes to another place by the same commands.

use std::collections::VecDeque;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::ObjectId;
use glam::DVec3;

use super::command::{Command, Commands};
use super::snapshot::OwnPlayer;
use crate::player::Player;
use crate::world::World;

/// The most commands that are kept for a host that does not answer.
const MOST_KEPT: usize = 240;
/// How many commands that the host may lack are sent again with the new ones, and the most in one run.
const REPEATED: u32 = 10;
const LONGEST_RUN: usize = 64;
/// The two ends agree if they are no further apart than this.
const TOLERANCE: f64 = 0.002;

/// Where a player is. On a platform it counts from that, since the two ends do not have it in the same place.
#[derive(Clone, Copy, Default)]
struct Place {
    platform: Option<ObjectId>,
    feet: DVec3,
    is_in_the_air: bool,
}

impl Place {
    fn of(player: &Player, platform: Option<(ObjectId, DVec3)>) -> Self {
        let origin = platform.map_or(DVec3::ZERO, |(_, location)| location);
        let platform = platform.map(|(object, _)| object);
        Self { platform, feet: player.feet() - origin, is_in_the_air: !player.is_standing() }
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self.platform == other.platform
            && self.is_in_the_air == other.is_in_the_air
            && self.feet.distance(other.feet) <= TOLERANCE
    }
}

struct Step {
    number: u32,
    command: Command,
    after: Place,
}

#[derive(Default)]
pub struct Prediction {
    /// The last step that the host has played, and all since.
    steps: VecDeque<Step>,
    /// The numbers of the last command that was made, that was sent, that the host is known to have, and to have
    /// played.
    made: u32,
    sent: u32,
    received: u32,
    played: u32,
}

impl Prediction {
    /// Notes a step that has just been taken.
    pub fn record(&mut self, command: Command, player: &Player, world: &World) {
        self.made += 1;
        let after = Place::of(player, platform_under(player, world));
        self.steps.push_back(Step { number: self.made, command, after });
        self.steps.drain(..self.steps.len().saturating_sub(MOST_KEPT));
    }

    /// Forgets the steps so far, which a host that has begun afresh will never play.
    pub fn clear(&mut self) {
        self.steps.clear();
    }

    /// How many of the steps so far the host has not been heard to play.
    pub fn lead(&self) -> u32 {
        self.made.saturating_sub(self.played)
    }

    /// The commands to send, once there are `fewest` new ones.
    pub fn take_commands(&mut self, fewest: u32) -> Option<Commands> {
        if self.made - self.sent < fewest {
            return None;
        }
        let known = self.received.min(self.sent).max(self.sent.saturating_sub(REPEATED));
        let run: Vec<_> = self.steps.iter().filter(|step| step.number > known).take(LONGEST_RUN).collect();
        self.sent = run.last().map_or(self.made, |step| step.number);
        Some(Commands { first: run.first()?.number, commands: run.iter().map(|step| step.command).collect() })
    }

    /// Drops the steps that the host is past, and gives whether it came to the same place.
    pub fn is_confirmed_by(&mut self, host: &OwnPlayer, level: &Level) -> bool {
        self.received = host.received;
        self.played = host.played;
        self.steps.retain(|step| step.number >= host.played);
        let Some(feet) = host.body.feet(&level.map) else { return true };
        let (platform, origin) = host.platform.map(|(object, at)| (ObjectId::from_number(object), at.into())).unzip();
        let theirs =
            Place { platform, feet: feet - origin.unwrap_or(DVec3::ZERO), is_in_the_air: host.body.is_in_the_air() };
        self.steps.front().is_some_and(|step| step.number == host.played && step.after.agrees_with(&theirs))
    }

    /// Puts the player where the host has them. Gives `false` if the guest has no ground there yet.
    pub fn rewind(&self, host: &OwnPlayer, player: &mut Player, world: &World, level: &Level) -> bool {
        let shift = host.platform.zip(platform_here(host, player, world));
        host.body.restore(player, level, shift.map_or(DVec3::ZERO, |((_, there), (_, here))| here - DVec3::from(there)))
    }

    /// Takes the steps that the host has not played yet once more, from where [`Prediction::rewind`] has put the
    /// player.
    pub fn replay(&mut self, host: &OwnPlayer, player: &mut Player, world: &World, level: &Level, seconds: f64) {
        let platform = platform_here(host, player, world);
        let view = (player.yaw, player.pitch);
        for step in &mut self.steps {
            if step.number > host.played {
                let input = step.command.steer(player, true);
                player.advance(world, level, &input, seconds);
            }
            step.after = Place::of(player, platform);
        }
        (player.yaw, player.pitch) = view;
    }
}

fn platform_under(player: &Player, world: &World) -> Option<(ObjectId, DVec3)> {
    world.presence(player.id)?.senses.platform
}

/// The platform that the host has the player on, with where the guest has that.
fn platform_here(host: &OwnPlayer, player: &Player, world: &World) -> Option<(ObjectId, DVec3)> {
    let object = ObjectId::from_number(host.platform?.0);
    let elsewhere = || Some((object, world.actor(world.actor_of(object)?)?.pose.location));
    platform_under(player, world).filter(|(own, _)| *own == object).or_else(elsewhere)
}
