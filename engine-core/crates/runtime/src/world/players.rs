//! The players as a world knows them: their actors, what has noticed each, and what each is to be told.

use engine_map::ObjectId;
use glam::{DVec2, DVec3};

use super::senses::Senses;
use super::{ActorId, Event, World};
use crate::player_id::PlayerId;
use crate::wiring::{Destination, Instigator};

/// A game need not take its events, so only the newest are kept.
const MOST_EVENTS: usize = 4096;
/// The longest key or value that a game can share, in bytes.
pub const LONGEST_SHARED_TEXT: usize = 64 * 1024;
pub const MOST_SHARED_VALUES: usize = 4096;

/// The part that a world has in its game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Authority {
    #[default]
    Alone,
    Host,
    Guest,
}

/// What the logic has decided about a player, for `Play` to carry out.
#[derive(Default)]
pub struct Fate {
    pub destination: Option<Destination>,
    pub checkpoint: Option<ObjectId>,
    /// What has just killed them.
    pub killer: Option<ObjectId>,
}

/// One player in a world.
#[derive(Default)]
pub struct Presence {
    pub id: PlayerId,
    pub actor: ActorId,
    /// The index of the location that they are in.
    pub location: usize,
    pub senses: Senses,
    /// The objects that have noticed them.
    pub touched: Vec<ObjectId>,
    pub fate: Fate,
    /// What a guest has yet to be told.
    pub events: Vec<Event>,
}

impl World {
    /// The actor of this program's own player, in a world that has one. Its place follows the player, and not the other
    /// way round.
    pub fn player(&self) -> Option<ActorId> {
        self.presence(self.own_player).map(|presence| presence.actor)
    }

