//! Ties an actor to its part: it notices players for that, and moves as that says.

use std::sync::Arc;

use engine_base::space::Bounds;
use engine_level::prelude::*;
use glam::DVec3;

use crate::physics::Obstacles;
use crate::pose::Pose;
use crate::wiring::{Part, Role};
use crate::world::{ActorId, Behaviour, Presence, World};

/// One who jumps on a platform goes along with it up to this height, and so lands where they took off.
const CARRIED_UP_TO: f64 = 1.4;
/// Feet that are this near to a deck stand on it.
const STANDING: f64 = 0.03;

pub struct Puppet {
    part: Arc<Part>,
    /// How far between off and on the actor has been put, or `None` before the first update.
    progress: Option<f64>,
}

impl Puppet {
    /// The puppet of a part, or `None` if that neither notices players nor moves.
    pub fn of(part: &Arc<Part>) -> Option<Self> {
        let is_needed = part.sensor.is_some() || part.prompt.is_some() || part.travel_time.is_some();
        is_needed.then(|| Self { part: part.clone(), progress: None })
    }

    /// How far over its deck a player's feet are, if it carries them.
    fn height_over_deck(&self, me: ActorId, world: &World, player: &Presence, feet: DVec3) -> Option<f64> {
        if self.part.role != Role::Mover {
            return None;
        }
        let under_feet = Bounds::around([feet, feet - DVec3::Y * CARRIED_UP_TO]).grown(0.5);
        let shift = world.actor(me)?.pose.location - self.part.home.location;
        if !self.part.body.bounds().meets(&Bounds { min: under_feet.min - shift, max: under_feet.max - shift }) {
            return None;
        }
        let own = Obstacles::of_objects(world, under_feet, |object| object == Some(self.part.id));
        let deck = own.floor_under(feet + DVec3::Y * 0.1)?;
        // One who stands on something else, as on a landing that the deck passes under, stays there.
        Some(feet.y - deck)
            .filter(|height| *height < STANDING || (*height < CARRIED_UP_TO && player.senses.is_in_the_air))
    }

    /// Where it is to be now, if that has changed.
    fn next_pose(&mut self, world: &World) -> Option<Pose> {
        let travel_time = self.part.travel_time?;
        let progress = world.logic.state(&self.part).progress(world.time(), travel_time);
        (self.progress.replace(progress) != Some(progress)).then(|| self.part.device.pose(self.part.home, progress))
    }
}

impl Behaviour for Puppet {
    fn update(&mut self, me: ActorId, world: &mut World, _: f64) {
        let Some(location) = world.actor(me).map(|actor| actor.pose.location) else { return };
        let next_pose = self.next_pose(world);
        // A door is noticed and used where it is when shut. Anything else takes its sensor along.
        let from_home = if self.part.role == Role::Door { DVec3::ZERO } else { location - self.part.home.location };
        for index in 0..world.players.len() {
            let player = &world.players[index];
            let Some(offset) = world.offset_to(player, me).filter(|_| world.notices(player)) else { continue };
            let over_deck = self.height_over_deck(me, world, player, location + offset);
            let player = &mut world.players[index];
            player.senses.notice(&self.part, location + offset - from_home);
            let Some(height) = over_deck else { continue };
            player.senses.platform = Some((self.part.id, location));
            if height < STANDING || player.touched.contains(&self.part.id) {
                player.senses.inside.push(self.part.id);
            }
            if let Some(pose) = next_pose {
                let moved = pose.location - location;
                player.senses.carried_by = if height < STANDING { moved } else { moved.with_y(0.0) };
            }
        }
        if let Some(pose) = next_pose
            && let Some(actor) = world.actor_mut(me)
        {
            actor.pose = pose;
        }
    }
}