    /// Every player, with their actor. A game that is not shared has one.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, ActorId)> {
        self.players.iter().map(|presence| (presence.id, presence.actor))
    }

    /// Which of the [players](World::players) is this program's own.
    pub fn own_player(&self) -> PlayerId {
        self.own_player
    }

    /// The name of somebody who is in a shared game, or has been.
    pub fn player_name(&self, player: PlayerId) -> Option<&str> {
        self.names.get(&player).map(String::as_str)
    }

    /// The player who is nearest to an actor, of those in its location.
    pub fn nearest_player(&self, to: ActorId) -> Option<PlayerId> {
        self.nearest(to).map(|(player, _)| player)
    }

    /// From an actor's origin to the feet of the [nearest player](World::nearest_player), the shortest way in a world
    /// that wraps around.
    pub fn towards_player(&self, from: ActorId) -> Option<DVec3> {
        self.nearest(from).map(|(_, offset)| offset)
    }

    /// After this update, takes a player to the zone with a number: to an X and Z counted from its centre, or else to
    /// where a game would start there. From a behaviour, it is the player who is nearest to its actor.
    pub fn send_player_to(&mut self, zone: u32, at: Option<DVec2>) {
        let player = self.acting.and_then(|actor| self.nearest_player(actor)).unwrap_or(self.own_player);
        if let Some(presence) = self.presence_mut(player) {
            presence.fate.destination = Some(Destination::InZone(zone, at));
        }
    }

    /// Tells the game of something. On a host, every guest's game is told too, unless it is a warning.
    pub fn send(&mut self, event: Event) {
        if self.authority == Authority::Host {
            for presence in self.players.iter_mut().filter(|presence| presence.id != self.own_player) {
                keep(&mut presence.events, event.clone());
            }
        }
        self.send_to(self.own_player, event);
    }

    /// Tells one player's game of something. A guest can only tell its own.
    pub fn send_to(&mut self, player: PlayerId, event: Event) {
        match event {
            // The host is told what is wrong with its level. A guest would also hear of each file that is on its way.
            Event::Warning(warning) if self.authority == Authority::Guest => log::info!("{warning}"),
            _ if player == self.own_player => keep(&mut self.events, event),
            _ => {
                if let Some(presence) = self.presence_mut(player) {
                    keep(&mut presence.events, event);
                }
            }
        }
    }

    /// Sets a value that every player's game can read, also that of one who joins later. `None` removes it. A guest
    /// cannot change any, and a key or a value of over 64 KiB, or a key past the 4,096th, is refused with a warning.
    pub fn share(&mut self, key: &str, value: Option<&str>) {
        if self.authority == Authority::Guest {
            return;
        }
        let has_room = self.shared.len() < MOST_SHARED_VALUES || self.shared.contains_key(key);
        match value {
            None => drop(self.shared.remove(key)),
            Some(value) if has_room && key.len().max(value.len()) <= LONGEST_SHARED_TEXT => {
                self.shared.insert(key.to_owned(), value.to_owned());
            }
            Some(_) => {
                let key: String = key.chars().take(40).collect();
                let limits = format!("{MOST_SHARED_VALUES} values, of {LONGEST_SHARED_TEXT} bytes each");
                self.send(Event::Warning(format!("`{key}` is not shared: a game has up to {limits}")));
            }
        }
    }

    /// A value that the host's game has [shared](World::share).
    pub fn shared(&self, key: &str) -> Option<&str> {
        self.shared.get(key).map(String::as_str)
    }

    /// Every [shared](World::share) value, in the order of their keys.
    pub fn all_shared(&self) -> impl Iterator<Item = (&str, &str)> {
        self.shared.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub(crate) fn presence(&self, player: PlayerId) -> Option<&Presence> {
        self.players.iter().find(|presence| presence.id == player)
    }

    pub(crate) fn presence_mut(&mut self, player: PlayerId) -> Option<&mut Presence> {
        self.players.iter_mut().find(|presence| presence.id == player)
    }

    pub(crate) fn add_player(&mut self, id: PlayerId, actor: ActorId) {
        let place = self.players.partition_point(|presence| presence.id < id);
        self.players.insert(place, Presence { id, actor, location: self.views.current, ..Presence::default() });
    }

    pub(crate) fn remove_player(&mut self, id: PlayerId) -> Option<Presence> {
        let presence = self.players.remove(self.players.iter().position(|presence| presence.id == id)?);
        self.destroy(presence.actor);
        Some(presence)
    }

    /// Has the ground and the solids be those of a player's location.
    pub(crate) fn view_as(&mut self, player: PlayerId) {
        if let Some(location) = self.presence(player).map(|presence| presence.location) {
            self.views.current = location;
        }
    }

    /// Whether objects notice a player. A guest only needs that for its own, to offer things and to ride platforms.
    pub(crate) fn notices(&self, presence: &Presence) -> bool {
        self.authority != Authority::Guest || presence.id == self.own_player
    }

    /// From an actor's origin to a player's feet, if the two are in one location.
    pub(crate) fn offset_to(&self, presence: &Presence, from: ActorId) -> Option<DVec3> {
        let from = self.actor(from)?;
        if self.views.location_of(from.zone).is_some_and(|location| location != presence.location) {
            return None;
        }
        let direct = self.actor(presence.actor)?.pose.location - from.pose.location;
        let mut shortest = direct;
        for shift in &self.views.of(presence.location).wrap_shifts {
            let wrapped = direct - *shift;
            if wrapped.length_squared() < shortest.length_squared() {
                shortest = wrapped;
            }
        }
        Some(shortest)
    }

    fn nearest(&self, to: ActorId) -> Option<(PlayerId, DVec3)> {
        let offsets = self.players.iter().filter_map(|presence| Some((presence.id, self.offset_to(presence, to)?)));
        offsets.min_by(|left, right| left.1.length_squared().total_cmp(&right.1.length_squared()))
    }

    /// The players whom an effect of the logic is for.
    pub(super) fn addressed(&mut self, instigator: Instigator) -> impl Iterator<Item = &mut Presence> {
        self.players.iter_mut().filter(move |presence| instigator.is_none_or(|player| player == presence.id))
    }

    /// Tells the player who set something off, or with none, everyone.
    pub(super) fn tell(&mut self, instigator: Instigator, event: Event) {
        match instigator {
            Some(player) => self.send_to(player, event),
            None => self.send(event),
        }
    }
}

fn keep(events: &mut Vec<Event>, event: Event) {
    if events.len() >= 2 * MOST_EVENTS {
        events.drain(..MOST_EVENTS);
    }
    events.push(event);
}
